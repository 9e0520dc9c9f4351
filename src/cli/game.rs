//! `minesight game`.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::arguments::{RULES, fresh_seed, one_of};
use super::output::{Output, say};
use crate::board::{Rule, Setup, State};
use crate::desktop::DesktopKind;
use crate::error::Result;
use crate::game::{Look, Table, TableOptions, open_layout};
use crate::simulation::needs_no_guess;
use crate::ui::{KEYS_HELP, MAX_SCALE, show_game};

const LOOKS: &[(&str, Look)] = &[("xp", Look::WindowsXp), ("98", Look::Windows98)];

/// What `game` and `demo` both say about the game.
#[derive(Args)]
pub(super) struct TableArguments {
    /// COLUMNSxROWS/MINES, or beginner, intermediate or expert
    #[arg(long, default_value = "30x16/99")]
    pub board: Setup,
    /// The same seed and first clicks give the same games [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The window's geometry
    #[arg(long, value_parser = one_of(LOOKS), default_value = "xp")]
    pub skin: Look,
    /// Screen pixels for each of the game's [default: the monitor's scale]
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(1..=i64::from(MAX_SCALE)))]
    pub scale: Option<i32>,
}

impl TableArguments {
    /// These arguments again, for a `game` in another process.
    pub(super) fn to_words(&self) -> Vec<String> {
        let skin = LOOKS
            .iter()
            .filter(|(_, look)| *look == self.skin)
            .map(|(name, _)| format!("--skin={name}"));
        let seed = self.seed.map(|seed| format!("--seed={seed}"));
        let scale = self.scale.map(|scale| format!("--scale={scale}"));
        skin.chain(seed).chain(scale).chain([format!("--board={}", self.board)]).collect()
    }
}

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    table: TableArguments,
    /// The first click is safe (classic), or so are its neighbours (modern)
    #[arg(long, value_parser = one_of(RULES), default_value = "classic")]
    rule: Rule,
    /// Deal boards that logic alone can clear, unless they are too full for that
    #[arg(long)]
    no_guess: bool,
    /// Play the layout in this .mbf file. Its first click is not protected
    #[arg(long, value_name = "FILE.mbf", conflicts_with_all = ["board", "seed", "rule", "no_guess"])]
    layout: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let given = arguments.layout.as_deref().map(open_layout).transpose()?;
    DesktopKind::check_windows()?;
    let TableArguments { board, seed, skin, scale } = arguments.table;
    let table = Table::new(TableOptions {
        setup: given.as_ref().map_or(board, |&(setup, _)| setup),
        rule: arguments.rule,
        seed: seed.unwrap_or_else(fresh_seed),
        look: skin,
        filter: arguments.no_guess.then_some(needs_no_guess),
    })
    .with_layout(given.map(|(_, layout)| layout));
    if stderr().is_terminal() {
        KEYS_HELP.lines().for_each(say);
    }
    show_game(table, scale, &mut |game| {
        let result = if game.result == State::Won { "won" } else { "lost" };
        output.result(&game, || {
            format!("{result} in {:.2} s, with {} clicks", game.seconds, game.clicks)
        })
    })
}
