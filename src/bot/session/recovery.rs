//! Finding the board again when it has moved or is hidden.

use std::time::Duration;

use super::{BOARD_PATIENCE, GameSession};
use crate::bot::devices::POLL;
use crate::bot::{Event, LocatedGame, Search, abandoned};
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

/// What is needed to look for the board again, and when that was last done.
pub(super) struct Recovery<'s, 'a> {
    pub search: &'s Search<'a>,
    searched_at: Duration,
    /// The screen in which the board was last searched for, and the grid that the tracker had.
    searched: Option<(Frame, Rect)>,
    obstructed_since: Option<Duration>,
}

impl<'s, 'a> Recovery<'s, 'a> {
    pub(super) fn new(search: &'s Search<'a>, now: Duration) -> Self {
        Self { search, searched_at: now, searched: None, obstructed_since: None }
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

    /// The board, if it is still in its window.
    fn search_again(&mut self) -> Result<Option<LocatedGame<'a>>> {
        let screen = self.devices.screen.capture(self.devices.screen.area())?;
        let state = Some((screen, self.game.grid.bounds()));
        // A search is slow, and the same pixels would give the same answer.
        if self.behaviour().overlays && state == self.recovery.searched {
            self.recovery.searched_at = self.devices.now();
            return Ok(None);
        }
        self.recovery.searched = state;
        let has_profile_tiles = self.tracker.reader.classifier.is_some();
        let search = Search {
            process: self.game.window.as_ref().and_then(|window| window.process),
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
            found => Ok(Some(found?).filter(|game| game.window_id() == self.game.window_id())),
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
        Ok(has_lost_focus
            || (!self.behaviour().overlays && self.devices.since(trouble_began) > LONGEST_FLASH))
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

    /// Whether the game's window has another place or size than when the board was found.
    pub(in crate::bot) fn has_window_changed(&mut self) -> Result<bool> {
        let Some(old) = &self.game.window else { return Ok(false) };
        Ok(self
            .devices
            .windows
            .list()?
            .iter()
            .any(|now| now.id == old.id && now.client != old.client))
    }

    /// Fails if the game's window has been closed.
    pub(in crate::bot) fn check_window_is_open(&mut self) -> Result<()> {
        let Some(game) = self.game.window_id() else { return Ok(()) };
        if self.devices.windows.list()?.iter().any(|window| window.id == game) {
            return Ok(());
        }
        Err(abandoned("the game's window has been closed"))
    }
}
