//! The solver in one game, move by move. It keeps what it has proven, and learns nothing but the
//! numbers that it is shown.

use super::field::{Fact, Field};
use super::guess::{Features, Guess, RatedGuess, Regions, book_name};
use super::{Solver, rules};
use crate::board::{Board, Setup};

/// A simulation shows it each opened number, and asks it for the next cells to open.
pub(crate) struct Player<'a> {
    solver: &'a mut Solver,
    field: Field,
    /// The field's moment before which every safe cell has been handed out.
    handed_out: usize,
    /// The field's moment when the last guess was made.
    guessed_at: usize,
}

/// What a [`Player`] does next.
pub(crate) enum Step {
    Safe(usize),
    Guess(Guess),
    /// Every cell is opened or a proven mine.
    Finished,
}

impl<'a> Player<'a> {
    pub(crate) fn new(solver: &'a mut Solver, setup: Setup) -> Self {
        let field = Field::new(&Board::covered(setup.size, Some(setup.mines)), false);
        Self { solver, field, handed_out: 0, guessed_at: 0 }
    }

    pub(crate) fn see(&mut self, cell: usize, number: u8) {
        self.field.open(cell, number);
    }

    pub(crate) fn has_seen(&self, cell: usize) -> bool {
        self.field.facts(cell).fact == Fact::Number
    }

    pub(crate) fn unseen_around(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let facts = self.field.facts(cell);
        self.field.around(cell, facts.on_board & !facts.numbers)
    }

    /// Puts in `cells`, row by row, all the safe cells that the level can prove and has not
    /// handed out before. `None` if no layout explains the numbers seen.
    pub(crate) fn all_safe_cells(&mut self, cells: &mut Vec<usize>) -> Option<()> {
        self.solver.weigh(&mut self.field).ok()?;
        cells.extend(std::iter::from_fn(|| self.next_safe_cell()));
        cells.sort_unstable();
        Some(())
    }

    /// Uses the cheapest reasoning that finds a safe cell, and guesses only when none does.
    /// `None` if no layout explains the numbers seen.
    pub(crate) fn next(&mut self) -> Option<Step> {
        rules::apply_basic(&mut self.field).ok()?;
        if let Some(cell) = self.next_safe_cell() {
            return Some(Step::Safe(cell));
        }
        self.solver.weigh(&mut self.field).ok()?;
        self.next_safe_cell().map(Step::Safe).or_else(|| self.guess())
    }

    /// The step to take when [`Player::all_safe_cells`] has just found none.
    pub(crate) fn guess(&mut self) -> Option<Step> {
        let guess = self.solver.guess(&mut self.field).ok()?;
        self.guessed_at = self.field.moment();
        Some(guess.map_or(Step::Finished, Step::Guess))
    }

    fn next_safe_cell(&mut self) -> Option<usize> {
        self.field.changes_since(self.handed_out).map(|(cell, _)| cell).find(|&cell| {
            self.handed_out += 1;
            self.field.facts(cell).fact == Fact::Safe
        })
    }
}

/// These methods let tuning look at how a guess was made.
impl Player<'_> {
    /// The candidates for the guess that was just made, best first.
    pub(crate) fn ratings(&mut self, guess: Guess) -> &[RatedGuess] {
        let Solver { engine, chances, guesser, .. } = &mut *self.solver;
        if guesser.ratings.is_empty() && chances.exact {
            guesser.rate(&mut self.field, engine, chances, guess.cell);
        }
        &guesser.ratings
    }

    /// The regions of the position after a guess has been seen, as look-ahead judged them.
    /// `None` if the position is too tangled.
    pub(crate) fn features(&mut self) -> Option<Vec<Features>> {
        self.solver.weigh(&mut self.field).ok()?;
        let (field, chances) = (&self.field, &self.solver.chances);
        let mut regions = Regions::default();
        let regions = chances.exact.then(|| regions.find(field, chances, self.guessed_at))?;
        Some(regions.iter().map(|region| Features::of(field, chances, region)).collect())
    }

    pub(crate) fn book_name(&self) -> Option<String> {
        book_name(&self.field)
    }
}
