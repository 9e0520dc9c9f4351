//! One game, from the first look to its report.

mod counting;
mod sending;
mod waiting;

use std::collections::HashMap;

use super::belief::game_flagged_the_rest;
use super::plan::{Action, plan};
use super::seat::{Seat, abandoned};
use super::thinking::{Thought, Total, may_be_won, steer_clear};
use super::{Event, Move, Outcome, Report, Style};
use crate::board::{Board, Cell};
use crate::error::{Error, ErrorKind, Result};
use crate::profile::FirstClick;

const TRIES: u32 = 4;
const COUNTER_LOOKS: u8 = 5;
/// Clearing a mark and flagging take a few batches that open nothing. This many is a circle.
const MAX_IDLE_BATCHES: usize = 40;

pub(super) struct Round {
    thought: Thought,
    total: Total,
    counter_looks_left: u8,
    has_read_counter: bool,
    report: Report,
    /// The last cell that was opened without proof, unless certain moves came after it.
    gamble: Option<usize>,
    /// Whether the game was lost on the user's move, or on one that rested on an assumed total.
    at_risk: bool,
    /// By cell, the clicks sent since the board last changed.
    tries: HashMap<usize, u32>,
    /// Batches of clicks since the board last gained an opened cell.
    idle_batches: usize,
    /// Safe cells that were clicked, and not waited for because there were more to click.
    in_flight: Vec<Move>,
}

/// What waiting for the screen came to.
enum Seen {
    Board(Box<Thought>),
    Lost,
    /// With a message over a part of the board.
    Won,
}

impl Round {
    /// A round that believes nothing yet but the board's size.
    fn blank(seat: &mut Seat) -> Result<Self> {
        let size = seat.seen().size();
        if let Some(mines) = seat.options.mines.filter(|&mines| mines >= size.area()) {
            return Err(Error::bad_input(format!(
                "--mines {mines} leaves no safe cell on this {size} board"
            )));
        }
        let total = seat.options.mines.map_or(Total::Unknown, Total::Given);
        Ok(Self {
            thought: seat.think(total, &Board::covered(size, None))?,
            total,
            report: Report {
                outcome: Outcome::Stuck,
                size,
                seconds: 0.0,
                clicks: 0,
                guesses: 0,
                lost_on_guess: false,
            },
            counter_looks_left: COUNTER_LOOKS,
            has_read_counter: false,
            gamble: None,
            at_risk: false,
            tries: HashMap::new(),
            idle_batches: 0,
            in_flight: Vec::new(),
        })
    }

    /// The game on the screen, or `None` if it is over.
    pub(super) fn take_over(seat: &mut Seat) -> Result<Option<Self>> {
        seat.announce()?;
        if seat.options.style == Style::Chord && seat.game().chord().is_none() {
            seat.note("this game has no known chord, so the style is `flag`".into())?;
        }
        if seat.game().scrolls && seat.game().usual_mines(seat.seen().size()).is_none() {
            seat.note("this game scrolls a large board, and the bot cannot know that it sees all of this one".into())?;
        }
        let mut round = Self::blank(seat)?;
        let Seen::Board(thought) = round.settle(seat, &[])? else { return Ok(None) };
        round.thought = *thought;
        let all_flagged = round.believed().count(Cell::is_closed)
            == round.believed().count(|cell| cell == Cell::Flag);
        let is_cleared =
            round.thought.solution.best.is_none() && (all_flagged || !seat.game().win_needs_flags);
        let is_over = is_cleared || (all_flagged && round.is_won_for_all_we_know());
        Ok((!is_over).then_some(round))
    }

    pub(super) fn start_new(seat: &mut Seat) -> Result<Self> {
        if seat.options.dry_run {
            seat.note("the game is over, so a new one would be started first".into())?;
        } else {
            seat.start_new_game()?;
        }
        let mut round = Self::blank(seat)?;
        if !seat.options.dry_run
            && let Seen::Board(thought) = round.settle(seat, &[])?
        {
            round.thought = *thought;
        }
        Ok(round)
    }

    fn believed(&self) -> &Board {
        &self.thought.board
    }

    fn is_won_for_all_we_know(&self) -> bool {
        !matches!(self.total, Total::Given(_) | Total::Counted(_)) && may_be_won(self.believed())
    }

