//! Probabilities without counting layouts. None is ever 0 or 1 for a cell that is not proven.

use super::Odds;
use super::knowledge::{Fact, Knowledge};

/// How near an estimate may come to certainty.
const DOUBT: f64 = 1e-3;
const BALANCING_ROUNDS: usize = 20;

/// Each cell takes the worst share of the numbers around it, or else the density of the board.
pub(super) fn naive(knowledge: &Knowledge) -> Odds {
    let mut of_mine = knowledge.probabilities(knowledge.density());
    for cell in knowledge.unopened(Fact::Unknown) {
        let numbers =
            knowledge.board.size().neighbours(cell).filter(|&n| knowledge.is_live_number(n));
        let share = |n| f64::from(knowledge.missing(n)) / f64::from(knowledge.unknown_around(n));
        if let Some(worst) = numbers.map(share).reduce(f64::max) {
            of_mine[cell] = worst;
        }
    }
    Odds { of_mine, exact: false }
}

/// Scales the odds around each of `numbers` in turn, until their sums are near the numbers.
pub(super) fn balance(knowledge: &Knowledge, numbers: &[usize], of_mine: &mut [f64]) {
    for _ in 0..BALANCING_ROUNDS {
        for &number in numbers {
            let cells = knowledge.unknown_neighbours(number);
            let expected: f64 = cells.clone().map(|cell| of_mine[cell]).sum();
            let (missing, room) =
                (f64::from(knowledge.missing(number)), f64::from(knowledge.unknown_around(number)));
            let factor = (missing / (room - missing)) / (expected / (room - expected));
            for cell in cells {
                let odds = factor * of_mine[cell] / (1.0 - of_mine[cell]);
                of_mine[cell] = (odds / (1.0 + odds)).clamp(DOUBT, 1.0 - DOUBT);
            }
        }
    }
}
