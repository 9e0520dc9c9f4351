//! Finding the board again when it has moved or is hidden.

use std::time::Duration;

use super::{BOARD_PATIENCE, GameSession};
use crate::bot::devices::POLL;
use crate::bot::{Event, LocatedGame, Search, Waiting, abandoned};
use crate::calibration::{DetectedGrid, detect_grids};
use crate::desktop::Window;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Colour, Frame, Grid, Rect};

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

fn window_closed() -> Error {
    abandoned("the game's window has been closed")
}

/// Whether the fresh grid `new` may be just what a message leaves in view of a board like `old`. That is
/// a narrow strip, since the tiniest levels are square, or a grid that has lost only rows or only columns.
fn may_be_part_of(new: &Grid, old: &Grid) -> bool {
    let size = new.size();
    let is_cut = |direction: usize| {
        let [across, old_across] = [new, old].map(|grid| grid.axis(1 - direction));
        new.axis(direction).cells() < old.axis(direction).cells()
            && across.cells() == old_across.cells()
            && old.bounds().grown(old.pitch() as i32 / 2).encloses(new.bounds())
    };
    (DetectedGrid::is_small(size) && size.width != size.height) || (0..2).any(is_cut)
}

/// What is needed to look for the board again, and when that was last done.
pub(super) struct Recovery<'s, 'a> {
    pub search: &'s Search<'a>,
    searched_at: Duration,
    /// The screen in which the board was last searched for, with the tracker's grid and the windows.
    searched: Option<(Frame, Rect, Vec<Window>)>,
    blocked_since: Option<Duration>,
    /// Whether the window has been followed to a size in which no board was found.
    has_left_board: bool,
}

impl<'s, 'a> Recovery<'s, 'a> {
    pub(super) fn new(search: &'s Search<'a>, now: Duration) -> Self {
        Self {
            search,
            searched_at: now,
            searched: None,
            blocked_since: None,
            has_left_board: false,
        }
    }

    pub(super) fn note_click_sent(&mut self) {
        self.blocked_since = None;
    }
}

