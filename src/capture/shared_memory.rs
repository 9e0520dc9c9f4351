//! The quick path on X11: one kept connection, and pixels through MIT-SHM.

use std::fs::File;

use memmap2::Mmap;
use rustix::fs::{MemfdFlags, memfd_create};
use x11rb::connection::Connection;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, ImageFormat, ImageOrder};

use super::Screen;
use crate::desktop::x11::{Display, lost};
use crate::error::Result;
use crate::frame::{Colour, Frame, Monitor, Rect};

pub(super) struct SharedMemoryScreen {
    display: Display,
    root_area: Rect,
    monitors: Vec<Monitor>,
    segment: Seg,
    memory: Mmap,
}

/// Whether the server's pixels are four bytes of blue, green, red and padding.
fn has_plain_pixels(display: &Display) -> bool {
    let (setup, screen) = (display.connection.setup(), display.screen());
    let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
    setup.image_byte_order == ImageOrder::LSB_FIRST
        && setup
            .pixmap_formats
            .iter()
            .any(|format| format.depth == screen.root_depth && format.bits_per_pixel == 32)
        && visuals
            .any(|visual| visual.visual_id == screen.root_visual && visual.red_mask == 0x00FF_0000)
}

fn monitors(display: &Display) -> Option<Vec<Monitor>> {
    let reply = display.connection.randr_get_monitors(display.root(), true).ok()?.reply().ok()?;
    let areas = reply
        .monitors
        .iter()
        .map(|m| Rect::new(m.x.into(), m.y.into(), m.width.into(), m.height.into()));
    Some(areas.map(Monitor::unscaled).collect()).filter(|all: &Vec<_>| !all.is_empty())
}

/// What `Xft.dpi` asks toolkits to enlarge by.
fn xft_scale(display: &Display) -> Option<f64> {
    let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
    let request = display.connection.get_property(false, display.root(), name, kind, 0, 1 << 16);
    let resources = request.ok()?.reply().ok()?.value;
    let resources = String::from_utf8_lossy(&resources);
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:"))?;
    Some(dpi.trim().parse::<f64>().ok()? / 96.0)
}

impl SharedMemoryScreen {
    /// `None` where the server is remote, lacks the extension or has an unusual pixel format.
    pub(super) fn open(display: Display) -> Option<Self> {
        let version = display.connection.shm_query_version().ok()?.reply().ok()?;
        if (version.major_version, version.minor_version) < (1, 2) || !has_plain_pixels(&display) {
            return None;
        }
        let screen = display.screen();
        let root_area =
            Rect::new(0, 0, screen.width_in_pixels.into(), screen.height_in_pixels.into());
        let file = File::from(memfd_create("minesight", MemfdFlags::CLOEXEC).ok()?);
        file.set_len(root_area.area() as u64 * 4).ok()?;
        // SAFETY: only the X server shares the file, and it writes only between a request of
        // `fetch` and its reply, while nothing borrows the mapping.
        let memory = unsafe { Mmap::map(&file) }.ok()?;
        let segment = display.connection.generate_id().ok()?;
        display.connection.shm_attach_fd(segment, file, false).ok()?.check().ok()?;
        let mut monitors = monitors(&display).unwrap_or_else(|| vec![Monitor::unscaled(root_area)]);
        let scale = xft_scale(&display).unwrap_or(1.0);
        for monitor in &mut monitors {
            monitor.scale = scale;
        }
        let mut screen = Self { display, root_area, monitors, segment, memory };
        screen.capture(Rect::new(0, 0, 1, 1)).is_ok().then_some(screen)
    }

    /// The pixels of `parts`, in one round trip. They must lie on the screen, and be no more than it has.
    fn fetch(&self, parts: &[Rect]) -> Result<Vec<Colour>> {
        let (mut requests, mut bytes) = (Vec::new(), 0);
        for part in parts {
            let request = self.display.connection.shm_get_image(
                self.display.root(),
                part.x as i16,
                part.y as i16,
                part.width as u16,
                part.height as u16,
                u32::MAX,
                ImageFormat::Z_PIXMAP.into(),
                self.segment,
                bytes as u32,
            );
            requests.push(request.map_err(lost)?);
            bytes += part.area() * 4;
        }
        // The last reply first, so that there is only one wait.
        for request in requests.into_iter().rev() {
            request.reply().map_err(lost)?;
        }
        let (pixels, _) = self.memory[..bytes].as_chunks();
        Ok(pixels.iter().map(|&bytes| Colour(u32::from_le_bytes(bytes) & 0x00FF_FFFF)).collect())
    }
}

impl Screen for SharedMemoryScreen {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let Some(part) = area.intersection(self.root_area) else {
            return Ok(Frame::filled(area, Colour::BLACK));
        };
        let frame = Frame::from_pixels(part, self.fetch(&[part])?);
        Ok(if part == area { frame } else { frame.cropped(area) })
    }

    fn capture_strips(&mut self, strips: &[Rect]) -> Result<Option<Vec<Colour>>> {
        let is_on_screen = |strip: &Rect| strip.intersection(self.root_area) == Some(*strip);
        let fits = strips.iter().map(|strip| strip.area()).sum::<usize>() <= self.root_area.area();
        (fits && strips.iter().all(is_on_screen)).then(|| self.fetch(strips)).transpose()
    }

    fn method(&self) -> &'static str {
        "MIT-SHM"
    }
}
