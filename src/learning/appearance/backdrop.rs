//! Finds how much of each cell belongs to a picture that shows between the tiles. That part differs
//! from cell to cell, and says nothing of the game.

use itertools::Itertools;

use crate::frame::{Frame, Grid, Rgb, Span, apart};

/// The cells that are looked at, and the samples along a side of each.
const SAMPLE_CELLS: usize = 48;
const SAMPLE_SIDE: usize = 6;
/// The depths that are tried, as shares of a cell. The last leaves the square within a round tile
/// that is little more than half a cell wide.
const DEPTHS: [f32; 6] = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3];
/// Two faces within this many levels are one tile.
const SAME_FACE: f32 = 4.0;
/// Lines that fall between two pixels make one tile differ by up to this many levels.
const SAME_CELL: f32 = 16.0;
/// Fewer cells of one tile cannot show that each has another backdrop.
const LEAST_CELLS: usize = 12;

/// `spans` without `depth` of their length at either end.
pub(super) fn inner_spans(spans: [Span; 2], depth: f32) -> [Span; 2] {
    spans.map(|span| Span::centred(span.centre(), span.length * (1.0 - 2.0 * depth)))
}

/// `cells` in sets whose faces differ from that of their first by at most `levels`.
fn variants(faces: impl Iterator<Item = (usize, Vec<Rgb>)>, levels: f32) -> Vec<Vec<usize>> {
    let mut sets: Vec<(Vec<Rgb>, Vec<usize>)> = Vec::new();
    for (cell, face) in faces {
        let is_like = |first: &[Rgb]| first.iter().zip(&face).all(|(&a, &b)| apart(a, b) <= levels);
        match sets.iter_mut().find(|(first, _)| is_like(first)) {
            Some((_, cells)) => cells.push(cell),
            None => sets.push((face, vec![cell])),
        }
    }
    sets.into_iter().map(|(_, cells)| cells).collect()
}

/// How deep a backdrop reaches into the cells of `grid`, as a share of a cell. It is 0 unless the
/// cells of the commonest tile are alike in their middles, and have all sorts of rims.
pub(super) fn depth(frame: &Frame, grid: &Grid) -> f32 {
    let sets = |cells: &[usize], depth: f32, levels: f32| {
        let sample =
            |cell| frame.resample(inner_spans(grid.spans(cell), depth), SAMPLE_SIDE, SAMPLE_SIDE);
        variants(cells.iter().map(|&cell| (cell, sample(cell))), levels)
    };
    let cells = grid.size().scattered(SAMPLE_CELLS).collect_vec();
    let by_middle = sets(&cells, DEPTHS[DEPTHS.len() - 1], SAME_FACE);
    let common = by_middle.into_iter().max_by_key(Vec::len).unwrap_or_default();
    if common.len() < LEAST_CELLS || sets(&common, 0.0, SAME_CELL).len() * 3 < common.len() {
        return 0.0;
    }
    DEPTHS.into_iter().find(|&depth| sets(&common, depth, SAME_FACE).len() == 1).unwrap_or(0.0)
}
