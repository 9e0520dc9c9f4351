//! The one gate for clicks and keys. The bot sends none but through here.

use std::time::Duration;

use super::menus::RecentRightClicks;
use super::{GENTLE_POLL, GameSession};
use crate::board::Cell;
use crate::bot::devices::{Delivery, POLL};
use crate::bot::{Input, UserRequest, Waiting};
use crate::conventions::WindowKind;
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::Pixel;
use crate::input::{Button, KeyStroke};
use crate::learning::SLOW_CLICK_MS;
use crate::solver::{Action, Move};

/// Two clicks on one place within this time are a double click, which selects text on a web page.
const DOUBLE_CLICK: Duration = Duration::from_millis(520);
/// A person holds a button or a key for about this long, so every game is made to notice that.
const PERSONS_PRESS_MS: u16 = 110;
/// How long a half-drawn cell may hold up the next click of a batch.
const REPAINT_PATIENCE: Duration = Duration::from_millis(30);
/// The least and the most milliseconds that a click which may make an opening gets to show. A browser
/// needs two or three frames, and waiting for each click of a very slow game would take minutes.
const OPENING_PATIENCE_MS: (u64, u64) = (80, 400);

/// What the gate remembers of earlier input.
#[derive(Default)]
pub(in crate::bot) struct InputHistory {
    pub(super) last_click: Option<(Pixel, Duration)>,
    pub(super) right_clicks: RecentRightClicks,
    /// When the game in play got its first click.
    pub first_click_at: Option<Duration>,
    /// The user's answer, once they have been asked.
    may_reload: Option<bool>,
    /// The answers that the game's dialogs have had since the game began.
    pub dialog_answers: usize,
}

/// Whether `stroke` reloads a browser's page.
fn is_reload(stroke: &KeyStroke) -> bool {
    ["F5", "Ctrl+R", "Cmd+R"].map(KeyStroke::named).contains(stroke)
}

impl GameSession<'_, '_> {
    /// Takes the pointer off the grid, if it would hide the cell under it or light it up.
    pub(in crate::bot) fn park_pointer(&mut self) -> Result<()> {
        if self.options.dry_run || !(self.behaviour().hover || self.devices.screen.shows_pointer())
        {
            return Ok(());
        }
        // A grid that was found by its edges may be off by a part of a cell.
        let (grid, window) = (self.tracker.grid(), self.game.window.as_ref());
        let distance = if self.is_unfamiliar() { grid.pitch() as i32 / 2 } else { 0 };
        let board = self.tracker.bounds_on_screen();
        self.devices.park_beside(board, window.map(|window| window.client), distance)
    }

    /// Looks at the cells around that of `next`, and says whether they still show the believed
    /// game. `sent` are the clicks of this batch so far.
    pub(in crate::bot) fn is_safe_to_click(&mut self, next: Move, sent: &[Move]) -> Result<bool> {
        let cell = next.index(self.seen());
        // Two clicks must not form a double click if a game begins on the cell where the last one
        // ended, or if a page has not shown the first yet.
        let may_select_text = self.game.window_kind == WindowKind::Browser && next.opens_its_cell();
        if let Some((pixel, moment)) = self.input_history.last_click
            && (self.input_history.first_click_at.is_none() || may_select_text)
            && self.tracker.place_of(cell).contains(pixel)
        {
            self.devices.pause(DOUBLE_CLICK.saturating_sub(self.devices.since(moment)))?;
        }
        let clear = self.poll_until(REPAINT_PATIENCE, POLL, |session| {
            let block = session.look_near(cell)?;
            let allows_new_tiles = session.options.learns && session.is_unfamiliar();
            Ok(session.tracker.matches_believed(&block, sent, allows_new_tiles).then_some(()))
        });
        Ok(clear?.is_some())
    }

    /// Waits until what `cell` shows `is_painted`, for no longer than `patience`.
    fn wait_for_cell(
        &mut self,
        cell: usize,
        patience: Duration,
        is_painted: impl Fn(Cell) -> bool,
    ) -> Result<()> {
        let painted = self.poll_until(patience, GENTLE_POLL, |session| {
            session.look_near(cell)?;
            Ok(is_painted(session.seen().at(cell)).then_some(()))
        });
        painted.map(drop)
    }

    /// Gives the game a few frames to paint the click on `cell`.
    pub(in crate::bot) fn wait_for_paint(&mut self, cell: usize) -> Result<()> {
        let (least, most) = OPENING_PATIENCE_MS;
        let patience = (2 * u64::from(self.behaviour().paint_ms)).clamp(least, most);
        self.wait_for_cell(cell, Duration::from_millis(patience), |is| is != Cell::Covered)
    }

    /// After a click at `pace`, leaves the pointer on `cell` until that shows a number or a flag, or
    /// for as long as a slow click would take. A game that asks for the pointer late must not find
    /// it on the next cell, which may be a mine that is to be flagged.
    pub(in crate::bot) fn rest_after_click(&mut self, cell: usize, pace: Duration) -> Result<()> {
        if pace.is_zero() {
            return Ok(());
        }
        let slow = Duration::from_millis(SLOW_CLICK_MS.into());
        let saved =
            if self.is_unfamiliar() { 2 * slow.saturating_sub(pace) } else { Duration::ZERO };
        let was = self.tracker.believed().at(cell);
        self.wait_for_cell(cell, pace + saved, |is| {
            is != was && matches!(is, Cell::Open(1..) | Cell::Flag)
        })
    }

