//! Guesses for the positions that many games pass through: those of `book.txt`, which were
//! searched at length beforehand, and those that this solver has worked out already.

use std::fmt::Write as _;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Basis, Guess};
use crate::board::{Position, Size};
use crate::solver::field::{Fact, Field};

/// With more cells known than this, a position hardly ever comes again.
const MOST_KNOWN_CELLS: usize = 25;
const MOST_REMEMBERED: usize = 50_000;
const ARROW: &str = " -> ";

static SHIPPED: LazyLock<FxHashMap<&str, Position>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (name, cell) = line.split_once(ARROW)?;
        let (column, row) = cell.split_once(',')?;
        Some((name, Position::new(column.parse().ok()?, row.parse().ok()?)))
    };
    include_str!("book.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(entry)
        .collect()
});

/// The board and its numbers, such as `30x16/99 0,0=1 29,0=2`, if that says all and is short.
pub(in crate::solver) fn name(field: &Field) -> Option<String> {
    let size = field.size();
    if field.has_hints || size.area() - field.unknown_count() > MOST_KNOWN_CELLS {
        return None;
    }
    let mut name = format!("{size}/{}", field.total()?);
    for cell in field.cells(Fact::Number) {
        write!(name, " {}={}", size.position(cell), field.facts(cell).shown).ok()?;
    }
    Some(name)
}

pub(crate) fn book_line(name: &str, cell: Position) -> String {
    format!("{name}{ARROW}{cell}")
}

/// A guess depends on the position alone, so remembering one changes no result.
#[derive(Default)]
pub(super) struct Book {
    remembered: FxHashMap<String, Guess>,
}

impl Book {
    pub(super) fn find(&self, name: &str, size: Size) -> Option<Guess> {
        let shipped = SHIPPED.get(name).and_then(|&cell| size.index(cell));
        let shipped = shipped.map(|cell| Guess { cell, basis: Basis::Book });
        shipped.or_else(|| self.remembered.get(name).copied())
    }

    pub(super) fn remember(&mut self, name: String, guess: Guess) {
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(name, guess);
    }
}
