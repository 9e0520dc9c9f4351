//! What lies just outside a grid: which game's border it is, and whether the board really ends.

use itertools::Itertools;

use crate::frame::{Colour, Frame, Grid};
use crate::profile::{Profile, Side};

/// How many of a border's pixels must be there for that side to count as in view.
const INNER_BORDER: usize = 3;
/// A ripple this strong, in step with the cells, is more cells.
const RIPPLE: i32 = 20;
/// How far out to look for it, in cells.
const RIPPLE_DEPTHS: [f32; 2] = [0.1, 0.16];

/// The pixel `depth` beyond `side`, at `share` of the way along cell number `cell` of that side.
fn beyond(
    frame: &Frame,
    grid: &Grid,
    side: Side,
    cell: usize,
    share: f32,
    depth: f32,
) -> Option<Colour> {
    let (along, across) = match side {
        Side::Left | Side::Right => (&grid.rows, &grid.columns),
        Side::Top | Side::Bottom => (&grid.columns, &grid.rows),
    };
    let a = (along.0[cell] + (along.0[cell + 1] - along.0[cell]) * share).floor() as i32;
    let b = match side {
        Side::Left | Side::Top => across.0[0] - depth,
        Side::Right | Side::Bottom => across.0[across.cells()] + depth,
    };
    match side {
        Side::Left | Side::Right => frame.get(b.floor() as i32, a),
        Side::Top | Side::Bottom => frame.get(a, b.floor() as i32),
    }
}

fn cells_along(grid: &Grid, side: Side) -> usize {
    if matches!(side, Side::Left | Side::Right) { grid.rows.cells() } else { grid.columns.cells() }
}

/// How a profile's border compares with the picture.
pub(super) struct BorderFit {
    /// For each side with a border, whether each of its pixels that the frame holds is there.
    sides: Vec<(Side, Vec<bool>)>,
}

impl BorderFit {
    pub(super) fn new(frame: &Frame, grid: &Grid, profile: &Profile) -> Self {
        let scale = grid.pitch() / profile.skin.cell as f32;
        let side_fit = |side: Side, indices: &[u8]| {
            let pixel_fit = |(depth, &index): (usize, &u8)| {
                let cells = cells_along(grid, side);
                let at = |cell| beyond(frame, grid, side, cell, 0.5, (depth as f32 + 0.5) * scale);
                let line: Vec<Colour> = (0..cells).map(at).collect::<Option<_>>()?;
                let matching = line
                    .iter()
                    .filter(|&&colour| profile.skin.palette.index_of(colour) == Some(index));
                Some(matching.count() * 2 >= cells)
            };
            indices.iter().enumerate().map_while(pixel_fit).collect()
        };
        Self {
            sides: profile
                .geometry
                .border
                .iter()
                .map(|(&side, indices)| (side, side_fit(side, indices)))
                .collect(),
        }
    }

    /// Above 0 where the border speaks for the profile. A profile without one scores 0.
    pub(super) fn score(&self) -> i32 {
        self.sides
            .iter()
            .flat_map(|(_, pixels)| pixels)
            .map(|&fits| if fits { 1 } else { -2 })
            .sum()
    }

    pub(super) fn whole_sides(&self) -> usize {
        let whole = |pixels: &[bool]| !pixels.is_empty() && pixels.iter().all(|&fits| fits);
        self.sides.iter().filter(|(_, pixels)| whole(pixels)).count()
    }

    /// A side where the border is missing, although other sides show that this is its game.
    pub(super) fn hidden_side(&self) -> Option<Side> {
        let missing = |pixels: &[bool]| pixels.iter().take(INNER_BORDER).any(|&fits| !fits);
        let (side, _) = self.sides.iter().find(|(_, pixels)| missing(pixels))?;
        (self.whole_sides() >= 2).then_some(*side)
    }
}

/// A side beyond which more cells begin. A border is the same all along a side, and cut cells
/// repeat with the grid.
pub(super) fn cut_side(frame: &Frame, grid: &Grid) -> Option<Side> {
    let steps = grid.pitch() as usize;
    let ripple = |side: Side, depth: f32| {
        let mean_at = |step: usize| {
            let at = |cell| {
                beyond(
                    frame,
                    grid,
                    side,
                    cell,
                    (step as f32 + 0.5) / steps as f32,
                    grid.pitch() * depth,
                )
            };
            let brightness =
                |colour: Colour| colour.channels().map(i32::from).iter().sum::<i32>() / 3;
            let sum: Option<i32> =
                (0..cells_along(grid, side)).map(|cell| at(cell).map(brightness)).sum();
            sum.map(|sum| sum / cells_along(grid, side) as i32)
        };
        (0..steps)
            .filter_map(mean_at)
            .minmax()
            .into_option()
            .map_or(0, |(least, most)| most - least)
    };
    // A shorter side is mostly corners.
    let is_cut = |&side: &Side| {
        cells_along(grid, side) >= 3
            && RIPPLE_DEPTHS.iter().any(|&depth| ripple(side, depth) > RIPPLE)
    };
    Side::ALL.into_iter().find(is_cut)
}
