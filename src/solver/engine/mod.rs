//! Exact probabilities, by counting the layouts that explain the board.
//!
//! Budgets count work, not time, so a board always gets the same answer. Beyond them the engine
//! first drops the total, and then estimates the parts that are too tangled to sweep.

mod chances;
mod counter;
mod frontier;
mod join;
mod states;
mod sweep;
mod weight;

use super::field::{Contradiction, Field};
use super::rules;
pub(super) use chances::{Chances, GroupOdds, PartOdds};
use counter::{Counter, Mark};
use weight::{MAX_CELLS_FOR_F64, Wide};

/// The work of one pass, in weights multiplied. It bounds the memory too.
const PASS_BUDGET: usize = 12_000_000;

pub(super) enum Failure {
    Contradiction(Contradiction),
    OverBudget,
}

impl From<Contradiction> for Failure {
    fn from(clash: Contradiction) -> Self {
        Self::Contradiction(clash)
    }
}

/// Counts the layouts of a [`Field`], and writes the result to [`Chances`]. Every method needs
/// the basic rules applied first, and records in the field the cells that turn out certain.
#[derive(Default)]
pub(super) struct Engine {
    narrow: Counter<f64>,
    wide: Counter<Wide>,
    /// Which of the two holds the last analysis.
    is_wide: bool,
    /// What analyses have done since it was last asked for.
    work: usize,
}

impl Engine {
    /// Counts the layouts of a position, and reuses nothing from earlier ones.
    pub(super) fn analyse(
        &mut self,
        field: &mut Field,
        chances: &mut Chances,
    ) -> Result<(), Contradiction> {
        if self.analyse_once(field, chances)? {
            return Ok(());
        }
        // The rule on two numbers often cuts a tangle into parts that can be swept.
        let moment = field.moment();
        rules::apply_advanced(field)?;
        if field.moment() > moment && self.analyse_once(field, chances)? {
            return Ok(());
        }
        if field.total().is_some() || field.moment() == moment {
            self.count_without_total(field, chances)?;
        }
        field.mines_left().map(drop)
    }

    /// Returns whether the budget was enough.
    fn analyse_once(
        &mut self,
        field: &mut Field,
        chances: &mut Chances,
    ) -> Result<bool, Contradiction> {
        if field.total().is_none() {
            let swept_all = self.count_without_total(field, chances)?;
            chances.exact = field.unknown_count() == 0;
            return Ok(swept_all);
        }
        self.is_wide = field.unknown_count() > MAX_CELLS_FOR_F64;
        let mut left = PASS_BUDGET;
        let outcome = self.count(field, None, chances, &mut left);
        self.work = self.work.saturating_add(PASS_BUDGET - left);
        match outcome {
            Ok(()) => Ok(true),
            Err(Failure::OverBudget) => Ok(false),
            Err(Failure::Contradiction(clash)) => Err(clash),
        }
    }

    fn count_without_total(
        &mut self,
        field: &mut Field,
        chances: &mut Chances,
    ) -> Result<bool, Contradiction> {
        let mut left = PASS_BUDGET;
        let outcome = self.wide.count_without_total(field, chances, &mut left);
        self.work = self.work.saturating_add(PASS_BUDGET - left);
        outcome
    }

    pub(super) fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Weighs a position that follows from `earlier`, which is exact and has not been rewound.
    pub(super) fn follow(
        &mut self,
        field: &mut Field,
        earlier: &Chances,
        chances: &mut Chances,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        let allowed = PASS_BUDGET.min(*budget);
        let mut left = allowed;
        let outcome = self.count(field, Some(earlier), chances, &mut left);
        *budget -= allowed - left;
        outcome
    }

    fn count(
        &mut self,
        field: &mut Field,
        earlier: Option<&Chances>,
        chances: &mut Chances,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        if self.is_wide {
            self.wide.count(field, earlier, chances, budget)
        } else {
            self.narrow.count(field, earlier, chances, budget)
        }
    }

    pub(super) fn mark(&self) -> Mark {
        if self.is_wide { self.wide.mark() } else { self.narrow.mark() }
    }

    /// Forgets the positions that were weighed since `mark`.
    pub(super) fn rewind(&mut self, mark: Mark) {
        if self.is_wide { self.wide.rewind(mark) } else { self.narrow.rewind(mark) }
    }
}
