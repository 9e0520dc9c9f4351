//! The bot's place in front of one game. Every click and key goes through here.

mod between_games;
mod new_tiles;

use std::time::Duration;

pub(super) use new_tiles::Context;

use super::desk::POLL;
use super::eye::{Block, Eye};
use super::search::game_owns;
use super::{Decision, Desk, Event, Move, Observer, PlayOptions, Search, Target};
use crate::board::{Board, Rule};
use crate::classifier::{counter_area, read_total};
use crate::desktop::Window;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Pixel};
use crate::input::Button;
use crate::learning::Sample;
use crate::profile::{Behaviour, FirstClick};
use crate::solver::SolveOptions;

/// How long the board may be out of view or make no sense.
pub(super) const BOARD_PATIENCE: Duration = Duration::from_secs(10);
/// How long the board must be in trouble before the screen is searched for it again.
const SEARCH_AGAIN: Duration = Duration::from_millis(250);
/// The most that a title bar adds to a client area.
const WINDOW_FRAME: i32 = 48;

pub(super) struct Seat<'s, 'a> {
    pub desk: &'s mut Desk,
    pub options: &'s PlayOptions,
    pub observer: &'s mut dyn Observer,
    search: &'s Search<'a>,
    target: Target<'a>,
    eye: Eye,
    searched_at: Duration,
    obstructed_since: Option<Duration>,
    /// When the game in play got its first click.
    pub first_click_at: Option<Duration>,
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
            searched_at: desk.now(),
            dialogs_checked_at: desk.now(),
            obstructed_since: None,
            first_click_at: None,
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

    pub(super) fn announce(&mut self) -> Result<()> {
        self.observer.observe(&Event::Found(&self.target))
    }

    /// Reports the moves planned on `board`, which is what the last look showed.
    pub(super) fn report_decision(&mut self, board: &Board, moves: &[Move]) -> Result<()> {
        let picture = self.observer.wants_pictures().then(|| self.picture_of_game()).transpose()?;
        let (target, options, style) = (&self.target, &self.solve_options(), self.options.style);
        self.observer.observe(&Event::Decided(&Decision {
            target,
            picture: picture.as_ref(),
            board,
            options,
            style,
            moves,
        }))
    }

    /// The game's own pixels and no others: its client area, or else just the grid.
    fn picture_of_game(&mut self) -> Result<Frame> {
        let grid = self.target.grid.bounds();
        let mut area = grid;
        if let Some(game) = self.own_window().cloned() {
            let windows = self.desk.windows.list()?;
            let mut above = windows
                .iter()
                .take_while(|window| window.id != game.id)
                .filter(|window| window.visible);
            let is_clear = above.all(|window| {
                window.client.grown(WINDOW_FRAME).intersection(game.client).is_none()
            });
            if is_clear && self.desk.windows.top_at(grid.centre())? == Some((game.id, game.client))
            {
                area = game.client.intersection(self.desk.screen.area()).unwrap_or(grid);
            }
        }
        let mut picture = self.desk.screen.capture(area)?;
        picture.paste(self.eye.picture());
        Ok(picture)
    }

    /// The total by the game's counter, for the board that the last look showed.
    pub(super) fn read_total(&mut self) -> Result<Option<usize>> {
        let Some(counter) = &self.target.profile.counter else { return Ok(None) };
        let mut area = Some(counter_area(counter, &self.target.grid));
        if let Some(window) = &self.target.window {
            area = area.and_then(|area| area.intersection(window.client));
        }
        let Some(area) = area else { return Ok(None) };
        Ok(read_total(
            &self.desk.screen.capture(area)?,
            counter,
            &self.target.grid,
            self.eye.board(),
        ))
    }

    pub(super) fn solve_options(&self) -> SolveOptions {
        let promised = if self.game().first_click == FirstClick::Opening {
            Rule::Modern
        } else {
            Rule::Classic
        };
        SolveOptions {
            level: self.options.level,
            rule: self.options.rule.unwrap_or(promised),
            trust_flags: false,
        }
    }

    /// Tells the user something, once for all games.
    pub(super) fn note(&mut self, text: String) -> Result<()> {
        if !self.notes_given.contains(&text) {
            self.observer.observe(&Event::Note(&text))?;
            self.notes_given.push(text);
        }
        Ok(())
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
        self.eye.look(&mut *self.desk.screen, &self.target)
    }

    pub(super) fn glance(&mut self, cell: usize) -> Result<Block> {
        self.eye.glance(&mut *self.desk.screen, &self.target, cell)
    }

    /// Takes the pointer off the grid, if the game would light up the cell under it.
    pub(super) fn park_pointer(&mut self) -> Result<()> {
        if !self.game().hover || self.options.dry_run {
            return Ok(());
        }
        let bounds = self.target.grid.bounds();
        self.desk.point_at(Pixel { x: bounds.centre().x, y: bounds.y - 3 })
    }

    /// Clicks a cell. Returns false, having sent nothing, if the game's window is not there.
    pub(super) fn click_cell(&mut self, cell: usize, buttons: &[Button]) -> Result<bool> {
        self.click(self.target.grid.cell(cell).centre(), buttons)
    }

    fn click(&mut self, pixel: Pixel, buttons: &[Button]) -> Result<bool> {
        let is_sent = self.desk.click_in(self.target.window.as_ref(), pixel, buttons)?;
        self.obstructed_since.take_if(|_| is_sent);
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

    /// Deals with what keeps the board from view since `trouble_began`: a dialog, or a move of
    /// the window. The board must keep its size and its window. Its profile may
    /// change, because a fresh board does not tell like skins apart.
    pub(super) fn recover(&mut self, trouble_began: Duration) -> Result<()> {
        if self.answer_dialog()?
            || self.desk.since(trouble_began.max(self.searched_at)) < SEARCH_AGAIN
        {
            return Ok(());
        }
        let window = self.target.window.as_ref();
        let search = Search { process: window.and_then(|window| window.process), ..*self.search };
        let found = search.look(self.desk);
        self.searched_at = self.desk.now();
        let target = match found {
            Err(error) if error.kind() == ErrorKind::NoBoard => return Ok(()),
            found => found?,
        };
        let id = |target: &Target| target.window.as_ref().map(|window| window.id);
        if id(&target) == id(&self.target) && target.grid.size() == self.target.grid.size() {
            let has_moved = target.grid.bounds() != self.target.grid.bounds()
                || target.profile.name != self.target.profile.name;
            self.target = Target { others: Vec::new(), ..target };
            self.refresh_eye();
            if has_moved {
                self.announce()?;
            }
        }
        Ok(())
    }

    /// Called when a click was held back although the cells looked right. The window has moved,
    /// or something that does not show lies over it.
    pub(super) fn obstructed(&mut self) -> Result<()> {
        let since = *self.obstructed_since.get_or_insert(self.desk.now());
        if self.desk.since(since) > BOARD_PATIENCE {
            return Err(abandoned("another window lies over the game, and would get the clicks")
                .with_help("move or close it"));
        }
        self.desk.pause(POLL)?;
        self.recover(since)
    }
}
