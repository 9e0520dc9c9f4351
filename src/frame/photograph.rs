//! Undoes the tilt and the perspective of a photograph of a screen.

use image::Rgb;
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp};
use itertools::{Itertools, iproduct};

use super::{Colour, Frame, Rect, luma};

/// Larger photographs are scaled down to this many pixels a side, which also blurs their moiré.
const MAX_SIDE: i32 = 1400;
/// The steepest slope of a line that is sought: 13 degrees.
const MAX_SLOPE: f32 = 0.23;
/// By what share lines may draw together from the middle of the picture to its edge.
const MAX_TAPER: f32 = 0.16;
/// The strongest edges that are looked at.
const EDGES: usize = 6000;
/// The search tries this many values each way around the best so far, and then finer ones.
const STEPS: i8 = 12;
/// A picture whose lines get less sharp than this by straightening is straight already.
const LEAST_GAIN: f32 = 1.15;

/// How the lines of one direction run: their slope in the middle, and how they draw together.
#[derive(Clone, Copy, Default)]
struct Pencil {
    slope: f32,
    taper: f32,
}

/// The pencil along which the most `edges` line up, and how much better that is than straight
/// lines. Each edge is a place across and along its line, from the middle, in units of `reach`.
fn best_pencil(edges: &[[f32; 2]], reach: f32) -> (Pencil, f32) {
    let sharpness = |pencil: Pencil, bin: f32| {
        let mut counts = vec![0.0f32; (4.0 * reach / bin) as usize + 2];
        for [across, along] in edges {
            let at = ((across - pencil.slope * along) / (1.0 + pencil.taper * along) + 2.0) * reach
                / bin;
            // Sharing each edge between two bins keeps whole pixels from favouring a slope of 0.
            let (first, share) = (at as usize, at - (at as usize) as f32);
            counts[first] += 1.0 - share;
            counts[first + 1] += share;
        }
        counts.iter().map(|count| count * count).sum::<f32>()
    };
    let mut best = Pencil::default();
    for (range, bin) in [(1.0, (reach / 120.0).max(1.5)), (0.12, 1.5)] {
        let step = |nth: i8| f32::from(nth) / f32::from(STEPS) * range;
        let tried = iproduct!(-STEPS..=STEPS, -STEPS..=STEPS).map(|(a, b)| {
            let pencil = Pencil {
                slope: best.slope + step(a) * MAX_SLOPE,
                taper: best.taper + step(b) * MAX_TAPER,
            };
            (sharpness(pencil, bin), pencil)
        });
        best = tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(best, |(_, pencil)| pencil);
    }
    (best, sharpness(best, 1.5) / sharpness(Pencil::default(), 1.5).max(1.0))
}

/// A photograph of a screen, with its lines made level and upright.
#[derive(Debug)]
pub(crate) struct Straightened {
    pub frame: Frame,
    /// From places in `frame` to those in the photograph.
    back: Projection,
}

impl Straightened {
    /// Of `area` of the photograph. `None` if its lines are straight already, or it has none.
    pub(crate) fn new(photograph: &Frame, area: Rect) -> Option<Self> {
        let shrink = (area.width.max(area.height) as f32 / MAX_SIDE as f32).max(1.0);
        let [width, height] =
            [area.width, area.height].map(|side| ((side as f32 / shrink) as usize).max(1));
        let samples = photograph.resample(area.spans(), width, height);
        let brightness = samples.iter().copied().map(luma).collect_vec();
        let (middle, reach) =
            ([width as f32 / 2.0, height as f32 / 2.0], width.max(height) as f32 / 2.0);
        let [(upright, first_gain), (level, second_gain)] =
            [(0, 1, width), (1, width, 1)].map(|(direction, across, along)| {
                let step = |at: usize, by: usize| (brightness[at + by] - brightness[at - by]).abs();
                let edges = iproduct!(2..height.saturating_sub(2), 2..width.saturating_sub(2))
                    .filter_map(|(y, x)| {
                        let (at, here) = (y * width + x, step(y * width + x, across));
                        let is_crest = here > 12.0
                            && here > 2.0 * step(at, along)
                            && here > step(at - across, across)
                            && here >= step(at + across, across);
                        let place =
                            [(x as f32 - middle[0]) / reach, (y as f32 - middle[1]) / reach];
                        is_crest.then_some([place[direction], place[1 - direction]])
                    });
                let edges = edges.collect_vec();
                best_pencil(
                    &edges.iter().copied().step_by((edges.len() / EDGES) | 1).collect_vec(),
                    reach,
                )
            });
        if first_gain.max(second_gain) < LEAST_GAIN {
            return None;
        }
        tracing::debug!(
            upright.slope,
            upright.taper,
            level.slope,
            level.taper,
            "straightening the picture"
        );
        // The first two columns are the points in which the level and the upright lines meet.
        let tilt = Projection::from_matrix([
            1.0,
            upright.slope,
            0.0,
            level.slope,
            1.0,
            0.0,
            -level.taper / reach,
            -upright.taper / reach,
            1.0,
        ])?;
        let centre = Projection::translate(middle[0], middle[1]);
        let back = centre * tilt * centre.invert();
        let pixels = samples.into_iter().map(|colour| Colour::of(colour.map(|level| level as u8)));
        let small =
            Frame::from_pixels(Rect::new(0, 0, width as i32, height as i32), pixels.collect());
        let warped = warp(
            &small.to_image(),
            back.invert(),
            Interpolation::Bicubic,
            Border::Constant(Rgb([0; 3])),
        );
        let place =
            Projection::translate(area.x as f32, area.y as f32) * Projection::scale(shrink, shrink);
        Some(Self { frame: Frame::from_image(&warped), back: place * back })
    }

    /// The least rectangle of the photograph that holds `rect` of the straightened picture.
    pub(crate) fn in_photograph(&self, rect: Rect) -> Rect {
        let corners = rect.corners().map(|corner| {
            let (x, y) = self.back * (corner.x as f32, corner.y as f32);
            Rect::new(x as i32, y as i32, 1, 1)
        });
        corners.into_iter().fold(corners[0], Rect::union)
    }
}
