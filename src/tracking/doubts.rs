//! Second looks at cells whose names may be wrong.

use super::Tracker;
use crate::board::{Board, Cell};
use crate::learning::Appearance;

impl Tracker<'_> {
    /// Whether the profile may take one tile for another. That of another game may, and so may one
    /// whose patches hold a backdrop that is different in each cell.
    pub(crate) fn may_misread(&self) -> bool {
        self.is_look_alike || self.learner.has_backdrop()
    }

    /// The first opened cell of the last frame whose glyph is plainly another digit than it was
    /// read as.
    pub(crate) fn misread_cell(&mut self) -> Option<usize> {
        let snapshot = self.learner.snapshot(self.reader.picture(), &self.reader.grid);
        let differs = |&cell: &usize| {
            snapshot.looks[cell]
                .sure_digit()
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
    pub(super) fn is_doubtful_empty(&mut self, board: &Board, cell: usize) -> bool {
        let mut around = board.size().neighbours(cell);
        board.at(cell) == Cell::Open(0) && around.any(|other| board.at(other) == Cell::Covered) && {
            let look = self.look(cell);
            self.learner.is_strange_empty(&look)
        }
    }

    /// Makes unknown digits of the doubtful empty cells, so that nothing is deduced from them. A
    /// further click then shows whether the game still goes on. Returns whether there were any.
    pub(crate) fn make_odd_empties_unknown(&mut self) -> bool {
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
        self.reader.set_names(board, self.learner.samples());
        !doubted.is_empty()
    }

    /// Makes an unknown digit of a cell that was taken for a mark.
    pub(crate) fn make_unknown_digit(&mut self, cell: usize) {
        let mut board = self.seen().clone();
        board.set(cell, Cell::Question);
        self.unknown_digits.push(cell);
        self.believed.board.set(cell, Cell::Question);
        self.believed.unknown_digits.push(cell);
        self.reader.set_names(board, self.learner.samples());
    }

    /// Whether every number of the believed board is plainly the digit that it was read as.
    pub(crate) fn has_sure_digits(&mut self) -> bool {
        let snapshot = self.believed_snapshot();
        let is_plain = |cell: usize| {
            snapshot.looks[cell].sure_digit().map(Cell::Open) == Some(self.believed().at(cell))
        };
        self.believed().indices(|cell| matches!(cell, Cell::Open(1..))).all(is_plain)
    }
}
