//! The one game loop, from the first look at a board to its report.

mod batches;
mod broken_rules;
mod conclusion;
mod first_click;
mod ignored_clicks;
mod judging;
mod lives;
mod obscured;
mod sending;
mod total;
mod trial_flag;
mod waiting;

use std::collections::HashMap;

use itertools::Itertools;

use super::analysis::{Analysis, exclude_cells};
use super::drivers::{Choice, Driver};
use super::session::{BOARD_PATIENCE, GameSession};
use super::{Chooser, Decision, Event, GameReport, Outcome, StuckReason, UserRequest, abandoned};
use crate::board::{Board, Cell, Position};
use crate::error::{Error, ErrorKind, Result};
use crate::learning::Question;
use crate::profile::FirstClick;
use crate::solver::{Action, Move};
use crate::tracking::ending::{EndSigns, Verdict};
pub(super) use lives::LivesEvidence;
use total::TotalFinder;
pub(super) use waiting::STEADY;

/// A click that has no effect is tried this often.
const TRIES: u32 = 4;

/// What came of a try at playing the board on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Played {
    Game(Outcome),
    /// It was over before the bot's first click.
    WasOver,
    /// The trial of a right click has left it unplayable.
    Spoiled,
    /// The board was fresh and took no click, so it may be waiting for a start button.
    IgnoredFirstClick,
}

impl Played {
    pub(super) fn outcome(self) -> Option<Outcome> {
        if let Self::Game(outcome) = self { Some(outcome) } else { None }
    }
}

/// What waiting for the screen came to.
enum Progress {
    /// The game goes on, and [`Game::analysis`] is of its new board.
    GoesOn,
    Over(Verdict),
}

impl From<Option<Verdict>> for Progress {
    fn from(verdict: Option<Verdict>) -> Self {
        verdict.map_or(Self::GoesOn, Self::Over)
    }
}

/// What the bot has risked with its last clicks.
#[derive(Clone, Default)]
struct Risk {
    /// The last cell that was opened without proof, unless certain moves came after it.
    guess: Option<usize>,
    /// Whether the last move was the user's, or rested on an assumed total.
    is_unproven: bool,
    /// Whether the last click was a flag on a possible mine, in a game that has never been seen to take one.
    is_untested_flag: bool,
    /// A guessed cell that shows something new, other than a plain digit on a usual ground. It may
    /// be a mine in a game that shows no other, until the game takes a further click.
    unconfirmed: Option<usize>,
    /// The guess that made the last change to the board. Its mine may have been read as a digit.
    last_shown_guess: Option<usize>,
    /// Whether a guess has hit a mine, in a game that has gone on and is not known to give several
    /// lives. It may have no ending.
    has_hit_mine: bool,
}

/// The clicks of one game that have not shown their effect yet.
#[derive(Clone, Default)]
struct Pending {
    /// By cell, the clicks sent since the board last changed.
    tries: HashMap<usize, u32>,
    /// Batches of clicks since the board last gained an opened cell, or more flags than it ever had.
    idle_batches: usize,
    most_flags: usize,
    /// Safe cells that were clicked, and not waited for because there were more to click.
    in_flight: Vec<Move>,
    /// The batch that was last waited for, after the earlier clicks that have still not shown.
    last_batch: Vec<Move>,
    /// Left clicks that had no effect while others of their batch had one.
    missed: Vec<Move>,
    /// Whether any click of this game has shown an effect.
    has_had_effect: bool,
}

/// One game in play. It asks a [`Driver`] for moves, sends them through the session, and waits for
/// the board that follows, until the game has a verdict.
pub(super) struct Game {
    analysis: Analysis,
    total: TotalFinder,
    report: GameReport,
    risk: Risk,
    pending: Pending,
    is_from_start: bool,
    /// What [`GameSession::makes_openings`] said when the board was last believed.
    makes_openings: bool,
    /// The safe cell on which a right click has been tried.
    trial_flag: Option<Position>,
    /// Every guessed cell that has shown something other than a plain number.
    odd_guesses: Vec<usize>,
    /// Whether a left click has opened a cell whose mark did not come off.
    opens_marked_cells: bool,
}

