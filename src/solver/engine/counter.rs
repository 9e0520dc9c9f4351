//! One pass over a position's parts, in one kind of number.

use super::Failure;
use super::chances::{Chances, GroupOdds, PartOdds};
use super::frontier::{Frontier, Part};
use super::join::Join;
use super::sweep::{GroupWeights, Sweep, Sweeps, Tally};
use super::weight::Weight;
use crate::solver::cell_set::CellSet;
use crate::solver::estimate;
use crate::solver::field::{CellFacts, Contradiction, Fact, Field};

/// The widest spread of mine counts that is joined. The cost is its square.
const MAX_JOINED_SPREAD: usize = 6_000;

/// The lengths of a counter's lists at one time, to which they can be cut back.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Mark([usize; 3], [usize; 3]);

/// Counts layouts with weights of the type `W`: it sweeps each part, and joins the results.
///
/// Its lists are stacks: a position adds to those of the position before it, and they are cut
/// back afterwards. So look-ahead allocates nothing once they have grown.
#[derive(Default)]
pub(super) struct Counter<W> {
    frontier: Frontier,
    sweeps: Sweeps<W>,
    swept: Vec<Sweep>,
    join: Join<W>,
    touched: CellSet,
    starts: Vec<usize>,
}

impl<W: Weight> Counter<W> {
    pub(super) fn mark(&self) -> Mark {
        let own = [self.frontier.groups.len(), self.frontier.numbers.len(), self.swept.len()];
        Mark(own, self.sweeps.lengths())
    }

    pub(super) fn rewind(&mut self, Mark([groups, numbers, swept], sweeps): Mark) {
        self.frontier.groups.truncate(groups);
        self.frontier.numbers.truncate(numbers);
        self.swept.truncate(swept);
        self.sweeps.truncate(sweeps);
    }

    /// Counts the layouts with the total. Parts of `earlier` that have not changed are reused.
    pub(super) fn count(
        &mut self,
        field: &mut Field,
        earlier: Option<&Chances>,
        chances: &mut Chances,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        chances.clear(field);
        self.starts.clear();
        if let Some(earlier) = earlier {
            self.keep_untouched(field, earlier, chances);
        } else {
            self.rewind(Mark::default());
            self.starts.extend(field.cells_where(CellFacts::is_live_number));
        }
        self.frontier.begin(field);
        for &start in &self.starts {
            if let Some(part) = self.frontier.grow(field, start) {
                let sweep = self.sweeps.sweep(field, &self.frontier, part, Tally::ByCount, budget);
                chances.sweeps.push(self.swept.len());
                self.swept.push(sweep?);
            }
        }
        self.join_parts(field, chances, budget)
    }

    /// Leaves the numbers of the other parts, and the new numbers, in `starts`.
    fn keep_untouched(&mut self, field: &Field, earlier: &Chances, chances: &mut Chances) {
        self.touched.clear(field.size().area());
        let mut touch = |cell| {
            field.numbers_around(cell).for_each(|number| _ = self.touched.insert(number));
        };
        for (cell, fact) in field.changes_since(earlier.swept_at) {
            if fact == Fact::Number {
                field.unknown_around(cell).for_each(&mut touch);
            } else {
                touch(cell);
            }
        }
        for &sweep in &earlier.sweeps {
            let numbers = &self.frontier.numbers[self.swept[sweep].part.numbers.clone()];
            if numbers.iter().any(|&number| self.touched.contains(number)) {
                self.starts.extend(numbers);
            } else {
                chances.sweeps.push(sweep);
            }
        }
        let opened = field.changes_since(earlier.swept_at).filter(|new| new.1 == Fact::Number);
        self.starts.extend(opened.map(|(cell, _)| cell));
    }

