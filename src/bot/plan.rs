//! From what the solver knows to the clicks of a style.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, Position};
use crate::profile::Behaviour;
use crate::solver::Solution;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    /// Left clicks only.
    Open,
    /// Flag every mine.
    Flag,
    /// Flag every mine, and chord where that opens something.
    Chord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    /// A left click on a cell that is proven safe.
    Open,
    /// A left click without proof.
    Guess,
    /// A right click on a cell with no mark.
    Flag,
    /// A right click on a mark. It may take two to clear the cell.
    Unmark,
    Chord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Move {
    pub action: Action,
    pub cell: Position,
}

impl std::fmt::Display for Move {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", format!("{:?}", self.action).to_lowercase(), self.cell)
    }
}

impl Move {
    pub(super) fn index(self, board: &Board) -> usize {
        self.cell.row * board.width() + self.cell.column
    }

    /// Whether the move, planned on `believed`, should be sent now that the screen shows `seen`.
    pub(super) fn is_due(self, believed: &Board, seen: &Board) -> bool {
        let cell = self.index(seen);
        if self.action != Action::Chord {
            return seen.at(cell) == believed.at(cell);
        }
        let around =
            |wanted| seen.size().neighbours(cell).filter(|&other| seen.at(other) == wanted).count();
        seen.at(cell) == Cell::Open(around(Cell::Flag) as u8) && around(Cell::Covered) > 0
    }

    pub(super) fn has_worked(self, believed: &Board, seen: &Board) -> bool {
        let cell = self.index(seen);
        match self.action {
            Action::Chord => {
                seen.size().neighbours(cell).all(|other| seen.at(other) != Cell::Covered)
            }
            _ => seen.at(cell) != believed.at(cell),
        }
    }
}

/// Every certain move, or else one guess. Nothing on a finished board.
pub(crate) fn plan(
    board: &Board,
    solution: &Solution,
    style: Style,
    game: &Behaviour,
) -> Vec<Move> {
    let size = board.size();
    let indices =
        |cells: &[Position]| cells.iter().filter_map(|&cell| size.index(cell)).collect::<Vec<_>>();
    let (safe, mines) = (indices(&solution.safe), indices(&solution.certain_mines));
    let mut is_mine = vec![false; size.area()];
    for &mine in &mines {
        is_mine[mine] = true;
    }
    let at = |action, index| Move { action, cell: size.position(index) };
    // What a left click does to a mark differs from game to game, so marks are cleared first.
    let unless_marked = |action, index| {
        at(if board.at(index) == Cell::Covered { action } else { Action::Unmark }, index)
    };
    let unflagged = mines.iter().filter(|&&mine| board.at(mine) != Cell::Flag);
    let flags = unflagged.map(|&mine| unless_marked(Action::Flag, mine));
    let Some(best) = solution.best.and_then(|best| size.index(best)) else {
        return flags.filter(|_| game.win_needs_flags).collect();
    };

    // A click can land on a cell that an opening has just turned into a number. Where that
    // chords, a wrong flag nearby would lose the game.
    let unproven_flags = board.indices(|cell| cell == Cell::Flag).filter(|&flag| !is_mine[flag]);
    let mut moves: Vec<Move> = unproven_flags
        .filter(|_| game.left_click_may_chord())
        .map(|flag| at(Action::Unmark, flag))
        .collect();
    if !moves.is_empty() {
        return moves;
    }
    if style != Style::Open {
        moves.extend(flags);
    }
    let mut chorded = vec![false; size.area()];
    if style == Style::Chord && game.chord().is_some() {
        moves.extend(
            chords(board, &is_mine, &mut chorded)
                .into_iter()
                .map(|number| at(Action::Chord, number)),
        );
    }
    moves.extend(
        safe.iter().filter(|&&cell| !chorded[cell]).map(|&cell| unless_marked(Action::Open, cell)),
    );
    if moves.is_empty() {
        moves.push(unless_marked(Action::Guess, best));
    }
    // An opening stops at marks, so they go in a batch of their own.
    if moves.iter().any(|next| next.action == Action::Unmark) {
        moves.retain(|next| next.action == Action::Unmark);
    }
    moves
}

/// Numbers whose mines are all proven and whose other neighbours carry no mark, the most useful
/// first. Sets `opened` for the cells that they open.
fn chords(board: &Board, is_mine: &[bool], opened: &mut [bool]) -> Vec<usize> {
    let size = board.size();
    let to_open = |number| {
        size.neighbours(number).filter(|&cell| !is_mine[cell] && board.at(cell).is_closed())
    };
    let is_ready = |&number: &usize| {
        let mines = size.neighbours(number).filter(|&cell| is_mine[cell]).count();
        board.at(number) == Cell::Open(mines as u8)
            && to_open(number).all(|cell| board.at(cell) == Cell::Covered)
    };
    let mut numbers: Vec<usize> =
        board.indices(|cell| matches!(cell, Cell::Open(1..))).filter(is_ready).collect();
    numbers.sort_by_cached_key(|&number| Reverse(to_open(number).count()));
    numbers.retain(|&number| {
        to_open(number).filter(|&cell| !std::mem::replace(&mut opened[cell], true)).count() > 0
    });
    numbers
}
