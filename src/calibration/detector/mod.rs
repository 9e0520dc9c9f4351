//! The detector: finds grids with no profile.
//!
//! 1. [`cues`] propose a cell and a pitch for each axis: from like shapes, which are tiles or
//!    digits, and from seeds where edges, a chequer or a texture repeat.
//! 2. [`extent`] grows each proposal to a whole grid, asking [`cells`] about each place.
//! 3. [`fit`] places its lines to the pixel, and [`repeated_tiles`] adds those that are off the pitch.
//! 4. One score ranks the grids by how much their cells look like those of a game. Of grids that
//!    overlap, the others are kept as rivals of the best, and the rules of the game decide later.

mod cells;
mod cues;
mod edges;
mod extent;
mod fit;
mod repeated_tiles;
mod thresholds;

use itertools::Itertools;

use super::annotation::draw_grids;
use super::seeds::{CLEAR_SEED, Seed, seeds};
use super::surround::{cut_off, cut_sides, side_at_picture_edge};
use crate::board::Size;
use crate::error::Result;
use crate::frame::{Frame, Grid, Pixel, Rect, Span};
use crate::profile::Side;
use cells::CellSample;
use cues::Proposal;
use extent::GrowingGrid;
pub(crate) use thresholds::MOST_OBLONG;
use thresholds::{
    FAR_CLEARER, FOR_BLANKS, FOR_OUT_OF_STEP, GOOD_QUALITY, IN_GAME, LEAST_QUALITY, Limits,
    MAX_TRIES, MAX_TRIES_NEARBY, SCROLL_BAR, USUAL,
};

/// The cells that are looked at to score a grid.
const SAMPLE: usize = 48;
const MAX_RIVALS: usize = 2;

/// A grid of cells, which may or may not be a board. [`detect_grids`] finds them, and the learner tries
/// to name their tiles by the rules.
#[derive(Clone, Debug)]
pub(crate) struct DetectedGrid {
    pub grid: Grid,
    /// Other grids in the same place, with a lower score.
    pub rivals: Vec<Self>,
    /// The sides on which it may go on out of view.
    pub(crate) hidden_sides: Vec<Side>,
    /// The mean score of its cells, from 0 to 1.
    pub(crate) quality: f32,
    /// The score of its drawn part, if plain rows or columns have been added to that.
    score_without_blanks: f32,
}

/// Halving the pitch gives four times the cells at about half the quality, so that is cubed.
fn score_of(cells: usize, quality: f32) -> f32 {
    cells as f32 * quality.powi(3)
}

/// How many times as long as the other the longer side of a cell of `grid` is.
fn oblongness(grid: &Grid) -> f32 {
    let ratio = grid.columns.pitch() / grid.rows.pitch();
    ratio.max(ratio.recip())
}

impl DetectedGrid {
    /// A grid that the user has stated to be the whole board.
    pub(crate) fn given(grid: Grid) -> Self {
        Self {
            grid,
            rivals: Vec::new(),
            hidden_sides: Vec::new(),
            quality: 1.0,
            score_without_blanks: 0.0,
        }
    }

    /// Whether [`detect_grids`] leaves a grid of this size out.
    pub(crate) fn is_small(size: Size) -> bool {
        size.width.min(size.height) < USUAL.least_side
    }

    /// Whether only [`detect_unusual_grids`] finds `grid`.
    pub(crate) fn is_unusual(grid: &Grid) -> bool {
        Self::is_small(grid.size())
            || oblongness(grid) > USUAL.most_oblong
            || grid.columns.pitch().max(grid.rows.pitch()) > USUAL.largest_pitch
    }

    /// Fails if the grid may be larger than what is seen of it.
    pub(crate) fn check_whole(&self) -> Result<()> {
        self.hidden_sides.first().map_or(Ok(()), |&side| Err(cut_off(&self.grid, side)))
    }

    /// The same grid without its outermost row or column at `side`, unless that leaves too few.
    pub(crate) fn without(&self, side: Side) -> Option<Self> {
        let mut axes = [self.grid.columns.clone(), self.grid.rows.clone()];
        let lines = &mut axes[side.direction()].0;
        lines.remove(if side.is_at_end() { lines.len() - 1 } else { 0 });
        let is_enough = lines.len() > USUAL.least_side;
        let [columns, rows] = axes;
        is_enough.then(|| Self {
            hidden_sides: self.hidden_sides.iter().copied().filter(|&it| it != side).collect(),
            quality: self.quality,
            ..Self::given(Grid { columns, rows })
        })
    }

