//! Linux: X11 or Wayland, and never both, which would send each click twice.

mod nested;
mod portal;
mod wayland;
mod x11;
mod x11_escape;

pub(super) use nested::NestedMouse;
pub(crate) use portal::PortalMouse;

use super::{Button, Mouse, StopSwitch};
use crate::desktop::DesktopKind;
use crate::error::Result;
use crate::frame::Monitor;

/// The kernel's code of a button, which Wayland and the portal use.
fn button_code(button: Button) -> u32 {
    match button {
        Button::Left => 0x110,
        Button::Right => 0x111,
        Button::Middle => 0x112,
    }
}

/// The portal's mouse comes with its screen, and is not opened here.
pub(crate) fn desktop_mouse(
    session: DesktopKind,
    monitors: &[Monitor],
    stop: StopSwitch,
) -> Result<Box<dyn Mouse>> {
    Ok(match session {
        DesktopKind::X11 => Box::new(x11::X11Mouse::open(stop)?),
        _ => Box::new(wayland::VirtualMouse::open(monitors)?),
    })
}

/// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
pub(crate) fn watch_escape(session: DesktopKind, stop: StopSwitch) -> bool {
    session == DesktopKind::X11 && x11_escape::watch(stop).is_some()
}
