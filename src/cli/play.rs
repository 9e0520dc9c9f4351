//! `minesight play`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::{Args, value_parser};

use super::arguments::{LevelArgument, MinesArgument, RulesArgument, SightArguments, one_of};
use super::keeping;
use super::launching::{Found, LaunchArgument};
use super::lesson::{NewGameArgument, Terms, take_lesson};
use super::output::Output;
use super::questions::Questions;
use super::stage::{PrivacyArguments, Stage};
use crate::bot::{self, Observer, PlayOptions, Search, Stranger, Style};
use crate::error::{ErrorKind, Result};
use crate::learning::{Draft, Picture, Portfolio};
use crate::profile::Profiles;
use crate::recording::Recorder;

const STYLES: &[(&str, Style)] =
    &[("open", Style::Open), ("flag", Style::Flag), ("chord", Style::Chord)];

/// How the bot chooses and makes its moves.
#[derive(Args)]
pub(super) struct MannerArguments {
    /// Left clicks only, flag every mine, or flag and chord
    #[arg(long, value_parser = one_of(STYLES), default_value = "open")]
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
    #[command(flatten)]
    new_game: NewGameArgument,
    #[command(flatten)]
    questions: Questions,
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
    let launch = arguments.launch.words(sight, &profiles)?;
    let options = PlayOptions {
        mines: arguments.total.mines,
        dry_run: arguments.dry_run,
        learns: !sight.no_learn,
        ..arguments.bot.options()?
    };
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
    let mut narrator = stage.narrator(output, &options);
    let played = arguments.bot.observed(&mut narrator, |observer| {
        bot::play(&mut stage.desk, &search, target, &options, observer)
    });
    for (name, samples) in narrator.learned.iter().filter(|_| !arguments.dry_run) {
        let profile = sight.profile.as_deref().unwrap_or(Path::new(name));
        keeping::save_tiles(&sight.shelf.shelf(), profile, samples);
    }
    narrator.finish(played)
}
