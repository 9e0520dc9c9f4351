//! Finds and closes a menu that one of the bot's clicks has opened.

use std::collections::VecDeque;
use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::GameSession;
use crate::bot::Waiting;
use crate::bot::devices::POLL;
use crate::bot::located_game::LEAST_POPUP_HEIGHT;
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::Pixel;

/// How long a menu gets to go away.
const MENU_PATIENCE: Duration = Duration::from_millis(900);
/// A menu opens with its corner at the pointer, and covers a point that is this far from it.
const INSIDE_MENU: i32 = 20;
/// A busy browser opens its menu after further clicks have been sent. So this many right clicks are
/// remembered, for this long.
const RECENT: (usize, Duration) = (12, Duration::from_secs(5));

/// Where the last clicks with another button than the left were, and when.
#[derive(Default)]
pub(super) struct RecentRightClicks(VecDeque<(Pixel, Duration)>);

impl RecentRightClicks {
    pub(super) fn note(&mut self, pixel: Pixel, now: Duration) {
        self.0.push_front((pixel, now));
        self.0.truncate(RECENT.0);
    }

    fn places(&self, now: Duration) -> impl Iterator<Item = Pixel> {
        self.0.iter().filter(move |(_, at)| now < *at + RECENT.1).map(|&(pixel, _)| pixel)
    }
}

impl GameSession<'_, '_> {
    fn menu_beside(&mut self, clicks: &[Pixel]) -> Result<Option<Window>> {
        // A menu leaves the focus where it is. Another program's window takes it.
        if clicks.is_empty()
            || !self.is_unfamiliar()
            || self.game.window.is_none()
            || self.devices.windows.focused()? != self.game.window_id()
        {
            return Ok(None);
        }
        for (Pixel { x, y }, down, right) in iproduct!(clicks, [1, -1], [1, -1]) {
            let inside = Pixel { x: x + right * INSIDE_MENU, y: y + down * INSIDE_MENU };
            if let Some(popup) = self.devices.popup_at(inside, self.game.window_id())? {
                let dialog = self.game.frameless_dialog(self.devices)?;
                return Ok(Some(popup).filter(|popup| Some(popup) != dialog.as_ref()));
            }
        }
        Ok(None)
    }

    fn recent_right_clicks(&self) -> Vec<Pixel> {
        self.input_history.right_clicks.places(self.devices.now()).collect()
    }

    /// The menu that the bot's last click or a recent right click has opened, if it is still there.
    pub(in crate::bot) fn open_menu(&mut self) -> Result<Option<Window>> {
        let last = self.input_history.last_click.map(|(pixel, _)| pixel);
        self.menu_beside(&last.into_iter().chain(self.recent_right_clicks()).dedup().collect_vec())
    }

    /// Closes that menu. Returns whether there was one.
    pub(in crate::bot) fn close_menu(&mut self) -> Result<bool> {
        if self.open_menu()?.is_none() {
            return Ok(false);
        }
        let delivery = self.send_escape_to_menu()?;
        tracing::debug!("a menu is open; Escape: {delivery:?}");
        self.poll_until(MENU_PATIENCE, POLL * 20, |session| {
            Ok(session.open_menu()?.is_none().then_some(()))
        })?;
        Ok(true)
    }

    /// Closes a menu that a right click has opened, and does without flags from then on. Returns
    /// whether there was one.
    pub(in crate::bot) fn close_context_menu(&mut self) -> Result<bool> {
        let menu = self.menu_beside(&self.recent_right_clicks())?;
        if menu.is_none_or(|menu| menu.client.height < LEAST_POPUP_HEIGHT) {
            return Ok(false);
        }
        self.evidence.note_no_marks();
        self.close_menu()
    }
}
