//! The solver as the bot uses it, with a total of mines that may be only an assumption.

use super::{Action, Move};
use crate::board::{Board, Cell, Position, Size, State};
use crate::error::Result;
use crate::solver::{self, Patterns, Solution, SolveOptions, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Total {
    /// By the user.
    Given(usize),
    /// By the game's counter, at two looks.
    Counted(usize),
    /// The usual total for the board's size, or one look at the counter.
    Assumed(usize),
    Unknown,
}

/// What the solver says of a board that the bot believes.
pub(super) struct Thought {
    /// With the total that the solution used.
    pub board: Board,
    pub solution: Solution,
    /// Whether the solution's safe cells are safe only if the assumed total is right.
    pub rests_on_assumption: bool,
}

impl Thought {
    /// Whether `next` opens a cell whose neighbours are all proven, so that it can teach nothing.
    pub(super) fn is_foregone(&self, next: Move) -> bool {
        let size = self.board.size();
        let mut around = size.neighbours(next.index(&self.board)).map(|cell| size.position(cell));
        next.action == Action::Open
            && around.all(|cell| {
                matches!(self.solution.probabilities[cell.row][cell.column], None | Some(0.0 | 1.0))
            })
    }
}

impl Total {
    pub(super) fn think(
        self,
        seen: &Board,
        options: &SolveOptions,
        patterns: &Patterns,
    ) -> Result<Thought> {
        let with = |mines, rests_on_assumption| {
            let mut board = seen.clone();
            board.set_mines(mines);
            Solver::new(options.level)
                .with_patterns(patterns.clone())
                .solve(&board, options.rule, options.trust_flags)
                .map(|solution| Thought { board, solution, rests_on_assumption })
        };
        match self {
            Self::Given(mines) | Self::Counted(mines) => with(Some(mines), false),
            Self::Unknown => with(None, false),
            Self::Assumed(mines) => {
                let (proven, assuming) = (with(None, false)?, with(Some(mines), true)?);
                // An assumption may pick the next cell, but must not declare the game won.
                let needs_total =
                    proven.solution.safe.is_empty() && assuming.solution.best.is_some();
                Ok(if needs_total { assuming } else { proven })
            }
        }
    }
}

/// Whether the game is won if every closed cell is a mine, which is all that can be told of
/// cells that touch no number when the total is not known.
pub(super) fn may_be_won(seen: &Board) -> bool {
    let mut board = seen.clone();
    board.set_mines(Some(seen.count(Cell::is_closed)));
    solver::judge(&board).is_ok_and(|state| state == State::Won)
}

/// Takes the `barred` cells out of the moves that `solution` offers.
pub(super) fn steer_clear(solution: &mut Solution, size: Size, barred: &[usize]) {
    let is_barred = |cell: Position| size.index(cell).is_some_and(|index| barred.contains(&index));
    solution.safe.retain(|&cell| !is_barred(cell));
    if solution.best.is_some_and(is_barred) {
        let cells = (0..size.area()).map(|index| size.position(index));
        let open_to_try =
            cells.filter(|&cell| !is_barred(cell) && !solution.certain_mines.contains(&cell));
        let risks = open_to_try
            .filter_map(|cell| Some((solution.probabilities[cell.row][cell.column]?, cell)));
        solution.best = risks.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell);
    }
}
