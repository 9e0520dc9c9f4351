//! Straight edges along one side of a cell.

use itertools::Itertools;

use crate::calibration::growth::median;
use crate::frame::{Frame, Rgb, Span};

/// A side is averaged in pieces, which bridges dotted lines and cancels dither. These are their
/// places in cells from its middle. The outer two may lie in a round corner.
const PIECES: [f32; 5] = [-0.35, -0.19, 0.0, 0.19, 0.35];
const PIECE_LENGTH: f32 = 0.16;
/// The faintest step that counts as an edge, in levels.
const FAINTEST: f32 = 2.5;
/// An edge must stand this many times above the texture beside it.
const ABOVE_TEXTURE: f32 = 4.5;
/// An edge of this many levels has half the full strength.
const HALF_STRENGTH: f32 = 16.0;
/// The strength left to an edge that stops short of the corners, as a glyph's does.
const SHORT: f32 = 0.15;

/// The edges that cross one direction within half a cell of a line.
pub(super) struct Crossing {
    /// The pixel before which the first strength lies.
    first: i32,
    /// From 0, no edge, towards 1.
    strengths: Vec<f32>,
    /// Whether each edge runs on into the corners.
    long: Vec<bool>,
}

impl Crossing {
    /// Around `line` of `direction`, beside the cell that takes up `side` of the other direction.
    pub(super) fn new(frame: &Frame, direction: usize, line: f32, side: Span) -> Self {
        let pitch = side.length;
        let (half, reach) = ((pitch / 2.0) as i32, (pitch / 40.0).ceil() as usize);
        let first = line.round() as i32 - half;
        let steps = 2 * (half as usize + reach);
        // An even number of pixels holds as much of a dither's one colour as of its other.
        let length = (pitch * PIECE_LENGTH / 2.0).round().max(1.0) * 2.0;
        let pieces = PIECES.map(|off| {
            let mut place = [
                Span { start: (first - reach as i32) as f32, length: steps as f32 },
                Span { start: (side.centre() + off * pitch - length / 2.0).round(), length },
            ];
            let mut counts = [steps, 1];
            place.rotate_left(direction);
            counts.rotate_left(direction);
            frame.resample(place, counts[0], counts[1])
        });
        let rises = |step: usize| {
            pieces.each_ref().map(|piece| {
                [0, 1, 2].map(|channel| piece[step + 2 * reach - 1][channel] - piece[step][channel])
            })
        };
        let rises = (0..=2 * half as usize).map(rises).collect_vec();
        // A gradient is neither edge nor texture.
        let slope = [0, 1, 2]
            .map(|channel| median(rises.iter().map(|rise| rise[1][channel])).unwrap_or(0.0));
        let level = |rise: Rgb| [0, 1, 2].map(|channel| rise[channel] - slope[channel]);
        let steps = rises.into_iter().map(|rises| Step::new(&rises.map(level))).collect_vec();
        let mut rough = steps.iter().map(|step| step.rough).collect_vec();
        let texture = *rough.select_nth_unstable_by(steps.len() / 4, f32::total_cmp).1;
        let strength = |&Step { straight, evenness, .. }: &Step| {
            let is_edge = straight >= FAINTEST + ABOVE_TEXTURE * texture;
            f32::from(is_edge) * straight / (straight + HALF_STRENGTH) * evenness.max(SHORT)
        };
        let long = steps.iter().map(|step| step.evenness > SHORT).collect();
        Self { first, strengths: steps.iter().map(strength).collect(), long }
    }

    pub(super) fn at(&self, pixel: i32) -> f32 {
        let index = usize::try_from(pixel - self.first).ok();
        index.and_then(|index| self.strengths.get(index)).copied().unwrap_or_default()
    }

    /// Whether the edge at `pixel` goes on from one of `other`. A stroke of a letter is too short
    /// to go on from a whole line.
    pub(super) fn continues(&self, other: &Self, pixel: i32) -> bool {
        let is_long = |edges: &Self| edges.long[(pixel - edges.first) as usize];
        self.at(pixel) > 0.0 && other.at(pixel) > 0.0 && (is_long(self) || !is_long(other))
    }

    pub(super) fn has_edge_near(&self, line: f32, reach: f32) -> bool {
        pixels_near(line, reach).any(|pixel| self.at(pixel) > 0.0)
    }
}

pub(super) fn pixels_near(line: f32, reach: f32) -> std::ops::RangeInclusive<i32> {
    (line - reach).round() as i32..=(line + reach).round() as i32
}

/// What the pieces of a side do from one pixel to the next.
struct Step {
    /// The levels by which the inner three all rise, or all fall.
    straight: f32,
    /// From 0 to 1, how nearly all five do the same.
    evenness: f32,
    /// The levels by which most of them change at least, either way.
    rough: f32,
}

impl Step {
    fn new(rises: &[Rgb; PIECES.len()]) -> Self {
        let shared = |steps: &[f32]| {
            let low = steps.iter().copied().fold(f32::INFINITY, f32::min);
            let high = steps.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            low.max(-high).max(0.0)
        };
        let channels = [0, 1, 2].map(|channel| rises.map(|rise| rise[channel]));
        let of_channel = |steps: &[f32; 5]| {
            let straight = shared(&steps[1..4]);
            (straight, shared(steps) / steps[2].abs().max(FAINTEST))
        };
        let strongest = channels.iter().map(of_channel).max_by(|a, b| a.0.total_cmp(&b.0));
        let (straight, evenness) = strongest.unwrap_or_default();
        let mut sizes = rises.map(|[red, green, blue]| red.abs().max(green.abs()).max(blue.abs()));
        Self { straight, evenness, rough: *sizes.select_nth_unstable_by(1, f32::total_cmp).1 }
    }
}

/// The middle of the edges that `weight` finds within `reach` of `line`. A bevel or a gap has
/// several, and the boundary between two cells lies midway.
pub(super) fn middle_of_band(line: f32, reach: f32, weight: impl Fn(i32) -> f32) -> Option<f32> {
    let weights = pixels_near(line, reach).map(|pixel| (pixel, weight(pixel))).collect_vec();
    let peak = weights.iter().map(|&(_, weight)| weight).fold(0.0, f32::max);
    let strong = weights.iter().filter(|&&(_, weight)| weight > peak * 0.45);
    let (first, last) = strong.map(|&(pixel, _)| pixel).minmax().into_option()?;
    Some((first + last) as f32 / 2.0)
}
