//! Finds grids at any scale: seeds from the lattice, a skin for a seed, and growth from there.

use itertools::Itertools;

use super::seed_match::SkinsToTry;
use super::seeds::{self, CLEAR_SEED, Seed};
use super::{Effort, FEWEST_CELLS, LocatedBoard, SameSkinProfiles, by_signature, growth};
use crate::board::Cell;
use crate::classifier::{Classifier, Tint};
use crate::frame::{Colour, Frame, Grid, Rect};

/// Seeds that may fail in one frame, and in one stretch of like seeds. They bound the time that a
/// desktop full of other grids takes.
const MAX_FAILURES: usize = 60;
const MAX_FAILURES_AT_A_GLANCE: usize = 8;
const MAX_FAILURES_NEARBY: usize = 2;
/// A board whose cells are this near their patches needs no second opinion from another skin.
const GOOD_FIT: f32 = 0.12;
/// A board whose cells are on average further from their patches is in some other skin.
const WORST_FIT: f32 = 0.42;
/// A clean row of a blank tile has no more colours: its face, a line and two bevels.
const CLEAN_COLOURS: usize = 5;

pub(super) fn locate_boards<'a>(
    frame: &Frame,
    families: &[SameSkinProfiles<'a>],
    effort: Effort,
) -> Vec<LocatedBoard<'a>> {
    let max_failures =
        if effort == Effort::Glance { MAX_FAILURES_AT_A_GLANCE } else { MAX_FAILURES };
    let sketches = SkinsToTry::new(families.iter().map(|family| &family[0].skin));
    let mut found: Vec<LocatedBoard> = Vec::new();
    let mut failures: Vec<(Seed, Option<Vec<Colour>>)> = Vec::new();
    for seed in seeds::seeds(frame) {
        if !found.is_empty() && seed.score < CLEAR_SEED {
            break;
        }
        let is_near = |(failed, _): &&(Seed, _)| seed.is_near(failed);
        let is_explained =
            |located: &LocatedBoard| located.grid.bounds().intersection(seed.window).is_some();
        if found.iter().any(is_explained)
            || failures.iter().filter(is_near).count() >= MAX_FAILURES_NEARBY
        {
            continue;
        }
        // A plain pattern, such as graph paper, would fail in the same way wherever it is tried.
        let colours = few_colours(frame, seed.window);
        let is_alike = |(failed, its): &&(Seed, _)| seed.has_pitch_of(failed) && *its == colours;
        if colours.is_some() && failures.iter().filter(is_alike).count() >= MAX_FAILURES_NEARBY {
            continue;
        }
        match best_at(frame, &seed, &sketches, families) {
            Some(located) => found.push(located),
            None if failures.len() < max_failures => failures.push((seed, colours)),
            None => break,
        }
    }
    found
}

/// The colours in `window`, in order, if they are no more than one blank tile has.
fn few_colours(frame: &Frame, window: Rect) -> Option<Vec<Colour>> {
    let mut colours = Vec::new();
    let rows = (window.y..window.bottom()).map(|y| frame.run(window.x, y, window.width));
    for &colour in rows.dedup().flatten().dedup() {
        if let Err(place) = colours.binary_search_by_key(&colour.0, |it: &Colour| it.0) {
            colours.insert(place, colour);
        }
        if colours.len() > CLEAN_COLOURS {
            return None;
        }
    }
    Some(colours)
}

/// Whether blank cells are speckled, as compression leaves them. On a clean picture, a cell that
/// lacks its signature is hidden.
fn is_noisy(frame: &Frame, located: &LocatedBoard) -> bool {
    let is_speckled = |cell| {
        let Rect { x, y, width, height } = located.grid.cell(cell);
        let row = (0..width).filter_map(|right| frame.get(x + right, y + height / 2)).collect_vec();
        // In a large cell the speckles keep near the edges.
        !row[row.len() / 4..row.len() * 3 / 4].iter().all_equal()
            || row.iter().dedup().count() > CLEAN_COLOURS
    };
    let blanks =
        located.board.indices(|cell| matches!(cell, Cell::Covered | Cell::Open(0))).collect_vec();
    blanks.iter().filter(|&&cell| is_speckled(cell)).count() * 4 > blanks.len()
}

/// The board on a grid that has its skin's signatures. Above scale 1 they leave the grid a pixel
/// of play, which the border settles.
fn exact_board<'a>(
    frame: &Frame,
    grid: &Grid,
    scale: i32,
    classifier: &Classifier<'a>,
    family: &SameSkinProfiles<'a>,
) -> Option<LocatedBoard<'a>> {
    let at = |(right, down)| {
        let classifier = Classifier { exact_scale: Some(scale), ..classifier.clone() };
        LocatedBoard::new(frame, grid.moved(0, right).moved(1, down), classifier, family)
    };
    let found = at((0, 0))?;
    if scale == 1 || found.hidden_side.is_none() {
        return Some(found);
    }
    let mut nearby = itertools::iproduct!(-1..=1, -1..=1).filter_map(at);
    let is_whole = |one: &LocatedBoard| one.hidden_side.is_none() && one.border_fits;
    Some(nearby.find(|one| is_whole(one) && one.readable() >= found.readable()).unwrap_or(found))
}

/// A board as one skin reads it.
struct Candidate<'a> {
    located: LocatedBoard<'a>,
    misfit: f32,
}

