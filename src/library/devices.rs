//! The caller's own screen and mouse, and how the bot drives them.

use std::time::Duration;

use crate::bot::{Devices, SystemClock};
use crate::desktop::Windows;
use crate::error::Result;
use crate::frame::{Frame, Monitor, PointerPoint, Rect};
use crate::input::{Button, KeyStroke, StopSwitch};
use crate::{capture, input};

/// A source of frames, such as a remote desktop, an emulator or a camera.
pub trait Screen {
    /// What the whole screen shows now. Every frame must have the size of the first.
    ///
    /// # Errors
    /// Any error ends the play.
    fn capture(&mut self) -> Result<Frame>;
}

/// Where the bot's clicks and keys go. Places are in the pixels of the [`Screen`]'s frames.
pub trait Mouse {
    /// Moves to `x`, `y`, presses `buttons` in order, and releases them.
    ///
    /// # Errors
    /// Any error ends the play.
    fn click(&mut self, x: i32, y: i32, buttons: &[Button]) -> Result<()>;

    /// Moves without a click, to take the pointer off a cell that it lights up.
    ///
    /// # Errors
    /// Any error ends the play.
    fn move_to(&mut self, _x: i32, _y: i32) -> Result<()> {
        Ok(())
    }

    /// Types a key as a profile names it, such as `F2` or `Ctrl+N`. Without keys, the bot starts
    /// new games by the game's buttons alone.
    ///
    /// # Errors
    /// Any error ends the play.
    fn type_key(&mut self, _key: &str) -> Result<()> {
        Ok(())
    }
}

struct OwnScreen<S> {
    screen: S,
    monitors: [Monitor; 1],
}

impl<S: Screen> capture::Screen for OwnScreen<S> {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        Ok(self.screen.capture()?.cropped(area))
    }

    fn method(&self) -> &'static str {
        "the caller's screen"
    }
}

struct OwnMouse<M> {
    mouse: M,
    position: PointerPoint,
}

impl<M: Mouse> input::Mouse for OwnMouse<M> {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.position = point;
        self.mouse.move_to(point.x, point.y)
    }

    fn click(&mut self, buttons: &[Button], _hold: Duration) -> Result<()> {
        self.mouse.click(self.position.x, self.position.y, buttons)
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        Ok(Some(self.position))
    }

    fn type_key(&mut self, stroke: &KeyStroke, _hold: Duration) -> Result<()> {
        self.mouse.type_key(&stroke.to_string())
    }
}

struct NoWindows;

impl Windows for NoWindows {}

pub(super) fn devices_of(
    mut screen: impl Screen + 'static,
    mouse: impl Mouse + 'static,
) -> Result<Devices> {
    let monitors = [Monitor::unscaled(screen.capture()?.area())];
    let (screen, mouse) =
        (OwnScreen { screen, monitors }, OwnMouse { mouse, position: PointerPoint::default() });
    Ok(Devices::new(
        Box::new(screen),
        Box::new(NoWindows),
        Box::new(mouse),
        Box::new(SystemClock::new()),
        StopSwitch::default(),
    ))
}
