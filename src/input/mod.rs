//! The `Mouse` trait and its desktop back ends: left, right and chord clicks, and keys.

#[cfg(any(test, all(feature = "desktop", windows)))]
mod elevation;
mod keys;
#[cfg(all(feature = "desktop", not(target_os = "linux")))]
mod polled_escape;
mod stop;
mod suspension;
// Each system's module has the same functions.
#[cfg(feature = "desktop")]
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(feature = "desktop")]
mod through_enigo;

pub(crate) use keys::KeyStroke;
pub(crate) use stop::{StopSwitch, mouse_was_moved};
#[cfg(all(feature = "desktop", target_os = "linux"))]
pub(crate) use system::PortalMouse;
#[cfg(feature = "desktop")]
pub(crate) use system::{desktop_mouse, watch_escape};

use std::time::Duration;

use crate::error::Result;
use crate::frame::PointerPoint;

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    /// Opens a cell.
    Left,
    /// Chords, in most games.
    Middle,
    /// Marks a cell.
    Right,
}

/// A click is whole: when a method returns, even with an error, nothing is held.
pub(crate) trait Mouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()>;

    /// Presses `buttons` in order, keeps them down for `hold`, releases them, and returns once the
    /// system has delivered that.
    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()>;

    /// Whether the user holds the left button down. It is false where the system does not tell.
    fn is_pressed(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Where the pointer is, if the system tells.
    fn position(&mut self) -> Result<Option<PointerPoint>>;

    /// Keeps the keys of `stroke` down for `hold`.
    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()>;

    /// Says that the pointer is the user's until the next move.
    fn hand_over(&mut self) {}
}

/// On a nested display, keeps the user's pointer out for as long as the bot has `mouse`.
#[cfg(feature = "desktop")]
#[cfg_attr(
    not(target_os = "linux"),
    expect(clippy::unnecessary_wraps, reason = "only Linux nests")
)]
pub(crate) fn ignoring_host_pointer(mouse: Box<dyn Mouse>) -> Result<Box<dyn Mouse>> {
    #[cfg(target_os = "linux")]
    let mouse = Box::new(system::NestedMouse::around(mouse)?);
    Ok(mouse)
}

/// Presses `items` in order and releases them in reverse, all of them even after a failure.
/// `send` is told whether to press.
fn hold_and_release<T: Copy>(
    items: &[T],
    hold: Duration,
    mut send: impl FnMut(T, bool) -> Result<()>,
) -> Result<()> {
    let mut outcome = items.iter().try_for_each(|&item| send(item, true));
    std::thread::sleep(hold);
    for &item in items.iter().rev() {
        outcome = outcome.and(send(item, false));
    }
    outcome
}
