//! The screen, the mouse, the windows and the clock, with the user's right to stop them.

use std::collections::VecDeque;
use std::time::Duration;

use super::clock::Clock;
use crate::capture::Screen;
use crate::desktop::{Extent, Window, WindowId, Windows};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Pixel, PointerPoint, Rect};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch};

/// Between two looks at a screen that is expected to change.
pub(super) const POLL: Duration = Duration::from_micros(500);
/// The longest that the bot goes without checking whether to stop.
const STOP_CHECK: Duration = Duration::from_millis(10);
/// A resting hand moves a mouse this far.
const TREMOR: i32 = 3;
/// How far an arrow reaches back from its tip, and forward, at scale 1.
const ARROW: [f64; 2] = [6.0, 32.0];
/// How long a hand must rest after it has pressed a button.
const HAND_AT_REST: Duration = Duration::from_millis(150);
/// How many moves late a system may report the pointer.
const TRAIL: usize = 64;
const POINTER_PATIENCE: Duration = Duration::from_millis(50);
const FOCUS_PATIENCE: Duration = Duration::from_secs(2);
const FOCUS_RETRY: Duration = Duration::from_millis(250);

pub(crate) struct Desk {
    pub screen: Box<dyn Screen>,
    pub windows: Box<dyn Windows>,
    mouse: Box<dyn Mouse>,
    clock: Box<dyn Clock>,
    stop: StopSwitch,
    /// Where the bot has put the pointer, the latest last. Empty while the mouse is the user's.
    trail: VecDeque<PointerPoint>,
    /// What had the focus after the last click on a game whose window is not known.
    focused_by_click: Option<WindowId>,
}

fn are_near(a: PointerPoint, b: PointerPoint) -> bool {
    (a.x - b.x).abs().max((a.y - b.y).abs()) <= TREMOR
}

fn mouse_was_moved() -> Error {
    Error::new(ErrorKind::Stopped, "stopped, because the mouse was moved")
}

impl Desk {
    pub(crate) fn new(
        screen: Box<dyn Screen>,
        windows: Box<dyn Windows>,
        mouse: Box<dyn Mouse>,
        clock: Box<dyn Clock>,
        stop: StopSwitch,
    ) -> Self {
        Self { screen, windows, mouse, clock, stop, trail: VecDeque::new(), focused_by_click: None }
    }

    pub(crate) fn now(&self) -> Duration {
        self.clock.now()
    }

    pub(crate) fn since(&self, moment: Duration) -> Duration {
        self.now().saturating_sub(moment)
    }

    fn pointer_strays(&mut self) -> Result<bool> {
        let Some(&left_at) = self.trail.back() else { return Ok(false) };
        let is_ours = |position| are_near(position, left_at) || self.trail.contains(&position);
        Ok(self.mouse.position()?.is_some_and(|position| !is_ours(position)))
    }

    /// Whether the system keeps the user's mouse from the bot, so that it cannot stop it.
    pub(crate) fn is_deaf_to_user(&mut self) -> Result<bool> {
        Ok(self.mouse.position()?.is_none())
    }

    /// Fails with [`ErrorKind::Stopped`] if the user has pressed a stop key or moved the mouse.
    pub(super) fn check_stop(&mut self) -> Result<()> {
        self.stop.check()?;
        if self.pointer_strays()? {
            return Err(mouse_was_moved());
        }
        Ok(())
    }

    pub(crate) fn pause(&mut self, duration: Duration) -> Result<()> {
        let start = self.now();
        loop {
            self.check_stop()?;
            match duration.checked_sub(self.since(start)) {
                Some(left) if !left.is_zero() => self.clock.sleep(left.min(STOP_CHECK)),
                _ => return Ok(()),
            }
        }
    }

    /// Returns once the pointer is on `pixel`.
    pub(super) fn point_at(&mut self, pixel: Pixel) -> Result<()> {
        let point = self
            .screen
            .monitors()
            .iter()
            .find_map(|monitor| monitor.to_pointer(pixel))
            .ok_or_else(|| {
                Error::new(ErrorKind::Abandoned, "a part of the game is on no monitor")
                    .with_help("move the whole window into view")
            })?;
        self.check_stop()?;
        self.mouse.move_to(point)?;
        if self.trail.len() == TRAIL {
            self.trail.pop_front();
        }
        self.trail.push_back(point);
        let start = self.now();
        while let Some(position) = self.mouse.position()?.filter(|&now| !are_near(now, point)) {
            if self.since(start) > POINTER_PATIENCE {
                return Err(mouse_was_moved());
            }
            // The late echo of an earlier move has taken it back.
            if self.trail.contains(&position) {
                self.mouse.move_to(point)?;
            }
            self.clock.sleep(POLL);
        }
        Ok(())
    }

