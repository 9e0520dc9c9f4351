//! Evens out the specks of a GIF's dithering or a camera's noise, which drown the faint lines of a grid.

use imageproc::filter::gaussian_blur_f32;
use itertools::{Itertools, iproduct};

use super::Frame;

/// A picture is dithered if at least one pixel in this many is a speck. Text and lines make far fewer.
const PIXELS_PER_SPECK: usize = 50;
/// The pixels around a speck differ by less than this, in levels summed over the channels. Those around
/// the dot of a dotted line differ by more.
const EVEN_GROUND: u16 = 192;
/// The standard deviation of the blur, in pixels. More would make small digits illegible.
const BLUR: f32 = 0.8;

impl Frame {
    /// Whether the pixel is lighter, or else darker, than an even ground of the four that touch it.
    fn is_speck(&self, x: i32, y: i32) -> bool {
        let level =
            |x, y| self.get(x, y).map_or(0, |it| it.channels().map(u16::from).iter().sum::<u16>());
        let around = [level(x - 1, y), level(x + 1, y), level(x, y - 1), level(x, y + 1)];
        let (least, most) = around.into_iter().minmax().into_option().unwrap_or_default();
        most - least < EVEN_GROUND && !(least..=most).contains(&level(x, y))
    }

    /// A slightly blurred copy, if the picture is dithered.
    pub(crate) fn without_dither(&self) -> Option<Self> {
        let inner = self.area().grown(-1);
        // The steps share no factor with the usual patterns, which repeat after 2, 4 or 8 pixels.
        let sample =
            iproduct!((inner.y..inner.bottom()).step_by(5), (inner.x..inner.right()).step_by(3));
        let specks = sample.clone().filter(|&(y, x)| self.is_speck(x, y)).count();
        let blurred = || Self::from_image(&gaussian_blur_f32(&self.to_image(), BLUR));
        (specks * PIXELS_PER_SPECK > sample.count())
            .then(|| blurred().placed_at(self.area().corner()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Colour, Rect};

    #[test]
    fn a_dithered_ground_is_evened_out_and_graph_paper_is_left_alone() {
        let [dithered, ruled] = [true, false].map(|is_dithered| {
            let mut frame = Frame::filled(Rect::new(0, 0, 64, 64), Colour::of([200; 3]));
            for (x, y) in iproduct!(0..64, 0..64) {
                if if is_dithered { (x + y) % 2 == 0 } else { x % 8 == 0 || y % 8 == 0 } {
                    frame.fill(Rect::new(x, y, 1, 1), Colour::of([160; 3]));
                }
            }
            frame.without_dither()
        });
        let inside = dithered.unwrap().cropped(Rect::new(4, 4, 56, 56));
        assert!(inside.pixels().iter().all(|it| it.distance(Colour::of([180; 3])) <= 2));
        assert!(ruled.is_none());
    }

    #[test]
    fn dotted_lines_are_no_dither() {
        let mut frame = Frame::filled(Rect::new(0, 0, 96, 96), Colour::of([255; 3]));
        for (x, y) in iproduct!(0..96, 0..96).filter(|(x, y)| x % 12 == 0 || y % 12 == 0) {
            frame.fill(
                Rect::new(x, y, 1, 1),
                Colour::of([if (x + y) % 2 == 0 { 150 } else { 100 }; 3]),
            );
        }
        assert!(frame.without_dither().is_none());
    }
}
