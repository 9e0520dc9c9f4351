//! Exact probabilities, by counting the layouts that explain the board.
//!
//! Budgets count work, not time, so a board always gets the same answer. Beyond them the engine
//! first drops the total, and then estimates the parts that are too tangled to sweep.

mod census;
mod counter;
mod frontier;
mod join;
mod states;
mod sweep;
mod weight;

use super::field::{Clash, Field};
use super::rules;
pub(super) use census::{Census, GroupOdds, PartOdds};
use counter::{Counter, Mark};
use weight::{MAX_CELLS_FOR_F64, Wide};

/// The work of one pass, in weights multiplied. It bounds the memory too.
const PASS_BUDGET: usize = 12_000_000;

pub(super) enum Failure {
    Clash(Clash),
    OverBudget,
}

impl From<Clash> for Failure {
    fn from(clash: Clash) -> Self {
        Self::Clash(clash)
    }
}

/// Every method needs the basic rules applied, and records in the field the cells that turn out
/// certain.
#[derive(Default)]
pub(super) struct Engine {
    narrow: Counter<f64>,
    wide: Counter<Wide>,
    /// Which of the two holds the last survey.
    is_wide: bool,
    /// What surveys have done since it was last asked for.
    work: usize,
}

impl Engine {
    /// Weighs a position from nothing.
    pub(super) fn survey(&mut self, field: &mut Field, census: &mut Census) -> Result<(), Clash> {
        if self.survey_once(field, census)? {
            return Ok(());
        }
        // The rule on two numbers often cuts a tangle into parts that can be swept.
        let moment = field.moment();
        rules::apply_advanced(field)?;
        if field.moment() > moment && self.survey_once(field, census)? {
            return Ok(());
        }
        if field.total().is_some() || field.moment() == moment {
            self.count_without_total(field, census)?;
        }
        field.mines_left().map(drop)
    }

    /// Returns whether the budget was enough.
    fn survey_once(&mut self, field: &mut Field, census: &mut Census) -> Result<bool, Clash> {
        if field.total().is_none() {
            let swept_all = self.count_without_total(field, census)?;
            census.exact = field.unknown_count() == 0;
            return Ok(swept_all);
        }
        self.is_wide = field.unknown_count() > MAX_CELLS_FOR_F64;
        let mut left = PASS_BUDGET;
        let outcome = self.count(field, None, census, &mut left);
        self.work = self.work.saturating_add(PASS_BUDGET - left);
        match outcome {
            Ok(()) => Ok(true),
            Err(Failure::OverBudget) => Ok(false),
            Err(Failure::Clash(clash)) => Err(clash),
        }
    }

    fn count_without_total(
        &mut self,
        field: &mut Field,
        census: &mut Census,
    ) -> Result<bool, Clash> {
        let mut left = PASS_BUDGET;
        let outcome = self.wide.count_without_total(field, census, &mut left);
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
        earlier: &Census,
        census: &mut Census,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        let allowed = PASS_BUDGET.min(*budget);
        let mut left = allowed;
        let outcome = self.count(field, Some(earlier), census, &mut left);
        *budget -= allowed - left;
        outcome
    }

    fn count(
        &mut self,
        field: &mut Field,
        earlier: Option<&Census>,
        census: &mut Census,
        budget: &mut usize,
    ) -> Result<(), Failure> {
        if self.is_wide {
            self.wide.count(field, earlier, census, budget)
        } else {
            self.narrow.count(field, earlier, census, budget)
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
