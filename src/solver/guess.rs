//! Which cell to open when none is certain.

use super::knowledge::{Fact, Knowledge};
use super::{Level, Odds, SolveOptions};
use crate::board::{Rule, Size};

/// Probabilities this close are equal but for rounding.
const TIE: f64 = 1e-9;

/// `None` when every unopened cell is proven.
pub(super) fn choose(knowledge: &Knowledge, odds: &Odds, options: &SolveOptions) -> Option<usize> {
    let size = knowledge.board.size();
    if knowledge.board.is_unopened() {
        let first = first_click(size, options.rule);
        if knowledge.fact(first) == Fact::Unknown {
            return Some(first);
        }
    }
    let risk = |cell: usize| odds.of_mine[cell];
    let least = knowledge.unopened(Fact::Unknown).map(risk).reduce(f64::min)?;
    let mut safest = knowledge.unopened(Fact::Unknown).filter(|&cell| risk(cell) <= least + TIE);
    if options.level != Level::Fast {
        return safest.next();
    }
    // A cell with no new mine around it frees all its neighbours, and one with no unknown
    // neighbour teaches nothing.
    let promise = |cell: usize| match knowledge.unknown_around(cell) {
        0 => 0.0,
        _ => knowledge.unknown_neighbours(cell).map(|neighbour| 1.0 - risk(neighbour)).product(),
    };
    let better =
        |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 + TIE { next } else { best };
    safest.map(|cell| (cell, promise(cell))).reduce(better).map(|(cell, _)| cell)
}

/// A corner has the best chance of an opening. Where one is promised, it should be a large one.
fn first_click(size: Size, rule: Rule) -> usize {
    let inset = match rule {
        Rule::Classic => 0,
        Rule::Modern if size.width.min(size.height) >= 16 => 3,
        Rule::Modern => 2,
    };
    inset.min((size.height - 1) / 2) * size.width + inset.min((size.width - 1) / 2)
}
