//! Takes a board, and gives its certain cells, its probabilities, the best guess and the clicks
//! to make. It knows nothing of pixels or of time.
//!
//! A [`Solver`] keeps what is proven in a [`Field`]. The rules on one number fill that first. The
//! [`Engine`] then counts the layouts that fit, and writes each cell's risk to [`Chances`]. If no
//! cell is safe, the [`Guesser`] picks one. The result is a [`Solution`], which [`plan`] turns
//! into clicks and [`explain()`] into words. A [`Player`] is the same solver for a simulation: it
//! keeps its field from one move to the next.

mod around;
mod cell_set;
pub(crate) mod efficient;
mod engine;
mod estimate;
mod evidence;
mod excerpt;
mod explain;
mod field;
mod guess;
mod level;
mod moves;
mod patterns;
mod player;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::board::{Board, Cell, Position, Rule, State};
use crate::error::{Error, ErrorKind, Result};
use engine::{Chances, Engine};
pub use explain::{Explanation, Explanations, GuessExplanation, Reason, explain};
pub(crate) use explain::{percent, with_culprits};
use field::{Contradiction, Fact, Field};
use guess::Guesser;
use guess::network::Network;
pub(crate) use guess::{Basis, Effort, Features, Guess, INPUTS, book_line, network};
pub use level::Level;
pub use moves::{Action, Move, Style};
pub(crate) use moves::{ClickRules, plan};
pub(crate) use patterns::Patterns;
pub(crate) use player::{Player, Step};

/// Raise this with any change to which cell a level guesses, such as new weights or a new book.
/// Recordings keep it, so that their guesses are compared only with the same solver's.
pub(crate) const GUESSING: u32 = 1;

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
    Solver::new(options.level)
        .solve(board, options.rule, options.trust_flags)
        .map_err(|error| with_culprits(error, board, options.trust_flags))
}

/// Solves boards at one level. It reuses its buffers from one board to the next, so keep one for
/// a whole game. Its answers do not depend on the boards that it has seen before.
pub(crate) struct Solver {
    level: Level,
    engine: Engine,
    chances: Chances,
    guesser: Guesser,
    patterns: Patterns,
}

impl Solver {
    pub(crate) fn new(level: Level) -> Self {
        let effort = level.effort().unwrap_or(Effort::FAST);
        Self { level, ..Self::custom(effort, Network::shipped()) }
    }

    pub(crate) fn custom(effort: Effort, network: Arc<Network>) -> Self {
        let (engine, chances, patterns) = Default::default();
        Self {
            level: Level::default(),
            engine,
            chances,
            guesser: Guesser::new(effort, network),
            patterns,
        }
    }

    /// The patterns are more rules for `basic` and `advanced`, and give explanations their names.
    pub(crate) fn with_patterns(self, patterns: Patterns) -> Self {
        Self { patterns, ..self }
    }

    pub(crate) fn solve(
        &mut self,
        board: &Board,
        rule: Rule,
        trust_flags: bool,
    ) -> Result<Solution> {
        if let Some(error) = unreadable_cells(board) {
            return Err(error);
        }
        let clash = |clash: Contradiction| clash.on(board);
        let mut field = Field::new(board, trust_flags);
        if !self.counts_layouts() {
            // The rules alone would pass many impossible boards.
            self.analyse(&mut field.clone()).map_err(clash)?;
        }
        self.weigh(&mut field).map_err(clash)?;
        let size = board.size();
        let positions = |fact| field.cells(fact).map(|index| size.position(index)).collect();
        let risk = |index| (!board.at(index).is_open()).then(|| self.chances.risk(&field, index));
        let mut solution = Solution {
            exact: self.chances.exact,
            safe: positions(Fact::Safe),
            certain_mines: positions(Fact::Mine),
            best: None,
            probabilities: (0..size.height)
                .map(|row| (row * size.width..(row + 1) * size.width).map(risk).collect())
                .collect(),
        };
        if !board.is_lost() {
            let best = self.best_cell(board, &mut field, rule).map_err(clash)?;
            solution.best = best.map(|index| size.position(index));
        }
        Ok(solution)
    }

    /// Makes one probability pass for a benchmark, and returns only whether it was exact.
    pub(crate) fn pass(&mut self, board: &Board) -> Result<bool> {
        self.analyse(&mut Field::new(board, false)).map_err(|clash| clash.on(board))?;
        Ok(self.chances.exact)
    }

    fn best_cell(
        &mut self,
        board: &Board,
        field: &mut Field,
        rule: Rule,
    ) -> Result<Option<usize>, Contradiction> {
        // A safe cell without a mark is preferred, because a mark takes a click to clear.
        let safe = field.cells(Fact::Safe).min_by_key(|&index| board.at(index) != Cell::Covered);
        if safe.is_some() {
            return Ok(safe);
        }
        if field.unknown_count() == board.size().area() {
            let effort = self.counts_layouts().then_some(&self.guesser.effort);
            return Ok(Some(guess::first_click(field, rule, effort)));
        }
        Ok(self.guess(field)?.map(|guess| guess.cell))
    }

    fn counts_layouts(&self) -> bool {
        self.level.effort().is_some()
    }

    /// Counts the layouts of the field, even at a level that does not use the counts.
    fn analyse(&mut self, field: &mut Field) -> Result<(), Contradiction> {
        rules::apply_basic(field)?;
        self.engine.analyse(field, &mut self.chances)
    }

    /// Adds to `field` all that the level can prove, and weighs the rest.
    fn weigh(&mut self, field: &mut Field) -> Result<(), Contradiction> {
        if self.counts_layouts() {
            return self.analyse(field);
        }
        rules::apply_basic(field)?;
        loop {
            if self.level == Level::Advanced {
                rules::apply_advanced(field)?;
            }
            if !self.patterns.apply(field)? {
                break;
            }
        }
        estimate::naive(field, &mut self.chances);
        Ok(())
    }

    /// Call this after [`Solver::weigh`] has left no safe cell. `None` when no cell is unknown.
    fn guess(&mut self, field: &mut Field) -> Result<Option<Guess>, Contradiction> {
        if field.unknown_count() == 0 {
            return Ok(None);
        }
        if !self.counts_layouts() {
            let risk = |&cell: &usize| self.chances.risk(field, cell);
            let safest = field.cells(Fact::Unknown).min_by(|a, b| risk(a).total_cmp(&risk(b)));
            return Ok(safest.map(|cell| Guess { cell, basis: Basis::Heuristic }));
        }
        if self.chances.exact && !self.chances.is_fresh(field) {
            // The mines that the pass found may have cut its parts into smaller ones.
            self.analyse(field)?;
        }
        Ok(self.guesser.choose(field, &mut self.engine, &self.chances))
    }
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

/// Checks a board against the rules, and says how far its game has come.
/// An unreadable cell may be anything.
pub(crate) fn judge(board: &Board) -> Result<State> {
    let mut field = Field::new(board, false);
    rules::apply_basic(&mut field)
        .and_then(|()| Engine::default().analyse(&mut field, &mut Chances::default()))
        .map_err(|clash| clash.on(board))?;
    let all_mines = field.cells(Fact::Mine).count() == board.count(|cell| !cell.is_open());
    Ok(if board.is_lost() {
        State::Lost
    } else if all_mines && !board.is_unopened() {
        State::Won
    } else {
        State::Playing
    })
}
