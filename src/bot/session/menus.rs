//! Finds and closes a menu that one of the bot's clicks has opened.

use std::collections::VecDeque;
use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::GameSession;
use crate::bot::Waiting;
use crate::bot::devices::POLL;
use crate::bot::located_game::LEAST_POPUP_HEIGHT;
use crate::conventions::WindowKind;
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::Pixel;
use crate::learning::Question;

/// How long a menu gets to go away.
const MENU_PATIENCE: Duration = Duration::from_millis(900);
/// How long a menu that is expected gets to open.
const MENU_DELAY: Duration = Duration::from_millis(600);
/// A menu opens with its corner at the pointer, and covers a point that is this far from it.
const INSIDE_MENU: i32 = 20;
/// A busy browser opens its menu after further clicks have been sent. So this many right clicks are
/// remembered, for this long. The last is never forgotten, since a message that it brings up holds its
/// menu back for as long as that stays.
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
        let recent = self.0.iter().filter(|(_, at)| now < *at + RECENT.1).count();
        self.0.iter().take(recent.max(1)).map(|&(pixel, _)| pixel)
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
        // A list to choose from opens below its box, which may be tall.
        for (Pixel { x, y }, down, right) in iproduct!(clicks, [1, -1, 3], [1, -1]) {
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

    /// The submenu that stands beside `menu`, at the height of the `entry` that was clicked.
    fn submenu_of(&mut self, menu: &Window, entry: Pixel) -> Result<Option<Window>> {
        for x in [menu.client.right() + INSIDE_MENU, menu.client.x - INSIDE_MENU] {
            let popup = self.devices.popup_at(Pixel { x, ..entry }, self.game.window_id())?;
            if popup.is_some() {
                return Ok(popup);
            }
        }
        Ok(None)
    }

    /// The menu or submenu that the bot's last click or a recent right click has opened, if it is
    /// still there.
    pub(in crate::bot) fn open_menu(&mut self) -> Result<Option<Window>> {
        let last = self.input_history.last_click.map(|(pixel, _)| pixel);
        let clicks = last.into_iter().chain(self.recent_right_clicks()).dedup().collect_vec();
        let Some(menu) = self.menu_beside(&clicks)? else { return Ok(None) };
        Ok(match last.filter(|&entry| menu.client.contains(entry)) {
            Some(entry) => self.submenu_of(&menu, entry)?.or(Some(menu)),
            None => Some(menu),
        })
    }

    /// Whether a right click has opened `menu` in a browser. Its entries, such as "Reload", are not
    /// the game's.
    pub(in crate::bot) fn is_browsers_menu(&mut self, menu: &Window) -> Result<bool> {
        Ok(self.game.window_kind == WindowKind::Browser
            && self.menu_beside(&self.recent_right_clicks())?.as_ref() == Some(menu))
    }

    /// Closes the open menu, and the one that it belongs to. Returns whether there was one.
    pub(in crate::bot) fn close_menu(&mut self) -> Result<bool> {
        let Some(menu) = self.open_menu()? else { return Ok(false) };
        if let Some(parent) = self.escape_from(&menu)? {
            self.escape_from(&parent)?;
        }
        Ok(true)
    }

    /// Returns another menu that is open once `menu` has gone.
    fn escape_from(&mut self, menu: &Window) -> Result<Option<Window>> {
        let delivery = self.send_escape_to_menu()?;
        tracing::debug!("a menu is open; Escape: {delivery:?}");
        let left = self.poll_until(MENU_PATIENCE, POLL * 20, |session| {
            let now = session.open_menu()?;
            Ok((now.as_ref() != Some(menu)).then_some(now))
        });
        Ok(left?.flatten())
    }

    /// Closes a menu that a right click has opened, and returns whether there was one. From then on the
    /// bot sets only the flags that a win needs, unless flags have worked and the board `is_cleared`. Many
    /// pages leave the right click to the browser once their game is over.
    pub(in crate::bot) fn close_context_menu(&mut self, is_cleared: bool) -> Result<bool> {
        let menu = self.menu_beside(&self.recent_right_clicks())?;
        let Some(menu) = menu.filter(|menu| menu.client.height >= LEAST_POPUP_HEIGHT) else {
            return Ok(false);
        };
        if !is_cleared || self.evidence.is_open(Question::MarkCycle) {
            self.evidence.note_menu();
        }
        self.escape_from(&menu).map(|_| true)
    }

    /// After a right click in a game where that opens a menu, waits for the menu and closes it.
    pub(in crate::bot) fn close_expected_menu(&mut self) -> Result<()> {
        if self.evidence.expects_menu() {
            self.poll_until(MENU_DELAY, POLL * 20, |session| {
                Ok(session.close_context_menu(true)?.then_some(()))
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_right_click_is_remembered_when_the_others_are_too_old() {
        let mut clicks = RecentRightClicks::default();
        (0..3).for_each(|x| clicks.note(Pixel { x, y: 0 }, Duration::from_secs(x as u64)));
        let at = |seconds| clicks.places(Duration::from_secs(seconds)).map(|it| it.x).collect_vec();
        assert_eq!([4, 60].map(at), [vec![2, 1, 0], vec![2]]);
    }
}
