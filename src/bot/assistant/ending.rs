//! Collects the signs that the user's game has ended, and works out its last board.

use std::rc::Rc;

use itertools::Itertools;

use super::advice::Advice;
use super::view::BoardView;
use crate::board::{Board, Cell, Position, State};
use crate::bot::Devices;
use crate::conventions::{Conventions, Message};
use crate::error::Result;
use crate::frame::Frame;
use crate::game::Layout;
use crate::learning::Appearance;
use crate::review::possible_clicks;
use crate::solver::{Action, Move};
use crate::tracking::ending::{ClickedCells, PossibleResults, Verdict, verdict};
use crate::tracking::surroundings::{labels_in, new_labels};

/// How a game has ended.
#[derive(Clone)]
pub(super) struct End {
    pub result: State,
    /// As much of the last board as is known.
    pub board: Board,
    /// The cell on which the pointer rested as it ended.
    pub pointed: Option<usize>,
    /// Whether the mine that was hit may lie under a message, and show once that has gone.
    pub is_hit_hidden: bool,
}

impl End {
    pub(super) fn new(result: State, board: Board, pointed: Option<usize>) -> Self {
        Self { result, board, pointed, is_hit_hidden: false }
    }
}

/// What there is to go by besides the cells that can be read.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues {
    /// Whether the other cells count by their shapes, and the mines among them may be learned.
    pub by_shape: bool,
    /// Whether the game has put up a dialog.
    pub has_dialog: bool,
    pub message: Option<Message>,
}

/// What the solver has proven on the last board that was believed.
#[derive(Default)]
pub(super) struct Proven {
    pub mines: Vec<usize>,
    /// Whether every other closed cell is proven safe.
    is_complete: bool,
}

impl Proven {
    pub(super) fn by(advice: &Advice) -> Self {
        let (size, solution) = (advice.board.size(), &advice.solution);
        let decided = solution.safe.len() + solution.certain_mines.len();
        Self {
            mines: solution.certain_mines.iter().filter_map(|&mine| size.index(mine)).collect(),
            is_complete: decided == advice.board.count(Cell::is_closed),
        }
    }
}

/// `last` as it is once it is won with these `mines`, if they explain its numbers.
fn won_board(last: &Board, mines: &[usize]) -> Option<Board> {
    let (size, layout) = (last.size(), Layout::new(last.size(), mines));
    let cells = (0..size.area()).map(|cell| layout.count(cell).map_or(Cell::Flag, Cell::Open));
    let won = Board::from_cells(size, cells.collect(), None);
    last.indices(Cell::is_open).all(|cell| last.at(cell) == won.at(cell)).then_some(won)
}

/// The last frame, beside the `last` board of its game.
struct LastFrame<'b> {
    last: &'b Board,
    seen: Board,
    looks: Vec<Rc<Appearance>>,
    /// Cells that were closed, and now have a drawing that is no digit and has no name.
    strange: Vec<usize>,
    /// Whether something lies over the board, so that a drawing need not be its cell's own.
    is_overlaid: bool,
}

impl<'b> LastFrame<'b> {
    fn of(view: &mut BoardView, last: &'b Board) -> Self {
        let (looks, before) = (view.looks(), view.believed_looks());
        let is_strange = |&cell: &usize| {
            last.at(cell).is_closed()
                && !looks[cell].is_blank()
                && !looks[cell].leans_to_digit()
                && !before[cell].is_like(&looks[cell])
        };
        let strange = view.tracker.unread().filter(is_strange).collect();
        let opened = view.tracker.believed().indices(Cell::is_open);
        let hidden = opened.filter(|&cell| view.seen().at(cell) == Cell::Unreadable);
        // The pointer may light up one of them.
        let is_overlaid = hidden.filter(|&cell| before[cell].is_unlike(&looks[cell])).count() > 1;
        Self { last, seen: view.seen().clone(), looks, strange, is_overlaid }
    }

    /// The cells that show a mine, or the flag that a win has put on one.
    fn mines(&self) -> Vec<usize> {
        let named = self.seen.indices(|cell| matches!(cell, Cell::Mine | Cell::MineHit));
        let unflagged =
            self.strange.iter().copied().filter(|&cell| self.last.at(cell) != Cell::Flag);
        named.chain(unflagged.filter(|_| !self.is_overlaid)).collect()
    }

    /// The mine that is marked as the one that was hit, or is the only one that is drawn otherwise.
    fn marked_hit(&self) -> Option<usize> {
        let mines = self.mines();
        let is_odd = |&cell: &usize| {
            let mut others = mines.iter().filter(|&&other| other != cell);
            self.strange.contains(&cell)
                && others.all(|&other| !self.looks[other].is_like(&self.looks[cell]))
        };
        let named = self.seen.indices(|cell| cell == Cell::MineHit).next();
        named.or_else(|| mines.iter().copied().filter(is_odd).exactly_one().ok())
    }

    fn lost_board(&self, hit: Option<usize>) -> Board {
        let (mut board, mines) = (self.seen.clone(), self.mines());
        for cell in self.seen.indices(|cell| cell == Cell::Unreadable) {
            let is_like_mines =
                || mines.iter().any(|&mine| self.looks[mine].is_like(&self.looks[cell]));
            let shown = match self.last.at(cell) {
                was if self.is_overlaid || was.is_open() => was,
                _ if mines.contains(&cell) => Cell::Mine,
                Cell::Flag if self.strange.contains(&cell) && !is_like_mines() => Cell::WrongFlag,
                was if was == Cell::Flag || self.looks[cell].is_blank() => was,
                _ => Cell::Unreadable,
            };
            board.set(cell, shown);
        }
        if let Some(cell) = hit {
            board.set(cell, Cell::MineHit);
        }
        board
    }

