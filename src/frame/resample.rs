//! Averages a part of a frame down to a few samples, with edges at fractions of a pixel.

use multiversion::multiversion;

use super::Frame;

/// Red, green and blue, from 0 to 255.
pub(crate) type Rgb = [f32; 3];

pub(crate) fn luma([red, green, blue]: Rgb) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// The largest difference in any one channel.
pub(crate) fn apart(a: Rgb, b: Rgb) -> f32 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).max((a[2] - b[2]).abs())
}

/// The lower of the middle values, where there are two.
pub(crate) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// `along` and `other` as a pair of x and y, where `along` is of `direction`: 0 across, 1 down.
pub(crate) fn oriented<T>(direction: usize, along: T, other: T) -> [T; 2] {
    if direction == 0 { [along, other] } else { [other, along] }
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
    pub(crate) fn resample(&self, place: [Span; 2], columns: usize, rows: usize) -> Vec<Rgb> {
        resample(self, place, columns, rows)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn resample(frame: &Frame, place: [Span; 2], columns: usize, rows: usize) -> Vec<Rgb> {
    let [across, down] = place;
    let horizontal = taps(across, columns, frame.area.x, frame.area.right() - 1);
    let vertical = taps(down, rows, frame.area.y, frame.area.bottom() - 1);
    let (left, right) = (horizontal[0].1, horizontal[horizontal.len() - 1].1);
    // Whole vectors are quicker than a ragged end.
    let right = (left + ((right - left) | 7)).min(frame.area.right() - 1);
    // One pixel in each number, with 16 bits for each of its bytes.
    let mut line = vec![0u64; (right - left + 1) as usize];
    let mut sums = vec![0u64; columns * rows];
    for (row_taps, row) in vertical.chunk_by(|a, b| a.0 == b.0).zip(sums.chunks_exact_mut(columns))
    {
        let lanes: &mut [u16] = bytemuck::cast_slice_mut(&mut line);
        lanes.fill(WHOLE as u16 / 2);
        for &(_, y, weight) in row_taps {
            let bytes: &[u8] = bytemuck::cast_slice(frame.run(left, y, right - left + 1));
            for (sum, &byte) in lanes.iter_mut().zip(bytes) {
                *sum = sum.wrapping_add(u16::from(byte).wrapping_mul(weight));
            }
        }
        for lane in lanes {
            *lane /= WHOLE as u16;
        }
        // Differences of a running sum need no branch where one sample ends.
        let mut running = 0u64;
        for &(sample, x, weight) in &horizontal {
            running = running
                .wrapping_add(line[x.wrapping_sub(left) as usize].wrapping_mul(weight.into()));
            row[sample] = running;
        }
        for sample in (1..columns).rev() {
            row[sample] = row[sample].wrapping_sub(row[sample - 1]);
        }
    }
    // Which byte of a pixel holds which channel.
    let channels = if cfg!(target_endian = "little") { [2, 1, 0] } else { [1, 2, 3] };
    let lanes: &[[u16; 4]] = bytemuck::cast_slice(&sums);
    lanes.iter().map(|lanes| channels.map(|byte| f32::from(lanes[byte]) / WHOLE as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Colour, Rect};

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
