//! Many games without a screen, and their statistics.
//!
//! A [`Run`] deals layouts by its [`GameSettings`], has the solver play each, and adds the
//! outcomes up to a [`Report`]. `tuning` plays such games to make the solver's data files.

mod play;
mod report;
mod run;
mod score;
mod settings;
pub(crate) mod tuning;

use crate::board::{Rule, Setup};
use crate::error::Result;
use crate::solver::{Level, Patterns, Style};
pub(crate) use play::efficient_clicks;
pub(crate) use play::needs_no_guess;
pub(crate) use report::Report;
pub(crate) use run::{Contestant, Layouts, Run};
pub(crate) use settings::GameSettings;

/// Options of [`simulate`]. Start from `SimulateOptions::default()` and set what you need.
/// The default is 10,000 classic expert games of seed 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The total of mines.
    pub mines: usize,
    /// What the game promises about the first click.
    pub rule: Rule,
    /// How hard the solver thinks.
    pub level: Level,
    /// Which kinds of click it uses.
    pub style: Style,
    /// How many games to play.
    pub games: u64,
    /// A seed deals the same layouts on every platform.
    pub seed: u64,
}

impl Default for SimulateOptions {
    fn default() -> Self {
        let Setup { size, mines } = Setup::EXPERT;
        let (rule, level, style) = Default::default();
        let (width, height) = (size.width, size.height);
        Self { width, height, mines, rule, level, style, games: 10_000, seed: 0 }
    }
}

/// What [`simulate`] measured. Rates are shares, so 1.0 is 100%.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulated {
    /// The games that were played.
    pub games: u64,
    /// The games that were won.
    pub wins: u64,
    /// The 95% interval of the win rate.
    pub win_rate_ci95: [f64; 2],
    /// The mean, over the won games, of the layout's 3BV divided by the clicks. `None` with no win.
    pub efficiency: Option<f64>,
    /// The 95% interval of the efficiency. `None` with fewer than two wins.
    pub efficiency_ci95: Option<[f64; 2]>,
}

/// Has the solver play random games, on one thread for each core.
///
/// ```
/// use minesight::{SimulateOptions, Style, simulate};
///
/// let mut options = SimulateOptions::default();
/// (options.width, options.height, options.mines) = (9, 9, 10);
/// options.style = Style::Efficient;
/// options.games = 200;
/// let result = simulate(&options)?;
/// assert!(result.wins > 160 && result.efficiency > Some(1.0));
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If `games` is 0, a side of the board is not from 1 to 256, or the mines leave no room for what
/// the rule promises.
pub fn simulate(options: &SimulateOptions) -> Result<Simulated> {
    let &SimulateOptions { width, height, mines, rule, level, style, games, seed } = options;
    let setup = format!("{width}x{height}/{mines}").parse()?;
    let run = Run {
        settings: GameSettings::new(setup, rule, None, level)?,
        layouts: Layouts::Dealt { seed, from: 0, games },
        contestant: Contestant { level, style },
        rival: None,
        patterns: Patterns::default(),
        threads: None,
    };
    Ok(run.play(|_| {})?.summary())
}
