//! Decides, look after look, what it means that the board does not show the game.

use std::time::Duration;

use super::Game;
use super::judging::JUDGEMENT_INTERVAL;
use crate::bot::session::{GameSession, Stillness};
use crate::bot::{Certainty, restart};
use crate::conventions::{ButtonKind, Message};
use crate::error::Result;
use crate::solver::Move;
use crate::tracking::ending::{ClickedCells, EndSigns, Verdict};

/// A board that cannot be read is first judged after this long, by the cells that can. Until then
/// it may be half painted.
const FIRST_JUDGEMENT: Duration = Duration::from_millis(80);
/// An overlay that has kept still this long is no step of an animation.
const OVERLAY_AT_REST: Duration = Duration::from_millis(400);
/// One that never keeps still, such as confetti, counts after this long.
const MOVING_OVERLAY_PATIENCE: Duration = Duration::from_secs(3);
/// After this long, an overlay that tells nothing is closed, to see the board under it.
const LOOK_UNDERNEATH: Duration = Duration::from_millis(1800);
/// After this long, an ending that is still unclear is reported as that, and a message is believed
/// although the clicks do not explain it.
const GIVE_UP_ON_ENDING: Duration = Duration::from_secs(5);

/// A spell in which the board does not show the game.
pub(super) struct ObscuredPeriod {
    began: Duration,
    judge_at: Duration,
    has_looked_underneath: bool,
    /// The last thing that the game has said in it.
    message: Option<Message>,
}

impl ObscuredPeriod {
    pub(super) fn since(now: Duration) -> Self {
        Self {
            began: now,
            judge_at: now + FIRST_JUDGEMENT,
            has_looked_underneath: false,
            message: None,
        }
    }
}

impl Game {
    /// Called after each look at a board that shows mines.
    pub(super) fn judge_mines(
        &self,
        session: &mut GameSession,
        sent: &[Move],
        still: &Stillness,
    ) -> Result<Option<Verdict>> {
        let signs = EndSigns { shows_mines: true, ..self.signs(session, sent, false)? };
        // Some games show the mines after a win too, and the last safe cell may be painted later.
        let is_plain =
            signs.clicked == ClickedCells::Mine || !self.possible_results(sent).could_win;
        let is_due =
            is_plain || self.report.clicks == 0 || still.since_tile_change > JUDGEMENT_INTERVAL;
        Ok(is_due.then(|| self.verdict_on(signs, sent)).flatten())
    }

