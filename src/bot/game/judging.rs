//! Collects the signs that a game has ended, for [`verdict`] to weigh.

use std::time::Duration;

use itertools::Itertools;

use super::{Game, Progress, TRIES};
use crate::board::{Board, Cell};
use crate::bot::session::{GameSession, Stillness};
use crate::bot::{Certainty, StuckReason, abandoned, restart};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::{Appearance, Question};
use crate::profile::Tile;
use crate::solver::{self, Action, Move};
use crate::tracking::ending::{
    ClickedCells, EndSigns, PossibleResults, Verdict, could_win, verdict,
};
use crate::tracking::surroundings::Label;
use crate::tracking::{FrameCheck, game_flagged_the_rest};

/// A board that cannot be read is first judged after this long, by the cells that can. Until then
/// it may be half painted.
const FIRST_JUDGEMENT: Duration = Duration::from_millis(80);
/// It is then judged this often by shapes and words too, which takes longer.
const JUDGEMENT_INTERVAL: Duration = Duration::from_millis(220);
/// An overlay that has kept still this long is no step of an animation.
const OVERLAY_AT_REST: Duration = Duration::from_millis(400);
/// One that never keeps still, such as confetti, counts after this long.
const MOVING_OVERLAY_PATIENCE: Duration = Duration::from_secs(3);
/// After this long, an overlay that tells nothing is closed, to see the board under it.
const LOOK_UNDERNEATH: Duration = Duration::from_millis(1800);
/// After this long, an ending that is still unclear is reported as that.
const GIVE_UP_ON_ENDING: Duration = Duration::from_secs(5);
/// How long a game that may be won gets to say so, before the bot clicks again.
const WIN_MESSAGE_PATIENCE: Duration = Duration::from_millis(600);

/// A game may count as won while one cell in this many is neither opened nor a proven mine.
const LAST_CELLS: usize = 10;
/// A click that brings up this many numbers has made an opening, which only a game does.
const OPENING_NUMBERS: usize = 5;

/// A spell in which the board does not show the game.
pub(super) struct ObscuredPeriod {
    began: Duration,
    judge_at: Duration,
    has_looked_underneath: bool,
}

impl ObscuredPeriod {
    pub(super) fn since(now: Duration) -> Self {
        Self { began: now, judge_at: now + FIRST_JUDGEMENT, has_looked_underneath: false }
    }
}

impl Game {
    /// What the clicks of `sent` could have done to the believed board.
    pub(super) fn possible_results(&self, sent: &[Move]) -> PossibleResults {
        let mut board = self.believed().clone();
        board.set_mines(self.total.total.certain());
        // A mine that is proven only by an assumed total may be none.
        let mines = if self.analysis.rests_on_assumption {
            Vec::new()
        } else {
            self.analysis.proven_mines()
        };
        let is_users_move = self.risk.is_unproven && self.pending.last_batch.is_empty();
        let is_risky = |made: &Move| {
            made.action == Action::Guess || (self.risk.is_unproven && !made.is_right_click())
        };
        PossibleResults {
            could_lose: is_users_move
                || self.risk.unconfirmed.is_some()
                || sent.iter().any(is_risky),
            could_win: is_users_move
                || self.analysis.is_cleared()
                || could_win(&board, &mines, sent),
        }
    }

    /// The signs in the cells and, if `is_thorough`, in their shapes and in the game's words.
    fn signs(
        &self,
        session: &mut GameSession,
        sent: &[Move],
        is_thorough: bool,
    ) -> Result<EndSigns> {
        // A profile that has the mines of its game needs no help from shapes, which may be those of
        // anything that lies over the board.
        let classifier = session.tracker.reader.classifier.as_ref();
        let reads_mines = !session.is_unfamiliar()
            && classifier.is_some_and(|classifier| classifier.skin.knows(Tile::Of(Cell::Mine)));
        let by_shape = is_thorough && session.options.learns && !reads_mines;
        let mut signs = session.tracker.signs(sent, &self.analysis.proven_mines(), by_shape);
        if is_thorough && session.is_unfamiliar() {
            let labels = session.new_labels()?;
            signs.message =
                session.options.conventions.message(labels.iter().map(|label| label.text.as_str()));
            signs.is_interrupted = self.report.clicks > 0 && session.dialog()?.is_some();
        }
        Ok(signs)
    }

    /// Whether so few cells are left after `sent` that a game which ends there has been won.
    fn is_nearly_cleared(&self, sent: &[Move]) -> bool {
        let (board, mines) = (self.believed(), self.analysis.proven_mines());
        let is_left = |cell: &usize| {
            !mines.contains(cell) && sent.iter().all(|made| made.index(board) != *cell)
        };
        board.indices(Cell::is_closed).filter(is_left).count() * LAST_CELLS <= board.size().area()
    }

