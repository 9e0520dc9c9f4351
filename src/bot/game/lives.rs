//! Plays on after a guess that has hit a mine, in a game that gives several lives.
//!
//! Lives that can be counted tell at once that the game goes on. In any other game, a mine that
//! shows with no other sign of an ending is followed by one more click, and the game's answer decides.

use std::time::Duration;

use super::{Game, Progress, Risk, STEADY, exclude_cells};
use crate::board::Cell;
use crate::bot::drivers::Choice;
use crate::bot::session::GameSession;
use crate::bot::{Chooser, Waiting, restart};
use crate::conventions::Message;
use crate::error::{ErrorKind, Result};
use crate::frame::Frame;
use crate::learning::Question;
use crate::solver::{Action, Move};
use crate::tracking::ending::Verdict;
use crate::tracking::lives_shown;

/// How long the lives get to change after the cell of a guess has, and how often they are counted.
const LIVES_PATIENCE: Duration = Duration::from_millis(400);
const LIVES_CHECK: Duration = Duration::from_millis(100);
/// How long a message about a lost life gets to go away.
const MESSAGE_PATIENCE: Duration = Duration::from_millis(2500);

/// What the games so far have shown of lives.
#[derive(Default)]
pub(in crate::bot) struct LivesEvidence {
    /// Whether they can be counted, once the bot has looked for them.
    are_shown: Option<bool>,
    /// Whether several have been counted. A single heart may be an ornament.
    are_several: bool,
    /// Whether the game has taken a click after a mine, once it has had the chance.
    goes_on_after_mine: Option<bool>,
}

fn lives_now(session: &mut GameSession) -> Result<Option<usize>> {
    let (window, conventions) = (session.capture_window()?, &session.options.conventions);
    let lives = lives_shown(session.tracker.grid(), &window, conventions);
    session.lives.are_several |= lives > Some(1);
    Ok(lives)
}

