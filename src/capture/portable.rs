//! Capture through xcap, which works on every system.

use image::RgbaImage;

use super::Screen;
use crate::desktop::DesktopKind;
use crate::error::{Error, Result, without_panic};
use crate::frame::{Colour, Frame, Monitor, PointerArea, Rect, ToSrgb};

pub(super) struct PortableScreen {
    session: DesktopKind,
    monitors: Vec<Monitor>,
    sources: Vec<Source>,
}

struct Source {
    handle: xcap::Monitor,
    /// With xcap's own units for points, which are not the pointer's under `Xft.dpi`.
    geometry: Monitor,
    /// What opening captured. A portal may ask the user and flash the screen each time.
    unused: Option<RgbaImage>,
    /// For a monitor whose captures come in its own colours.
    colours: Option<ToSrgb>,
}

/// The ICC profile that the captures of `monitor` are in.
#[cfg(target_os = "macos")]
fn colour_profile(monitor: &xcap::Monitor) -> Option<Vec<u8>> {
    use objc2_core_graphics::{CGColorSpace, CGDisplayCopyColorSpace};
    Some(CGColorSpace::icc_data(Some(&CGDisplayCopyColorSpace(monitor.id().ok()?)))?.to_vec())
}

/// The other systems capture what programs have drawn.
#[cfg(not(target_os = "macos"))]
fn colour_profile(_: &xcap::Monitor) -> Option<Vec<u8>> {
    None
}

/// xcap and what it builds on panic at some answers of a compositor.
fn ask<T>(session: DesktopKind, request: impl FnOnce() -> xcap::XCapResult<T>) -> Result<T> {
    // No event loop frees what the system leaves behind on this thread.
    #[cfg(target_os = "macos")]
    let request = || objc2::rc::autoreleasepool(|_| request());
    let cause = match without_panic(request) {
        Ok(Ok(answer)) => return Ok(answer),
        Ok(Err(cause)) => cause.to_string(),
        Err(cause) => cause,
    };
    Err(if session == DesktopKind::Portal {
        Error::desktop(format!("the screenshot portal is absent, or has refused ({cause})"))
            .with_help(
                "install xdg-desktop-portal for your desktop and allow screenshots, or take one \
                 yourself and run `minesight read FILE`",
            )
    } else {
        Error::desktop(format!("the screen cannot be captured: {cause}"))
            .with_help("run this in a desktop session that is unlocked")
    })
}

impl PortableScreen {
    pub(super) fn open(session: DesktopKind) -> Result<Self> {
        if session == DesktopKind::Portal {
            // That is where xcap takes the monitors from.
            DesktopKind::check_windows()?;
        }
        let handles = ask(session, xcap::Monitor::all)?;
        if handles.is_empty() {
            return Err(super::no_monitor());
        }
        let (mut shapes, mut images) = (Vec::<(PointerArea, _)>::new(), Vec::new());
        for handle in &handles {
            // xcap's geometry is in pixels on some systems and in points on others. A capture tells.
            let image = ask(session, || handle.capture_image())?;
            let pixels = [image.width() as i32, image.height() as i32];
            let area = ask(session, || {
                let size = [handle.width()?, handle.height()?].map(|side| side as i32);
                Ok(Rect::new(handle.x()?, handle.y()?, size[0], size[1]))
            });
            // xcap cannot measure on an older compositor. Nothing is clicked there, so a row will do.
            let next_in_row = shapes.iter().map(|(area, _)| area.0.right()).max().unwrap_or(0);
            let area = match area {
                Err(_) if session == DesktopKind::Portal => {
                    Rect::new(next_in_row, 0, pixels[0], pixels[1])
                }
                area => area?,
            };
            shapes.push((PointerArea(area), pixels));
            images.push(image);
        }
        let mut screen = Self { session, monitors: Vec::new(), sources: Vec::new() };
        for (handle, geometry, image) in
            itertools::izip!(handles, Monitor::arrange(&shapes), images)
        {
            let scale = ask(session, || handle.scale_factor()).map_or(geometry.scale, f64::from);
            let is_in_points = session == DesktopKind::MacOs;
            let monitor = if is_in_points { geometry } else { Monitor::unscaled(geometry.pixels) };
            screen.monitors.push(Monitor { scale, ..monitor });
            let unused = (session == DesktopKind::Portal).then_some(image);
            let colours = colour_profile(&handle).and_then(|profile| ToSrgb::from_icc(&profile));
            screen.sources.push(Source { handle, geometry, unused, colours });
        }
        Ok(screen)
    }
}