    /// Makes a move. Call [`GameSession::is_safe_to_click`] just before.
    pub(in crate::bot) fn click_cell(&mut self, made: Move, pace: Duration) -> Result<Delivery> {
        let buttons = match (made.action, self.evidence.gesture()) {
            (Action::Flag | Action::Unmark, _) => &[Button::Right],
            (Action::Chord, Some(gesture)) => gesture.buttons(),
            _ => &[Button::Left],
        };
        let (pixel, window) =
            (self.tracker.place_of(made.index(self.seen())).centre(), self.game.window.clone());
        let delivery = self.click(window.as_ref(), pixel, buttons, pace)?;
        if delivery == Delivery::Sent {
            self.tracker.note_click(made);
            self.input_history.first_click_at.get_or_insert(self.devices.now());
        }
        Ok(delivery)
    }

    /// Clicks with no delay, to test whether the game needs one. The pointer is on an opened cell
    /// before and after, so that a game which asks for its place too late gets a harmless click.
    pub(in crate::bot) fn click_cell_at_once(&mut self, made: Move) -> Result<Delivery> {
        let rest = Duration::from_millis(self.behaviour().click_ms.into());
        let opened = self.seen().indices(Cell::is_open).next();
        let harmless = self.tracker.place_of(opened.unwrap_or(made.index(self.seen()))).centre();
        self.devices.point_at(harmless)?;
        self.devices.pause(rest)?;
        let delivery = self.click_cell(made, Duration::ZERO)?;
        self.devices.point_at(harmless)?;
        self.devices.pause(rest).map(|()| delivery)
    }

    fn click(
        &mut self,
        window: Option<&Window>,
        pixel: Pixel,
        buttons: &[Button],
        pace: Duration,
    ) -> Result<Delivery> {
        let delivery = self.devices.click_in(window, pixel, buttons, pace)?;
        if delivery == Delivery::Sent {
            self.input_history.last_click = Some((pixel, self.devices.now()));
            if buttons != [Button::Left] {
                self.input_history.right_clicks.note(pixel, self.devices.now());
            }
            self.recovery.note_click_sent();
        }
        if self.devices.screen.shows_pointer() {
            self.devices.pause(pace)?;
            self.park_pointer()?;
        }
        Ok(delivery)
    }

    /// Sends a key or a click that is not a move: to `target`, which is a dialog or a menu of the
    /// game, or else to the game's window.
    pub(in crate::bot) fn send(
        &mut self,
        input: &Input,
        target: Option<&Window>,
    ) -> Result<Delivery> {
        let window = target.or(self.game.window.as_ref()).cloned();
        // A game that takes quick clicks on its board may poll for its buttons and its keys.
        let least = match (self.is_unfamiliar(), self.game.window_kind) {
            (false, _) => 0,
            (true, WindowKind::Game) => PERSONS_PRESS_MS,
            (true, _) => SLOW_CLICK_MS,
        };
        let pace = Duration::from_millis(self.behaviour().click_ms.max(least).into());
        let delivery = match *input {
            Input::Click(pixel) => {
                let delivery = self.click(window.as_ref(), pixel, &[Button::Left], pace)?;
                self.devices.pause(pace).map(|()| delivery)?
            }
            Input::Key(ref stroke) if self.allows_key(stroke) && self.open_menu()?.is_none() => {
                if window.is_none() && self.devices.needs_click_for_focus()? {
                    self.click_for_focus()?;
                }
                // Where Escape is polled for as the stop key, a held one would count twice.
                let is_held = self.is_unfamiliar() && *stroke != KeyStroke::named("Escape");
                let hold = if is_held { pace } else { Duration::ZERO };
                self.devices.type_into(window.map(|window| window.id), stroke, hold)?
            }
            Input::Key(_) => Delivery::Withheld,
        };
        tracing::debug!("{input:?}: {delivery:?}");
        Ok(delivery)
    }

    /// Sends Escape, the one key that an open menu may get.
    pub(super) fn send_escape_to_menu(&mut self) -> Result<Delivery> {
        self.devices.type_into(self.game.window_id(), &KeyStroke::named("Escape"), Duration::ZERO)
    }

    /// Clicks the open cell with the lowest number, where a click is least likely to do anything.
    fn click_for_focus(&mut self) -> Result<()> {
        let mut open = (0..=8).flat_map(|n| self.seen().indices(move |cell| cell == Cell::Open(n)));
        let Some(cell) = open.next() else { return Ok(()) };
        drop(open);
        let pixel = self.tracker.place_of(cell).centre();
        self.click(None, pixel, &[Button::Left], Duration::ZERO).map(drop)
    }

    /// A browser is the user's, so it gets no key that opens, closes or leaves anything. A reload
    /// needs the user's word, which naming the key or its profile gives.
    pub(in crate::bot) fn allows_key(&mut self, stroke: &KeyStroke) -> bool {
        let is_users_own = self.options.new_game == Some(Input::Key(stroke.clone()));
        if self.game.window_kind != WindowKind::Browser || is_users_own || stroke.is_left_to_page()
        {
            return true;
        }
        let is_named = self.recovery.search.is_profile_named
            && self.game.own_profile().is_some_and(|profile| {
                profile
                    .behaviour
                    .restart_steps()
                    .contains(&crate::profile::RestartStep::Key(stroke.clone()))
            });
        is_reload(stroke)
            && (self.options.has_consent
                || is_named
                || *self
                    .input_history
                    .may_reload
                    .get_or_insert_with(|| self.reporter.ask(UserRequest::AllowReload)))
    }
}
