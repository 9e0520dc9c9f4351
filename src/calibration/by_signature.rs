//! Finds grids whose cells have a skin's exact signatures, at whole scales.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::board::Size;
use crate::classifier::{has_anchor, tile_by_signature};
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::profile::{Scanline, Signatures};

const SCALES: RangeInclusive<i32> = 1..=8;

/// Each grid in the frame, with its scale.
pub(super) fn grids(frame: &Frame, skin: &Signatures) -> Vec<(Grid, i32)> {
    let at_scale = |scale| {
        grids_touching(frame, frame.area(), skin, scale).into_iter().map(move |grid| (grid, scale))
    };
    SCALES.flat_map(at_scale).collect()
}

/// The grids at `scale` that have a cell in `window`.
pub(super) fn grids_touching(
    frame: &Frame,
    window: Rect,
    skin: &Signatures,
    scale: i32,
) -> Vec<Grid> {
    let pitch = skin.cell * scale;
    let mut claimed = FxHashSet::default();
    let grid_from = |seed: Pixel| {
        let span =
            claim_block(&mut claimed, seed, pitch, |corner| is_cell(frame, skin, corner, scale))?;
        let size = Size::new((span.width / pitch) as usize, (span.height / pitch) as usize).ok()?;
        // A scan of every `scale`th pixel lands anywhere within a block.
        let slack = |dx: i32, dy: i32| {
            let still_fits = |&by: &i32| {
                is_cell(frame, skin, Pixel { x: seed.x - by * dx, y: seed.y - by * dy }, scale)
            };
            (1..scale).take_while(still_fits).count() as i32
        };
        Some(Grid::even(Pixel { x: span.x - slack(1, 0), y: span.y - slack(0, 1) }, pitch, size))
    };
    cell_corners(frame, window, skin, scale).into_iter().filter_map(grid_from).collect()
}

/// `grid` moved onto whole pixels, with its scale, if the signatures show that it is drawn so.
pub(super) fn snap(frame: &Frame, skin: &Signatures, grid: &Grid) -> Option<(Grid, i32)> {
    let scale = (grid.pitch() / skin.cell as f32).round() as i32;
    let (size, bounds) = (grid.size(), grid.bounds());
    let exact = |(dx, dy)| {
        Grid::even(Pixel { x: bounds.x + dx, y: bounds.y + dy }, skin.cell * scale, size)
    };
    let is_drawn_so = |exact: &Grid| {
        // A block's first and last pixel both show the tile only if the corner is right.
        let holds = |&index: &usize| {
            let Pixel { x, y } = exact.cell(index).corner();
            [0, scale - 1]
                .iter()
                .all(|within| is_cell(frame, skin, Pixel { x: x + within, y: y + within }, scale))
        };
        let diagonal = (0..16).map(|nth| nth * (size.area() - 1) / 15);
        (exact.bounds().right() - bounds.right()).abs() <= 2 && diagonal.filter(holds).count() >= 8
    };
    let shifts = itertools::iproduct!([0, -1, 1], [0, -1, 1]).filter(|_| scale > 0);
    shifts.map(exact).find(is_drawn_so).map(|exact| (exact, scale))
}

fn is_cell(frame: &Frame, skin: &Signatures, corner: Pixel, scale: i32) -> bool {
    has_anchor(frame, skin, corner, scale)
        && tile_by_signature(frame, skin, corner, scale).is_some()
}

/// Slides a window of one cell along the rows, and checks in full where a signature begins.
fn cell_corners(frame: &Frame, area: Rect, skin: &Signatures, scale: i32) -> Vec<Pixel> {
    let first_lines: FxHashSet<Scanline> = skin.known.iter().map(|(lines, _)| lines[0]).collect();
    let window = Scanline::MAX >> (Scanline::BITS - 4 * skin.cell as u32);
    let mut corners = Vec::new();
    let mut last = None;
    for y in (area.y..area.bottom()).step_by(scale as usize) {
        let (mut line, mut length, mut known): (Scanline, i32, bool) = (0, 0, false);
        let row = frame.run(area.x, y, area.width);
        let mut next = 0;
        while let Some(&colour) = row.get(next) {
            let x = area.x + next as i32;
            next += scale as usize;
            let index = match last {
                Some((same, index)) if same == colour => index,
                _ => last.insert((colour, skin.palette.index_of(colour))).1,
            };
            let before = line;
            line = (line << 4 | Scanline::from(index.unwrap_or_default())) & window;
            length = if index.is_some() { length + 1 } else { 0 };
            if index.is_none() || length > skin.cell && line == before && !known {
                // Plain stretches fill most of a screen, and nothing begins within them.
                let same =
                    row[next.min(row.len())..].iter().take_while(|&&other| other == colour).count();
                next += same - same % scale as usize;
                continue;
            } else if length < skin.cell {
                continue;
            }
            if line != before || length == skin.cell {
                known = first_lines.contains(&line);
            }
            let corner = Pixel { x: x - (skin.cell - 1) * scale, y: y - skin.rows[0] * scale };
            if known && is_cell(frame, skin, corner, scale) {
                corners.push(corner);
            }
        }
    }
    corners
}

/// Claims `seed` and every cell joined to it, and returns what they span. `None` if it was claimed.
fn claim_block(
    claimed: &mut FxHashSet<Pixel>,
    seed: Pixel,
    pitch: i32,
    is_cell: impl Fn(Pixel) -> bool,
) -> Option<Rect> {
    let mut pending = vec![claimed.insert(seed).then_some(seed)?];
    let mut span = Rect::new(seed.x, seed.y, pitch, pitch);
    while let Some(Pixel { x, y }) = pending.pop() {
        span = span.union(Rect::new(x, y, pitch, pitch));
        let around = itertools::iproduct!(-1..=1, -1..=1)
            .map(|(dx, dy)| Pixel { x: x + dx * pitch, y: y + dy * pitch });
        pending.extend(around.filter(|&corner| claimed.insert(corner) && is_cell(corner)));
    }
    Some(span)
}
