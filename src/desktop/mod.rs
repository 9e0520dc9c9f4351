//! Windows, launched programs and private displays.

#[cfg(feature = "desktop")]
mod launch;
#[cfg(feature = "desktop")]
mod private_display;
#[cfg(feature = "desktop")]
mod session;
#[cfg(all(feature = "desktop", target_os = "linux"))]
pub(crate) mod x11;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod x11_windows;

#[cfg(feature = "desktop")]
pub(crate) use {
    launch::Launched,
    private_display::{Privacy, PrivateDisplay},
    session::{Session, desktop_windows, named_window},
};

use crate::error::Result;
use crate::frame::{Pixel, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowId(pub u64);

/// A program's top-level window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub id: WindowId,
    /// Inside the frame and title bar, in screen pixels.
    pub client: Rect,
    /// The names that the system files it under.
    pub classes: Vec<String>,
    pub process: Option<u32>,
    /// For a dialog, the window that it belongs to.
    pub owner: Option<WindowId>,
    pub visible: bool,
}

/// What the system tells of its windows. It is a hint: some systems tell nothing, which is what
/// the default methods say.
pub(crate) trait Windows {
    /// The topmost first.
    fn list(&mut self) -> Result<Vec<Window>> {
        Ok(Vec::new())
    }

    /// The window that a click on `pixel` would go to, and its client area.
    fn top_at(&mut self, _pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        Ok(None)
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
