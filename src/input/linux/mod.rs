//! Linux: X11 or Wayland, and never both, which would send each click twice.

mod wayland;
mod x11;
mod x11_escape;

use super::{Mouse, StopSwitch};
use crate::desktop::Session;
use crate::error::Result;
use crate::frame::Monitor;

pub(crate) fn desktop_mouse(
    session: Session,
    monitors: &[Monitor],
    stop: StopSwitch,
) -> Result<Box<dyn Mouse>> {
    Ok(match session {
        Session::X11 => Box::new(x11::X11Mouse::open(stop)?),
        _ => Box::new(wayland::VirtualMouse::open(monitors)?),
    })
}

/// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
pub(crate) fn watch_escape(session: Session, stop: StopSwitch) -> bool {
    session == Session::X11 && x11_escape::watch(stop).is_some()
}
