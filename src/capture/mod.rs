//! The `Screen` trait and its desktop back ends.

#[cfg(feature = "desktop")]
mod portable;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod screencast;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod screencopy;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod shared_memory;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod wayland_pixels;

#[cfg(all(feature = "desktop", target_os = "linux"))]
pub(crate) use screencast::{PointerFeed, ScreencastScreen};

#[cfg(feature = "desktop")]
use crate::desktop::{DesktopKind, Permission};
use crate::error::{Error, Result};
use crate::frame::{Colour, Frame, Monitor, Rect};

pub(crate) trait Screen {
    /// At least one, as they were when the screen was opened.
    fn monitors(&self) -> &[Monitor];

    /// What `area` shows now. Pixels on no monitor are black.
    fn capture(&mut self, area: Rect) -> Result<Frame>;

    /// What some small `strips` show now, one after the other. `None` where that would take as long
    /// as a capture of all that lies between them.
    fn capture_strips(&mut self, _strips: &[Rect]) -> Result<Option<Vec<Colour>>> {
        Ok(None)
    }

    /// Whether each capture waits for the display's next frame.
    fn waits_for_display(&self) -> bool {
        false
    }

    /// How much older than the screen a capture may be.
    fn lateness(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }

    /// Whether the pointer may be painted into captures.
    fn shows_pointer(&self) -> bool {
        false
    }

    /// The method of capture, for messages.
    fn method(&self) -> &'static str;

    /// The smallest rectangle around all monitors.
    fn area(&self) -> Rect {
        self.monitors().iter().map(|monitor| monitor.pixels).reduce(Rect::union).unwrap_or_default()
    }
}

/// The quickest back end that works on this desktop. `explain` gets what the user should know
/// before the system asks for their consent.
#[cfg(feature = "desktop")]
pub(crate) fn desktop_screen(explain: &dyn Fn(&str)) -> Result<Box<dyn Screen>> {
    let session = DesktopKind::current()?;
    Permission::Capture.require()?;
    #[cfg(target_os = "linux")]
    match session {
        DesktopKind::Wlroots => return Ok(Box::new(screencopy::Screencopy::open()?)),
        DesktopKind::X11 => {
            let display = crate::desktop::x11::connect()?;
            if let Some(screen) = shared_memory::SharedMemoryScreen::open(display) {
                return Ok(Box::new(screen));
            }
        }
        _ => {
            use crate::desktop::portal::{Failure, share_screen};
            match share_screen(explain).and_then(|grant| Ok(ScreencastScreen::open(grant)?)) {
                Ok(screen) => return Ok(Box::new(screen)),
                Err(Failure::Refused(error)) => return Err(error),
                Err(Failure::Unavailable(error)) => {
                    explain(&format!("{error}; asking for a screenshot instead"));
                }
            }
        }
    }
    if let Some(notice) = session.capture_notice() {
        explain(notice);
    }
    Ok(Box::new(portable::PortableScreen::open(session)?))
}

#[cfg(feature = "desktop")]
fn monitors_changed() -> Error {
    Error::desktop("a monitor has changed its size or scale").with_help("run the command again")
}

#[cfg(feature = "desktop")]
fn no_monitor() -> Error {
    Error::desktop("the desktop has no monitor").with_help("connect or switch on a monitor")
}
