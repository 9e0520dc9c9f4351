//! Sending a batch of moves.

use super::Round;
use crate::board::Cell;
use crate::bot::seat::Seat;
use crate::bot::thinking::Thought;
use crate::bot::{Action, Move};
use crate::error::Result;
use crate::input::Button;

impl Round {
    /// An opening may win the game before a batch ends, and a dialog would get the rest.
    pub(super) fn hold_back(&self, seat: &Seat, moves: &mut Vec<Move>) {
        let Thought { board, solution, .. } = &self.thought;
        let may_win =
            solution.safe.len() + solution.certain_mines.len() == board.count(Cell::is_closed);
        let opens =
            moves.iter().position(|next| matches!(next.action, Action::Open | Action::Chord));
        if let Some(first) = opens.filter(|_| may_win && !seat.game().dialog_keys.is_empty()) {
            moves.truncate(first + 1);
        }
    }

    /// Sends those of `moves` that are still due when their turn comes, and returns them.
    /// It stops early if the board or its window is no longer as believed.
    ///
    /// Cells whose numbers are known beforehand go last, and only until the game has painted the
    /// others. They fill the time in which the bot would otherwise wait.
    pub(super) fn send(&mut self, seat: &mut Seat, moves: &[Move]) -> Result<Vec<Move>> {
        let mut sent: Vec<Move> = Vec::new();
        let (filler, telling): (Vec<Move>, Vec<Move>) =
            moves.iter().partition(|&&next| self.thought.is_foregone(next));
        for (nth, &next) in telling.iter().chain(&filler).enumerate() {
            let is_painted = |made: &Move| made.has_worked(self.believed(), seat.seen());
            if nth > telling.len() && !telling.is_empty() && telling.iter().all(is_painted) {
                break;
            }
            let cell = next.index(self.believed());
            if !seat.options.delay.is_zero() {
                seat.desk.pause(seat.options.delay)?;
            }
            seat.avoid_double_click(cell)?;
            if !self.is_in_view(seat, cell)? {
                break;
            }
            if !next.is_due(self.believed(), seat.seen()) {
                continue;
            }
            let buttons = match (next.action, seat.game().chord()) {
                (Action::Flag | Action::Unmark, _) => &[Button::Right],
                (Action::Chord, Some(chord)) => chord.buttons(),
                _ => &[Button::Left],
            };
            if !seat.click_cell(cell, buttons)? {
                seat.obstructed()?;
                break;
            }
            let now = seat.desk.now();
            self.report.seconds =
                now.saturating_sub(*seat.first_click_at.get_or_insert(now)).as_secs_f64();
            self.report.clicks += 1;
            *self.tries.entry(cell).or_default() += 1;
            self.gamble = (next.action == Action::Guess).then_some(cell);
            self.at_risk = self.thought.rests_on_assumption;
            sent.push(next);
        }
        Ok(sent)
    }
}
