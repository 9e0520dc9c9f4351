//! Waiting for the screen to show a board that can be believed, or the end of the game.

use std::time::Duration;

use super::obscured::ObscuredPeriod;
use super::sending::has_worked;
use super::{Game, Progress};
use crate::board::{Board, Cell, Position};
use crate::bot::analysis::Analysis;
use crate::bot::session::{BOARD_PATIENCE, GameSession, Stillness};
use crate::bot::{Certainty, StuckReason, abandoned};
use crate::error::{Error, Result};
use crate::learning::Appearance;
use crate::solver::{self, Action, Move, Style};
use crate::tracking::{FrameCheck, may_be_held};

/// How long a doubtful frame must stay as it is. No click holds a cell down that long.
pub(in crate::bot) const STEADY: Duration = Duration::from_millis(700);
/// The same for an opening that has stopped short, in a game that makes no whole ones.
const SHORT_STEADY: Duration = Duration::from_millis(200);
/// How long a clicked cell must keep its pixels before it may be an empty one that is not painted.
const UNPAINTED_STEADY: Duration = Duration::from_millis(200);
/// How long a click gets to show its effect, at least. It doubles with each try.
const EFFECT_PATIENCE: Duration = Duration::from_millis(300);
/// The same for the one click that a grid gets before it is known to be a game.
const ONLY_CLICK_PATIENCE: Duration = Duration::from_millis(2500);
/// How long an unfamiliar game may keep changing, as it does when it draws the cells of a new board
/// or of an opening one by one.
const DRAWING_PATIENCE: Duration = Duration::from_secs(40);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(400);
/// How long the user may keep the board out of view while it is their move.
const USER_AWAY: Duration = Duration::from_mins(1);

/// What has been done about one reading of the board, since it appeared.
#[derive(Default)]
struct ChecksDone {
    contradiction: Option<Error>,
    has_looked_ahead: bool,
    has_checked_empties: bool,
    has_sought_unpainted_empties: bool,
}

impl Game {
    /// Waits until the screen can be believed and shows the effect of `sent`, or has had its time
    /// to show it.
    pub(super) fn await_next_board(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
    ) -> Result<Progress> {
        session.park_pointer()?;
        let (mut checks, mut obscured) = (ChecksDone::default(), None);
        let unpainted_clicks = self.unpainted_clicks();
        let mut is_effect_timed = sent.len() != 1;
        let patience = if session.is_unfamiliar() { DRAWING_PATIENCE } else { BOARD_PATIENCE };
        let progress = session.wait_on_board(patience, |session, still| {
            if still.waited > BOARD_PATIENCE && still.since_pixel_change > BOARD_PATIENCE / 2 {
                return Err(self.give_up(session, still.waited));
            }
            if still.is_new {
                checks = ChecksDone::default();
                if !std::mem::replace(&mut is_effect_timed, true) {
                    session.evidence.note_paint_delay(still.waited);
                }
            }
            if still.since_pixel_change > UNPAINTED_STEADY
                && !std::mem::replace(&mut checks.has_sought_unpainted_empties, true)
                && session.is_unfamiliar()
                && session.options.learns
                && session.tracker.find_unpainted_empties()
            {
                return Ok(None);
            }
            if still.since_tile_change > SHORT_STEADY {
                self.open_if_unmarked_looks_empty(session)?;
            }
            let check = session.tracker.check(self.risk.guess.filter(|_| !sent.is_empty()));
            let has_stopped_short = check == FrameCheck::Unfinished
                && still.since_tile_change > STEADY
                && session.is_unfamiliar();
            let is_first_check =
                has_stopped_short && !std::mem::replace(&mut checks.has_checked_empties, true);
            if is_first_check && let Some(verdict) = self.judge_contradiction(session)? {
                return Ok(Some(Progress::Over(verdict)));
            }
            // Where no opening shows that a cell is empty, a half-drawn one must not pass for that.
            if (is_first_check || (check == FrameCheck::Unfinished && !session.makes_openings()))
                && session.tracker.make_odd_empties_unknown()
            {
                return Ok(None);
            }
            if matches!(check, FrameCheck::Lost | FrameCheck::Obscured) {
                let obscured =
                    obscured.get_or_insert_with(|| ObscuredPeriod::since(session.devices.now()));
                let verdict = if check == FrameCheck::Lost {
                    self.judge_mines(session, &unpainted_clicks, still)?
                } else {
                    self.judge_obscured(session, &unpainted_clicks, still, obscured)?
                };
                return Ok(verdict.map(Progress::Over));
            }
            // Confetti lets the board show through now and then, and is one overlay all the same.
            obscured.take_if(|_| still.since_pixel_change > STEADY);
            if still.awaits_learner {
                return Ok(None);
            }
            self.believe(session, sent, check, still, &mut checks)
        })?;
        progress.ok_or_else(|| self.give_up(session, patience))
    }

