//! One game, from the first look to its report.

use std::collections::HashMap;
use std::time::Duration;

use super::belief::{Credence, assess, can_become, game_flagged_the_rest, may_be_held};
use super::desk::POLL;
use super::plan::{Action, plan};
use super::seat::{BOARD_PATIENCE, Seat, abandoned};
use super::thinking::{Thought, Total, may_be_won};
use super::{Event, Move, Outcome, Report, Style};
use crate::board::{Board, Cell};
use crate::error::{Error, ErrorKind, Result};
use crate::input::Button;
use crate::profile::FirstClick;
use crate::solver;

/// How long a click gets to show its effect. It doubles with each try.
const EFFECT_PATIENCE: Duration = Duration::from_millis(300);
const TRIES: u32 = 4;
const COUNTER_LOOKS: u8 = 5;
/// Clearing a mark and flagging take a few batches that open nothing. This many is a circle.
const MAX_IDLE_BATCHES: usize = 40;
/// How long a doubtful frame must stay as it is. No click holds a cell down that long.
const STEADY: Duration = Duration::from_millis(700);
/// How long a half-drawn cell may hold up the next click of a batch.
const REPAINT_PATIENCE: Duration = Duration::from_millis(30);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(400);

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
}

/// What waiting for the screen came to.
enum Seen {
    Board(Box<Thought>),
    Lost,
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
            thought: total.think(&Board::covered(size, None), &seat.solve_options())?,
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
            let mut moves =
                plan(self.believed(), &self.thought.solution, seat.options.style, seat.game());
            seat.report_decision(self.believed(), &moves)?;
            self.hold_back(seat, &mut moves);
            let Some(first) = moves.first() else { return Ok(Outcome::Won) };
            if seat.options.dry_run {
                return Ok(Outcome::Stopped);
            }
            let is_protected = self.believed().is_unopened()
                && (seat.game().first_click != FirstClick::Unprotected
                    || seat.options.rule.is_some());
            let is_guess = first.action == Action::Guess && !is_protected;
            if let Some(stubborn) = moves.iter().find(|&&next| self.tries_of(next) >= TRIES) {
                if is_guess && self.is_won_for_all_we_know() {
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
                (self.settle(seat, &sent)?, sent)
            };
            let Seen::Board(thought) = seen else {
                seat.report_decision(&seat.seen().clone(), &[])?;
                return Ok(Outcome::Lost);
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
        }
    }

    fn tries_of(&self, next: Move) -> u32 {
        self.tries.get(&next.index(self.believed())).copied().unwrap_or_default()
    }

    /// An opening may win the game before a batch ends, and a dialog would get the rest.
    fn hold_back(&self, seat: &Seat, moves: &mut Vec<Move>) {
        let Thought { board, solution, .. } = &self.thought;
        let may_win =
            solution.safe.len() + solution.certain_mines.len() == board.count(Cell::is_closed);
        let opens =
            moves.iter().position(|next| matches!(next.action, Action::Open | Action::Chord));
        if let Some(first) = opens.filter(|_| may_win && !seat.game().dialog_keys.is_empty()) {
            moves.truncate(first + 1);
        }
    }

    /// Sends those of `moves` that are still due when their turn comes, and returns them.
    /// It stops early if the board or its window is no longer as believed.
    fn send(&mut self, seat: &mut Seat, moves: &[Move]) -> Result<Vec<Move>> {
        let mut sent = Vec::new();
        for &next in moves {
            let cell = next.index(self.believed());
            seat.desk.pause(seat.options.delay)?;
            if !self.is_in_view(seat, cell)? {
                break;
            }
            if !next.is_due(self.believed(), seat.seen()) {
                continue;
            }
            let buttons = match (next.action, seat.game().chord()) {
                (Action::Flag | Action::Unmark, _) => &[Button::Right],
                (Action::Chord, Some(chord)) => chord.buttons(),
                _ => &[Button::Left],
            };
            if !seat.click_cell(cell, buttons)? {
                seat.obstructed()?;
                break;
            }
            let now = seat.desk.now();
            self.report.seconds =
                now.saturating_sub(*seat.first_click_at.get_or_insert(now)).as_secs_f64();
            self.report.clicks += 1;
            *self.tries.entry(cell).or_default() += 1;
            self.gamble = (next.action == Action::Guess).then_some(cell);
            self.at_risk = self.thought.rests_on_assumption;
            sent.push(next);
        }
        Ok(sent)
    }

    /// Whether the cells around `cell` can be read, and belong to the believed game.
    fn is_in_view(&self, seat: &mut Seat, cell: usize) -> Result<bool> {
        let start = seat.desk.now();
        loop {
            let block = seat.glance(cell)?;
            let is_sound = |cell| {
                let seen = seat.seen().at(cell);
                can_become(self.believed().at(cell), seen) && !seen.shows_loss()
            };
            if block.cells().all(is_sound) {
                return Ok(true);
            }
            if seat.desk.since(start) > REPAINT_PATIENCE {
                return Ok(false);
            }
            seat.desk.pause(POLL)?;
        }
    }

