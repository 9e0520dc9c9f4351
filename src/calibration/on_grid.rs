//! Tries skins on a grid that is known already, from the detector or from the user.
//!
//! A learned skin is found this way, as it was when it was learned. Its cells may be oblong, and
//! its patches are often too strict to be matched at a seed.

use super::detector::detect_grids;
use super::growth::tint_and_misfit;
use super::{LocatedBoard, SameSkinProfiles};
use crate::classifier::Classifier;
use crate::frame::{Frame, Grid};

/// In pixels, how far a grid's lines may be from where a skin's patches begin.
const MAX_SHIFT: i32 = 3;
/// A grid whose cells are on average further from their patches is in some other skin.
const WORST_FIT: f32 = 0.8;

/// The board that `family` reads on `grid` or within a few pixels of it, and its mean misfit.
pub(super) fn fitted<'a>(
    frame: &Frame,
    grid: &Grid,
    family: &SameSkinProfiles<'a>,
) -> Option<(f32, LocatedBoard<'a>)> {
    let classifier = Classifier::new(&family[0].skin);
    let steps = || -MAX_SHIFT..=MAX_SHIFT;
    let shifts = std::iter::once((0, 0)).chain(itertools::iproduct!(steps(), steps()));
    let moved = shifts.map(|(right, down)| grid.moved(0, right).moved(1, down));
    let fits = moved.map(|grid| (tint_and_misfit(frame, &grid, &classifier).1, grid));
    let (misfit, grid) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    tracing::debug!(misfit, "tried `{}` on the {}", family[0].name, grid.describe());
    let board =
        (misfit < WORST_FIT).then(|| LocatedBoard::new(frame, grid, classifier, family))??;
    Some((misfit, board))
}

/// The boards of `families` on the grids that the detector finds.
pub(super) fn locate_boards<'a>(
    frame: &Frame,
    families: &[&SameSkinProfiles<'a>],
) -> Vec<LocatedBoard<'a>> {
    let detected_grids = detect_grids(frame, None);
    let all = detected_grids
        .iter()
        .flat_map(|detected| std::iter::once(detected).chain(&detected.rivals));
    let boards = itertools::iproduct!(all, families).filter_map(|(detected, family)| {
        let (_, board) = fitted(frame, &detected.grid, family)?;
        let hidden_side = board.hidden_side.or(detected.hidden_sides.first().copied());
        Some(LocatedBoard { hidden_side, ..board })
    });
    boards.collect()
}
