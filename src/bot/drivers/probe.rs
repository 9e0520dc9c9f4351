//! Plays a game with the sole aim of answering the learner's open questions.

use std::time::Duration;

use super::{Choice, Driver, SolverDriver, experiments};
use crate::board::{Cell, Position};
use crate::bot::analysis::Analysis;
use crate::bot::game::{Game, Played};
use crate::bot::session::GameSession;
use crate::bot::{Chooser, GameRunner, Outcome, abandoned};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::Question;
use crate::solver::{Action, Move};

/// Until this long after the start, games are played on for the digits that have not been seen.
const FOR_DIGITS: Duration = Duration::from_secs(8);
/// Until then, they are played on for a win and for the chords.
const FOR_A_WIN: Duration = Duration::from_secs(24);
/// From then on, even a game in progress is given up to see a loss.
const LOSE_AFTER: Duration = Duration::from_secs(36);
const TIME_UP: Duration = Duration::from_secs(45);
/// Rarer digits are left for `play` to learn.
const COMMON_DIGITS: u8 = 4;
/// A game with more marks than a flag and a question mark is not followed further.
const LONGEST_MARK_CYCLE: usize = 6;

/// The driver of `calibrate`. It tries the marks and the chords, plays for a win, and then loses
/// on purpose.
pub(in crate::bot) struct Probe {
    start: Duration,
    plays_to_win: bool,
    has_lost_on_purpose: bool,
    mark_clicks: usize,
}

impl Probe {
    pub(in crate::bot) fn run(bot: &mut GameRunner) -> Result<()> {
        let start = bot.session.devices.now();
        let mut probe =
            Self { start, plays_to_win: true, has_lost_on_purpose: false, mark_clicks: 0 };
        let mut last = Self::abandoned_as_stuck(Game::take_over(&mut bot.session, &mut probe))?;
        let mut outcomes = Vec::new();
        loop {
            outcomes.extend(last.outcome());
            if let Err(error) = bot.restarter.start_new_game(&mut bot.session, last) {
                return Self::end_without_new_game(&mut bot.session, error, &outcomes);
            }
            let elapsed = bot.session.devices.since(start);
            let is_way_proven = bot.restarter.has_dealt_other_mines() || elapsed > LOSE_AFTER;
            if (probe.has_lost_on_purpose && is_way_proven) || elapsed > TIME_UP {
                bot.session.believe()?;
                bot.session.keep_profile_picture();
                return Self::check_names(&bot.session, &outcomes);
            }
            probe.plays_to_win =
                outcomes.is_empty() || Self::wants_another_win(&bot.session, elapsed);
            last = Self::abandoned_as_stuck(Game::play_new(&mut bot.session, &mut probe))?;
        }
    }

    /// One game that stops making sense is no reason to end the probe.
    fn abandoned_as_stuck(played: Result<Played>) -> Result<Played> {
        match played {
            Err(error) if error.kind() == ErrorKind::Abandoned => Ok(Played::Game(Outcome::Stuck)),
            played => played,
        }
    }

    fn wants_another_win(session: &GameSession, elapsed: Duration) -> bool {
        let has_digit = |digit| {
            session.tracker.learner.samples().iter().any(|sample| sample.cell == Cell::Open(digit))
        };
        let is_open = |question| session.evidence.is_open(question);
        (elapsed < FOR_A_WIN && (is_open(Question::WinNeedsFlags) || is_open(Question::Chord)))
            || (elapsed < FOR_DIGITS
                && !session.tracker.has_profile_tiles()
                && !(1..=COMMON_DIGITS).all(has_digit))
    }

    /// What one game has shown is still worth a profile, if its numbers are beyond doubt.
    fn end_without_new_game(
        session: &mut GameSession,
        error: Error,
        outcomes: &[Outcome],
    ) -> Result<()> {
        if error.kind() != ErrorKind::Abandoned {
            return Err(error);
        }
        if !session.calibration().is_sure {
            let message = format!(
                "the game ended too soon to learn from, and no new one could be started: {error}"
            );
            return Err(abandoned(message)
                .with_help("start one by hand and try again, or say how with --new-game"));
        }
        session.reporter.note(error.to_string())?;
        Self::check_names(session, outcomes)
    }

    /// Fails unless the games have borne the names of the tiles out.
    fn check_names(session: &GameSession, outcomes: &[Outcome]) -> Result<()> {
        let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
        // With no win, and one game in four stuck, the tiles have been misnamed.
        let is_muddled = count(Outcome::Won) == 0 && count(Outcome::Stuck) * 4 >= outcomes.len();
        if session.calibration().is_sure && !is_muddled {
            return Ok(());
        }
        let message = "the tiles could not be told apart well enough to play a game through";
        Err(Error::new(ErrorKind::Unreadable, message)
            .with_help("enlarge the game's cells, or calibrate from pictures with --labels"))
    }

    fn experiment(&mut self, session: &GameSession, analysis: &Analysis) -> Option<Vec<Move>> {
        let (board, evidence) = (&analysis.board, &session.evidence);
        if board.is_unopened() {
            // The middle is likeliest to show whether the first click always makes an opening.
            let middle = Position::new(board.width() / 2, board.height() / 2);
            return (board.get(middle) == Some(Cell::Covered))
                .then(|| vec![Move::new(Action::Guess, middle)]);
        }
        if analysis.is_cleared() {
            return None;
        }
        if evidence.is_open(Question::MarkCycle) && self.mark_clicks < LONGEST_MARK_CYCLE {
            let next = experiments::mark_cycle(analysis, session.tracker.unknown_digits())?;
            self.mark_clicks += 1;
            return Some(vec![next]);
        }
        let gives_up = !self.plays_to_win || session.devices.since(self.start) > LOSE_AFTER;
        if let Some(next) = experiments::deliberate_loss(analysis, session.behaviour().has_marks())
            .filter(|_| gives_up)
        {
            self.has_lost_on_purpose |= next.action == Action::Guess;
            return Some(vec![next]);
        }
        experiments::chord_trial(analysis)
            .filter(|_| evidence.is_open(Question::Chord) && !evidence.is_open(Question::Marks))
    }
}

impl Driver for Probe {
    fn choose(
        &mut self,
        session: &mut GameSession,
        analysis: &Analysis,
        is_live: bool,
    ) -> Result<Choice> {
        if session.devices.since(self.start) > TIME_UP && !analysis.is_cleared() {
            return Ok(Choice { moves: Vec::new(), chooser: Chooser::Probe });
        }
        match self.experiment(session, analysis) {
            Some(moves) => Ok(Choice { moves, chooser: Chooser::Probe }),
            None => SolverDriver.choose(session, analysis, is_live),
        }
    }
}
