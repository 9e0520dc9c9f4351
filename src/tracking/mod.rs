//! Frames in, a board out: what the cells show, and whether that follows from the game so far.
//!
//! A [`Tracker`] reads each frame with a [`BoardReader`], and hands the cells that it cannot read
//! to the learner. A clone with no profile is simply a board on which no cell can be read at first.
//! [`ending`] decides who won, and [`surroundings`] and [`icons`] find what a window shows besides
//! the cells. Nothing here has a clock or a mouse: the bot says when a frame is at rest, and what
//! it clicked.

mod alignment;
pub(crate) mod ending;
mod frame_check;
pub(crate) mod icons;
mod reader;
mod signs;
pub(crate) mod surroundings;

pub(crate) use frame_check::{FrameCheck, game_flagged_the_rest, may_be_held, without_held_cells};
pub(crate) use reader::{Block, BoardReader, Change};

use std::rc::Rc;

use crate::board::{Board, Cell};
use crate::classifier::Classifier;
use crate::frame::{Frame, Grid};
use crate::learning::{
    Appearance, Hint, Naming, Sample, Snapshot, TileLearner, Transition, Unexplained,
};
use crate::solver::{Action, Move};

/// The last board that was found sound, and the pixels that it was read from.
struct Believed {
    board: Board,
    picture: Frame,
    unknown_digits: Vec<usize>,
}

/// What the next frames are expected to show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Any board, since none has been believed yet.
    FirstLook,
    /// The believed game, further on.
    Playing,
    /// A fresh board, since the game is over.
    BetweenGames,
}

/// Follows the games on one grid, for the bot and the assistant alike.
pub(crate) struct Tracker<'a> {
    pub reader: BoardReader<'a>,
    pub learner: TileLearner,
    /// Whether the profile is that of another game with like tiles, and may be dropped for that.
    pub is_look_alike: bool,
    phase: Phase,
    believed: Believed,
    /// Opened cells whose number is not known yet. The board has a question mark for each, which
    /// the solver takes for covered and which no opening has to reach.
    unknown_digits: Vec<usize>,
    /// The bot's last click on each cell in this game. `None` while someone else may click.
    actions: Option<Vec<Option<Action>>>,
    flags_sent: Vec<Move>,
    /// The cells that the game which has ended had opened, or showed a mine in.
    opened_at_end: Vec<usize>,
    beyond_profile: Vec<Rc<Appearance>>,
    /// Whether the grid has been found anew since the believed frame, and may be cut differently.
    has_moved: bool,
}

