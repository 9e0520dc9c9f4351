//! The `Mouse` trait and its desktop back ends: left, right and chord clicks, and keys.

#[cfg(feature = "desktop")]
mod enigo_mouse;
mod keys;
mod stop;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod x11_buttons;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod x11_escape;

#[cfg(feature = "desktop")]
pub(crate) use enigo_mouse::DesktopMouse;
pub(crate) use keys::KeyStroke;
pub(crate) use stop::StopSwitch;

use crate::error::Result;
use crate::frame::PointerPoint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

/// A click is whole: when a method returns, even with an error, nothing is held.
pub(crate) trait Mouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()>;

    /// Presses `buttons` in order, releases them, and returns once the system has delivered that.
    fn click(&mut self, buttons: &[Button]) -> Result<()>;

    /// Where the pointer is, if the system tells.
    fn position(&mut self) -> Result<Option<PointerPoint>>;

    fn type_key(&mut self, stroke: &KeyStroke) -> Result<()>;
}
