//! `minesight simulate`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{LevelArgument, RULES, RulesArgument, one_of};
use super::output::Output;
use crate::board::{Position, Rule, Setup};
use crate::error::{Error, Result};
use crate::game::{Layout, open_layout};
use crate::simulation::{Contestant, GameSettings, Layouts, Report, Run};
use crate::solver::{Level, Style};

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
    /// The number of the first game, so that ranges of games can run apart
    #[arg(long, value_name = "I", default_value_t = 0)]
    from: u64,
    #[command(flatten)]
    level: LevelArgument,
    /// Which kinds of click to use. It decides the efficiency: the layout's 3BV over the clicks
    #[arg(long, value_parser = one_of(Style::NAMES), default_value = "open")]
    style: Style,
    /// Play the same games at this level too, and compare the two game by game
    #[arg(long, value_name = "LEVEL", value_parser = one_of(Level::NAMES))]
    against: Option<Level>,
    /// Play the same games in this style too, and compare the two game by game
    #[arg(long, value_name = "STYLE", value_parser = one_of(Style::NAMES))]
    against_style: Option<Style>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The first click [default: the solver's choice]
    #[arg(long, value_name = "COLUMN,ROW", value_parser = position)]
    first: Option<Position>,
    /// Play every layout of a small board once
    #[arg(long, conflicts_with_all = ["games", "seed", "from"])]
    all_layouts: bool,
    /// Play the layouts in these .mbf files once each. Their first click is not protected
    #[arg(long, value_name = "FILE.mbf", num_args = 1.., conflicts_with_all = ["board", "games", "seed", "from", "all_layouts"])]
    layout: Vec<PathBuf>,
    #[command(flatten)]
    rules: RulesArgument,
    /// Play nothing, and add up the --json results of separate ranges in these files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [
        "board", "rule", "games", "seed", "from", "level", "against", "first", "all_layouts", "layout", "rules",
        "style", "against_style",
    ])]
    sum: Vec<PathBuf>,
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
    let report =
        if arguments.sum.is_empty() { play(arguments)? } else { Report::sum(&arguments.sum)? };
    output.result(&report, || report.describe())
}

/// The board that the files share, and their layouts.
fn open_layouts(files: &[PathBuf]) -> Result<(Option<Setup>, Vec<Layout>)> {
    let (mut board, mut layouts) = (None, Vec::new());
    for file in files {
        let (setup, layout) = open_layout(file)?;
        let first = *board.get_or_insert(setup);
        if setup != first {
            let message = format!("this board is {setup}, and those before it are {first}");
            return Err(Error::bad_input(message).at(file.display()));
        }
        layouts.push(layout);
    }
    Ok((board, layouts))
}

fn play(arguments: &Arguments) -> Result<Report> {
    let (given_board, given) = open_layouts(&arguments.layout)?;
    let (board, patterns) = (given_board.unwrap_or(arguments.board), arguments.rules.load()?);
    let &Arguments { rule, seed, from, games, style, against, against_style, .. } = arguments;
    let level = arguments.level.level;
    let outside =
        |first| Error::bad_input(format!("--first {first} is outside the {} board", board.size));
    let first = arguments
        .first
        .map(|first| board.size.index(first).ok_or_else(|| outside(first)))
        .transpose()?;
    let run = Run {
        settings: GameSettings::new(board, rule, first, level)?,
        layouts: match (arguments.all_layouts, given.is_empty()) {
            (true, _) => Layouts::All,
            (false, true) => Layouts::Dealt { seed, from, games },
            (false, false) => Layouts::Given(given),
        },
        contestant: Contestant { level, style },
        rival: (against.is_some() || against_style.is_some()).then(|| Contestant {
            level: against.unwrap_or(level),
            style: against_style.unwrap_or(style),
        }),
        patterns,
        threads: arguments.threads.map(usize::from),
    };
    let games = run.games()?;
    let bar =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} games, {eta} left");
    let progress = ProgressBar::new(games.end - games.start)
        .with_style(bar.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let report = run.play(|games| progress.inc(games));
    progress.finish_and_clear();
    report
}
