//! Some tiles are drawn with no line around them. Where a row is mostly of those, only their
//! looks show that the grid goes on.

use itertools::Itertools;

use super::edges::Crossing;
use super::extent::BAND;
use crate::classifier::{Features, LUMA_LENGTH, Tint, features_at, misplacement};
use crate::frame::{Frame, Grid, Span};
use crate::profile::PATCH_LENGTH;

/// Fewer could be cells that the pointer hides.
const FEWEST: usize = 3;
/// Cells that are looked at.
const SAMPLE: usize = 600;
/// How far two cells of one tile may be apart: in levels, and as a share of their contrast.
const NOISE: f32 = 2.0;
const SLACK: f32 = 0.15;

/// The cells within a grid that lack lines both across and down.
pub(super) struct Lineless(Vec<Features>);

impl Lineless {
    pub(super) fn within(frame: &Frame, grid: &Grid) -> Option<Self> {
        let lacks_lines = |place: &[Span; 2]| {
            (0..2).all(|direction| {
                let Span { start, length } = place[direction];
                [start, start + length].into_iter().any(|line| {
                    let side = Span::centred(place[1 - direction].centre(), grid.pitch());
                    !Crossing::new(frame, direction, line, side).has_edge_near(line, BAND * length)
                })
            })
        };
        let places = grid.size().scattered(SAMPLE).map(|cell| grid.spans(cell)).filter(lacks_lines);
        let cells = places.map(|place| features_at(frame, place, Tint::NONE)).collect_vec();
        (cells.len() >= FEWEST).then_some(Self(cells))
    }

    pub(super) fn has(&self, frame: &Frame, place: [Span; 2]) -> bool {
        let seen = features_at(frame, place, Tint::NONE);
        let brightness =
            |cell: &Features| cell[..LUMA_LENGTH].iter().sum::<f32>() / LUMA_LENGTH as f32;
        let plain = std::array::from_fn(|at| if at < LUMA_LENGTH { 0.0 } else { seen[at] });
        let allowance = NOISE.powi(2) * PATCH_LENGTH as f32 + SLACK * misplacement(&seen, &plain);
        self.0.iter().any(|known| {
            (brightness(known) - brightness(&seen)).abs() < 3.0 * NOISE
                && misplacement(known, &seen) < allowance
        })
    }
}
