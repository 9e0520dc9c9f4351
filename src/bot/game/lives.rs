//! Plays on after a guess that has hit a mine, in a game that gives several lives.

use std::time::Duration;

use super::{Game, Progress, Risk};
use crate::bot::Waiting;
use crate::bot::session::GameSession;
use crate::error::Result;
use crate::solver::{Action, Move};
use crate::tracking::lives_shown;

/// How long the lives get to change after the cell of a guess has, and how often they are counted.
const LIVES_PATIENCE: Duration = Duration::from_millis(400);
const LIVES_CHECK: Duration = Duration::from_millis(100);

fn lives_now(session: &mut GameSession) -> Result<Option<usize>> {
    let window = session.capture_window()?;
    Ok(lives_shown(session.tracker.grid(), &window))
}

/// Whether the click on `cell` shows no number, and leaves the game with one fewer than its `lives`.
/// Two counts must agree on that, since a heart may blink.
fn loses_life(session: &mut GameSession, cell: usize, lives: usize) -> Result<bool> {
    session.wait_for_paint(cell)?;
    let is_lower = |session: &mut GameSession| Ok(lives_now(session)? == Some(lives - 1));
    let result = session.poll_until(LIVES_PATIENCE, LIVES_CHECK, |session| {
        // A mine that was once hit unnoticed may have been learned as a number.
        if session.tracker.shows_safe_cell(cell) && !session.tracker.look(cell).resembles_mine() {
            return Ok(Some(false));
        }
        if !is_lower(session)? {
            return Ok(None);
        }
        session.devices.pause(LIVES_CHECK)?;
        is_lower(session).map(Some)
    });
    Ok(result? == Some(true))
}

impl Game {
    /// The lives that the game shows before a guess, if it can spare one. Some games show them only once
    /// they run, so it is the first guess on an opened board that tells whether there are any.
    fn spare_lives(&self, session: &mut GameSession) -> Result<Option<usize>> {
        if !session.has_lives.unwrap_or(!self.believed().is_unopened()) {
            return Ok(None);
        }
        let lives = lives_now(session)?.filter(|&lives| lives > 1);
        session.has_lives.get_or_insert(lives.is_some());
        Ok(lives)
    }

    /// Like [`Game::make_moves`]. If the moves are a guess that costs a life and leaves another, its
    /// cell counts as a proven mine from then on.
    pub(super) fn make_moves_with_lives(
        &mut self,
        session: &mut GameSession,
        moves: &[Move],
    ) -> Result<Progress> {
        let may_play_on = session.is_unfamiliar() && !session.options.one_step;
        let (true, &[guess @ Move { action: Action::Guess, .. }]) = (may_play_on, moves) else {
            return self.make_moves(session, moves);
        };
        let Some(lives) = self.spare_lives(session)? else {
            return self.make_moves(session, moves);
        };
        let (cell, is_first) = (guess.index(self.believed()), self.believed().is_unopened());
        let batch = self.send_batch(session, moves)?;
        if batch.awaited != [guess] || !loses_life(session, cell, lives)? {
            return self.await_batch(session, batch);
        }
        session.reporter.note("a guess has cost a life, and the game goes on")?;
        session.tracker.note_survived_mine(cell);
        if is_first {
            session.evidence.note_first_click(cell, None);
        }
        // What the game says of the lost life must not be taken for news of its end later.
        (session.window_at_start, session.fatal_first_click) = (None, None);
        self.pending.tries.clear();
        self.pending.last_batch.clear();
        self.pending.has_had_effect = true;
        self.risk = Risk { has_hit_mine: self.risk.has_hit_mine, ..Risk::default() };
        self.await_next_board(session, &[])
    }
}