impl<'a> GameSession<'_, 'a> {
    /// Whether the screen has been searched for the board since `moment`.
    pub(in crate::bot) fn has_searched_since(&self, moment: Duration) -> bool {
        self.recovery.searched_at > moment
    }

    /// Whether the detector finds the board's grid just where it was.
    pub(in crate::bot) fn is_grid_in_place(&mut self) -> Result<bool> {
        let (window, grid) = (self.capture_window()?, self.tracker.grid());
        let (bounds, pitch) = (grid.bounds(), grid.pitch() as i32);
        Ok(detect_grids(&window, Some(bounds.grown(pitch))).iter().any(|found| {
            found.grid.size() == grid.size()
                && found.grid.bounds().centre().distance(bounds.centre()) <= pitch / 8
        }))
    }

    /// Whether the rows or the columns have moved in a way that could not be followed. A board that
    /// has shown no number yet may have given way to another instead.
    pub(in crate::bot) fn is_miscut(&mut self) -> Result<bool> {
        Ok(self.is_unfamiliar()
            && !self.is_board_untried
            && self.tracker.has_unread_covered_cells()
            && !self.is_grid_in_place()?)
    }

    /// Looks for a board that has been in trouble since `trouble_began`, unless that was just done.
    pub(in crate::bot) fn recover(&mut self, trouble_began: Duration) -> Result<()> {
        let interval = if self.is_unfamiliar() { SEARCH_AGAIN_UNDER_OVERLAY } else { SEARCH_AGAIN };
        if self.devices.since(trouble_began.max(self.recovery.searched_at)) < interval {
            return Ok(());
        }
        // The detector may miss a board with a single number, which its own pixels still find.
        if self.follow_push()? {
            return Ok(());
        }
        let mut found = self.search_again()?;
        if self.has_user_hidden_board(found.as_ref(), trouble_began)? {
            // It looks the same for a moment while one of the game's dialogs comes or goes.
            self.devices.pause(DIALOG_CHANGE)?;
            found = self.search_again()?;
            if self.has_user_hidden_board(found.as_ref(), trouble_began)? {
                let message = "stopped, because the board went out of view";
                return Err(Error::new(ErrorKind::Stopped, message));
            }
        }
        found.filter(|game| self.has_size_of(game)).map_or(Ok(()), |game| self.move_to(game))
    }

    fn has_size_of(&self, other: &LocatedGame) -> bool {
        other.grid.size() == self.game.grid.size()
    }

    /// Follows a board that the page has pushed along, by its pixels. Returns whether it has.
    fn follow_push(&mut self) -> Result<bool> {
        if self.tracker.has_profile_tiles() || self.has_window_changed()? {
            return Ok(false);
        }
        let window = self.capture_window()?;
        let Some(grid) = self.tracker.shifted_grid(&window) else { return Ok(false) };
        self.recovery.searched_at = self.devices.now();
        self.move_to(LocatedGame { grid, skin: None, ..self.game.clone() }).map(|()| true)
    }

    /// Follows cells that have moved in a way which the learner would take for new tiles. Returns
    /// whether there were any.
    pub(super) fn follow_cells(&mut self) -> Result<bool> {
        // The edges of a menu over the board could pass for its lines.
        Ok(self.is_unfamiliar()
            && self.open_menu()?.is_none()
            && (self.follow_displacement()?
                || (self.tracker.may_have_been_pushed() && self.follow_push()?)))
    }

    /// Follows columns and rows that have changed their size, and a window that has done so with
    /// them. Returns whether there were any.
    fn follow_displacement(&mut self) -> Result<bool> {
        if !self.tracker.follow_displacement(|area| self.devices.screen.capture(area))? {
            return Ok(false);
        }
        self.has_shifting_cells |= !self.tracker.is_between_games();
        let windows = self.devices.windows.list()?;
        if let Some(now) = self.own_window_among(&windows) {
            self.game.window = Some(now.clone());
            let area = self.window_area();
            self.window_at_start = self.window_at_start.take().map(|frame| frame.cropped(area));
        }
        Ok(true)
    }

    /// Looks for the board between two games, when it may have another size too.
    pub(in crate::bot) fn relocate(&mut self) -> Result<()> {
        let found = self.search_again()?.filter(|game| {
            self.has_size_of(game)
                || (game.looks_fresh && !may_be_part_of(&game.grid, &self.game.grid))
        });
        found.map_or(Ok(()), |game| self.move_to_new_game(game))
    }

    /// Like [`GameSession::relocate`], once a game has begun. Its board must keep its size then, and
    /// the covered rows of one that has opened itself could pass for a smaller fresh one.
    pub(in crate::bot) fn relocate_at_same_size(&mut self) -> Result<()> {
        let found = self.search_again()?.filter(|game| self.has_size_of(game));
        found.map_or(Ok(()), |game| self.move_to_new_game(game))
    }

    /// Like [`GameSession::relocate_at_same_size`], for a fresh board alone. A message over the last
    /// board may have misled the detector, and left the grid a little out of place.
    pub(in crate::bot) fn relocate_if_fresh(&mut self) -> Result<()> {
        match self.search_again()?.filter(|game| game.looks_fresh) {
            Some(game) if self.has_size_of(&game) => return self.move_to_new_game(game),
            // A later `relocate` may want this board, and would not search the same pixels again.
            Some(_) => self.recovery.searched = None,
            None => {}
        }
        Ok(())
    }

    fn move_to_new_game(&mut self, game: LocatedGame<'a>) -> Result<()> {
        // Cells that shifted during the last game have left their looks behind, which fit no more.
        if game.looks_fresh && game.skin.is_none() && self.tracker.may_be_miscut_fresh_board() {
            self.tracker.move_to(game.grid.clone(), None);
        }
        self.move_to(game)
    }

    /// Whether the game may have gone over from the window `old` to `new`.
    fn may_succeed(&self, old: &Window, new: &Window) -> bool {
        // Tk numbers the name of each further window, and keeps its class.
        let is_like =
            new.classes == old.classes || new.classes.iter().any(|it| old.classes.contains(it));
        self.is_unfamiliar() && self.game.is_new_window(new) && is_like
    }

    /// Whether `found` is this game: in its window, or fresh in a new window of the same kind.
    /// Simple games start anew by closing their window and opening another.
    fn is_same_game(&self, found: &LocatedGame) -> bool {
        let is_successor =
            |(new, old): (&Window, &Window)| self.may_succeed(old, new) && found.looks_fresh;
        found.window_id() == self.game.window_id()
            || found.window.as_ref().zip(self.game.window.as_ref()).is_some_and(is_successor)
    }

    /// The board, if it is still there.
    fn search_again(&mut self) -> Result<Option<LocatedGame<'a>>> {
        let screen = self.devices.screen.capture(self.devices.screen.area())?;
        let windows = self.devices.windows.list()?;
        let is_open = self.own_window_among(&windows).is_some();
        let has_successor = is_open
            && self.tracker.is_between_games()
            && self.game.window.as_ref().is_some_and(|old| {
                windows.iter().any(|new| new.owner.is_none() && self.may_succeed(old, new))
            });
        let state = Some((screen, self.game.grid.bounds(), windows));
        // A search is slow, and the same pixels would give the same answer.
        if self.is_unfamiliar() && state == self.recovery.searched {
            self.recovery.searched_at = self.devices.now();
            return Ok(None);
        }
        self.recovery.searched = state;
        let has_profile_tiles = self.tracker.has_profile_tiles();
        let search = Search {
            process: self
                .game
                .window
                .as_ref()
                .and_then(|window| window.process)
                .filter(|_| is_open),
            any_skin: !has_profile_tiles,
            any_size: self.tracker.is_between_games() || DetectedGrid::is_unusual(&self.game.grid),
            profiles: if has_profile_tiles { self.recovery.search.profiles } else { &[] },
            ..self.recovery.search.clone()
        };
        // The last board may stay in view beside the window of the next, and its numbers would win.
        let in_new_window = has_successor.then(|| {
            Search { ignored: self.game.older_windows.clone(), ..search.clone() }.look(self.devices)
        });
        let found = in_new_window
            .filter(|it| it.as_ref().is_ok_and(|game| self.is_same_game(game)))
            .unwrap_or_else(|| search.look(self.devices));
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
            found.grid = self.tracker.align_with_old_grid(found.grid, &frame);
        }
        let name = |game: &LocatedGame<'a>| game.profile().map(|profile| &profile.name);
        let has_moved = found.grid.bounds() != self.game.grid.bounds();
        let has_other_skin = found.skin.is_some() && name(&found) != name(&self.game);
        // The board may come back to this place, and must then be found at the other again.
        self.recovery.searched.take_if(|_| has_moved);
        self.is_board_untried |= found.grid.size() != self.game.grid.size();
        // Rows that have had different sizes may have become even again, which the detector shows.
        if has_moved || found.skin.is_some() || self.tracker.is_displaced() {
            self.tracker.move_to(found.grid.clone(), found.classifier());
        }
        if std::mem::take(&mut self.recovery.has_left_board) || found.window != self.game.window {
            self.window_at_start = None;
            // The messages of the last game may stay open behind the window of the next.
            let windows = self.devices.windows.list()?.into_iter().map(|window| window.id);
            self.game.older_windows.extend(windows.skip_while(|&id| Some(id) != found.window_id()));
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

    /// Whether the user has hidden the board to stop the bot, on a desktop where they have no other
    /// way. The game's own dialog does not count, nor a flash or an overlay while it has the focus.
    fn has_user_hidden_board(
        &mut self,
        found: Option<&LocatedGame>,
        trouble_began: Duration,
    ) -> Result<bool> {
        let is_there = found.is_some_and(|now| now.grid.bounds() == self.game.grid.bounds());
        if is_there || !self.devices.cannot_see_pointer()? || self.dialog()?.is_some() {
            return Ok(false);
        }
        let focus = self.devices.windows.focused()?;
        let has_lost_focus = self.game.window.is_some() && self.game.window_id() != focus;
        let may_be_overlay =
            self.is_unfamiliar() || (self.game.window.is_some() && !self.tracker.may_have_moved());
        Ok(has_lost_focus || (!may_be_overlay && self.devices.since(trouble_began) > LONGEST_FLASH))
    }

    /// Called when a click was held back although the cells looked right. The window has moved,
    /// or something that does not show lies over it.
    pub(in crate::bot) fn wait_while_blocked(&mut self) -> Result<()> {
        let since = *self.recovery.blocked_since.get_or_insert(self.devices.now());
        if self.devices.since(since) > BOARD_PATIENCE {
            return Err(abandoned("another window lies over the game, and would get the clicks")
                .with_help("move or close it"));
        }
        self.devices.pause(POLL)?;
        self.recover(since)
    }

    /// The game's window as `windows` has it, unless it has been closed.
    fn own_window_among<'w>(&self, windows: &'w [Window]) -> Option<&'w Window> {
        windows.iter().find(|window| Some(window.id) == self.game.window_id())
    }

    /// Fails if the game's window is known and has gone, as it has when the game has crashed.
    pub(in crate::bot) fn check_window_is_open(&mut self) -> Result<()> {
        let windows = self.devices.windows.list()?;
        let is_open = self.game.window.is_none() || self.own_window_among(&windows).is_some();
        is_open.then_some(()).ok_or_else(window_closed)
    }

    /// Whether the game's window has another place or size than when the board was found.
    pub(in crate::bot) fn has_window_changed(&mut self) -> Result<bool> {
        let area = |window: &Window| window.client;
        let windows = self.devices.windows.list()?;
        Ok(self.recovery.has_left_board
            || self.own_window_among(&windows).map(area) != self.game.window.as_ref().map(area))
    }

    /// Whether the grid says nothing about where things are in the window.
    pub(in crate::bot) fn has_left_board(&self) -> bool {
        self.recovery.has_left_board
    }

    /// Follows a window that has taken another size, as many do that show a menu in place of their
    /// board. All that it shows then counts as new.
    fn follow_resize(&mut self) -> Result<()> {
        let windows = self.devices.windows.list()?;
        let Some(now) = self.own_window_among(&windows).cloned() else { return Ok(()) };
        let size = |window: &Window| (window.client.width, window.client.height);
        // It is the user who moves a window, and who resizes a browser.
        let is_followed =
            |session: &Self| session.game.own_window().is_none_or(|old| size(old) == size(&now));
        if !is_followed(self) {
            self.relocate()?;
        }
        if !is_followed(self) && self.game.window_id() == Some(now.id) {
            (self.game.window, self.recovery.has_left_board) = (Some(now), true);
            self.window_at_start = Some(Frame::filled(self.window_area(), Colour::BLACK));
        }
        Ok(())
    }

    /// Between two games, goes over to a new window with a fresh board, if there is one. Fails if
    /// the game's window has been closed and the game has opened no other.
    pub(in crate::bot) fn follow_window(&mut self) -> Result<()> {
        let Some(game) = self.game.window.clone() else { return Ok(()) };
        let patience = if self.is_unfamiliar() { NEW_WINDOW } else { Duration::ZERO };
        let followed = self.poll_until(patience, SEARCH_AGAIN, |session| {
            let windows = session.devices.windows.list()?;
            let may_hold_board =
                |window: &Window| window.owner.is_none() && session.may_succeed(&game, window);
            if windows.iter().any(may_hold_board) {
                session.relocate()?;
            }
            let is_there =
                session.own_window_among(&windows).is_some() || session.dialog()?.is_some();
            Ok(is_there.then_some(()))
        })?;
        followed.ok_or_else(window_closed)?;
        if self.is_unfamiliar() { self.follow_resize() } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::frame::Pixel;

    #[test]
    fn a_grid_that_has_lost_only_rows_may_lie_under_a_message_and_a_smaller_level_does_not() {
        let grid = |(width, height)| Grid::even(Pixel { x: 40, y: 40 }, 20, Size { width, height });
        let is_part = |size| may_be_part_of(&grid(size), &grid((10, 10)));
        assert_eq!([(10, 7), (6, 10), (9, 4)].map(is_part), [true; 3]);
        assert_eq!([(8, 8), (4, 4), (10, 12)].map(is_part), [false; 3]);
    }
}
