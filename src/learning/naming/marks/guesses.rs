//! The likeliest names of the closed groups that could not be named for sure.

use super::{Marks, OTHER_GROUND};
use crate::board::Cell;
use crate::classifier::Symbol;
use crate::learning::appearance::{Appearance, LIKELY, SURELY};

/// A mark that is this near to the flag is a flag on a gradient, or under a shadow.
const NEARLY_FLAG: f32 = 1.5;

impl Marks<'_> {
    /// For each group, its likeliest name if it is surely closed. One mark that shows a loss bears
    /// on the names of all others.
    pub(super) fn guesses(&self) -> Vec<Option<Cell>> {
        let given = |is_lost| {
            let guess = move |at: usize| self.names[at].or_else(|| self.guess(at, is_lost));
            (0..self.groups.len()).map(guess)
        };
        given(given(self.is_lost()).flatten().any(Cell::shows_loss)).collect()
    }

    fn has_other_ground_than(&self, at: usize, cell: Cell) -> bool {
        self.named(cell).is_some_and(|usual| self.ground_distance(at, usual) > OTHER_GROUND)
    }

    /// A lone strange cell that no number shows to be a mine may be any cell under the pointer.
    fn guess(&self, at: usize, is_lost: bool) -> Option<Cell> {
        let (count, mines, safe) = (self.count(at), self.proven(at, true), self.proven(at, false));
        let [flag, mine] = [Symbol::Flag, Symbol::Mine].map(|mark| self.chance(at, mark));
        let is_nearly_flag = self.named(Cell::Flag).is_some_and(|known| {
            self.groups[at].distance(self.groups[known], Appearance::distance) < NEARLY_FLAG
        });
        let is_crossed_out = is_lost && safe > 0 && mines == 0 && !self.groups[at].is_blank();
        // A cross on a covered tile may as well be the flag.
        let is_opened =
            self.named(Cell::Covered).is_none() || self.has_other_ground_than(at, Cell::Covered);
        let has_mine_shape = self.leans_to_mine(at) || (is_opened && self.shows(at, Symbol::Cross));
        if is_crossed_out && self.groups[at].looks[0].has_red_ground() {
            return Some(Cell::WrongFlag);
        } else if flag >= SURELY || (flag >= LIKELY || is_nearly_flag) && mines > safe {
            // A second kind of flag that does not stand on mines alone is a question mark.
            let is_second = self.named(Cell::Flag).is_some() && mines < count;
            return Some(match is_crossed_out && self.has_other_ground_than(at, Cell::Covered) {
                true => Cell::WrongFlag,
                false if is_second => Cell::Question,
                false => Cell::Flag,
            });
        } else if self.is_won_or_lost(at) && !is_lost && !has_mine_shape {
            return None;
        } else if self.groups[at].is_blank() && count == 1 && mines == 0 {
            // A blank cell is no number, so this is a covered one that is lit up, or a mine. Only
            // a terminal's cursor could hide a number, and hardly one with no other beside it.
            return (safe == 1 || is_lost || self.away_from_numbers(at) == 1)
                .then_some(Cell::Covered);
        } else if safe * 4 > mines
            || !(mine >= SURELY || mines * 2 >= count || self.is_scattered(at))
        {
            return None;
        }
        // A game has one flag, so a second mark that stands on mines is a mine.
        let is_mine = has_mine_shape
            || self.is_scattered(at)
            || is_lost
            || count > 1 && self.named(Cell::Flag).is_some();
        let is_lone = self.count_with_like(at) == 1 && self.named(Cell::MineHit).is_none();
        // Few games show only the mine that was hit, so that must be plain to see.
        let is_plain = mine >= SURELY || self.has_other_ground_than(at, Cell::Covered);
        Some(match (is_mine && (!self.hides_mines() || is_lone && is_plain), is_lone) {
            (true, true) => Cell::MineHit,
            (true, false) => Cell::Mine,
            (false, _) => Cell::Flag,
        })
    }
}
