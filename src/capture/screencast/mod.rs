//! Capture on GNOME and KDE. The desktop sends a picture whenever a shared monitor changes, and a
//! capture is cut from the latest.

mod formats;
mod streams;

use std::rc::Rc;
use std::time::{Duration, Instant};

use wayland_client::protocol::wl_output::Transform;

use super::{Screen, monitors_changed};
use crate::desktop::portal::{Grant, Share, SharedMonitor};
use crate::error::{Error, Result};
use crate::frame::{Colour, Frame, Monitor, Pixel, PointerArea, Rect};
use streams::{Received, Streams};

const FIRST_PICTURE_PATIENCE: Duration = Duration::from_secs(10);
/// The first pictures may still show the dialog. It is gone once nothing has changed for this long.
const AT_REST: Duration = Duration::from_millis(150);
/// A screen that never rests is taken as it is after this long.
const REST_PATIENCE: Duration = Duration::from_secs(1);
/// How long a capture waits for a new picture, if it would give the same as the one before. That
/// leaves the processor to the game while the bot waits for it.
const NEW_PICTURE_PATIENCE: Duration = Duration::from_millis(4);

/// A picture usually comes within 0.1 s, but a busy desktop takes several times that. With less, a
/// click is repeated before its effect or the user's hand has shown, which takes a flag off again.
const LATENESS: Duration = Duration::from_millis(700);

pub(crate) struct ScreencastScreen {
    streams: Rc<Streams>,
    share: Rc<Share>,
    monitors: Vec<Monitor>,
    /// The area of the last capture, and how many pictures had come by then.
    last_capture: (Rect, u64),
}

/// Where the desktop has seen the pointer. It says so with each picture, and when the pointer moves.
pub(crate) struct PointerFeed(Rc<Streams>);

impl PointerFeed {
    /// The reports since the last call, each with the index of its monitor and a pixel counted from
    /// that monitor's corner. If there is none yet, it waits up to `patience` for one.
    pub(crate) fn take(&self, patience: Duration) -> Vec<(usize, Pixel)> {
        self.0.wait(patience, |received| !received.pointer.is_empty()).pointer.drain(..).collect()
    }
}

/// Lays out the `shared` monitors, whose pictures have these `sizes`. KDE gives no places, so those
/// without one go in a row.
fn arrange(shared: &[SharedMonitor], sizes: &[[i32; 2]]) -> Vec<Monitor> {
    let mut shapes: Vec<(PointerArea, [i32; 2])> = Vec::new();
    for (monitor, &pixels) in shared.iter().zip(sizes) {
        let next_in_row = shapes.iter().map(|(area, _)| area.0.right()).max().unwrap_or(0);
        let (x, y) = monitor.position.unwrap_or((next_in_row, 0));
        let size = monitor.size.filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or(pixels.into());
        shapes.push((PointerArea(Rect::new(x, y, width, height)), pixels));
    }
    Monitor::arrange(&shapes)
}

fn broken(cause: &str) -> Error {
    Error::desktop(format!("the screen's pictures do not arrive through PipeWire: {cause}"))
        .with_help("check that PipeWire and WirePlumber are running, or add --nested and --launch")
}

impl ScreencastScreen {
    pub(crate) fn open(Grant { share, monitors, pipewire }: Grant) -> Result<Self> {
        let nodes = monitors.iter().map(|monitor| monitor.node).collect();
        let streams = Rc::new(Streams::start(pipewire, nodes));
        let sizes = |received: &Received| -> Option<Vec<[i32; 2]>> {
            let layouts = received.pictures.iter().map(|picture| Some(picture.as_ref()?.layout));
            layouts.map(|layout| layout.map(|layout| [layout.width, layout.height])).collect()
        };
        let received = streams
            .wait(FIRST_PICTURE_PATIENCE, |now| now.failure.is_some() || sizes(now).is_some());
        let (sizes, failure, mut count) =
            (sizes(&received), received.failure.clone(), received.count);
        drop(received);
        let silence = || format!("none came for {} s", FIRST_PICTURE_PATIENCE.as_secs());
        let sizes = sizes.ok_or_else(|| share.explain(broken(&failure.unwrap_or_else(silence))))?;
        let start = Instant::now();
        while start.elapsed() < REST_PATIENCE {
            let latest = streams.wait(AT_REST, |now| now.count != count).count;
            if std::mem::replace(&mut count, latest) == latest {
                break;
            }
        }
        tracing::debug!("the desktop shares {monitors:?}, with pictures of {sizes:?}");
        let monitors = arrange(&monitors, &sizes);
        Ok(Self { streams, share, monitors, last_capture: (Rect::default(), 0) })
    }

    pub(crate) fn pointer_feed(&self) -> PointerFeed {
        PointerFeed(Rc::clone(&self.streams))
    }

    fn cut(&self, received: &Received, area: Rect) -> Result<Frame> {
        if let Some(cause) = &received.failure {
            return Err(broken(cause));
        }
        let mut frame = Frame::filled(area, Colour::BLACK);
        for (monitor, picture) in self.monitors.iter().zip(received.pictures.iter().flatten()) {
            let (whole, layout) = (monitor.pixels, picture.layout);
            if (layout.width, layout.height) != (whole.width, whole.height) {
                return Err(monitors_changed());
            }
            if let Some(part) = area.intersection(whole) {
                let within = Rect { x: part.x - whole.x, y: part.y - whole.y, ..part };
                let pixels = layout.read(&picture.bytes, Transform::Normal, false, within);
                frame.paste_at(&pixels, part.corner());
            }
        }
        Ok(frame)
    }
}

impl Screen for ScreencastScreen {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        self.share.check_open()?;
        let last = self.last_capture;
        let received = self.streams.wait(NEW_PICTURE_PATIENCE, |now| (area, now.count) != last);
        self.last_capture = (area, received.count);
        let frame = self.cut(&received, area);
        drop(received);
        frame.map_err(|error| self.share.explain(error))
    }

    fn capture_strips(&mut self, strips: &[Rect]) -> Result<Option<Vec<Colour>>> {
        self.share.check_open()?;
        // Strips are taken before a click. The look that follows the clicks must not wait, since
        // the picture that is there may already show what to click next.
        self.last_capture = (Rect::default(), 0);
        let (received, mut pixels) = (self.streams.wait(Duration::ZERO, |_| true), Vec::new());
        for &strip in strips {
            // The capture that follows names the failure.
            let Ok(frame) = self.cut(&received, strip) else { return Ok(None) };
            pixels.extend_from_slice(frame.pixels());
        }
        Ok(Some(pixels))
    }

    fn lateness(&self) -> Duration {
        LATENESS
    }

    fn method(&self) -> &'static str {
        "the ScreenCast portal"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn monitors_without_a_place_or_a_size_go_in_a_row() {
        let shared = [
            SharedMonitor { node: 40, position: None, size: Some((1280, 800)) },
            SharedMonitor { node: 41, position: None, size: Some((0, 0)) },
        ];
        let [first, second] = arrange(&shared, &[[1920, 1200], [1024, 768]])[..] else { panic!() };
        assert_eq!((first.pixels, first.scale), (Rect::new(0, 0, 1920, 1200), 1.5));
        assert_eq!(second.points.0, Rect::new(1280, 0, 1024, 768));
        assert_eq!(second.pixels, Rect::new(1920, 0, 1024, 768));
    }
}
