//! Splits the unknown cells that touch numbers into independent parts, ordered for a sweep.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::solver::knowledge::Knowledge;

/// Cells that touch the same numbers, and so share one probability.
pub(super) struct Group {
    pub cells: Vec<usize>,
    pub numbers: Vec<usize>,
}

/// Groups that are linked through numbers, in the order in which to decide them.
pub(super) struct Part {
    pub groups: Vec<Group>,
    pub numbers: Vec<usize>,
}

pub(super) fn split(knowledge: &Knowledge) -> Vec<Part> {
    let area = knowledge.board.size().area();
    let mut taken = vec![false; area];
    let mut undecided: Vec<u8> = (0..area).map(|index| knowledge.unknown_around(index)).collect();
    let mut parts = Vec::new();
    for start in knowledge.live_numbers() {
        if !taken[start] {
            parts.push(grow(knowledge, start, &mut taken, &mut undecided));
        }
    }
    parts
}

/// Always finishes the number with the fewest undecided cells next. That keeps few numbers half
/// decided at once, and the cost of a sweep is exponential in how many are.
fn grow(knowledge: &Knowledge, start: usize, taken: &mut [bool], undecided: &mut [u8]) -> Part {
    let size = knowledge.board.size();
    let mut part = Part { groups: Vec::new(), numbers: Vec::new() };
    let mut queue = BinaryHeap::from([Reverse((0, 0, start))]);
    while let Some(Reverse((_, _, number))) = queue.pop() {
        if std::mem::replace(&mut taken[number], true) {
            continue;
        }
        part.numbers.push(number);
        let first_new = part.groups.len();
        for cell in knowledge.unknown_neighbours(number) {
            if std::mem::replace(&mut taken[cell], true) {
                continue;
            }
            let numbers: Vec<usize> =
                size.neighbours(cell).filter(|&n| knowledge.board.at(n).is_open()).collect();
            for &other in &numbers {
                undecided[other] -= 1;
                queue.push(Reverse((undecided[other], part.numbers.len(), other)));
            }
            match part.groups[first_new..].iter_mut().find(|group| group.numbers == numbers) {
                Some(group) => group.cells.push(cell),
                None => part.groups.push(Group { cells: vec![cell], numbers }),
            }
        }
    }
    part
}