    /// Waits until the screen can be believed and shows the effect of `sent`, or has had its time
    /// to show it.
    fn settle(&mut self, seat: &mut Seat, sent: &[Move]) -> Result<Seen> {
        seat.park_pointer()?;
        let start = seat.desk.now();
        let tries = sent.iter().map(|&made| self.tries_of(made)).max().unwrap_or_default();
        let effect_patience = EFFECT_PATIENCE * (1 << tries) / 2;
        let mut changed_at = start;
        let mut contradiction = None;
        loop {
            if seat.look()? {
                (changed_at, contradiction) = (seat.desk.now(), None);
            }
            let steady_for = seat.desk.since(changed_at);
            let credence = assess(self.believed(), seat.seen(), self.gamble);
            let is_credible = match credence {
                Credence::Lost => return Ok(Seen::Lost),
                Credence::Sound => true,
                Credence::Doubtful => steady_for > STEADY,
                // A player who removes a flag from an opening leaves such a board behind.
                Credence::Unfinished => {
                    steady_for > STEADY && self.report.clicks == 0 && !self.at_risk
                }
                Credence::Broken => false,
            };
            let has_worked = sent.iter().all(|made| made.has_worked(self.believed(), seat.seen()));
            if is_credible
                && (has_worked || steady_for > effect_patience)
                && contradiction.is_none()
            {
                self.consult_counter(seat)?;
                match self.total.think(seat.seen(), &seat.solve_options()) {
                    Ok(thought)
                        if thought.solution.best.is_none()
                            && steady_for <= STEADY
                            && may_be_held(self.believed(), seat.seen(), sent) => {}
                    Ok(thought) => return Ok(Seen::Board(Box::new(thought))),
                    Err(error) => contradiction = Some(error),
                }
            }
            if let Some(error) = contradiction.take_if(|_| steady_for > STEADY) {
                self.give_up_total(seat, error)?;
            }
            if seat.desk.since(start) > BOARD_PATIENCE {
                return Err(self.trouble(seat, credence));
            }
            if credence == Credence::Broken {
                seat.recover(start)?;
            }
            seat.desk.pause(POLL)?;
        }
    }

    /// Reads the counter until two looks agree, since it may be painted later than the cells.
    fn consult_counter(&mut self, seat: &mut Seat) -> Result<()> {
        if self.counter_looks_left == 0 || matches!(self.total, Total::Given(_)) {
            return Ok(());
        }
        self.counter_looks_left -= 1;
        let size = self.report.size;
        self.total = match (seat.read_total()?, self.total) {
            (Some(mines), Total::Assumed(same)) if mines == same && self.has_read_counter => {
                self.counter_looks_left = 0;
                seat.note(format!("the counter gives {mines} mines"))?;
                Total::Counted(mines)
            }
            (Some(mines), _) => {
                self.has_read_counter = true;
                Total::Assumed(mines)
            }
            (None, Total::Unknown) => {
                let usual = seat.game().usual_mines(size);
                seat.note(usual.map_or_else(
                    || "the total of mines is unknown; --mines would win more games".into(),
                    |mines| {
                        format!(
                            "assuming the usual {mines} mines for {size}; --mines says otherwise"
                        )
                    },
                ))?;
                usual.map_or(Total::Unknown, Total::Assumed)
            }
            (None, total) => total,
        };
        Ok(())
    }

    /// Drops a total of the bot's own finding that the board contradicts. Any other contradiction ends the play.
    fn give_up_total(&mut self, seat: &mut Seat, contradiction: Error) -> Result<()> {
        solver::judge(seat.seen())?;
        let (Total::Assumed(mines) | Total::Counted(mines)) = self.total else {
            return Err(contradiction);
        };
        (self.total, self.counter_looks_left) = (Total::Unknown, 0);
        seat.note(format!("this board does not have {mines} mines; playing on without a total"))
    }

    fn trouble(&self, seat: &Seat, credence: Credence) -> Error {
        let seconds = BOARD_PATIENCE.as_secs();
        match (solver::unreadable_cells(seat.seen()), credence) {
            (Some(error), _) => abandoned(format!("for {seconds} s, {error}"))
                .with_help("keep the whole board in view; `minesight read` shows what is seen"),
            (None, Credence::Broken) if !self.believed().is_unopened() => {
                abandoned("the board on the screen is no longer the one that was being played")
            }
            _ => abandoned(format!("for {seconds} s, the game did not finish drawing its board")),
        }
    }

    /// Leaves the mouse to the user until they have opened a cell, however long that takes.
    fn wait_for_user(&mut self, seat: &mut Seat) -> Result<Seen> {
        seat.desk.hand_over_mouse();
        (self.gamble, self.at_risk) = (None, true);
        let start = seat.desk.now();
        loop {
            seat.look()?;
            match assess(self.believed(), seat.seen(), None) {
                Credence::Lost => break,
                Credence::Sound
                    if seat.seen().count(Cell::is_open) > self.believed().count(Cell::is_open) =>
                {
                    break;
                }
                Credence::Broken if seat.seen().is_unopened() => break,
                Credence::Broken => seat.recover(start)?,
                _ => {}
            }
            seat.desk.pause(REPAINT_PATIENCE)?;
        }
        self.report.guesses += 1;
        seat.desk.wait_for_still_pointer(HAND_AT_REST)?;
        self.settle(seat, &[])
    }
}
