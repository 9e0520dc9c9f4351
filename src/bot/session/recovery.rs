//! Finding the board again when it has moved or is hidden.

use std::time::Duration;

use super::{BOARD_PATIENCE, GameSession};
use crate::bot::devices::POLL;
use crate::bot::{Devices, Event, LocatedGame, Search, Waiting, abandoned};
use crate::desktop::{Window, WindowId};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Rect};

/// How long the board must be in trouble before the screen is searched for it again.
const SEARCH_AGAIN: Duration = Duration::from_millis(250);
/// The same for a game that draws over its board. That is the likelier cause then, and a search
/// for an unknown skin is slow.
const SEARCH_AGAIN_UNDER_OVERLAY: Duration = Duration::from_millis(700);
/// How long a game's own animation may make its board unreadable.
const LONGEST_FLASH: Duration = Duration::from_millis(1500);
/// How long a game takes to show a dialog, or to paint its board again after one.
const DIALOG_CHANGE: Duration = Duration::from_millis(400);

/// How long a game that has closed its window gets to open another.
const NEW_WINDOW: Duration = Duration::from_secs(4);

/// What is needed to look for the board again, and when that was last done.
pub(super) struct Recovery<'s, 'a> {
    pub search: &'s Search<'a>,
    searched_at: Duration,
    /// The screen in which the board was last searched for, with the tracker's grid and the windows.
    searched: Option<(Frame, Rect, Vec<Window>)>,
    obstructed_since: Option<Duration>,
    /// The windows that were open when the game was found, and those that it has been in since.
    old_windows: Vec<WindowId>,
}

impl<'s, 'a> Recovery<'s, 'a> {
    pub(super) fn new(search: &'s Search<'a>, devices: &mut Devices) -> Result<Self> {
        Ok(Self {
            search,
            searched_at: devices.now(),
            searched: None,
            obstructed_since: None,
            old_windows: devices.windows.list()?.iter().map(|window| window.id).collect(),
        })
    }

    pub(super) fn note_click_sent(&mut self) {
        self.obstructed_since = None;
    }
}

