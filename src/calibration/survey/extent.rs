//! From a seed to the rough lines of a whole grid: a row or a column is added for as long as the
//! lines between cells go on through it.

use itertools::{Itertools, iproduct};

use super::edges::{Crossing, middle_of_band, pixels_near};
use super::lineless::Lineless;
use crate::board::Size;
use crate::calibration::lattice::Seed;
use crate::classifier::dot;
use crate::frame::{Axis, Frame, Grid, Span};
use crate::profile::Side;

/// How far from a line its edges may lie, in cells.
pub(super) const BAND: f32 = 0.2;
/// How far a cell may reach beyond the picture, in cells.
const OVERHANG: f32 = 0.2;
/// Cells along a line that decide where it lies.
const WITNESSES: usize = 12;
/// How far a line may be from where the last one puts it, in cells.
const LEEWAY: f32 = 0.05;
/// The share of the lines that must go on. The pointer may hide some.
pub(super) const GOES_ON: f32 = 0.72;
/// If this share of the lines goes on exactly in step, something may hide the others.
pub(super) const MAY_GO_ON: f32 = 0.34;

/// Each as a direction and whether it is at the end, in the order of [`Side::ALL`].
pub(super) const SIDES: [(usize, bool); 4] = [(0, false), (1, false), (0, true), (1, true)];

/// Where cells begin along `direction`, from the edges around `seed` folded onto one cell.
fn phase(frame: &Frame, seed: &Seed, direction: usize) -> f32 {
    let (centre, pitch) = (seed.window.centre(), seed.pitch);
    let [at, other] = if direction == 0 { [centre.x, centre.y] } else { [centre.y, centre.x] };
    let crossings = iproduct!(-2..=2i8, -3..=3i8).map(|(cell, half)| {
        let shift = f32::from(cell) * pitch;
        let side = Span::centred(other as f32 + f32::from(half) * pitch / 2.0, pitch);
        (shift.round() as i32, Crossing::new(frame, direction, at as f32 + shift, side))
    });
    let crossings = crossings.collect_vec();
    let count = |pixel: i32| {
        let edges = crossings.iter().map(|(shift, crossing)| crossing.at(pixel + shift));
        edges.sum::<f32>()
    };
    let counts = pixels_near(at as f32, pitch / 2.0).map(|pixel| (count(pixel), pixel));
    counts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(at, |(_, pixel)| pixel) as f32
}

struct Extent<'a> {
    frame: &'a Frame,
    /// Between the columns, and between the rows.
    lines: [Vec<f32>; 2],
    first_pitch: f32,
    /// The edges at each of [`Extent::offsets`] from the lines so far, in each direction.
    usual: [Vec<f32>; 2],
}

