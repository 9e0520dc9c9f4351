//! `minesight tune`: makes the solver's data files again.

use std::fmt::Write as _;
use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use itertools::Itertools;

use super::arguments::ForceArgument;
use super::output::say;
use crate::board::{Rule, Setup};
use crate::error::Result;
use crate::files::{FileKind, write_whole};
use crate::simulation::{GameSettings, tuning};
use crate::solver::Level;

/// A position is in the book if this share of all games reaches it.
const BOOK_SHARE: f64 = 0.002;
const TUNED: FileKind = FileKind {
    name: "a result of `minesight tune`",
    begins: |start| start.starts_with(b"# Made by `minesight tune"),
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    force: ForceArgument,
}

#[derive(Subcommand)]
enum What {
    /// Learn the weights that judge a guess, from nothing, by self-play
    Weights {
        out: PathBuf,
        /// Rounds of play and fitting
        #[arg(long, default_value_t = 36, value_parser = value_parser!(u64).range(1..=1000))]
        rounds: u64,
        /// Games in the last round. Earlier rounds have fewer
        #[arg(long, default_value_t = 90_000, value_parser = value_parser!(u64).range(1..=10_000_000))]
        games: u64,
    },
    /// Learn the weights with which the efficient style picks its clicks, by self-play
    Clicks {
        out: PathBuf,
        /// Games to learn from
        #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
        games: u64,
    },
    /// Search the commonest early positions, with the weights of this build
    Book {
        out: PathBuf,
        /// The boards to cover
        #[arg(long, default_values = ["30x16/99", "16x16/40", "9x9/10"])]
        board: Vec<Setup>,
    },
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (What::Weights { out, .. } | What::Clicks { out, .. } | What::Book { out, .. }) =
        &arguments.what;
    arguments.force.guard(None).check(out, TUNED)?;
    match &arguments.what {
        What::Weights { out, rounds, games } => {
            write_whole(out, weights(*rounds, *games).as_bytes())
        }
        What::Clicks { out, games } => write_whole(out, clicks(*games).as_bytes()),
        What::Book { out, board } => write_whole(out, book(board)?.as_bytes()),
    }
}

fn weights(rounds: u64, games: u64) -> String {
    let mut round = 0;
    let mut network = tuning::train(rounds, games, |tuning::Round { examples, error }| {
        round += 1;
        say(format_args!("round {round} of {rounds}: {examples} positions, error {error:.4}"));
    });
    weights_file(&format!("weights --rounds {rounds} --games {games}"), network.weights_mut())
}

fn clicks(games: u64) -> String {
    let mut scorer = tuning::train_clicks(games, |played, efficiency| {
        say(format_args!("{played} of {games} games: efficiency {:.1}%", efficiency * 100.0));
    });
    weights_file(&format!("clicks --games {games}"), scorer.weights_mut())
}

fn weights_file<'a>(arguments: &str, weights: impl Iterator<Item = &'a mut f32>) -> String {
    let mut text = format!("# Made by `minesight tune {arguments}`.\n");
    for line in &weights.chunks(16) {
        let _ = writeln!(text, "{}", line.map(|weight| format!("{weight:.5}")).join(" "));
    }
    text
}

fn book(boards: &[Setup]) -> Result<String> {
    let mut text = String::from("# Made by `minesight tune book`.\n");
    // Under the modern rule, hardly two games reach the same position.
    for &setup in boards {
        let lines = tuning::book_lines(
            GameSettings::new(setup, Rule::Classic, None, Level::Best)?,
            BOOK_SHARE,
        );
        say(format_args!("{setup}: {} positions", lines.len()));
        text.extend(lines.into_iter().map(|line| line + "\n"));
    }
    Ok(text)
}
