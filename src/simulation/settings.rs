//! Which layouts a simulation deals.

use std::ops::Range;

use itertools::Itertools;

use crate::board::{Board, Rule, Setup};
use crate::error::{Error, Result};
use crate::game::{Dealer, Layout, mine_places};
use crate::solver::{Level, Solver};

/// More layouts than this would take hours.
const MAX_LAYOUTS: u64 = 100_000_000;

/// The board, the rule and the first click: all that decides which layouts can be dealt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameSettings {
    pub setup: Setup,
    pub rule: Rule,
    pub first: usize,
}

impl GameSettings {
    /// Without a `first` cell, `level` picks the first click.
    pub(crate) fn new(
        setup: Setup,
        rule: Rule,
        first: Option<usize>,
        level: Level,
    ) -> Result<Self> {
        let fresh = Board::covered(setup.size, Some(setup.mines));
        let first = if let Some(first) = first {
            first
        } else {
            let best = Solver::new(level).solve(&fresh, rule, false)?.best;
            best.and_then(|cell| setup.size.index(cell)).unwrap_or_default()
        };
        let opening = setup.size.neighbours(first).count() + 1;
        if rule == Rule::Modern && setup.mines + opening > setup.size.area() {
            let message =
                format!("{setup} has no room for the {opening} clear cells of the modern rule");
            return Err(Error::bad_input(message).with_help("use fewer mines, or --rule classic"));
        }
        Ok(Self { setup, rule, first })
    }

    pub(super) fn classic(setup: Setup, first: usize) -> Self {
        Self { setup, rule: Rule::Classic, first }
    }

    pub(crate) fn deal(self, seed: u64, game: u64) -> Layout {
        Dealer::new(seed, game).deal(self.setup, self.rule, self.first)
    }

    /// The layouts of some games of a seed.
    pub(crate) fn deals(self, seed: u64, games: Range<u64>) -> impl Iterator<Item = Layout> {
        games.map(move |game| self.deal(seed, game))
    }

    pub(crate) fn layout_count(self) -> Result<u64> {
        let places = mine_places(self.setup, self.rule, self.first).len() as u64;
        let chosen = (self.setup.mines as u64).min(places - self.setup.mines as u64);
        let grow = |ways: u64, taken| {
            Some(ways * (places - taken) / (taken + 1)).filter(|&n| n <= MAX_LAYOUTS)
        };
        (0..chosen).try_fold(1, grow).ok_or_else(|| {
            Error::bad_input(format!("{} has more than 100 million layouts", self.setup))
                .with_help("use a smaller board, or sample this one with --games")
        })
    }

    /// Every layout that the first click allows, once.
    pub(crate) fn all_layouts(self) -> impl Iterator<Item = Layout> {
        let places = mine_places(self.setup, self.rule, self.first);
        let choices = places.into_iter().combinations(self.setup.mines);
        choices.map(move |mines| Layout::new(self.setup.size, &mines))
    }
}