impl Extent<'_> {
    fn pitch(&self, direction: usize) -> f32 {
        let lines = &self.lines[direction];
        // The first estimate counts as much as four cells.
        (lines[lines.len() - 1] - lines[0] + 4.0 * self.first_pitch) / (lines.len() + 3) as f32
    }

    /// The edges around `line`, beside each cell.
    fn along(&self, direction: usize, line: f32) -> Vec<Crossing> {
        let lines = &self.lines[1 - direction];
        let sides = lines.iter().tuple_windows().step_by(lines.len().div_ceil(WITNESSES));
        let side = |(&a, &b)| Span::centred(f32::midpoint(a, b), self.first_pitch);
        sides.map(|ends| Crossing::new(self.frame, direction, line, side(ends))).collect()
    }

    fn offsets(&self) -> std::ops::RangeInclusive<i32> {
        pixels_near(0.0, self.first_pitch * 2.0 * BAND)
    }

    /// The pixel near `expected` where the edges are most like those of the lines so far.
    fn place(&mut self, direction: usize, expected: f32) -> f32 {
        let crossings = self.along(direction, expected);
        let around = |line: i32| {
            let sum = |by: i32| crossings.iter().map(|edges| edges.at(line + by)).sum::<f32>();
            self.offsets().map(sum).collect_vec()
        };
        let leeway = (LEEWAY * self.first_pitch).max(1.2);
        let fits = pixels_near(expected, leeway).map(|line| {
            let nearness = 1.0 - 0.1 * ((line as f32 - expected) / leeway).powi(2);
            ((dot(&around(line), &self.usual[direction]) + f32::EPSILON) * nearness, line)
        });
        let (_, line) = fits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let (edges, usual) = (around(line), &mut self.usual[direction]);
        usual.resize(edges.len(), 0.0);
        usual.iter_mut().zip(edges).for_each(|(sum, edge)| *sum += edge);
        line as f32
    }

    /// Moves all lines of `direction` to the middle of their edges, and places each again.
    fn centre(&mut self, direction: usize) {
        let mut lines = self.lines[direction].clone();
        for line in &mut lines {
            *line = self.place(direction, *line);
        }
        let (usual, first) = (std::mem::take(&mut self.usual[direction]), *self.offsets().start());
        let weight = |offset: i32| usual[(offset - first) as usize];
        let middle = middle_of_band(0.0, self.first_pitch * BAND * 1.5, weight);
        let middle = middle.unwrap_or_default().floor();
        self.lines[direction] = lines.iter().map(|line| line + middle).collect();
        let moved = |at: usize| usual.get(at.wrapping_add_signed(middle as isize)).unwrap_or(&0.0);
        self.usual[direction] = (0..usual.len()).map(moved).copied().collect();
    }

    fn grid(&self) -> Grid {
        let [columns, rows] = self.lines.clone().map(Axis);
        Grid { columns, rows }
    }

    /// Whether each cell between `outer` and `next` has an edge at its side, or is like a cell
    /// within that has none.
    fn has_lineless_cells(&self, direction: usize, outer: f32, next: f32, like: &Lineless) -> bool {
        let (pitch, centre) = (self.first_pitch, f32::midpoint(outer, next));
        let cells = self.lines[1 - direction].iter().tuple_windows().map(|(&a, &b)| {
            let mut place = [centre, f32::midpoint(a, b)].map(|at| Span::centred(at, pitch));
            let has_edge = [a, b].into_iter().any(|line| {
                Crossing::new(self.frame, 1 - direction, line, place[0])
                    .has_edge_near(line, BAND * pitch)
            });
            place.rotate_left(direction);
            has_edge || like.has(self.frame, place)
        });
        cells.filter(|is_cell| !is_cell).count() * 10 < self.lines[1 - direction].len()
    }

    /// The outer line of a side, and where the next one would be.
    fn next_line(&self, direction: usize, at_end: bool) -> (f32, f32) {
        let (lines, pitch) = (&self.lines[direction], self.pitch(direction));
        let outer = lines[if at_end { lines.len() - 1 } else { 0 }];
        (outer, if at_end { outer + pitch } else { outer - pitch })
    }

    /// The lines of the other direction, and the edges around each, in the cells at `centre`.
    fn through(&self, direction: usize, centre: f32) -> Vec<(f32, Crossing)> {
        let lines = &self.lines[1 - direction];
        // The outer two may be a frame, which goes on where the cells do not.
        let inner = if lines.len() > 4 { &lines[1..lines.len() - 1] } else { lines };
        let side = Span::centred(centre, self.first_pitch);
        inner.iter().map(|&at| (at, Crossing::new(self.frame, 1 - direction, at, side))).collect()
    }

    fn has_cells(&self, direction: usize, outer: f32, next: f32) -> bool {
        let reach = BAND * self.first_pitch;
        let through = self.through(direction, f32::midpoint(outer, next));
        let going_on = through.iter().filter(|(line, edges)| edges.has_edge_near(*line, reach));
        if (going_on.count() as f32) < GOES_ON * through.len() as f32 {
            return false;
        }
        let between = self.along(direction, outer);
        between.iter().filter(|edges| edges.has_edge_near(outer, reach)).count() * 2
            >= between.len()
    }

    fn extend(&mut self, direction: usize, at_end: bool, lineless: Option<&Lineless>) -> bool {
        let (outer, next) = self.next_line(direction, at_end);
        let area = self.frame.area().grown((OVERHANG * self.first_pitch).ceil() as i32);
        let (first, last) = [(area.x, area.right()), (area.y, area.bottom())][direction];
        let has_cells = (first as f32..=last as f32).contains(&next)
            && Size::new(self.lines[direction].len(), 1).is_ok()
            && (self.has_cells(direction, outer, next)
                || lineless
                    .is_some_and(|like| self.has_lineless_cells(direction, outer, next, like)));
        if has_cells {
            let line = self.place(direction, next);
            let lines = &mut self.lines[direction];
            lines.insert(if at_end { lines.len() } else { 0 }, line);
        }
        has_cells
    }

    fn spread(&mut self, lineless: Option<&Lineless>) {
        // For each side, how long it was when it last failed. A longer one has more to go by.
        let mut failed_at = [0; SIDES.len()];
        for leap in [2, 1] {
            let mut try_side = |side: usize| {
                let (direction, at_end) = SIDES[side];
                let length = self.lines[1 - direction].len();
                let is_due = length > failed_at[side] * leap;
                let has_grown = is_due && self.extend(direction, at_end, lineless);
                if is_due && !has_grown {
                    failed_at[side] = length;
                }
                has_grown
            };
            while (0..SIDES.len()).filter(|&side| try_side(side)).count() > 0 {}
        }
    }

    /// Takes away an outer row or column that a few lines let in while the grid was small.
    fn trim(&mut self, direction: usize, at_end: bool) -> bool {
        let lines = &self.lines[direction];
        let (outer, inner) = if at_end { (lines.len() - 1, lines.len() - 2) } else { (0, 1) };
        let is_false = lines.len() > 2 && !self.has_cells(direction, lines[inner], lines[outer]);
        if is_false {
            self.lines[direction].remove(outer);
        }
        is_false
    }

    fn may_go_on(&self, side: Side) -> bool {
        let (direction, at_end) = SIDES[side as usize];
        let (outer, next) = self.next_line(direction, at_end);
        let area = self.frame.area();
        let (first, last) = [(area.x, area.right()), (area.y, area.bottom())][direction];
        // Of a cell that is mostly beyond the picture, too little shows.
        if !(first as f32..last as f32).contains(&f32::midpoint(outer, next)) {
            return false;
        }
        let through = self.through(direction, f32::midpoint(outer, next));
        let within = self.through(direction, outer + (outer - next) / 2.0);
        // Only edges that continue those of the outer cells count.
        let continued = through.iter().zip(&within).filter(|((line, beyond), (_, inside))| {
            let pixels = || pixels_near(*line, BAND * self.first_pitch);
            let shared = pixels().filter(|&at| beyond.continues(inside, at)).count();
            shared * 3 > pixels().filter(|&at| beyond.at(at) > 0.0).count() * 2
        });
        continued.count() as f32 >= (MAY_GO_ON * through.len() as f32).max(4.0)
    }
}

/// The grid around `seed`, with each line to within a pixel or two, and a side on which it may go
/// on behind something else.
pub(super) fn grow(frame: &Frame, seed: &Seed) -> (Grid, Option<Side>) {
    let pitch = seed.pitch;
    let lines =
        [0, 1].map(|direction| phase(frame, seed, direction)).map(|at| vec![at, at + pitch]);
    let mut extent = Extent { frame, lines, first_pitch: pitch, usual: Default::default() };
    for direction in 0..2 {
        let line = extent.lines[direction][0];
        extent.place(direction, line);
    }
    // Twice, because the first lines were placed by a cell or two.
    for _ in 0..2 {
        extent.spread(None);
        (0..2).for_each(|direction| extent.centre(direction));
        while SIDES.iter().any(|&(direction, at_end)| extent.trim(direction, at_end)) {}
    }
    if let Some(lineless) = Lineless::within(frame, &extent.grid()) {
        extent.spread(Some(&lineless));
    }
    (extent.grid(), Side::ALL.into_iter().find(|&side| extent.may_go_on(side)))
}
