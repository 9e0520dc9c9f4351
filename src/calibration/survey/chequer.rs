//! A chequered field with no lines. A grain or a sheen on its tiles can drown their edges, but is
//! the same on both colours, so it drops out where each cell is compared with the next.

use itertools::{Itertools, iproduct};

use super::edges::pixels_near;
use super::extent::{GOES_ON, MAY_GO_ON, SIDES};
use crate::board::Size;
use crate::calibration::growth::median;
use crate::calibration::lattice::Seed;
use crate::frame::{Axis, Frame, Grid, Rgb, Span, apart};
use crate::profile::Side;

/// The levels by which the two colours differ at least.
const FAINTEST: f32 = 3.0;
/// In levels. A glyph's edge counts no more than this towards the place of a line.
const STRONGEST: f32 = 24.0;
/// Cells each way that decide whether there is a chequer at all.
const FIRST_CELLS: i8 = 3;
/// How many cells along a side another of the same colour may be.
const KIN: isize = 6;
/// A cell's ground is the median of this many samples each way.
const SAMPLES: usize = 7;

/// How much the step across `line` differs between each of `sides` and the one `lag` further on.
fn alternation(frame: &Frame, direction: usize, line: i32, sides: &[Span], lag: usize) -> f32 {
    let step = |&side: &Span| {
        let (mut place, mut counts) =
            ([Span { start: (line - 1) as f32, length: 2.0 }, side], [2, 1]);
        place.rotate_left(direction);
        counts.rotate_left(direction);
        let ends = frame.resample(place, counts[0], counts[1]);
        [0, 1, 2].map(|channel| ends[1][channel] - ends[0][channel])
    };
    let steps = sides.iter().map(step).collect_vec();
    steps.iter().zip(&steps[lag..]).map(|(&a, &b)| apart(a, b).min(STRONGEST)).sum()
}

fn first_lines(frame: &Frame, seed: &Seed, direction: usize) -> Vec<f32> {
    let (centre, pitch) = (seed.window.centre(), seed.pitch);
    let [at, other] = if direction == 0 { [centre.x, centre.y] } else { [centre.y, centre.x] };
    let half_cell =
        |nth: i8| Span::centred(other as f32 + f32::from(nth) * pitch / 2.0, pitch / 2.0);
    let sides = (-FIRST_CELLS..=FIRST_CELLS).map(half_cell).collect_vec();
    let lines = |first: i32| {
        (0..=FIRST_CELLS).map(move |nth| first + (f32::from(nth) * pitch).round() as i32)
    };
    let strength = |line: i32| alternation(frame, direction, line, &sides, 2);
    let strongest = |choices: std::ops::RangeInclusive<i32>, by: &dyn Fn(i32) -> f32| {
        let scored = choices.map(|pixel| (by(pixel), pixel));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(at, |(_, pixel)| pixel)
    };
    let firsts = pixels_near(at as f32 - f32::from(FIRST_CELLS) * pitch / 2.0, pitch / 2.0);
    let first = strongest(firsts, &|first| lines(first).map(strength).sum());
    lines(first).map(|line| strongest(line - 1..=line + 1, &strength) as f32).collect()
}

struct Chequer<'a> {
    frame: &'a Frame,
    /// Between the columns, and between the rows.
    axes: [Axis; 2],
    /// Grounds that differ by fewer levels are of one colour.
    alike: f32,
}

