//! The efficient style: which of the safe clicks to make next, so that the game takes the fewest.
//!
//! An [`Outlook`] turns the solver's probabilities into the 3BV that each cell is expected to
//! hold. [`ClickCandidates`] lists the safe left clicks and chords, and describes each by its
//! surroundings. The [`Scorer`] picks one. A click that a later chord or opening may make needless
//! gets a low score, and so is put off for as long as there are better ones.

mod candidates;
mod outlook;
mod scorer;

use super::Solution;
use super::field::Fact;
use super::moves::{Action, Click, ClickRules};
use crate::board::{Board, Size};
pub(crate) use candidates::{CENTRE_INPUTS, ClickCandidates, Inputs, PAIR_INPUTS};
use outlook::Outlook;
pub(crate) use scorer::{Layers, POOLED, SUM_SCALE, Scorer, UNITS, activity, dot};

/// A batch has one choice for each this many cells of the board, and at least one. Without that,
/// the time of a game would grow with the square of the area.
const CELLS_PER_CHOICE: usize = 1_000;
/// The choices of one batch are at least this many cells apart, so that they share no neighbour.
const LEAST_DISTANCE: usize = 5;

/// A left click, or a chord after the flags that it needs. A very large board gets several.
/// Nothing if no cell is safe. No safe cell may carry a mark.
pub(super) fn clicks(board: &Board, solution: &Solution, rules: ClickRules) -> Vec<Click> {
    if solution.safe.is_empty() {
        return Vec::new();
    }
    if !rules.has_chord {
        return left_clicks(&Outlook::new(board, solution, false));
    }
    let mut candidates = ClickCandidates::new(board, solution, rules.win_needs_flags);
    let scores = Scorer::shipped().scores(&mut candidates);
    let scored = scores.into_iter().zip(candidates.clicks.iter().copied()).collect();
    let chosen = best_apart(board.size(), scored);
    chosen.into_iter().flat_map(|click| candidates.with_flags(click, board)).collect()
}

/// Without chords, a click is wasted only on a number that an opening would have uncovered.
/// So this takes all the cells that cannot be such a number, or else the least likely one.
fn left_clicks(outlook: &Outlook) -> Vec<Click> {
    let (mut lone, mut scored) = (Vec::new(), Vec::new());
    for cell in outlook.field.cells(Fact::Safe) {
        let (expected, click) = (outlook.cells[outlook.place(cell)], (Action::Open, cell));
        // Empty cells are no waste either, but two of them may belong to one opening.
        if expected.lone >= 1.0 {
            lone.push(click);
        } else {
            scored.push((expected.lone + expected.empty, click));
        }
    }
    if lone.is_empty() { best_apart(outlook.field.size(), scored) } else { lone }
}

/// The click with the highest score and, on a very large board, the next best that lie apart.
fn best_apart(size: Size, mut scored: Vec<(f32, Click)>) -> Vec<Click> {
    // Only the better part is eligible, so that the poor clicks are still put off.
    let wanted = (size.area() / CELLS_PER_CHOICE).min(scored.len() / 8).max(1);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<Click> = Vec::new();
    for &(_, click) in scored.iter().take(wanted) {
        let is_apart = |&(_, other): &Click| {
            let (a, b) = (size.position(click.1), size.position(other));
            a.column.abs_diff(b.column).max(a.row.abs_diff(b.row)) >= LEAST_DISTANCE
        };
        if chosen.iter().all(is_apart) {
            chosen.push(click);
        }
    }
    chosen
}
