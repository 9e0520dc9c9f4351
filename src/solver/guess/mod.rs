//! Which cell to open when none is certain.

mod book;
mod candidate;
mod coin_flips;
mod effort;
mod endgame;
mod features;
mod first_click;
mod layouts;
mod lookahead;
pub(crate) mod network;
mod regions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::engine::{Chances, Engine};
use super::field::{Fact, Field};
use book::Book;
pub(crate) use book::book_line;
pub(super) use book::name as book_name;
use candidate::{Candidate, shortlist};
use coin_flips::unavoidable;
pub(crate) use effort::Effort;
pub(crate) use features::{Features, INPUTS};
pub(super) use first_click::first_click;
use layouts::Area;
use lookahead::Lookahead;
pub(crate) use lookahead::RatedGuess;
use network::Network;
pub(super) use regions::Regions;

/// A cell to open without proof, and how it was chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    pub cell: usize,
    pub basis: Basis,
}

/// The method that chose a guess.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Basis {
    /// Its risk and its neighbourhood, with no look-ahead.
    Heuristic,
    Book,
    /// It is safe or in a 50/50, or the best cell of an area that nothing else can help with.
    Unavoidable,
    /// A search to the end, which found this chance to win.
    Endgame(f64),
    Lookahead,
}

/// Picks a guess for the solver. It tries the book, 50/50s, sealed areas, the endgame search and
/// look-ahead, in that order, and takes the first that applies.
pub(super) struct Guesser {
    pub effort: Effort,
    lookahead: Lookahead,
    book: Book,
    candidates: Vec<Candidate>,
    /// The cells that look-ahead rated for the last guess, best first.
    pub ratings: Vec<RatedGuess>,
}

impl Guesser {
    pub(super) fn new(effort: Effort, network: Arc<Network>) -> Self {
        let (lookahead, book) = (Lookahead::new(network), Book::default());
        Self { effort, lookahead, book, candidates: Vec::new(), ratings: Vec::new() }
    }

    /// `chances` must be the engine's last analysis, and have found no certain cell.
    /// `None` when no cell is unknown.
    pub(super) fn choose(
        &mut self,
        field: &mut Field,
        engine: &mut Engine,
        chances: &Chances,
    ) -> Option<Guess> {
        self.ratings.clear();
        if !chances.exact {
            shortlist(field, chances, 1, &mut self.candidates);
            return Some(Guess { cell: self.candidates.first()?.cell, basis: Basis::Heuristic });
        }
        let name = book::name(field).filter(|_| self.effort.uses_book);
        if let Some(guess) = name.as_ref().and_then(|name| self.book.find(name, field.size())) {
            return Some(guess);
        }
        let guess = self.think(field, engine, chances)?;
        if let Some(name) = name {
            self.book.remember(name, guess);
        }
        Some(guess)
    }

    fn think(
        &mut self,
        field: &mut Field,
        engine: &mut Engine,
        chances: &Chances,
    ) -> Option<Guess> {
        if let Some(cell) =
            unavoidable(field, chances).or_else(|| self.in_sealed_area(field, chances))
        {
            return Some(Guess { cell, basis: Basis::Unavoidable });
        }
        if let Some(perfect) = self.endgame(field, chances) {
            return Some(Guess { cell: perfect.cell, basis: Basis::Endgame(perfect.chance) });
        }
        shortlist(field, chances, self.effort.candidates, &mut self.candidates);
        let cells = self.candidates.iter().map(|candidate| candidate.cell);
        let mut search = self.lookahead.search(engine, field, &self.effort);
        search.rank(chances, cells, &mut self.ratings);
        Some(match self.ratings.first() {
            Some(best) => Guess { cell: best.cell, basis: Basis::Lookahead },
            None => Guess { cell: self.candidates.first()?.cell, basis: Basis::Heuristic },
        })
    }

    /// Looks ahead from one cell alone.
    pub(super) fn rate(
        &mut self,
        field: &mut Field,
        engine: &mut Engine,
        chances: &Chances,
        cell: usize,
    ) {
        let mut search = self.lookahead.search(engine, field, &self.effort);
        search.rank(chances, std::iter::once(cell), &mut self.ratings);
    }

    fn in_sealed_area(&self, field: &Field, chances: &Chances) -> Option<usize> {
        let sealed =
            chances.parts.iter().filter(|part| coin_flips::is_sealed(field, chances, part));
        let (part, (mines, layouts)) = sealed
            .filter_map(|part| Some((part, part.fixed?)))
            .min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
        if layouts > self.effort.endgame_layouts {
            return None;
        }
        Some(self.search_area(field, chances.cells_of(part).collect(), mines)?.cell)
    }

    fn endgame(&self, field: &Field, chances: &Chances) -> Option<endgame::Perfect> {
        if chances.layouts.to_f64() > self.effort.endgame_layouts + 0.5 {
            return None;
        }
        let frontier = chances.groups.iter().flat_map(|group| group.cells);
        let interior = field.cells_where(|facts| facts.fact == Fact::Unknown && facts.numbers == 0);
        self.search_area(field, frontier.chain(interior).collect(), field.mines_left().ok()??)
    }

    fn search_area(
        &self,
        field: &Field,
        cells: Vec<usize>,
        mines: usize,
    ) -> Option<endgame::Perfect> {
        let work = self.effort.endgame_work;
        endgame::solve(&Area::list(field, cells, mines, work)?, work)
    }
}
