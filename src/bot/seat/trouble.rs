//! Getting the board back into view.

use std::time::Duration;

use super::{BOARD_PATIENCE, Seat, abandoned};
use crate::bot::desk::POLL;
use crate::bot::{Search, Target};
use crate::error::{Error, ErrorKind, Result};

/// How long the board must be in trouble before the screen is searched for it again.
const SEARCH_AGAIN: Duration = Duration::from_millis(250);
/// How long a game's own animation may make its board unreadable.
const LONGEST_FLASH: Duration = Duration::from_millis(1500);

impl Seat<'_, '_> {
    /// Deals with what keeps the board from view since `trouble_began`: a dialog, or a move of
    /// the window. The board must keep its size and its window. Its profile may
    /// change, because a fresh board does not tell like skins apart.
    pub(in crate::bot) fn recover(&mut self, trouble_began: Duration) -> Result<()> {
        if self.answer_dialog()?
            || self.desk.since(trouble_began.max(self.searched_at)) < SEARCH_AGAIN
        {
            return Ok(());
        }
        let window = self.target.window.as_ref();
        let search = Search { process: window.and_then(|window| window.process), ..*self.search };
        let found = search.look(self.desk);
        self.searched_at = self.desk.now();
        let found = match found {
            Err(error) if error.kind() == ErrorKind::NoBoard => None,
            found => Some(found?),
        };
        let is_gone =
            found.as_ref().is_none_or(|now| now.grid.bounds() != self.target.grid.bounds());
        if is_gone && self.is_told_to_stop(trouble_began)? {
            return Err(Error::new(
                ErrorKind::Stopped,
                "stopped, because the board went out of view",
            ));
        }
        let Some(target) = found else { return Ok(()) };
        let id = |target: &Target| target.window.as_ref().map(|window| window.id);
        if id(&target) == id(&self.target) && target.grid.size() == self.target.grid.size() {
            let has_moved = target.grid.bounds() != self.target.grid.bounds()
                || target.profile.name != self.target.profile.name;
            self.target = Target { others: Vec::new(), ..target };
            self.refresh_eye();
            if has_moved {
                self.announce()?;
            }
        }
        Ok(())
    }

    /// Where the user has no other way to say stop, whether it is they who took the board from
    /// view. The game's own dialog did not, nor a short flash while it keeps the focus.
    fn is_told_to_stop(&mut self, trouble_began: Duration) -> Result<bool> {
        if !self.desk.is_deaf_to_user()? || self.dialog()?.is_some() {
            return Ok(false);
        }
        let focus = self.desk.windows.focused()?;
        let has_lost_focus = self.target.window.as_ref().is_some_and(|game| Some(game.id) != focus);
        Ok(has_lost_focus || self.desk.since(trouble_began) > LONGEST_FLASH)
    }

    /// Called when a click was held back although the cells looked right. The window has moved,
    /// or something that does not show lies over it.
    pub(in crate::bot) fn obstructed(&mut self) -> Result<()> {
        let since = *self.obstructed_since.get_or_insert(self.desk.now());
        if self.desk.since(since) > BOARD_PATIENCE {
            return Err(abandoned("another window lies over the game, and would get the clicks")
                .with_help("move or close it"));
        }
        self.desk.pause(POLL)?;
        self.recover(since)
    }
}
