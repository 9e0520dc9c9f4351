//! `minesight simulate`.

use clap::{Args, value_parser};
use cpu_time::ProcessTime;
use indicatif::ProgressBar;
use serde_json::json;

use super::arguments::{LevelArgument, RULES, one_of};
use super::output::Output;
use crate::board::{Position, Rule, Setup};
use crate::error::{Error, Result};
use crate::simulation::Simulation;
use crate::solver::SolveOptions;

#[derive(Args)]
pub(super) struct Arguments {
    /// COLUMNSxROWS/MINES, or beginner, intermediate or expert
    #[arg(long, default_value = "30x16/99")]
    board: Setup,
    /// The first click is safe (classic), or so are its neighbours (modern)
    #[arg(long, value_parser = one_of(RULES), default_value = "classic")]
    rule: Rule,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Game i of a seed is the same everywhere
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    level: LevelArgument,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The first click [default: the solver's choice]
    #[arg(long, value_name = "COLUMN,ROW", value_parser = position)]
    first: Option<Position>,
    /// Play every layout of a small board once
    #[arg(long, conflicts_with_all = ["games", "seed"])]
    all_layouts: bool,
}

fn position(text: &str) -> Result<Position> {
    let parse = |(column, row): (&str, &str)| {
        Some(Position::new(column.trim().parse().ok()?, row.trim().parse().ok()?))
    };
    text.split_once(',')
        .and_then(parse)
        .ok_or_else(|| Error::bad_input("expected COLUMN,ROW, counted from 0"))
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let &Arguments { board, rule, seed, all_layouts, .. } = arguments;
    let outside =
        |first| Error::bad_input(format!("--first {first} is outside the {} board", board.size));
    let first = arguments
        .first
        .map(|first| board.size.index(first).ok_or_else(|| outside(first)))
        .transpose()?;
    let options = SolveOptions { level: arguments.level.level, rule, ..SolveOptions::default() };
    let simulation = Simulation::new(board, options, first)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build()
        .map_err(|cause| Error::bad_input(format!("the threads cannot be started: {cause}")))?;

    let games = if all_layouts { simulation.layout_count()? } else { arguments.games };
    let progress = ProgressBar::new(games);
    let played = || progress.inc(1);
    let start = ProcessTime::now();
    let score = pool.install(|| {
        if all_layouts {
            simulation.run_all_layouts(played)
        } else {
            simulation.run(seed, games, played)
        }
    });
    progress.finish_and_clear();
    let score = score?;
    let cpu_ms = start.elapsed().as_secs_f64() * 1000.0 / games as f64;
    // Every layout once is no sample.
    let [low, high] = if all_layouts { [score.rate(); 2] } else { score.interval() };
    let json = json!({
        "games": score.games, "wins": score.wins, "win_rate": score.rate(),
        "ci95": [low, high], "cpu_ms_per_game": cpu_ms,
    });
    output.result(&json, || {
        let (rate, low, high) = (score.rate() * 100.0, low * 100.0, high * 100.0);
        let interval = if all_layouts {
            "every layout".to_owned()
        } else {
            format!("95% interval {low:.2}% to {high:.2}%")
        };
        format!(
            "{board}: won {} of {games}, {rate:.2}% ({interval}), {cpu_ms:.3} CPU ms a game",
            score.wins
        )
    })
}
