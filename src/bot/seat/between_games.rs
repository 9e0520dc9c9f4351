//! Getting from one game to the next: the game's dialogs, and its way to start anew.

use std::time::Duration;

use super::{BOARD_PATIENCE, Seat, abandoned};
use crate::board::{Board, Cell};
use crate::bot::desk::POLL;
use crate::desktop::WindowId;
use crate::error::Result;
use crate::frame::Pixel;
use crate::input::Button;
use crate::profile::{FirstClick, NewGame};

const DIALOG_CHECK: Duration = Duration::from_millis(20);
/// How long a dialog gets to react to a key, and the next one to appear.
const DIALOG_PATIENCE: Duration = Duration::from_millis(700);
const DIALOG_TRIES: usize = 6;
/// How long the game gets to start anew before it is asked again.
const NEW_GAME_RETRY: Duration = Duration::from_secs(1);
/// A game that seeds its boards with the time deals alike for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);

impl Seat<'_, '_> {
    /// The topmost dialog of the game, if its profile knows how to get past dialogs.
    pub(super) fn dialog(&mut self) -> Result<Option<WindowId>> {
        let game = self.own_window().filter(|_| !self.game().dialog_keys.is_empty());
        game.map(|game| game.id).map_or(Ok(None), |game| self.desk.dialog_of(game))
    }

    /// Types the profile's next key into a dialog of the game. Returns whether there was one.
    pub(super) fn answer_dialog(&mut self) -> Result<bool> {
        if self.options.dry_run || self.desk.since(self.dialogs_checked_at) < DIALOG_CHECK {
            return Ok(false);
        }
        self.dialogs_checked_at = self.desk.now();
        let Some(dialog) = self.dialog()? else { return Ok(false) };
        if self.dialog_keys_typed >= DIALOG_TRIES {
            return Err(abandoned("a dialog of the game does not go away")
                .with_help("close it by hand, and check `dialog_keys` in the profile"));
        }
        let keys = &self.game().dialog_keys;
        self.desk.type_into(Some(dialog), &keys[self.dialog_keys_typed % keys.len()])?;
        self.dialog_keys_typed += 1;
        let start = self.desk.now();
        while self.dialog()? == Some(dialog) && self.desk.since(start) < DIALOG_PATIENCE {
            self.desk.pause(POLL)?;
        }
        Ok(true)
    }

    /// Returns once the screen shows a new game.
    pub(in crate::bot) fn start_new_game(&mut self) -> Result<()> {
        let Some(way) = &self.game().new_game else {
            let name = &self.target.profile.name;
            return Err(abandoned(format!(
                "the profile `{name}` does not say how a new game starts"
            ))
            .with_help("start one by hand, or set `new_game` in a profile that extends it"));
        };
        let ended = self.seen().clone();
        if self.last_ending.replace(ended).as_ref() == Some(self.seen())
            && self.first_click_at.is_some()
        {
            self.deals_by_clock = true;
            self.note(
                "the game dealt the same mines twice, so games now start a second apart".into(),
            )?;
        }
        if let Some(dealt_at) = self.first_click_at.take() {
            let least = if self.deals_by_clock { CLOCK_TICK } else { Duration::ZERO };
            let interval = Duration::from_millis(self.game().deal_interval_ms.into()).max(least);
            self.desk.pause(interval.saturating_sub(self.desk.since(dealt_at)))?;
        }
        self.park_pointer()?;
        let (start, old_board) = (self.desk.now(), self.seen().clone());
        let mut asked: Option<Duration> = None;
        loop {
            self.look()?;
            if asked.is_some() && self.shows_new_game(&old_board) {
                self.dialog_keys_typed = 0;
                self.forget_riddles();
                return Ok(());
            }
            if self.desk.since(start) > BOARD_PATIENCE {
                return Err(abandoned("the game did not start anew")
                    .with_help("keep its window in view, and check `new_game` in the profile"));
            }
            if self.answer_dialog()? {
                asked = asked.map(|_| Duration::ZERO);
            } else if asked.is_none_or(|moment| self.desk.since(moment) > NEW_GAME_RETRY)
                && self.ask_for_new_game(way)?
            {
                asked = Some(self.desk.now());
            } else {
                self.recover(asked.unwrap_or(start))?;
            }
            self.desk.pause(POLL)?;
        }
    }

    fn shows_new_game(&self, old_board: &Board) -> bool {
        let seen = self.seen();
        if self.game().first_click != FirstClick::Automatic {
            return seen.cells().iter().all(|&cell| cell == Cell::Covered);
        }
        // A fresh opening is one region, so every number borders an empty cell. A board that is
        // half old and half new is not like that.
        let is_of_opening = |cell: usize| match seen.at(cell) {
            Cell::Covered => true,
            Cell::Open(0) => seen.size().neighbours(cell).all(|other| seen.at(other).is_open()),
            Cell::Open(_) => {
                seen.size().neighbours(cell).any(|other| seen.at(other) == Cell::Open(0))
            }
            _ => false,
        };
        seen.cells() != old_board.cells()
            && !seen.is_unopened()
            && (0..seen.size().area()).all(is_of_opening)
    }

    /// Returns whether the request was sent.
    fn ask_for_new_game(&mut self, way: &NewGame) -> Result<bool> {
        let window = self.target.window.as_ref().map(|window| window.id);
        // A loss may show tiles that the profile lacks. Its window vouches for the board then.
        let in_view = self.seen().count(|cell| cell == Cell::Unreadable) == 0
            || (self.seen().is_lost() && self.own_window().is_some());
        // A key raises the window, which must not undo the one way to stop the bot.
        let may_raise = self.own_window().is_some() && !self.desk.is_deaf_to_user()?;
        match *way {
            NewGame::Key(ref stroke) if (in_view || may_raise) && self.dialog()?.is_none() => {
                self.desk.type_into(window, stroke)
            }
            NewGame::Click([right, down]) if in_view => {
                let (grid, skin) = (&self.target.grid, &self.target.profile.skin);
                let scaled =
                    |pixels: i16| (f32::from(pixels) * grid.pitch() / skin.cell as f32) as i32;
                let target = Pixel {
                    x: grid.bounds().centre().x + scaled(right),
                    y: grid.bounds().y + scaled(down),
                };
                self.click(target, &[Button::Left])
            }
            _ => Ok(false),
        }
    }

    /// Sees the last game's dialogs off, since a game may save its record only after them.
    pub(in crate::bot) fn leave(mut self) -> Result<()> {
        self.desk.hand_over_mouse();
        let mut quiet_since = self.desk.now();
        while !self.game().dialog_keys.is_empty() && self.desk.since(quiet_since) < DIALOG_PATIENCE
        {
            if self.answer_dialog()? {
                quiet_since = self.desk.now();
            }
            self.desk.pause(DIALOG_CHECK)?;
        }
        Ok(())
    }
}
