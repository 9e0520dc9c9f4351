//! Which cell to open when none is certain.

mod book;
mod coin_flips;
mod effort;
mod endgame;
mod features;
mod first_click;
mod layouts;
mod lookahead;
pub(crate) mod network;
mod prospect;
mod regions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::engine::{Census, Engine};
use super::field::{Fact, Field};
use book::Book;
pub(crate) use book::book_line;
pub(super) use book::name as book_name;
use coin_flips::unavoidable;
pub(crate) use effort::Effort;
pub(crate) use features::{Features, INPUTS};
pub(super) use first_click::first_click;
use layouts::Area;
pub(crate) use lookahead::Appraisal;
use lookahead::Lookahead;
use network::Network;
use prospect::{Prospect, shortlist};
pub(super) use regions::Regions;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    pub cell: usize,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Basis {
    /// Its risk and its neighbourhood, with no look-ahead.
    Glance,
    Book,
    /// It is safe or in a 50/50, or the best cell of an area that nothing else can help with.
    Unavoidable,
    /// A search to the end, which found this chance to win.
    Endgame(f64),
    Lookahead,
}

pub(super) struct Guesser {
    pub effort: Effort,
    lookahead: Lookahead,
    book: Book,
    prospects: Vec<Prospect>,
    /// Best first, if the last guess took any look-ahead.
    pub appraisals: Vec<Appraisal>,
}

impl Guesser {
    pub(super) fn new(effort: Effort, network: Arc<Network>) -> Self {
        let (lookahead, book) = (Lookahead::new(network), Book::default());
        Self { effort, lookahead, book, prospects: Vec::new(), appraisals: Vec::new() }
    }

    /// `census` must be the engine's last survey, and have found no certain cell.
    /// `None` when no cell is unknown.
    pub(super) fn choose(
        &mut self,
        field: &mut Field,
        engine: &mut Engine,
        census: &Census,
    ) -> Option<Guess> {
        self.appraisals.clear();
        if !census.exact {
            shortlist(field, census, 1, &mut self.prospects);
            return Some(Guess { cell: self.prospects.first()?.cell, basis: Basis::Glance });
        }
        let name = book::name(field).filter(|_| self.effort.uses_book);
        if let Some(guess) = name.as_ref().and_then(|name| self.book.find(name, field.size())) {
            return Some(guess);
        }
        let guess = self.think(field, engine, census)?;
        if let Some(name) = name {
            self.book.remember(name, guess);
        }
        Some(guess)
    }

    fn think(&mut self, field: &mut Field, engine: &mut Engine, census: &Census) -> Option<Guess> {
        if let Some(cell) =
            unavoidable(field, census).or_else(|| self.in_sealed_area(field, census))
        {
            return Some(Guess { cell, basis: Basis::Unavoidable });
        }
        if let Some(perfect) = self.endgame(field, census) {
            return Some(Guess { cell: perfect.cell, basis: Basis::Endgame(perfect.chance) });
        }
        shortlist(field, census, self.effort.candidates, &mut self.prospects);
        let cells = self.prospects.iter().map(|prospect| prospect.cell);
        let mut search = self.lookahead.search(engine, field, &self.effort);
        search.rank(census, cells, &mut self.appraisals);
        Some(match self.appraisals.first() {
            Some(best) => Guess { cell: best.cell, basis: Basis::Lookahead },
            None => Guess { cell: self.prospects.first()?.cell, basis: Basis::Glance },
        })
    }

    /// Looks ahead from one cell alone.
    pub(super) fn appraise(
        &mut self,
        field: &mut Field,
        engine: &mut Engine,
        census: &Census,
        cell: usize,
    ) {
        let mut search = self.lookahead.search(engine, field, &self.effort);
        search.rank(census, std::iter::once(cell), &mut self.appraisals);
    }

    fn in_sealed_area(&self, field: &Field, census: &Census) -> Option<usize> {
        let sealed = census.parts.iter().filter(|part| coin_flips::is_sealed(field, census, part));
        let (part, (mines, layouts)) = sealed
            .filter_map(|part| Some((part, part.fixed?)))
            .min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))?;
        if layouts > self.effort.endgame_layouts {
            return None;
        }
        Some(self.search_area(field, census.cells_of(part).collect(), mines)?.cell)
    }

    fn endgame(&self, field: &Field, census: &Census) -> Option<endgame::Perfect> {
        if census.layouts.to_f64() > self.effort.endgame_layouts + 0.5 {
            return None;
        }
        let frontier = census.groups.iter().flat_map(|group| group.cells);
        let interior = field.cells_where(|spot| spot.fact == Fact::Unknown && spot.numbers == 0);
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
