//! A batch of moves from its sending to its effect, and what that effect shows of the game.

use super::first_click::no_game;
use super::sending::has_worked;
use super::{Game, Progress};
use crate::board::{Board, Cell};
use crate::bot::session::GameSession;
use crate::bot::{Certainty, StuckReason, abandoned};
use crate::error::{ErrorKind, Result};
use crate::learning::Question;
use crate::solver::{Action, Move};
use crate::tracking::ending::EndSigns;

/// Clearing a mark and flagging take a few batches that open nothing. After this many the bot is
/// going round in circles.
const MAX_IDLE_BATCHES: usize = 40;

/// Moves that have been sent, and whose effect is still to be seen.
pub(super) struct SentBatch {
    /// With the earlier clicks that were not waited for.
    pub awaited: Vec<Move>,
    before: Board,
    is_quick_click: bool,
}

impl Game {
    /// Sends a batch, waits for its effect, and notes what that shows of the game.
    pub(super) fn make_moves(
        &mut self,
        session: &mut GameSession,
        moves: &[Move],
    ) -> Result<Progress> {
        let batch = self.send_batch(session, moves)?;
        self.await_batch(session, batch)
    }

    pub(super) fn send_batch(
        &mut self,
        session: &mut GameSession,
        moves: &[Move],
    ) -> Result<SentBatch> {
        let before = self.believed().clone();
        let is_new_guess = self.is_guess(session, moves[0]) && self.tries_of(moves[0]) == 0;
        let is_quick_click = self.should_try_quick_click(session, moves);
        let sent = self.send(session, moves, is_quick_click)?;
        self.report.guesses += usize::from(is_new_guess && !sent.is_empty());
        let mut awaited = std::mem::take(&mut self.pending.in_flight);
        awaited.extend(sent);
        if !awaited.is_empty() {
            let earlier =
                self.unpainted_clicks().into_iter().filter(|made| !awaited.contains(made));
            self.pending.last_batch = earlier
                .filter(|made| made.opens_its_cell())
                .chain(awaited.iter().copied())
                .collect();
        }
        Ok(SentBatch { awaited, before, is_quick_click })
    }

    pub(super) fn await_batch(
        &mut self,
        session: &mut GameSession,
        SentBatch { awaited, before, is_quick_click }: SentBatch,
    ) -> Result<Progress> {
        let progress = self.await_next_board(session, &awaited).map_err(|error| {
            let is_unproven = session.game.certainty == Certainty::Unproven
                && error.kind() == ErrorKind::Abandoned;
            if is_unproven { no_game("a click on a cell showed no number") } else { error }
        })?;
        let first_click =
            awaited.first().filter(|made| before.is_unopened() && made.opens_its_cell());
        if let Some(&made) = first_click {
            self.note_first_click(session, made, &progress)?;
        }
        self.check_for_numbers(session, &awaited, &progress)?;
        if let Progress::Over(_) = progress {
            return Ok(progress);
        }
        let (after, mut has_missed_one) = (self.analysis.board.clone(), false);
        for &made in awaited.iter().filter(|made| !self.pending.in_flight.contains(made)) {
            let has_worked = has_worked(made, &before, &after);
            session.evidence.note_effect(made, has_worked, &after);
            if is_quick_click {
                session.evidence.note_quick_click(has_worked);
            }
            // An open cell that is misread ignores clicks too, so only a later one that works tells.
            has_missed_one |= has_worked && self.pending.missed.contains(&made);
            if made.action == Action::Open && !has_worked && after.cells() != before.cells() {
                self.pending.missed.push(made);
            }
        }
        self.risk.is_untested_flag &= session.evidence.is_open(Question::Marks);
        if has_missed_one && session.is_unfamiliar() {
            tracing::debug!("the game has missed some of {:?}", self.pending.missed);
            self.pending.missed.clear();
            session.evidence.note_missed_click();
        }
        // A game that shows any effect is slow, not deaf.
        if after.cells() != before.cells() {
            self.pending.tries.clear();
            self.pending.has_had_effect = true;
            let is_new = |&cell: &usize| before.at(cell) != after.at(cell);
            let guessed = self.risk.guess.filter(|_| session.is_unfamiliar()).filter(is_new);
            self.risk.last_shown_guess = guessed;
            self.risk.unconfirmed = guessed.filter(|&cell| {
                let tracker = &mut session.tracker;
                (!tracker.shows_safe_cell(cell) && !tracker.repeats_open_cell(cell, &before))
                    || tracker.is_alone_on_new_ground(cell, &before)
            });
            self.odd_guesses.extend(self.risk.unconfirmed);
        }
        let has_opened = after.count(Cell::is_open) > before.count(Cell::is_open);
        let flags = after.count(|cell| cell == Cell::Flag).max(self.pending.most_flags);
        let has_flagged = std::mem::replace(&mut self.pending.most_flags, flags) < flags;
        let idle = &mut self.pending.idle_batches;
        *idle =
            if has_opened || has_flagged { 0 } else { *idle + usize::from(!awaited.is_empty()) };
        if *idle > MAX_IDLE_BATCHES {
            // The cells of a game that has ended may still light up under each click.
            if let Some(verdict) = self.judge_by_message(session, &[])? {
                return Ok(Progress::Over(verdict));
            }
            let error = abandoned("marks do not change as expected").with_help("try --style open");
            return Err(self.stuck(StuckReason::NoEffect, error));
        }
        let has_flagged_the_rest = session.tracker.has_flagged_the_rest(&before, &after)
            && self.possible_results(&[]).could_win;
        if !has_flagged_the_rest {
            return Ok(Progress::GoesOn);
        }
        Ok(self.verdict_on(EndSigns { has_flagged_the_rest, ..EndSigns::default() }, &[]).into())
    }
}
