//! Sessions, permissions, windows, launched programs and private displays.

#[cfg(feature = "desktop")]
mod back_ends;
#[cfg(feature = "desktop")]
mod kind;
#[cfg(feature = "desktop")]
mod launch;
#[cfg(feature = "desktop")]
mod private_display;
// Each system's module has the same functions.
#[cfg(feature = "desktop")]
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(any(test, all(feature = "desktop", target_os = "macos")))]
mod window_stack;

#[cfg(all(feature = "desktop", target_os = "linux"))]
pub(crate) use system::{portal, wayland, x11};
#[cfg(feature = "desktop")]
pub(crate) use {
    back_ends::BackEnds,
    kind::{DesktopKind, Permission, system_name, system_version},
    launch::{Launched, is_installed, split_command},
    private_display::{Privacy, PrivateDisplay},
    system::named_window,
};

use crate::error::Result;
use crate::frame::{Pixel, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowId(pub u64);

/// A program's top-level window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub id: WindowId,
    /// In screen pixels. [`Windows::extent`] says what it takes in.
    pub client: Rect,
    /// The names that the system files it under.
    pub classes: Vec<String>,
    pub process: Option<u32>,
    /// For a dialog, the window that it belongs to.
    pub owner: Option<WindowId>,
    pub visible: bool,
}

impl Window {
    /// Whether this is the frame that Windows puts around each Store app. All have the same class.
    pub(crate) fn is_store_frame(&self) -> bool {
        self.classes.iter().any(|class| class == "ApplicationFrameWindow")
    }
}

/// What a system tells of where a window is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each system has its own")]
pub(crate) enum Extent {
    /// The area inside the frame and the title bar.
    Client,
    /// The area with the title bar.
    Framed,
    /// Nothing, so a window may be anywhere on the screen.
    Unknown,
}

/// What the system tells of its windows. It is a hint: some systems tell nothing, which is what
/// the default methods say.
pub(crate) trait Windows {
    fn extent(&self) -> Extent {
        Extent::Client
    }

    fn are_of_one_program(&self, one: &Window, other: &Window) -> bool {
        one.process.is_some() && one.process == other.process
    }

    /// The topmost first.
    fn list(&mut self) -> Result<Vec<Window>> {
        Ok(Vec::new())
    }

    /// The window that a click on `pixel` would go to, and its client area.
    fn top_at(&mut self, _pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        Ok(None)
    }

    /// The text of the title bar, which in a browser names the page. It may be empty.
    fn title(&mut self, _id: WindowId) -> Result<String> {
        Ok(String::new())
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(None)
    }

    /// Asks for the window to be restored, raised and focused. That may take a while, or fail.
    fn activate(&mut self, _id: WindowId) -> Result<()> {
        Ok(())
    }

    /// Asks the window to close, as its close button does.
    fn close(&mut self, _id: WindowId) -> Result<()> {
        Ok(())
    }
}
