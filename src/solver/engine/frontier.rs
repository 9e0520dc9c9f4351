//! Splits the unknown cells that touch numbers into independent parts, ordered for a sweep.

use std::ops::Range;

use crate::solver::around::{Around, bit_towards, window};
use crate::solver::cell_set::CellSet;
use crate::solver::field::Field;

/// Groups that are linked through numbers, as ranges of a [`Frontier`]'s lists.
#[derive(Clone)]
pub(super) struct Part {
    pub groups: Range<usize>,
    pub numbers: Range<usize>,
    pub cells: usize,
}

/// The groups and numbers of the parts found so far, in the order in which a sweep decides them.
#[derive(Default)]
pub(super) struct Frontier {
    /// Cells that touch the same numbers, and so share one probability.
    pub groups: Vec<Around>,
    pub numbers: Vec<usize>,
    taken: CellSet,
    /// For each number in reach, its cells that are in no group yet.
    undecided: Vec<u8>,
    in_reach: Vec<usize>,
}

impl Frontier {
    /// Forgets which cells have their part. The parts found so far stay.
    pub(super) fn begin(&mut self, field: &Field) {
        self.taken.clear(field.size().area());
        self.undecided.resize(field.size().area(), 0);
    }

    /// The part of the number `start`, unless it has no unknown cell or has its part already.
    ///
    /// Always finishes the number with the fewest undecided cells next. That keeps few numbers
    /// half decided at once, and the cost of a sweep is exponential in how many are.
    pub(super) fn grow(&mut self, field: &Field, start: usize) -> Option<Part> {
        if field.facts(start).unknown == 0 || self.taken.contains(start) {
            return None;
        }
        let (first_group, first_number) = (self.groups.len(), self.numbers.len());
        let mut cells = 0;
        self.reach(field, start);
        while let Some(next) =
            (0..self.in_reach.len()).min_by_key(|&at| self.undecided[self.in_reach[at]])
        {
            let number = self.in_reach.swap_remove(next);
            self.numbers.push(number);
            if self.undecided[number] > 0 {
                cells += usize::from(self.undecided[number]);
                self.group_cells_of(field, number);
            }
        }
        let (groups, numbers) = (first_group..self.groups.len(), first_number..self.numbers.len());
        Some(Part { groups, numbers, cells })
    }

    fn reach(&mut self, field: &Field, number: usize) {
        if self.taken.insert(number) {
            self.undecided[number] = field.facts(number).degree() as u8;
            self.in_reach.push(number);
        }
    }

    fn group_cells_of(&mut self, field: &Field, number: usize) {
        let first_new = self.groups.len();
        let mut touching = [0; 8];
        for (direction, cell) in field.unknown_around(number).directed() {
            if !self.taken.insert(cell) {
                continue;
            }
            for other in field.numbers_around(cell) {
                self.reach(field, other);
                self.undecided[other] -= 1;
            }
            let numbers = window(field.facts(cell).numbers, bit_towards(direction));
            let new_groups = self.groups.len() - first_new;
            if let Some(at) = touching[..new_groups].iter().position(|&other| other == numbers) {
                self.groups[first_new + at].mask |= 1 << direction;
            } else {
                touching[new_groups] = numbers;
                self.groups.push(field.around(number, 1 << direction));
            }
        }
    }
}
