//! Names the tiles of a skin from the frames of its games. It only watches: the bot's play, a
//! probe, a person's play and a set of pictures all feed it in the same way.

mod by_glyphs;
mod first_board;
mod transition;

use std::rc::Rc;

use itertools::Itertools;

pub(crate) use transition::Transition;

use super::appearance::{Appearance, AppearanceCache};
use super::excluded_digits::unlikely_digits;
use super::naming::{Labelling, label_tiles};
use super::revealed_mines::RevealedMines;
use super::snapshot::{Hint, Sample, Snapshot};
use crate::board::{Board, Cell, Position};
use crate::frame::{Frame, Grid};
use crate::profile::Skin;
use transition::UNCHANGED;

/// This many earlier games are kept as evidence, and later ones only if they show a new digit or
/// more of the board. Each makes naming slower.
const KEPT_GAMES: usize = 3;
/// After this many snapshots the cache of appearances is emptied, so that an animated skin cannot
/// fill the memory.
const CACHED_SNAPSHOTS: usize = 2000;
/// The looks of mines and marks that are kept. On a gradient every cell is another look.
const KEPT_SAMPLES: usize = 200;

/// What the cells of one frame are.
pub(crate) struct Naming {
    pub board: Board,
    /// Opened cells whose number the evidence does not fix yet. They are unreadable on the board.
    pub unknown_digits: Vec<usize>,
}

/// Why a frame is not a board of the game that is being followed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unexplained {
    #[error("no naming of its tiles obeys the rules")]
    BreaksRules,
    #[error("no move explains the cell at {0}")]
    Cell(Position),
    #[error("most closed cells have changed, as under an overlay")]
    Dimmed,
    #[error("it is no fresh board")]
    NotFresh,
    #[error("it shows another game")]
    OtherGame,
}

/// Collects snapshots of games, and names their tiles together, so that each game's numbers bear
/// on the others. The tracker gives it the frames that it cannot read. Its samples go to the
/// tracker's reader, and in the end into a profile.
#[derive(Clone, Default)]
pub(crate) struct TileLearner {
    cache: AppearanceCache,
    snapshots_taken: usize,
    /// The last sound snapshot of each earlier game.
    past: Vec<Snapshot>,
    current: Option<Snapshot>,
    /// How each cell looks while it is covered, where that has been seen.
    covered: Vec<Option<Rc<Appearance>>>,
    /// The same in the game before. A new game may be seen while its cells still show the old one.
    covered_before: Vec<Option<Rc<Appearance>>>,
    /// Marks, and what a loss shows. The rules cannot name these, but the bot's own clicks do.
    closed_tiles: Vec<Sample>,
    /// Empty cells that have opened all their neighbours.
    empties: Vec<Rc<Appearance>>,
    samples: Vec<Sample>,
    has_seen_real_game: bool,
}

/// The first board of `labelling`. With `allows_marks`, a closed cell in doubt counts as flagged.
fn naming_of(
    labelling: &Labelling,
    snapshot: &Snapshot,
    allows_marks: bool,
) -> Result<Naming, Unexplained> {
    if labelling.breaks_rules {
        return Err(Unexplained::BreaksRules);
    }
    let (mut board, mut unknown_digits) = (labelling.boards[0].clone(), Vec::new());
    for doubt in labelling.doubts.iter().filter(|doubt| !doubt.options.is_empty()) {
        let opened = doubt.options.iter().filter(|option| option.is_open()).count();
        for &(_, cell) in doubt.cells.iter().filter(|(snapshot, _)| *snapshot == 0) {
            if opened == doubt.options.len() {
                unknown_digits.push(cell);
            } else if opened == 0 && snapshot.looks[cell].is_blank() {
                board.set(cell, Cell::Covered);
            } else if opened == 0 && allows_marks {
                board.set(cell, Cell::Flag);
            } else if allows_marks {
                // It may be a number or a mark, so it is neither used nor clicked.
                unknown_digits.push(cell);
            }
        }
    }
    let unread = board.indices(|cell| cell == Cell::Unreadable);
    let unexplained = unread.into_iter().find(|cell| !unknown_digits.contains(cell));
    match unexplained {
        Some(cell) => Err(Unexplained::Cell(board.size().position(cell))),
        None => Ok(Naming { board, unknown_digits }),
    }
}

