//! From a Wayland buffer, in its own format and orientation, to pixels as the user sees them.

use wayland_client::protocol::wl_output::Transform;
use wayland_client::protocol::wl_shm::Format;

use crate::frame::{Colour, Frame, Rect};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub format: Format,
    pub width: i32,
    pub height: i32,
    pub stride: i32,
}

/// The bytes of a pixel, and where in them the top eight bits of red, green and blue begin.
fn packing(format: Format) -> Option<(usize, [u32; 3])> {
    Some(match format {
        Format::Xrgb8888 | Format::Argb8888 => (4, [16, 8, 0]),
        Format::Xbgr8888 | Format::Abgr8888 => (4, [0, 8, 16]),
        Format::Xrgb2101010 | Format::Argb2101010 => (4, [22, 12, 2]),
        Format::Xbgr2101010 | Format::Abgr2101010 => (4, [2, 12, 22]),
        Format::Rgb888 => (3, [16, 8, 0]),
        Format::Bgr888 => (3, [0, 8, 16]),
        _ => return None,
    })
}

impl Layout {
    pub(super) fn is_readable(self) -> bool {
        packing(self.format).is_some_and(|(bytes, _)| {
            self.width > 0 && self.height > 0 && self.stride >= self.width * bytes as i32
        })
    }

    /// Pixels across and down on a monitor that is turned by `transform`.
    pub(super) fn upright_size(self, transform: Transform) -> [i32; 2] {
        if u32::from(transform) % 2 == 1 {
            [self.height, self.width]
        } else {
            [self.width, self.height]
        }
    }

    /// `part` of the monitor, counted from its corner. The layout must be readable.
    pub(super) fn read(
        self,
        buffer: &[u8],
        transform: Transform,
        is_upside_down: bool,
        part: Rect,
    ) -> Frame {
        let (bytes, shifts) = packing(self.format).unwrap_or_default();
        let [width, height] = self.upright_size(transform);
        // The buffer holds the picture mirrored if at all, and then turned anticlockwise.
        let (is_mirrored, quarter_turns) = (u32::from(transform) >= 4, u32::from(transform) % 4);
        let offset = |x: i32, y: i32| {
            let x = if is_mirrored { width - 1 - x } else { x };
            let (column, row) = match quarter_turns {
                0 => (x, y),
                1 => (y, width - 1 - x),
                2 => (width - 1 - x, height - 1 - y),
                _ => (height - 1 - y, x),
            };
            let row = if is_upside_down { self.height - 1 - row } else { row };
            row as isize * self.stride as isize + column as isize * bytes as isize
        };
        let step = offset(1, 0) - offset(0, 0);
        let mut pixels = Vec::with_capacity(part.area());
        for y in part.y..part.bottom() {
            let start = offset(part.x, y);
            // The usual row needs only its alpha taken off, which is several times quicker.
            if step == 4 && matches!(self.format, Format::Xrgb8888 | Format::Argb8888) {
                let (words, _) = buffer[start as usize..][..part.width as usize * 4].as_chunks();
                pixels
                    .extend(words.iter().map(|&word| Colour(u32::from_le_bytes(word) & 0xFF_FFFF)));
                continue;
            }
            pixels.extend((0..part.width as isize).map(|x| {
                let pixel = &buffer[(start + x * step) as usize..][..bytes];
                let word = u32::from_le_bytes([pixel[0], pixel[1], pixel[2], pixel[bytes - 1]]);
                Colour::of(shifts.map(|shift| (word >> shift) as u8))
            }));
        }
        Frame::from_pixels(part, pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_the_same_colour() {
        let ten_bits = |high: u32, low: u32| (high << 22 | 0x34 << 12 | low << 2).to_le_bytes();
        for (format, bytes) in [
            (Format::Xrgb8888, &[0x56, 0x34, 0x12, 0xFF][..]),
            (Format::Abgr8888, &[0x12, 0x34, 0x56, 0xFF]),
            (Format::Bgr888, &[0x12, 0x34, 0x56]),
            (Format::Xrgb2101010, &ten_bits(0x12, 0x56)),
            (Format::Xbgr2101010, &ten_bits(0x56, 0x12)),
        ] {
            let layout = Layout { format, width: 1, height: 1, stride: 4 };
            let frame = layout.read(bytes, Transform::Normal, false, Rect::new(0, 0, 1, 1));
            assert_eq!(frame.pixels(), [Colour(0x0012_3456)], "{format:?}");
        }
        assert!(!Layout { format: Format::Rgb565, width: 1, height: 1, stride: 4 }.is_readable());
    }

    #[test]
    fn a_turned_monitor_is_read_upright() {
        // Rows of 1 2 3 and 4 5 6, with a pixel of padding.
        let buffer = [1_u32, 2, 3, 0, 4, 5, 6, 0].map(u32::to_le_bytes).concat();
        let layout = Layout { format: Format::Xrgb8888, width: 3, height: 2, stride: 16 };
        for (transform, is_upside_down, expected) in [
            (Transform::Normal, true, [4, 5, 6, 1, 2, 3]),
            (Transform::_90, false, [4, 1, 5, 2, 6, 3]),
            (Transform::_180, false, [6, 5, 4, 3, 2, 1]),
            (Transform::_270, false, [3, 6, 2, 5, 1, 4]),
            (Transform::Flipped90, false, [1, 4, 2, 5, 3, 6]),
        ] {
            let [width, height] = layout.upright_size(transform);
            let all = Rect::new(0, 0, width, height);
            let frame = layout.read(&buffer, transform, is_upside_down, all);
            assert_eq!(frame.pixels(), expected.map(Colour), "{transform:?}");
        }
    }
}
