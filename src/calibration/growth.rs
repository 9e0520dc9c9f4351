//! Grows a grid from one cell, a column or a row at a time, for as long as there are tiles.
//! Each line is placed on its own, because some games mix cell sizes.

use itertools::Itertools;

use super::seed_match::{SeedMatch, best_offset};
use crate::board::{Cell, Size};
use crate::classifier::{
    Classifier, Features, Tint, alignment_cost, dot, features_at, variation_along,
};
use crate::frame::{Axis, Frame, Grid, Span, median};
use crate::profile::{PATCH_SIDE, Skin};

/// Cells of a line that decide where it lies.
const SAMPLE_CELLS: usize = 4;
/// How far a cell may reach beyond the picture, in cells. An outer half gap may be cropped away.
const OVERHANG: f32 = 0.13;
/// A patch with less ripple than this, as a mean square, is a flat colour.
const FLAT: f32 = 1.5;
const FAINT: f32 = 40.0;
/// How near a cell must be to such a patch to extend the grid.
const CLOSE_FIT: f32 = 0.6;
/// In levels, the [`line_depth`] from which a tile's lines must show, and the share of it that must.
const BOLD_LINES: f32 = 60.0;
const LEAST_LINES: f32 = 0.2;

/// The mean square of what varies in a cell along `direction`.
fn variation_energy(features: &Features, direction: usize) -> f32 {
    let variation_along = variation_along(features, direction);
    dot(&variation_along, &variation_along) / variation_along.len() as f32
}

/// How much darker than its ground a cell is along the two edges that run in `direction`. It is
/// taken near the corners, which no digit reaches.
fn line_depth(features: &Features, direction: usize) -> f32 {
    let at = |along: usize, across: usize| {
        let (x, y) = if direction == 0 { (along, across) } else { (across, along) };
        features[y * PATCH_SIDE + x]
    };
    let last = PATCH_SIDE - 1;
    let depth = |along| {
        let both = |inward: usize| at(along, inward) + at(along, last - inward);
        2.0 * both(2) - both(1) - both(0)
    };
    [1, 2, last - 2, last - 1].map(depth).iter().sum::<f32>() / 4.0
}

struct Growth<'a> {
    frame: &'a Frame,
    classifier: &'a Classifier<'a>,
    /// The centres of the columns, and of the rows.
    centres: [Vec<f32>; 2],
    first_pitch: f32,
}

impl Growth<'_> {
    fn pitch(&self, direction: usize) -> f32 {
        let centres = &self.centres[direction];
        // The first estimate counts as much as three cells.
        (centres[centres.len() - 1] - centres[0] + 3.0 * self.first_pitch)
            / (centres.len() + 2) as f32
    }

    /// The cell of the line at `at` in `direction` that lies at `other` in the other direction.
    fn look(&self, direction: usize, at: f32, other: f32) -> Features {
        let centre = if direction == 0 { [at, other] } else { [other, at] };
        features_at(
            self.frame,
            [0, 1].map(|d| Span::centred(centre[d], self.pitch(d))),
            self.classifier.tint,
        )
    }

    fn is_tile(&self, features: &Features, direction: usize) -> bool {
        let matcher = &self.classifier.matcher;
        // Grey ink would not do: any label beside the grid is written in it.
        if matcher.has_coloured_ink(features) {
            return true;
        }
        let Some(found) = matcher.by_patch(features) else { return false };
        let [seen, known] =
            [features, &found.template.features].map(|cell| variation_along(cell, 1 - direction));
        let energy = dot(&known, &known);
        if energy < FLAT * known.len() as f32 {
            return found.misfit < CLOSE_FIT;
        }
        // Text beside the grid can be like a digit, but lacks the lines around it.
        let [lines, known_lines] =
            [features, &found.template.features].map(|cell| line_depth(cell, direction));
        if matches!(found.tile.cell(), Cell::Open(1..))
            && known_lines > BOLD_LINES
            && lines < LEAST_LINES * known_lines
        {
            return false;
        }
        // A faint tile is near any plain ground of its colour, but only a tile has its lines.
        found.misfit < 1.0 && dot(&seen, &known) > 0.4 * energy
    }

    /// Where the line near `expected` lies, if these cells of it are mostly tiles.
    fn place_line(&self, direction: usize, expected: f32, others: &[f32]) -> Option<f32> {
        let matcher = &self.classifier.matcher;
        let pair = |&other: &f32| {
            matcher
                .nearest(&self.look(direction, expected, other))
                .map(|(cost, near)| (cost, other, near))
        };
        let pairs = others.iter().filter_map(pair).sorted_by(|a, b| a.0.total_cmp(&b.0));
        let pairs = pairs.take(SAMPLE_CELLS.max(others.len() / 5)).collect_vec();
        let guides = &pairs[..pairs.len().min(SAMPLE_CELLS - 1)];
        let cost = |offset: f32| {
            guides
                .iter()
                .map(|&(_, other, near)| {
                    alignment_cost(&self.look(direction, expected + offset, other), &near.features)
                })
                .sum()
        };
        // A faint thin line costs the same anywhere within a twelfth, so the next ones are tried too.
        let is_faint =
            guides.iter().all(|&(_, _, near)| variation_energy(&near.features, direction) < FAINT);
        let starts = [0.0, -0.8, 0.8]
            .into_iter()
            .take(if is_faint { 3 } else { 0 })
            .map(|twelfths| twelfths * self.first_pitch / 12.0);
        let start = starts
            .map(|start| (cost(start), start))
            .min_by(|a: &(f32, f32), b| a.0.total_cmp(&b.0))
            .map_or(0.0, |(_, start)| start);
        let at =
            expected + start + best_offset(self.first_pitch / 40.0, |offset| cost(start + offset));
        let tiles = pairs
            .iter()
            .filter(|&&(_, other, _)| self.is_tile(&self.look(direction, at, other), direction));
        (tiles.count() * 4 >= pairs.len() * 3).then_some(at)
    }

    /// Adds a line at the start or the end of `direction`. Returns whether there was one.
    fn extend(&mut self, direction: usize, at_end: bool) -> bool {
        let (centres, others, pitch) =
            (&self.centres[direction], &self.centres[1 - direction], self.pitch(direction));
        let expected = if at_end { centres[centres.len() - 1] + pitch } else { centres[0] - pitch };
        let area = self.frame.area();
        let (first, last) = [(area.x, area.right()), (area.y, area.bottom())][direction];
        let reach = pitch * (0.5 - OVERHANG);
        if expected - reach < first as f32
            || expected + reach > last as f32
            || Size::new(centres.len(), 1).is_err()
        {
            return false;
        }
        // Most of a line may be hidden, so all of it is tried before the grid is said to end.
        let placed =
            self.place_line(direction, expected, &spread(others, SAMPLE_CELLS)).or_else(|| {
                (others.len() > SAMPLE_CELLS)
                    .then(|| self.place_line(direction, expected, others))
                    .flatten()
            });
        let Some(at) = placed else { return false };
        let centres = &mut self.centres[direction];
        centres.insert(if at_end { centres.len() } else { 0 }, at);
        true
    }
}