    /// Whether it fills a corner of `page`, as graph paper does, while `other` is a clear and whole
    /// grid that does not. The top left corner is not enough, since a page with no style has its board there.
    pub(crate) fn may_be_background_of(&self, other: &Self, page: Rect) -> bool {
        let fills_corner = |Self { grid, .. }: &Self| {
            let room = grid.bounds().room_in(page);
            let is_reached = |&side: &Side| room[side as usize] < grid.pitch() as i32 + SCROLL_BAR;
            let mut reached = Side::ALL.into_iter().filter(is_reached);
            reached.clone().count() >= 2 && reached.any(Side::is_at_end)
        };
        fills_corner(self)
            && !fills_corner(other)
            && other.quality >= GOOD_QUALITY
            && other.hidden_sides.is_empty()
    }

    /// Whether more cells begin beyond `side`.
    pub(crate) fn is_cut_at(&self, frame: &Frame, side: Side) -> bool {
        cut_sides(frame, &self.grid).contains(&side)
    }

    /// The same grid with one more row or column at `side`, if `frame` holds that.
    pub(crate) fn extended(&self, frame: &Frame, side: Side) -> Option<Grid> {
        let mut axes = [self.grid.columns.clone(), self.grid.rows.clone()];
        let (pitch, lines) =
            (self.grid.axis(side.direction()).pitch(), &mut axes[side.direction()].0);
        if side.is_at_end() {
            lines.push(lines[lines.len() - 1] + pitch);
        } else {
            lines.insert(0, lines[0] - pitch);
        }
        let [columns, rows] = axes;
        let grid = Grid { columns, rows };
        frame.area().encloses(grid.bounds()).then_some(grid)
    }

    /// The grid that `proposal` grows to, or the reason why that is no board.
    fn grown(
        frame: &Frame,
        proposal: Proposal,
        limits: Limits,
    ) -> Result<Self, (Grid, &'static str)> {
        let extent = GrowingGrid::grow(frame, proposal);
        let rough = extent.grid();
        if rough.size().width.min(rough.size().height) < limits.least_side {
            return Err((rough, "it has too few cells"));
        } else if oblongness(&rough) > limits.most_oblong {
            return Err((rough, "its cells are too oblong"));
        }
        let sample = rough.size().scattered(SAMPLE).map(|cell| rough.spans(cell));
        let sample = sample.map(|spans| (CellSample::new(frame, spans), spans)).collect_vec();
        let scores =
            sample.iter().map(|(place, spans)| place.cell_score(frame, *spans)).collect_vec();
        let quality = scores.iter().sum::<f32>() / sample.len() as f32;
        if quality < LEAST_QUALITY {
            return Err((rough, "its cells do not look like those of a game"));
        }
        let is_drawn = |spans: &[Span; 2]| {
            let [x, y] = spans.map(|span| span.centre() as i32);
            extent.drawn_part.contains(Pixel { x, y })
        };
        let drawn = sample.iter().zip(scores).filter(|((_, spans), _)| is_drawn(spans));
        let drawn = drawn.map(|(_, score)| score).collect_vec();
        let score_without_blanks = if (1..sample.len()).contains(&drawn.len()) {
            let cells = rough.size().area() * drawn.len() / sample.len();
            score_of(cells, drawn.iter().sum::<f32>() / drawn.len() as f32)
        } else {
            0.0
        };
        let has_edges =
            sample.iter().filter(|(place, _)| place.has_edges()).count() * 3 > sample.len();
        let grid = fit::with_whole_cells(frame, &rough, proposal.pitch)
            .unwrap_or_else(|| fit::fitted(frame, &rough, has_edges, proposal.is_centred));
        let grid = repeated_tiles::with_spread_tiles(frame, &grid).unwrap_or(grid);
        let quality =
            quality * if cells::is_out_of_step(frame, &grid) { FOR_OUT_OF_STEP } else { 1.0 };
        let sides_cut_by = |grid: &Grid| {
            let overhang = (grid.pitch() / 14.0).ceil() as i32;
            cut_sides(frame, grid).chain(side_at_picture_edge(frame, grid, overhang)).collect_vec()
        };
        let going_on = Side::ALL.into_iter().filter(|&side| extent.may_go_on(side, &grid));
        let going_on = going_on.inspect(|side| {
            tracing::debug!(?side, "a part of the next row or column looks like cells");
        });
        let hidden_sides = going_on.chain(sides_cut_by(&grid)).collect_vec();
        // A texture does not show where its cells begin. A grid that is out of step with them takes
        // in the border on one side, and leaves a strip of the board out on the other.
        if !hidden_sides.is_empty() && quality < GOOD_QUALITY {
            let aligned = fit::aligned_to_texture(frame, &grid, proposal.pitch);
            let has_moved = aligned.bounds().corner().distance(grid.bounds().corner()) > 1;
            let cut = sides_cut_by(&aligned);
            tracing::debug!(?cut, "in step with its cells it is a {}", aligned.describe());
            if has_moved && cut.is_empty() {
                return Ok(Self { quality, ..Self::given(aligned) });
            }
        }
        Ok(Self { grid, rivals: Vec::new(), hidden_sides, quality, score_without_blanks })
    }