impl Source {
    /// `part`, or more around it.
    fn capture(&mut self, session: DesktopKind, part: Rect) -> Result<Frame> {
        let monitor = self.geometry;
        // On Linux xcap rejects regions of a scaled monitor, and misplaces those of a portal.
        let takes_regions = match session {
            DesktopKind::X11 => monitor.pixels.width == monitor.points.0.width,
            DesktopKind::Portal | DesktopKind::Wlroots => false,
            DesktopKind::Windows | DesktopKind::MacOs => monitor.has_whole_points(),
        };
        let (image, area) = if takes_regions {
            let points = monitor.points_of(part);
            let [x, y, ..] = points.0.room_in(monitor.points.0).map(|room| room as u32);
            let (width, height) = (points.0.width as u32, points.0.height as u32);
            let image = ask(session, || self.handle.capture_region(x, y, width, height))?;
            (image, monitor.pixels_of(points))
        } else {
            let whole = || ask(session, || self.handle.capture_image());
            (self.unused.take().map_or_else(whole, Ok)?, monitor.pixels)
        };
        if (image.width() as i32, image.height() as i32) != (area.width, area.height) {
            return Err(super::monitors_changed());
        }
        Ok(frame_of(&image, self.colours.as_ref())?.placed_at(area.corner()))
    }
}

/// macOS pads a capture to whole pages of memory, and xcap keeps that after the last row.
fn frame_of(image: &RgbaImage, colours: Option<&ToSrgb>) -> Result<Frame> {
    let length = image.width() as usize * image.height() as usize * 4;
    let frame = Frame::from_rgba(image.width(), image.height(), &image.as_raw()[..length])?;
    Ok(colours.map(|colours| colours.applied_to(&frame)).unwrap_or(frame))
}

impl Screen for PortableScreen {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let mut frame = Frame::filled(area, Colour::BLACK);
        for source in &mut self.sources {
            if let Some(part) = area.intersection(source.geometry.pixels) {
                frame.paste(&source.capture(self.session, part)?);
            }
        }
        Ok(frame)
    }

    fn waits_for_display(&self) -> bool {
        self.session != DesktopKind::X11
    }

    fn method(&self) -> &'static str {
        "xcap"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_in_display_p3_gets_the_colours_that_the_game_has_drawn() {
        let p3 = ToSrgb::from_icc(&moxcms::ColorProfile::new_display_p3().encode().unwrap());
        // These are sRGB's pure red and the grey of the classic tiles.
        let captured = RgbaImage::from_raw(2, 1, vec![234, 51, 35, 255, 192, 192, 192, 255]);
        let frame = frame_of(&captured.unwrap(), p3.as_ref()).unwrap();
        let (seen, drawn) = (frame.to_image().into_raw(), [255, 0, 0, 192, 192, 192]);
        assert!(seen.iter().zip(drawn).all(|(seen, drawn)| seen.abs_diff(drawn) <= 2), "{seen:?}");
    }

    #[test]
    fn padding_after_the_last_row_is_left_out() {
        let mut bytes: Vec<u8> = (0..6).flat_map(|nth| [nth, 0, 0, 255]).collect();
        bytes.resize(16 << 10, 0xEE);
        let frame = frame_of(&RgbaImage::from_raw(3, 2, bytes).unwrap(), None).unwrap();
        assert_eq!(frame.pixels(), [0, 1, 2, 3, 4, 5].map(|red| Colour::of([red, 0, 0])));
    }
}
