//! `minesight calibrate` with no picture, which learns the game on the screen by playing it or by
//! watching the user play.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::arguments::PlaceArguments;
use super::live::{self, NewGameArgument, PrivacyArguments};
use super::narrator::answer;
use super::output::say;
use super::questions::Questions;
use crate::board::Cell;
use crate::bot::{Event, GameRunner, Observer, Outcome, PlayOptions, Search, UserRequest};
use crate::error::{Error, Result};
use crate::learning::{Calibration, Draft, other_skin};
use crate::recording::Recorder;
use crate::solver::Level;

/// What `calibrate` takes for a game on the screen.
#[derive(Args)]
#[group(multiple = true, conflicts_with = "images", args = ["launch", "new_game", "headless", "nested", "record", "watch"])]
pub(super) struct ProbeArguments {
    /// Start the game with this command
    #[arg(long, value_name = "COMMAND")]
    launch: Option<String>,
    #[command(flatten)]
    privacy: PrivacyArguments,
    #[command(flatten)]
    new_game: NewGameArgument,
    /// Keep the games' pictures, readings and moves in this folder, even if learning fails
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Learn from your own play, and send nothing. Ctrl-C ends it and saves what is sure
    #[arg(long, conflicts_with_all = ["new_game", "headless"])]
    watch: bool,
}

/// Says how each game of the probe went.
struct Progress<'a> {
    questions: &'a Questions,
    is_visible_to_user: bool,
    games: usize,
}

impl Observer for Progress<'_> {
    fn observe(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Note(text) => say(format_args!("note: {text}")),
            Event::GameOver(report) => {
                self.games += 1;
                let result = match report.outcome {
                    Outcome::Won => "won",
                    Outcome::Lost => "lost",
                    Outcome::Stuck | Outcome::Stopped => "left unfinished",
                };
                say(format_args!("  game {}: {result}", self.games));
            }
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self, request: UserRequest) -> bool {
        self.is_visible_to_user && answer(request, self.questions)
    }
}

fn sum_up(calibration: &Calibration, draft: &Draft) -> Result<()> {
    let (behaviour, skin) = (&calibration.behaviour, draft.profile()?.skin);
    let cycle = [(Cell::Flag, "flag"), (Cell::Question, "question mark")].into_iter();
    let cycle = cycle
        .filter(|&(cell, _)| skin.knows(crate::profile::Tile::Of(cell)))
        .map(|(_, name)| name)
        .join(", ");
    let chord = behaviour
        .chord
        .as_ref()
        .map(|all| all.iter().map(|one| format!("{one:?}").to_lowercase()).join(", "));
    let steps = behaviour.restart_steps();
    for (what, found) in [
        ("right click", Some(cycle)),
        ("chord", chord),
        ("flags at the end", Some(if behaviour.win_needs_flags { "yes" } else { "no" }.into())),
        ("dialog keys", Some(behaviour.dialog_keys.iter().join(", "))),
        ("new game", (!steps.is_empty()).then(|| steps.iter().join(", "))),
    ] {
        let found = found.map(|text| if text.is_empty() { "none".into() } else { text });
        say(format_args!("{what}: {}", found.as_deref().unwrap_or("not found out")));
    }
    Ok(())
}

impl ProbeArguments {
    /// Plays or watches the game, and adds what that shows to `draft`.
    pub(super) fn learn(
        &self,
        place: &PlaceArguments,
        questions: &Questions,
        force: bool,
        draft: &mut Draft,
    ) -> Result<Calibration> {
        let launch = self
            .launch
            .as_deref()
            .map(|command| live::split_command("--launch", command))
            .transpose()?;
        if launch.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::bad_input("--launch needs a command"));
        }
        let privacy = self.privacy.for_launch(launch.is_some())?;
        self.record.as_ref().map_or(Ok(()), |folder| Recorder::check_folder(folder, force))?;
        let mut desktop = live::open_desktop(privacy, (0, 0))?;
        // A profile that is to be extended says where its cells begin.
        let old = draft.profile().ok().filter(|_| !draft.is_blank());
        let search = Search {
            any_skin: true,
            is_profile_named: true,
            ..live::search_in(place, old.as_slice(), &desktop)?
        };
        if self.watch {
            // Another skin cannot be added to a profile, so only its own is looked for then.
            let search = Search { any_skin: old.is_none(), ..search };
            let (launch, record) = (launch.as_deref(), self.record.as_deref());
            return super::watch::learn(&mut desktop, search, launch, record, draft);
        }
        let mut game = match &launch {
            Some(words) => live::launch(&mut desktop, words, &search)?,
            None => search.find_and_raise(&mut desktop.devices)?,
        };
        match (&mut game.skin, &old) {
            // Its behaviour is found out anew, so that calibrating again corrects it.
            (Some(skin), _) => skin.is_own_game = false,
            (None, Some(old)) => return Err(other_skin(old)),
            (None, None) => {}
        }
        let options = PlayOptions {
            level: Level::Fast,
            has_consent: questions.yes,
            is_game_named: launch.is_some() || place.names_place(),
            new_game: self.new_game.new_game.clone(),
            conventions: search.conventions.clone(),
            ..PlayOptions::default()
        };
        let (grid, ways_to_stop) = (game.grid.describe(), desktop.ways_to_stop());
        let mut progress =
            Progress { questions, is_visible_to_user: desktop.is_visible_to_user, games: 0 };
        let mut calibration = live::recorded(self.record.as_ref(), &mut progress, |observer| {
            let mut runner =
                GameRunner::new(&mut desktop.devices, &search, game, &options, observer)?;
            say(format_args!(
                "learning the {grid} by playing it, which takes under a minute; to stop, {ways_to_stop}"
            ));
            runner.probe().map(|()| runner.calibration())
        })?;
        desktop.devices.hand_over_mouse();
        calibration.behaviour.launch = launch.unwrap_or_default();
        calibration.write_into(draft)?;
        sum_up(&calibration, draft).map(|()| calibration)
    }
}
