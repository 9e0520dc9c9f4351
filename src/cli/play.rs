//! `minesight play`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::{Args, value_parser};

use super::arguments::{LevelArgument, MinesArgument, RulesArgument, SightArguments, one_of};
use super::live::{self, LaunchArgument, NewGameArgument, PrivacyArguments};
use super::narrator::Narrator;
use super::output::{Output, say};
use super::questions::Questions;
use crate::bot::{CommandStrategy, GameRunner, Outcome, PlayOptions, Strategy};
use crate::error::Result;
use crate::learning::Calibration;
use crate::recording::Recorder;
use crate::solver::Style;

/// How the bot chooses and makes its moves.
#[derive(Args)]
pub(super) struct MannerArguments {
    /// Left clicks only, flag every mine, flag and chord, or the fewest clicks
    #[arg(long, value_parser = one_of(Style::NAMES), default_value = "open")]
    style: Style,
    #[command(flatten)]
    level: LevelArgument,
    #[command(flatten)]
    rules: RulesArgument,
    /// Wait before each click, to watch
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay: u32,
}

impl MannerArguments {
    pub(super) fn options(&self) -> Result<PlayOptions> {
        Ok(PlayOptions {
            level: self.level.level,
            patterns: self.rules.load()?,
            style: self.style,
            delay: Duration::from_millis(self.delay.into()),
            conventions: live::conventions()?,
            ..PlayOptions::default()
        })
    }
}

/// What `play` and `demo` both say about the playing.
#[derive(Args)]
pub(super) struct BotArguments {
    /// Games to play. The one on the screen is the first, unless it is over
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..).map(|n| n as usize))]
    games: usize,
    #[command(flatten)]
    manner: MannerArguments,
    /// Where nothing is certain, ask the user to open a cell. Without a terminal, end as stuck
    #[arg(long)]
    no_guess: bool,
    /// Keep the game's pictures, readings and moves in this folder, for `replay`
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// Replace the recording that is in that folder
    #[arg(long, requires = "record")]
    force: bool,
    #[command(flatten)]
    pub privacy: PrivacyArguments,
}

impl BotArguments {
    /// Fails before anything is started if the games could not be recorded.
    pub(super) fn check_recording(&self) -> Result<()> {
        self.record.as_ref().map_or(Ok(()), |folder| Recorder::check_folder(folder, self.force))
    }

    pub(super) fn options(&self) -> Result<PlayOptions> {
        Ok(PlayOptions { games: self.games, may_guess: !self.no_guess, ..self.manner.options()? })
    }
}

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sight: SightArguments,
    #[command(flatten)]
    launch: LaunchArgument,
    #[command(flatten)]
    total: MinesArgument,
    #[command(flatten)]
    bot: BotArguments,
    /// Show the first clicks, and send none
    #[arg(long)]
    dry_run: bool,
    /// Let this program choose the moves. It gets the requests of `solve --stream`
    #[arg(long, value_name = "COMMAND")]
    strategy: Option<String>,
    #[command(flatten)]
    new_game: NewGameArgument,
    #[command(flatten)]
    questions: Questions,
}

/// Says where what was learned went. A failure to save it is no failure of the play.
fn save(calibration: &Calibration, sight: &SightArguments) {
    match calibration.save_for_user(&sight.shelf.shelf(), sight.profile.as_deref()) {
        Ok(Some((path, what))) => say(format_args!("saved {what} in {}", path.display())),
        Ok(None) => {}
        Err(error) => say(format_args!("warning: what was learned could not be saved: {error}")),
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let (sight, profiles) = (&arguments.sight, arguments.sight.profiles()?);
    let launch = arguments.launch.words(sight, &profiles)?;
    let command = arguments
        .strategy
        .as_deref()
        .map(|command| live::split_command("--strategy", command))
        .transpose()?;
    let options = PlayOptions {
        mines: arguments.total.mines,
        dry_run: arguments.dry_run,
        learns: !sight.no_learn,
        has_consent: arguments.questions.yes,
        is_game_named: launch.is_some() || sight.place.names_place(),
        new_game: arguments.new_game.new_game.clone(),
        ..arguments.bot.options()?
    };
    let privacy = arguments.bot.privacy.for_launch(launch.is_some())?;
    arguments.bot.check_recording()?;
    let mut desktop = live::open_desktop(privacy, (0, 0))?;
    let mut strategy = command
        .map(|words| CommandStrategy::start(&words, options.style, desktop.stop.clone()))
        .transpose()?;
    let search = live::search_for(sight, &profiles, &desktop)?;
    let game = live::find_or_launch(&mut desktop, &search, launch.as_deref(), !arguments.dry_run)?;
    let mut narrator = Narrator::new(output, &options, &arguments.questions, &desktop);
    let (played, mut calibration) =
        live::recorded(arguments.bot.record.as_ref(), &mut narrator, |observer| {
            let mut runner =
                GameRunner::new(&mut desktop.devices, &search, game, &options, observer)?;
            let played = runner.play(strategy.as_mut().map(|program| program as &mut dyn Strategy));
            Ok((played, runner.calibration()))
        })?;
    // Names that no finished game has borne out may be what the play failed on.
    let has_finished_game =
        narrator.reports().iter().any(|game| game.outcome == Outcome::Won || game.lost_on_guess);
    if options.learns && !options.dry_run && (has_finished_game || calibration.is_own_game) {
        if !calibration.is_own_game {
            calibration.behaviour.launch = launch.unwrap_or_default();
        }
        save(&calibration, sight);
    }
    narrator.finish(played)
}
