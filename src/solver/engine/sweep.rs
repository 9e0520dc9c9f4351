//! Counts the layouts of one part by deciding its groups in order. The steps are kept, so that a
//! part that a move does not touch is only walked back, with new weights from outside.

use std::ops::Range;

use super::Failure;
use super::frontier::{Frontier, Part};
use super::states::States;
use super::weight::Weight;
use crate::solver::around::count;
use crate::solver::field::{Contradiction, Field};

/// `WAYS[cells][mines]` is the binomial coefficient.
const WAYS: [[f64; 9]; 9] = {
    let (mut ways, mut at) = ([[0.0; 9]; 9], 0);
    while at < 81 {
        let (cells, mines) = (at / 9, at % 9);
        ways[cells][mines] = match (cells, mines) {
            (_, 0) => 1.0,
            (0, _) => 0.0,
            _ => ways[cells - 1][mines - 1] + ways[cells - 1][mines],
        };
        at += 1;
    }
    ways
};
/// A step costs about as much as this many weights, in time and in memory.
const STEP_WORK: usize = 3;

/// How mines are weighed along a path.
#[derive(Clone, Copy)]
pub(super) enum Tally {
    /// Keep a weight for each count of mines, to be joined with the total.
    ByCount,
    /// Keep one weight, and multiply it by these odds for each mine.
    ByOdds(f64),
}

/// Adds `length` weights from `source` on, times `factor`, to those from `target` on.
#[derive(Clone, Copy)]
struct Step {
    factor: f64,
    source: u32,
    target: u32,
    length: u16,
    mines: u8,
}

/// One swept part, as ranges of the lists of [`Sweeps`].
#[derive(Clone)]
pub(super) struct Sweep {
    pub part: Part,
    /// The fewest mines that the part can hold.
    pub fewest: usize,
    /// The weights of whole layouts, from the fewest mines up.
    pub totals: Range<usize>,
    first_weight: usize,
    first_layer: usize,
}

/// The weights of the layouts with a mine in one given cell of a group, with none there, and
/// with mines in two given cells.
pub(super) struct GroupWeights<W> {
    pub mine: W,
    pub safe: W,
    pub two_mines: W,
}

/// The steps and weights of all the parts that have been swept, in lists that they share.
#[derive(Default)]
pub(super) struct Sweeps<W> {
    states: States,
    steps: Vec<Step>,
    /// For each group, its steps.
    layers: Vec<Range<u32>>,
    /// The weights of the paths from a part's start to each state.
    pub forward: Vec<W>,
    /// The weights of the paths from each state to the end of the board.
    onward: Vec<W>,
}

impl<W: Weight> Sweeps<W> {
    pub(super) fn lengths(&self) -> [usize; 3] {
        [self.steps.len(), self.layers.len(), self.forward.len()]
    }

    pub(super) fn truncate(&mut self, [steps, layers, weights]: [usize; 3]) {
        self.steps.truncate(steps);
        self.layers.truncate(layers);
        self.forward.truncate(weights);
    }

    /// Spends one unit of `budget` on each weight that it multiplies.
    pub(super) fn sweep(
        &mut self,
        field: &Field,
        frontier: &Frontier,
        part: Part,
        tally: Tally,
        budget: &mut usize,
    ) -> Result<Sweep, Failure> {
        let (first_weight, first_layer) = (self.forward.len(), self.layers.len());
        self.states.begin(field, &frontier.numbers[part.numbers.clone()], first_weight);
        self.forward.push(W::of(1.0));
        let counted = u32::from(matches!(tally, Tally::ByCount));
        for &group in &frontier.groups[part.groups.clone()] {
            if !self.states.decide(field, group, counted) {
                return Err(Failure::OverBudget);
            }
            if self.states.after.is_empty() {
                return Err(Failure::Contradiction(Contradiction::Number(group.centre())));
            }
            self.carry_forward(count(group.mask), tally, budget)?;
        }
        // Nothing is owed at the end, so one state is left.
        let last = self.states.after[0];
        let totals = last.start as usize..self.forward.len();
        Ok(Sweep { part, fewest: last.fewest as usize, totals, first_weight, first_layer })
    }