    fn give_up(&mut self, session: &mut GameSession, waited: Duration) -> Error {
        let error = session.check_window_is_open().err();
        let error = error.unwrap_or_else(|| self.timeout_error(session, waited));
        self.stuck(StuckReason::Unreadable, error)
    }

    fn is_credible(&self, session: &GameSession, check: FrameCheck, still: &Stillness) -> bool {
        match check {
            FrameCheck::Sound => true,
            FrameCheck::Doubtful => still.since_tile_change > STEADY,
            // A player who removes a flag from an opening leaves such a board behind, and so does a
            // game whose openings stop short.
            FrameCheck::Unfinished => {
                let is_taken_over = self.report.clicks == 0 && !self.risk.is_unproven;
                let steady = if session.makes_openings() { STEADY } else { SHORT_STEADY };
                still.since_tile_change > steady && (is_taken_over || session.is_unfamiliar())
            }
            FrameCheck::Obscured | FrameCheck::Lost => false,
        }
    }

    fn effect_patience(&self, session: &GameSession, sent: &[Move]) -> Duration {
        if session.game.certainty == Certainty::Unproven {
            return ONLY_CLICK_PATIENCE;
        }
        let tries = sent.iter().map(|&made| self.tries_of(made)).max().unwrap_or_default();
        let slowest = Duration::from_millis(session.behaviour().paint_ms.into());
        (EFFECT_PATIENCE.max(2 * slowest) * (1 << tries.min(4)) / 2).min(BOARD_PATIENCE / 3)
            + session.devices.screen.lateness()
    }

    /// Whether the effect that `sent` has shown may be only the first part of it.
    fn may_show_more(&self, session: &mut GameSession, sent: &[Move], still: &Stillness) -> bool {
        if session.game.certainty == Certainty::Unproven {
            // A slow game may still show the only click as a pressed cell, with no number on it yet.
            return still.since_tile_change <= ONLY_CLICK_PATIENCE
                && sent.first().is_some_and(|made| !Self::shows_game(session, *made));
        }
        still.since_tile_change <= STEADY && self.may_show_question_mark_late(sent, session.seen())
    }

    /// Takes the last frame for the game's new board, if the time has come to act on it.
    fn believe(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
        check: FrameCheck,
        still: &Stillness,
        checks: &mut ChecksDone,
    ) -> Result<Option<Progress>> {
        if !std::mem::replace(&mut checks.has_looked_ahead, true) && self.look_ahead(session, sent)
        {
            return Ok(Some(Progress::GoesOn));
        }
        let pending = self.unpainted(sent, session.seen());
        let has_had_time =
            pending.is_empty() || still.since_tile_change > self.effect_patience(session, sent);
        if self.is_credible(session, check, still)
            && has_had_time
            && !self.may_show_more(session, sent, still)
            && checks.contradiction.is_none()
        {
            // A message that stops the game may come before the board is painted again.
            if !pending.is_empty()
                && let Some(verdict) = self.judge_by_message(session, &self.unpainted_clicks())?
            {
                return Ok(Some(Progress::Over(verdict)));
            }
            if Self::drop_misreading_profile(session)? {
                return Ok(None);
            }
            self.total.consult_counter(session)?;
            match self.total.analyse(session, session.seen()) {
                Ok(analysis)
                    if analysis.is_cleared()
                        && still.since_tile_change <= STEADY
                        && may_be_held(self.believed(), session.seen(), sent) => {}
                Ok(analysis) => {
                    let is_short = check == FrameCheck::Unfinished && session.is_unfamiliar();
                    session.incomplete_openings += usize::from(is_short);
                    return self.adopt(session, analysis);
                }
                Err(error) => checks.contradiction = Some(error),
            }
        }
        if let Some(error) = checks.contradiction.take_if(|_| still.since_tile_change > STEADY) {
            if let Some(verdict) = self.judge_contradiction(session)? {
                return Ok(Some(Progress::Over(verdict)));
            }
            self.resolve_contradiction(session, error)?;
        }
        Ok(None)
    }

    fn adopt(&mut self, session: &mut GameSession, analysis: Analysis) -> Result<Option<Progress>> {
        (self.analysis, self.makes_openings) = (analysis, session.makes_openings());
        session.believe()?;
        Ok(Some(Progress::GoesOn))
    }

    /// The profile of a game that only looks like this one may take a digit for another. Returns
    /// whether it has, and has been dropped for that.
    fn drop_misreading_profile(session: &mut GameSession) -> Result<bool> {
        if !(session.tracker.may_misread()
            && session.tracker.has_profile_tiles()
            && session.options.learns)
        {
            return Ok(false);
        }
        let Some(cell) = session.tracker.misread_cell() else { return Ok(false) };
        tracing::debug!(
            "the profile misreads the cell at {}",
            session.seen().size().position(cell)
        );
        Self::learn_anew(session).map(|()| true)
    }

