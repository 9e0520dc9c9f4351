//! A board in; certain moves, probabilities and the best guess out. No pixels and no clock.

mod around;
mod efficient;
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
mod stamps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::board::{Board, Cell, Position, Rule, State};
use crate::error::{Error, ErrorKind, Result};
use engine::{Census, Engine};
pub(crate) use explain::with_culprits;
pub use explain::{Explanation, Explanations, GuessExplanation, Reason, explain};
use field::{Clash, Fact, Field};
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

/// Keeps its memory from one position to the next. Its answers do not depend on what it has seen.
pub(crate) struct Solver {
    level: Level,
    engine: Engine,
    census: Census,
    guesser: Guesser,
    patterns: Patterns,
}

impl Solver {
    pub(crate) fn new(level: Level) -> Self {
        let effort = level.effort().unwrap_or(Effort::FAST);
        Self { level, ..Self::custom(effort, Network::shipped()) }
    }

    pub(crate) fn custom(effort: Effort, network: Arc<Network>) -> Self {
        let (engine, census, patterns) = Default::default();
        Self {
            level: Level::default(),
            engine,
            census,
            guesser: Guesser::new(effort, network),
            patterns,
        }
    }

    /// More rules for `basic` and `advanced`, and more names for explanations.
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
        let clash = |clash: Clash| clash.on(board);
        let mut field = Field::new(board, trust_flags);
        if !self.counts_layouts() {
            // The rules alone would pass many impossible boards.
            self.survey(&mut field.clone()).map_err(clash)?;
        }
        self.weigh(&mut field).map_err(clash)?;
        let size = board.size();
        let positions = |fact| field.cells(fact).map(|index| size.position(index)).collect();
        let risk = |index| (!board.at(index).is_open()).then(|| self.census.risk(&field, index));
        let mut solution = Solution {
            exact: self.census.exact,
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

    /// One probability pass, with no choice of a move and no result but whether it was exact.
    pub(crate) fn pass(&mut self, board: &Board) -> Result<bool> {
        self.survey(&mut Field::new(board, false)).map_err(|clash| clash.on(board))?;
        Ok(self.census.exact)
    }

    fn best_cell(
        &mut self,
        board: &Board,
        field: &mut Field,
        rule: Rule,
    ) -> Result<Option<usize>, Clash> {
        // A cell without a mark takes one click.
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

    /// One exact pass, whatever the level.
    fn survey(&mut self, field: &mut Field) -> Result<(), Clash> {
        rules::apply_basic(field)?;
        self.engine.survey(field, &mut self.census)
    }

    /// Adds to `field` all that the level can prove, and weighs the rest.
    fn weigh(&mut self, field: &mut Field) -> Result<(), Clash> {
        if self.counts_layouts() {
            return self.survey(field);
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
        estimate::naive(field, &mut self.census);
        Ok(())
    }

    /// After [`Solver::weigh`] has left no safe cell. `None` when no cell is unknown.
    fn guess(&mut self, field: &mut Field) -> Result<Option<Guess>, Clash> {
        if field.unknown_count() == 0 {
            return Ok(None);
        }
        if !self.counts_layouts() {
            let risk = |&cell: &usize| self.census.risk(field, cell);
            let safest = field.cells(Fact::Unknown).min_by(|a, b| risk(a).total_cmp(&risk(b)));
            return Ok(safest.map(|cell| Guess { cell, basis: Basis::Glance }));
        }
        if self.census.exact && !self.census.is_fresh(field) {
            // The mines that the pass found may have cut its parts into smaller ones.
            self.survey(field)?;
        }
        Ok(self.guesser.choose(field, &mut self.engine, &self.census))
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
        .and_then(|()| Engine::default().survey(&mut field, &mut Census::default()))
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
