//! Waiting for the screen to show a board that can be believed, or the end of the game.

use std::time::Duration;

use super::judging::Obscured;
use super::sending::has_worked;
use super::{Game, Progress};
use crate::board::{Cell, Position};
use crate::bot::analysis::Analysis;
use crate::bot::session::{BOARD_PATIENCE, GameSession, Rest};
use crate::bot::{Evidence, StuckReason, abandoned};
use crate::error::{Error, Result};
use crate::learning::Appearance;
use crate::solver::{self, Action, Move, Style};
use crate::tracking::ending::Verdict;
use crate::tracking::{FrameCheck, may_be_held};

/// How long a doubtful frame must stay as it is. No click holds a cell down that long.
pub(in crate::bot) const STEADY: Duration = Duration::from_millis(700);
/// After this many openings that stopped short, the game is taken to make no whole ones, and such a
/// frame must stay only for the shorter time.
const SHORT_OPENINGS: usize = 3;
const SHORT_STEADY: Duration = Duration::from_millis(200);
/// How long a click gets to show its effect, at least. It doubles with each try.
const EFFECT_PATIENCE: Duration = Duration::from_millis(300);
/// The same for the one click that a grid gets before it is known to be a game.
const ONLY_CLICK_PATIENCE: Duration = Duration::from_millis(2500);
/// How long a new game may keep changing, as it does when it draws its cells one by one.
const DEALING_PATIENCE: Duration = Duration::from_secs(40);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(400);
/// How long the user may keep the board out of view while it is their move.
const USER_AWAY: Duration = Duration::from_mins(1);

/// What has been done about one reading of the board, since it appeared.
#[derive(Default)]
struct Reading {
    contradiction: Option<Error>,
    has_looked_ahead: bool,
    has_checked_empties: bool,
}

impl Game {
    /// Waits until the screen can be believed and shows the effect of `sent`, or has had its time
    /// to show it.
    pub(super) fn settle(&mut self, session: &mut GameSession, sent: &[Move]) -> Result<Progress> {
        session.park_pointer()?;
        let (mut reading, mut obscured) = (Reading::default(), None);
        let unanswered = self.unanswered();
        let mut is_effect_timed = sent.len() != 1;
        let may_be_dealing = self.report.clicks == 0 && session.behaviour().overlays;
        let patience = if may_be_dealing { DEALING_PATIENCE } else { BOARD_PATIENCE };
        let progress = session.wait_on_board(patience, |session, rest| {
            if rest.waited > BOARD_PATIENCE && rest.pixels > BOARD_PATIENCE / 2 {
                return Err(self.give_up(session));
            }
            if rest.is_new {
                reading = Reading::default();
                if !std::mem::replace(&mut is_effect_timed, true) {
                    session.evidence.note_paint_delay(rest.waited);
                }
            }
            let check = session.tracker.check(self.risk.guess.filter(|_| !sent.is_empty()));
            let has_stopped_short = check == FrameCheck::Unfinished
                && rest.tiles > STEADY
                && session.behaviour().overlays;
            if has_stopped_short
                && !std::mem::replace(&mut reading.has_checked_empties, true)
                && session.tracker.doubt_empties()
            {
                return Ok(None);
            }
            if matches!(check, FrameCheck::Lost | FrameCheck::Obscured) {
                let obscured =
                    obscured.get_or_insert_with(|| Obscured::since(session.devices.now()));
                let verdict = self.judge_obscured(session, &unanswered, check, rest, obscured)?;
                return Ok(verdict.map(Progress::Over));
            }
            // Confetti lets the board show through now and then, and is one overlay all the same.
            obscured.take_if(|_| rest.pixels > STEADY);
            if rest.awaits_learner {
                return Ok(None);
            }
            self.believe(session, sent, check, rest, &mut reading)
        })?;
        progress.ok_or_else(|| self.give_up(session))
    }

    fn give_up(&mut self, session: &GameSession) -> Error {
        let error = self.trouble(session);
        self.stuck(StuckReason::Unreadable, error)
    }

    fn is_credible(&self, session: &GameSession, check: FrameCheck, rest: &Rest) -> bool {
        match check {
            FrameCheck::Sound => true,
            FrameCheck::Doubtful => rest.tiles > STEADY,
            // A player who removes a flag from an opening leaves such a board behind, and so does a
            // game whose openings stop short.
            FrameCheck::Unfinished => {
                let is_taken_over = self.report.clicks == 0 && !self.risk.is_assumed;
                let steady =
                    if session.short_openings >= SHORT_OPENINGS { SHORT_STEADY } else { STEADY };
                rest.tiles > steady && (is_taken_over || session.behaviour().overlays)
            }
            FrameCheck::Obscured | FrameCheck::Lost => false,
        }
    }

    fn effect_patience(&self, session: &GameSession, sent: &[Move]) -> Duration {
        if session.game.evidence == Evidence::None {
            return ONLY_CLICK_PATIENCE;
        }
        let tries = sent.iter().map(|&made| self.tries_of(made)).max().unwrap_or_default();
        let slowest = Duration::from_millis(session.behaviour().paint_ms.into());
        (EFFECT_PATIENCE.max(2 * slowest) * (1 << tries.min(4)) / 2).min(BOARD_PATIENCE / 3)
            + session.devices.screen.lateness()
    }