    pub(super) fn play(mut self, seat: &mut Seat) -> Result<()> {
        let outcome = self.play_to_end(seat);
        self.report.outcome = match &outcome {
            Ok(outcome) => *outcome,
            Err(error) if error.kind() == ErrorKind::Stopped => Outcome::Stopped,
            Err(_) => Outcome::Stuck,
        };
        self.report.lost_on_guess =
            self.report.outcome == Outcome::Lost && (self.gamble.is_some() || self.at_risk);
        let reported = seat.observer.observe(&Event::GameOver(&self.report));
        outcome.and(reported)
    }

    fn play_to_end(&mut self, seat: &mut Seat) -> Result<Outcome> {
        loop {
            steer_clear(&mut self.thought.solution, self.report.size, &seat.riddles);
            let mut moves =
                plan(self.believed(), &self.thought.solution, seat.options.style, seat.game());
            seat.report_decision(self.believed(), &moves)?;
            moves.retain(|next| !self.in_flight.contains(next));
            self.hold_back(seat, &mut moves);
            moves.truncate(if seat.options.one_step { 1 } else { usize::MAX });
            let Some(first) = moves.first() else { return Ok(Outcome::Won) };
            if seat.options.dry_run {
                return Ok(Outcome::Stopped);
            }
            let is_protected = self.believed().is_unopened()
                && (seat.game().first_click != FirstClick::Unprotected
                    || seat.options.rule.is_some());
            let is_guess = first.action == Action::Guess && !is_protected;
            if let Some(stubborn) = moves.iter().find(|&&next| self.tries_of(next) >= TRIES) {
                // A game that has frozen early ignores clicks too, but is mostly closed.
                let is_mostly_open =
                    self.believed().count(Cell::is_closed) * 2 <= self.report.size.area();
                // A profile that was not sure may ask for flags that a won game no longer takes.
                let is_cleared = self.thought.solution.best.is_none();
                if is_cleared {
                    seat.note(
                        "every safe cell is open and the game takes no flag, which counts as a win"
                            .into(),
                    )?;
                }
                if is_cleared || (is_guess && is_mostly_open && self.is_won_for_all_we_know()) {
                    return Ok(Outcome::Won);
                }
                return Err(abandoned(format!(
                    "the game did not react to {TRIES} tries of `{stubborn}`"
                ))
                .with_help("check that the game takes clicks, and that the profile fits it"));
            }
            let (seen, sent) = if is_guess && !seat.options.may_guess {
                if !seat.observer.ask_for_a_move(*first) {
                    return Ok(Outcome::Stuck);
                }
                (self.wait_for_user(seat)?, Vec::new())
            } else {
                let is_new_guess = is_guess && self.tries_of(*first) == 0;
                let sent = self.send(seat, &moves)?;
                self.report.guesses += usize::from(is_new_guess && !sent.is_empty());
                let mut awaited = std::mem::take(&mut self.in_flight);
                awaited.extend(sent);
                (self.settle(seat, &awaited)?, awaited)
            };
            if matches!(seen, Seen::Won) {
                return Ok(Outcome::Won);
            }
            let Seen::Board(thought) = seen else {
                seat.report_decision(&seat.seen().clone(), &[])?;
                // Some games show the mines after a win too.
                let is_cleared = seat
                    .seen()
                    .cells()
                    .iter()
                    .all(|&cell| cell.is_open() || matches!(cell, Cell::Mine | Cell::Flag));
                let has_opened =
                    |made: &Move| seat.seen().get(made.cell).is_some_and(Cell::is_open);
                let is_won = is_cleared && !sent.is_empty() && sent.iter().all(has_opened);
                return Ok(if is_won { Outcome::Won } else { Outcome::Lost });
            };
            let before = std::mem::replace(&mut self.thought, *thought).board;
            // A game that shows any effect is slow, not deaf.
            if self.believed().cells() != before.cells() {
                self.tries.clear();
            }
            let has_opened = self.believed().count(Cell::is_open) > before.count(Cell::is_open);
            self.idle_batches =
                if has_opened { 0 } else { self.idle_batches + usize::from(!sent.is_empty()) };
            if self.idle_batches > MAX_IDLE_BATCHES {
                return Err(
                    abandoned("marks do not change as expected").with_help("try --style open")
                );
            }
            if game_flagged_the_rest(&before, self.believed(), &sent)
                && self.is_won_for_all_we_know()
            {
                return Ok(Outcome::Won);
            }
            let opens = |made: &Move| matches!(made.action, Action::Open | Action::Guess);
            if seat.options.one_step
                && sent.iter().any(opens)
                && self.thought.solution.best.is_some()
            {
                return Ok(Outcome::Stopped);
            }
        }
    }

    fn tries_of(&self, next: Move) -> u32 {
        self.tries.get(&next.index(self.believed())).copied().unwrap_or_default()
    }
}