impl Game {
    /// A game of which nothing is believed yet but the board's size.
    fn new(session: &mut GameSession) -> Result<Self> {
        let size = session.seen().size();
        if let Some(mines) = session.options.mines.filter(|&mines| mines >= size.area()) {
            return Err(Error::bad_input(format!(
                "--mines {mines} leaves no safe cell on this {size} board"
            )));
        }
        session.tracker.begin_game();
        session.announcements.end_game(std::mem::take(&mut session.has_won_last_game));
        (session.window_at_start, session.input_history.first_click_at) = (None, None);
        session.input_history.dialog_answers = 0;
        let total = TotalFinder::new(session.options.mines);
        Ok(Self {
            analysis: total.analyse(session, &Board::covered(size, None))?,
            total,
            report: GameReport {
                outcome: Outcome::Stuck,
                reason: None,
                columns: size.width,
                rows: size.height,
                seconds: 0.0,
                clicks: 0,
                guesses: 0,
                lost_on_guess: false,
                three_bv: None,
            },
            risk: Risk::default(),
            pending: Pending::default(),
            is_from_start: true,
            makes_openings: session.makes_openings(),
            trial_flag: None,
            odd_guesses: Vec::new(),
            opens_marked_cells: false,
        })
    }

    /// Plays the game that is on the screen.
    pub(super) fn take_over(session: &mut GameSession, driver: &mut dyn Driver) -> Result<Played> {
        session.reporter.tell(&Event::Found(&session.game))?;
        let behaviour = session.behaviour();
        if behaviour.scrolls && behaviour.usual_mines(session.seen().size()).is_none() {
            session.reporter.note("this game scrolls a large board, and the bot cannot know that it sees all of this one")?;
        }
        let mut game = Self::new(session)?;
        if let Progress::Over(_) = game.await_next_board(session, &[])? {
            return Ok(Played::WasOver);
        }
        game.is_from_start = game.believed().is_unopened();
        let board = game.believed();
        let is_all_flagged = board.count(Cell::is_closed) == board.count(|cell| cell == Cell::Flag);
        let needs_flags = session.evidence.has_seen_win_wait_for_flags();
        let is_cleared = game.analysis.is_cleared() && (is_all_flagged || !needs_flags);
        if is_cleared || (is_all_flagged && game.possible_results(&[]).could_win) {
            return Ok(Played::WasOver);
        }
        game.play(session, driver)
    }

    /// Plays a game that has just been started.
    pub(super) fn play_new(session: &mut GameSession, driver: &mut dyn Driver) -> Result<Played> {
        let mut game = Self::new(session)?;
        if let Progress::Over(_) = game.await_next_board(session, &[])? {
            return Ok(Played::WasOver);
        }
        if !game.believed().is_all_covered() && Self::was_read_in_wrong_place(session)? {
            session.forget_skin();
            return Ok(Played::WasOver);
        }
        if !game.believed().is_unopened() {
            session.evidence.note_opens_itself();
        }
        game.play(session, driver)
    }

    /// Whether the page has pushed the new board away since it was seen to be fresh. The scraps of
    /// tiles in its old place may pass for an opening or for marks.
    fn was_read_in_wrong_place(session: &mut GameSession) -> Result<bool> {
        if session.tracker.has_profile_tiles() || !session.may_learn_skin() {
            return Ok(false);
        }
        let grid = session.tracker.grid().clone();
        session.relocate_at_same_size()?;
        let distance = session.tracker.grid().bounds().corner().distance(grid.bounds().corner());
        Ok(distance as f32 > grid.pitch() / 4.0)
    }

    /// The dry run for a game that is over: the moves that would begin the next one.
    pub(super) fn plan_on_fresh_board(
        session: &mut GameSession,
        driver: &mut dyn Driver,
    ) -> Result<()> {
        session.reporter.note("the game is over, so a new one would be started first")?;
        Self::new(session)?.play(session, driver).map(drop)
    }

