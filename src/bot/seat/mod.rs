//! The bot's place in front of one game. Every click and key goes through here.

mod between_games;
mod new_tiles;
mod telling;
mod trouble;

use std::time::Duration;

pub(super) use new_tiles::Context;

use super::eye::{Block, Eye};
use super::search::game_owns;
use super::thinking::{Thought, Total};
use super::{Desk, Observer, PlayOptions, Search, Target};
use crate::board::Board;
use crate::desktop::Window;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::Pixel;
use crate::input::Button;
use crate::learning::Sample;
use crate::profile::Behaviour;
use crate::solver::SolveOptions;

/// How long the board may be out of view or make no sense.
pub(super) const BOARD_PATIENCE: Duration = Duration::from_secs(10);
/// Two clicks on one place within this time are a double click, which selects text on a web page.
const DOUBLE_CLICK: Duration = Duration::from_millis(520);
/// One frame of a usual display.
const DISPLAY_FRAME: Duration = Duration::from_millis(16);

pub(super) struct Seat<'s, 'a> {
    pub desk: &'s mut Desk,
    pub options: &'s PlayOptions,
    pub observer: &'s mut dyn Observer,
    search: &'s Search<'a>,
    target: Target<'a>,
    eye: Eye,
    looked_at: Duration,
    searched_at: Duration,
    obstructed_since: Option<Duration>,
    /// When the game in play got its first click.
    pub first_click_at: Option<Duration>,
    last_click: Option<(Pixel, Duration)>,
    /// The board as the game before ended.
    last_ending: Option<Board>,
    deals_by_clock: bool,
    dialogs_checked_at: Duration,
    /// Keys typed into dialogs since the game began.
    dialog_keys_typed: usize,
    notes_given: Vec<String>,
    learned: Vec<Sample>,
    /// Opened cells in a new look, whose number the rules do not fix yet.
    pub riddles: Vec<usize>,
}

pub(super) fn abandoned(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Abandoned, message)
}

impl<'s, 'a> Seat<'s, 'a> {
    pub(super) fn new(
        desk: &'s mut Desk,
        search: &'s Search<'a>,
        target: Target<'a>,
        options: &'s PlayOptions,
        observer: &'s mut dyn Observer,
    ) -> Self {
        Self {
            eye: Eye::new(&target, Vec::new()),
            learned: Vec::new(),
            riddles: Vec::new(),
            looked_at: Duration::ZERO,
            searched_at: desk.now(),
            dialogs_checked_at: desk.now(),
            obstructed_since: None,
            first_click_at: None,
            last_click: None,
            last_ending: None,
            deals_by_clock: false,
            dialog_keys_typed: 0,
            notes_given: Vec::new(),
            desk,
            options,
            observer,
            search,
            target,
        }
    }

    /// The total by the game's counter, for the board that the last look showed.
    pub(super) fn read_total(&mut self) -> Result<Option<usize>> {
        self.target.read_total(&mut *self.desk.screen, self.eye.board())
    }

    pub(super) fn solve_options(&self) -> SolveOptions {
        self.options.for_solver(self.game())
    }

    pub(super) fn think(&self, total: Total, board: &Board) -> Result<Thought> {
        total.think(board, &self.solve_options(), &self.options.patterns)
    }

    pub(super) fn game(&self) -> &'a Behaviour {
        &self.target.profile.behaviour
    }

    /// The game's window, unless it shows other things too, as a browser's does.
    fn own_window(&self) -> Option<&Window> {
        self.target.window.as_ref().filter(|window| game_owns(self.target.profile, window))
    }

    pub(super) fn seen(&self) -> &Board {
        self.eye.board()
    }

    /// Returns whether any cell reads differently than before.
    pub(super) fn look(&mut self) -> Result<bool> {
        let has_changed = self.eye.look(&mut *self.desk.screen, &self.target)?;
        self.looked_at = self.desk.now();
        Ok(has_changed)
    }

    /// Brings the cells around `cell` up to date, and says which those are.
    ///
    /// Where a capture waits for the display, one serves for a frame's worth of clicks, if the
    /// system can tell before each that it would go to the game's window.
    pub(super) fn glance(&mut self, cell: usize) -> Result<Block> {
        if !self.desk.screen.waits_for_display() || self.target.window.is_none() {
            self.eye.glance(&mut *self.desk.screen, &self.target, cell)?;
        } else if self.desk.since(self.looked_at) > DISPLAY_FRAME {
            self.look()?;
        }
        Ok(self.eye.surroundings(cell))
    }

    /// Takes the pointer off the grid, if it would hide the cell under it or light it up.
    pub(super) fn park_pointer(&mut self) -> Result<()> {
        if self.options.dry_run || !(self.game().hover || self.desk.screen.shows_pointer()) {
            return Ok(());
        }
        self.desk.park_beside(self.target.grid.bounds())
    }

    /// Keeps a game's first click, on `cell`, from making a pair with the last game's last.
    pub(super) fn avoid_double_click(&mut self, cell: usize) -> Result<()> {
        match self.last_click {
            Some((pixel, moment))
                if self.first_click_at.is_none() && self.target.grid.cell(cell).contains(pixel) =>
            {
                self.desk.pause(DOUBLE_CLICK.saturating_sub(self.desk.since(moment)))
            }
            _ => Ok(()),
        }
    }

    /// Clicks a cell. Returns false, having sent nothing, if the game's window is not there.
    pub(super) fn click_cell(&mut self, cell: usize, buttons: &[Button]) -> Result<bool> {
        self.click(self.target.grid.cell(cell).centre(), buttons)
    }

    fn click(&mut self, pixel: Pixel, buttons: &[Button]) -> Result<bool> {
        let is_sent = self.desk.click_in(self.target.window.as_ref(), pixel, buttons)?;
        if is_sent {
            (self.obstructed_since, self.last_click) = (None, Some((pixel, self.desk.now())));
        }
        if self.desk.screen.shows_pointer() {
            self.park_pointer()?;
        }
        Ok(is_sent)
    }

    /// Makes the next look read every cell anew, with all that has been learned.
    fn refresh_eye(&mut self) {
        let looks = self.learned.iter().map(|sample| (sample.cell, &sample.look.features));
        self.target.classifier.learn(looks);
        self.eye = Eye::new(&self.target, self.riddles.clone());
    }

    fn forget_riddles(&mut self) {
        self.riddles.clear();
        self.eye.riddles.clear();
    }
}
