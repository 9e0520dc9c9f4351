//! The efficient style: which of the safe clicks to make next, so that the game takes the fewest.

mod outlook;

use super::Solution;
use super::field::Fact;
use super::moves::{Action, Click, ClickRules};
use crate::board::{Board, Cell};
use outlook::Outlook;

/// One left click or one chord, after the flags that it needs. Nothing if no cell is safe.
/// No safe cell may carry a mark.
pub(super) fn clicks(board: &Board, solution: &Solution, rules: ClickRules) -> Vec<Click> {
    if solution.safe.is_empty() {
        return Vec::new();
    }
    let outlook = Outlook::new(board, solution, rules.win_needs_flags);
    let field = &outlook.field;
    let mut candidates: Vec<Click> = field.cells(Fact::Safe).map(|c| (Action::Open, c)).collect();
    if rules.has_chord {
        // A chord that opens one cell is never better than a click on that cell.
        let numbers = field.cells_where(|spot| {
            spot.fact == Fact::Number
                && spot.shown > 0
                && spot.unknown == 0
                && spot.safe().count_ones() > 1
        });
        candidates.extend(numbers.map(|number| (Action::Chord, number)));
    }
    let gains = candidates.into_iter().map(|click| (expected_gain(&outlook, click), click));
    let Some((_, (action, cell))) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Vec::new();
    };
    let mines = field.around(cell, field.spot(cell).mines);
    let flags = mines.filter(|&mine| action == Action::Chord && board.at(mine) != Cell::Flag);
    flags.map(|mine| (Action::Flag, mine)).chain([(action, cell)]).collect()
}

/// The 3BV that a click is expected to clear, less the clicks that it takes with its flags.
fn expected_gain(outlook: &Outlook, (action, cell): Click) -> f32 {
    let place = outlook.place(cell);
    let worth = |place: usize| outlook.cells[place].lone + outlook.cells[place].empty;
    if action == Action::Open {
        return worth(place) - 1.0;
    }
    let gain = |other: usize| worth(other) - f32::from(outlook.cells[other].needs_flag);
    outlook.around(place).map(gain).iter().sum::<f32>() - 1.0
}
