//! Tries skins on a grid that is known already, from the detector or from the user.
//!
//! A learned skin is found this way, as it was when it was learned. Its cells may be oblong, and
//! its patches are often too strict to be matched at a seed.

use super::growth::refit;
use super::survey::survey;
use super::{Family, LocatedBoard};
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
    family: &Family<'a>,
) -> Option<(f32, LocatedBoard<'a>)> {
    let classifier = Classifier::new(&family[0].skin);
    let steps = || -MAX_SHIFT..=MAX_SHIFT;
    let shifts = std::iter::once((0, 0)).chain(itertools::iproduct!(steps(), steps()));
    let moved = shifts.map(|(right, down)| grid.moved(0, right).moved(1, down));
    let fits = moved.map(|grid| (refit(frame, &grid, &classifier).1, grid));
    let (misfit, grid) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    tracing::debug!(misfit, "tried `{}` on the {}", family[0].name, grid.describe());
    let board =
        (misfit < WORST_FIT).then(|| LocatedBoard::new(frame, grid, classifier, family))??;
    Some((misfit, board))
}

/// The boards of `families` on the grids that the detector finds.
pub(super) fn locate_boards<'a>(frame: &Frame, families: &[&Family<'a>]) -> Vec<LocatedBoard<'a>> {
    let lattices = survey(frame, None);
    let all = lattices.iter().flat_map(|lattice| std::iter::once(lattice).chain(&lattice.rivals));
    let boards = itertools::iproduct!(all, families).filter_map(|(lattice, family)| {
        let (_, board) = fitted(frame, &lattice.grid, family)?;
        Some(LocatedBoard { hidden_side: board.hidden_side.or(lattice.hidden_side), ..board })
    });
    boards.collect()
}