impl Chequer<'_> {
    /// The grounds of the column or row that takes up `span` of `direction`.
    fn grounds(&self, direction: usize, span: Span) -> Vec<Rgb> {
        let other = &self.axes[1 - direction];
        let ground = |cell: usize| {
            let mut place = [span, other.span(cell)];
            place.rotate_left(direction);
            let samples = self.frame.resample(place, SAMPLES, SAMPLES);
            [0, 1, 2].map(|channel| median(samples.iter().map(|at| at[channel])).unwrap_or(0.0))
        };
        (0..other.cells()).map(ground).collect()
    }

    /// Half the difference between the colours, if cells are like those at their corners and
    /// unlike those at their sides.
    fn half_contrast(&self) -> Option<f32> {
        let columns = (0..self.axes[0].cells()).map(|at| self.grounds(0, self.axes[0].span(at)));
        let columns = columns.collect_vec();
        let usual = |steps: [(usize, isize); 2]| {
            let pairs = iproduct!(0..columns.len(), 0..columns[0].len(), steps);
            median(pairs.filter_map(|(x, y, (right, down))| {
                let other = columns.get(x + right)?.get(y.checked_add_signed(down)?)?;
                Some(apart(columns[x][y], *other))
            }))
        };
        let (beside, diagonal) = (usual([(1, 0), (0, 1)])?, usual([(1, 1), (1, -1)])?);
        (beside >= FAINTEST && beside > 3.0 * diagonal).then_some(beside / 2.0)
    }

    /// The next line on a side, and the share of the cells before it that go on with the chequer.
    fn beyond(&self, (direction, at_end): (usize, bool)) -> Option<(f32, f32)> {
        let (axis, other) = (&self.axes[direction], &self.axes[1 - direction]);
        let (outer, last, step) = if at_end {
            (axis.0[axis.cells()], axis.cells() - 1, axis.pitch())
        } else {
            (axis.0[0], 0, -axis.pitch())
        };
        let area = self.frame.area();
        let (first, end) = [(area.x, area.right()), (area.y, area.bottom())][direction];
        let middle = |cell| Span::centred(other.span(cell).centre(), other.pitch() * 0.8);
        let sides = (0..other.cells()).map(middle).collect_vec();
        let fit = |line: i32| {
            let nearness = 1.0 - 0.1 * (line as f32 - outer - step).abs();
            ((alternation(self.frame, direction, line, &sides, 1) + 1.0) * nearness, line as f32)
        };
        let places = pixels_near(outer + step, 1.0).filter(|line| (first..=end).contains(line));
        let (_, line) = places.map(fit).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let new =
            self.grounds(direction, Span { start: line.min(outer), length: (line - outer).abs() });
        let old = self.grounds(direction, axis.span(last));
        let is_cell = |&cell: &usize| {
            let is_like = |among: &[Rgb], by: isize| {
                let other = cell.checked_add_signed(by).and_then(|other| among.get(other));
                other.is_some_and(|&other| apart(new[cell], other) < self.alike)
            };
            // The nearest cells of its colour may be opened while it is covered, or the reverse.
            let has_kin = |by: isize| by != 0 && is_like(if by % 2 == 0 { &new } else { &old }, by);
            ![(&new, -1), (&new, 1), (&old, 0)].into_iter().any(|(among, by)| is_like(among, by))
                && (-KIN..=KIN).any(has_kin)
        };
        Some((line, (0..new.len()).filter(is_cell).count() as f32 / new.len() as f32))
    }

    fn extend(&mut self, side @ (direction, at_end): (usize, bool)) -> bool {
        let has_room = Size::new(self.axes[direction].0.len(), 1).is_ok();
        let Some((line, _)) = self.beyond(side).filter(|&(_, share)| has_room && share >= GOES_ON)
        else {
            return false;
        };
        let lines = &mut self.axes[direction].0;
        lines.insert(if at_end { lines.len() } else { 0 }, line);
        true
    }
}

/// A few cells around `seed`, placed as if they were of a chequer.
pub(super) fn first_cells(frame: &Frame, seed: &Seed) -> Grid {
    let [columns, rows] = [0, 1].map(|direction| Axis(first_lines(frame, seed, direction)));
    Grid { columns, rows }
}

/// The chequer that `part` is of, and a side on which it may go on behind something else.
pub(super) fn grow(frame: &Frame, part: &Grid) -> Option<(Grid, Option<Side>)> {
    let axes = [part.columns.clone(), part.rows.clone()];
    let mut chequer = Chequer { frame, axes, alike: 0.0 };
    chequer.alike = chequer.half_contrast()?;
    while SIDES.into_iter().filter(|&side| chequer.extend(side)).count() > 0 {}
    // The first cells were taken on trust, so the outer ones must now earn their place again.
    for side @ (direction, at_end) in SIDES {
        let lines = &mut chequer.axes[direction].0;
        if lines.len() > 3 {
            lines.remove(if at_end { lines.len() - 1 } else { 0 });
            chequer.extend(side);
        }
    }
    let may_go_on = |&side: &Side| {
        chequer.beyond(SIDES[side as usize]).is_some_and(|(_, share)| share >= MAY_GO_ON)
    };
    let hidden_side = Side::ALL.into_iter().find(may_go_on);
    let [columns, rows] = chequer.axes;
    Some((Grid { columns, rows }, hidden_side))
}
