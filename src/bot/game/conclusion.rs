//! Learns what the end of a game teaches, and completes its report.

use itertools::Itertools;

use super::Game;
use crate::board::{Board, Cell, Setup};
use crate::bot::analysis::Total;
use crate::bot::session::GameSession;
use crate::bot::{Chooser, Outcome, StuckReason};
use crate::conventions::Message;
use crate::error::Result;
use crate::game::Layout;
use crate::solver::{Action, Move};
use crate::tracking::ending::Verdict;

impl Game {
    /// Learns what the end of the game teaches, and completes the report.
    pub(super) fn conclude(
        &mut self,
        session: &mut GameSession,
        verdict: Verdict,
    ) -> Result<Outcome> {
        self.risk.has_hit_mine |= self.has_opened_proven_mine(session);
        let verdict = match verdict {
            Verdict::Won
                if self.risk.has_hit_mine
                    && (Self::announces_win(session)?
                        || self.has_ended_with_clearing(session)?) =>
            {
                Verdict::Won
            }
            _ if self.risk.has_hit_mine => Verdict::Lost,
            Verdict::Unclear => self.judge_by_earlier_games(session)?,
            Verdict::Won | Verdict::Lost => verdict,
        };
        session.has_won_last_game = verdict == Verdict::Won;
        let seen = session.seen().clone();
        if seen.is_lost() && session.tracker.unread().next().is_none() {
            Self::report_board(session, &seen, Chooser::Solver, &[])?;
        } else if session.is_unfamiliar() {
            session.keep_picture(&format!("ending-{verdict:?}").to_lowercase())?;
        }
        match verdict {
            Verdict::Won => self.conclude_win(session),
            Verdict::Lost => self.conclude_loss(session),
            Verdict::Unclear => {
                self.report.reason = Some(StuckReason::UnclearEnding);
                Ok(Outcome::Stuck)
            }
        }
    }

    /// Whether the numbers have proven a mine in a cell that a guess has changed. A game that takes further
    /// clicks after its loss has passed for one in play until now.
    fn has_opened_proven_mine(&self, session: &GameSession) -> bool {
        let (mines, survived) = (self.analysis.proven_mines(), session.tracker.survived_mines());
        !self.analysis.rests_on_assumption
            && self.odd_guesses.iter().any(|cell| mines.contains(cell) && !survived.contains(cell))
    }

    /// The verdict on an ending that tells nothing by itself. The game's earlier endings may have shown
    /// that a win needs flags, that one result is announced, or that the assumed total is right.
    fn judge_by_earlier_games(&self, session: &mut GameSession) -> Result<Verdict> {
        if Self::announces_win(session)? || session.read_message_on_cells()? == Some(Message::Won) {
            return Ok(Verdict::Won);
        }
        let sent = self.unpainted_clicks();
        let board = session.tracker.with_survived_mines_flagged(self.believed());
        let is_unflagged = |mine| board.at(mine) != Cell::Flag;
        let lacks_flags = session.evidence.has_seen_win_wait_for_flags()
            && self.analysis.proven_mines().into_iter().any(is_unflagged)
            && !sent.iter().any(|made| made.is_right_click());
        let mut verdict =
            lacks_flags.then_some(Verdict::Lost).or(session.announcements.silent_result());
        if verdict.is_none() && self.has_won_by_known_total(session, &sent)? {
            verdict = Some(Verdict::Won);
        }
        tracing::debug!("by the game's earlier endings, this one is {verdict:?}");
        let could_lose = self.possible_results(&sent).could_lose;
        Ok(verdict.filter(|&it| it == Verdict::Won || could_lose).unwrap_or(Verdict::Unclear))
    }

    /// Whether `sent` can have won and risked only a total that has always been right in this game,
    /// and nothing shows that is usual for a loss.
    fn has_won_by_known_total(&self, session: &mut GameSession, sent: &[Move]) -> Result<bool> {
        let size = self.believed().size();
        let is_known = |mines: usize| {
            session.evidence.has_always_won_with(Setup { size, mines })
                && !session.wrong_totals.contains(&Setup { size, mines })
        };
        let is_likely = self.analysis.rests_on_assumption
            && self.believed().mines().is_some_and(is_known)
            && self.risks_only_total(sent)
            && self.possible_results(sent).could_win;
        Ok(is_likely
            && !self.signs(session, sent, true)?.shows_mines
            && !session.announcements.suggests_loss())
    }

    /// Notes whether the game has waited for flags, if the clicks show that. A game that was taken
    /// over may have flags from anyone.
    fn note_flags_needed(&self, session: &mut GameSession) {
        let (size, last) = (self.believed().size(), &self.pending.last_batch);
        let is_flagged = |mine: usize| {
            session.tracker.right_clicks().iter().any(|made| made.cell == size.position(mine))
                || (!self.is_from_start && self.believed().at(mine) == Cell::Flag)
        };
        if !self.analysis.proven_mines().into_iter().all(is_flagged) {
            session.evidence.note_win(false);
        } else if !last.is_empty() && last.iter().all(|made| made.is_right_click()) {
            session.evidence.note_win(true);
        }
    }

