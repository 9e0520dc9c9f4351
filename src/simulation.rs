//! Many games without a screen, and their statistics.

use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelBridge, ParallelIterator};

use crate::board::{Board, Rule, Setup, State};
use crate::error::{Error, Result};
use crate::game::{Dealer, Game, Layout, mine_places};
use crate::solver::{self, SolveOptions, Step};

/// More layouts than this would take hours.
const MAX_LAYOUTS: u64 = 100_000_000;

pub(crate) struct Simulation {
    setup: Setup,
    options: SolveOptions,
    first: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    pub games: u64,
    pub wins: u64,
}

impl Score {
    pub(crate) fn rate(self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// Wilson's 95% interval, which stays sound for few games and for rates near 0 and 1.
    pub(crate) fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let (games, rate) = (self.games as f64, self.rate());
        let centre = rate + Z * Z / (2.0 * games);
        let spread = Z * (rate * (1.0 - rate) / games + Z * Z / (4.0 * games * games)).sqrt();
        [centre - spread, centre + spread]
            .map(|bound| (bound / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
    }
}

impl Simulation {
    /// Without a `first` cell, the solver picks the first click.
    pub(crate) fn new(setup: Setup, options: SolveOptions, first: Option<usize>) -> Result<Self> {
        let fresh = Board::covered(setup.size, Some(setup.mines));
        let best = solver::solve(&fresh, &options)?.best.and_then(|cell| setup.size.index(cell));
        let first = first.or(best).unwrap_or_default();
        let opening = setup.size.neighbours(first).count() + 1;
        if options.rule == Rule::Modern && setup.mines + opening > setup.size.area() {
            let message =
                format!("{setup} has no room for the {opening} clear cells of the modern rule");
            return Err(Error::bad_input(message).with_help("use fewer mines, or --rule classic"));
        }
        Ok(Self { setup, options, first })
    }

    /// Plays games `0..games` of `seed` on the current thread pool. `played` is called after each.
    pub(crate) fn run(&self, seed: u64, games: u64, played: impl Fn() + Sync) -> Result<Score> {
        let deal = |game| Dealer::new(seed, game).deal(self.setup, self.options.rule, self.first);
        self.score((0..games).into_par_iter().map(deal), played)
    }

    pub(crate) fn layout_count(&self) -> Result<u64> {
        let places = mine_places(self.setup, self.options.rule, self.first).len() as u64;
        let chosen = (self.setup.mines as u64).min(places - self.setup.mines as u64);
        let grow = |ways: u64, taken| {
            Some(ways * (places - taken) / (taken + 1)).filter(|&n| n <= MAX_LAYOUTS)
        };
        (0..chosen).try_fold(1, grow).ok_or_else(|| {
            Error::bad_input(format!("{} has more than 100 million layouts", self.setup))
                .with_help("use a smaller board, or sample this one with --games")
        })
    }

    /// Plays every layout that the first click allows, once.
    pub(crate) fn run_all_layouts(&self, played: impl Fn() + Sync) -> Result<Score> {
        let places = mine_places(self.setup, self.options.rule, self.first);
        let choices = places.into_iter().combinations(self.setup.mines).par_bridge();
        self.score(choices.map(|mines| Layout::new(self.setup.size, &mines)), played)
    }

    fn score(
        &self,
        layouts: impl ParallelIterator<Item = Layout>,
        played: impl Fn() + Sync,
    ) -> Result<Score> {
        layouts
            .map(|layout| {
                let won = self.play(layout, true)? == State::Won;
                played();
                Ok(Score { games: 1, wins: u64::from(won) })
            })
            .try_reduce(Score::default, |a, b| {
                Ok(Score { games: a.games + b.games, wins: a.wins + b.wins })
            })
    }

    /// The solver sees only what a player sees.
    fn play(&self, layout: Layout, may_guess: bool) -> Result<State> {
        let mut game = Game::on(self.setup, layout);
        game.open(self.first);
        while game.state() == State::Playing {
            match solver::next_step(game.seen(), &self.options)? {
                Step::Safe(cells) => cells.into_iter().for_each(|cell| game.open(cell)),
                Step::Guess(cell) if may_guess => game.open(cell),
                Step::Guess(_) | Step::Finished => break,
            }
        }
        Ok(game.state())
    }
}

/// Whether logic alone clears `layout` after a first click on `first`.
pub(crate) fn needs_no_guess(setup: Setup, layout: &Layout, first: usize) -> bool {
    let simulation = Simulation { setup, options: SolveOptions::default(), first };
    simulation.play(layout.clone(), false).is_ok_and(|state| state == State::Won)
}
