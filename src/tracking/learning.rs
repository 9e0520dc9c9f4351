//! Hands the cells that cannot be read to the learner, and takes its names over.

use std::rc::Rc;

use super::{Believed, FrameCheck, Phase, Tracker};
use crate::board::Cell;
use crate::learning::{Appearance, Hint, Naming, Sample, Snapshot, Transition, Unexplained};

impl Tracker<'_> {
    /// The learner's samples that the profile, if there is one, could not read.
    pub(crate) fn new_samples(&self) -> Vec<Sample> {
        let is_new = |sample: &&Sample| {
            self.reader.classifier.is_none()
                || self.looks_without_profile.iter().any(|look| Rc::ptr_eq(look, &sample.look))
        };
        self.learner.samples().iter().filter(is_new).cloned().collect()
    }

    /// Keeps the looks of `snapshot` that the profile cannot read and that the learner has named.
    pub(super) fn note_looks_without_profile(&mut self, snapshot: &Snapshot) {
        let unread =
            snapshot.looks.iter().zip(&snapshot.hints).filter(|(_, hint)| **hint == Hint::None);
        for (look, _) in unread.filter(|_| self.reader.classifier.is_some()) {
            let is_named =
                self.learner.samples().iter().any(|sample| Rc::ptr_eq(look, &sample.look));
            if is_named && !self.looks_without_profile.iter().any(|known| Rc::ptr_eq(known, look)) {
                self.looks_without_profile.push(look.clone());
            }
        }
    }

    /// The last frame, with the profile's names as hints.
    pub(super) fn snapshot(&mut self) -> Snapshot {
        let picture = self.reader.picture();
        let mut snapshot = self.learner.snapshot(picture, &self.reader.grid);
        for (cell, hint) in snapshot.hints.iter_mut().enumerate() {
            *hint = Hint::of(self.reader.by_profile(picture, cell));
        }
        snapshot
    }

    /// How `cell` looks in the last frame.
    pub(crate) fn look(&mut self, cell: usize) -> Rc<Appearance> {
        self.learner.look(self.reader.picture(), &self.reader.grid, cell)
    }

    /// The believed frame, with its board as hints.
    pub(super) fn believed_snapshot(&mut self) -> Snapshot {
        let Believed { board, picture, unknown_digits } = &self.believed;
        let mut snapshot = self.learner.snapshot(picture, &self.reader.grid).labelled(board);
        for &cell in unknown_digits {
            snapshot.hints[cell] = Hint::Opened;
        }
        snapshot
    }

    /// Whether the last frame has further numbers, which may settle one that was unknown. A frame
    /// with a held cell does not count: that cell looks empty, and the learner would rename good
    /// tiles to explain it.
    pub(crate) fn may_settle_unknown_digits(&self) -> bool {
        !self.unknown_digits.is_empty()
            && self.seen() != self.believed()
            && !matches!(self.check(None), FrameCheck::Unfinished | FrameCheck::Doubtful)
    }

    /// Asks the learner to name every cell of the last frame, which should be at rest. Returns
    /// whether it could. If not, something hides the board or the game has ended.
    pub(crate) fn learn(&mut self) -> bool {
        if self.shows_finished_picture() {
            return false;
        }
        // Tiles that have been learned fit only the grid that they were cut with.
        let has_learned_nothing =
            self.learner.samples().iter().all(|sample| sample.cell == Cell::Covered);
        if self.phase == Phase::Playing && has_learned_nothing && self.reader.classifier.is_none() {
            self.align_grid();
        }
        let as_read = self.snapshot();
        let mut named = self.ask_learner(as_read.clone(), true);
        if named.is_err()
            && self.may_misread()
            && self.reader.classifier.is_some()
            && self.phase != Phase::BetweenGames
        {
            // The profile of a game that only looks like this one may have misread some cells.
            let unread =
                Snapshot { hints: vec![Hint::None; as_read.hints.len()], ..as_read.clone() };
            named = self.ask_learner(unread, false).or(named);
            if named.is_ok() {
                tracing::debug!("the frame makes sense only without the profile, which is dropped");
                self.reader.classifier = None;
                self.learner.forget_digits();
            }
        }
        if named.is_err() && self.has_moved && self.reader.classifier.is_none() {
            named = self.learn_on_changed_grid(as_read.clone()).or(named);
        }
        match named {
            Ok(naming) => self.adopt(naming),
            Err(reason) => {
                tracing::debug!("the learner does not take this frame: {reason}");
                if self.phase != Phase::BetweenGames {
                    crate::debug::picture("unexplained-board", || self.reader.picture().clone());
                }
                return false;
            }
        }
        self.note_looks_without_profile(&as_read);
        true
    }

    fn ask_learner(&mut self, after: Snapshot, with_skin: bool) -> Result<Naming, Unexplained> {
        let classifier = self.reader.classifier.as_ref().filter(|_| with_skin);
        let skin = classifier.map(|classifier| classifier.skin);
        match self.phase {
            Phase::FirstLook => self.learner.observe_first(after, skin),
            Phase::BetweenGames => self.learner.observe_new_game(after, &self.opened_at_end, skin),
            Phase::Playing => {
                let before = &self.believed_snapshot();
                let actions = self.actions.as_deref();
                self.learner.observe(Transition { before, actions, after }, skin)
            }
        }
    }

    /// Asks whether a frame that does not follow from the game is that of a new one, and begins
    /// that if so. It is for a player who starts games without saying so.
    pub(crate) fn learn_new_game(&mut self) {
        let phase = std::mem::replace(&mut self.phase, Phase::BetweenGames);
        self.learner.end_game();
        if self.learn() { self.begin_game() } else { self.phase = phase }
    }

    pub(super) fn adopt(&mut self, Naming { mut board, mut unknown_digits }: Naming) {
        let doubted = self.unknown_digits.clone().into_iter();
        let doubted: Vec<usize> =
            doubted.filter(|&cell| self.is_doubtful_empty(&board, cell)).collect();
        unknown_digits.extend(doubted);
        for &cell in &unknown_digits {
            board.set(cell, Cell::Question);
        }
        // More evidence may have given an opened cell a better name.
        for cell in (0..board.size().area()).filter(|_| self.phase == Phase::Playing) {
            if self.believed.board.at(cell).is_open() {
                self.believed.board.set(cell, board.at(cell));
                self.believed.unknown_digits.extend(unknown_digits.contains(&cell).then_some(cell));
            }
        }
        self.unknown_digits = unknown_digits;
        self.reader.set_names(board, self.learner.samples());
    }

    /// Drops every name that came from the profile or from the learner, because they have led to a
    /// contradiction. The next frame is learned anew.
    pub(crate) fn forget_tile_names(&mut self) {
        self.reader.classifier = None;
        self.reader.forget();
        self.learner.forget_digits();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Position, Size};
    use crate::frame::{Frame, Grid, Pixel};
    use crate::solver::{Action, Move};
    use crate::tracking::Block;

    #[test]
    fn a_further_number_may_settle_an_unknown_digit_and_a_held_cell_may_not() {
        let path = "/tests/cases/tiny-digits/as-many-twos-as-ones.png";
        let opened = Frame::open(format!("{}{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let size = Size { width: 8, height: 8 };
        let grid = Grid::even(Pixel { x: 8, y: 8 }, 19, size);
        let with_tile_of = |source: usize, cells: &[usize]| {
            let (mut frame, tile) = (opened.clone(), opened.cropped(grid.cell(source)));
            for &cell in cells {
                frame.paste_at(&tile, grid.cell(cell).corner());
            }
            frame
        };
        let (empty, one, covered, held) = (0, 3, 63, 12);
        let (mut tracker, whole) = (Tracker::new(grid.clone(), None), Block::whole(size));
        for frame in [&with_tile_of(covered, &(0..size.area()).collect::<Vec<_>>()), &opened] {
            tracker.update(frame, &whole);
            assert!(tracker.learn());
            tracker.believe();
            for (column, row) in [(0, 0), (5, 0), (3, 2)] {
                tracker.note_click(Move::new(Action::Guess, Position::new(column, row)));
            }
        }
        let may_settle = [empty, one].map(|tile| {
            tracker.update(&with_tile_of(tile, &[held]), &whole);
            tracker.may_settle_unknown_digits()
        });
        assert_eq!(may_settle, [false, true]);
    }
}