    fn conclude_win(&mut self, session: &mut GameSession) -> Result<Outcome> {
        if session.tracker.survived_mines().is_empty() {
            self.note_flags_needed(session);
        }
        // A flag that opens a menu is slow, and is worth its time only if the game then declares the win.
        let has_slow_flags = session.evidence.expects_menu() && session.behaviour().win_needs_flags;
        if has_slow_flags && session.is_unfamiliar() && !Self::announces_win(session)? {
            session.evidence.note_no_marks();
        }
        if let Some(mines) = self.mines_of_win(session) {
            let size = self.believed().size();
            session.evidence.note_total(Setup { size, mines: mines.len() });
            self.report.three_bv =
                self.is_from_start.then(|| Layout::new(size, &mines).three_bv(size));
        }
        Ok(Outcome::Won)
    }

    /// Where the mines of a won game are, unless an overlay hid cells that were still undecided.
    fn mines_of_win(&self, session: &GameSession) -> Option<Vec<usize>> {
        let is_whole =
            |board: &Board| session.tracker.unread().next().is_none() && !board.is_unopened();
        if self.analysis.undecided() == 0 && !self.analysis.rests_on_assumption {
            Some(self.analysis.proven_mines())
        } else {
            let seen = Some(session.seen())
                .filter(|seen| is_whole(seen) && session.tracker.unknown_digits().is_empty())?;
            let is_painted = self
                .pending
                .last_batch
                .iter()
                .all(|made| !made.opens_its_cell() || seen.at(made.index(seen)).is_open());
            is_painted.then(|| seen.indices(|cell| !cell.is_open()).collect())
        }
    }

    fn conclude_loss(&mut self, session: &mut GameSession) -> Result<Outcome> {
        if self.risk.is_untested_flag && self.risk.unconfirmed.is_none() && !self.risk.has_hit_mine
        {
            session
                .reporter
                .note("a right click opens a cell in this game, so it is played without flags")?;
            session.evidence.note_no_marks();
            return Ok(Outcome::Lost);
        }
        // An earlier guess whose look is in doubt is the fatal one only if the last shows no mine.
        let is_hit = |cell: &usize| {
            let guess = Move::new(Action::Guess, self.believed().size().position(*cell));
            session.tracker.hit_among(&[guess], &self.analysis.proven_mines()).is_some()
                || session.tracker.look(*cell).resembles_mine()
        };
        let last = self.risk.guess.filter(|_| self.risk.unconfirmed.is_some()).filter(is_hit);
        let guessed = last.or(self.risk.unconfirmed).or(self.risk.guess);
        self.report.lost_on_guess =
            guessed.is_some() || self.risk.is_unproven || self.risk.has_hit_mine;
        if let Some(fatal) = guessed.filter(|_| session.options.learns) {
            let is_flagged = |&cell: &usize| self.believed().at(cell) == Cell::Flag;
            let wrong_flag = self.analysis.proven_safe().into_iter().find(is_flagged);
            if session.tracker.unread().next().is_some() || self.risk.unconfirmed.is_some() {
                session.tracker.learn_loss(fatal, &self.analysis.proven_mines(), wrong_flag);
            }
        }
        if self.analysis.rests_on_assumption && guessed.is_none() {
            self.total.note_wrong(session);
        }
        if self.report.lost_on_guess {
            return Ok(Outcome::Lost);
        }
        // The cell was proven safe. Either a number was misread, or the total or the game is wrong.
        let unaided = Total::Unknown.analyse(
            self.believed(),
            &session.options.for_solver(session.behaviour()),
            &session.options.patterns,
        )?;
        let opened = self
            .pending
            .last_batch
            .iter()
            .filter(|made| made.opens_its_cell())
            .map(|made| made.cell)
            .collect_vec();
        if opened.is_empty() || opened.iter().any(|cell| !unaided.solution.safe.contains(cell)) {
            return Ok(Outcome::Lost);
        }
        if !session.tracker.has_sure_digits() && session.options.learns {
            Self::learn_anew(session)?;
            return Ok(Outcome::Lost);
        }
        let mines =
            session.tracker.hit_among(&self.pending.last_batch, &self.analysis.proven_mines());
        let cause = match mines.map_or(opened, |cell| vec![self.believed().size().position(cell)])[..]
        {
            [only] => {
                let size = self.believed().size();
                let numbers = size
                    .neighbours(only.row * size.width + only.column)
                    .filter(|&cell| self.believed().at(cell).is_open());
                let numbers = numbers.map(|cell| size.position(cell)).join(" and ");
                format!(
                    "the cell at {only} held a mine, although the numbers prove it safe (those beside it are at {numbers})"
                )
            }
            ref several => format!(
                "one of the cells at {} held a mine, although the numbers prove them safe",
                several.iter().format(" and ")
            ),
        };
        Err(self.rules_broken(session, &cause))
    }
}
