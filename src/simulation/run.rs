//! Many games on all threads, by one contestant or by two.

use std::ops::Range;
use std::sync::Mutex;

use cpu_time::ThreadTime;
use itertools::Itertools;

use super::GameSettings;
use super::play::clicks_to_win;
use super::report::{Conditions, Report};
use super::score::Results;
use crate::error::{Error, Result};
use crate::game::Layout;
use crate::solver::{Level, Patterns, Solver, Style};

/// A thread takes this many games at once, so that the clock is seldom read.
const BATCH: usize = 16;

/// A way of playing, whose results are counted.
#[derive(Clone, Copy)]
pub(crate) struct Contestant {
    pub level: Level,
    pub style: Style,
}

/// Where the games of a [`Run`] come from.
pub(crate) enum Layouts {
    /// `games` random layouts of a seed, from game number `from` on.
    Dealt {
        seed: u64,
        from: u64,
        games: u64,
    },
    /// Every layout that the first click allows.
    All,
    Given(Vec<Layout>),
}

/// All that describes one simulation. The command and the library's `simulate` both fill one in,
/// and [`Run::play`] turns it into a [`Report`].
pub(crate) struct Run {
    pub settings: GameSettings,
    pub layouts: Layouts,
    pub contestant: Contestant,
    /// It plays the same games, and is compared game by game.
    pub rival: Option<Contestant>,
    pub patterns: Patterns,
    /// `None` for one on each core.
    pub threads: Option<usize>,
}

impl Run {
    /// The numbers of the games to play.
    pub(crate) fn games(&self) -> Result<Range<u64>> {
        match self.layouts {
            Layouts::Dealt { games: 0, .. } => Err(Error::bad_input("there is no game to play")),
            Layouts::Dealt { from, games, .. } => {
                let end = from.checked_add(games).ok_or_else(|| {
                    let last = u64::MAX - 1;
                    Error::bad_input(format!(
                        "--from and --games go past game {last}, the last of a seed"
                    ))
                })?;
                Ok(from..end)
            }
            Layouts::All => Ok(0..self.settings.layout_count()?),
            Layouts::Given(ref layouts) => Ok(0..layouts.len() as u64),
        }
    }

    /// `played` is told how many more games are done.
    pub(crate) fn play(&self, played: impl Fn(u64) + Sync) -> Result<Report> {
        let (settings, games) = (self.settings, self.games()?);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .build()
            .map_err(|cause| {
            Error::bad_input(format!("the threads cannot be started: {cause}"))
        })?;
        let (seed, layouts): (_, Box<dyn Iterator<Item = Layout> + Send>) = match &self.layouts {
            &Layouts::Dealt { seed, .. } => {
                (Some(seed), Box::new(settings.deals(seed, games.clone())))
            }
            Layouts::All => (None, Box::new(settings.all_layouts())),
            Layouts::Given(layouts) => (None, Box::new(layouts.iter().cloned())),
        };
        let layouts = Mutex::new(layouts);
        let next_batch = || -> Option<Vec<Layout>> {
            let batch = layouts.lock().ok()?.by_ref().take(BATCH).collect_vec();
            (!batch.is_empty()).then_some(batch)
        };
        let by_thread = pool.broadcast(|_| {
            let solver = |side: Contestant| {
                (Solver::new(side.level).with_patterns(self.patterns.clone()), side.style)
            };
            let mut sides =
                [self.contestant].into_iter().chain(self.rival).map(solver).collect_vec();
            std::iter::from_fn(next_batch).try_fold(Results::default(), |sum, batch| {
                let results = self.play_batch(&mut sides, &batch)?;
                played(results.games);
                Ok::<_, Error>(sum + results)
            })
        });
        let results = by_thread.into_iter().fold_ok(Results::default(), |sum, more| sum + more)?;
        let conditions = Conditions {
            board: settings.setup.to_string(),
            rule: settings.rule,
            first: settings.setup.size.position(settings.first),
            contestant: self.contestant.into(),
            seed,
            rules: self.patterns.names(),
        };
        let ranges = vec![[games.start, games.end]];
        Ok(Report::new(conditions, self.rival.map(Into::into), ranges, results))
    }

    fn play_batch(&self, sides: &mut [(Solver, Style)], batch: &[Layout]) -> Result<Results> {
        let mut results = Results { games: batch.len() as u64, ..Results::default() };
        let mut won = [0u32; 2];
        for (side, (solver, style)) in sides.iter_mut().enumerate() {
            let start = ThreadTime::now();
            for (game, layout) in batch.iter().enumerate() {
                if let Some(clicks) = clicks_to_win(self.settings, solver, *style, layout)? {
                    won[side] |= 1 << game;
                    let three_bv = layout.three_bv(self.settings.setup.size);
                    results.efficiency[side].record(three_bv as f64 / clicks as f64);
                }
            }
            results.cpu_seconds[side] = start.elapsed().as_secs_f64();
        }
        results.wins = won.map(|games| u64::from(games.count_ones()));
        results.won_by_both = u64::from((won[0] & won[1]).count_ones());
        Ok(results)
    }
}
