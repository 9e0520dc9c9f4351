//! Opens the real desktop for the bot, and launches a game on it.

use std::process::Stdio;
use std::time::Duration;

use super::{Devices, LocatedGame, Search, SystemClock, Waiting};
use crate::desktop::{BackEnds, DesktopKind, Launched, Privacy, PrivateDisplay, Window};
use crate::error::{Error, ErrorKind, Result};
use crate::input::{StopSwitch, ignoring_host_pointer, watch_escape};

/// Wine's first start makes a whole Windows folder.
const LAUNCH_PATIENCE: Duration = Duration::from_mins(1);
/// A launcher may end before the game that it started has shown itself.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(15);
const LAUNCH_POLL: Duration = Duration::from_millis(50);
/// A known game can pass for an unknown one until all of it is drawn.
const UNKNOWN_AT_REST: Duration = Duration::from_secs(1);

/// The display is at least `least` pixels wide and high. See [`PrivateDisplay::enter`].
pub(crate) fn enter_privately(privacy: Privacy, least: (i32, i32)) -> Result<PrivateDisplay> {
    let (width, height) = if privacy == Privacy::Nested { (1280, 800) } else { (1920, 1080) };
    PrivateDisplay::enter(privacy, width.max(least.0), height.max(least.1))
}

/// The devices of a real desktop, and the game that was launched on it. Dropping it closes that
/// game, and then the private display if there is one.
pub(crate) struct DesktopSession {
    pub devices: Devices,
    pub stop: StopSwitch,
    launched: Option<Launched>,
    launched_window: Option<Window>,
    ways_to_stop: &'static str,
    /// Whether a person can see the game.
    pub is_visible_to_user: bool,
    pub display: Option<PrivateDisplay>,
}

impl DesktopSession {
    /// On the display that this process has. `explain` gets what the user should know before the
    /// system asks for their consent.
    pub(crate) fn here(stop: StopSwitch, explain: &dyn Fn(&str)) -> Result<Self> {
        Self::with_privacy(None, stop, explain)
    }

    /// The same, on a private display that this process has entered.
    pub(crate) fn with_privacy(
        privacy: Option<Privacy>,
        stop: StopSwitch,
        explain: &dyn Fn(&str),
    ) -> Result<Self> {
        let session = DesktopKind::current()?;
        let BackEnds { screen, mut mouse, windows } = BackEnds::open(session, &stop, explain)?;
        if privacy == Some(Privacy::Nested) {
            mouse = ignoring_host_pointer(mouse)?;
        }
        let watches_escape = watch_escape(session, stop.clone());
        let mut devices =
            Devices::new(screen, windows, mouse, Box::new(SystemClock::new()), stop.clone());
        let ways_to_stop = match (devices.cannot_see_pointer()?, watches_escape) {
            _ if privacy == Some(Privacy::Nested) => "press Ctrl-C, or Esc in the game's window",
            _ if session == DesktopKind::Portal => {
                "move the mouse, or end the sharing on the desktop"
            }
            (true, _) => {
                "hide the board, as by switching workspace: Esc and the mouse cannot be seen here"
            }
            (false, true) => "press Esc or Ctrl-C, or move the mouse",
            (false, false) => "press Ctrl-C, or move the mouse",
        };
        Ok(Self {
            devices,
            stop,
            launched: None,
            launched_window: None,
            ways_to_stop,
            is_visible_to_user: true,
            display: None,
        })
    }

    /// For a command, which also takes over Ctrl-C and Ctrl-Z. A private display is at least
    /// `least` pixels wide and high.
    pub(crate) fn open(
        privacy: Option<Privacy>,
        least: (i32, i32),
        explain: &dyn Fn(&str),
    ) -> Result<Self> {
        let stop = StopSwitch::on_signals()?;
        let display = privacy.map(|privacy| enter_privately(privacy, least)).transpose()?;
        stop.guard_against_suspension()?;
        let mut session = Self::with_privacy(privacy, stop, explain)?;
        (session.display, session.is_visible_to_user) =
            (display, privacy != Some(Privacy::Headless));
        Ok(session)
    }

    pub(crate) fn ways_to_stop(&self) -> &'static str {
        if self.is_visible_to_user { self.ways_to_stop } else { "press Ctrl-C" }
    }

    /// Starts the command of `words`, and waits for its board.
    pub(crate) fn launch<'a>(
        &mut self,
        words: &[String],
        search: &Search<'a>,
    ) -> Result<LocatedGame<'a>> {
        let others = self.devices.windows.list()?;
        // A browser that is open shows the launched page in a window that it had already.
        let is_game_window = |window: &&Window| {
            search.conventions.window_kind(&window.classes)
                != crate::conventions::WindowKind::Browser
        };
        let ignored = others.iter().filter(is_game_window).map(|window| window.id).collect();
        let game = Launched::start(words[0].as_ref(), &words[1..], Stdio::null())?.among(others);
        self.wait_for(game, &words[0], &Search { ignored, ..search.clone() })
    }

    /// Waits for the launched program to show a board that stays where it is.
    pub(crate) fn wait_for<'a>(
        &mut self,
        game: Launched,
        name: &str,
        search: &Search<'a>,
    ) -> Result<LocatedGame<'a>> {
        let launched = self.launched.insert(game);
        let start = self.devices.now();
        let (mut running_at, mut last_place) = (start, None);
        let found = self.devices.poll_until(Duration::MAX, LAUNCH_POLL, |devices| {
            match launched.exit_status() {
                Some(status) if !status.success() => {
                    return Err(Error::desktop(format!(
                        "`{name}` ended before it showed a board ({status})"
                    ))
                    .with_help("run it yourself to see what it says"));
                }
                Some(_) => {}
                None => running_at = devices.now(),
            }
            let is_late = devices.since(start) > LAUNCH_PATIENCE
                || devices.since(running_at) > HANDOVER_PATIENCE;
            let game = match search.find_and_raise(devices) {
                Err(error) if is_late || error.kind() != ErrorKind::NoBoard => return Err(error),
                found => found.ok(),
            };
            // A window that is still being drawn or placed shows a part of its board.
            let place = game.as_ref().map(|game| game.grid.bounds());
            let stayed = last_place.filter(|&(bounds, _)| Some(bounds) == place);
            last_place = stayed.or(place.map(|bounds| (bounds, devices.now())));
            Ok(game.filter(|game| {
                let rest =
                    if game.own_profile().is_some() { Duration::ZERO } else { UNKNOWN_AT_REST };
                is_late || stayed.is_some_and(|(_, since)| devices.since(since) >= rest)
            }))
        })?;
        let found = found.ok_or_else(|| crate::calibration::no_board(search.profiles))?;
        self.launched_window.clone_from(&found.window);
        Ok(found)
    }
}

impl Drop for DesktopSession {
    fn drop(&mut self) {
        if let (Some(game), Some(window)) = (&mut self.launched, &self.launched_window) {
            game.close(window, &mut *self.devices.windows);
        }
    }
}
