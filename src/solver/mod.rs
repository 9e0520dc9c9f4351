//! A board in; certain moves, probabilities and the best guess out. No pixels, clock or I/O.

mod engine;
mod estimate;
mod guess;
mod knowledge;
mod rules;
#[cfg(test)]
mod tests;

use crate::board::{Board, Cell, Position, Rule, State};
use crate::error::{Error, ErrorKind, Result};
use knowledge::{Fact, Knowledge};

/// How hard the solver thinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Rules on one number, and on the total. Guesses naively.
    Basic,
    /// Adds the rules on two numbers.
    Advanced,
    /// Exact probabilities, and a cheap choice among the safest cells.
    #[default]
    Fast,
}

impl Level {
    /// As the command line and recordings name them.
    pub(crate) const NAMES: &[(&str, Self)] =
        &[("basic", Self::Basic), ("advanced", Self::Advanced), ("fast", Self::Fast)];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, level)| level)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, level)| level == self).map_or("", |(name, _)| name)
    }
}

/// Options of [`solve`]. Start from `SolveOptions::default()` and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How hard to think. The default is the level recommended for play, and may rise.
    pub level: Level,
    /// The game's promise about the first click, which decides where to make it.
    pub rule: Rule,
    /// Take flags for mines. Otherwise a flag is an opinion, and counts as covered.
    pub trust_flags: bool,
}

/// What can be said of a board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// False where the level, the work budget or an unknown total forced an estimate.
    /// The certain cells are certain either way.
    pub exact: bool,
    /// Unopened cells that hold no mine, row by row.
    pub safe: Vec<Position>,
    /// Cells that hold a mine, flagged or not, row by row.
    pub certain_mines: Vec<Position>,
    /// The cell to open next. `None` on a finished board.
    pub best: Option<Position>,
    /// The chance of a mine, as `probabilities[row][column]`. `None` for opened cells.
    pub probabilities: Vec<Vec<Option<f64>>>,
}

/// Finds the safe cells, the mines, every cell's probability and the best move.
///
/// ```
/// use minesight::{Position, SolveOptions, solve};
///
/// let solution = solve(&"3x2/2\n###\n121".parse()?, &SolveOptions::default())?;
/// assert_eq!(solution.safe, [Position::new(1, 0)]);
/// assert_eq!(solution.probabilities[0][0], Some(1.0));
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If a cell is unreadable, or no layout of mines explains the board.
pub fn solve(board: &Board, options: &SolveOptions) -> Result<Solution> {
    if let Some(error) = unreadable_cells(board) {
        return Err(error);
    }
    if options.level != Level::Fast {
        // The rules alone would pass many impossible boards.
        weigh(&mut Knowledge::new(board, options.trust_flags)?, Level::Fast)?;
    }
    let mut knowledge = Knowledge::new(board, options.trust_flags)?;
    let odds = weigh(&mut knowledge, options.level)?;
    let size = board.size();
    let positions = |fact| knowledge.unopened(fact).map(|index| size.position(index)).collect();
    let probability = |index| (!board.at(index).is_open()).then(|| odds.of_mine[index]);
    let best = || {
        let safe = || knowledge.unopened(Fact::Safe);
        // A cell without a mark takes one click.
        let plain = safe().find(|&index| board.at(index) == Cell::Covered);
        plain.or_else(|| safe().next()).or_else(|| guess::choose(&knowledge, &odds, options))
    };
    Ok(Solution {
        exact: odds.exact,
        safe: positions(Fact::Safe),
        certain_mines: positions(Fact::Mine),
        best: if board.is_lost() { None } else { best().map(|index| size.position(index)) },
        probabilities: (0..size.height)
            .map(|row| (row * size.width..(row + 1) * size.width).map(probability).collect())
            .collect(),
    })
}

/// The error for a board with unreadable cells.
pub(crate) fn unreadable_cells(board: &Board) -> Option<Error> {
    let mut unreadable = board.indices(|cell| cell == Cell::Unreadable);
    let first = board.size().position(unreadable.next()?);
    let message = match unreadable.count() {
        0 => format!("the cell at {first} could not be read"),
        more => format!("{} cells could not be read, the first at {first}", more + 1),
    };
    Some(Error::new(ErrorKind::Unreadable, message))
}

/// The chance of a mine in each cell, by index.
struct Odds {
    of_mine: Vec<f64>,
    exact: bool,
}

/// Adds to `knowledge` all that `level` can prove, and weighs the rest.
fn weigh(knowledge: &mut Knowledge, level: Level) -> Result<Odds> {
    rules::apply_basic(knowledge)?;
    match level {
        Level::Basic => Ok(estimate::naive(knowledge)),
        Level::Advanced => {
            rules::apply_advanced(knowledge)?;
            Ok(estimate::naive(knowledge))
        }
        Level::Fast => engine::weigh(knowledge),
    }
}

/// What to open next, by cell index.
pub(crate) enum Step {
    Safe(Vec<usize>),
    Guess(usize),
    Finished,
}

/// Like [`solve`], but stops at the cheapest reasoning that finds a safe cell.
pub(crate) fn next_step(board: &Board, options: &SolveOptions) -> Result<Step> {
    let mut knowledge = Knowledge::new(board, options.trust_flags)?;
    rules::apply_basic(&mut knowledge)?;
    if knowledge.unopened(Fact::Safe).next().is_none() {
        let odds = weigh(&mut knowledge, options.level)?;
        if knowledge.unopened(Fact::Safe).next().is_none() {
            return Ok(
                guess::choose(&knowledge, &odds, options).map_or(Step::Finished, Step::Guess)
            );
        }
    }
    Ok(Step::Safe(knowledge.unopened(Fact::Safe).collect()))
}

/// Checks a board against the rules, and says how far its game has come.
/// An unreadable cell may be anything.
pub(crate) fn judge(board: &Board) -> Result<State> {
    let mut knowledge = Knowledge::new(board, false)?;
    weigh(&mut knowledge, Level::Fast)?;
    let all_mines = knowledge.unopened(Fact::Mine).count() == board.count(|cell| !cell.is_open());
    Ok(if board.is_lost() {
        State::Lost
    } else if all_mines && !board.is_unopened() {
        State::Won
    } else {
        State::Playing
    })
}