/// The cells around `centres`. Unless the skin mixes sizes, they keep within half a pixel of an
/// even spacing, which is all that scaling does to it. Medians ignore a line that was misplaced.
pub(super) fn axis_through(centres: &[f32], pitch: f32, skin: &Skin) -> Axis {
    let pairs = centres.iter().enumerate().tuple_combinations();
    let pitch = median(pairs.map(|((i, a), (j, b))| (b - a) / (j - i) as f32)).unwrap_or(pitch);
    if skin.uneven {
        return Axis::around(centres, pitch);
    }
    let starts =
        || centres.iter().zip(0u16..).map(|(centre, index)| centre - f32::from(index) * pitch);
    let first = median(starts()).unwrap_or_default();
    let kept = starts()
        .zip(0u16..)
        .map(|(start, index)| start.clamp(first - 0.5, first + 0.5) + f32::from(index) * pitch);
    Axis::around(&kept.collect_vec(), pitch)
}

/// Up to `count` of `centres`, evenly apart.
fn spread(centres: &[f32], count: usize) -> Vec<f32> {
    let count = count.min(centres.len());
    (0..count).map(|nth| centres[(2 * nth + 1) * centres.len() / (2 * count)]).collect()
}

/// `None` if it grows beyond the largest board.
pub(super) fn grow(frame: &Frame, seed_match: &SeedMatch) -> Option<Grid> {
    let centres = seed_match.centre.map(|centre| vec![centre]);
    let mut growth = Growth {
        frame,
        classifier: &seed_match.classifier,
        centres,
        first_pitch: seed_match.pitch,
    };
    // For each side, how long it was when it last failed. A longer one has more to go by.
    let mut failed_at = [0; 4];
    loop {
        let mut has_grown = false;
        for (side, failed_at) in failed_at.iter_mut().enumerate() {
            let length = growth.centres[1 - side % 2].len();
            if length < *failed_at * 2 {
                continue;
            }
            if growth.extend(side % 2, side >= 2) {
                (has_grown, *failed_at) = (true, 0);
            } else {
                *failed_at = length;
            }
        }
        if !has_grown {
            break;
        }
    }
    Size::new(growth.centres[0].len(), growth.centres[1].len()).ok()?;
    // The first lines were placed by a few cells, which may have been blank.
    for direction in 0..2 {
        for line in 0..growth.centres[direction].len() {
            let at = growth.centres[direction][line];
            if (at - seed_match.centre[direction]).abs() < 2.5 * seed_match.pitch {
                let others = spread(&growth.centres[1 - direction], 2 * SAMPLE_CELLS + 1);
                growth.centres[direction][line] =
                    growth.place_line(direction, at, &others).unwrap_or(at);
            }
        }
    }
    let [columns, rows] = [0, 1].map(|direction| {
        axis_through(
            &growth.centres[direction],
            growth.pitch(direction),
            seed_match.classifier.skin,
        )
    });
    Some(Grid { columns, rows })
}

/// The tint that fits the whole board, and the mean misfit of its cells, from a sample of them.
pub(super) fn tint_and_misfit(frame: &Frame, grid: &Grid, classifier: &Classifier) -> (Tint, f32) {
    const SAMPLE: usize = 48;
    let cells = grid.size().scattered(SAMPLE).map(|cell| grid.spans(cell));
    let compare = |place| {
        Some((place, classifier.matcher.compare(&features_at(frame, place, classifier.tint))?))
    };
    let matches = cells.filter_map(compare).collect_vec();
    let near =
        matches.iter().filter(|(_, found)| found.misfit < 2.0 && found.tile == found.template.tile);
    let tint =
        Tint::fitted(near.map(|(place, found)| {
            (features_at(frame, *place, Tint::NONE), &found.template.features)
        }));
    (
        tint,
        matches.iter().map(|(_, found)| found.misfit.min(2.0)).sum::<f32>() / matches.len() as f32,
    )
}