impl TileLearner {
    pub(crate) fn snapshot(&mut self, frame: &Frame, grid: &Grid) -> Snapshot {
        self.snapshots_taken += 1;
        if self.snapshots_taken.is_multiple_of(CACHED_SNAPSHOTS) {
            self.cache.clear();
        }
        Snapshot::new(&mut self.cache, frame, grid)
    }

    pub(crate) fn look(&mut self, frame: &Frame, grid: &Grid, cell: usize) -> Rc<Appearance> {
        self.cache.look(frame, grid, cell)
    }

    /// Whether a picture shows between the tiles.
    pub(crate) fn has_backdrop(&self) -> bool {
        self.cache.has_backdrop()
    }

    /// Every look that has a name, once.
    pub(crate) fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Whether some board has had so many numbers that they could hardly obey the rules by chance.
    pub(crate) fn has_seen_real_game(&self) -> bool {
        self.has_seen_real_game
    }

    fn covered_look(&self, cell: usize) -> Option<&Rc<Appearance>> {
        self.covered.get(cell)?.as_ref()
    }

    /// Whether `cell` has had just this `look` while it was covered, in this game or the last.
    fn was_covered_with(&self, cell: usize, look: &Appearance) -> bool {
        let known = [&self.covered, &self.covered_before].map(|looks| looks.get(cell)?.as_ref());
        known.into_iter().flatten().any(|covered| covered.rms_distance(look) < UNCHANGED)
    }

    /// The mark or the mine that `look` is known as.
    fn closed_tile_like(&self, look: &Appearance) -> Option<Cell> {
        // A sign for a mine may be close to a digit that has not come up yet, as a # is to a 4.
        let is_other_digit = |sample: &Sample| {
            sample.cell.shows_loss() && look.resembles_digit() && !sample.look.resembles_digit()
        };
        let known = self.closed_tiles.iter().filter(|sample| !sample.look.is_blank());
        known
            .filter(|sample| !is_other_digit(sample))
            .find(|sample| !sample.cell.is_open() && sample.look.is_like(look))
            .map(|sample| sample.cell)
    }

    /// Whether `look` has been named a number, so that it can be no mark.
    fn is_known_number(&self, look: &Appearance) -> bool {
        let mut numbers = self.samples.iter().filter(|it| matches!(it.cell, Cell::Open(1..)));
        numbers.any(|number| !number.look.is_blank() && number.look.is_like(look))
    }

    pub(crate) fn is_known_empty(&self, look: &Appearance) -> bool {
        self.empties.iter().any(|empty| empty.is_like(look))
    }

    /// Whether `look` is none of the empty cells that have been seen, if any have.
    pub(crate) fn is_strange_empty(&self, look: &Appearance) -> bool {
        !self.empties.is_empty() && !self.is_known_empty(look)
    }

    /// Whether `look` is a digit by its shape, an empty cell, or a number of an earlier game.
    pub(crate) fn is_surely_safe(&self, look: &Appearance) -> bool {
        look.resembles_digit()
            || look.sure_digit() == Some(0)
            || self.is_known_empty(look)
            || self.earlier_opened_looks().any(|other| other.is_like(look))
    }

    /// The looks of the cells that were opened in earlier games.
    pub(crate) fn earlier_opened_looks(&self) -> impl Iterator<Item = &Rc<Appearance>> {
        let cells = self.past.iter().flat_map(|game| game.looks.iter().zip(&game.hints));
        cells.filter(|(_, hint)| hint.is_opened()).map(|(look, _)| look)
    }