    fn believed(&self) -> &Board {
        &self.analysis.board
    }

    /// Plays to the end, and reports the game. One that took no click or was spoiled is not reported.
    fn play(mut self, session: &mut GameSession, driver: &mut dyn Driver) -> Result<Played> {
        let outcome = self.play_to_end(session, driver);
        self.report.outcome = match &outcome {
            Ok(Played::Game(outcome)) => *outcome,
            Ok(_) => return outcome,
            Err(error) if error.kind() == ErrorKind::Stopped => Outcome::Stopped,
            // A grid that has turned out to be no game is not reported as one.
            Err(error) if error.kind() == ErrorKind::NoBoard => {
                session.keep_picture("no-game")?;
                return outcome;
            }
            Err(error) if self.is_spoiled_by_trial(session, error) => {
                return Self::give_up_spoiled(session, error);
            }
            Err(error) => {
                let last = self.pending.last_batch.iter().join(", ");
                tracing::debug!("giving up: {error}; after [{last}] on\n{}", self.believed());
                // The picture only helps to explain the error, which is the one to report.
                let _ = session.keep_picture("failure");
                Outcome::Stuck
            }
        };
        let is_stuck = self.report.outcome == Outcome::Stuck;
        self.report.reason = is_stuck.then(|| self.report.reason.unwrap_or(StuckReason::Other));
        let reported = session.reporter.tell(&Event::GameOver(&self.report));
        outcome.and_then(|outcome| reported.map(|()| outcome))
    }

    /// Gives `error` back, having noted why the game is stuck.
    fn stuck(&mut self, reason: StuckReason, error: Error) -> Error {
        self.report.reason = Some(reason);
        error
    }

    fn play_to_end(
        &mut self,
        session: &mut GameSession,
        driver: &mut dyn Driver,
    ) -> Result<Played> {
        let mut clicked_at = session.devices.now();
        loop {
            let size = self.believed().size();
            exclude_cells(&mut self.analysis.solution, size, session.tracker.unknown_digits());
            self.avoid_fatal_first_click(session);
            if let Some(progress) = self.check_for_ending(session)? {
                match progress {
                    Progress::GoesOn => continue,
                    Progress::Over(verdict) => {
                        return self.finish(session, verdict);
                    }
                }
            }
            let is_live = self.pending.has_had_effect && self.risk.unconfirmed.is_none();
            let choice = driver
                .choose(session, &self.analysis, is_live)
                .map_err(|error| self.stuck(StuckReason::Strategy, error))?;
            self.report_decision(session, &choice)?;
            self.note_trial_flag(session, &choice);
            if session.options.dry_run || (choice.moves.is_empty() && !self.analysis.is_cleared()) {
                return Ok(Played::Game(Outcome::Stopped));
            }
            let moves = self.batch(session, choice.moves);
            let Some(&first) = moves.first() else {
                let signs =
                    EndSigns { is_cleared: self.analysis.is_cleared(), ..EndSigns::default() };
                if let Some(verdict) = self.verdict_on(signs, &[]) {
                    return self.finish(session, verdict);
                }
                // The driver has named only clicks that are on their way already.
                let awaited = std::mem::take(&mut self.pending.in_flight);
                match self.await_next_board(session, &awaited)? {
                    Progress::GoesOn => continue,
                    Progress::Over(verdict) => {
                        return self.finish(session, verdict);
                    }
                }
            };
            let clicks_before = self.report.clicks;
            let progress = if let Some(&ignored) =
                moves.iter().find(|&&next| self.has_had_its_tries(session, next))
            {
                match self.handle_ignored_click(session, ignored)? {
                    Some(progress) => progress,
                    None if self.believed().is_unopened() => return Ok(Played::IgnoredFirstClick),
                    None => return Ok(Played::WasOver),
                }
            } else if self.is_guess(session, first) && !session.options.may_guess {
                if !session.reporter.ask(UserRequest::OpenACell(first)) {
                    self.report.reason = Some(StuckReason::NeedsGuess);
                    return Ok(Played::Game(Outcome::Stuck));
                }
                let progress = self.wait_for_user(session)?;
                clicked_at = session.devices.now();
                progress
            } else if driver.plays_on_after_lost_life() {
                self.make_moves_with_lives(session, &moves)?
            } else {
                self.make_moves(session, &moves)?
            };
            if let Progress::Over(verdict) = progress {
                return self.finish(session, verdict);
            }
            if self.report.clicks > clicks_before {
                clicked_at = session.devices.now();
            } else if session.devices.since(clicked_at) > 2 * BOARD_PATIENCE {
                let error = abandoned("the board keeps changing, so no click is safe");
                return Err(self.stuck(StuckReason::Unreadable, error));
            }
            let has_opened = self.pending.last_batch.iter().any(|made| made.opens_its_cell());
            if session.options.one_step && has_opened && !self.analysis.is_cleared() {
                return Ok(Played::Game(Outcome::Stopped));
            }
        }
    }

