//! Getting the board back into view.

use std::time::Duration;

use super::{BOARD_PATIENCE, Seat, abandoned};
use crate::bot::desk::POLL;
use crate::bot::{Search, Target};
use crate::error::{Error, ErrorKind, Result};

/// How long the board must be in trouble before the screen is searched for it again.
const SEARCH_AGAIN: Duration = Duration::from_millis(250);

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
        // Hiding or moving the board is then the one way that the user has to say stop.
        let is_gone =
            found.as_ref().is_none_or(|now| now.grid.bounds() != self.target.grid.bounds());
        if is_gone && self.desk.is_deaf_to_user()? {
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
