//! `minesight play`.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::{Args, value_parser};

use super::arguments::{LevelArgument, MinesArgument, SightArguments, one_of};
use super::output::{Output, say};
use super::stage::Stage;
use crate::bot::{self, Observer, PlayOptions, Search, Style};
use crate::desktop::{Launched, Privacy};
use crate::error::{Error, ErrorKind, Result};
use crate::profile::Profiles;
use crate::recording::Recorder;

const STYLES: &[(&str, Style)] =
    &[("open", Style::Open), ("flag", Style::Flag), ("chord", Style::Chord)];

/// What `play` and `demo` both say about the playing.
#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command line")]
pub(super) struct BotArguments {
    /// Games to play. The one on the screen is the first, unless it is over
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..).map(|n| n as usize))]
    games: usize,
    /// Left clicks only, flag every mine, or flag and chord
    #[arg(long, value_parser = one_of(STYLES), default_value = "open")]
    style: Style,
    #[command(flatten)]
    level: LevelArgument,
    /// Where nothing is certain, ask the user to open a cell. Without a terminal, end as stuck
    #[arg(long)]
    no_guess: bool,
    /// Wait before each click, to watch
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay: u32,
    /// Keep the game's pictures, readings and moves in this folder, for `replay`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Replace the recording that is in that folder
    #[arg(long, requires = "record")]
    force: bool,
    /// Linux: run the game unseen, on a private display (Xvfb)
    #[arg(long)]
    headless: bool,
    /// Linux: run the game on a private display in a window (Xephyr), and keep your mouse
    #[arg(long, conflicts_with = "headless")]
    nested: bool,
}

impl BotArguments {
    pub(super) fn privacy(&self) -> Option<Privacy> {
        self.headless.then_some(Privacy::Headless).or(self.nested.then_some(Privacy::Nested))
    }

    /// Fails before anything is started if the games could not be recorded.
    pub(super) fn check_recording(&self) -> Result<()> {
        self.record.as_ref().map_or(Ok(()), |folder| Recorder::check_folder(folder, self.force))
    }

    /// Runs `play` with `observer`, behind a recorder if one is wanted.
    pub(super) fn observed(
        &self,
        observer: &mut dyn Observer,
        play: impl FnOnce(&mut dyn Observer) -> Result<()>,
    ) -> Result<()> {
        match &self.record {
            Some(folder) => play(&mut Recorder::new(folder, observer)),
            None => play(observer),
        }
    }

    pub(super) fn options(&self) -> PlayOptions {
        PlayOptions {
            games: self.games,
            level: self.level.level,
            style: self.style,
            may_guess: !self.no_guess,
            delay: Duration::from_millis(self.delay.into()),
            ..PlayOptions::default()
        }
    }
}

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sight: SightArguments,
    /// Start this command, or the profile's own, unless the game is running
    #[arg(long, value_name = "COMMAND", num_args = 0..=1, default_missing_value = "")]
    launch: Option<String>,
    #[command(flatten)]
    total: MinesArgument,
    #[command(flatten)]
    bot: BotArguments,
    /// Show the first clicks, and send none
    #[arg(long)]
    dry_run: bool,
    /// Answer every question with yes. This version asks none
    #[arg(long = "yes")]
    _yes: bool,
}

fn launch_words(command: &str, arguments: &Arguments, profiles: &Profiles) -> Result<Vec<String>> {
    let words = shell_words::split(command)
        .map_err(|cause| Error::bad_input(cause.to_string()).at("--launch"))?;
    let own = arguments.sight.profile.as_ref().map(|_| &profiles.all()[0]);
    match own {
        _ if !words.is_empty() => Ok(words),
        Some(profile) if !profile.behaviour.launch.is_empty() => {
            Ok(profile.behaviour.launch.clone())
        }
        Some(profile) => Err(Error::bad_input(format!(
            "the profile `{}` has no launch command on this system",
            profile.name
        ))
        .with_help("give one: --launch \"COMMAND\"")),
        None => Err(Error::bad_input("--launch does not know which game to start").with_help(
            "give a command, as in --launch \"sgt-mines 30x16n99\", or add --profile NAME",
        )),
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let profiles = arguments.sight.profiles()?;
    let launch = arguments
        .launch
        .as_deref()
        .map(|command| launch_words(command, arguments, &profiles))
        .transpose()?;
    if arguments.bot.privacy().is_some() && launch.is_none() {
        return Err(Error::bad_input(
            "a private display starts empty, so --headless and --nested need --launch",
        ));
    }
    arguments.bot.check_recording()?;
    let mut stage = Stage::open(arguments.bot.privacy(), (0, 0))?;
    let region = arguments.sight.region_on(&*stage.desk.screen)?;
    let search = Search { profiles: profiles.all(), region, process: None };
    let on_screen = if arguments.dry_run {
        search.look(&mut stage.desk)
    } else {
        search.bring_up(&mut stage.desk)
    };
    let target = match (on_screen, launch) {
        (Err(error), Some(words)) if error.kind() == ErrorKind::NoBoard => {
            say(format_args!("starting: {}", shell_words::join(&words)));
            let game = Launched::start(words[0].as_ref(), &words[1..], Stdio::null())?;
            stage.wait_for_board(game, &words[0], &search)?
        }
        (found, _) => found?,
    };
    let options = PlayOptions {
        mines: arguments.total.mines,
        dry_run: arguments.dry_run,
        ..arguments.bot.options()
    };
    let mut narrator = stage.narrator(output, options);
    let played = arguments.bot.observed(&mut narrator, |observer| {
        bot::play(&mut stage.desk, &search, target, &options, observer)
    });
    narrator.finish(played)
}
