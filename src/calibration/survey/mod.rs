//! Finds grids with no profile, by the edges between their cells.

mod chequer;
mod edges;
mod extent;
mod fit;
mod lineless;
mod repeats;

use std::cmp::Reverse;

use super::lattice::{Seed, seeds};
use super::surround::cut_side;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::profile::Side;

/// Seeds that are grown in one frame, and in one stretch of like seeds that lead nowhere.
const MAX_TRIES: usize = 48;
const MAX_TRIES_NEARBY: usize = 4;
/// Fewer cells each way could be a keypad or a few buttons.
const LEAST_SIDE: usize = 5;
/// How much wider than high a cell may be, or the reverse.
const SQUARE: f32 = 1.12;

/// A grid of cells, which may or may not be a board.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub grid: Grid,
    /// A side on which it may go on out of view.
    pub(super) hidden_side: Option<Side>,
    /// Otherwise it is only an area that repeats, which may be a part of a board.
    has_lines: bool,
}

impl Lattice {
    /// Fails if the grid may be larger than what is seen of it.
    pub(crate) fn check_whole(&self) -> Result<()> {
        let Some(side) = self.hidden_side else { return Ok(()) };
        let message = format!(
            "found a {}, but its {} side is hidden or cut off",
            self.grid.describe(),
            side.name()
        );
        Err(Error::new(ErrorKind::NoBoard, message)
            .with_help("bring the whole board into view, or enlarge its window"))
    }

    fn at(frame: &Frame, seed: &Seed) -> Option<Self> {
        let (rough, hidden_side) = extent::grow(frame, seed);
        let is_large = |grid: &Grid| grid.size().width.min(grid.size().height) >= LEAST_SIDE;
        let by_edges = is_large(&rough).then(|| (fit::fitted(frame, &rough), hidden_side));
        // The edges of a chequer can be too faint to lead to all of it, or to any.
        let first_cells = chequer::first_cells(frame, seed);
        let parts = by_edges.iter().map(|(grid, _)| grid).chain([&first_cells]);
        let chequer = parts
            .filter_map(|part| chequer::grow(frame, part))
            .filter(|(grid, _)| is_large(grid) && grid.size().area() > rough.size().area())
            .max_by_key(|(grid, _)| grid.size().area());
        let Some((grid, hidden_side)) = chequer.or(by_edges) else {
            let grid = repeats::grid(frame, seed).filter(is_large)?;
            return Some(Self { hidden_side: cropped_side(frame, &grid), grid, has_lines: false });
        };
        (1.0 / SQUARE..SQUARE).contains(&(grid.columns.pitch() / grid.rows.pitch())).then(|| Self {
            hidden_side: hidden_side
                .or_else(|| cut_side(frame, &grid))
                .or_else(|| cropped_side(frame, &grid)),
            grid,
            has_lines: true,
        })
    }

    /// Whether `other` lies in this grid, with cells that are too large to be parts of these.
    /// Edges that beat against a false pitch make such a lattice.
    fn overrules(&self, other: &Self) -> bool {
        let (bounds, pitch) = (other.grid.bounds(), other.grid.pitch());
        self.explains(bounds, pitch)
            || (self.has_lines
                && self.grid.bounds().grown(pitch as i32).encloses(bounds)
                && pitch > self.grid.pitch() * 0.6)
    }

    /// Whether these cells are only blocks of a `field` that repeats more finely. True lines would
    /// have kept it from repeating.
    fn is_blocks_of(&self, field: &Self) -> bool {
        let bounds = self.grid.bounds();
        let shared = field.grid.bounds().intersection(bounds).map_or(0, Rect::area);
        field.grid.pitch() < self.grid.pitch() * 0.6 && shared * 5 > bounds.area() * 4
    }

    /// Whether cells of `pitch` in `area` would be these cells, or blocks of them.
    fn explains(&self, area: Rect, pitch: f32) -> bool {
        let shared = self.grid.bounds().intersection(area);
        shared.is_some_and(|shared| shared.area() * 8 > area.area())
            && pitch > self.grid.pitch() * 0.9
    }
}

/// A side on which the picture ends with the cells, although a frame shows on the others. One
/// margin alone above or below may be a toolbar.
fn cropped_side(frame: &Frame, grid: &Grid) -> Option<Side> {
    let room = grid.bounds().room_in(frame.area());
    let has_frame = |side: Side| room[side as usize] as f32 > grid.pitch() / 4.0;
    Side::ALL.into_iter().find(|&side| {
        let witnesses: &[Side] = match side {
            Side::Left => &[Side::Right],
            Side::Right => &[Side::Left],
            Side::Top | Side::Bottom => &[Side::Left, Side::Right],
        };
        room[side as usize] <= 0 && witnesses.iter().all(|&other| has_frame(other))
    })
}

/// Every grid in `frame`, or in `region` of it, those with lines and then with the most cells first.
pub(crate) fn survey(frame: &Frame, region: Option<Rect>) -> Vec<Lattice> {
    let in_region = |seed: &Seed| region.is_none_or(|area| area.contains(seed.window.centre()));
    let mut found: Vec<Lattice> = Vec::new();
    let mut tried: Vec<Seed> = Vec::new();
    for seed in seeds(frame).into_iter().filter(in_region) {
        if found
            .iter()
            .any(|lattice| lattice.has_lines && lattice.explains(seed.window, seed.pitch))
            || tried.iter().filter(|other| other.is_near(&seed)).count() >= MAX_TRIES_NEARBY
        {
            continue;
        }
        found.extend(Lattice::at(frame, &seed));
        tried.push(seed);
        if tried.len() == MAX_TRIES {
            break;
        }
    }
    let fields: Vec<Lattice> = found.iter().filter(|one| !one.has_lines).cloned().collect();
    found.retain(|lattice| !fields.iter().any(|field| lattice.is_blocks_of(field)));
    found.sort_by_key(|lattice| Reverse((lattice.has_lines, lattice.grid.size().area())));
    let mut distinct: Vec<Lattice> = Vec::new();
    for lattice in found {
        let (bounds, pitch) = (lattice.grid.bounds(), lattice.grid.pitch());
        if region.is_none_or(|region| region.grown(pitch as i32 / 4).encloses(bounds))
            && distinct.iter().all(|kept| !kept.overrules(&lattice))
        {
            distinct.push(lattice);
        }
    }
    distinct
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Colour;

    /// The hidden side of 10x10 cells, with strokes of `height` below five of their lines.
    fn hidden_above_strokes(height: i32) -> Option<Side> {
        let mut frame = Frame::filled(Rect::new(0, 0, 320, 340), Colour(0x00DD_DDDD));
        for line in (40..=280).step_by(24) {
            frame.fill(Rect::new(line, 40, 1, 241), Colour::BLACK);
            frame.fill(Rect::new(40, line, 241, 1), Colour::BLACK);
        }
        for line in (88..).step_by(24).take(5) {
            frame.fill(Rect::new(line, 292 - height / 2, 1, height), Colour::BLACK);
        }
        let found = survey(&frame, None).swap_remove(0);
        assert_eq!(found.grid.size().area(), 100);
        found.hidden_side
    }

    #[test]
    fn letters_below_a_grid_are_no_hidden_row_but_lines_that_go_on_are() {
        assert_eq!([12, 24].map(hidden_above_strokes), [None, Some(Side::Bottom)]);
    }
}
