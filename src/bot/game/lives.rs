//! Plays on after a guess that has hit a mine, in a game that gives several lives.

use std::time::Duration;

use super::judging::JUDGEMENT_INTERVAL;
use super::{Game, Progress};
use crate::bot::Waiting;
use crate::bot::session::GameSession;
use crate::error::Result;
use crate::solver::{Action, Move};
use crate::tracking::lives_shown;

/// A game that shows no lives at this many guesses has none. Some show them only once they run.
const LOOKS_FOR_LIVES: usize = 2;
/// How long the lives get to change after the cell of a guess has.
const LIVES_PATIENCE: Duration = Duration::from_millis(300);

fn lives_now(session: &mut GameSession) -> Result<Option<usize>> {
    let window = session.capture_window()?;
    Ok(lives_shown(session.tracker.grid(), &window))
}

impl Game {
    /// Makes the solver's `moves`. If they are a guess that costs a life and leaves another, its
    /// cell counts as a proven mine from then on.
    pub(super) fn make_moves_with_lives(
        &mut self,
        session: &mut GameSession,
        moves: &[Move],
    ) -> Result<Progress> {
        let may_have_lives =
            session.is_unfamiliar() && session.looks_without_lives < LOOKS_FOR_LIVES;
        let (true, &[guess @ Move { action: Action::Guess, .. }]) = (may_have_lives, moves) else {
            return self.make_moves(session, moves);
        };
        let lives = lives_now(session)?;
        session.looks_without_lives = lives.map_or(session.looks_without_lives + 1, |_| 0);
        let Some(lives @ 2..) = lives else { return self.make_moves(session, moves) };
        let (cell, is_first) = (guess.index(self.believed()), self.believed().is_unopened());
        let batch = self.send_batch(session, moves)?;
        if batch.awaited != [guess] || !Self::loses_life(session, cell, lives)? {
            return self.await_batch(session, batch);
        }
        session.reporter.note("a guess has cost a life, and the game goes on")?;
        session.tracker.note_survived_mine(cell);
        if is_first {
            session.evidence.note_first_click(cell, None);
        }
        self.pending.tries.clear();
        self.pending.last_batch.clear();
        (self.pending.has_had_effect, self.risk.guess) = (true, None);
        self.await_next_board(session, &[])
    }

    /// Whether the click on `cell` leaves the game with one fewer than its `lives`.
    fn loses_life(session: &mut GameSession, cell: usize, lives: usize) -> Result<bool> {
        session.wait_for_paint(cell)?;
        let fewer = session.poll_until(LIVES_PATIENCE, JUDGEMENT_INTERVAL / 2, |session| {
            Ok(lives_now(session)?.filter(|&now| now + 1 == lives))
        });
        Ok(fewer?.is_some())
    }
}
