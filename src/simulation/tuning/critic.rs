//! Estimates the clicks that a game still needs, from its hidden layout as well as from its board.
//!
//! Training compares each click's outcome with this estimate. That removes most of the luck of
//! the layout, so far fewer games are needed. The scorer itself never sees a layout.

use super::fit::add;
use crate::board::{Cell, Setup};
use crate::game::{Game, Layout};
use crate::solver::Solution;

/// The features are a constant, the count of covered openings, and then counts of cells by kind.
/// From here on, a cell counts as the centre of a chord: by what is known of it, by what it is,
/// and by the lone numbers, unflagged mines and empty cells around it.
const CENTRES: usize = 2;
/// From here on, a lone number counts by whether it is proven, by the best chord that could open
/// it, and by the best of those on a cell that is opened or proven.
const LONE_CELLS: usize = CENTRES + 3 * 3 * 6 * 3 * 2;
const FEATURES: usize = LONE_CELLS + 2 * 6 * 6;

pub(super) type Counts = [f32; FEATURES];

/// One layout, with what is needed to count its features quickly.
pub(super) struct Truth<'a> {
    layout: &'a Layout,
    neighbours: Vec<Vec<usize>>,
    /// One cell of each opening.
    openings: Vec<usize>,
    /// The numbers that touch no opening.
    is_lone: Vec<bool>,
}

impl<'a> Truth<'a> {
    pub(super) fn new(setup: Setup, layout: &'a Layout) -> Self {
        let (cells, mut game) = (0..setup.size.area(), Game::on(setup, layout.clone()));
        let mut openings = Vec::new();
        for cell in cells.clone().filter(|&cell| layout.count(cell) == Some(0)) {
            if game.seen().at(cell) == Cell::Covered {
                game.open(cell);
                openings.push(cell);
            }
        }
        let is_lone = |cell| layout.count(cell).is_some() && !game.seen().at(cell).is_open();
        let neighbours = cells.clone().map(|cell| setup.size.neighbours(cell).collect()).collect();
        Self { layout, neighbours, openings, is_lone: cells.map(is_lone).collect() }
    }

    pub(super) fn counts(&self, game: &Game, solution: &Solution) -> Counts {
        let (board, mut counts) = (game.seen(), [0.0; FEATURES]);
        let is_covered = |cell: usize| board.at(cell) == Cell::Covered;
        counts[0] = 1.0;
        counts[1] = self.openings.iter().filter(|&&cell| is_covered(cell)).count() as f32;
        // The state of a cell is 0 if it is opened, 1 if it is proven safe, and otherwise 2.
        let risks = solution.probabilities.iter().flatten();
        let state: Vec<usize> =
            risks.map(|risk| risk.map_or(0, |r| 1 + usize::from(r > 0.0))).collect();
        // Lone numbers, empty cells and unflagged mines have a byte each, so that one sum counts
        // all three.
        let kind = |cell: usize| match self.layout.count(cell) {
            _ if !is_covered(cell) => 0,
            None => 1 << 16,
            Some(0) => 1 << 8,
            Some(_) => u32::from(self.is_lone[cell]),
        };
        let kinds: Vec<u32> = (0..state.len()).map(kind).collect();
        // What a chord on each cell would gain, shifted to lie from 0 to 5.
        let mut gains = vec![0; state.len()];
        for cell in (0..state.len()).filter(|&cell| self.layout.count(cell).is_some()) {
            let sum: u32 = self.neighbours[cell].iter().map(|&other| kinds[other]).sum();
            let [lone, empty, flags, _] = sum.to_le_bytes().map(usize::from);
            let own = kinds[cell].min(2) as usize;
            if lone + empty + own > 0 {
                let around = (lone.min(5) * 3 + flags.min(2)) * 2 + empty.min(1);
                counts[CENTRES + (state[cell] * 3 + own) * 36 + around] += 1.0;
            }
            let needs_own_click = usize::from(state[cell] > 0 && own == 0);
            gains[cell] = (lone + empty.min(1) + 1).saturating_sub(flags + needs_own_click).min(5);
        }
        for cell in (0..state.len()).filter(|&cell| kinds[cell] == 1) {
            let (mut best, mut best_in_reach) = (0, 0);
            for &other in &self.neighbours[cell] {
                best = best.max(gains[other]);
                best_in_reach = best_in_reach.max(if state[other] < 2 { gains[other] } else { 0 });
            }
            counts[LONE_CELLS + ((state[cell] - 1) * 6 + best) * 6 + best_in_reach] += 1.0;
        }
        counts
    }
}

/// A linear estimate, fitted by least-squares temporal differences (LSTD).
pub(super) struct Critic {
    weights: Counts,
    /// The equations that the weights should satisfy: one column for each weight, and then the
    /// right-hand side.
    columns: Vec<Counts>,
}

impl Critic {
    /// How far back along a game one step counts.
    const TRACE_DECAY: f32 = 0.7;
    /// The share of the equations that is kept at each refit, as the scorer changes.
    const MEMORY: f32 = 0.9;
    /// It keeps the weight of a feature that is seldom seen near 0.
    const RIDGE: f64 = 20.0;

    pub(super) fn new() -> Self {
        Self { weights: [0.0; FEATURES], columns: vec![[0.0; FEATURES]; FEATURES + 1] }
    }

    /// `steps` holds each position of one game, with the clicks that were made from it. Returns,
    /// for each step, how many clicks better than expected it turned out, and learns from them.
    pub(super) fn surprises(&mut self, steps: &[(Counts, f32)]) -> Vec<f32> {
        let (mut trace, mut surprises) = ([0.0; FEATURES], Vec::new());
        for (at, (counts, clicks)) in steps.iter().enumerate() {
            let after = steps.get(at + 1).map_or(&[0.0; FEATURES], |next| &next.0);
            for (trace, count) in trace.iter_mut().zip(counts) {
                // A trace that has faded is cut to 0, since denormal numbers are slow.
                *trace = count + if *trace > 1e-6 { *trace * Self::TRACE_DECAY } else { 0.0 };
            }
            let mut expected = 0.0;
            let falls = counts.iter().zip(after).map(|(before, after)| before - after);
            for (feature, fall) in falls.enumerate().filter(|(_, fall)| fall.abs() > 0.0) {
                expected += fall * self.weights[feature];
                add(&mut self.columns[feature], &trace, fall);
            }
            add(&mut self.columns[FEATURES], &trace, *clicks);
            surprises.push(expected - clicks);
        }
        surprises
    }

    /// Solves the equations by Gauss-Jordan elimination. Their matrix is positive definite, so no
    /// rows need to be swapped.
    pub(super) fn refit(&mut self) {
        let row = |row: usize| self.columns.iter().map(|column| f64::from(column[row])).collect();
        let mut rows: Vec<Vec<f64>> = (0..FEATURES).map(row).collect();
        (0..FEATURES).for_each(|at| rows[at][at] += Self::RIDGE);
        for at in 0..FEATURES {
            let pivot: Vec<f64> = rows[at].iter().map(|value| value / rows[at][at]).collect();
            for row in &mut rows {
                let factor = row[at];
                row[at..]
                    .iter_mut()
                    .zip(&pivot[at..])
                    .for_each(|(value, by)| *value -= factor * by);
            }
            rows[at] = pivot;
        }
        self.weights = std::array::from_fn(|at| rows[at][FEATURES] as f32);
        self.columns.as_flattened_mut().iter_mut().for_each(|value| *value *= Self::MEMORY);
    }
}
