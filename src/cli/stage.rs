//! The desktop that the bot works on.

use clap::Args;

use super::narrator::Narrator;
use super::output::{Output, say};
use crate::bot::{Desk, PlayOptions, SystemClock};
use crate::capture::desktop_screen;
use crate::desktop::{
    Launched, Permission, Privacy, PrivateDisplay, Session, Window, desktop_windows,
};
use crate::error::{Error, Result};
use crate::input::{StopSwitch, desktop_mouse, watch_escape};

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

/// The display is at least `least` pixels wide and high. Call it before any thread is started.
pub(super) fn enter_privately(privacy: Privacy, least: (i32, i32)) -> Result<PrivateDisplay> {
    let (width, height) = if privacy == Privacy::Nested { (1280, 800) } else { (1920, 1080) };
    let display = PrivateDisplay::enter(privacy, width.max(least.0), height.max(least.1))?;
    say(format_args!("started the private display {}", display.name));
    Ok(display)
}

/// Fields are dropped in order, so the display goes last.
pub(super) struct Stage {
    pub desk: Desk,
    pub launched: Option<Launched>,
    pub launched_window: Option<Window>,
    ways_to_stop: &'static str,
    is_seen: bool,
    display: Option<PrivateDisplay>,
}

impl Stage {
    /// On the display that this process has.
    pub(super) fn here(stop: StopSwitch) -> Result<Self> {
        let session = Session::current()?;
        session.check_pointer()?;
        Permission::require_all(&[Permission::Capture, Permission::Input])?;
        let screen = desktop_screen()?;
        let mouse = desktop_mouse(session, screen.monitors(), stop.clone())?;
        let windows = desktop_windows(session, screen.monitors())?;
        let watches_escape = watch_escape(session, stop.clone());
        let mut desk = Desk::new(screen, windows, mouse, Box::new(SystemClock::new()), stop);
        let ways_to_stop = match (desk.is_deaf_to_user()?, watches_escape) {
            (true, _) => {
                "hide the board, as by switching workspace: Esc and the mouse cannot be seen here"
            }
            (false, true) => "press Esc or Ctrl-C, or move the mouse",
            (false, false) => "press Ctrl-C, or move the mouse",
        };
        Ok(Self {
            desk,
            launched: None,
            launched_window: None,
            ways_to_stop,
            is_seen: true,
            display: None,
        })
    }

    /// A private display is at least `least` pixels wide and high.
    pub(super) fn open(privacy: Option<Privacy>, least: (i32, i32)) -> Result<Self> {
        let stop = StopSwitch::on_signals()?;
        let display = privacy.map(|privacy| enter_privately(privacy, least)).transpose()?;
        let mut stage = Self::here(stop)?;
        (stage.display, stage.is_seen) = (display, privacy != Some(Privacy::Headless));
        Ok(stage)
    }

    pub(super) fn ways_to_stop(&self) -> &'static str {
        if self.is_seen { self.ways_to_stop } else { "press Ctrl-C" }
    }

    /// Whether a person can see the game.
    pub(super) fn is_seen(&self) -> bool {
        self.is_seen
    }

    pub(super) fn narrator<'a>(
        &self,
        output: &'a mut Output,
        options: &'a PlayOptions,
    ) -> Narrator<'a> {
        let (method, ways) = (self.desk.screen.method(), self.ways_to_stop());
        let preamble = format!("capturing with {method}; to stop, {ways}");
        Narrator::new(output, options, preamble, self.is_seen)
    }
}
