//! The rules that players use: on one number, on the total, and on two numbers.

use super::knowledge::{Fact, Knowledge};
use crate::error::Result;

/// Applies the rules on one number and on the total until they give nothing more.
pub(super) fn apply_basic(knowledge: &mut Knowledge) -> Result<()> {
    let size = knowledge.board.size();
    let mut pending: Vec<usize> = knowledge
        .board
        .indices(crate::board::Cell::is_open)
        .filter(|&number| knowledge.unknown_around(number) > 0 || knowledge.missing(number) != 0)
        .collect();
    loop {
        while let Some(number) = pending.pop() {
            let missing = knowledge.missing(number);
            let unknown = i32::from(knowledge.unknown_around(number));
            if missing < 0 || missing > unknown {
                return Err(knowledge.clash_at(number));
            }
            if unknown == 0 || (missing != 0 && missing != unknown) {
                continue;
            }
            for cell in size.neighbours(number) {
                if knowledge.fact(cell) == Fact::Unknown {
                    knowledge.learn(cell, if missing == 0 { Fact::Safe } else { Fact::Mine });
                    pending
                        .extend(size.neighbours(cell).filter(|&n| knowledge.board.at(n).is_open()));
                }
            }
        }
        let fact = match knowledge.mines_left()? {
            _ if knowledge.unknown_count() == 0 => return Ok(()),
            Some(0) => Fact::Safe,
            Some(left) if left == knowledge.unknown_count() => Fact::Mine,
            _ => return Ok(()),
        };
        pending.extend(knowledge.live_numbers());
        (0..size.area()).for_each(|cell| knowledge.learn(cell, fact));
    }
}

/// Applies the rule on two numbers, and the basic rules after it, until they give nothing more.
pub(super) fn apply_advanced(knowledge: &mut Knowledge) -> Result<()> {
    loop {
        let unknown_before = knowledge.unknown_count();
        for number in knowledge.live_numbers().collect::<Vec<_>>() {
            let size = knowledge.board.size();
            let mut others: Vec<usize> = knowledge
                .unknown_neighbours(number)
                .flat_map(|cell| size.neighbours(cell))
                .filter(|&other| other != number && knowledge.is_live_number(other))
                .collect();
            others.sort_unstable();
            others.dedup();
            for other in others {
                compare(knowledge, number, other);
            }
        }
        if knowledge.unknown_count() == unknown_before {
            return Ok(());
        }
        apply_basic(knowledge)?;
    }
}

/// If `a` misses as many more mines than `b` as it has cells of its own, those are mines and
/// `b`'s own cells are safe. With no cells of its own, this is the subset rule.
fn compare(knowledge: &mut Knowledge, a: usize, b: usize) {
    let own = |of: usize, not_of: usize| {
        let theirs = knowledge.unknown_neighbours(not_of);
        knowledge.unknown_neighbours(of).filter(move |&cell| !theirs.clone().any(|c| c == cell))
    };
    if knowledge.missing(a) - knowledge.missing(b) != own(a, b).count() as i32 {
        return;
    }
    let mines = own(a, b).map(|cell| (cell, Fact::Mine));
    let proofs: Vec<_> = mines.chain(own(b, a).map(|cell| (cell, Fact::Safe))).collect();
    for (cell, fact) in proofs {
        knowledge.learn(cell, fact);
    }
}
