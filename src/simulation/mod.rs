//! Many games without a screen, and their statistics.

mod score;
pub(crate) mod tuning;

use std::ops::Range;
use std::sync::Mutex;

use cpu_time::ThreadTime;
use itertools::Itertools;

use crate::board::{Board, Rule, Setup};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Dealer, Layout, mine_places};
use crate::solver::{Level, Patterns, Player, Solver, Step};
pub(crate) use score::{Results, Score};

/// More layouts than this would take hours.
const MAX_LAYOUTS: u64 = 100_000_000;
/// A thread takes this many games at once, so that the clock is seldom read.
const BATCH: usize = 16;

/// The board, the rule and the first click: all that decides which layouts can be dealt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub setup: Setup,
    pub rule: Rule,
    pub first: usize,
}

impl Terms {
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

    fn deal(self, seed: u64, game: u64) -> Layout {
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

    /// Plays each layout at one level or at two, on every thread of the current pool.
    /// `played` is told how many more games are done.
    pub(crate) fn play_all(
        self,
        levels: &[Level],
        patterns: &Patterns,
        layouts: impl Iterator<Item = Layout> + Send,
        played: impl Fn(u64) + Sync,
    ) -> Result<Results> {
        let layouts = Mutex::new(layouts);
        let next_batch = || -> Option<Vec<Layout>> {
            let batch = layouts.lock().ok()?.by_ref().take(BATCH).collect_vec();
            (!batch.is_empty()).then_some(batch)
        };
        let by_thread = rayon::broadcast(|_| {
            let mut solvers = levels
                .iter()
                .map(|&level| Solver::new(level).with_patterns(patterns.clone()))
                .collect_vec();
            std::iter::from_fn(next_batch).try_fold(Results::default(), |sum, batch| {
                let results = self.play_batch(&mut solvers, &batch)?;
                played(results.games);
                Ok(sum + results)
            })
        });
        by_thread.into_iter().fold_ok(Results::default(), |sum, results| sum + results)
    }

    fn play_batch(self, solvers: &mut [Solver], batch: &[Layout]) -> Result<Results> {
        let mut results = Results { games: batch.len() as u64, ..Results::default() };
        let mut won = [0u32; 2];
        for (side, solver) in solvers.iter_mut().enumerate() {
            let start = ThreadTime::now();
            for (game, layout) in batch.iter().enumerate() {
                won[side] |= u32::from(self.wins(solver, layout, true)?) << game;
            }
            results.cpu_seconds[side] = start.elapsed().as_secs_f64();
        }
        results.wins = won.map(|games| u64::from(games.count_ones()));
        results.won_by_both = u64::from((won[0] & won[1]).count_ones());
        Ok(results)
    }

    /// The solver sees only what a player sees: the numbers of the cells that it opens.
    fn wins(self, solver: &mut Solver, layout: &Layout, may_guess: bool) -> Result<bool> {
        let mut player = Player::new(solver, self.setup);
        let mut cell = self.first;
        for _ in 0..self.setup.size.area() - self.setup.mines {
            let Some(number) = layout.count(cell) else { return Ok(false) };
            player.see(cell, number);
            cell = match player.next().ok_or_else(solver_fault)? {
                Step::Safe(safe) if layout.count(safe).is_none() => return Err(solver_fault()),
                Step::Safe(safe) => safe,
                Step::Guess(guess) if may_guess => guess.cell,
                Step::Guess(_) => return Ok(false),
                Step::Finished => cell,
            };
        }
        Ok(true)
    }
}

fn solver_fault() -> Error {
    Error::new(ErrorKind::Contradiction, "the solver proved something false about a dealt game")
        .with_help("this is a bug: please report it with the command that you ran")
}

/// Whether logic alone clears `layout` after a first click on `first`.
pub(crate) fn needs_no_guess(setup: Setup, layout: &Layout, first: usize) -> bool {
    let terms = Terms { setup, rule: Rule::default(), first };
    terms.wins(&mut Solver::new(Level::Fast), layout, false).is_ok_and(|won| won)
}
