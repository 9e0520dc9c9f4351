//! Linux: X11 or Wayland.

pub(crate) mod portal;
pub(crate) mod wayland;
mod wayland_windows;
pub(crate) mod x11;
mod x11_windows;

use winit::platform::x11::WindowAttributesExtX11;
use winit::window::WindowAttributes;

use super::{DesktopKind, Extent, WindowId, Windows};
use crate::error::{Error, Result};
use crate::frame::Monitor;

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

pub(super) fn is_wayland() -> bool {
    is_set("WAYLAND_DISPLAY")
}

pub(super) fn session() -> Result<DesktopKind> {
    if is_wayland() {
        return Ok(if wayland::is_wlroots()? { DesktopKind::Wlroots } else { DesktopKind::Portal });
    }
    if !is_set("DISPLAY") {
        return Err(Error::desktop("there is no display: DISPLAY is not set")
            .with_help("run this on a desktop, or use `demo` or `play --launch` with --headless"));
    }
    x11::connect().map(|_| DesktopKind::X11)
}

pub(super) fn check_xwayland() -> Result<()> {
    if is_set("DISPLAY") {
        return x11::connect().map(drop);
    }
    Err(Error::desktop("this needs Xwayland, and DISPLAY is not set")
        .with_help("install Xwayland, and turn it on in the compositor"))
}

/// GNOME and KDE tell nothing of their windows.
struct UntoldWindows;

impl Windows for UntoldWindows {
    fn extent(&self) -> Extent {
        Extent::Unknown
    }

    /// Some window has the focus, which may be the user's terminal. So the game gets no key until a
    /// click has given it the focus.
    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(Some(WindowId(0)))
    }
}

pub(crate) fn desktop_windows(
    session: DesktopKind,
    monitors: &[Monitor],
) -> Result<Box<dyn Windows>> {
    Ok(match session {
        DesktopKind::X11 => Box::new(x11_windows::X11Windows::open()?),
        DesktopKind::Portal => Box::new(UntoldWindows),
        _ => Box::new(wayland_windows::WaylandWindows::open(monitors)?),
    })
}

/// The attributes of a window of ours, which window lists file under `class`.
pub(crate) fn named_window(class: &str) -> WindowAttributes {
    WindowAttributes::default().with_title(class).with_name(class, class)
}