    /// The [`verdict`] on `signs`, given what the clicks of `sent` could have done.
    pub(super) fn verdict_on(&self, signs: EndSigns, sent: &[Move]) -> Option<Verdict> {
        let possible_results = self.possible_results(sent);
        let signs = EndSigns {
            is_nearly_cleared: self.is_nearly_cleared(sent),
            follows_untested_flag: self.risk.is_untested_flag,
            ..signs
        };
        let verdict = verdict(signs, possible_results);
        if verdict.is_some() {
            tracing::debug!(
                "{verdict:?} after {}: {signs:?}, {possible_results:?}",
                sent.iter().join(", ")
            );
        }
        verdict
    }

    /// Whether the game shows its mines, speaks of them or says that it is over, which a mere
    /// table would not.
    pub(super) fn has_plain_ending(
        &self,
        session: &mut GameSession,
        sent: &[Move],
    ) -> Result<bool> {
        let signs = self.signs(session, sent, true)?;
        let names_mines =
            |label: &Label| label.text.contains("mine") || label.text.contains("bomb");
        Ok(signs.shows_mines
            || signs.message.is_some()
            || session.new_labels()?.iter().any(names_mines))
    }

    /// The verdict by a message alone, for a board that looks as it should.
    pub(super) fn judge_by_message(
        &self,
        session: &mut GameSession,
        sent: &[Move],
    ) -> Result<Option<Verdict>> {
        if !session.is_unfamiliar() {
            return Ok(None);
        }
        if sent.iter().any(|made| made.is_right_click()) && session.close_menu()? {
            session.evidence.note_no_marks();
            return Ok(None);
        }
        let signs = self.signs(session, sent, true)?;
        Ok(self.verdict_on(signs, sent))
    }

    /// Called after each look at a board that shows mines, or cannot be read, or is another board.
    pub(super) fn judge_obscured(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
        check: FrameCheck,
        still: &Stillness,
        obscured: &mut ObscuredPeriod,
    ) -> Result<Option<Verdict>> {
        let (now, lasted) = (session.devices.now(), session.devices.since(obscured.began));
        if check == FrameCheck::Lost {
            let signs = EndSigns { shows_mines: true, ..self.signs(session, sent, false)? };
            // Some games show the mines after a win too, and the last safe cell may be painted later.
            let is_plain =
                signs.clicked == ClickedCells::Mine || !self.possible_results(sent).could_win;
            if is_plain || self.report.clicks == 0 || still.since_tile_change > JUDGEMENT_INTERVAL {
                return Ok(self.verdict_on(signs, sent));
            }
            return Ok(None);
        }
        if restart::answer_known_dialog(session)? {
            return Ok(None);
        }
        if now >= obscured.judge_at && (!still.awaits_learner || lasted > MOVING_OVERLAY_PATIENCE) {
            let is_thorough = lasted > JUDGEMENT_INTERVAL;
            if sent.iter().any(|made| made.is_right_click() || made.action == Action::Chord)
                && session.close_menu()?
            {
                session.evidence.note_no_marks();
                return Ok(None);
            }
            let mut signs = self.signs(session, sent, is_thorough)?;
            // Cells that are cut in the wrong place have all sorts of shapes.
            if session.tracker.may_have_moved() && !session.has_searched_since(obscured.began) {
                signs = EndSigns {
                    message: signs.message,
                    is_interrupted: signs.is_interrupted,
                    ..EndSigns::default()
                };
            }
            let is_at_rest =
                still.since_pixel_change > OVERLAY_AT_REST || lasted > MOVING_OVERLAY_PATIENCE;
            if is_thorough && is_at_rest && session.is_unfamiliar() && session.is_in_front()? {
                if self.is_taken_over_too_late(session, obscured) {
                    return Ok(Some(Verdict::Unclear));
                }
                let has_no_sign = !(signs.shows_mines || signs.is_interrupted)
                    && signs.message.is_none()
                    && signs.clicked != ClickedCells::Mine;
                // A board that has moved may obey the rules in its old grid too.
                let is_in_place = session.has_searched_since(obscured.began);
                if has_no_sign && is_in_place && self.read_anew(session) {
                    return Ok(None);
                }
                signs.is_interrupted |= self.is_interrupted(session, sent, obscured);
                // A game that has ended may draw anything in its cells.
                let may_have_ended = signs.shows_mines
                    || signs.message.is_some()
                    || signs.clicked == ClickedCells::Mine
                    || (signs.is_interrupted && self.possible_results(sent).could_win);
                if !may_have_ended {
                    self.check_glyphs_obey_rules(session)?;
                }
            }
            match self.verdict_on(signs, sent) {
                Some(Verdict::Unclear) if lasted < GIVE_UP_ON_ENDING => {}
                Some(verdict) => return Ok(Some(verdict)),
                None => {}
            }
            let may_look = session.is_unfamiliar() && session.game.certainty != Certainty::Unproven;
            if may_look
                && lasted > LOOK_UNDERNEATH
                && !std::mem::replace(&mut obscured.has_looked_underneath, true)
            {
                restart::close_dialog(session)?;
            }
            obscured.judge_at = session.devices.now() + JUDGEMENT_INTERVAL;
        }
        session.recover(obscured.began)?;
        Ok(None)
    }