    /// Labels `snapshots` together with those of earlier games, which come after them in the
    /// result. `skin` is the profile's, whose digits a new look is unlikely to be.
    pub(crate) fn label(&self, snapshots: &[&Snapshot], skin: Option<&Skin>) -> Labelling {
        let cells = snapshots.iter().flat_map(|one| one.looks.iter().zip(&one.hints));
        let unread =
            cells.filter(|(_, hint)| !matches!(hint, Hint::Is(_))).map(|(look, _)| &**look);
        let unlikely =
            skin.map_or_else(Vec::new, |skin| unlikely_digits(skin, &[], &unread.collect_vec()));
        let all = snapshots.iter().copied().chain(&self.past).collect_vec();
        label_tiles(&all, &|digit| unlikely.contains(&digit))
    }

    /// Makes `snapshot` the evidence for the game in play.
    fn keep(&mut self, mut snapshot: Snapshot, labelling: &Labelling, naming: &Naming) {
        let (board, size) = (&naming.board, snapshot.size);
        self.covered.resize(size.area(), None);
        for (cell, look) in snapshot.looks.iter().enumerate() {
            let is_whole = || size.neighbours(cell).all(|other| board.at(other).is_open());
            match (board.at(cell), snapshot.hints[cell]) {
                (Cell::Covered, _) => drop(self.covered[cell].get_or_insert_with(|| look.clone())),
                (Cell::Open(0), _) if is_whole() && !self.is_known_empty(look) => {
                    self.empties.push(look.clone());
                }
                (mark @ (Cell::Flag | Cell::Question), Hint::Is(_))
                    if self.closed_tile_like(look).is_none() && !self.is_known_number(look) =>
                {
                    self.keep_closed_tiles([Sample { cell: mark, look: look.clone() }]);
                }
                _ => {}
            }
        }
        for cell in board.indices(Cell::is_open) {
            snapshot.hints[cell] = snapshot.hints[cell].and(Hint::Opened).unwrap_or(Hint::Opened);
        }
        self.has_seen_real_game |= labelling.is_convincing(0);
        self.current = Some(snapshot);
        self.collect_samples(labelling);
    }

    fn keep_closed_tiles(&mut self, samples: impl IntoIterator<Item = Sample>) {
        let room = KEPT_SAMPLES.saturating_sub(self.closed_tiles.len());
        let is_new =
            |new: &Sample| self.closed_tiles.iter().all(|old| !Rc::ptr_eq(&old.look, &new.look));
        let new = samples.into_iter().filter(is_new).unique_by(|sample| Rc::as_ptr(&sample.look));
        let new = new.take(room).collect_vec();
        self.closed_tiles.extend(new);
    }

    /// `labelling` is for the current snapshot, if there is one, and the past ones.
    fn collect_samples(&mut self, labelling: &Labelling) {
        let boards = self.current.iter().chain(&self.past).zip(&labelling.boards);
        let named = boards.flat_map(|(snapshot, board)| snapshot.samples(board));
        let covered = self
            .covered
            .iter()
            .flatten()
            .map(|look| Sample { cell: Cell::Covered, look: look.clone() });
        let all = covered.chain(named).chain(self.closed_tiles.iter().cloned());
        self.samples = all.unique_by(|sample| Rc::as_ptr(&sample.look)).collect();
    }

    /// The names of the cells after `step`, if the game can have taken such a step.
    fn explain(
        &self,
        step: &Transition,
        skin: Option<&Skin>,
    ) -> Result<(Labelling, Naming), Unexplained> {
        let labelling = self.label(&[&step.after], skin);
        let naming = naming_of(&labelling, &step.after, step.actions.is_none())?;
        step.check(self, &naming).map(|()| (labelling, naming))
    }

