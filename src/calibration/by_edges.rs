//! Finds the boards of learned skins as they were found when they were learned: by the edges
//! between their cells. Their patches are often too strict to find a foothold with.

use super::growth::refit;
use super::survey::survey;
use super::{Family, LocatedBoard};
use crate::classifier::Classifier;
use crate::frame::{Frame, Grid};

/// In pixels, how far the middle of the edges may be from where the patches begin.
const MAX_SHIFT: i32 = 3;
/// A grid whose cells are on average further from their patches is in some other skin.
const WORST_FIT: f32 = 0.8;

pub(super) fn locate_boards<'a>(frame: &Frame, families: &[&Family<'a>]) -> Vec<LocatedBoard<'a>> {
    let mut found = Vec::new();
    for lattice in survey(frame, None) {
        for family in families {
            let classifier = Classifier::new(&family[0].skin);
            let fit = |grid: Grid| (refit(frame, &grid, &classifier).1, grid);
            let mut best = fit(lattice.grid.clone());
            let steps = || -MAX_SHIFT..=MAX_SHIFT;
            for (right, down) in itertools::iproduct!(steps(), steps()) {
                let moved = fit(lattice.grid.moved(0, right).moved(1, down));
                if moved.0 < best.0 {
                    best = moved;
                }
            }
            if let (..WORST_FIT, grid) = best
                && let Some(sighting) = LocatedBoard::new(frame, grid, classifier, family)
            {
                let hidden_side = sighting.hidden_side.or(lattice.hidden_side);
                found.push(LocatedBoard { hidden_side, ..sighting });
            }
        }
    }
    found
}