    fn join_parts(
        &mut self,
        field: &mut Field,
        chances: &mut Chances,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        let sweeps = || chances.sweeps.iter().map(|&sweep| &self.swept[sweep]);
        let (mut fewest, mut spread, mut cells) = (0, 0, 0);
        for sweep in sweeps() {
            fewest += sweep.fewest;
            spread += sweep.totals.len() - 1;
            cells += sweep.part.cells;
        }
        let spare = field.mines_left()?.and_then(|left| left.checked_sub(fewest));
        let spare = spare.ok_or(Contradiction::Total)?;
        if spread > MAX_JOINED_SPREAD {
            return Err(Failure::OverBudget);
        }
        let totals = sweeps().map(|sweep| &self.sweeps.forward[sweep.totals.clone()]);
        let mut work = self.join.multiply(totals) + cells;
        chances.interior = field.unknown_count() - cells;
        let [layouts, mine, safe] = self.join.fill_interior(chances.interior, spare);
        if layouts.is_zero() {
            return Err(Contradiction::Total.into());
        }
        (chances.exact, chances.layouts) = (true, layouts.to_wide());
        self.join.distribute();
        for at in 0..chances.sweeps.len() {
            let (sweep, outside) = (&self.swept[chances.sweeps[at]], self.join.outside_of(at));
            work += record(&mut self.sweeps, &self.frontier, sweep, outside, field, chances);
        }
        chances.interior_risk = 0.0;
        if chances.interior > 0 {
            match certainty(mine, safe) {
                None => chances.interior_risk = doubtful(mine, safe),
                Some(fact) => {
                    for cell in 0..field.size().area() {
                        if field.facts(cell).numbers == 0 {
                            field.learn(cell, fact);
                        }
                    }
                    chances.interior = 0;
                }
            }
        }
        *budget = budget.saturating_sub(work);
        Ok(())
    }

    /// Takes each cell for a mine with the same independent chance, and estimates the parts that
    /// are beyond the budget. A cell that is certain here is certain for every total.
    /// Returns whether every part was swept.
    pub(super) fn count_without_total(
        &mut self,
        field: &mut Field,
        chances: &mut Chances,
        budget: &mut usize,
    ) -> Result<bool, Contradiction> {
        chances.start_estimate(field);
        let tally = Tally::ByOdds(field.density() / (1.0 - field.density()));
        self.rewind(Mark::default());
        self.frontier.begin(field);
        let numbers = field.cells_where(CellFacts::is_live_number);
        let mut parts: Vec<Part> =
            numbers.filter_map(|number| self.frontier.grow(field, number)).collect();
        // Small parts first, so that one tangle cannot starve them.
        parts.sort_by_key(|part| part.groups.len());
        let mut swept_all = true;
        for part in parts {
            let numbers = &self.frontier.numbers[part.numbers.clone()];
            self.sweeps.truncate([0; 3]);
            match self.sweeps.sweep(field, &self.frontier, part, tally, budget) {
                Ok(sweep) => {
                    record(&mut self.sweeps, &self.frontier, &sweep, &[W::of(1.0)], field, chances);
                }
                Err(Failure::OverBudget) => {
                    estimate::balance(field, numbers, &mut chances.risks);
                    swept_all = false;
                }
                Err(Failure::Contradiction(clash)) => return Err(clash),
            }
        }
        Ok(swept_all)
    }
}

/// Puts a part's certain cells in `field`, and the others in `chances`. Returns the work done.
fn record<W: Weight>(
    sweeps: &mut Sweeps<W>,
    frontier: &Frontier,
    sweep: &Sweep,
    outside: &[W],
    field: &mut Field,
    chances: &mut Chances,
) -> usize {
    let (first_group, part) = (chances.groups.len(), chances.parts.len() as u16);
    let mut proven_mines = 0;
    let work = sweeps.walk_back(frontier, sweep, outside, |group, weights| {
        let (GroupWeights { mine, safe, two_mines }, cells) = (weights, frontier.groups[group]);
        if let Some(fact) = certainty(mine, safe) {
            cells.for_each(|cell| field.learn(cell, fact));
            proven_mines += if fact == Fact::Mine { cells.count() } else { 0 };
            return;
        }
        let risk = doubtful(mine, safe);
        cells.for_each(|cell| (chances.risks[cell], chances.part_of[cell]) = (risk, part));
        chances.groups.push(GroupOdds { cells, risk, two_mines: two_mines.share_of(mine + safe) });
    });
    if chances.groups.len() > first_group {
        let layouts = || sweeps.forward[sweep.totals.start].share_of(W::of(1.0));
        let is_fixed = chances.exact && sweep.totals.len() == 1;
        let fixed = is_fixed.then(|| (sweep.fewest - proven_mines, layouts()));
        chances.parts.push(PartOdds { groups: first_group..chances.groups.len(), fixed });
    }
    work
}

fn certainty<W: Weight>(mine: W, safe: W) -> Option<Fact> {
    if mine.is_zero() { Some(Fact::Safe) } else { safe.is_zero().then_some(Fact::Mine) }
}

/// Rounding must not make a doubtful cell look certain.
fn doubtful<W: Weight>(mine: W, safe: W) -> f64 {
    mine.share_of(mine + safe).clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
}