    pub(super) fn learn_anew(session: &mut GameSession) -> Result<()> {
        if let Some(profile) =
            session.game.profile().filter(|_| session.tracker.has_profile_tiles())
        {
            session.reporter.note(format!(
                "`{}` misreads this game's numbers, so they are learned anew",
                profile.name
            ))?;
        }
        session.tracker.forget_tile_names();
        Ok(())
    }

    /// The total may be wrong, or a tile misnamed. Otherwise the game itself has broken the rules.
    fn resolve_contradiction(&mut self, session: &mut GameSession, error: Error) -> Result<()> {
        let Err(clash) = solver::judge(session.seen()) else {
            return if self.total.give_up(session)? {
                Ok(())
            } else {
                Err(self.stuck(StuckReason::RulesBroken, error))
            };
        };
        if session.options.learns
            && session
                .tracker
                .board_by_glyphs(Appearance::sure_digit)
                .is_none_or(|board| solver::judge(&board).is_ok())
        {
            return Self::learn_anew(session);
        }
        let board = session.seen().clone();
        Err(self.numbers_clash(session, clash, &board))
    }

    /// The moves of `sent` whose effect `board` does not show.
    pub(super) fn unpainted(&self, sent: &[Move], board: &Board) -> Vec<Move> {
        sent.iter().copied().filter(|&made| !has_worked(made, self.believed(), board)).collect()
    }

    /// Believes a frame that shows only a part of `sent`, if it proves further cells safe. Those
    /// can be clicked while the game paints. Returns whether it has.
    fn look_ahead(&mut self, session: &mut GameSession, sent: &[Move]) -> bool {
        let Some(analysis) = self.more_to_open(session, sent) else { return false };
        self.pending.in_flight = self.unpainted(sent, &analysis.board);
        self.analysis = analysis;
        session.tracker.believe_painted(sent);
        true
    }

    /// The analysis for [`Game::look_ahead`]. A game with dialogs is always waited for, because a
    /// click in flight may be the one that wins.
    fn more_to_open(&self, session: &GameSession, sent: &[Move]) -> Option<Analysis> {
        let only_opens = session.options.style == Style::Open
            && sent.iter().all(|made| made.action == Action::Open);
        if !only_opens
            || !session.tracker.unknown_digits().is_empty()
            || session.behaviour().may_interrupt()
        {
            return None;
        }
        let painted = session.tracker.painted_so_far(sent);
        let painted = painted.filter(|board| !self.unpainted(sent, board).is_empty())?;
        let analysis = self.total.analyse(session, &painted).ok()?;
        let is_new = |&cell: &Position| {
            analysis.board.get(cell) == Some(Cell::Covered)
                && sent.iter().all(|made| made.cell != cell)
        };
        (!analysis.rests_on_assumption && analysis.solution.safe.iter().any(is_new))
            .then_some(analysis)
    }

    fn timeout_error(&self, session: &GameSession, waited: Duration) -> Error {
        let seconds = waited.as_secs();
        match (solver::unreadable_cells(session.seen()), session.tracker.check(None)) {
            (Some(error), _) => abandoned(format!("for {seconds} s, {error}"))
                .with_help("keep the whole board in view; `minesight read` shows what is seen"),
            (None, FrameCheck::Obscured) if !self.believed().is_unopened() => {
                abandoned("the board on the screen is no longer the one that was being played")
            }
            _ => abandoned(format!("for {seconds} s, the game did not finish drawing its board")),
        }
    }

    /// Leaves the mouse to the user until they have opened a cell, for as long as the board is there.
    pub(super) fn wait_for_user(&mut self, session: &mut GameSession) -> Result<Progress> {
        session.devices.hand_over_mouse();
        session.tracker.let_user_play();
        (self.risk.guess, self.risk.is_unproven, self.risk.is_untested_flag) = (None, true, false);
        self.pending.last_batch.clear();
        let mut in_view_at = session.devices.now();
        session.wait_on_board(Duration::MAX, |session, still| {
            session.devices.pause(Duration::from_millis(30))?;
            let has_opened =
                session.seen().count(Cell::is_open) > self.believed().count(Cell::is_open);
            let is_over = match session.tracker.check(None) {
                FrameCheck::Lost => true,
                FrameCheck::Sound | FrameCheck::Doubtful if has_opened => true,
                FrameCheck::Obscured => {
                    session.recover(in_view_at)?;
                    let has_ended = session.is_unfamiliar()
                        && still.since_pixel_change > STEADY
                        && session.is_in_front()?;
                    has_ended
                        || session.seen().is_unopened()
                        || session.devices.since(in_view_at) > USER_AWAY
                }
                _ => {
                    in_view_at = session.devices.now();
                    false
                }
            };
            Ok(is_over.then_some(()))
        })?;
        self.report.guesses += 1;
        session.devices.wait_for_still_pointer(HAND_AT_REST)?;
        self.await_next_board(session, &[])
    }
}
