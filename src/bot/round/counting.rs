//! Finding out the total of mines.

use super::Round;
use crate::bot::seat::Seat;
use crate::bot::thinking::Total;
use crate::error::{Error, Result};
use crate::solver;

impl Round {
    /// Reads the counter until two looks agree, since it may be painted later than the cells.
    pub(super) fn consult_counter(&mut self, seat: &mut Seat) -> Result<()> {
        if self.counter_looks_left == 0 || matches!(self.total, Total::Given(_)) {
            return Ok(());
        }
        self.counter_looks_left -= 1;
        let size = self.report.size;
        self.total = match (seat.read_total()?, self.total) {
            (Some(mines), Total::Assumed(same)) if mines == same && self.has_read_counter => {
                self.counter_looks_left = 0;
                seat.note(format!("the counter gives {mines} mines"))?;
                Total::Counted(mines)
            }
            (Some(mines), _) => {
                self.has_read_counter = true;
                Total::Assumed(mines)
            }
            (None, Total::Unknown) => {
                let usual = seat.game().usual_mines(size);
                seat.note(usual.map_or_else(
                    || "the total of mines is unknown; --mines would win more games".into(),
                    |mines| {
                        format!(
                            "assuming the usual {mines} mines for {size}; --mines says otherwise"
                        )
                    },
                ))?;
                usual.map_or(Total::Unknown, Total::Assumed)
            }
            (None, total) => total,
        };
        Ok(())
    }

    /// Drops a total of the bot's own finding that the board contradicts. Any other contradiction ends the play.
    pub(super) fn give_up_total(&mut self, seat: &mut Seat, contradiction: Error) -> Result<()> {
        solver::judge(seat.seen())?;
        let (Total::Assumed(mines) | Total::Counted(mines)) = self.total else {
            return Err(contradiction);
        };
        (self.total, self.counter_looks_left) = (Total::Unknown, 0);
        seat.note(format!("this board does not have {mines} mines; playing on without a total"))
    }
}
