//! What kind of desktop this process runs on.

use winit::window::WindowAttributes;

use super::Windows;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Session {
    /// X11, Windows or macOS, where a program may move the pointer.
    Direct,
    Wayland,
}

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

impl Session {
    /// Fails where there is no display.
    pub(crate) fn current() -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Ok(Self::Direct);
        }
        if is_set("WAYLAND_DISPLAY") {
            return Ok(Self::Wayland);
        }
        if !is_set("DISPLAY") {
            return Err(Error::desktop("there is no display: DISPLAY is not set").with_help(
                "run this on a desktop, or use `demo` or `play --launch` with --headless",
            ));
        }
        #[cfg(target_os = "linux")]
        super::x11::connect()?;
        Ok(Self::Direct)
    }
}

#[cfg(target_os = "linux")]
pub(crate) fn desktop_windows() -> Result<Box<dyn Windows>> {
    Ok(Box::new(super::x11_windows::X11Windows::open()?))
}

#[cfg(not(target_os = "linux"))]
#[expect(clippy::unnecessary_wraps, reason = "the same signature on every system")]
pub(crate) fn desktop_windows() -> Result<Box<dyn Windows>> {
    struct Unknown;
    impl Windows for Unknown {}
    Ok(Box::new(Unknown))
}

/// The attributes of a window of ours, with `class` where the system has classes.
pub(crate) fn named_window(class: &str) -> WindowAttributes {
    let attributes = WindowAttributes::default().with_title(class);
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::x11::WindowAttributesExtX11::with_name(attributes, class, class);
    attributes
}