impl<'a> Candidate<'a> {
    fn new(
        frame: &Frame,
        grid: Grid,
        mut classifier: Classifier<'a>,
        family: &SameSkinProfiles<'a>,
    ) -> Option<Self> {
        let misfit;
        (classifier.tint, misfit) = growth::tint_and_misfit(frame, &grid, &classifier);
        if misfit > WORST_FIT {
            return None;
        }
        let signatures = classifier.skin.signatures.as_ref();
        let exact = signatures
            .and_then(|skin| by_signature::snap(frame, skin, &grid))
            .and_then(|(grid, scale)| exact_board(frame, &grid, scale, &classifier, family));
        let is_clean =
            |exact: &LocatedBoard| !classifier.tint.is_noticeable() && !is_noisy(frame, exact);
        let located = match exact {
            Some(exact) if exact.is_all_read() || is_clean(&exact) => exact,
            // A JPEG keeps the signatures of its plain cells only, and a mild tint of its dark ones.
            Some(exact) => LocatedBoard::new(frame, grid, classifier, family)
                .filter(LocatedBoard::is_all_read)
                .unwrap_or(exact),
            None => LocatedBoard::new(frame, grid, classifier, family)?,
        };
        Some(Self { located, misfit })
    }

    /// A board found by its signatures. If some cells lack theirs, patches may do better.
    fn exact(located: LocatedBoard<'a>) -> Self {
        Self { misfit: if located.is_all_read() { 0.0 } else { WORST_FIT }, located }
    }

    fn is_beyond_doubt(&self) -> bool {
        let located = &self.located;
        (self.misfit < GOOD_FIT || located.classifier.exact_scale.is_some())
            && located.hidden_side.is_none()
            && located.is_all_read()
    }

    fn has_matching_border(&self) -> bool {
        self.is_beyond_doubt() && self.located.border_fits
    }

    fn merit(&self) -> f32 {
        let vouched = if self.located.border_fits { 1.15 } else { 1.0 };
        self.located.readable() as f32 * (1.0 - self.misfit / 2.0) * vouched
    }

    fn best(candidates: impl Iterator<Item = Self>) -> Option<Self> {
        candidates.max_by(|a, b| a.merit().total_cmp(&b.merit()))
    }
}

/// The boards at `seed` that have a skin's signatures. One that its game's border vouches for
/// ends the search, and comes last.
fn exact_at<'a>(
    frame: &Frame,
    seed: &Seed,
    sketches: &SkinsToTry<'a>,
    families: &[SameSkinProfiles<'a>],
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (skin, family) in families.iter().enumerate() {
        let Some(signatures) = &family[0].skin.signatures else { continue };
        let scale = (seed.pitch / signatures.cell as f32).round() as i32;
        if (seed.pitch - (scale * signatures.cell) as f32).abs() > seed.pitch * 0.03 {
            continue;
        }
        for grid in by_signature::grids_touching(frame, seed.window, signatures, scale) {
            let located = exact_board(frame, &grid, scale, sketches.classifier(skin), family);
            candidates.extend(located.map(Candidate::exact));
            if candidates.last().is_some_and(Candidate::has_matching_border) {
                return candidates;
            }
        }
    }
    candidates
}

fn best_at<'a>(
    frame: &Frame,
    seed: &Seed,
    sketches: &SkinsToTry<'a>,
    families: &[SameSkinProfiles<'a>],
) -> Option<LocatedBoard<'a>> {
    let mut candidates = exact_at(frame, seed, sketches, families);
    if let Some(exact) = candidates.pop_if(|exact| exact.has_matching_border()) {
        return Some(exact.located);
    }
    for seed_match in sketches.seed_matches(frame, seed) {
        // One or two lines of plain cells could be any border.
        let is_board = |grid: &Grid| {
            grid.size().area() >= FEWEST_CELLS && grid.size().width.min(grid.size().height) >= 3
        };
        let Some(grid) = growth::grow(frame, &seed_match).filter(is_board) else { continue };
        match Candidate::new(frame, grid, seed_match.classifier, &families[seed_match.skin]) {
            Some(candidate) if candidate.is_beyond_doubt() => {
                candidates.push(candidate);
                break;
            }
            candidate => candidates.extend(candidate),
        }
    }
    let best = Candidate::best(candidates.into_iter())?;
    try_other_skins(frame, best, sketches, families)
}

/// A like skin may have found the grid where the right one matched no seed. Covered tiles alone
/// hardly tell like skins apart, and then a game's border must.
fn try_other_skins<'a>(
    frame: &Frame,
    best: Candidate<'a>,
    sketches: &SkinsToTry<'a>,
    families: &[SameSkinProfiles<'a>],
) -> Option<LocatedBoard<'a>> {
    let has_unread = !best.located.is_all_read();
    let is_poor = best.misfit > 2.0 * GOOD_FIT || has_unread;
    let is_ambiguous = best.located.board.is_unopened() && !best.located.border_fits;
    let deserves_look = |family: &SameSkinProfiles| {
        is_poor || (is_ambiguous && family.iter().any(|game| !game.geometry.border.is_empty()))
    };
    let (grid, tint) = (best.located.grid.clone(), best.located.classifier.tint);
    let others =
        families.iter().enumerate().filter(|(_, family)| deserves_look(family)).filter_map(
            |(skin, family)| {
                // The tint may only have made up for the wrong skin.
                [tint, Tint::NONE].into_iter().take(1 + usize::from(has_unread)).find_map(|tint| {
                    let classifier = Classifier { tint, ..sketches.classifier(skin).clone() };
                    Candidate::new(frame, grid.clone(), classifier, family)
                })
            },
        );
    Candidate::best(others.chain([best])).map(|best| best.located)
}
