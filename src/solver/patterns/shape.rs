//! One pattern in one orientation, and where it fits a field.

use itertools::{Itertools, iproduct};

use crate::board::{Position, Size};
use crate::solver::field::{Fact, Field};

/// Columns and rows. A pattern may hang over the board's edge.
pub(super) type Offset = (i32, i32);

/// One character of a drawn pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    /// A number that still misses this many mines.
    Number(u8),
    /// Opened, proven, or off the board.
    Settled,
    Any,
    Safe,
    Mine,
}

#[derive(Clone, PartialEq)]
pub(super) struct Shape {
    /// The numbers come first, since they most often rule a place out.
    signs: Vec<(Offset, Sign)>,
}

fn cell_at(size: Size, origin: Offset, (columns, rows): Offset) -> Option<usize> {
    let (column, row) = (origin.0 + columns, origin.1 + rows);
    size.index(Position::new(column.try_into().ok()?, row.try_into().ok()?))
}

fn origin(place: Position, (columns, rows): Offset) -> Offset {
    (place.column as i32 - columns, place.row as i32 - rows)
}

impl Shape {
    /// The different rotations and mirror images of a drawing that has a number.
    pub(super) fn orientations(rows: &[Vec<Sign>]) -> Vec<Self> {
        let mut shapes = Vec::new();
        for (is_turned, across, down) in iproduct!([false, true], [1, -1], [1, -1]) {
            let placed = (0..).zip(rows).flat_map(|(y, row)| {
                let offset = move |x| {
                    if is_turned { (y * across, x * down) } else { (x * across, y * down) }
                };
                (0..).map(offset).zip(row.iter().copied())
            });
            let mut signs = placed
                .filter(|&(_, sign)| sign != Sign::Any)
                .sorted_by_key(|&((x, y), sign)| (!matches!(sign, Sign::Number(_)), y, x))
                .collect_vec();
            let ((left, top), _) = signs[0];
            for ((x, y), _) in &mut signs {
                (*x, *y) = (*x - left, *y - top);
            }
            let shape = Self { signs };
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }
        shapes
    }

    pub(super) fn origin_with_first_number_on(&self, place: Position) -> Offset {
        origin(place, self.signs[0].0)
    }

    pub(super) fn origins_that_decide(&self, place: Position) -> impl Iterator<Item = Offset> {
        let concluded =
            self.signs.iter().filter(|(_, sign)| matches!(sign, Sign::Safe | Sign::Mine));
        concluded.map(move |&(offset, _)| origin(place, offset))
    }

    /// A cell that is drawn as covered may be settled too: that only leaves fewer layouts.
    pub(super) fn fits(&self, field: &Field, origin: Offset) -> bool {
        self.signs.iter().all(|&(offset, sign)| {
            let facts = cell_at(field.size(), origin, offset).map(|cell| field.facts(cell));
            match sign {
                Sign::Number(due) => facts.is_some_and(|facts| {
                    facts.fact == Fact::Number && facts.missing() == i32::from(due)
                }),
                Sign::Settled => facts.is_none_or(|facts| facts.fact != Fact::Unknown),
                Sign::Any | Sign::Safe | Sign::Mine => true,
            }
        })
    }

    pub(super) fn conclusions(
        &self,
        size: Size,
        origin: Offset,
    ) -> impl Iterator<Item = (usize, Fact)> {
        self.signs.iter().filter_map(move |&(offset, sign)| match sign {
            Sign::Safe => Some((cell_at(size, origin, offset)?, Fact::Safe)),
            Sign::Mine => Some((cell_at(size, origin, offset)?, Fact::Mine)),
            _ => None,
        })
    }

    pub(super) fn numbers(&self, size: Size, origin: Offset) -> Vec<usize> {
        let numbers = self.signs.iter().filter(|(_, sign)| matches!(sign, Sign::Number(_)));
        numbers.filter_map(|&(offset, _)| cell_at(size, origin, offset)).collect()
    }
}
