//! What lies just outside a grid: which game's border it is, and whether the board really ends.

use itertools::Itertools;

use crate::classifier::{Tint, dot};
use crate::error::{Error, ErrorKind};
use crate::frame::{Colour, Frame, Grid, Span, luma};
use crate::profile::{Profile, Side};

/// How many of a border's pixels must be there for that side to count as in view.
const INNER_BORDER: usize = 3;
/// Just under half the step between the classic greys.
const BORDER_TOLERANCE: u8 = 30;
/// The strip beyond a side that is searched for cut cells: its depth in cells, and its samples.
const STRIP_DEPTH: f32 = 0.2;
const STRIP_LINES: usize = 2;
const STRIP_STEPS: usize = 12;
/// Where a frame's colour is taken, in cells beyond the grid, and how much its sides may differ.
const FRAME_DEPTHS: [f32; 3] = [0.0, 0.025, 0.05];
/// A frame may be thin and the grid a little out of place, so each side has several colours.
const FRAME_STARTS: [f32; 3] = [0.03, 0.07, 0.11];
const FRAME_TOLERANCE: u8 = 36;
/// As a mean square. Less is noise.
const LEAST_VARIATION: f32 = 6.0;

/// The pixel `depth` beyond `side`, at the middle of cell number `cell` of that side.
fn beyond(frame: &Frame, grid: &Grid, side: Side, cell: usize, depth: f32) -> Option<Colour> {
    let (along, across) = match side {
        Side::Left | Side::Right => (&grid.rows, &grid.columns),
        Side::Top | Side::Bottom => (&grid.columns, &grid.rows),
    };
    let a = along.span(cell).centre().floor() as i32;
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
    pub(super) fn new(frame: &Frame, grid: &Grid, tint: Tint, profile: &Profile) -> Self {
        let scale = grid.pitch() / profile.skin.cell as f32;
        let side_fit = |side: Side, colours: &[Colour]| {
            let pixel_fit = |(depth, &colour): (usize, &Colour)| {
                let cells = cells_along(grid, side);
                let at = |cell| beyond(frame, grid, side, cell, (depth as f32 + 0.5) * scale);
                let line: Vec<Colour> = (0..cells).map(at).collect::<Option<_>>()?;
                let matching = line
                    .iter()
                    .filter(|seen| seen.distance(tint.applied_to(colour)) <= BORDER_TOLERANCE);
                Some(matching.count() * 2 >= cells)
            };
            colours.iter().enumerate().map_while(pixel_fit).collect()
        };
        Self {
            sides: profile
                .geometry
                .border
                .iter()
                .map(|(&side, colours)| (side, side_fit(side, colours)))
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

/// The sides beyond which more cells begin. A border is the same all along a side, and cut cells
/// begin as the cells within do.
pub(super) fn cut_sides(frame: &Frame, grid: &Grid) -> impl Iterator<Item = Side> {
    let size = grid.size();
    let is_cut = move |&side: &Side| {
        let (direction, at_end) = (side.direction(), side.is_at_end());
        let (across, along) = (grid.axis(direction), grid.axis(1 - direction));
        // The part of a cell that would show first, and what varies in it along the side.
        let strip = |line_start: f32, cell: usize| {
            let length = across.pitch() * STRIP_DEPTH;
            // The first pixel is skipped, since the outline of the last cells may lie there.
            let start =
                if at_end { line_start + 1.0 } else { line_start + across.pitch() - length - 1.0 };
            let (mut place, mut counts) =
                ([Span { start, length }, along.span(cell)], [STRIP_LINES, STRIP_STEPS]);
            place.rotate_left(direction);
            counts.rotate_left(direction);
            let samples =
                frame.resample(place, counts[0], counts[1]).into_iter().map(luma).collect_vec();
            let line = |index: usize| {
                if direction == 0 { index % STRIP_LINES } else { index / STRIP_STEPS }
            };
            let mean = |of| {
                samples
                    .iter()
                    .enumerate()
                    .filter(|&(index, _)| line(index) == of)
                    .map(|(_, value)| value)
                    .sum::<f32>()
                    / STRIP_STEPS as f32
            };
            let means: [f32; STRIP_LINES] = std::array::from_fn(mean);
            samples
                .iter()
                .enumerate()
                .map(|(index, value)| value - means[line(index)])
                .collect_vec()
        };
        let inside = size
            .scattered(24)
            .map(|cell| strip(across.0[cell % across.cells()], cell / across.cells()))
            .collect_vec();
        let begins_like_a_cell = |&cell: &usize| {
            let outside = strip(
                if at_end { across.0[across.cells()] } else { across.0[0] - across.pitch() },
                cell,
            );
            let energy = dot(&outside, &outside);
            energy > LEAST_VARIATION * outside.len() as f32
                && inside.iter().any(|known| {
                    energy - 2.0 * dot(&outside, known) + dot(known, known) < 0.2 * energy
                })
        };
        // Where tiles overlap, the last ones are longer than the others, and no line ends them here.
        let has_line = |&cell: &usize| {
            let reach = (across.pitch() * STRIP_DEPTH / 2.0).max(2.0) as i16;
            let pixels =
                (-reach..=reach).map(|depth| beyond(frame, grid, side, cell, f32::from(depth)));
            !pixels.flatten().all_equal()
        };
        let cut_cells = (0..along.cells()).filter(has_line).filter(begins_like_a_cell);
        let room = grid.bounds().room_in(frame.area());
        // A picture that is cropped to its board keeps a sliver of the window's border at some sides.
        let is_sliver = room[side as usize] as f32 <= across.pitch() * STRIP_DEPTH
            && !margins_beside(frame, grid, side).contains(&true);
        // A shorter side is mostly corners.
        along.cells() >= 3
            && room[side as usize] > 0
            && !is_sliver
            && cut_cells.count() * 5 >= along.cells() * 2
    };
    Side::ALL.into_iter().filter(is_cut)
}

/// A side that does not look like the rest of the frame. A frame is plain, or is a bevel whose
/// left is like its top and whose right is like its bottom. A window over the board breaks that,
/// and so does the edge of the picture.
pub(crate) fn side_unlike_frame(frame: &Frame, grid: &Grid) -> Option<Side> {
    if let Some(side) = side_at_picture_edge(frame, grid, 0) {
        return Some(side);
    }
    let colour = |side: Side, nearest: f32| {
        let at =
            |cell, depth: f32| beyond(frame, grid, side, cell, (nearest + depth) * grid.pitch());
        let pixels = itertools::iproduct!(0..cells_along(grid, side), FRAME_DEPTHS)
            .map(|(cell, depth)| at(cell, depth));
        let pixels: Vec<Colour> = pixels.collect::<Option<_>>()?;
        let mean = |channel: usize| {
            pixels.iter().map(|pixel| usize::from(pixel.channels()[channel])).sum::<usize>()
                / pixels.len()
        };
        Some(Colour::of([0, 1, 2].map(|channel| mean(channel) as u8)))
    };
    let colours = Side::ALL
        .map(|side| FRAME_STARTS.iter().filter_map(|&start| colour(side, start)).collect_vec());
    let distance = |a: Side, b: Side| {
        let pairs = itertools::iproduct!(&colours[a as usize], &colours[b as usize]);
        pairs.map(|(a, &b)| a.distance(b)).min().unwrap_or_default()
    };
    let pairs = [(Side::Left, Side::Top), (Side::Right, Side::Bottom)];
    let (a, b) = pairs.into_iter().find(|&(a, b)| distance(a, b) > FRAME_TOLERANCE)?;
    let strangeness = |side: &Side| {
        Side::ALL.iter().filter(|other| *other != side).map(|&other| distance(*side, other)).min()
    };
    [a, b].into_iter().max_by_key(strangeness)
}

/// For each side that shows whether the board would have a margin at `side`, whether it has one. A margin
/// above or below shows nothing, since it may be a toolbar.
fn margins_beside(frame: &Frame, grid: &Grid, side: Side) -> Vec<bool> {
    let room = grid.bounds().room_in(frame.area());
    let witnesses: &[Side] = match side {
        Side::Left => &[Side::Right],
        Side::Right => &[Side::Left],
        Side::Top | Side::Bottom => &[Side::Left, Side::Right],
    };
    witnesses.iter().map(|&other| room[other as usize] as f32 > grid.pitch() / 4.0).collect()
}

/// A side on which the cells reach `overhang` pixels or more beyond the picture, although a margin
/// shows on the others.
pub(super) fn side_at_picture_edge(frame: &Frame, grid: &Grid, overhang: i32) -> Option<Side> {
    let room = grid.bounds().room_in(frame.area());
    let is_cut = |&side: &Side| {
        room[side as usize] <= -overhang && !margins_beside(frame, grid, side).contains(&false)
    };
    Side::ALL.into_iter().find(is_cut)
}

/// The error for a board that may go on beyond `side`.
pub(super) fn cut_off(grid: &Grid, side: Side) -> Error {
    let (grid, side) = (grid.describe(), side.name());
    Error::new(
        ErrorKind::NoBoard,
        format!("found a {grid}, but its {side} side is hidden or cut off"),
    )
    .with_help("bring the whole board into view, enlarge its window, or state its cells with --grid and --size")
}