    /// Plain rows lower the quality, and must not let a grid win that has missed them.
    fn score(&self) -> f32 {
        score_of(self.grid.size().area(), self.quality).max(FOR_BLANKS * self.score_without_blanks)
    }

    /// Whether cells of `pitch` would be these cells again, or blocks or scraps of them. Cells of
    /// another pitch may be those of a game in front, and cells of half the pitch the true ones.
    fn is_in_step_with(&self, pitch: [f32; 2]) -> bool {
        (0..2)
            .map(|d| pitch[d] / self.grid.axis(d).pitch())
            .all(|ratio| ratio < 0.4 || (ratio / ratio.round() - 1.0).abs() < 0.06)
    }

    /// Whether `proposal` could add nothing to this grid.
    fn explains(&self, Proposal { centre, pitch, .. }: Proposal) -> bool {
        let is_same = |d: usize| {
            let axis = self.grid.axis(d);
            let cells = (centre[d] - axis.0[0]) / axis.pitch();
            (pitch[d] / axis.pitch() - 1.0).abs() < 0.05 && (cells.fract() - 0.5).abs() < 0.08
        };
        self.grid.bounds().contains(Pixel { x: centre[0] as i32, y: centre[1] as i32 })
            && ((0..2).all(is_same) || self.quality >= GOOD_QUALITY && self.is_in_step_with(pitch))
    }

    /// Whether `seed` is likely to come from this grid's edges.
    fn explains_seed(&self, seed: &Seed) -> bool {
        let (bounds, window) = (self.grid.bounds(), seed.window);
        let is_in_step = self.is_in_step_with([seed.pitch; 2]);
        // A real grid also gives weak seeds with wrong pitches.
        self.quality >= GOOD_QUALITY
            && (is_in_step || seed.score < CLEAR_SEED)
            && bounds
                .intersection(window)
                .is_some_and(|shared| shared.area() * 8 > window.area().min(bounds.area()))
    }

    /// Whether both are readings of one thing. A clear small grid lies in front if it has its own
    /// pitch or is far clearer, since a fine texture is in step with many a board by chance.
    fn overlaps(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.grid.bounds(), other.grid.bounds());
        let is_in_front = other.quality >= GOOD_QUALITY
            && theirs.area() * 4 < mine.area()
            && (!self.is_in_step_with([other.grid.pitch(); 2])
                || other.quality > FAR_CLEARER * self.quality);
        !is_in_front
            && mine
                .intersection(theirs)
                .is_some_and(|shared| shared.area() * 3 > mine.area().min(theirs.area()))
    }
}

/// The grids that have been tried in one frame.
struct Detection<'a> {
    frame: &'a Frame,
    limits: Limits,
    found: Vec<DetectedGrid>,
    refused: Vec<Grid>,
}