    /// Takes the last frame for the game's new board, if the time has come to act on it.
    fn believe(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
        check: FrameCheck,
        rest: &Rest,
        reading: &mut Reading,
    ) -> Result<Option<Progress>> {
        let pending =
            sent.iter().filter(|&&made| !has_worked(made, self.believed(), session.seen()));
        let pending: Vec<Move> = pending.copied().collect();
        if check == FrameCheck::Sound
            && !pending.is_empty()
            && !std::mem::replace(&mut reading.has_looked_ahead, true)
            && let Some(analysis) = self.more_to_open(session, sent)
        {
            self.pending.in_flight = pending;
            return self.adopt(session, analysis);
        }
        let has_had_time = pending.is_empty() || rest.tiles > self.effect_patience(session, sent);
        // A slow game may still show the only click as a pressed cell, with no number on it yet.
        let may_show_more = session.game.evidence == Evidence::None
            && rest.tiles <= ONLY_CLICK_PATIENCE
            && sent.first().is_some_and(|made| !Self::shows_game(session, *made));
        if self.is_credible(session, check, rest)
            && has_had_time
            && !may_show_more
            && reading.contradiction.is_none()
        {
            // A message that stops the game may come before the board is painted again.
            if !pending.is_empty()
                && let Some(verdict) = self.judge_by_message(session, &self.unanswered())?
            {
                return Ok(Some(Progress::Over(verdict)));
            }
            if Self::distrusts_look_alike(session)? {
                return Ok(None);
            }
            self.total.consult_counter(session)?;
            match self.total.analyse(session, session.seen()) {
                Ok(analysis)
                    if analysis.is_cleared()
                        && rest.tiles <= STEADY
                        && may_be_held(self.believed(), session.seen(), sent) => {}
                Ok(analysis) => {
                    let is_short = check == FrameCheck::Unfinished && session.behaviour().overlays;
                    session.short_openings += usize::from(is_short);
                    return self.adopt(session, analysis);
                }
                Err(error) => reading.contradiction = Some(error),
            }
        }
        if let Some(error) = reading.contradiction.take_if(|_| rest.tiles > STEADY) {
            // With every safe cell open, a game may draw its mines in any way.
            if self.analysis.is_cleared() && !self.analysis.rests_on_assumption {
                return Ok(Some(Progress::Over(Verdict::Won)));
            }
            self.resolve_contradiction(session, error)?;
        }
        Ok(None)
    }

    fn adopt(&mut self, session: &mut GameSession, analysis: Analysis) -> Result<Option<Progress>> {
        self.analysis = analysis;
        session.believe()?;
        Ok(Some(Progress::Board))
    }

    /// The profile of a game that only looks like this one may take a digit for another. Returns
    /// whether it has, and has been dropped for that.
    fn distrusts_look_alike(session: &mut GameSession) -> Result<bool> {
        if !(session.tracker.is_look_alike
            && session.tracker.reader.classifier.is_some()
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
            session.game.profile().filter(|_| session.tracker.reader.classifier.is_some())
        {
            session.reporter.note(format!(
                "`{}` misreads this game's numbers, so they are learned anew",
                profile.name
            ))?;
        }
        session.tracker.distrust_names();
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
                .board_by_glyphs(Appearance::plain_digit)
                .is_none_or(|board| solver::judge(&board).is_ok())
        {
            return Self::learn_anew(session);
        }
        let board = session.seen().clone();
        Err(self.rules_broken(session, &solver::with_culprits(clash, &board, false).to_string()))
    }

    /// The analysis of a board that shows only a part of `sent`, if it proves further cells safe.
    /// Those can be clicked while the game paints. A game with dialogs is always waited for,
    /// because a click in flight may be the one that wins.
    fn more_to_open(&self, session: &GameSession, sent: &[Move]) -> Option<Analysis> {
        let only_opens = session.options.style == Style::Open
            && sent.iter().all(|made| made.action == Action::Open);
        if !only_opens
            || !session.tracker.unknown_digits().is_empty()
            || session.behaviour().may_interrupt()
        {
            return None;
        }
        let analysis = self.total.analyse(session, session.seen()).ok()?;
        let is_new = |&cell: &Position| {
            analysis.board.get(cell) == Some(Cell::Covered)
                && sent.iter().all(|made| made.cell != cell)
        };
        (!analysis.rests_on_assumption && analysis.solution.safe.iter().any(is_new))
            .then_some(analysis)
    }

    fn trouble(&self, session: &GameSession) -> Error {
        let seconds = BOARD_PATIENCE.as_secs();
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
        (self.risk.guess, self.risk.is_assumed) = (None, true);
        self.pending.last_batch.clear();
        let mut in_view_at = session.devices.now();
        session.wait_on_board(Duration::MAX, |session, rest| {
            session.devices.pause(Duration::from_millis(30))?;
            let has_opened =
                session.seen().count(Cell::is_open) > self.believed().count(Cell::is_open);
            let is_over = match session.tracker.check(None) {
                FrameCheck::Lost => true,
                FrameCheck::Sound | FrameCheck::Doubtful if has_opened => true,
                FrameCheck::Obscured => {
                    session.recover(in_view_at)?;
                    let has_ended = session.behaviour().overlays
                        && rest.pixels > STEADY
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
        self.settle(session, &[])
    }
}