    /// A game in which nobody has made a move has no result, whatever its board shows.
    fn finish(&mut self, session: &mut GameSession, verdict: Verdict) -> Result<Played> {
        if self.report.clicks == 0 && !self.risk.is_unproven {
            return Ok(Played::WasOver);
        }
        self.conclude(session, verdict).map(Played::Game)
    }

    /// Whether `next` may hit a mine, which a first click does until it is known to be protected.
    fn is_guess(&self, session: &GameSession, next: Move) -> bool {
        let is_protected = self.believed().is_unopened()
            && (session.behaviour().first_click != FirstClick::Unprotected
                || session.options.rule.is_some());
        next.action == Action::Guess && !is_protected
    }

    /// The last clicks whose effect the believed board does not show. A message may stop a game
    /// before it paints them, so they count when its end is judged.
    fn unpainted_clicks(&self) -> Vec<Move> {
        let is_unshown = |made: &Move| {
            self.tries_of(*made) > 0
                || (made.opens_its_cell() && self.believed().get(made.cell) == Some(Cell::Covered))
        };
        self.pending.last_batch.iter().copied().filter(is_unshown).collect()
    }

    fn tries_of(&self, next: Move) -> u32 {
        self.pending.tries.get(&next.index(self.believed())).copied().unwrap_or_default()
    }

    /// Where there is a likely reason for a click to have no effect, it is tried only twice.
    fn has_had_its_tries(&self, session: &GameSession, next: Move) -> bool {
        let has_reason = self.risk.unconfirmed.is_some()
            || (next.is_right_click() && session.evidence.is_open(Question::Marks))
            || self.takes_off_trial_flag(next)
            || self.analysis.is_cleared()
            || (!self.is_from_start && !self.pending.has_had_effect);
        let is_chord_trial =
            next.action == Action::Chord && session.evidence.is_open(Question::Chord);
        !is_chord_trial
            && self.tries_of(next) >= if has_reason && session.is_unfamiliar() { 2 } else { TRIES }
    }

    fn report_decision(&self, session: &mut GameSession, choice: &Choice) -> Result<()> {
        Self::report_board(session, self.believed(), choice.chooser, &choice.moves)
    }

    fn report_board(
        session: &mut GameSession,
        board: &Board,
        chooser: Chooser,
        moves: &[Move],
    ) -> Result<()> {
        tracing::trace!("{chooser:?} plans {moves:?} on\n{board}");
        let picture =
            session.reporter.wants_pictures().then(|| session.picture_of_game()).transpose()?;
        let behaviour = session.evidence.behaviour();
        session.reporter.tell(&Event::Decided(&Decision {
            game: &session.game,
            profile_name: session.game.profile_name(),
            is_learned: !session.tracker.has_profile_tiles(),
            is_inferred: !session.tracker.survived_mines().is_empty(),
            grid: session.tracker.grid(),
            picture: picture.as_ref(),
            board,
            options: &session.options.for_solver(behaviour),
            patterns: &session.options.patterns,
            style: super::drivers::style_for(session.options, behaviour),
            click_rules: behaviour.click_rules(),
            chooser,
            moves,
        }))
    }
}