    fn won_board(&self, proven: &Proven) -> Option<Board> {
        if proven.is_complete {
            return won_board(self.last, &proven.mines);
        }
        let closed = self.seen.indices(|cell| !cell.is_open() && cell != Cell::Unreadable);
        let mines = closed.chain(self.strange.iter().copied()).collect_vec();
        won_board(self.last, &mines).filter(|_| !self.is_overlaid)
    }
}

/// The ending that the last frame shows. `last` is the board before it.
pub(super) fn find_end(
    view: &mut BoardView,
    last: &Board,
    proven: &Proven,
    clues: Clues,
) -> Option<End> {
    let Clues { by_shape, has_dialog, message } = clues;
    let after = LastFrame::of(view, last);
    let (pointed, size) = (view.pointer.rested_on, last.size());
    // Many new digits at once lie as scattered as mines do.
    let has_only_digits = after.strange.is_empty()
        && view.tracker.unread().any(|cell| after.looks[cell].leans_to_digit());
    let by_shape = by_shape && !has_only_digits && !view.tracker.may_have_moved();
    let marked = after.marked_hit();
    // Under a message, the pointer's cell shows a part of that.
    let is_in_view = |&cell: &usize| !after.is_overlaid || after.seen.at(cell) != Cell::Unreadable;
    let suspect =
        marked.or(pointed.filter(is_in_view)).filter(|&cell| last.at(cell) == Cell::Covered);
    let guess = |cell: Position| Move::new(Action::Guess, cell);
    let sent = Vec::from_iter(suspect.map(|cell| guess(size.position(cell))));
    let mut signs = view.tracker.signs(&sent, &proven.mines, by_shape);

    // A round flag resembles a mine, but stands on the ground of the covered cell.
    let before = view.believed_looks();
    let may_be_flag = |cell: usize| {
        after.strange.contains(&cell) && after.looks[cell].has_ground_of(&before[cell])
    };
    if !signs.shows_mines && message.is_none() && suspect.is_some_and(may_be_flag) {
        signs.clicked = ClickedCells::Hidden;
    }
    let is_all_shown = !after.seen.cells().contains(&Cell::Covered);
    let won = after.won_board(proven);
    // Where the flags can be read, the learner names the last digits and the solver sees the win.
    signs.has_flagged_the_rest &= is_all_shown && !after.strange.is_empty();
    // Some games show their mines after a win too, and some hide the last cell with a dialog.
    let winning = won.as_ref().filter(|_| is_all_shown && proven.is_complete);
    let winning = winning.map_or_else(Vec::new, |won| possible_clicks(last, won));
    signs.is_cleared = (signs.shows_mines && marked.is_none() && !winning.is_empty())
        || (has_dialog && winning.iter().any(|click| Some(click.index(last)) == pointed));
    signs.message = message;
    let possible_results = PossibleResults {
        could_lose: true,
        could_win: is_all_shown || message == Some(Message::Won),
    };
    let verdict = verdict(signs, possible_results).filter(|&it| it != Verdict::Unclear)?;
    tracing::debug!("{verdict:?}: {signs:?}, {possible_results:?}");
    if verdict == Verdict::Won {
        return Some(End::new(State::Won, won.unwrap_or_else(|| last.clone()), pointed));
    }
    let is_mine =
        |cell: &usize| signs.clicked == ClickedCells::Mine || after.mines().contains(cell);
    let hit = suspect.filter(is_mine);
    if let Some(fatal) = hit.filter(|_| by_shape && !after.is_overlaid && view.unread() > 0) {
        let board = after.lost_board(hit);
        let wrong_flag = board.indices(|cell| cell == Cell::WrongFlag).next();
        view.tracker.learn_loss(fatal, &proven.mines, wrong_flag);
    }
    // A mine that only the pointer speaks for is not marked, since a chord may have opened it.
    let board =
        after.lost_board(hit.filter(|hit| marked.is_some() || !after.mines().contains(hit)));
    let is_hit_hidden = after.is_overlaid && !board.cells().contains(&Cell::MineHit);
    Some(End { is_hit_hidden, ..End::new(State::Lost, board, pointed) })
}

/// What the game says of its result: in its dialog, or else in its window, which looked like
/// `at_start` when the game began.
pub(super) fn read_message(
    view: &BoardView,
    at_start: Option<&Frame>,
    conventions: &Conventions,
    devices: &mut Devices,
) -> Result<Option<Message>> {
    let dialog = view.dialog(devices)?;
    let labels = match (dialog, at_start) {
        (Some(dialog), _) => {
            labels_in(&devices.screen.capture(dialog.client)?, dialog.client, None)
        }
        (None, Some(at_start)) if view.is_in_front(devices)? => {
            // The digits that the game has shown so far are no message.
            let (mut at_start, now) = (at_start.clone(), view.capture_window(devices)?);
            at_start.paste(view.tracker.believed_picture());
            if now.area() == at_start.area() { new_labels(&at_start, &now) } else { Vec::new() }
        }
        _ => Vec::new(),
    };
    Ok(conventions.message(labels.iter().map(|label| label.text.as_str())))
}