    /// Called after each look at a board that cannot be read, or is another board.
    pub(super) fn judge_obscured(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
        still: &Stillness,
        obscured: &mut ObscuredPeriod,
    ) -> Result<Option<Verdict>> {
        let (now, lasted) = (session.devices.now(), session.devices.since(obscured.began));
        if restart::answer_known_dialog(session)? {
            return Ok(None);
        }
        if now >= obscured.judge_at && (!still.awaits_learner || lasted > MOVING_OVERLAY_PATIENCE) {
            let is_thorough = lasted > JUDGEMENT_INTERVAL;
            if session.close_context_menu(self.analysis.is_cleared())? {
                return Ok(None);
            }
            let mut signs = self.trusted_signs(session, sent, is_thorough, obscured)?;
            // Closing a message may deal the next board. That message has ended this game, then.
            signs.message =
                signs.message.or(obscured.message.filter(|_| session.seen().is_unopened()));
            obscured.message = signs.message.or(obscured.message);
            let is_at_rest =
                still.since_pixel_change > OVERLAY_AT_REST || lasted > MOVING_OVERLAY_PATIENCE;
            if is_thorough && is_at_rest && session.is_unfamiliar() && session.is_in_front()? {
                if self.is_taken_over_too_late(session, obscured) {
                    return Ok(Some(Verdict::Unclear));
                }
                if self.has_changed_before_first_click(session, still)? {
                    session.forget_skin();
                    return Ok(Some(Verdict::Unclear));
                }
                let Some(at_rest) = self.signs_at_rest(session, sent, signs, still, obscured)?
                else {
                    return Ok(None);
                };
                signs = at_rest;
            }
            signs.has_stayed = lasted >= GIVE_UP_ON_ENDING && self.report.clicks > 0;
            match self.verdict_on(signs, sent) {
                Some(Verdict::Unclear) if lasted < GIVE_UP_ON_ENDING => {}
                Some(verdict) => return Ok(Some(verdict)),
                None => {}
            }
            let may_look = session.is_unfamiliar() && session.game.certainty > Certainty::Possible;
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

    /// [`Game::signs`], without those in the cells if the board may not be where it was. Cells that
    /// are cut in the wrong place have all sorts of shapes.
    fn trusted_signs(
        &self,
        session: &mut GameSession,
        sent: &[Move],
        is_thorough: bool,
        obscured: &ObscuredPeriod,
    ) -> Result<EndSigns> {
        let signs = self.signs(session, sent, is_thorough)?;
        let shows_mines_without_risk = signs.shows_mines && !self.possible_results(sent).could_lose;
        let is_out_of_place = (session.tracker.may_have_moved()
            && !session.has_searched_since(obscured.began))
            || (shows_mines_without_risk
                && (self.has_just_set_trial_flag() || session.is_miscut()?));
        let EndSigns { message, is_interrupted, .. } = signs;
        let outside_cells = EndSigns { message, is_interrupted, ..EndSigns::default() };
        Ok(if is_out_of_place { outside_cells } else { signs })
    }

    /// `signs` with what else an unfamiliar game shows by keeping still. `None` if its board has been
    /// read anew instead, and an error if its numbers break the rules.
    fn signs_at_rest(
        &mut self,
        session: &mut GameSession,
        sent: &[Move],
        mut signs: EndSigns,
        still: &Stillness,
        obscured: &ObscuredPeriod,
    ) -> Result<Option<EndSigns>> {
        let shows_ending =
            signs.shows_mines || signs.message.is_some() || signs.clicked == ClickedCells::Mine;
        // A board that has moved may obey the rules in its old grid too.
        let is_in_place = session.has_searched_since(obscured.began);
        if !shows_ending && !signs.is_interrupted && is_in_place && self.read_anew(session) {
            return Ok(None);
        }
        signs.is_interrupted |= self.is_interrupted(session, sent, obscured)?;
        // A game that has ended may draw anything in its cells.
        let may_have_ended =
            shows_ending || (signs.is_interrupted && self.possible_results(sent).could_win);
        // An opening that is still being drawn lacks some of its numbers.
        if !may_have_ended && still.since_pixel_change > OVERLAY_AT_REST {
            self.check_glyphs_obey_rules(session)?;
        }
        Ok(Some(signs))
    }

    /// Whether the bot has found the game under the overlay that it ended with.
    fn is_taken_over_too_late(&self, session: &GameSession, obscured: &ObscuredPeriod) -> bool {
        self.report.clicks == 0
            && session.window_at_start.is_none()
            && session.game.certainty == Certainty::Certain
            && session.has_searched_since(obscured.began)
    }

    /// Whether the fresh board that was believed has become another fresh one unasked, as one does that
    /// fades or grows into its place. Its tiles must then be learned anew.
    fn has_changed_before_first_click(
        &self,
        session: &mut GameSession,
        still: &Stillness,
    ) -> Result<bool> {
        Ok(self.report.clicks == 0
            && !self.risk.is_unproven
            && still.since_pixel_change > LOOK_UNDERNEATH
            && session.may_learn_skin()
            && session.tracker.may_be_fresh_in_other_skin()
            && session.dialog()?.is_none()
            && session.is_grid_in_place()?)
    }

    /// Whether the game itself has drawn over its board, or has put a fresh one in its place. A
    /// board that has merely moved looks the same at first, so it must have been searched for.
    fn is_interrupted(
        &self,
        session: &mut GameSession,
        sent: &[Move],
        obscured: &ObscuredPeriod,
    ) -> Result<bool> {
        let could_lose = self.possible_results(sent).could_lose;
        let is_sure_win = self.analysis.undecided() == 0 && !could_lose;
        let is_changed = session.tracker.is_overlaid(&self.analysis.proven_mines())
            || session.tracker.has_changed_all_closed_cells()
            || session.tracker.has_scattered_changes(sent);
        Ok(self.report.clicks > 0
            && is_changed
            && (is_sure_win || session.has_searched_since(obscured.began))
            && !(could_lose && Self::may_only_have_moved(session)?))
    }

    /// Whether a cursor, or rows and columns that have moved, may be all that has changed. An overlay in
    /// the colour of the covered cells looks like such rows, but they bring no button for a new game.
    fn may_only_have_moved(session: &mut GameSession) -> Result<bool> {
        let conventions = &session.options.conventions;
        let starts_game = |line: &String| {
            matches!(conventions.button(line), Some((ButtonKind::NewGame | ButtonKind::Start, ..)))
        };
        Ok(session.tracker.may_show_moved_cursor()
            || (session.is_miscut()? && !session.new_lines()?.iter().any(starts_game)))
    }
}
