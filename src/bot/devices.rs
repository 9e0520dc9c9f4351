//! The screen, the mouse, the windows and the clock, with the user's right to stop them.

use std::collections::VecDeque;
use std::time::Duration;

use super::clock::Clock;
use crate::capture::Screen;
use crate::desktop::{Extent, Window, WindowId, Windows};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Pixel, PointerArea, PointerPoint, Rect};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch, mouse_was_moved};

/// Between two looks at a screen that is expected to change.
pub(super) const POLL: Duration = Duration::from_micros(500);
/// The longest that the bot goes without checking whether to stop.
const STOP_CHECK: Duration = Duration::from_millis(10);
/// How far an arrow reaches back from its tip, and forward, at scale 1.
const ARROW: [f64; 2] = [6.0, 32.0];
/// How long a hand must rest after it has pressed a button.
const HAND_AT_REST: Duration = Duration::from_millis(150);
/// How many moves late a system may report the pointer.
const RECENT_PLACES: usize = 64;
const POINTER_PATIENCE: Duration = Duration::from_millis(50);
const FOCUS_PATIENCE: Duration = Duration::from_secs(2);
const FOCUS_RETRY: Duration = Duration::from_millis(250);

/// Whether a click or a key was sent. The bot holds input back when the game is not there to get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(super) enum Delivery {
    Sent,
    Withheld,
}

/// The bot waits through [`Waiting::poll_until`], so that the user can stop it in every wait.
pub(crate) trait Waiting: Sized {
    fn devices(&mut self) -> &mut Devices;

    /// Calls `check` every `interval` until it gives something. `None` if `patience` runs out.
    fn poll_until<T>(
        &mut self,
        patience: Duration,
        interval: Duration,
        mut check: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let start = self.devices().now();
        loop {
            // The time is taken first, so that the last check comes after the patience has run out.
            let is_late = self.devices().since(start) >= patience;
            match check(self)? {
                None if !is_late => self.devices().pause(interval)?,
                found => return Ok(found),
            }
        }
    }
}

impl Waiting for Devices {
    fn devices(&mut self) -> &mut Devices {
        self
    }
}

/// The screen, the mouse, the windows and the clock of one desktop, real or in memory. A
/// `GameSession` sends all of its input through here.
pub(crate) struct Devices {
    pub screen: Box<dyn Screen>,
    pub windows: Box<dyn Windows>,
    mouse: Box<dyn Mouse>,
    clock: Box<dyn Clock>,
    stop: StopSwitch,
    /// Where the bot has put the pointer, the latest last. Empty while the mouse is the user's.
    recent_places: VecDeque<PointerPoint>,
    /// What had the focus after the last click on a game whose window is not known.
    focused_by_click: Option<WindowId>,
    /// How often the process had been suspended when the board was last looked at.
    suspensions_at_look: usize,
}

impl Devices {
    pub(crate) fn new(
        screen: Box<dyn Screen>,
        windows: Box<dyn Windows>,
        mouse: Box<dyn Mouse>,
        clock: Box<dyn Clock>,
        stop: StopSwitch,
    ) -> Self {
        Self {
            screen,
            windows,
            mouse,
            clock,
            stop,
            recent_places: VecDeque::new(),
            focused_by_click: None,
            suspensions_at_look: 0,
        }
    }

    /// The clock stands still while the process is suspended, so that no patience runs out then.
    pub(crate) fn now(&self) -> Duration {
        let suspensions = self.stop.suspension.hold();
        self.clock.now().saturating_sub(suspensions.total)
    }

    fn was_suspended(&self) -> bool {
        self.stop.suspension.hold().count != self.suspensions_at_look
    }

    /// Call it before each look at the board. Returns whether the process has been suspended since
    /// the last one. No input is sent between a suspension and the next call.
    pub(super) fn begin_look(&mut self) -> bool {
        let count = self.stop.suspension.hold().count;
        let was_suspended = std::mem::replace(&mut self.suspensions_at_look, count) != count;
        if was_suspended {
            self.hand_over_mouse();
        }
        was_suspended
    }

    pub(crate) fn since(&self, moment: Duration) -> Duration {
        self.now().saturating_sub(moment)
    }