impl<'a> Tracker<'a> {
    pub(crate) fn new(grid: Grid, classifier: Option<Classifier<'a>>) -> Self {
        let (board, reader) =
            (Board::covered(grid.size(), None), BoardReader::new(grid, classifier));
        Self {
            believed: Believed {
                board,
                picture: reader.picture().clone(),
                unknown_digits: Vec::new(),
            },
            reader,
            learner: TileLearner::default(),
            is_look_alike: false,
            phase: Phase::FirstLook,
            unknown_digits: Vec::new(),
            actions: None,
            flags_sent: Vec::new(),
            opened_at_end: Vec::new(),
            beyond_profile: Vec::new(),
            has_moved: false,
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.reader.grid
    }

    /// The board in the last frame.
    pub(crate) fn seen(&self) -> &Board {
        self.reader.board()
    }

    pub(crate) fn believed(&self) -> &Board {
        &self.believed.board
    }

    pub(crate) fn believed_picture(&self) -> &Frame {
        &self.believed.picture
    }

    pub(crate) fn unknown_digits(&self) -> &[usize] {
        &self.unknown_digits
    }

    pub(crate) fn unread(&self) -> impl Iterator<Item = usize> {
        self.seen().indices(|cell| cell == Cell::Unreadable)
    }

    /// Reads `block` from a frame that has the reader's area for it.
    pub(crate) fn update(&mut self, frame: &Frame, block: &Block) -> Change {
        let change = self.reader.update(frame, block);
        self.unknown_digits.retain(|&cell| self.reader.board().at(cell) == Cell::Question);
        change
    }

    /// Follows the board to another place. One of another size is another game.
    pub(crate) fn move_to(&mut self, grid: Grid, classifier: Option<Classifier<'a>>) {
        if grid.size() != self.grid().size() {
            let learner = std::mem::take(&mut self.learner).for_another_size();
            *self =
                Self { learner, is_look_alike: self.is_look_alike, ..Self::new(grid, classifier) };
            return;
        }
        let mut picture =
            Frame::filled(grid.bounds().grown(reader::MARGIN), crate::frame::Colour::BLACK);
        for cell in 0..grid.size().area() {
            let old = self.believed.picture.cropped(self.grid().cell(cell));
            picture.paste_at(&old, grid.cell(cell).corner());
        }
        (self.believed.picture, self.has_moved) = (picture, true);
        self.reader.move_to(grid, classifier);
    }

    pub(crate) fn note_click(&mut self, made: Move) {
        let (area, cell) = (self.seen().size().area(), made.index(self.seen()));
        self.actions.get_or_insert_with(|| vec![None; area])[cell] = Some(made.action);
        self.flags_sent.extend(made.is_right_click().then_some(made));
    }

    /// The right clicks of this game. A slow game may paint one long after it was sent.
    pub(crate) fn flags_sent(&self) -> &[Move] {
        &self.flags_sent
    }

    /// From now until the bot's next click, any cell may be opened or marked.
    pub(crate) fn let_user_play(&mut self) {
        self.actions = None;
    }

    /// `guessed` is a cell that was just opened without proof.
    pub(crate) fn check(&self, guessed: Option<usize>) -> FrameCheck {
        frame_check::assess(self.believed(), self.seen(), guessed)
    }

    /// Makes the last frame the one that later frames must follow from.
    pub(crate) fn believe(&mut self) {
        // A right click that has shown its effect explains no later change of its cell.
        for (cell, action) in self.actions.iter_mut().flatten().enumerate() {
            let (was, is) = (self.believed.board.at(cell), self.reader.board().at(cell));
            if was != is && is.is_closed() {
                action.take_if(|action| matches!(action, Action::Flag | Action::Unmark));
            }
        }
        self.believed.board.clone_from(self.reader.board());
        self.believed.picture.paste(self.reader.picture());
        self.believed.unknown_digits.clone_from(&self.unknown_digits);
        (self.phase, self.has_moved) = (Phase::Playing, false);
    }

    /// Whether `block` shows the believed game, so that a click there would do what was planned.
    /// With `allow_new_tiles`, cells that the clicks of `sent` are opening need not be readable.
    pub(crate) fn is_clear(&self, block: &Block, sent: &[Move], allow_new_tiles: bool) -> bool {
        let (believed, seen) = (self.believed(), self.seen());
        let is_disturbed = |&cell: &usize| {
            !frame_check::can_become(believed.at(cell), seen.at(cell)) || seen.at(cell).shows_loss()
        };
        let mut disturbed = block.cells().filter(is_disturbed).peekable();
        if disturbed.peek().is_none() || !allow_new_tiles {
            return disturbed.next().is_none();
        }
        let mut opening: Vec<usize> = sent.iter().map(|made| made.index(seen)).collect();
        let mut next = 0;
        while let Some(&cell) = opening.get(next) {
            next += 1;
            for other in seen.size().neighbours(cell) {
                let is_new = believed.at(other) == Cell::Covered && seen.at(other) != Cell::Covered;
                if is_new && !opening.contains(&other) {
                    opening.push(other);
                }
            }
        }
        disturbed.all(|cell| seen.at(cell) == Cell::Unreadable && opening.contains(&cell))
    }

    /// Whether each of `cells` was closed, and shows a digit or what a click on it has drawn.
    pub(crate) fn are_new_drawings(&mut self, cells: &[usize]) -> bool {
        let looks = self.snapshot().looks;
        cells.iter().all(|&cell| {
            let is_clicked = self.actions.as_ref().is_some_and(|actions| actions[cell].is_some());
            self.believed().at(cell).is_closed()
                && (looks[cell].leans_to_digit() || (is_clicked && !looks[cell].is_blank()))
        })
    }

    /// The learner's samples that the profile, if there is one, could not read.
    pub(crate) fn new_samples(&self) -> Vec<Sample> {
        let is_new = |sample: &&Sample| {
            self.reader.classifier.is_none()
                || self.beyond_profile.iter().any(|look| Rc::ptr_eq(look, &sample.look))
        };
        self.learner.samples().iter().filter(is_new).cloned().collect()
    }

    /// Keeps the looks of `snapshot` that the profile cannot read and that the learner has named.
    fn note_beyond_profile(&mut self, snapshot: &Snapshot) {
        let unread =
            snapshot.looks.iter().zip(&snapshot.hints).filter(|(_, hint)| **hint == Hint::None);
        for (look, _) in unread.filter(|_| self.reader.classifier.is_some()) {
            let is_named =
                self.learner.samples().iter().any(|sample| Rc::ptr_eq(look, &sample.look));
            if is_named && !self.beyond_profile.iter().any(|known| Rc::ptr_eq(known, look)) {
                self.beyond_profile.push(look.clone());
            }
        }
    }

    /// From now on the frames are checked for a new game.
    pub(crate) fn end_game(&mut self) {
        if self.phase != Phase::BetweenGames {
            let is_opened = |&cell: &usize| {
                let (was, is) = (self.believed().at(cell), self.seen().at(cell));
                let action = self.actions.as_ref().and_then(|actions| actions[cell]);
                was.is_open()
                    || is.shows_loss()
                    || matches!(is, Cell::Open(1..))
                    || (action == Some(Action::Guess) && is != Cell::Covered)
            };
            self.opened_at_end = (0..self.seen().size().area()).filter(is_opened).collect();
        }
        self.learner.end_game();
        self.phase = Phase::BetweenGames;
    }

    /// Whether the last frame shows a game that nobody has clicked on.
    pub(crate) fn shows_new_game(&self, may_open_itself: bool) -> bool {
        let seen = self.seen();
        seen.cells().iter().all(|&cell| cell == Cell::Covered)
            || (may_open_itself && seen.is_one_opening() && self.shows_other_game())
    }

    /// Whether the last frame shows a game in play that is not the one which has ended. It may have
    /// a flag, if a right click has started it.
    pub(crate) fn shows_other_game(&self) -> bool {
        let seen = self.seen();
        let is_plain = |cell: usize| {
            matches!(seen.at(cell), Cell::Covered | Cell::Open(_) | Cell::Flag)
                || self.unknown_digits.contains(&cell)
        };
        let is_changed = |cell: usize| {
            let (was, is) = (self.believed().at(cell), seen.at(cell));
            is == Cell::Covered || (was.is_open() && is.is_open() && was != is)
        };
        (0..seen.size().area()).all(is_plain)
            && seen.count(|cell| cell == Cell::Flag) <= 1
            && seen.cells().contains(&Cell::Covered)
            && self.opened_at_end.iter().copied().any(is_changed)
    }

    pub(crate) fn begin_game(&mut self) {
        let size = self.seen().size();
        self.believed.board = Board::covered(size, None);
        self.believed.unknown_digits.clear();
        self.unknown_digits.clear();
        self.flags_sent.clear();
        self.opened_at_end.clear();
        (self.phase, self.actions) = (Phase::FirstLook, None);
    }

    /// The last frame, with the profile's names as hints.
    fn snapshot(&mut self) -> Snapshot {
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
    fn believed_snapshot(&mut self) -> Snapshot {
        let Believed { board, picture, unknown_digits } = &self.believed;
        let mut snapshot = self.learner.snapshot(picture, &self.reader.grid).labelled(board);
        for &cell in unknown_digits {
            snapshot.hints[cell] = Hint::Opened;
        }
        snapshot
    }

    /// Asks the learner to name every cell of the last frame, which should be at rest. Returns
    /// whether it could. If not, something hides the board or the game has ended.
    pub(crate) fn learn(&mut self) -> bool {
        // Tiles that have been learned fit only the grid that they were cut with.
        let has_learned_nothing =
            self.learner.samples().iter().all(|sample| sample.cell == Cell::Covered);
        if self.phase == Phase::Playing && has_learned_nothing && self.reader.classifier.is_none() {
            self.align_grid();
        }
        let as_read = self.snapshot();
        let mut named = self.ask_learner(as_read.clone(), true);
        if named.is_err()
            && self.is_look_alike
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
            named = self.learn_in_new_cut(as_read.clone()).or(named);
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
        self.note_beyond_profile(&as_read);
        true
    }

    /// Cells that have changed their size look like no earlier ones, so the frame is named by
    /// itself. It must still be the believed game, or a fresh board if that game is over.
    fn learn_in_new_cut(&mut self, snapshot: Snapshot) -> Result<Naming, Unexplained> {
        let mut learner = self.learner.clone().for_another_size();
        let naming = learner.observe_first(snapshot, None)?;
        let board = &naming.board;
        // Marks that nobody has placed may be the mines of a lost game.
        let is_placed = |cell: usize| {
            self.believed().at(cell) == Cell::Flag
                || self.actions.as_ref().is_none_or(|actions| actions[cell] == Some(Action::Flag))
        };
        let is_live = board.indices(|cell| cell == Cell::Flag).all(is_placed)
            && naming.unknown_digits.len() * 8 <= board.count(Cell::is_open);
        let fits = (is_live || board.is_lost())
            && match self.phase {
                Phase::BetweenGames => board.is_unopened(),
                _ => !board.is_unopened() && frame_check::is_same_game(self.believed(), board),
            };
        if !fits {
            return Err(Unexplained::OtherGame);
        }
        tracing::debug!("the cells are cut differently than before, and have been named anew");
        self.learner = learner;
        Ok(naming)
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

    fn adopt(&mut self, Naming { mut board, mut unknown_digits }: Naming) {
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
        self.reader.adopt(board, self.learner.samples());
    }

    /// Drops every name that came from the profile or from the learner, because they have led to a
    /// contradiction. The next frame is learned anew.
    pub(crate) fn distrust_names(&mut self) {
        self.reader.classifier = None;
        self.reader.forget();
        self.learner.forget_digits();
    }

    /// The first opened cell of the last frame whose glyph is plainly another digit than it was
    /// read as.
    pub(crate) fn misread_cell(&mut self) -> Option<usize> {
        let snapshot = self.learner.snapshot(self.reader.picture(), &self.reader.grid);
        let differs = |&cell: &usize| {
            snapshot.looks[cell]
                .plain_digit()
                .is_some_and(|digit| Cell::Open(digit) != self.seen().at(cell))
        };
        self.seen().indices(|cell| matches!(cell, Cell::Open(1..))).find(differs)
    }

    /// The last frame as the glyphs alone read it, with no regard to the rules. `None` unless every
    /// cell that has changed since the believed frame shows a digit or is empty.
    pub(crate) fn board_by_glyphs(
        &mut self,
        digit_of: fn(&Appearance) -> Option<u8>,
    ) -> Option<Board> {
        let (before, after) = (self.believed_snapshot(), self.snapshot());
        let board = self.learner.board_by_glyphs(&before, &after, digit_of)?;
        tracing::debug!("by its glyphs alone the board is\n{board}");
        Some(board)
    }

    /// Whether `cell` is named empty although it has not opened its neighbours, and looks unlike the
    /// empty cells that have. It may be a mine that is shown as a plain colour.
    fn is_doubtful_empty(&mut self, board: &Board, cell: usize) -> bool {
        let mut around = board.size().neighbours(cell);
        board.at(cell) == Cell::Open(0) && around.any(|other| board.at(other) == Cell::Covered) && {
            let look = self.look(cell);
            self.learner.is_strange_empty(&look)
        }
    }

    /// Makes unknown digits of the doubtful empty cells, so that nothing is deduced from them. A
    /// further click then shows whether the game still goes on. Returns whether there were any.
    pub(crate) fn doubt_empties(&mut self) -> bool {
        let mut board = self.seen().clone();
        let is_new = |&cell: &usize| self.believed().at(cell).is_closed();
        let empties: Vec<usize> =
            board.indices(|cell| cell == Cell::Open(0)).filter(is_new).collect();
        let doubted: Vec<usize> =
            empties.into_iter().filter(|&cell| self.is_doubtful_empty(&board, cell)).collect();
        for &cell in &doubted {
            board.set(cell, Cell::Question);
        }
        self.unknown_digits.extend(&doubted);
        self.reader.adopt(board, self.learner.samples());
        !doubted.is_empty()
    }

    /// Makes an unknown digit of a cell that was taken for a mark.
    pub(crate) fn take_for_opened(&mut self, cell: usize) {
        let mut board = self.seen().clone();
        board.set(cell, Cell::Question);
        self.unknown_digits.push(cell);
        self.believed.board.set(cell, Cell::Question);
        self.believed.unknown_digits.push(cell);
        self.reader.adopt(board, self.learner.samples());
    }

    /// Whether every number of the believed board is plainly the digit that it was read as.
    pub(crate) fn has_plain_digits(&mut self) -> bool {
        let snapshot = self.believed_snapshot();
        let is_plain = |cell: usize| {
            snapshot.looks[cell].plain_digit().map(Cell::Open) == Some(self.believed().at(cell))
        };
        self.believed().indices(|cell| matches!(cell, Cell::Open(1..))).all(is_plain)
    }
}
