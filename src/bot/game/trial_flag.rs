//! The flag that the bot tries out on a safe cell of an unfamiliar game, and has to take off again.

use super::{Game, Played, Progress};
use crate::board::{Board, Cell};
use crate::bot::devices::Delivery;
use crate::bot::drivers::Choice;
use crate::bot::session::GameSession;
use crate::bot::{Chooser, StuckReason, abandoned};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::Question;
use crate::solver::{Action, Move};

/// A mark that is too large for its cell, such as a word, reaches this many cells further.
const MARK_REACH: usize = 2;

impl Game {
    /// Remembers the cell, if `choice` is such a trial.
    pub(super) fn note_trial_flag(&mut self, session: &GameSession, choice: &Choice) {
        if let (Chooser::Probe, &[Move { action: Action::Flag, cell }]) =
            (choice.chooser, &choice.moves[..])
            && session.evidence.is_open(Question::Marks)
            && self.analysis.solution.safe.contains(&cell)
        {
            self.trial_flag = Some(cell);
        }
    }

    /// Whether the last click was the trial flag. Its picture may stretch its row or its column, and
    /// so push all other cells out of place.
    pub(super) fn has_just_set_trial_flag(&self) -> bool {
        self.trial_flag.is_some_and(|at| self.pending.last_batch == [Move::new(Action::Flag, at)])
    }

    pub(super) fn takes_off_trial_flag(&self, next: Move) -> bool {
        next.action == Action::Unmark && self.trial_flag == Some(next.cell)
    }

    /// Whether `sent` has taken the trial flag off, and `seen` shows its cell covered. A question mark
    /// may still come, since many games load a picture only when they first need it.
    pub(super) fn may_show_question_mark_late(&self, sent: &[Move], seen: &Board) -> bool {
        sent.iter().any(|&made| {
            self.takes_off_trial_flag(made)
                && self.believed().get(made.cell) == Some(Cell::Flag)
                && seen.get(made.cell) == Some(Cell::Covered)
        })
    }

    /// A left click in place of `unmark`, in turn with it, once a flag and a question mark should both
    /// have gone. A cell that has lost its flag may look different from those that never had one.
    pub(super) fn open_in_place_of(&self, session: &GameSession, unmark: Move) -> Option<Move> {
        let earlier = session.tracker.right_clicks().iter().filter(|&&made| made == unmark).count();
        let is_due = earlier >= 2 && self.pending.last_batch.contains(&unmark);
        self.open_despite_mark(unmark)
            .filter(|_| is_due && self.tries_of(unmark) == 0 && self.takes_off_trial_flag(unmark))
    }

    /// Opens the cell of the trial flag, if that has come off and has left the look of an empty cell.
    /// The cell is safe, and only its number will make the board obey the rules again.
    pub(super) fn open_if_unmarked_looks_empty(&mut self, session: &mut GameSession) -> Result<()> {
        let Some(cell) = self.trial_flag else { return Ok(()) };
        if self.pending.last_batch != [Move::new(Action::Unmark, cell)]
            || session.seen().get(cell) != Some(Cell::Open(0))
        {
            return Ok(());
        }
        let open = Move::new(Action::Open, cell);
        if session.tracker.has_changed_only(open.index(self.believed()))
            && session.click_cell(open, self.pace(session, open))? == Delivery::Sent
        {
            (self.pending.last_batch, self.report.clicks) = (vec![open], self.report.clicks + 1);
        }
        session.park_pointer()
    }

    /// Goes on after `unmark` has had no effect on the trial flag.
    pub(super) fn handle_lasting_trial_flag(
        &mut self,
        session: &mut GameSession,
        unmark: Move,
    ) -> Result<Progress> {
        if let Some(progress) = self.try_left_click(session, unmark)? {
            return Ok(progress);
        }
        if !session.tracker.look(unmark.index(self.believed())).leans_to_digit() {
            let error = abandoned(format!("the flag at {} does not come off", unmark.cell));
            return Err(self.stuck(StuckReason::NoEffect, error));
        }
        // The right click has opened the cell, and its number was taken for a flag.
        session.evidence.note_no_marks();
        self.take_for_unknown_digit(session, unmark)
    }

    /// The error for a `board` that breaks the rules, if the trial flag has just been set and reads as
    /// an opened cell on it. A flag whose picture is missing looks like an empty one.
    pub(super) fn trial_flag_taken_for_number(&mut self, board: &Board) -> Option<Error> {
        let flag = self.trial_flag.filter(|_| self.has_just_set_trial_flag())?;
        board.get(flag)?.is_open().then(|| {
            let error = abandoned(format!("the flag at {flag} looks like an opened cell"));
            self.stuck(StuckReason::NoEffect, error)
        })
    }

    /// Whether the game is stuck with `error` at the trial flag. Cells elsewhere may be unreadable too
    /// only if that flag has just pushed them away. A game that the user has begun is not the bot's
    /// to give up.
    pub(super) fn is_spoiled_by_trial(&self, session: &GameSession, error: &Error) -> bool {
        let Some(flag) = self.trial_flag.filter(|cell| self.analysis.solution.safe.contains(cell))
        else {
            return false;
        };
        let is_near = |cell: usize| {
            let place = self.believed().size().position(cell);
            place.column.abs_diff(flag.column).max(place.row.abs_diff(flag.row)) <= MARK_REACH
        };
        let mut unread = session.tracker.unread().peekable();
        let is_at_flag = match self.report.reason {
            Some(StuckReason::Unreadable) if self.has_just_set_trial_flag() => unread.any(is_near),
            Some(StuckReason::Unreadable) => unread.peek().is_some() && unread.all(is_near),
            Some(StuckReason::NoEffect) => self.pending.last_batch.iter().all(|it| it.cell == flag),
            _ => false,
        };
        self.is_from_start && error.kind() == ErrorKind::Abandoned && is_at_flag
    }

    /// Leaves such a game, and sees to it that the next has no trial.
    pub(super) fn give_up_spoiled(session: &mut GameSession, error: &Error) -> Result<Played> {
        session.keep_picture("spoiled")?;
        if session.evidence.is_open(Question::Marks) {
            session.evidence.note_no_marks();
        }
        // The game has not ended, so it says nothing about how long an ending takes.
        session.input_history.first_click_at = None;
        session.reporter.note(format!(
            "the trial of a right click has spoiled this game, which is not counted: {error}"
        ))?;
        Ok(Played::Spoiled)
    }
}