    fn pointer_strays(&mut self) -> Result<bool> {
        let Some(&left_at) = self.recent_places.back() else { return Ok(false) };
        let is_ours =
            |position| left_at.is_near(position) || self.recent_places.contains(&position);
        Ok(self.mouse.position()?.is_some_and(|position| !is_ours(position)))
    }

    /// Whether the system keeps the user's mouse from the bot, so that it cannot stop it.
    pub(crate) fn cannot_see_pointer(&mut self) -> Result<bool> {
        Ok(self.mouse.position()?.is_none())
    }

    /// Fails with [`ErrorKind::Stopped`] if the user has pressed a stop key or moved the mouse.
    pub(super) fn check_stop(&mut self) -> Result<()> {
        self.stop.check()?;
        // While the process was suspended, the mouse was the user's.
        if self.pointer_strays()? && !self.was_suspended() {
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
        if self.recent_places.len() == RECENT_PLACES {
            self.recent_places.pop_front();
        }
        self.recent_places.push_back(point);
        let start = self.now();
        while let Some(position) = self.mouse.position()?.filter(|&now| !point.is_near(now)) {
            if self.since(start) > POINTER_PATIENCE {
                return if self.was_suspended() { Ok(()) } else { Err(mouse_was_moved()) };
            }
            // The late echo of an earlier move has taken it back.
            if self.recent_places.contains(&position) {
                self.mouse.move_to(point)?;
            }
            self.clock.sleep(POLL);
        }
        Ok(())
    }

    /// Takes the pointer off `grid`. It goes `distance` pixels away if `window` has room for that,
    /// and otherwise no further than need be, since the focus may follow it.
    pub(super) fn park_beside(
        &mut self,
        grid: Rect,
        window: Option<Rect>,
        distance: i32,
    ) -> Result<()> {
        // Above the middle of a grid is its face.
        let (monitors, x, y) = (self.screen.monitors(), grid.x + grid.width / 4, grid.centre().y);
        let scale = monitors.iter().map(|monitor| monitor.scale).fold(1.0, f64::max);
        let [back, forward] = if self.screen.shows_pointer() {
            ARROW.map(|reach| (reach * scale) as i32)
        } else {
            [2, 3]
        };
        let around = |extra: i32| {
            let (back, forward) = (back + extra, forward + extra);
            let places = [
                (grid.right() + back, y),
                (x, grid.bottom() + back),
                (grid.x - forward, y),
                (x, grid.y - forward),
            ];
            places.map(|(x, y)| Pixel { x, y })
        };
        let inside = around(distance).into_iter().chain(around(0));
        let inside = inside.filter(|&place| window.is_none_or(|client| client.contains(place)));
        let is_on_screen = |&place: &Pixel| monitors.iter().any(|one| one.pixels.contains(place));
        let place = inside.chain(around(0)).find(is_on_screen);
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

    /// Sends input, unless the process has been suspended since the board was last looked at.
    fn send(&mut self, input: impl FnOnce(&mut dyn Mouse) -> Result<()>) -> Result<Delivery> {
        let suspensions = self.stop.suspension.hold();
        if suspensions.count != self.suspensions_at_look {
            return Ok(Delivery::Withheld);
        }
        input(&mut *self.mouse).map(|()| Delivery::Sent)
    }

    /// Clicks, unless `window` has moved or is not on top at `pixel`. The pointer rests for `pace`
    /// before and during the click.
    pub(super) fn click_in(
        &mut self,
        window: Option<&Window>,
        pixel: Pixel,
        buttons: &[Button],
        pace: Duration,
    ) -> Result<Delivery> {
        self.point_at(pixel)?;
        if !pace.is_zero() {
            self.pause(pace)?;
        }
        if let Some(window) = window
            && !self.is_on_top(window, pixel)?
        {
            return Ok(Delivery::Withheld);
        }
        // A game that is known by neither its place nor its name is the one that took the focus.
        if window.is_none()
            && self.windows.extent() == Extent::Unknown
            && self.focused_by_click.is_some()
            && self.windows.focused()? != self.focused_by_click
        {
            return Err(Error::new(ErrorKind::Stopped, "stopped, because the game lost the focus"));
        }
        let delivery = self.send(|mouse| mouse.click(buttons, pace))?;
        if window.is_none() {
            self.focused_by_click = self.windows.focused()?;
        }
        Ok(delivery)
    }

    /// Whether a game whose window is not known must be clicked before it can be given a key.
    pub(super) fn needs_click_for_focus(&mut self) -> Result<bool> {
        let is_untold = self.windows.extent() == Extent::Unknown && self.focused_by_click.is_none();
        Ok(is_untold && self.windows.focused()?.is_some())
    }

    /// Types into `window`, and only while it has the focus.
    pub(super) fn type_into(
        &mut self,
        window: Option<WindowId>,
        stroke: &KeyStroke,
        hold: Duration,
    ) -> Result<Delivery> {
        let has_focus = match window {
            Some(window) => self.focus(window)?,
            None => self.windows.focused()?.is_none_or(|id| Some(id) == self.focused_by_click),
        };
        if !has_focus {
            return Ok(Delivery::Withheld);
        }
        self.check_stop()?;
        self.send(|mouse| mouse.type_key(stroke, hold))
    }

    /// Where the user is pressing the left button, if they are.
    pub(super) fn user_press(&mut self) -> Result<Option<Pixel>> {
        if self.mouse.is_pressed()? { self.pointer() } else { Ok(None) }
    }

    /// Where the pointer is on the screen, if the system tells.
    pub(super) fn pointer(&mut self) -> Result<Option<Pixel>> {
        let place = self.mouse.position()?;
        let point = place.map(|PointerPoint { x, y }| PointerArea(Rect::new(x, y, 1, 1)));
        Ok(point.map(|point| point.to_pixels(self.screen.monitors()).corner()))
    }

    /// The menu or other pop-up at `pixel`. Those are the windows that the system's list leaves out.
    /// The list is not asked for if the `game` is on top there.
    pub(super) fn popup_at(
        &mut self,
        pixel: Pixel,
        game: Option<WindowId>,
    ) -> Result<Option<Window>> {
        let Some((id, client)) = self.windows.top_at(pixel)? else { return Ok(None) };
        let is_listed =
            Some(id) == game || self.windows.list()?.iter().any(|window| window.id == id);
        Ok((!is_listed).then(|| Window {
            id,
            client,
            classes: Vec::new(),
            process: None,
            owner: None,
            visible: true,
        }))
    }

    pub(super) fn window_at(&mut self, pixel: Pixel) -> Result<Option<Window>> {
        let Some((top, _)) = self.windows.top_at(pixel)? else { return Ok(None) };
        Ok(self.windows.list()?.into_iter().find(|window| window.id == top))
    }

    /// From now until the next click, moving the mouse does not stop the bot.
    pub(crate) fn hand_over_mouse(&mut self) {
        self.mouse.hand_over();
        self.recent_places.clear();
        self.focused_by_click = None;
    }

    /// Lets new work start, although the user has stopped the last or moved the mouse since.
    pub(crate) fn resume(&mut self) {
        self.stop.reset();
        self.hand_over_mouse();
    }

    pub(super) fn wait_for_still_pointer(&mut self, stillness: Duration) -> Result<()> {
        let mut last = None;
        let still = self.poll_until(Duration::MAX, stillness, |devices| {
            let position = devices.mouse.position()?;
            Ok((last.replace(position) == Some(position)).then_some(()))
        });
        still.map(drop)
    }

    /// Takes the mouse and the focus from the user for `request`, and gives them back as they were,
    /// unless the user has taken them first.
    pub(super) fn borrow_mouse(
        &mut self,
        request: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.wait_for_still_pointer(HAND_AT_REST)?;
        let (pointer, focus) = (self.mouse.position()?, self.windows.focused()?);
        let outcome = request(self);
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
        let mut asked: Option<Duration> = None;
        let focused = self.poll_until(FOCUS_PATIENCE, POLL, |devices| {
            if devices.windows.focused()? == Some(window) {
                return Ok(Some(()));
            }
            if asked.is_none_or(|moment| devices.since(moment) > FOCUS_RETRY) {
                devices.windows.activate(window)?;
                asked = Some(devices.now());
            }
            Ok(None)
        });
        Ok(focused?.is_some())
    }
}
