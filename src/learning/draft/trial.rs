//! Chooses among drafts of one skin, by how well each reads the pictures that it was made from.

use super::{Draft, FrameWithGrid, locate_in_shot, tolerance};
use crate::board::Board;
use crate::classifier::Classifier;
use crate::error::Result;
use crate::learning::snapshot::Sample;
use crate::profile::Profile;

/// With more patches than this, a profile is no longer short, and its tolerance is too tight.
const MAX_PATCHES: usize = 64;

/// What is wrong with a draft, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Faults {
    missed_cells: usize,
    /// It may take an empty cell for a covered one, and an earlier draft does not.
    is_rash: bool,
    surplus_patches: usize,
}

struct Trial<'a> {
    draft: Draft<'a>,
    profile: Profile,
    faults: Faults,
    /// Whether the profile has had to find the boards itself. That takes seconds, and can only add
    /// to the cells that it misses on their known grids.
    has_searched: bool,
}

/// The cells of a shot that have the pixels of a sample, and another name on `board`.
fn misses(board: &Board, (frame, grid): FrameWithGrid, samples: &[Sample]) -> usize {
    let is_missed = |&cell: &usize| {
        let pixels = frame.cropped(grid.cell(cell));
        let same = samples.iter().find(|sample| sample.look.pixels.pixels() == pixels.pixels());
        same.is_some_and(|sample| sample.cell != board.at(cell))
    };
    (0..grid.size().area()).filter(is_missed).count()
}

impl Trial<'_> {
    fn search(&mut self, samples: &[Sample], shots: &[FrameWithGrid]) {
        let missed = |&shot: &FrameWithGrid| {
            locate_in_shot(&self.profile, shot)
                .map_or(2 * shot.1.size().area(), |found| misses(&found.board, shot, samples))
        };
        (self.faults.missed_cells, self.has_searched) = (shots.iter().map(missed).sum(), true);
    }
}

/// The first of `drafts` with the fewest faults.
pub(super) fn best_draft<'a>(
    drafts: impl Iterator<Item = Result<Draft<'a>>>,
    samples: &[Sample],
    shots: &[FrameWithGrid],
) -> Result<Option<Draft<'a>>> {
    let (mut trials, mut can_part_blanks) = (Vec::new(), false);
    for draft in drafts {
        let draft = draft?;
        let profile = draft.profile()?;
        let classifier = Classifier::new(&profile.skin);
        let missed =
            |&shot: &FrameWithGrid| misses(&classifier.read_board(shot.0, shot.1), shot, samples);
        let parts_blanks = tolerance::tells_covered_from_empty(&profile.skin, samples);
        let faults = Faults {
            missed_cells: shots.iter().map(missed).sum(),
            is_rash: can_part_blanks && !parts_blanks,
            surplus_patches: profile.skin.patches.len().saturating_sub(MAX_PATCHES),
        };
        let mut trial = Trial { draft, profile, faults, has_searched: false };
        if faults == Faults::default() {
            trial.search(samples, shots);
        }
        if trial.faults == Faults::default() {
            return Ok(Some(trial.draft));
        }
        can_part_blanks |= parts_blanks && trial.faults.missed_cells == 0;
        trials.push(trial);
    }
    while let Some(best) = trials.iter_mut().min_by_key(|trial| trial.faults) {
        if best.has_searched {
            return Ok(Some(best.draft.clone()));
        }
        best.search(samples, shots);
    }
    Ok(None)
}