    /// Returns whether the board has been given other names, by which the game goes on.
    fn read_anew(&self, session: &mut GameSession) -> bool {
        let guessed = self.risk.guess.into_iter().chain(self.risk.unconfirmed).collect_vec();
        session.options.learns && session.tracker.read_anew(&guessed)
    }

    /// Whether the bot has found the game under the overlay that it ended with.
    fn is_taken_over_too_late(&self, session: &GameSession, obscured: &ObscuredPeriod) -> bool {
        self.report.clicks == 0
            && session.window_at_start.is_none()
            && session.game.certainty == Certainty::Certain
            && session.has_searched_since(obscured.began)
    }

    /// Whether the game itself has drawn over its board, or has put a fresh one in its place. A
    /// board that has merely moved looks the same at first, so it must have been searched for.
    fn is_interrupted(
        &self,
        session: &GameSession,
        sent: &[Move],
        obscured: &ObscuredPeriod,
    ) -> bool {
        let is_sure_win = self.analysis.undecided() == 0 && !self.possible_results(sent).could_lose;
        let is_changed = session.tracker.is_overlaid(&self.analysis.proven_mines())
            || session.tracker.has_scattered_changes(sent);
        self.report.clicks > 0
            && is_changed
            && (is_sure_win || session.has_searched_since(obscured.began))
    }

    /// Fails if the board cannot be learned because its digits contradict each other.
    fn check_glyphs_obey_rules(&mut self, session: &mut GameSession) -> Result<()> {
        let is_game = |board: &Board| {
            session.game.certainty != Certainty::Unproven
                || board.count(|cell| matches!(cell, Cell::Open(1..))) >= OPENING_NUMBERS
        };
        let Some(board) = session.tracker.board_by_glyphs(Appearance::likely_digit).filter(is_game)
        else {
            return Ok(());
        };
        match solver::judge(&board) {
            Err(clash) => {
                session.game.certainty = Certainty::Certain;
                let cause = solver::with_culprits(clash, &board, false).to_string();
                Err(self.rules_broken(session, &cause))
            }
            Ok(_) => Ok(()),
        }
    }

    pub(super) fn rules_broken(&mut self, session: &GameSession, cause: &str) -> Error {
        let help = if session.reporter.wants_pictures() {
            "the last picture of the recording shows it"
        } else {
            "--record DIR keeps the picture that shows it"
        };
        let error =
            Error::new(ErrorKind::Contradiction, format!("the game broke the rules: {cause}"));
        self.stuck(StuckReason::RulesBroken, error.with_help(help))
    }

    /// Before a click that a finished game must not get, gives the game time to say that it is
    /// over. `None` if there is no such risk, or the game says nothing.
    pub(super) fn check_for_ending(
        &mut self,
        session: &mut GameSession,
    ) -> Result<Option<Progress>> {
        let is_first_try = self.pending.tries.is_empty()
            && self.pending.last_batch.iter().any(|made| !made.is_right_click());
        if !session.is_unfamiliar() || !is_first_try || session.options.dry_run {
            return Ok(None);
        }
        let (is_cleared, is_unconfirmed) =
            (self.analysis.is_cleared(), self.risk.unconfirmed.is_some());
        let would_guess =
            self.analysis.solution.safe.is_empty() || self.analysis.rests_on_assumption;
        let may_be_won = if is_cleared {
            session.behaviour().win_needs_flags
        } else {
            would_guess && self.possible_results(&[]).could_win
        };
        if !may_be_won && !is_unconfirmed {
            return Ok(None);
        }
        let changed = session.wait_on_board(WIN_MESSAGE_PATIENCE, |session, still| {
            Ok((session.seen() != session.tracker.believed() || session.dialog()?.is_some())
                .then_some(still.waited))
        })?;
        let before = self.believed().clone();
        let progress =
            if changed.is_some() { self.await_next_board(session, &[])? } else { Progress::GoesOn };
        if let Progress::Over(verdict) = progress {
            session.evidence.note_late_ending(changed.unwrap_or_default() * 5 / 4);
            return Ok(Some(Progress::Over(verdict)));
        }
        let mut signs = self.signs(session, &[], true)?;
        signs.has_flagged_the_rest =
            game_flagged_the_rest(&before, self.believed(), session.tracker.right_clicks());
        if let Some(cell) =
            self.risk.unconfirmed.filter(|&cell| session.tracker.look(cell).resembles_mine())
        {
            // No safe cell is left whose click would show that the game goes on, so the shape decides.
            signs.clicked = if is_cleared { ClickedCells::Mine } else { signs.clicked };
            tracing::debug!(
                "the guess at {} resembles a mine",
                self.believed().size().position(cell)
            );
        }
        signs.is_interrupted |=
            is_cleared && is_unconfirmed && !session.behaviour().win_needs_flags;
        Ok(self.verdict_on(signs, &[]).map(Progress::Over))
    }

