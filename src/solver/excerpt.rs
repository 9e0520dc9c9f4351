//! Parts of a field, as fields of their own.

use itertools::{Itertools, iproduct};

use super::field::{Fact, Field};
use crate::board::{Board, Cell, Position, Size};

impl Field {
    /// The numbers at most `reach` steps from a cell that still say something.
    pub(super) fn numbers_within(&self, centre: usize, reach: usize) -> Vec<usize> {
        let is_telling = |&cell: &usize| {
            let facts = self.facts(cell);
            facts.fact == Fact::Number && (facts.unknown != 0 || facts.missing() != 0)
        };
        self.cells_within(centre, reach).filter(is_telling).collect()
    }

    pub(super) fn cells_within(
        &self,
        centre: usize,
        reach: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let size = self.size();
        let Position { column, row } = size.position(centre);
        let near = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
        iproduct!(near(row, size.height), near(column, size.width))
            .map(move |(y, x)| y * size.width + x)
    }

    /// The field in which only `numbers` show their value, and one more fact may be assumed.
    /// Without the total, it is cut down to the cells that matter.
    pub(super) fn excerpt(
        &self,
        numbers: &[usize],
        assumed: Option<(usize, Fact)>,
        with_total: bool,
    ) -> Self {
        let whole = self.size();
        let places = || {
            let cells = numbers.iter().copied().chain(assumed.map(|(cell, _)| cell));
            cells.map(|cell| whole.position(cell))
        };
        let span = |coordinate: fn(Position) -> usize, end: usize| {
            let (least, most) = places().map(coordinate).minmax().into_option().unwrap_or_default();
            if with_total { 0..end } else { least.saturating_sub(1)..end.min(most + 2) }
        };
        let (columns, rows) =
            (span(|place| place.column, whole.width), span(|place| place.row, whole.height));
        let size = Size { width: columns.len(), height: rows.len() };
        // A wrong flag is the cell that is safe and shows no number.
        let shown_as = |fact| match fact {
            Fact::Unknown => Cell::Covered,
            Fact::Mine => Cell::Mine,
            Fact::Safe | Fact::Number => Cell::WrongFlag,
        };
        let cells = iproduct!(rows.clone(), columns.clone())
            .map(|(row, column)| shown_as(self.facts(row * whole.width + column).fact));
        let mut board =
            Board::from_cells(size, cells.collect(), self.total().filter(|_| with_total));
        let values = numbers.iter().map(|&number| Cell::Open(self.facts(number).shown));
        for (place, cell) in places().zip(values.chain(assumed.map(|(_, fact)| shown_as(fact)))) {
            board.set((place.row - rows.start) * size.width + place.column - columns.start, cell);
        }
        Self::new(&board, false)
    }
}
