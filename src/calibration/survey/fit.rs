//! From rough lines to exact ones.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::edges::{Crossing, middle_of_band, pixels_near};
use super::extent::BAND;
use crate::calibration::growth::median;
use crate::frame::{Axis, Frame, Grid, Span};

/// Lines are placed one by one only if that makes their edges agree this much better.
const UNEVEN_GAIN: f32 = 1.15;
/// By what share the cells of one board may differ, if that is more than a pixel.
const UNEVEN_CELLS: f32 = 0.025;
/// A pitch is whole if that moves the last line by less than this many pixels.
const WHOLE_DRIFT: f32 = 0.75;

/// The edges around each inner line of one direction, summed along the line.
struct Comb {
    teeth: Vec<(i32, Vec<f32>)>,
    reach: f32,
}

impl Comb {
    fn new(frame: &Frame, direction: usize, axis: &Axis, other: &Axis) -> Self {
        let pitch = axis.pitch();
        let tooth = |&line: &f32| {
            let side = |cell| Span::centred(other.span(cell).centre(), pitch);
            let crossings = (0..other.cells())
                .map(|cell| Crossing::new(frame, direction, line, side(cell)))
                .collect_vec();
            let pixels = pixels_near(line, pitch / 2.0);
            let sum = |pixel| crossings.iter().map(|edges| edges.at(pixel)).sum();
            (*pixels.start(), pixels.map(sum).collect())
        };
        let teeth = axis.0[1..axis.cells()].iter().map(tooth).collect();
        Self { teeth, reach: pitch * (BAND + 0.04) }
    }

    fn edge(&self, tooth: usize, at: f32) -> f32 {
        let (first, sums) = &self.teeth[tooth];
        let sum = |pixel: i32| {
            usize::try_from(pixel - first).ok().and_then(|index| sums.get(index)).unwrap_or(&0.0)
        };
        let (pixel, share) = (at.floor() as i32, at - at.floor());
        sum(pixel) * (1.0 - share) + sum(pixel + 1) * share
    }

    /// The edges at `offset` from all of `lines` together.
    fn folded(&self, lines: &[f32], offset: i32) -> f32 {
        lines.iter().enumerate().map(|(tooth, line)| self.edge(tooth, line + offset as f32)).sum()
    }

    fn agreement(&self, lines: &[f32]) -> f32 {
        pixels_near(0.0, self.reach).map(|offset| self.folded(lines, offset).powi(2)).sum()
    }

    fn even_lines(&self, rough: &[f32]) -> Vec<f32> {
        let pairs = rough.iter().enumerate().tuple_combinations();
        let slope = median(pairs.map(|((i, a), (j, b))| (b - a) / (j - i) as f32));
        let (slope, count) = (slope.unwrap_or_default(), rough.len() as f32);
        let with = |pitch: f32, shift: f32| {
            let starts = (0u16..).zip(rough).map(|(nth, line)| line - f32::from(nth) * pitch);
            let start = median(starts).unwrap_or_default().round() + shift;
            (0..rough.len()).map(|nth| start + nth as f32 * pitch).collect_vec()
        };
        let pitches = (-24..=24i8).map(|step| slope + f32::from(step) * self.reach / 24.0 / count);
        let fits = itertools::iproduct!(pitches, [0.0, 0.25, 0.5, 0.75])
            .map(|(pitch, shift)| (self.agreement(&with(pitch, shift)), pitch, shift));
        let (_, pitch, shift) = fits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        if (pitch - pitch.round()).abs() * count < WHOLE_DRIFT {
            with(pitch.round(), 0.0)
        } else {
            with(pitch, shift)
        }
    }

    /// The pixels near `lines` where the edges are most like those of all lines together, and
    /// between which every cell is nearly `pitch` long.
    fn own_lines(&self, lines: &[f32], pitch: f32) -> Vec<f32> {
        let usual =
            pixels_near(0.0, self.reach).map(|at| (at, self.folded(lines, at))).collect_vec();
        // The best chain of lines that ends at each place.
        let mut chains: Vec<(f32, Vec<f32>)> = vec![(0.0, Vec::new())];
        for (tooth, &line) in lines.iter().enumerate() {
            let ending_at = |at: i32| {
                let fits = |(_, chain): &&(f32, Vec<f32>)| {
                    chain.last().is_none_or(|last| {
                        (at as f32 - last - pitch).abs() <= (UNEVEN_CELLS * pitch).max(1.0)
                    })
                };
                let (sum, chain) = chains.iter().filter(fits).max_by(|a, b| a.0.total_cmp(&b.0))?;
                let terms =
                    usual.iter().map(|(by, edge)| edge * self.edge(tooth, (at + by) as f32));
                Some((sum + terms.sum::<f32>(), [&chain[..], &[at as f32]].concat()))
            };
            chains = pixels_near(line, self.reach).filter_map(ending_at).collect();
        }
        let best = chains.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(|| lines.to_vec(), |(_, chain)| chain)
    }
}

fn fitted_axis(frame: &Frame, direction: usize, axis: &Axis, other: &Axis) -> Axis {
    let comb = Comb::new(frame, direction, axis, other);
    let rough = &axis.0[1..axis.cells()];
    let even = comb.even_lines(rough);
    let own = comb.own_lines(&comb.own_lines(rough, axis.pitch()), axis.pitch());
    let strays = own.iter().zip(&even).map(|(own, even)| own - even);
    let strays = strays.minmax().into_option().is_some_and(|(low, high)| high - low > 1.2);
    let is_uneven = strays && comb.agreement(&own) > UNEVEN_GAIN * comb.agreement(&even);
    let lines = if is_uneven { own } else { even };
    let middle = middle_of_band(0.0, comb.reach, |offset| comb.folded(&lines, offset));
    let last = lines.len() - 1;
    let (before, after) = (2.0 * lines[0] - lines[1], 2.0 * lines[last] - lines[last - 1]);
    let all = [before].into_iter().chain(lines).chain([after]);
    Axis(all.map(|line| line + middle.unwrap_or_default().floor()).collect())
}

/// A cell that is cut out a pixel off holds a strip of its neighbour, and so has more variants.
fn variants(frame: &Frame, grid: &Grid) -> usize {
    let digest = |cell| {
        let mut hasher = FxHasher::default();
        frame.cropped(grid.cell(cell)).pixels().hash(&mut hasher);
        hasher.finish()
    };
    (0..grid.size().area()).map(digest).unique().count()
}

/// `rough` must have three cells each way.
pub(super) fn fitted(frame: &Frame, rough: &Grid) -> Grid {
    let columns = fitted_axis(frame, 0, &rough.columns, &rough.rows);
    let rows = fitted_axis(frame, 1, &rough.rows, &columns);
    let mut grid = Grid { columns, rows };
    let reach = (grid.pitch() / 16.0).round().clamp(1.0, 3.0) as i32;
    for direction in [0, 1] {
        let moved = |by: i32| grid.moved(direction, by);
        let overhang = |grid: &Grid| {
            let bounds = grid.bounds();
            bounds.area() - bounds.intersection(frame.area()).unwrap_or_default().area()
        };
        let shifts = (-reach..=reach).filter(|&by| overhang(&moved(by)) <= overhang(&grid));
        let counts = shifts.map(|by| (variants(frame, &moved(by)), by.abs(), by));
        let here = variants(frame, &grid);
        // In a noisy picture nearly every cell is a variant, and a few less mean nothing.
        if let Some((count, _, by)) = counts.min()
            && count * 5 < here * 4
            && count * 2 < grid.size().area()
        {
            grid = moved(by);
        }
    }
    grid
}