    /// Names the next board of the game in play.
    pub(crate) fn observe(
        &mut self,
        mut step: Transition,
        skin: Option<&Skin>,
    ) -> Result<Naming, Unexplained> {
        self.covered.resize(step.before.size.area(), None);
        for cell in step.before.hints.iter().positions(|&hint| hint == Hint::Is(Cell::Covered)) {
            self.covered[cell].get_or_insert_with(|| step.before.looks[cell].clone());
        }
        let unread = step.after.hints.iter().positions(|&hint| hint == Hint::None).collect_vec();
        let focused = step.newly_focused_cell();
        for cell in unread {
            step.after.hints[cell] =
                if focused == Some(cell) { Hint::Is(Cell::Covered) } else { step.hint(self, cell) };
        }
        let mut explained = self.explain(&step, skin);
        for assume in [
            Transition::take_right_clicks_for_flags,
            Transition::take_recoloured_for_opened,
            Transition::take_nudged_for_covered,
        ] {
            if explained.is_err() && assume(&mut step) {
                explained = self.explain(&step, skin);
            }
        }
        if explained.is_err() && step.take_signs_for_empty(self) {
            explained = self.explain(&step, skin);
        }
        let (labelling, naming) = explained?;
        // Where nobody else sets marks, a cell whose number is in doubt is open all the same.
        for &cell in naming.unknown_digits.iter().filter(|_| step.actions.is_some()) {
            step.after.hints[cell] = Hint::Opened;
        }
        if !naming.board.is_lost() {
            self.keep(step.after, &labelling, &naming);
        }
        Ok(naming)
    }

    /// Learns the mines from a game that is known to be lost. The fatal cell may have been taken
    /// for a new digit, if the game shows no other mine.
    pub(crate) fn observe_loss(&mut self, revealed: &RevealedMines, wrong_flag: Option<usize>) {
        if let Some(current) = &mut self.current {
            for &fatal in revealed.clicked {
                if let Some(Some(covered)) = self.covered.get(fatal) {
                    (current.looks[fatal], current.hints[fatal]) =
                        (covered.clone(), Hint::Is(Cell::Covered));
                }
            }
        }
        let is_new =
            |sample: &Sample| !sample.cell.shows_loss() || !self.is_surely_safe(&sample.look);
        let samples = revealed.samples(wrong_flag).into_iter().filter(is_new).collect_vec();
        self.keep_closed_tiles(samples);
        let labelling = self.label(&self.current.iter().collect_vec(), None);
        self.collect_samples(&labelling);
    }

    /// Keeps the game in play as evidence for later ones, if it adds any.
    pub(crate) fn end_game(&mut self) {
        let Some(last) = self.current.take() else { return };
        let opened =
            |snapshot: &Snapshot| snapshot.hints.iter().filter(|hint| hint.is_opened()).count();
        let is_new = |(look, hint): (&Rc<Appearance>, &Hint)| {
            *hint == Hint::Opened
                && !self.past.iter().any(|old| old.looks.iter().any(|other| other.is_like(look)))
        };
        let adds_evidence = self.past.len() < 4 * KEPT_GAMES
            && (self.past.iter().all(|old| opened(old) < opened(&last))
                || last.looks.iter().zip(&last.hints).any(is_new));
        if opened(&last) > 0 && (self.past.len() < KEPT_GAMES || adds_evidence) {
            self.past.push(last);
        }
    }

    /// The same learner for a board with other columns and rows.
    pub(crate) fn for_another_size(mut self) -> Self {
        self.end_game();
        self.forget_covered();
        self
    }

    /// The same learner with no evidence from earlier games. It keeps the marks and the mines.
    pub(crate) fn without_earlier_games(self) -> Self {
        Self { past: Vec::new(), ..self }
    }

    /// For a grid that has been cut anew.
    pub(crate) fn forget_covered(&mut self) {
        (self.covered, self.covered_before, self.current) = (Vec::new(), Vec::new(), None);
    }

    /// Keeps which cells were opened, and drops the numbers that a profile gave them.
    pub(crate) fn forget_digits(&mut self) {
        let hints = self.current.iter_mut().chain(&mut self.past).flat_map(|one| &mut one.hints);
        hints.filter(|hint| hint.is_opened()).for_each(|hint| *hint = Hint::Opened);
    }
}
