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
    /// Learn the network's weights from nothing, by self-play
    Weights {
        out: PathBuf,
        /// Rounds of play and fitting
        #[arg(long, default_value_t = 36, value_parser = value_parser!(u64).range(1..=1000))]
        rounds: u64,
        /// Games in the last round. Earlier rounds have fewer
        #[arg(long, default_value_t = 90_000, value_parser = value_parser!(u64).range(1..=10_000_000))]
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
    let (What::Weights { out, .. } | What::Book { out, .. }) = &arguments.what;
    arguments.force.guard(None).check(out, TUNED)?;
    match &arguments.what {
        What::Weights { out, rounds, games } => {
            write_whole(out, weights(*rounds, *games).as_bytes())
        }
        What::Book { out, board } => write_whole(out, book(board)?.as_bytes()),
    }
}

fn weights(rounds: u64, games: u64) -> String {
    let mut round = 0;
    let mut network = tuning::train(rounds, games, |tuning::Round { lessons, error }| {
        round += 1;
        say(format_args!("round {round} of {rounds}: {lessons} positions, error {error:.4}"));
    });
    let mut text =
        format!("# Made by `minesight tune weights --rounds {rounds} --games {games}`.\n");
    for line in &network.weights_mut().chunks(16) {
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
