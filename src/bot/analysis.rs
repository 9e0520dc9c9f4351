//! The solver as the bot uses it, with a total of mines that may be only an assumption.

use crate::board::{Board, Cell, Position, Size};
use crate::error::Result;
use crate::solver::{Action, Move, Patterns, Solution, SolveOptions, Solver};

/// The total of mines, and how far it can be trusted.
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
pub(super) struct Analysis {
    /// With the total that the solution used.
    pub board: Board,
    pub solution: Solution,
    /// Whether the solution's safe cells are safe only if the assumed total is right.
    pub rests_on_assumption: bool,
}

impl Analysis {
    fn indices(&self, cells: &[Position]) -> Vec<usize> {
        cells.iter().filter_map(|&cell| self.board.size().index(cell)).collect()
    }

    pub(super) fn proven_mines(&self) -> Vec<usize> {
        self.indices(&self.solution.certain_mines)
    }

    pub(super) fn proven_safe(&self) -> Vec<usize> {
        self.indices(&self.solution.safe)
    }

    /// The closed cells that are neither proven safe nor proven mines.
    pub(super) fn undecided(&self) -> usize {
        let proven = self.solution.safe.len() + self.solution.certain_mines.len();
        self.board.count(Cell::is_closed).saturating_sub(proven)
    }

    /// Whether the numbers prove that every safe cell is open.
    pub(super) fn is_cleared(&self) -> bool {
        self.solution.best.is_none()
    }

    /// Whether `next` opens a cell whose neighbours are all proven, so that it can teach nothing.
    pub(super) fn reveals_nothing_new(&self, next: Move) -> bool {
        let size = self.board.size();
        let mut around = size.neighbours(next.index(&self.board)).map(|cell| size.position(cell));
        next.action == Action::Open
            && around.all(|cell| {
                matches!(self.solution.probabilities[cell.row][cell.column], None | Some(0.0 | 1.0))
            })
    }
}

impl Total {
    /// The total, unless it is only an assumption.
    pub(super) fn certain(self) -> Option<usize> {
        match self {
            Self::Given(mines) | Self::Counted(mines) => Some(mines),
            Self::Assumed(_) | Self::Unknown => None,
        }
    }

    pub(super) fn analyse(
        self,
        seen: &Board,
        options: &SolveOptions,
        patterns: &Patterns,
    ) -> Result<Analysis> {
        let with = |mines, rests_on_assumption| {
            let mut board = seen.clone();
            board.set_mines(mines);
            Solver::new(options.level)
                .with_patterns(patterns.clone())
                .solve(&board, options.rule, options.trust_flags)
                .map(|solution| Analysis { board, solution, rests_on_assumption })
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

/// Takes the `barred` cells out of the moves that `solution` offers.
pub(super) fn exclude_cells(solution: &mut Solution, size: Size, barred: &[usize]) {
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
