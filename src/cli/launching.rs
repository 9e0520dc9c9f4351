//! Finding the game on a stage, and launching it there.

use std::process::Stdio;
use std::time::Duration;

use clap::Args;

use super::arguments::SightArguments;
use super::output::say;
use super::stage::Stage;
use crate::bot::{Search, Stranger, Target};
use crate::desktop::{self, Launched, Window, system_version};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::Grid;
use crate::profile::Profiles;

/// Wine's first start makes a whole Windows folder.
const LAUNCH_PATIENCE: Duration = Duration::from_mins(1);
/// A launcher may end before the game that it started has shown itself.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
const LAUNCH_POLL: Duration = Duration::from_millis(50);
/// A known game can pass for an unknown one until all of it is drawn.
const UNKNOWN_AT_REST: Duration = Duration::from_secs(1);

pub(super) fn split_command(command: &str) -> Result<Vec<String>> {
    desktop::split_command(command).map_err(|error| error.at("--launch"))
}

#[derive(Args)]
pub(super) struct LaunchArgument {
    /// Start this command, or the profile's own, unless the game is running
    #[arg(long, value_name = "COMMAND", num_args = 0..=1, default_missing_value = "")]
    launch: Option<String>,
}

impl LaunchArgument {
    /// The program and its arguments, if one is to be started.
    pub(super) fn words(
        &self,
        sight: &SightArguments,
        profiles: &Profiles,
    ) -> Result<Option<Vec<String>>> {
        let Some(command) = &self.launch else { return Ok(None) };
        let words = split_command(command)?;
        let named = sight.profile.as_ref().map(|_| &profiles.all()[0]);
        match named.or_else(|| profiles.native_to(&system_version()?)) {
            _ if !words.is_empty() => Ok(Some(words)),
            Some(profile) if !profile.behaviour.launch.is_empty() => {
                Ok(Some(profile.behaviour.launch.clone()))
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
}

pub(super) enum Found<'a> {
    Known(Target<'a>),
    Unknown(Stranger),
}

pub(super) trait Sighted {
    /// The grid, its window, and how long it must stay there to count.
    fn place(&self) -> (&Grid, Option<&Window>, Duration);
}

impl Sighted for Target<'_> {
    fn place(&self) -> (&Grid, Option<&Window>, Duration) {
        (&self.grid, self.window.as_ref(), Duration::ZERO)
    }
}

impl Sighted for Found<'_> {
    fn place(&self) -> (&Grid, Option<&Window>, Duration) {
        match self {
            Self::Known(target) => target.place(),
            Self::Unknown(stranger) => (&stranger.grid, stranger.window.as_ref(), UNKNOWN_AT_REST),
        }
    }
}

impl Stage {
    /// `known`, or if that found no board, a grid that no profile knows.
    pub(super) fn or_unknown<'a>(
        &mut self,
        known: Result<Target<'a>>,
        search: &Search,
        ignored: &[Window],
    ) -> Result<Found<'a>> {
        match known {
            Err(error) if error.kind() == ErrorKind::NoBoard => {
                Stranger::find(&mut self.desk, search, ignored)?.map(Found::Unknown).ok_or_else(
                    || {
                        let help = "the whole board must be in view, with at least 5x5 cells";
                        if search.profiles.is_empty() { error.with_help(help) } else { error }
                    },
                )
            }
            known => known.map(Found::Known),
        }
    }

    pub(super) fn find_game<'a>(&mut self, search: &Search<'a>) -> Result<Found<'a>> {
        let known = search.bring_up(&mut self.desk);
        self.or_unknown(known, search, &[])
    }

    /// Starts the command of `words`, and waits for its board.
    pub(super) fn launch<'a>(
        &mut self,
        words: &[String],
        search: &Search<'a>,
        any_skin: bool,
    ) -> Result<Found<'a>> {
        say(format_args!("starting: {}", shell_words::join(words)));
        let others = self.desk.windows.list()?;
        let game =
            Launched::start(words[0].as_ref(), &words[1..], Stdio::null())?.among(others.clone());
        self.wait_for(game, &words[0], |stage| {
            let known = search.bring_up(&mut stage.desk);
            if any_skin {
                stage.or_unknown(known, search, &others)
            } else {
                known.map(Found::Known)
            }
        })
    }

    /// Waits for the launched program to show a board that stays where it is.
    pub(super) fn wait_for<T: Sighted>(
        &mut self,
        game: Launched,
        name: &str,
        mut look: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.launched = Some(game);
        let start = self.desk.now();
        let mut running_at = start;
        let mut last_place = None;
        loop {
            match self.launched.as_mut().and_then(Launched::exit_status) {
                Some(status) if !status.success() => {
                    return Err(Error::desktop(format!(
                        "`{name}` ended before it showed a board ({status})"
                    ))
                    .with_help("run it yourself to see what it says"));
                }
                Some(_) => {}
                None => running_at = self.desk.now(),
            }
            let is_late = self.desk.since(start) > LAUNCH_PATIENCE
                || self.desk.since(running_at) > HANDOVER_PATIENCE;
            match look(self) {
                Ok(found) => {
                    // A window that is still being drawn or placed shows a part of its board.
                    let (grid, window, rest) = found.place();
                    let stayed = last_place.filter(|&(bounds, _)| bounds == grid.bounds());
                    if is_late || stayed.is_some_and(|(_, since)| self.desk.since(since) >= rest) {
                        self.launched_window = window.cloned();
                        return Ok(found);
                    }
                    last_place = stayed.or(Some((grid.bounds(), self.desk.now())));
                }
                Err(error) if is_late || error.kind() != ErrorKind::NoBoard => return Err(error),
                Err(_) => last_place = None,
            }
            self.desk.pause(LAUNCH_POLL)?;
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let (Some(game), Some(window)) = (&mut self.launched, &self.launched_window) {
            game.close(window, &mut *self.desk.windows);
        }
    }
}
