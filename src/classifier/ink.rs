//! Tells digits by the colour of their ink alone, for games whose font depends on the machine.

use itertools::Itertools;

use super::features::{Features, dot, inner_colours};
use crate::frame::{Colour, Rgb};
use crate::profile::Tile;

/// The share of a cell's inside that a digit covers.
const COVERAGE: std::ops::Range<f32> = 0.006..0.4;
/// The cosine of the widest angle between an ink and what is seen.
const LEAST_LIKENESS: f32 = 0.985;
/// The runner-up must be this many times as unlike.
const LEAD: f32 = 4.0;

/// The digit written on the light ground of a cell. Blur, size and shape change how much ink
/// there is, but not which share of each channel it takes from the ground.
pub(super) fn digit_by_ink(
    features: &Features,
    ground: Rgb,
    inks: &[(Tile, Colour)],
) -> Option<Tile> {
    let blocks = inner_colours(features).collect_vec();
    let paper =
        blocks.iter().copied().max_by(|a, b| a.iter().sum::<f32>().total_cmp(&b.iter().sum()))?;
    if paper.iter().zip(ground).any(|(seen, known)| (seen - known).abs() > 12.0) {
        return None;
    }
    // Lines between cells bleed into the edges, and a digit stands in the middle.
    let mean = |indices: &[usize]| {
        indices.iter().flat_map(|&index| blocks[index]).sum::<f32>() / indices.len() as f32
    };
    if mean(&[5, 6, 9, 10]) > mean(&[0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15]) - 3.0 {
        return None;
    }
    let taken: Rgb = std::array::from_fn(|channel| {
        1.0 - blocks.iter().map(|block| block[channel]).sum::<f32>()
            / (blocks.len() as f32 * paper[channel].max(1.0))
    });
    let likeness = |&(tile, ink): &(Tile, Colour)| {
        let takes: Rgb = std::array::from_fn(|channel| {
            1.0 - f32::from(ink.channels()[channel]) / ground[channel].max(1.0)
        });
        let overlap = dot(&taken, &takes);
        (
            overlap / (dot(&taken, &taken) * dot(&takes, &takes)).sqrt().max(f32::EPSILON),
            overlap / dot(&takes, &takes),
            tile,
        )
    };
    let mut ranked = inks.iter().map(likeness).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let (best, coverage, tile) = ranked.next()?;
    let is_clear = ranked.next().is_none_or(|(second, ..)| 1.0 - second >= LEAD * (1.0 - best));
    (best >= LEAST_LIKENESS && is_clear && COVERAGE.contains(&coverage)).then_some(tile)
}