impl Detection<'_> {
    /// Grows `proposal` unless a grid explains it already. Returns whether it was grown.
    fn try_out(&mut self, proposal: Proposal) -> bool {
        let Proposal { cue, pitch, .. } = proposal;
        if self.found.iter().any(|detected| detected.explains(proposal)) {
            return false;
        }
        match DetectedGrid::grown(self.frame, proposal, self.limits) {
            Ok(detected) => {
                let DetectedGrid { grid, quality, hidden_sides, .. } = &detected;
                tracing::debug!(
                    cue,
                    ?pitch,
                    quality,
                    ?hidden_sides,
                    "candidate: a {}",
                    grid.describe()
                );
                self.found.push(detected);
            }
            Err((grid, reason)) => {
                tracing::debug!(cue, ?pitch, "refused a {}: {reason}", grid.describe());
                self.refused.push(grid);
            }
        }
        true
    }

    fn try_shapes(&mut self, proposals: Vec<Proposal>) {
        proposals.into_iter().filter(|&one| self.try_out(one)).take(MAX_TRIES).count();
    }

    fn try_seeds(&mut self, seeds: impl Iterator<Item = Seed>) {
        let mut tried: Vec<Seed> = Vec::new();
        for seed in seeds {
            let is_explained =
                |found: &[DetectedGrid]| found.iter().any(|detected| detected.explains_seed(&seed));
            if seed.score < CLEAR_SEED
                && self.found.iter().any(|detected| detected.quality >= GOOD_QUALITY)
            {
                break;
            }
            let nearby = tried.iter().filter(|other| other.is_near(&seed));
            if is_explained(&self.found) || nearby.count() >= MAX_TRIES_NEARBY {
                continue;
            }
            for proposal in cues::proposals_at(self.frame, &seed) {
                if self.try_out(proposal) && is_explained(&self.found) {
                    break;
                }
            }
            tried.push(seed);
            if tried.len() == MAX_TRIES {
                break;
            }
        }
    }
}

/// Every grid in `frame`, or in `region` of it. Those with the highest score come first.
pub(crate) fn detect_grids(frame: &Frame, region: Option<Rect>) -> Vec<DetectedGrid> {
    detect(frame, region, USUAL)
}

/// Like [`detect_grids`], with those too that need a further sign of a game, such as a title: small
/// ones, and ones with very large or stretched cells.
pub(crate) fn detect_unusual_grids(frame: &Frame, region: Option<Rect>) -> Vec<DetectedGrid> {
    detect(frame, region, IN_GAME)
}

fn detect(frame: &Frame, region: Option<Rect>, limits: Limits) -> Vec<DetectedGrid> {
    let searched =
        region.and_then(|region| region.intersection(frame.area())).map(|area| frame.cropped(area));
    let searched = searched.as_ref().unwrap_or(frame);
    let mut detection = Detection { frame, limits, found: Vec::new(), refused: Vec::new() };
    detection.try_shapes(cues::like_shapes(searched, limits));
    detection.try_seeds(seeds(searched).into_iter());
    if detection.found.is_empty() {
        detection.try_shapes(cues::like_shadows(searched, limits));
    }

    let Detection { mut found, refused, .. } = detection;
    found.retain(|one| {
        region
            .is_none_or(|area| area.grown(one.grid.pitch() as i32 / 4).encloses(one.grid.bounds()))
    });
    found.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut distinct: Vec<DetectedGrid> = Vec::new();
    for detected in found {
        match distinct.iter_mut().find(|kept| kept.overlaps(&detected)) {
            None => distinct.push(detected),
            // A part of a board obeys the rules where the whole may not, so it must not stand in.
            Some(kept)
                if kept.rivals.len() < MAX_RIVALS
                    && detected.grid.bounds().area() * 4 > kept.grid.bounds().area() * 3 =>
            {
                kept.rivals.push(detected);
            }
            Some(_) => {}
        }
    }
    crate::debug::picture("candidate-grids", || {
        let kept = distinct.iter().map(|detected| (&detected.grid, true));
        let grids = refused.iter().map(|grid| (grid, false)).chain(kept);
        // Only what was taken for a game is kept of a screen.
        let around = distinct
            .iter()
            .map(|one| one.grid.bounds().grown(one.grid.pitch() as i32 * 3))
            .reduce(Rect::union);
        let around =
            around.and_then(|area| area.intersection(searched.area())).unwrap_or(searched.area());
        draw_grids(&searched.cropped(around), grids)
    });
    distinct
}

#[cfg(test)]
mod tests;
