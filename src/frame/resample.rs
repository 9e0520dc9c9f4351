//! Averages a part of a frame down to a few samples, with edges at fractions of a pixel.

use super::{Colour, Frame};

/// Red, green and blue, from 0 to 255.
pub(crate) type Rgb = [f32; 3];

pub(crate) fn luma([red, green, blue]: Rgb) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// A stretch along one direction, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: f32,
    pub length: f32,
}

impl Span {
    pub(crate) fn centred(centre: f32, length: f32) -> Self {
        Self { start: centre - length / 2.0, length }
    }

    pub(crate) fn centre(self) -> f32 {
        self.start + self.length / 2.0
    }
}

/// The weights of one sample's pixels add up to this, so that a weighted byte fits 16 bits.
const WHOLE: i32 = 256;

/// The pixels under each sample, as `(sample, pixel, weight)` in rising order. A pixel beyond
/// `first..=last` is replaced by the nearest one within.
fn taps(span: Span, samples: usize, first: i32, last: i32) -> Vec<(usize, i32, u16)> {
    let step = span.length / samples as f32;
    let mut taps = Vec::with_capacity(samples + span.length as usize + 2);
    // `floor` is a function call on plain x86-64.
    let mut pixel = span.start as i32 - 1;
    for sample in 0..samples {
        let start = span.start + step * sample as f32;
        let mut given = 0;
        loop {
            let reached =
                ((((pixel + 1) as f32 - start) * (WHOLE as f32 / step) + 0.5) as i32).min(WHOLE);
            if reached > given {
                taps.push((sample, pixel.clamp(first, last), (reached - given) as u16));
                given = reached;
            }
            if given == WHOLE {
                break;
            }
            pixel += 1;
        }
    }
    taps
}

impl Frame {
    /// The mean colour of each of `columns` by `rows` equal parts of an area, row by row.
    pub(crate) fn resample(
        &self,
        [across, down]: [Span; 2],
        columns: usize,
        rows: usize,
    ) -> Vec<Rgb> {
        let horizontal = taps(across, columns, self.area.x, self.area.right() - 1);
        let vertical = taps(down, rows, self.area.y, self.area.bottom() - 1);
        let (left, right) = (horizontal[0].1, horizontal[horizontal.len() - 1].1);
        let mut line = vec![0u16; (right - left + 1) as usize * 4];
        let mut samples = Vec::with_capacity(columns * rows);
        // Which byte of a pixel holds which channel.
        let order = Colour::of([1, 2, 3]).0.to_ne_bytes();
        let channels = [1, 2, 3]
            .map(|channel| order.iter().position(|&byte| byte == channel).unwrap_or_default());
        for row_taps in vertical.chunk_by(|a, b| a.0 == b.0) {
            line.fill(0);
            for &(_, y, weight) in row_taps {
                let bytes: &[u8] = bytemuck::cast_slice(self.run(left, y, right - left + 1));
                for (sum, &byte) in line.iter_mut().zip(bytes) {
                    *sum = sum.wrapping_add(u16::from(byte).wrapping_mul(weight));
                }
            }
            let (pixels, _) = line.as_chunks::<4>();
            for sample_taps in horizontal.chunk_by(|a, b| a.0 == b.0) {
                let mut sums = [0.0f32; 4];
                for &(_, x, weight) in sample_taps {
                    let (pixel, weight) =
                        (pixels[x.wrapping_sub(left) as usize], f32::from(weight));
                    sums = std::array::from_fn(|byte| sums[byte] + f32::from(pixel[byte]) * weight);
                }
                samples.push(channels.map(|byte| sums[byte] * (1.0 / (WHOLE * WHOLE) as f32)));
            }
        }
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Rect;

    #[test]
    fn a_sample_is_the_mean_of_what_it_covers() {
        let frame = Frame::from_pixels(
            Rect::new(-2, 5, 3, 1),
            [[200, 0, 8], [100, 0, 8], [0, 40, 8]].map(Colour::of).into(),
        );
        let row = |start, length, samples| {
            frame.resample([Span { start, length }, Span { start: 5.0, length: 1.0 }], samples, 1)
        };
        assert_eq!(row(-1.5, 2.0, 2), [[150.0, 0.0, 8.0], [50.0, 20.0, 8.0]]);
        assert_eq!(row(-9.0, 2.0, 1), [[200.0, 0.0, 8.0]]);
    }
}
