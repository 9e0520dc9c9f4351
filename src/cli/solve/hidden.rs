//! Advice for a picture in which a few cells are hidden, as by the pointer.

use crate::board::{Board, Cell, Position};
use crate::solver::Solution;

/// A pointer hides up to this many cells of 16 pixels. More are a window, or a misread skin.
const MOST_HIDDEN: usize = 6;

/// The few cells of a picture that could not be read. To the solver they are covered, which says
/// nothing about them: each may be a mine or not. The advice then leaves them out.
#[derive(Default)]
pub(super) struct Hidden(pub Vec<Position>);

impl Hidden {
    /// Covers the unreadable cells of `board`, unless they are too many.
    pub(super) fn cover(board: &mut Board) -> Self {
        let cells: Vec<usize> = board.indices(|cell| cell == Cell::Unreadable).collect();
        if cells.len() > MOST_HIDDEN {
            return Self::default();
        }
        for &cell in &cells {
            board.set(cell, Cell::Covered);
        }
        Self(cells.into_iter().map(|cell| board.size().position(cell)).collect())
    }

    /// Takes the hidden cells out of the advice, since they may be open or flagged already.
    pub(super) fn leave_out(&self, solution: &mut Solution) {
        solution.safe.retain(|cell| !self.0.contains(cell));
        solution.certain_mines.retain(|cell| !self.0.contains(cell));
        if solution.best.is_some_and(|best| self.0.contains(&best)) {
            let rows = solution.probabilities.iter().enumerate();
            let risks = rows.flat_map(|(row, risks)| {
                (0..)
                    .zip(risks)
                    .filter_map(move |(column, &risk)| Some((risk?, Position::new(column, row))))
            });
            let others = risks.filter(|(risk, cell)| *risk < 1.0 && !self.0.contains(cell));
            solution.best = others.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell);
        }
    }
}
