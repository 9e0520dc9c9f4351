//! Probabilities without counting layouts. None is ever 0 or 1 for a cell that is not proven.

use super::engine::Chances;
use super::field::{Fact, Field};

/// How near an estimate may come to certainty.
const DOUBT: f64 = 1e-3;
const BALANCING_ROUNDS: usize = 20;

/// Each cell takes the worst share of the numbers around it, or else the density of the board.
pub(super) fn naive(field: &Field, chances: &mut Chances) {
    chances.start_estimate(field);
    for cell in field.cells(Fact::Unknown) {
        let share = |n| f64::from(field.facts(n).missing()) / field.facts(n).degree() as f64;
        chances.risks[cell] = field.numbers_around(cell).map(share).fold(0.0, f64::max);
    }
}

/// Scales the odds around each of `numbers` in turn, until their sums are near the numbers.
pub(super) fn balance(field: &Field, numbers: &[usize], risks: &mut [f64]) {
    for _ in 0..BALANCING_ROUNDS {
        for &number in numbers {
            let (cells, facts) = (field.unknown_around(number), field.facts(number));
            let expected: f64 = cells.map(|cell| risks[cell]).sum();
            let (missing, room) = (f64::from(facts.missing()), facts.degree() as f64);
            let factor = (missing / (room - missing)) / (expected / (room - expected));
            for cell in cells {
                let odds = factor * risks[cell] / (1.0 - risks[cell]);
                risks[cell] = (odds / (1.0 + odds)).clamp(DOUBT, 1.0 - DOUBT);
            }
        }
    }
}
