//! The arguments that a player can check at a glance: from one number, two numbers, or a pattern.

use super::{Reason, words};
use crate::board::Board;
use crate::solver::around::{MIDDLE, count, window, window_cells};
use crate::solver::field::{Fact, Field};
use crate::solver::patterns::Patterns;

pub(super) struct Argument {
    pub reason: Reason,
    pub numbers: Vec<usize>,
    pub pattern: Option<String>,
    pub text: String,
}

/// Argues about one cell, from what `field` knows.
pub(super) struct ArgumentFinder<'a> {
    pub board: &'a Board,
    pub field: &'a Field,
    pub patterns: &'a Patterns,
}

impl ArgumentFinder<'_> {
    pub(super) fn simplest(&self, cell: usize) -> Option<Argument> {
        if let Some(argument) = self.by_one_number(cell) {
            return Some(argument);
        }
        let pair = self.by_two_numbers(cell);
        let cited = pair.as_ref().map_or(&[][..], |pair| &pair.numbers);
        let Some(found) = self.patterns.deciding(self.field, cell, cited) else { return pair };
        let mut argument = pair.unwrap_or_else(|| {
            let numbers = words::numbers(self.board, &found.numbers);
            let is_reduced =
                found.numbers.iter().any(|&number| self.field.facts(number).mines != 0);
            let reduced = if is_reduced { ", less their known mines," } else { "" };
            let text = format!("{numbers}{reduced} leave no other way");
            Argument {
                reason: Reason::Pattern,
                numbers: found.numbers.clone(),
                pattern: None,
                text,
            }
        });
        argument.text = format!("{} (the pattern {})", argument.text, found.name);
        Some(Argument { pattern: Some(found.name.to_owned()), ..argument })
    }

    fn name(&self, number: usize) -> String {
        words::numbers(self.board, &[number])
    }

    /// `1 mine`, or `1 more mine` where it has some already.
    fn due(&self, number: usize) -> String {
        let facts = self.field.facts(number);
        let due = words::mines(facts.missing() as usize);
        if facts.mines == 0 { due } else { due.replacen(' ', " more ", 1) }
    }

    fn by_one_number(&self, cell: usize) -> Option<Argument> {
        let (field, size) = (self.field, self.field.size());
        let (number, text) = field.numbers_around(cell).find_map(|number| {
            let (facts, name) = (field.facts(number), self.name(number));
            let text = if facts.shown == 0 {
                format!("{name} has no mine around it")
            } else if facts.missing() == 0 {
                let mines = if count(facts.mines) == 1 { "its mine" } else { "all its mines" };
                format!(
                    "{name} has {mines} at {}",
                    words::cells(size, field.around(number, facts.mines))
                )
            } else if facts.missing() == facts.degree() as i32 {
                let cells = words::cells(size, field.unknown_around(number));
                format!("{name} needs {}, and has only {cells} left", self.due(number))
            } else {
                return None;
            };
            Some((number, text))
        })?;
        Some(Argument { reason: Reason::OneNumber, numbers: vec![number], pattern: None, text })
    }

    /// Another number that does not touch the cell bounds the mines that the two share.
    fn by_two_numbers(&self, cell: usize) -> Option<Argument> {
        let (field, size) = (self.field, self.field.size());
        field.numbers_around(cell).find_map(|ours| {
            let our_cells = window(field.facts(ours).unknown, MIDDLE);
            window_cells(field.numbers_sharing(ours), ours, size.width).find_map(|(bit, theirs)| {
                if field.numbers_around(cell).any(|number| number == theirs) {
                    return None;
                }
                let their_cells = window(field.facts(theirs).unknown, bit);
                let own = |cells: u64, not_of: u64| (cells & !not_of).count_ones() as i32;
                let (due, their_due) = (field.facts(ours).missing(), field.facts(theirs).missing());
                let shared = window_cells(our_cells & their_cells, ours, size.width);
                let among =
                    if (our_cells & their_cells).is_power_of_two() { "at" } else { "among" };
                let shared =
                    format!("{among} {}", words::cells(size, shared.map(|(_, cell)| cell)));
                let (us, them) = (self.name(ours), self.name(theirs));
                let text = if their_due - own(their_cells, our_cells) == due {
                    let mines = words::mines(due as usize);
                    format!("{them} must have {mines} {shared}, and that is all that {us} needs")
                } else if due - their_due == own(our_cells, their_cells) {
                    let (most, due) = (words::mines(their_due as usize), self.due(ours));
                    format!("{us} needs {due}, and {them} allows at most {most} {shared}")
                } else {
                    return None;
                };
                let numbers = vec![ours.min(theirs), ours.max(theirs)];
                Some(Argument { reason: Reason::TwoNumbers, numbers, pattern: None, text })
            })
        })
    }
}

pub(super) fn opposite(fact: Fact) -> Fact {
    if fact == Fact::Mine { Fact::Safe } else { Fact::Mine }
}
