//! `minesight play`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::{Args, value_parser};

use super::arguments::{LevelArgument, MinesArgument, SightArguments, one_of};
use super::keeping;
use super::lesson::{NewGameArgument, Terms, take_lesson};
use super::output::Output;
use super::questions::Questions;
use super::stage::{Found, PrivacyArguments, Stage, split_command};
use crate::bot::{self, Observer, PlayOptions, Search, Stranger, Style};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::{Draft, Picture, Portfolio};
use crate::profile::Profiles;
use crate::recording::Recorder;

const STYLES: &[(&str, Style)] =
    &[("open", Style::Open), ("flag", Style::Flag), ("chord", Style::Chord)];

/// What `play` and `demo` both say about the playing.
#[derive(Args)]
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
    #[command(flatten)]
    pub privacy: PrivacyArguments,
}

impl BotArguments {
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
    #[command(flatten)]
    new_game: NewGameArgument,
    #[command(flatten)]
    questions: Questions,
}

fn launch_words(command: &str, arguments: &Arguments, profiles: &Profiles) -> Result<Vec<String>> {
    let words = split_command(command)?;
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

/// Learns the game at `stranger` by playing it, and saves its profile. A dry run may not click,
/// so it goes by the picture and keeps nothing.
fn learn_skin(
    arguments: &Arguments,
    stage: &mut Stage,
    stranger: Stranger,
    launch: Vec<String>,
) -> Result<Profiles> {
    let shelf = arguments.sight.shelf.shelf();
    let class = stranger.window.as_ref().and_then(|window| window.classes.first());
    let path = keeping::free_path(&shelf, class.map_or("", String::as_str));
    let mut draft = Draft::new(&shelf, &path, "Learned by `minesight play`");
    if arguments.dry_run {
        let frame = stage.desk.screen.capture(stage.desk.screen.area())?;
        let region = Some(stranger.grid.bounds());
        let pictures = [Picture { name: "the screen".into(), frame, region, labels: None }];
        let portfolio = Portfolio::new(&pictures, &draft)?;
        draft.add_tiles(&portfolio.samples(), &portfolio.shots())?;
    } else {
        let is_named = !launch.is_empty() || arguments.sight.place.region.is_some();
        let terms = Terms {
            questions: &arguments.questions,
            new_game: &arguments.new_game,
            is_named,
            launch,
        };
        take_lesson(stage, stranger, terms, &mut draft)?;
        keeping::save(&shelf, &path, &draft, "the profile");
    }
    draft.profile().map(Profiles::of)
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let (sight, any_skin) = (&arguments.sight, arguments.sight.takes_any_skin());
    let profiles = sight.profiles()?;
    let launch = arguments
        .launch
        .as_deref()
        .map(|command| launch_words(command, arguments, &profiles))
        .transpose()?;
    let privacy = arguments.bot.privacy.for_launch(launch.is_some())?;
    arguments.bot.check_recording()?;
    let mut stage = Stage::open(privacy, (0, 0))?;
    let region = sight.place.region_on(&*stage.desk.screen)?;
    let mut search = Search { profiles: profiles.all(), region, process: None };
    let on_screen = if arguments.dry_run {
        search.look(&mut stage.desk)
    } else {
        search.bring_up(&mut stage.desk)
    };
    let found = match (on_screen, &launch) {
        (Err(error), Some(words)) if error.kind() == ErrorKind::NoBoard => {
            stage.launch(words, &search, any_skin)?
        }
        (known, _) if any_skin => stage.or_unknown(known, &search, &[])?,
        (known, _) => Found::Known(known?),
    };
    let learned;
    let target = match found {
        Found::Known(target) => target,
        Found::Unknown(stranger) => {
            learned = learn_skin(arguments, &mut stage, stranger, launch.unwrap_or_default())?;
            search.profiles = learned.all();
            search.look(&mut stage.desk)?
        }
    };
    let options = PlayOptions {
        mines: arguments.total.mines,
        dry_run: arguments.dry_run,
        learns: !sight.no_learn,
        ..arguments.bot.options()
    };
    let mut narrator = stage.narrator(output, options);
    let played = arguments.bot.observed(&mut narrator, |observer| {
        bot::play(&mut stage.desk, &search, target, &options, observer)
    });
    for (name, samples) in narrator.learned.iter().filter(|_| !arguments.dry_run) {
        let profile = sight.profile.as_deref().unwrap_or(Path::new(name));
        keeping::save_tiles(&sight.shelf.shelf(), profile, samples);
    }
    narrator.finish(played)
}
