//! The `Screen` trait and its desktop back ends.

#[cfg(feature = "desktop")]
mod portable;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod shared_memory;

use crate::error::Result;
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

    /// The method of capture, for messages.
    fn method(&self) -> &'static str;

    /// The smallest rectangle around all monitors.
    fn area(&self) -> Rect {
        self.monitors().iter().map(|monitor| monitor.pixels).reduce(Rect::union).unwrap_or_default()
    }
}

/// The quickest back end that works on this desktop.
#[cfg(feature = "desktop")]
pub(crate) fn desktop_screen() -> Result<Box<dyn Screen>> {
    #[cfg(target_os = "linux")]
    if crate::desktop::Session::current()? == crate::desktop::Session::Direct
        && let Some(screen) =
            shared_memory::SharedMemoryScreen::open(crate::desktop::x11::connect()?)
    {
        return Ok(Box::new(screen));
    }
    Ok(Box::new(portable::PortableScreen::open()?))
}
