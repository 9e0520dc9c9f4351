//! The simplest reason for each certain move, and the reason for a guess.

mod argument;
mod guess;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::evidence::EvidenceSearch;
use super::field::{Fact, Field};
use super::patterns::Patterns;
use super::{Solution, SolveOptions, Solver};
use crate::board::{Board, Position};
use crate::error::Result;
use argument::{ArgumentFinder, opposite};
pub use guess::GuessExplanation;
pub(crate) use words::{percent, with_culprits};

/// The kind of argument that makes a cell certain. A cell gets the first kind that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The board shows it, or a trusted flag says so.
    Given,
    /// One number forces it.
    OneNumber,
    /// Two numbers force it together.
    TwoNumbers,
    /// A named pattern of more numbers forces it.
    Pattern,
    /// A set of numbers forces it, and none of them can be dropped.
    Numbers,
    /// Such a set, which may be empty, forces it together with the total of mines.
    MineCount,
    /// Finding the numbers to cite was beyond the work budget.
    WholeBoard,
}

/// Why one cell is certainly safe or certainly a mine. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The cell that is certain.
    pub cell: Position,
    /// Whether it is a mine. Otherwise it is safe.
    pub is_mine: bool,
    /// The kind of argument.
    pub reason: Reason,
    /// These force the cell by themselves, with no other number and no other proven cell.
    pub numbers: Vec<Position>,
    /// The name of the pattern that the argument uses, such as `1-2-1`.
    pub pattern: Option<String>,
    /// The argument in words. The wording may change.
    pub text: String,
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let what = if self.is_mine { "a mine" } else { "safe" };
        write!(out, "{} is {what}: {}.", self.cell, self.text)
    }
}

/// What [`explain`] says about a board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanations {
    /// One for each certain cell, the simplest first. A text may build on those before it.
    pub explanations: Vec<Explanation>,
    /// `None` unless the best move is a guess.
    pub guess: Option<GuessExplanation>,
}

/// Gives the simplest reason for each certain cell that [`solve`](crate::solve) finds, and the
/// reason for its guess if no cell is safe.
///
/// ```
/// use minesight::{Position, Reason, SolveOptions, explain};
///
/// let reasons = explain(&"3x1/1\n1##".parse()?, &SolveOptions::default())?;
/// let first = &reasons.explanations[0];
/// assert_eq!((first.cell, first.is_mine), (Position::new(1, 0), true));
/// assert_eq!(first.reason, Reason::OneNumber);
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If a cell is unreadable, or no layout of mines explains the board.
pub fn explain(board: &Board, options: &SolveOptions) -> Result<Explanations> {
    let solution = super::solve(board, options)?;
    Ok(Solver::new(options.level).explain(board, &solution, options.trust_flags))
}

struct Explainer<'a> {
    board: &'a Board,
    patterns: Patterns,
    /// With nothing deduced, and with the cells that have been explained so far.
    shown: Field,
    so_far: Field,
    evidence_search: EvidenceSearch,
}

impl Solver {
    /// `solution` is what this solver made of `board`.
    pub(crate) fn explain(
        &mut self,
        board: &Board,
        solution: &Solution,
        trust_flags: bool,
    ) -> Explanations {
        let shown = Field::new(board, trust_flags);
        let mut explainer = Explainer {
            board,
            patterns: self.patterns.clone().and(Patterns::well_known()),
            so_far: shown.clone(),
            shown,
            evidence_search: EvidenceSearch::new(board, trust_flags),
        };
        let certain = [(&solution.safe, Fact::Safe), (&solution.certain_mines, Fact::Mine)];
        let certain = certain.into_iter().flat_map(|(cells, fact)| {
            cells.iter().filter_map(move |&cell| Some((board.size().index(cell)?, fact)))
        });
        Explanations {
            explanations: explainer.in_order(certain.collect()),
            guess: self.explain_guess(board, solution, trust_flags),
        }
    }
}

impl Explainer<'_> {
    fn argument_finder<'a>(&'a self, field: &'a Field) -> ArgumentFinder<'a> {
        ArgumentFinder { board: self.board, field, patterns: &self.patterns }
    }

    /// Always takes a cell with a short argument next, if there is one.
    fn in_order(&mut self, mut left: BTreeMap<usize, Fact>) -> Vec<Explanation> {
        let mut explanations = Vec::new();
        let mut worth_a_try: BTreeSet<usize> = left.keys().copied().collect();
        // The cells that have an argument, by how simple it is.
        let mut ready = BTreeSet::new();
        loop {
            while let Some(cell) = worth_a_try.pop_first() {
                let is_given = self.shown.facts(cell).fact != Fact::Unknown;
                let simplest = || {
                    self.argument_finder(&self.so_far)
                        .simplest(cell)
                        .map(|found| found.numbers.len())
                };
                ready
                    .extend(is_given.then_some(0).or_else(simplest).map(|numbers| (numbers, cell)));
            }
            let next = ready.pop_first().map(|(_, cell)| cell);
            let Some(cell) = next.or_else(|| left.keys().next().copied()) else {
                return explanations;
            };
            if let Some(fact) = left.remove(&cell) {
                explanations.push(self.explain(cell, fact));
                self.so_far.learn(cell, fact);
                let near = self.so_far.cells_within(cell, 4);
                worth_a_try.extend(
                    near.filter(|&cell| left.contains_key(&cell) && !ready.contains(&(1, cell))),
                );
            }
        }
    }

    fn explain(&mut self, cell: usize, fact: Fact) -> Explanation {
        let (board, size) = (self.board, self.board.size());
        let explanation = |reason, numbers: &[usize], pattern, text| Explanation {
            cell: size.position(cell),
            is_mine: fact == Fact::Mine,
            reason,
            numbers: numbers.iter().map(|&number| size.position(number)).collect(),
            pattern,
            text,
        };
        if self.shown.facts(cell).fact != Fact::Unknown {
            return explanation(Reason::Given, &[], None, "the board says so".into());
        }
        if let Some(alone) = self.argument_finder(&self.shown).simplest(cell) {
            return explanation(alone.reason, &alone.numbers, alone.pattern, alone.text);
        }
        let last_step = self.argument_finder(&self.so_far).simplest(cell);
        let (last_step, pattern) =
            last_step.map_or((None, None), |step| (Some(step.text), step.pattern));
        let Some(evidence) = self.evidence_search.find(Some((cell, opposite(fact))), cell) else {
            let text =
                last_step.unwrap_or_else(|| "every layout that fits the board has it so".into());
            return explanation(Reason::WholeBoard, &[], pattern, text);
        };
        let numbers = words::numbers(board, &evidence.numbers);
        let total = format!("the total of {}", words::mines(board.mines().unwrap_or_default()));
        let (reason, grounds) = match (evidence.needs_total, numbers.is_empty()) {
            (false, _) => (Reason::Numbers, numbers),
            (true, true) => (Reason::MineCount, total),
            (true, false) => (Reason::MineCount, format!("{total}, with {numbers}")),
        };
        let text = match last_step {
            Some(step) => format!("{step}. In all, it follows from {grounds}"),
            None => format!("it follows from {grounds}"),
        };
        explanation(reason, &evidence.numbers, pattern, text)
    }
}
