//! Sending a batch of moves.

use std::time::Duration;

use super::Game;
use crate::board::{Board, Cell};
use crate::bot::devices::Delivery;
use crate::bot::session::GameSession;
use crate::bot::{Certainty, restart};
use crate::error::Result;
use crate::learning::{Question, SLOW_CLICK_MS};
use crate::solver::{Action, Move};

/// With no total, a game may be won while this many cells are undecided, if all of them are mines.
const FEW_UNDECIDED: usize = 12;

/// Whether `next`, planned on `believed`, should be sent now that the screen shows `seen`.
fn is_still_needed(next: Move, believed: &Board, seen: &Board) -> bool {
    let cell = next.index(seen);
    if next.action != Action::Chord {
        return seen.at(cell) == believed.at(cell);
    }
    let around =
        |wanted| seen.size().neighbours(cell).filter(|&other| seen.at(other) == wanted).count();
    seen.at(cell) == Cell::Open(around(Cell::Flag) as u8) && around(Cell::Covered) > 0
}

pub(super) fn has_worked(made: Move, believed: &Board, seen: &Board) -> bool {
    let cell = made.index(seen);
    match made.action {
        Action::Chord => seen.size().neighbours(cell).all(|other| seen.at(other) != Cell::Covered),
        _ => seen.at(cell) != believed.at(cell),
    }
}

impl Game {
    /// Whether the game may be won before a batch ends, so that a dialog would get the rest.
    fn may_be_cut_short(&self, session: &GameSession) -> bool {
        let allowed = if self.total.total.certain().is_some() { 0 } else { FEW_UNDECIDED };
        session.behaviour().may_interrupt() && self.analysis.undecided() <= allowed
    }

    /// Whether `made` opens a cell with no proven mine beside it. Only such a cell can open others.
    fn may_make_opening(&self, made: Move) -> bool {
        let size = self.believed().size();
        let mut around = size.neighbours(made.index(self.believed())).map(|at| size.position(at));
        made.opens_its_cell()
            && around.all(|at| !self.analysis.solution.certain_mines.contains(&at))
    }

    /// The first of `moves`, as many as can be sent before the board must be looked at again.
    pub(super) fn batch(&self, session: &GameSession, mut moves: Vec<Move>) -> Vec<Move> {
        if self.opens_marked_cells {
            for next in &mut moves {
                *next = self.open_despite_mark(*next).unwrap_or(*next);
            }
        }
        moves.retain(|next| !self.pending.in_flight.contains(next));
        if let Some(open) = moves.first().and_then(|&first| self.open_in_place_of(session, first)) {
            return vec![open];
        }
        let is_cut_short = self.may_be_cut_short(session);
        let is_last = |next: &Move| match next.action {
            _ if session.options.one_step => true,
            // The first right click may open a menu, and the next would choose from it.
            Action::Flag | Action::Unmark => session.evidence.is_open(Question::Marks),
            Action::Chord => is_cut_short,
            // An opening may win the game before its turn.
            Action::Open | Action::Guess => is_cut_short && self.may_make_opening(*next),
        };
        moves.truncate(moves.iter().position(is_last).map_or(usize::MAX, |last| last + 1));
        if self.should_try_quick_click(session, &moves) {
            moves.truncate(1);
        }
        moves
    }

    /// Whether to try the first move as a quick click. A game that asks for the pointer a frame
    /// later misses it, so it must be a move without risk that no other click follows.
    pub(super) fn should_try_quick_click(&self, session: &GameSession, moves: &[Move]) -> bool {
        session.evidence.is_open(Question::QuickClicks)
            && session.game.certainty != Certainty::Unproven
            && self.risk.unconfirmed.is_none()
            && session.tracker.survived_mines().is_empty()
            && (self.is_from_start || self.pending.has_had_effect)
            && moves.first().is_some_and(|first| {
                first.action == Action::Open
                    || (first.action == Action::Flag && !session.evidence.is_open(Question::Marks))
            })
    }

    /// How long the pointer rests around a click. A click that had no effect is tried more slowly.
    pub(super) fn pace(&self, session: &GameSession, next: Move) -> Duration {
        let retry =
            if session.is_unfamiliar() { self.tries_of(next) as u16 * SLOW_CLICK_MS } else { 0 };
        Duration::from_millis(session.behaviour().click_ms.max(retry).into())
    }

    /// Sends those of `moves` that are still due when their turn comes, and returns them.
    /// It stops early if the board or its window is no longer as believed.
    ///
    /// Cells whose numbers are known beforehand go last, and only until the game has painted the
    /// others. They fill the time in which the bot would otherwise wait.
    pub(super) fn send(
        &mut self,
        session: &mut GameSession,
        moves: &[Move],
        is_quick: bool,
    ) -> Result<Vec<Move>> {
        let mut sent: Vec<Move> = Vec::new();
        let may_reorder = !self.may_be_cut_short(session)
            && moves.iter().all(|next| next.action != Action::Chord);
        let (filler, telling): (Vec<Move>, Vec<Move>) =
            moves.iter().partition(|&&next| may_reorder && self.analysis.reveals_nothing_new(next));
        for (nth, &next) in telling.iter().chain(&filler).enumerate() {
            let is_slow_to_read = session.is_unfamiliar();
            if nth > telling.len()
                && !telling.is_empty()
                && !is_slow_to_read
                && self.unpainted(&telling, session.seen()).is_empty()
            {
                break;
            }
            if !session.options.delay.is_zero() {
                session.devices.pause(session.options.delay)?;
            }
            // An opening may take in the next cell, and nobody knows what an unfamiliar game makes
            // of a click on an opened one. Some open all its neighbours, mines too.
            // Where cells shift, any click may move the next one.
            let may_change_next = |&&made: &&Move| {
                session.has_shifting_cells
                    || (session.is_unfamiliar()
                        && session.makes_openings()
                        && self.may_make_opening(made))
            };
            if let Some(made) = sent.last().filter(may_change_next) {
                session.wait_for_paint(made.index(self.believed()))?;
            }
            if !session.is_safe_to_click(next, &sent)? {
                break;
            }
            if !is_still_needed(next, self.believed(), session.seen()) {
                continue;
            }

            let pace = self.pace(session, next);
            let delivery = if is_quick {
                session.click_cell_at_once(next)?
            } else {
                session.click_cell(next, pace)?
            };
            if delivery == Delivery::Withheld {
                if !restart::answer_known_dialog(session)? {
                    session.wait_while_blocked()?;
                }
                break;
            }
            let (cell, started) =
                (next.index(self.believed()), session.input_history.first_click_at);
            self.report.seconds =
                started.map_or(0.0, |start| session.devices.since(start).as_secs_f64());
            self.report.clicks += 1;
            *self.pending.tries.entry(cell).or_default() += 1;
            self.risk.guess = (next.action == Action::Guess).then_some(cell);
            self.risk.is_unproven = self.analysis.rests_on_assumption;
            self.risk.is_untested_flag = next.action == Action::Flag
                && session.evidence.is_open(Question::Marks)
                && !self.analysis.solution.safe.contains(&next.cell);
            sent.push(next);
            if next.is_right_click() {
                session.close_expected_menu()?;
            }
            session.rest_after_click(cell, pace)?;
        }
        Ok(sent)
    }
}
