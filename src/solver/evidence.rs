//! Which of a board's numbers are to blame: for a cell being certain, or for a board having no
//! layout at all.

use std::cmp::Reverse;

use super::field::{Fact, Field};
use super::{Level, Solver};
use crate::board::{Board, Position};

/// The most work for all questions about one board. It counts the cells of the trial boards and
/// the engine's units of work.
const BUDGET: usize = 20_000_000;
/// What a trial costs beside its cells.
const TRIAL_WORK: usize = 100;

/// Numbers, and perhaps the total of mines, that no layout satisfies together. With any of the
/// numbers left out, one does.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub numbers: Vec<usize>,
    pub needs_total: bool,
}

/// A cell taken to be safe or a mine, against what is proven.
pub(super) type Assumption = Option<(usize, Fact)>;

/// Finds [`Evidence`] by solving trial boards that show only some of the numbers. Explanations
/// and the errors for impossible boards cite what it finds.
pub(super) struct EvidenceSearch {
    /// The field as the board shows it, with nothing deduced.
    field: Field,
    solver: Solver,
    work_left: usize,
    /// The last numbers that needed the total. They are tried first, because the cells that the
    /// total decides mostly share their reason.
    last_with_total: Vec<usize>,
}

impl EvidenceSearch {
    pub(super) fn new(board: &Board, trust_flags: bool) -> Self {
        let (field, solver) = (Field::new(board, trust_flags), Solver::new(Level::Fast));
        Self { field, solver, work_left: BUDGET, last_with_total: Vec::new() }
    }

    /// Prefers the numbers near the cell `near`, and those to the total. `None` beyond the budget.
    pub(super) fn find(&mut self, assumption: Assumption, near: usize) -> Option<Evidence> {
        let size = self.field.size();
        let centre = size.position(near);
        let distance = |cell: usize| {
            let Position { column, row } = size.position(cell);
            column.abs_diff(centre.column).max(row.abs_diff(centre.row))
        };
        let mut numbers = Vec::new();
        for reach in [2, 4, 8, 16, 64, 256] {
            numbers = self.field.numbers_within(near, reach);
            if self.clashes(&numbers, assumption, false)? {
                numbers.sort_by_key(|&number| Reverse(distance(number)));
                return self.minimised(Evidence { numbers, needs_total: false }, assumption);
            }
            if reach >= size.width.max(size.height) {
                break;
            }
        }
        for numbers in [self.last_with_total.clone(), numbers] {
            if self.clashes(&numbers, assumption, true)? {
                let evidence =
                    self.minimised(Evidence { numbers, needs_total: true }, assumption)?;
                self.last_with_total.clone_from(&evidence.numbers);
                return Some(evidence);
            }
        }
        None
    }

    /// Drops numbers from the front, in ever smaller runs, while the rest still clash.
    fn minimised(&mut self, mut evidence: Evidence, assumption: Assumption) -> Option<Evidence> {
        let mut run = evidence.numbers.len().next_power_of_two();
        while run > 0 {
            let mut at = 0;
            while at < evidence.numbers.len() {
                let mut rest = evidence.numbers.clone();
                rest.drain(at..rest.len().min(at + run));
                if self.clashes(&rest, assumption, evidence.needs_total)? {
                    evidence.numbers = rest;
                } else {
                    at += run;
                }
            }
            run /= 2;
        }
        evidence.numbers.sort_unstable();
        Some(evidence)
    }

    fn clashes(
        &mut self,
        numbers: &[usize],
        assumption: Assumption,
        with_total: bool,
    ) -> Option<bool> {
        let mut field = self.field.excerpt(numbers, assumption, with_total);
        self.work_left = self.work_left.checked_sub(field.size().area() + TRIAL_WORK)?;
        let clashes = self.solver.analyse(&mut field).is_err();
        self.work_left = self.work_left.checked_sub(self.solver.engine.take_work())?;
        Some(clashes)
    }
}
