//! Waiting for the screen to show a board that can be believed.

use std::time::Duration;

use super::{Round, Seen};
use crate::board::{Cell, Position};
use crate::bot::belief::{Credence, assess, can_become, may_be_held};
use crate::bot::desk::POLL;
use crate::bot::seat::{BOARD_PATIENCE, Seat, abandoned};
use crate::bot::thinking::{Thought, Total};
use crate::bot::{Action, Move, Style};
use crate::error::{Error, Result};
use crate::solver;

/// How long a click gets to show its effect. It doubles with each try.
const EFFECT_PATIENCE: Duration = Duration::from_millis(300);
/// How long a doubtful frame must stay as it is. No click holds a cell down that long.
const STEADY: Duration = Duration::from_millis(700);
/// How long a half-drawn cell may hold up the next click of a batch.
const REPAINT_PATIENCE: Duration = Duration::from_millis(30);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(400);
/// How long the user may keep the board out of view while it is their move.
const USER_AWAY: Duration = Duration::from_mins(1);

impl Round {
    /// Whether the cells around `cell` can be read, and belong to the believed game.
    pub(super) fn is_in_view(&self, seat: &mut Seat, cell: usize) -> Result<bool> {
        let start = seat.desk.now();
        loop {
            let block = seat.glance(cell)?;
            let is_sound = |cell| {
                let seen = seat.seen().at(cell);
                can_become(self.believed().at(cell), seen) && !seen.shows_loss()
            };
            if block.cells().all(is_sound) {
                return Ok(true);
            }
            if seat.desk.since(start) > REPAINT_PATIENCE {
                return Ok(false);
            }
            seat.desk.pause(POLL)?;
        }
    }

    /// Waits until the screen can be believed and shows the effect of `sent`, or has had its time
    /// to show it.
    pub(super) fn settle(&mut self, seat: &mut Seat, sent: &[Move]) -> Result<Seen> {
        seat.park_pointer()?;
        let start = seat.desk.now();
        let tries = sent.iter().map(|&made| self.tries_of(made)).max().unwrap_or_default();
        let effect_patience = EFFECT_PATIENCE * (1 << tries) / 2;
        let mut changed_at = start;
        let mut contradiction = None;
        let mut is_first_look = true;
        loop {
            let has_changed = seat.look()?;
            if has_changed {
                (changed_at, contradiction) = (seat.desk.now(), None);
            }
            let steady_for = seat.desk.since(changed_at);
            let credence = assess(self.believed(), seat.seen(), self.gamble);
            let is_credible = match credence {
                Credence::Lost => return Ok(Seen::Lost),
                Credence::Sound => true,
                Credence::Doubtful => steady_for > STEADY,
                // A player who removes a flag from an opening leaves such a board behind.
                Credence::Unfinished => {
                    steady_for > STEADY && self.report.clicks == 0 && !self.at_risk
                }
                Credence::Broken => false,
            };
            let has_worked = sent.iter().all(|made| made.has_worked(self.believed(), seat.seen()));
            if credence == Credence::Sound
                && !has_worked
                && (std::mem::take(&mut is_first_look) || has_changed)
                && let Some(thought) = self.more_to_open(seat, sent)
            {
                self.in_flight = sent
                    .iter()
                    .copied()
                    .filter(|made| !made.has_worked(self.believed(), seat.seen()))
                    .collect();
                return Ok(Seen::Board(Box::new(thought)));
            }
            if is_credible
                && (has_worked || steady_for > effect_patience)
                && contradiction.is_none()
            {
                self.consult_counter(seat)?;
                match self.total.think(seat.seen(), &seat.solve_options()) {
                    Ok(thought)
                        if thought.solution.best.is_none()
                            && steady_for <= STEADY
                            && may_be_held(self.believed(), seat.seen(), sent) => {}
                    Ok(thought) => return Ok(Seen::Board(Box::new(thought))),
                    Err(error) => contradiction = Some(error),
                }
            }
            if let Some(error) = contradiction.take_if(|_| steady_for > STEADY) {
                self.give_up_total(seat, error)?;
            }
            if seat.desk.since(start) > BOARD_PATIENCE {
                return Err(self.trouble(seat, credence));
            }
            if credence == Credence::Broken {
                seat.recover(start)?;
            }
            seat.desk.pause(POLL)?;
        }
    }

    /// The thought on a board that shows only a part of `sent`, if it proves further cells safe.
    /// Those can be clicked while the game paints. A game with dialogs is always waited for,
    /// because a click in flight may be the one that wins.
    fn more_to_open(&self, seat: &Seat, sent: &[Move]) -> Option<Thought> {
        let only_opens = seat.options.style == Style::Open
            && sent.iter().all(|made| made.action == Action::Open);
        if !only_opens || !seat.game().dialog_keys.is_empty() {
            return None;
        }
        let thought = self.total.think(seat.seen(), &seat.solve_options()).ok()?;
        let is_new = |&cell: &Position| {
            thought.board.get(cell) == Some(Cell::Covered)
                && sent.iter().all(|made| made.cell != cell)
        };
        (!thought.rests_on_assumption && thought.solution.safe.iter().any(is_new))
            .then_some(thought)
    }

    /// Reads the counter until two looks agree, since it may be painted later than the cells.
    fn consult_counter(&mut self, seat: &mut Seat) -> Result<()> {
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
    fn give_up_total(&mut self, seat: &mut Seat, contradiction: Error) -> Result<()> {
        solver::judge(seat.seen())?;
        let (Total::Assumed(mines) | Total::Counted(mines)) = self.total else {
            return Err(contradiction);
        };
        (self.total, self.counter_looks_left) = (Total::Unknown, 0);
        seat.note(format!("this board does not have {mines} mines; playing on without a total"))
    }

    fn trouble(&self, seat: &Seat, credence: Credence) -> Error {
        let seconds = BOARD_PATIENCE.as_secs();
        match (solver::unreadable_cells(seat.seen()), credence) {
            (Some(error), _) => abandoned(format!("for {seconds} s, {error}"))
                .with_help("keep the whole board in view; `minesight read` shows what is seen"),
            (None, Credence::Broken) if !self.believed().is_unopened() => {
                abandoned("the board on the screen is no longer the one that was being played")
            }
            _ => abandoned(format!("for {seconds} s, the game did not finish drawing its board")),
        }
    }

    /// Leaves the mouse to the user until they have opened a cell, for as long as the board is there.
    pub(super) fn wait_for_user(&mut self, seat: &mut Seat) -> Result<Seen> {
        seat.desk.hand_over_mouse();
        (self.gamble, self.at_risk) = (None, true);
        let mut in_view_at = seat.desk.now();
        loop {
            seat.look()?;
            let has_opened =
                seat.seen().count(Cell::is_open) > self.believed().count(Cell::is_open);
            match assess(self.believed(), seat.seen(), None) {
                Credence::Lost => break,
                Credence::Sound | Credence::Doubtful if has_opened => break,
                Credence::Broken
                    if seat.seen().is_unopened() || seat.desk.since(in_view_at) > USER_AWAY =>
                {
                    break;
                }
                Credence::Broken => seat.recover(in_view_at)?,
                _ => in_view_at = seat.desk.now(),
            }
            seat.desk.pause(REPAINT_PATIENCE)?;
        }
        self.report.guesses += 1;
        seat.desk.wait_for_still_pointer(HAND_AT_REST)?;
        self.settle(seat, &[])
    }
}
