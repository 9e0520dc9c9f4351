//! The desktop that `play`, `calibrate` and `demo` run on, and the game that they launch there.

use std::process::Stdio;
use std::time::Duration;

use clap::Args;

use super::narrator::Narrator;
use super::output::{Output, say};
use crate::bot::{Desk, PlayOptions, Search, Stranger, SystemClock, Target};
use crate::capture::desktop_screen;
use crate::desktop::{
    Launched, Privacy, PrivateDisplay, Session, Window, WindowId, desktop_windows,
};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::Grid;
use crate::input::{DesktopMouse, StopSwitch};

/// Wine's first start makes a whole Windows folder.
const LAUNCH_PATIENCE: Duration = Duration::from_mins(1);
/// A launcher may end before the game that it started has shown itself.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
const LAUNCH_POLL: Duration = Duration::from_millis(50);
/// How long a launched game gets to close its window by itself.
const CLOSE_PATIENCE: Duration = Duration::from_millis(500);
/// A known game can pass for an unknown one until all of it is drawn.
const UNKNOWN_AT_REST: Duration = Duration::from_secs(1);

#[derive(Args)]
pub(super) struct PrivacyArguments {
    /// Linux: run the game unseen, on a private display (Xvfb)
    #[arg(long)]
    headless: bool,
    /// Linux: run the game on a private display in a window (Xephyr), and keep your mouse
    #[arg(long, conflicts_with = "headless")]
    nested: bool,
}

impl PrivacyArguments {
    pub(super) fn for_launch(&self, has_command: bool) -> Result<Option<Privacy>> {
        if (self.headless || self.nested) && !has_command {
            return Err(Error::bad_input(
                "a private display starts empty, so --headless and --nested need --launch",
            ));
        }
        Ok(self.headless.then_some(Privacy::Headless).or(self.nested.then_some(Privacy::Nested)))
    }
}

pub(super) fn split_command(command: &str) -> Result<Vec<String>> {
    shell_words::split(command).map_err(|cause| Error::bad_input(cause.to_string()).at("--launch"))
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

/// Fields are dropped in order, so the display goes last.
pub(super) struct Stage {
    pub desk: Desk,
    launched: Option<Launched>,
    launched_window: Option<WindowId>,
    privacy: Option<Privacy>,
    watches_escape: bool,
    _display: Option<PrivateDisplay>,
}

impl Stage {
    /// A private display is at least `least` pixels wide and high.
    pub(super) fn open(privacy: Option<Privacy>, least: (i32, i32)) -> Result<Self> {
        let stop = StopSwitch::on_signals()?;
        let enter = |privacy| {
            let (width, height) =
                if privacy == Privacy::Nested { (1280, 800) } else { (1920, 1080) };
            PrivateDisplay::enter(privacy, width.max(least.0), height.max(least.1))
        };
        let display = privacy.map(enter).transpose()?;
        if let Some(display) = &display {
            say(format_args!("started the private display {}", display.name));
        }
        if Session::current()? == Session::Wayland {
            return Err(Error::desktop(
                "this is a Wayland desktop, where minesight cannot move the pointer",
            )
            .with_help(
                "add --launch with --nested or --headless, to play on a private X display",
            ));
        }
        let mouse = Box::new(DesktopMouse::open(stop.clone())?);
        let watches_escape = stop.watch_escape();
        let desk = Desk::new(
            desktop_screen()?,
            desktop_windows()?,
            mouse,
            Box::new(SystemClock::new()),
            stop,
        );
        Ok(Self {
            desk,
            launched: None,
            launched_window: None,
            privacy,
            watches_escape,
            _display: display,
        })
    }

    pub(super) fn ways_to_stop(&self) -> &'static str {
        match (self.is_seen(), self.watches_escape) {
            (false, _) => "press Ctrl-C",
            (true, true) => "press Esc or Ctrl-C, or move the mouse",
            (true, false) => "press Ctrl-C, or move the mouse",
        }
    }

    pub(super) fn narrator<'a>(
        &self,
        output: &'a mut Output,
        options: PlayOptions,
    ) -> Narrator<'a> {
        let (method, ways) = (self.desk.screen.method(), self.ways_to_stop());
        let preamble = format!("capturing with {method}; to stop, {ways}");
        Narrator::new(output, options, preamble, self.is_seen())
    }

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
        let game = Launched::start(words[0].as_ref(), &words[1..], Stdio::null())?;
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
                        self.launched_window = window.map(|window| window.id);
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

    /// Whether a person can see the game.
    pub(super) fn is_seen(&self) -> bool {
        self.privacy != Some(Privacy::Headless)
    }
}

impl Drop for Stage {
    /// Asks first, so that the game saves its scores, and because its window may belong to
    /// another process than the one that was launched.
    fn drop(&mut self) {
        if let (Some(game), Some(window)) = (&mut self.launched, self.launched_window)
            && self.desk.windows.close(window).is_ok()
        {
            game.wait_for_exit(CLOSE_PATIENCE);
        }
    }
}
