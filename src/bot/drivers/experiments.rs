//! Moves whose purpose is to see what the game does.

use crate::board::Cell;
use crate::bot::analysis::Analysis;
use crate::solver::{Action, Move};

fn at(analysis: &Analysis, action: Action, cell: usize) -> Move {
    Move::new(action, analysis.board.size().position(cell))
}

/// The next step towards a chord on a number whose mines are proven and which has cells to open:
/// its flags, and then the chord by itself. `None` if there is no such number.
pub(super) fn chord_trial(analysis: &Analysis) -> Option<Vec<Move>> {
    let (board, size) = (&analysis.board, analysis.board.size());
    // A chord that wins the game would leave its own effect in doubt.
    if analysis.undecided() == 0 || analysis.rests_on_assumption {
        return None;
    }
    let (mines, safe) = (analysis.proven_mines(), analysis.proven_safe());
    let unflagged_mines = |number: usize| {
        let closed = size.neighbours(number).filter(|&cell| !board.at(cell).is_open());
        let (own, others): (Vec<_>, Vec<_>) = closed.partition(|cell| mines.contains(cell));
        let is_to_open = |cell: &usize| safe.contains(cell) && board.at(*cell) == Cell::Covered;
        let is_ready = !others.is_empty() && others.iter().all(is_to_open);
        (is_ready && board.at(number) == Cell::Open(own.len() as u8)).then(|| {
            (
                number,
                own.into_iter().filter(|&mine| board.at(mine) != Cell::Flag).collect::<Vec<_>>(),
            )
        })
    };
    let numbers = board.indices(|cell| matches!(cell, Cell::Open(1..)));
    let (number, unflagged) =
        numbers.filter_map(unflagged_mines).min_by_key(|site| site.1.len())?;
    let flag = |mine| {
        at(
            analysis,
            if board.at(mine) == Cell::Covered { Action::Flag } else { Action::Unmark },
            mine,
        )
    };
    Some(if unflagged.is_empty() {
        vec![at(analysis, Action::Chord, number)]
    } else {
        unflagged.into_iter().map(flag).collect()
    })
}

/// A right click that does no harm if it opens its cell, as it does in some games. The cell would
/// then show a number that the board has already, which cannot be taken for a flag.
pub(super) fn harmless_flag(analysis: &Analysis) -> Option<Move> {
    let (board, mines) = (&analysis.board, analysis.proven_mines());
    let has_known_number = |&cell: &usize| {
        let number = board.size().neighbours(cell).filter(|other| mines.contains(other)).count();
        board.at(cell) == Cell::Covered
            && analysis.reveals_nothing_new(at(analysis, Action::Open, cell))
            && number > 0
            && board.cells().contains(&Cell::Open(number as u8))
    };
    let cell = analysis.proven_safe().into_iter().find(has_known_number);
    Some(at(analysis, Action::Flag, cell.filter(|_| !analysis.rests_on_assumption)?))
}

/// The next right click on the way through all marks and back to a covered cell.
pub(super) fn mark_cycle(analysis: &Analysis, unknown_digits: &[usize]) -> Option<Move> {
    let board = &analysis.board;
    let mut marked = board.indices(|cell| matches!(cell, Cell::Flag | Cell::Question));
    if let Some(cell) = marked.find(|cell| !unknown_digits.contains(cell)) {
        return Some(at(analysis, Action::Unmark, cell));
    }
    harmless_flag(analysis)
}

/// The next step towards a loss that shows every tile: a wrong flag, and then a proven mine.
/// `None` if the board has no safe cell or no mine that is proven.
pub(super) fn deliberate_loss(analysis: &Analysis, has_marks: bool) -> Option<Move> {
    let (board, size) = (&analysis.board, analysis.board.size());
    // Messages tend to cover the middle.
    let off_centre = |&cell: &usize| {
        let place = size.position(cell);
        (2 * place.column).abs_diff(size.width) + 2 * (2 * place.row).abs_diff(size.height)
    };
    let unflagged =
        analysis.proven_mines().into_iter().filter(|&mine| board.at(mine) == Cell::Covered);
    let (mine, safe) = (
        unflagged.max_by_key(off_centre)?,
        analysis.proven_safe().into_iter().max_by_key(off_centre)?,
    );
    match board.at(safe) {
        _ if analysis.rests_on_assumption => None,
        Cell::Covered if has_marks => Some(at(analysis, Action::Flag, safe)),
        Cell::Question => Some(at(analysis, Action::Unmark, safe)),
        _ => Some(at(analysis, Action::Guess, mine)),
    }
}
