//! The desktop that `play` and `demo` run on, and the game that they launch there.

use std::time::Duration;

use super::narrator::Narrator;
use super::output::{Output, say};
use crate::bot::{Desk, PlayOptions, Search, SystemClock, Target};
use crate::capture::desktop_screen;
use crate::desktop::{Launched, Privacy, PrivateDisplay, Session, WindowId, desktop_windows};
use crate::error::{Error, ErrorKind, Result};
use crate::input::{DesktopMouse, StopSwitch};

/// Wine's first start makes a whole Windows folder.
const LAUNCH_PATIENCE: Duration = Duration::from_mins(1);
/// A launcher may end before the game that it started has shown itself.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
const LAUNCH_POLL: Duration = Duration::from_millis(50);
/// How long a launched game gets to close its window by itself.
const CLOSE_PATIENCE: Duration = Duration::from_millis(500);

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

    pub(super) fn narrator<'a>(
        &self,
        output: &'a mut Output,
        options: PlayOptions,
    ) -> Narrator<'a> {
        let ways = match (self.is_seen(), self.watches_escape) {
            (false, _) => "press Ctrl-C",
            (true, true) => "press Esc or Ctrl-C, or move the mouse",
            (true, false) => "press Ctrl-C, or move the mouse",
        };
        let preamble = format!("capturing with {}; to stop, {ways}", self.desk.screen.method());
        Narrator::new(output, options, preamble, self.is_seen())
    }

    /// Waits for the launched program to show a board that stays where it is.
    pub(super) fn wait_for_board<'a>(
        &mut self,
        game: Launched,
        name: &str,
        search: &Search<'a>,
    ) -> Result<Target<'a>> {
        let game = self.launched.insert(game);
        let start = self.desk.now();
        let mut running_at = start;
        let mut last_place = None;
        loop {
            match game.exit_status() {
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
            match search.bring_up(&mut self.desk) {
                // A window that is still being drawn or placed shows a part of its board.
                Ok(target) if is_late || last_place == Some(target.grid.bounds()) => {
                    self.launched_window = target.window.as_ref().map(|window| window.id);
                    return Ok(target);
                }
                Ok(target) => last_place = Some(target.grid.bounds()),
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