    fn carry_forward(
        &mut self,
        cells: usize,
        tally: Tally,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        let States { before, after, choices, .. } = &mut self.states;
        let mut end = self.forward.len();
        for state in after.iter_mut() {
            state.start = end as u32;
            end += (state.most - state.fewest + 1) as usize;
        }
        let mut spend = |work| budget.checked_sub(work).map(|left| *budget = left);
        spend(end - self.forward.len() + choices.len() * STEP_WORK).ok_or(Failure::OverBudget)?;
        self.forward.resize(end, W::ZERO);
        let first_step = self.steps.len() as u32;
        for choice in choices.iter() {
            let (from, to) = (&before[choice.from as usize], &after[choice.to as usize]);
            let ways = WAYS[cells][usize::from(choice.mines)];
            let (factor, shift) = match tally {
                Tally::ByCount => (ways, from.fewest + u32::from(choice.mines) - to.fewest),
                Tally::ByOdds(odds) => ((0..choice.mines).fold(ways, |ways, _| ways * odds), 0),
            };
            let (source, target) = (from.start, to.start + shift);
            let length = (from.most - from.fewest + 1) as usize;
            spend(length - 1).ok_or(Failure::OverBudget)?;
            for offset in 0..length {
                let weight = self.forward[source as usize + offset] * W::of(factor);
                self.forward[target as usize + offset] += weight;
            }
            let (length, mines) = (length as u16, choice.mines);
            self.steps.push(Step { factor, source, target, length, mines });
        }
        self.layers.push(first_step..self.steps.len() as u32);
        Ok(())
    }

    /// Reports the weights of each group, by its index in the frontier. `outside` weighs the rest
    /// of the board, for each of the sweep's totals. Returns the work done.
    pub(super) fn walk_back(
        &mut self,
        frontier: &Frontier,
        sweep: &Sweep,
        outside: &[W],
        mut report: impl FnMut(usize, GroupWeights<W>),
    ) -> usize {
        let base = sweep.first_weight;
        let forward = &self.forward[base..sweep.totals.end];
        self.onward.clear();
        self.onward.resize(sweep.totals.start - base, W::ZERO);
        self.onward.extend_from_slice(outside);
        let onward = &mut self.onward[..forward.len()];
        let layers = &self.layers[sweep.first_layer..][..sweep.part.groups.len()];
        for (group, layer) in sweep.part.groups.clone().zip(layers).rev() {
            let cells = count(frontier.groups[group].mask);
            let mut weights = GroupWeights { mine: W::ZERO, safe: W::ZERO, two_mines: W::ZERO };
            for step in &self.steps[layer.start as usize..layer.end as usize] {
                let (source, target) = (step.source as usize - base, step.target as usize - base);
                let mut through = W::ZERO;
                for offset in 0..usize::from(step.length) {
                    let rest = onward[target + offset] * W::of(step.factor);
                    onward[source + offset] += rest;
                    through += forward[source + offset] * rest;
                }
                let [mine, safe, two_mines] = SHARES[cells][usize::from(step.mines)];
                weights.mine += through * W::of(mine);
                weights.safe += through * W::of(safe);
                weights.two_mines += through * W::of(two_mines);
            }
            report(group, weights);
        }
        forward.len()
    }
}

/// `SHARES[cells][mines]`: how often one given cell of a group is a mine, how often it is not, and
/// how often two given cells are.
const SHARES: [[[f64; 3]; 9]; 9] = {
    let (mut shares, mut at) = ([[[0.0; 3]; 9]; 9], 9);
    while at < 81 {
        let (cells, mines) = ((at / 9) as f64, (at % 9) as f64);
        let second = if at % 9 < 2 { 0.0 } else { (mines - 1.0) / (cells - 1.0) };
        shares[at / 9][at % 9] = [mines / cells, (cells - mines) / cells, mines / cells * second];
        at += 1;
    }
    shares
};