impl<'a> GameSession<'_, 'a> {
    /// Whether the screen has been searched for the board since `moment`.
    pub(in crate::bot) fn has_searched_since(&self, moment: Duration) -> bool {
        self.recovery.searched_at > moment
    }

    /// Looks for a board that has been in trouble since `trouble_began`, unless that was just done.
    pub(in crate::bot) fn recover(&mut self, trouble_began: Duration) -> Result<()> {
        let interval =
            if self.behaviour().overlays { SEARCH_AGAIN_UNDER_OVERLAY } else { SEARCH_AGAIN };
        if self.devices.since(trouble_began.max(self.recovery.searched_at)) < interval {
            return Ok(());
        }
        let mut found = self.search_again()?;
        if self.is_told_to_stop(found.as_ref(), trouble_began)? {
            // It looks the same for a moment while one of the game's dialogs comes or goes.
            self.devices.pause(DIALOG_CHANGE)?;
            found = self.search_again()?;
            if self.is_told_to_stop(found.as_ref(), trouble_began)? {
                let message = "stopped, because the board went out of view";
                return Err(Error::new(ErrorKind::Stopped, message));
            }
        }
        found
            .filter(|game| game.grid.size() == self.game.grid.size())
            .map_or(Ok(()), |game| self.move_to(game))
    }

    /// Looks for the board between two games, when it may have another size too.
    pub(in crate::bot) fn relocate(&mut self) -> Result<()> {
        // What a message leaves in view of the old board is a smaller grid, but no fresh one.
        let size = self.game.grid.size();
        let found =
            self.search_again()?.filter(|game| game.grid.size() == size || game.looks_fresh);
        found.map_or(Ok(()), |game| self.move_to(game))
    }

    /// Whether `window` has appeared since a game was found whose habits are not all known. A
    /// browser's other windows are the user's.
    pub(super) fn is_new_window(&self, window: &Window) -> bool {
        self.behaviour().overlays
            && self.game.own_window().is_some()
            && !self.recovery.old_windows.contains(&window.id)
    }

    /// Whether `found` is this game: in its window, or fresh in a new window of the same kind.
    /// Simple games start anew by closing their window and opening another.
    fn is_same_game(&self, found: &LocatedGame) -> bool {
        let is_successor = |(new, old): (&Window, &Window)| {
            self.is_new_window(new) && new.classes == old.classes && found.looks_fresh
        };
        found.window_id() == self.game.window_id()
            || found.window.as_ref().zip(self.game.window.as_ref()).is_some_and(is_successor)
    }

    /// The board, if it is still there.
    fn search_again(&mut self) -> Result<Option<LocatedGame<'a>>> {
        let screen = self.devices.screen.capture(self.devices.screen.area())?;
        let state = Some((screen, self.game.grid.bounds(), self.devices.windows.list()?));
        // A search is slow, and the same pixels would give the same answer.
        if self.behaviour().overlays && state == self.recovery.searched {
            self.recovery.searched_at = self.devices.now();
            return Ok(None);
        }
        self.recovery.searched = state;
        let has_profile_tiles = self.tracker.reader.classifier.is_some();
        let is_open = self.window_now()?.is_some();
        let search = Search {
            process: self
                .game
                .window
                .as_ref()
                .and_then(|window| window.process)
                .filter(|_| is_open),
            any_skin: !has_profile_tiles,
            profiles: if has_profile_tiles { self.recovery.search.profiles } else { &[] },
            ..self.recovery.search.clone()
        };
        let found = search.look(self.devices);
        self.recovery.searched_at = self.devices.now();
        match found {
            Err(error) if error.kind() == ErrorKind::NoBoard => {
                tracing::debug!("the board was not found again: {error}");
                Ok(None)
            }
            found => Ok(Some(found?).filter(|game| self.is_same_game(game))),
        }
    }

    /// The profile may change, because a fresh board does not tell like skins apart. What is known
    /// of the game's behaviour stays.
    fn move_to(&mut self, mut found: LocatedGame<'a>) -> Result<()> {
        if found.skin.is_none() {
            let frame = self.devices.screen.capture(found.grid.bounds().grown(8))?;
            found.grid = self.tracker.same_cut_as(found.grid, &frame);
        }
        let name = |game: &LocatedGame<'a>| game.profile().map(|profile| &profile.name);
        let has_moved = found.grid.bounds() != self.game.grid.bounds();
        let has_other_skin = found.skin.is_some() && name(&found) != name(&self.game);
        if has_moved || found.skin.is_some() {
            self.tracker.move_to(found.grid.clone(), found.classifier());
        }
        if found.window != self.game.window {
            self.window_at_start = None;
            self.recovery.old_windows.extend(found.window_id());
        }
        let skin = found.skin.take().or_else(|| self.game.skin.take());
        self.game = LocatedGame {
            skin,
            grid: found.grid,
            window: found.window,
            others: Vec::new(),
            ..self.game.clone()
        };
        if has_moved || has_other_skin {
            self.reporter.tell(&Event::Found(&self.game))?;
        }
        Ok(())
    }

    /// Where the user has no other way to say stop, whether it is they who took the board from
    /// view. The game's own dialog did not, nor a flash or an overlay while it keeps the focus.
    fn is_told_to_stop(
        &mut self,
        found: Option<&LocatedGame>,
        trouble_began: Duration,
    ) -> Result<bool> {
        let is_there = found.is_some_and(|now| now.grid.bounds() == self.game.grid.bounds());
        if is_there || !self.devices.is_deaf_to_user()? || self.dialog()?.is_some() {
            return Ok(false);
        }
        let focus = self.devices.windows.focused()?;
        let has_lost_focus = self.game.window.is_some() && self.game.window_id() != focus;
        let may_be_overlay = self.behaviour().overlays
            || (self.game.window.is_some() && !self.tracker.may_have_moved());
        Ok(has_lost_focus || (!may_be_overlay && self.devices.since(trouble_began) > LONGEST_FLASH))
    }

    /// Called when a click was held back although the cells looked right. The window has moved,
    /// or something that does not show lies over it.
    pub(in crate::bot) fn obstructed(&mut self) -> Result<()> {
        let since = *self.recovery.obstructed_since.get_or_insert(self.devices.now());
        if self.devices.since(since) > BOARD_PATIENCE {
            return Err(abandoned("another window lies over the game, and would get the clicks")
                .with_help("move or close it"));
        }
        self.devices.pause(POLL)?;
        self.recover(since)
    }

    /// The game's window as it is now, unless it has been closed.
    fn window_now(&mut self) -> Result<Option<Window>> {
        let game = self.game.window_id();
        Ok(self.devices.windows.list()?.into_iter().find(|window| Some(window.id) == game))
    }

    /// Whether the game's window has another place or size than when the board was found.
    pub(in crate::bot) fn has_window_changed(&mut self) -> Result<bool> {
        let area = |window: &Window| window.client;
        Ok(self.window_now()?.as_ref().map(area) != self.game.window.as_ref().map(area))
    }

    /// Between two games, goes over to a new window with a fresh board, if there is one. Fails if
    /// the game's window has been closed and the game has opened no other.
    pub(in crate::bot) fn follow_window(&mut self) -> Result<()> {
        let Some(game) = self.game.window.clone() else { return Ok(()) };
        let patience = if self.behaviour().overlays { NEW_WINDOW } else { Duration::ZERO };
        let followed = self.poll_until(patience, SEARCH_AGAIN, |session| {
            let windows = session.devices.windows.list()?;
            let may_hold_board = |window: &Window| {
                session.is_new_window(window)
                    && window.owner.is_none()
                    && window.classes == game.classes
            };
            if windows.iter().any(may_hold_board) {
                session.relocate()?;
            }
            Ok(session.window_now()?.or(session.dialog()?))
        })?;
        followed.map(drop).ok_or_else(|| abandoned("the game's window has been closed"))
    }
}
