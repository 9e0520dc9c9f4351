//! macOS: its two permissions.

mod windows;

use core_graphics::access::ScreenCaptureAccess;
use winit::window::WindowAttributes;

use super::{DesktopKind, Permission, Windows};
use crate::error::Result;
use crate::frame::Monitor;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGPreflightPostEventAccess() -> bool;
    safe fn CGRequestPostEventAccess() -> bool;
}

/// Without the first, a capture succeeds and shows only the wallpaper. Asking is what puts the
/// terminal on the list in the settings.
pub(super) fn is_granted(permission: Permission) -> bool {
    match permission {
        Permission::Capture => ScreenCaptureAccess.preflight() || ScreenCaptureAccess.request(),
        Permission::Input => CGPreflightPostEventAccess() || CGRequestPostEventAccess(),
    }
}

#[expect(clippy::unnecessary_wraps, reason = "the same signature on every system")]
pub(super) fn session() -> Result<DesktopKind> {
    Ok(DesktopKind::MacOs)
}

#[expect(clippy::unnecessary_wraps, reason = "the same signature on every system")]
pub(crate) fn desktop_windows(_: DesktopKind, monitors: &[Monitor]) -> Result<Box<dyn Windows>> {
    Ok(Box::new(windows::QuartzWindows { monitors: monitors.to_vec() }))
}

/// The attributes of a window of ours. Window lists file it under the program's name.
pub(crate) fn named_window(class: &str) -> WindowAttributes {
    WindowAttributes::default().with_title(class)
}