    /// Takes the pointer off `grid`, and no further than need be, since the focus may follow it.
    pub(super) fn park_beside(&mut self, grid: Rect) -> Result<()> {
        let (monitors, Pixel { x, y }) = (self.screen.monitors(), grid.centre());
        let places = if self.screen.shows_pointer() {
            let scale = monitors.iter().map(|monitor| monitor.scale).fold(1.0, f64::max);
            let [back, forward] = ARROW.map(|reach| (reach * scale) as i32);
            [
                (grid.right() + back, y),
                (x, grid.bottom() + back),
                (x, grid.y - forward),
                (grid.x - forward, y),
            ]
        } else {
            [(x, grid.y - 3), (x, grid.bottom() + 2), (grid.x - 3, y), (grid.right() + 2, y)]
        };
        let is_on_screen = |&place: &Pixel| monitors.iter().any(|one| one.pixels.contains(place));
        let place = places.into_iter().map(|(x, y)| Pixel { x, y }).find(is_on_screen);
        place.map_or(Ok(()), |place| self.point_at(place))
    }

    /// Whether `window` is where it was, and on top at `pixel`. Where the system does not tell,
    /// the focus stands for that.
    pub(super) fn is_on_top(&mut self, window: &Window, pixel: Pixel) -> Result<bool> {
        if self.windows.extent() == Extent::Unknown {
            return Ok(self.windows.focused()? == Some(window.id));
        }
        Ok(self.windows.top_at(pixel)? == Some((window.id, window.client)))
    }

    /// The same at every corner of `area`.
    pub(super) fn is_on_top_of(&mut self, window: &Window, area: Rect) -> Result<bool> {
        for corner in area.corners() {
            if !self.is_on_top(window, corner)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns false, having sent nothing, if `window` has moved or is not on top there.
    pub(super) fn click_in(
        &mut self,
        window: Option<&Window>,
        pixel: Pixel,
        buttons: &[Button],
    ) -> Result<bool> {
        self.point_at(pixel)?;
        if let Some(window) = window
            && !self.is_on_top(window, pixel)?
        {
            return Ok(false);
        }
        // A game that is known by neither its place nor its name is the one that took the focus.
        if window.is_none()
            && self.windows.extent() == Extent::Unknown
            && self.focused_by_click.is_some()
            && self.windows.focused()? != self.focused_by_click
        {
            return Err(Error::new(ErrorKind::Stopped, "stopped, because the game lost the focus"));
        }
        self.mouse.click(buttons)?;
        if window.is_none() {
            self.focused_by_click = self.windows.focused()?;
        }
        Ok(true)
    }

    /// Types into `window`, and only while it has the focus.
    pub(super) fn type_into(
        &mut self,
        window: Option<WindowId>,
        stroke: &KeyStroke,
    ) -> Result<bool> {
        let has_focus = match window {
            Some(window) => self.focus(window)?,
            None => self.windows.focused()?.is_none_or(|id| Some(id) == self.focused_by_click),
        };
        if !has_focus {
            return Ok(false);
        }
        self.check_stop()?;
        self.mouse.type_key(stroke)?;
        Ok(true)
    }

    pub(super) fn window_at(&mut self, pixel: Pixel) -> Result<Option<Window>> {
        let Some((top, _)) = self.windows.top_at(pixel)? else { return Ok(None) };
        Ok(self.windows.list()?.into_iter().find(|window| window.id == top))
    }

    /// The topmost dialog of `game`.
    pub(super) fn dialog_of(&mut self, game: WindowId) -> Result<Option<WindowId>> {
        let windows = self.windows.list()?;
        Ok(windows
            .iter()
            .find(|window| window.visible && window.owner == Some(game))
            .map(|window| window.id))
    }

    /// From now until the next click, moving the mouse does not stop the bot.
    pub(crate) fn hand_over_mouse(&mut self) {
        self.trail.clear();
        self.focused_by_click = None;
    }

    pub(super) fn wait_for_still_pointer(&mut self, stillness: Duration) -> Result<()> {
        loop {
            let before = self.mouse.position()?;
            self.pause(stillness)?;
            if self.mouse.position()? == before {
                return Ok(());
            }
        }
    }

    /// Takes the mouse and the focus from the user for `errand`, and gives them back as they were,
    /// unless the user has taken them first.
    pub(super) fn borrow_mouse(
        &mut self,
        errand: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.wait_for_still_pointer(HAND_AT_REST)?;
        let (pointer, focus) = (self.mouse.position()?, self.windows.focused()?);
        let outcome = errand(self);
        let is_taken = self.pointer_strays()?;
        self.hand_over_mouse();
        if !is_taken {
            pointer.map_or(Ok(()), |point| self.mouse.move_to(point))?;
            focus.map_or(Ok(()), |window| self.windows.activate(window))?;
        }
        outcome
    }

    /// Restores, raises and focuses a window. Returns whether it got the focus.
    pub(super) fn focus(&mut self, window: WindowId) -> Result<bool> {
        let start = self.now();
        let mut asked: Option<Duration> = None;
        while self.windows.focused()? != Some(window) {
            if self.since(start) > FOCUS_PATIENCE {
                return Ok(false);
            }
            if asked.is_none_or(|moment| self.since(moment) > FOCUS_RETRY) {
                self.windows.activate(window)?;
                asked = Some(self.now());
            }
            self.pause(POLL)?;
        }
        Ok(true)
    }
}
