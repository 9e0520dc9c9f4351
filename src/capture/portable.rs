//! Capture through xcap, which works on every system.

use image::RgbaImage;

use super::Screen;
use crate::error::{Error, Result};
use crate::frame::{Colour, Frame, Monitor, Pixel, PointerPoint, Rect};

pub(super) struct PortableScreen {
    monitors: Vec<Monitor>,
    /// For each monitor, xcap's handle and whether xcap measures it in captured pixels.
    sources: Vec<(xcap::Monitor, bool)>,
}

#[expect(clippy::needless_pass_by_value, reason = "the shape that `map_err` takes")]
fn refused(cause: xcap::XCapError) -> Error {
    Error::desktop(format!("the screen cannot be captured: {cause}"))
        .with_help("run this in a desktop session that allows screen capture")
}

fn to_frame(image: &RgbaImage, corner: Pixel) -> Result<Frame> {
    Ok(Frame::from_rgba(image.width(), image.height(), image)?.placed_at(corner))
}

impl PortableScreen {
    pub(super) fn open() -> Result<Self> {
        let mut screen = Self { monitors: Vec::new(), sources: Vec::new() };
        for source in xcap::Monitor::all().map_err(refused)? {
            // xcap's geometry is in pixels on some systems and in points on others. A capture tells.
            let (width, height) = source.capture_image().map_err(refused)?.dimensions();
            let reported_width = source.width().map_err(refused)?;
            let ratio = f64::from(width) / f64::from(reported_width.max(1));
            let origin =
                PointerPoint { x: source.x().map_err(refused)?, y: source.y().map_err(refused)? };
            let scaled = |points: i32| (f64::from(points) * ratio).round() as i32;
            let pixels = Rect::new(scaled(origin.x), scaled(origin.y), width as i32, height as i32);
            screen.monitors.push(if cfg!(target_os = "macos") {
                Monitor { pixels, pointer_origin: origin, pixels_per_point: ratio }
            } else {
                Monitor::unscaled(pixels)
            });
            screen.sources.push((source, width == reported_width));
        }
        if screen.monitors.is_empty() {
            return Err(Error::desktop("the desktop has no monitor")
                .with_help("connect or switch on a monitor"));
        }
        Ok(screen)
    }
}

impl Screen for PortableScreen {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let mut frame = Frame::filled(area, Colour::BLACK);
        for (&Monitor { pixels, .. }, (source, in_pixels)) in
            self.monitors.iter().zip(&self.sources)
        {
            let Some(part) = area.intersection(pixels) else { continue };
            frame.paste(&if *in_pixels {
                let (x, y) = ((part.x - pixels.x) as u32, (part.y - pixels.y) as u32);
                let image = source.capture_region(x, y, part.width as u32, part.height as u32);
                to_frame(&image.map_err(refused)?, part.corner())?
            } else {
                // On a scaled monitor xcap rejects regions that are valid.
                to_frame(&source.capture_image().map_err(refused)?, pixels.corner())?
            });
        }
        Ok(frame)
    }

    fn method(&self) -> &'static str {
        "xcap"
    }
}
