//! Waiting for the screen to show a board that can be believed.

use std::time::Duration;

use super::{Round, Seen};
use crate::board::{Cell, Position};
use crate::bot::belief::{
    Credence, STEADY, assess, can_become, is_won_behind_message, may_be_held,
};
use crate::bot::desk::POLL;
use crate::bot::seat::{BOARD_PATIENCE, Context, Seat, abandoned};
use crate::bot::thinking::Thought;
use crate::bot::{Action, Move, Style};
use crate::error::{Error, Result};
use crate::solver;

/// How long a click gets to show its effect. It doubles with each try.
const EFFECT_PATIENCE: Duration = Duration::from_millis(300);
/// How long a half-drawn cell may hold up the next click of a batch.
const REPAINT_PATIENCE: Duration = Duration::from_millis(30);
/// How long the user's hand must rest before the bot takes the mouse back.
const HAND_AT_REST: Duration = Duration::from_millis(400);
/// How long the user may keep the board out of view while it is their move.
const USER_AWAY: Duration = Duration::from_mins(1);
/// How long a cell must be unreadable before it may be a new tile.
const NEW_TILE: Duration = Duration::from_millis(80);

/// What has been done about one reading of the board, since it appeared.
struct Watch {
    changed_at: Duration,
    contradiction: Option<Error>,
    has_looked_ahead: bool,
    has_studied: bool,
}

impl Watch {
    fn new(changed_at: Duration) -> Self {
        Self { changed_at, contradiction: None, has_looked_ahead: false, has_studied: false }
    }
}

impl Round {
    /// Whether the cells around `cell` can be read, and belong to the believed game.
    pub(super) fn is_in_view(&self, seat: &mut Seat, cell: usize) -> Result<bool> {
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
    pub(super) fn settle(&mut self, seat: &mut Seat, sent: &[Move]) -> Result<Seen> {
        seat.park_pointer()?;
        let start = seat.desk.now();
        let mut watch = Watch::new(start);
        loop {
            if seat.look()? {
                watch = Watch::new(seat.desk.now());
            }
            let credence = assess(self.believed(), seat.seen(), self.gamble);
            if credence == Credence::Lost {
                return Ok(Seen::Lost);
            }
            if self.learn_tiles(seat, sent, credence, &mut watch)? {
                continue;
            }
            if credence == Credence::Broken
                && watch.has_studied
                && is_won_behind_message(self.believed(), seat.seen(), sent)
            {
                return Ok(Seen::Won);
            }
            if let Some(thought) = self.believe(seat, sent, credence, &mut watch)? {
                return Ok(Seen::Board(Box::new(thought)));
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

    /// Once for each reading, tries to name the cells that the profile cannot. Returns whether
    /// the board must be read again.
    fn learn_tiles(
        &self,
        seat: &mut Seat,
        sent: &[Move],
        credence: Credence,
        watch: &mut Watch,
    ) -> Result<bool> {
        let is_due = match credence {
            Credence::Broken => seat.desk.since(watch.changed_at) > NEW_TILE,
            _ => !seat.riddles.is_empty(),
        };
        if !is_due || std::mem::replace(&mut watch.has_studied, true) {
            return Ok(false);
        }
        let mines = self.thought.solution.certain_mines.iter();
        let proven_mines =
            &mines.filter_map(|&mine| self.report.size.index(mine)).collect::<Vec<_>>();
        seat.learn_tiles(&Context {
            believed: self.believed(),
            proven_mines,
            sent,
            gamble: self.gamble,
        })
    }

    fn is_credible(&self, credence: Credence, steady_for: Duration) -> bool {
        match credence {
            Credence::Sound => true,
            Credence::Doubtful => steady_for > STEADY,
            // A player who removes a flag from an opening leaves such a board behind.
            Credence::Unfinished => steady_for > STEADY && self.report.clicks == 0 && !self.at_risk,
            Credence::Broken | Credence::Lost => false,
        }
    }

    /// The thought on what the last look showed, if the time has come to act on it.
    fn believe(
        &mut self,
        seat: &mut Seat,
        sent: &[Move],
        credence: Credence,
        watch: &mut Watch,
    ) -> Result<Option<Thought>> {
        let steady_for = seat.desk.since(watch.changed_at);
        let pending = sent.iter().filter(|made| !made.has_worked(self.believed(), seat.seen()));
        let pending: Vec<Move> = pending.copied().collect();
        if credence == Credence::Sound
            && !pending.is_empty()
            && !std::mem::replace(&mut watch.has_looked_ahead, true)
            && let Some(thought) = self.more_to_open(seat, sent)
        {
            self.in_flight = pending;
            return Ok(Some(thought));
        }
        let tries = sent.iter().map(|&made| self.tries_of(made)).max().unwrap_or_default();
        let has_had_time = pending.is_empty() || steady_for > EFFECT_PATIENCE * (1 << tries) / 2;
        if self.is_credible(credence, steady_for) && has_had_time && watch.contradiction.is_none() {
            self.consult_counter(seat)?;
            match seat.think(self.total, seat.seen()) {
                Ok(thought)
                    if thought.solution.best.is_none()
                        && steady_for <= STEADY
                        && may_be_held(self.believed(), seat.seen(), sent) => {}
                Ok(thought) => return Ok(Some(thought)),
                Err(error) => watch.contradiction = Some(error),
            }
        }
        if let Some(error) = watch.contradiction.take_if(|_| steady_for > STEADY) {
            self.give_up_total(seat, error)?;
        }
        Ok(None)
    }

    /// The thought on a board that shows only a part of `sent`, if it proves further cells safe.
    /// Those can be clicked while the game paints. A game with dialogs is always waited for,
    /// because a click in flight may be the one that wins.
    fn more_to_open(&self, seat: &Seat, sent: &[Move]) -> Option<Thought> {
        let only_opens = seat.options.style == Style::Open
            && sent.iter().all(|made| made.action == Action::Open);
        if !only_opens || !seat.riddles.is_empty() || !seat.game().dialog_keys.is_empty() {
            return None;
        }
        let thought = seat.think(self.total, seat.seen()).ok()?;
        let is_new = |&cell: &Position| {
            thought.board.get(cell) == Some(Cell::Covered)
                && sent.iter().all(|made| made.cell != cell)
        };
        (!thought.rests_on_assumption && thought.solution.safe.iter().any(is_new))
            .then_some(thought)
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

    /// Leaves the mouse to the user until they have opened a cell, for as long as the board is there.
    pub(super) fn wait_for_user(&mut self, seat: &mut Seat) -> Result<Seen> {
        seat.desk.hand_over_mouse();
        (self.gamble, self.at_risk) = (None, true);
        let mut in_view_at = seat.desk.now();
        loop {
            seat.look()?;
            let has_opened =
                seat.seen().count(Cell::is_open) > self.believed().count(Cell::is_open);
            match assess(self.believed(), seat.seen(), None) {
                Credence::Lost => break,
                Credence::Sound | Credence::Doubtful if has_opened => break,
                Credence::Broken
                    if seat.seen().is_unopened() || seat.desk.since(in_view_at) > USER_AWAY =>
                {
                    break;
                }
                Credence::Broken => seat.recover(in_view_at)?,
                _ => in_view_at = seat.desk.now(),
            }
            seat.desk.pause(REPAINT_PATIENCE)?;
        }
        self.report.guesses += 1;
        seat.desk.wait_for_still_pointer(HAND_AT_REST)?;
        self.settle(seat, &[])
    }
}
