//! Searches the screen, and chooses which game to watch.

use std::time::Duration;

use super::updates::{Update, Updates};
use super::watched::WatchedGame;
use crate::bot::game::STEADY;
use crate::bot::{Certainty, Devices, LocatedGame, Search};
use crate::desktop::Window;
use crate::error::{ErrorKind, Result};
use crate::frame::Frame;

/// A game may change its size and keep the cells in view as they were, so between games the whole
/// screen is searched this often.
const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// The same while no board is in view. The windows are checked this often in any case.
const EAGER_INTERVAL: Duration = Duration::from_millis(200);
/// Searching takes at most one part in this many of the time, unless the windows have changed.
const SEARCH_SHARE: u32 = 8;
/// This many games that are out of view or closed are remembered, with what they have taught.
const REMEMBERED: usize = 8;

/// The game that is being watched, and those that the user may come back to.
#[derive(Default)]
pub(super) struct Games<'a> {
    pub current: Option<WatchedGame<'a>>,
    /// The latest first.
    earlier: Vec<WatchedGame<'a>>,
    checked_at: Option<Duration>,
    searched: Option<LastSearch>,
}

/// When the last search ended, how long it took, and what it had before it.
struct LastSearch {
    at: Duration,
    took: Duration,
    windows: Vec<Window>,
    screen: Frame,
}

impl<'a> Games<'a> {
    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut WatchedGame<'a>> {
        self.current.iter_mut().chain(&mut self.earlier)
    }

    /// Clicks are missed during a search, so a game in play is left in peace.
    fn is_search_due(&self, devices: &Devices, windows: &[Window]) -> bool {
        let Some(LastSearch { at, took, windows: windows_then, .. }) = &self.searched else {
            return true;
        };
        let has_waited = |least: Duration| devices.since(*at) >= least.max(*took * SEARCH_SHARE);
        let are_windows_new = windows != windows_then;
        let Some(current) = &self.current else {
            return are_windows_new || has_waited(EAGER_INTERVAL);
        };
        let has_moved = current.view.game.window.as_ref().is_some_and(|own| !windows.contains(own));
        match current.hidden_since {
            _ if has_moved && are_windows_new => true,
            // Until then it may be the game's own ending that hides the board.
            Some(since) => {
                devices.since(since) > STEADY && (are_windows_new || has_waited(EAGER_INTERVAL))
            }
            None if current.is_in_play() && !has_moved => false,
            None => are_windows_new || has_waited(SEARCH_INTERVAL),
        }
    }

    pub(super) fn search_if_due(
        &mut self,
        search: &Search<'a>,
        devices: &mut Devices,
        updates: &mut Updates,
    ) -> Result<()> {
        if self.checked_at.is_some_and(|moment| devices.since(moment) < EAGER_INTERVAL) {
            return Ok(());
        }
        self.checked_at = Some(devices.now());
        let windows = devices.windows.list()?;
        if let Some(mut closed) = self.current.take_if(|watched| watched.view.is_closed(&windows)) {
            closed.leave_game(updates)?;
            updates.tell(Update::Closed);
            self.remember(closed);
        }
        if !self.is_search_due(devices, &windows) {
            return Ok(());
        }
        let (start, screen) = (devices.now(), devices.screen.capture(devices.screen.area())?);
        // A search is slow, and the same pixels would give the same answer.
        if let Some(last) = &mut self.searched
            && (&last.screen, &last.windows) == (&screen, &windows)
        {
            last.at = start;
            return Ok(());
        }
        match search.look(devices) {
            Ok(found) => self.follow(found, &windows, devices, updates)?,
            Err(error) if matches!(error.kind(), ErrorKind::Desktop | ErrorKind::Stopped) => {
                return Err(error);
            }
            Err(error) if self.current.is_none() => updates.tell(Update::Nothing(error)),
            Err(error) => tracing::debug!("the search found nothing better: {error}"),
        }
        self.searched =
            Some(LastSearch { at: devices.now(), took: devices.since(start), windows, screen });
        Ok(())
    }

    fn remember(&mut self, watched: WatchedGame<'a>) {
        if watched.view.is_game() {
            self.earlier.insert(0, watched);
            self.earlier.truncate(REMEMBERED);
        }
    }

    /// Goes on with the board that a search has `found`, unless the current one is the better.
    pub(super) fn follow(
        &mut self,
        found: LocatedGame<'a>,
        windows: &[Window],
        devices: &mut Devices,
        updates: &mut Updates,
    ) -> Result<()> {
        let frame = devices.screen.capture(found.grid.bounds().grown(8))?;
        if let Some(current) = &mut self.current {
            let owner = found.window.as_ref().and_then(|window| window.owner);
            // The board that shows around a dialog is taken to be in that dialog's window.
            if owner.is_some() && owner == current.view.game.window_id() {
                return Ok(());
            }
            // A first step that the learner refuses would hold up all later ones.
            let is_stuck = current.hidden_since.is_some() && !current.view.is_game();
            let may_go_on = !(is_stuck && found.certainty == Certainty::Certain)
                && current.view.game.window_id() == found.window_id();
            if let Some(grid) = current.view.grid_if_same_skin(&found, &frame).filter(|_| may_go_on)
            {
                return current.move_to(LocatedGame { grid, ..found }, updates);
            }
            if is_better(current, &found) {
                return Ok(());
            }
        }
        let earlier = self.earlier.iter().enumerate().find_map(|(index, old)| {
            let is_free = old.view.game.window_id() == found.window_id()
                || (old.view.is_closed(windows) && old.view.is_same_program(&found));
            Some((index, old.view.grid_if_same_skin(&found, &frame).filter(|_| is_free)?))
        });
        let next = if let Some((index, grid)) = earlier {
            let mut old = self.earlier.remove(index);
            old.move_to(LocatedGame { grid, ..found }, updates)?;
            old.view.look_again();
            old
        } else {
            tracing::debug!("watching the {}", found.describe());
            WatchedGame::new(found, devices.now())
        };
        self.current.replace(next).into_iter().for_each(|old| self.remember(old));
        Ok(())
    }
}

/// Whether to stay with `current`, although a search has `found` a board in another skin or window.
fn is_better(current: &WatchedGame, found: &LocatedGame) -> bool {
    let (view, is_in_view) = (&current.view, current.hidden_since.is_none());
    if view.game.window_id() != found.window_id() {
        return view.is_game()
            && (found.certainty == Certainty::Unproven || (is_in_view && found.skin.is_none()));
    }
    if found.skin.is_some() {
        return view.is_game() && is_in_view;
    }
    // A board that its game has dimmed, or partly covered, passes for one in another skin.
    let is_proven = found.certainty == Certainty::Certain && !view.is_game();
    !(is_proven || (found.looks_fresh && !(is_in_view && view.is_game())))
}