/// Whether the click on `cell` shows no number, and leaves the game with one fewer than its `lives`.
/// Two counts must agree on that, since a heart may blink.
fn loses_life(session: &mut GameSession, cell: usize, lives: usize) -> Result<bool> {
    session.wait_for_paint(cell)?;
    let is_lower = |session: &mut GameSession| Ok(lives_now(session)?.unwrap_or(0) == lives - 1);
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

fn note_lost_life(session: &mut GameSession) -> Result<()> {
    session.fatal_first_click = None;
    session.reporter.note("a guess has hit a mine, and the game goes on")
}

/// Whether the game has put up words about lives since it began.
fn speaks_of_lives(session: &mut GameSession) -> Result<bool> {
    let lines = session.new_lines()?;
    Ok(lines.iter().any(|line| session.options.conventions.speaks_of_lives(line)))
}

fn is_board_changed(session: &GameSession) -> bool {
    session.seen() != session.tracker.believed()
}

/// Whether the only heart has gone because of what `cell` shows. It may as well be an ornament, which
/// the message of a win has hidden.
fn has_lost_last_heart(session: &mut GameSession, cell: usize) -> Result<bool> {
    session.look()?;
    Ok(session.tracker.has_changed_only(cell) && session.read_message()? != Some(Message::Won))
}

/// Whether the game has shown no sign of an ending by the time that a late one would have come. A game
/// that `tells_of_lives` may put up a message about the mine, which is closed or waited out.
fn shows_no_ending(session: &mut GameSession, tells_of_lives: bool) -> Result<bool> {
    let says_over = |session: &mut GameSession| -> Result<bool> {
        Ok(session.read_message()?.is_some_and(|said| said != Message::Lost || !tells_of_lives))
    };
    let is_clear = |session: &mut GameSession| -> Result<bool> {
        session.look()?;
        Ok(!is_board_changed(session) && session.dialog()?.is_none())
    };
    if says_over(session)? {
        return Ok(false);
    }
    if tells_of_lives {
        restart::close_dialog(session)?;
        session.poll_until(MESSAGE_PATIENCE, LIVES_CHECK, |it| Ok(is_clear(it)?.then_some(())))?;
    }
    if !is_clear(session)? {
        return Ok(false);
    }
    restart::wait_for_late_message(session, Question::LossDelay)?;
    Ok(is_clear(session)? && !says_over(session)?)
}

impl Game {
    /// The lives that the game shows before a guess. Some games show them only once they run, so it is
    /// the first guess on an opened board that tells whether there are any.
    fn lives_before_guess(&self, session: &mut GameSession) -> Result<Option<usize>> {
        if !session.lives.are_shown.unwrap_or(!self.believed().is_unopened()) {
            return Ok(None);
        }
        let lives = lives_now(session)?;
        session.lives.are_shown.get_or_insert(lives.is_some());
        Ok(lives)
    }

    /// Like [`Game::make_moves`]. If the moves are a guess that hits a mine and the game goes on, its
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
        let (cell, lives) = (guess.index(self.believed()), self.lives_before_guess(session)?);
        let cover = session.tracker.believed_picture().cropped(session.tracker.grid().cell(cell));
        let batch = self.send_batch(session, moves)?;
        if let Some(lives) = lives.filter(|_| batch.awaited == [guess])
            && loses_life(session, cell, lives)?
            && (lives > 1 || has_lost_last_heart(session, cell)?)
        {
            if self.believed().is_unopened() {
                session.evidence.note_first_click(cell, None);
            }
            // Some games end only with the mine after the last heart.
            if lives == 1 {
                return self.play_on_if_possible(session, Progress::Over(Verdict::Lost));
            }
            session.tracker.note_survived_mine(cell);
            self.forget_last_clicks();
            // What the game says of the lost life must not be taken for news of its end later.
            session.window_at_start = None;
            note_lost_life(session)?;
            return self.await_next_board(session, &[]);
        }
        let progress = self.await_batch(session, batch)?;
        let progress = self.loss_if_hit_was_believed(session, cell, &cover).unwrap_or(progress);
        self.play_on_if_possible(session, progress)
    }

    /// A mine that shows alone may pass for a new number. If the guessed `cell` is plainly a hit, it
    /// gets its `cover` back in the believed board, so that nothing is learned or deduced from it.
    fn loss_if_hit_was_believed(
        &mut self,
        session: &mut GameSession,
        cell: usize,
        cover: &Frame,
    ) -> Option<Progress> {
        let tracker = &mut session.tracker;
        let is_hit = self.risk.unconfirmed == Some(cell)
            && session.options.learns
            && cover.area() == tracker.grid().cell(cell)
            && !tracker.look(cell).leans_to_digit()
            && tracker.is_marked_as_hit(cell);
        self.risk.unconfirmed.take_if(|_| is_hit)?;
        tracker.unbelieve(cell, cover);
        tracker.learn_loss(cell, &[], None);
        self.analysis.board.set(cell, Cell::Covered);
        Some(Progress::Over(Verdict::Lost))
    }

    fn forget_last_clicks(&mut self) {
        self.pending.tries.clear();
        self.pending.last_batch.clear();
        self.pending.has_had_effect = true;
        self.risk = Risk { has_hit_mine: self.risk.has_hit_mine, ..Risk::default() };
    }

    /// `progress`, unless that is a loss on a guess after which the game takes another click.
    fn play_on_if_possible(
        &mut self,
        session: &mut GameSession,
        progress: Progress,
    ) -> Result<Progress> {
        let is_loss = matches!(progress, Progress::Over(Verdict::Lost | Verdict::Unclear));
        let may_go_on = session.lives.goes_on_after_mine != Some(false)
            && self.risk.unconfirmed.is_none()
            && session.options.may_guess;
        let Some(cell) = self.risk.guess.filter(|_| is_loss && may_go_on) else {
            return Ok(progress);
        };
        let tells_of_lives = speaks_of_lives(session)?;
        let has_lives =
            tells_of_lives || session.lives.are_several || lives_now(session)? > Some(1);
        // A further click that only starts a new game would look just the same on an unopened board.
        // And a guess that may have won has hit a mine only if the game says so.
        if (self.believed().is_unopened() && !has_lives)
            || (matches!(progress, Progress::Over(Verdict::Unclear)) && !tells_of_lives)
        {
            return Ok(progress);
        }
        session.tracker.note_survived_mine(cell);
        let next = if shows_no_ending(session, tells_of_lives)? {
            self.try_further_click(session, has_lives)?
        } else {
            None
        };
        session.lives.goes_on_after_mine.get_or_insert(next.is_some());
        let Some(next) = next else {
            session.tracker.forget_survived_mine();
            session.look()?;
            return Ok(progress);
        };
        self.play_on_if_possible(session, next)
    }

    /// Whether a game that has gone on after a mine has ended now, with its board cleared. One that
    /// merely has no ending still takes a right click.
    pub(super) fn has_ended_with_clearing(&mut self, session: &mut GameSession) -> Result<bool> {
        let can_tell = self.analysis.is_cleared()
            && self.risk.unconfirmed.is_none()
            && session.behaviour().marks == Some(true);
        if !can_tell || matches!(session.read_message()?, Some(Message::Lost | Message::Over)) {
            return Ok(false);
        }
        let (board, survived) = (self.believed(), session.tracker.survived_mines());
        let mut mines =
            self.analysis.proven_mines().into_iter().filter(|it| !survived.contains(it));
        let Some(mine) = mines.find(|it| !session.tracker.unknown_digits().contains(it)) else {
            return Ok(false);
        };
        let action = if board.at(mine) == Cell::Covered { Action::Flag } else { Action::Unmark };
        let mark = Move::new(action, board.size().position(mine));
        self.pending.tries.clear();
        // A game may miss one click.
        for _ in 0..2 {
            self.make_moves(session, &[mark])?;
            if self.tries_of(mark) == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Opens the best cell of a game in which a mine has just been hit. `None` if the game is over
    /// after all. Unless the game `has_lives`, it may only lack an ending, and the mine stays a loss.
    fn try_further_click(
        &mut self,
        session: &mut GameSession,
        has_lives: bool,
    ) -> Result<Option<Progress>> {
        let Ok(mut analysis) = self.total.analyse(session, self.believed()) else {
            return Ok(None);
        };
        let (size, solution) = (analysis.board.size(), &mut analysis.solution);
        exclude_cells(solution, size, session.tracker.unknown_digits());
        let Some(cell) = solution.best else { return Ok(None) };
        let action = if solution.safe.contains(&cell) { Action::Open } else { Action::Guess };
        let (next, report) = (Move::new(action, cell), self.report);
        let analysis = std::mem::replace(&mut self.analysis, analysis);
        let at_hit = (analysis, self.risk.clone(), self.pending.clone());
        self.forget_last_clicks();
        self.report_decision(session, &Choice { moves: vec![next], chooser: Chooser::Probe })?;
        let window = session.capture_window()?;
        let window_at_start = session.window_at_start.replace(window);
        let progress = self.progress_if_taken(session, next)?;
        if progress.is_some() {
            self.risk.has_hit_mine |= !has_lives;
            note_lost_life(session)?;
        } else {
            (self.analysis, self.risk, self.pending) = at_hit;
            (self.report, session.window_at_start) = (report, window_at_start);
            // A board that the click has replaced teaches nothing about the mine.
            if !session.tracker.shows_same_game() {
                self.risk = Risk { has_hit_mine: true, ..Risk::default() };
            }
        }
        Ok(progress)
    }

    /// What follows from `next`, if the game takes that click as a move.
    fn progress_if_taken(
        &mut self,
        session: &mut GameSession,
        next: Move,
    ) -> Result<Option<Progress>> {
        let (cell, batch) = (next.index(self.believed()), self.send_batch(session, &[next])?);
        session.park_pointer()?;
        session.wait_on_board(STEADY, |session, _| Ok(is_board_changed(session).then_some(())))?;
        // A message may stop the game before it paints the cell.
        let has_answered = session.seen().at(cell) != Cell::Covered
            || session.read_message()? == Some(Message::Won)
            || speaks_of_lives(session)?;
        if !has_answered || !session.tracker.shows_same_game() {
            return Ok(None);
        }
        match self.await_batch(session, batch) {
            Ok(Progress::GoesOn) if self.believed().at(cell) == Cell::Covered => Ok(None),
            // A finished game may answer with its ending, which hides a safe cell but does not open it.
            Ok(Progress::Over(_))
                if next.action == Action::Open
                    && !session.seen().at(cell).is_open()
                    && session.read_message()? != Some(Message::Won) =>
            {
                Ok(None)
            }
            Err(error) if error.kind() == ErrorKind::Abandoned => Ok(None),
            progress => progress.map(Some),
        }
    }
}