    /// Whether the cell of `ignored` takes no flag either, so that the game has stopped.
    fn refuses_flag(&mut self, session: &mut GameSession, ignored: Move) -> Result<bool> {
        if session.behaviour().marks == Some(false) || self.possible_results(&[]).could_lose {
            return Ok(false);
        }
        self.pending.tries.clear();
        let flag = Move { action: Action::Flag, ..ignored };
        self.make_moves(session, &[flag])?;
        Ok(self.tries_of(flag) > 0)
    }

    /// Decides what it means that `ignored` has had no effect. `None` for a game that was over
    /// before the bot came to it, or that has not been started.
    pub(super) fn handle_ignored_click(
        &mut self,
        session: &mut GameSession,
        ignored: Move,
    ) -> Result<Option<Progress>> {
        let is_cleared = self.analysis.is_cleared();
        let is_unknown_game = session.is_unfamiliar();
        let is_only_mark =
            self.believed().count(|cell| matches!(cell, Cell::Flag | Cell::Question))
                == 1 + session.tracker.unknown_digits().len();
        // A drawing that no right click changes is no mark. Some games put one on their start cell.
        if is_unknown_game && ignored.action == Action::Unmark && is_only_mark {
            session.tracker.make_unknown_digit(ignored.index(self.believed()));
            self.pending.tries.clear();
            return self.await_next_board(session, &[]).map(Some);
        }
        // The cell may have been open all along.
        if is_unknown_game && self.read_anew(session) {
            self.pending.tries.clear();
            return self.await_next_board(session, &[]).map(Some);
        }
        if is_unknown_game && !self.pending.has_had_effect {
            return Ok(None);
        }
        if let Some(cell) = self.risk.unconfirmed {
            let guess = Move { action: Action::Guess, cell: self.believed().size().position(cell) };
            let is_mine = session.tracker.look(cell).resembles_mine();
            let clicked = if is_mine { ClickedCells::Mine } else { ClickedCells::Hidden };
            let signs = EndSigns { clicked, is_interrupted: true, ..EndSigns::default() };
            return Ok(Some(self.verdict_on(signs, &[guess]).into()));
        }
        if ignored.is_right_click() && !is_cleared && session.evidence.is_open(Question::Marks) {
            session
                .reporter
                .note("a right click marks no cell in this game, so it is played without flags")?;
            session.evidence.note_no_marks();
            self.pending.tries.clear();
            return Ok(Some(Progress::GoesOn));
        }
        if is_cleared && !session.evidence.is_open(Question::WinNeedsFlags) {
            session.reporter.note(
                "every safe cell is open and the game takes no flag, which counts as a win",
            )?;
        }
        // A game that has frozen early ignores clicks too, but is mostly closed.
        let is_mostly_open =
            self.believed().count(Cell::is_closed) * 2 <= self.believed().size().area();
        let is_early_win = is_unknown_game && !is_cleared && self.is_nearly_cleared(&[]);
        // A guess that seems to do nothing may have hit a mine that the game does not show.
        let could_lose = self.possible_results(&[ignored]).could_lose
            && !(is_early_win && self.refuses_flag(session, ignored)?);
        let signs = EndSigns {
            is_cleared,
            is_interrupted: is_mostly_open,
            takes_no_clicks: is_early_win,
            ..EndSigns::default()
        };
        let verdict = self.verdict_on(signs, &[]).filter(|_| is_cleared || !could_lose);
        if let Some(won @ Verdict::Won) = verdict {
            if is_early_win {
                session.reporter.note(
                    "the game takes no more clicks with a few safe cells left, which counts as a \
                     win; it may have laid two mines on one cell",
                )?;
            }
            session.evidence.note_win(false);
            return Ok(Some(Progress::Over(won)));
        }
        let error = abandoned(format!("the game did not react to {TRIES} tries of `{ignored}`"))
            .with_help("check that the game takes clicks, and that the profile fits it");
        Err(self.stuck(StuckReason::NoEffect, error))
    }
}
