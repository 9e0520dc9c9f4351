//! The built-in game as a user meets it: mouse buttons, the face, the clock and new games.

use std::time::Duration;

use serde::Serialize;

use super::drawing::{Face, Look, View};
use super::layout::{Dealer, Layout};
use super::rules::Game;
use crate::board::{Cell, Rule, Setup, State};
use crate::frame::{Frame, Pixel};
use crate::input::Button;

/// Says whether a layout may be played, given the first click.
pub(crate) type LayoutFilter = fn(Setup, &Layout, usize) -> bool;

/// The filter is given up after this many cells have been dealt for one game, because some
/// boards are too full to pass it.
const DEALING_BUDGET: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(crate) struct TableOptions {
    pub setup: Setup,
    pub rule: Rule,
    pub seed: u64,
    pub look: Look,
    pub filter: Option<LayoutFilter>,
}

/// What the game reports when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
pub(crate) struct Finished {
    pub result: State,
    /// Opens, marks and chords, whether or not they changed anything.
    pub clicks: usize,
    pub seconds: f64,
}

/// What the held buttons will do when one is released.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HeldAction {
    None,
    Open,
    Chord,
    Face,
}

/// The whole built-in game without a window. It takes mouse events, applies them to a [`Game`],
/// and paints the picture. A real window and the tests' desktop in memory both wrap one.
pub(crate) struct Table {
    options: TableOptions,
    game: Game,
    games_dealt: u64,
    /// A layout that is played again and again, until the board is changed.
    given: Option<Layout>,
    question_marks: bool,
    pointer: Option<Pixel>,
    right_held: bool,
    held_action: HeldAction,
    clicks: usize,
    started: Option<Duration>,
    finished: Option<Finished>,
}

impl Table {
    pub(crate) fn new(options: TableOptions) -> Self {
        Self {
            options,
            game: Game::new(options.setup),
            games_dealt: 0,
            given: None,
            question_marks: true,
            pointer: None,
            right_held: false,
            held_action: HeldAction::None,
            clicks: 0,
            started: None,
            finished: None,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The client area's width and height, at scale 1.
    pub(crate) fn client_size(&self) -> (i32, i32) {
        self.options.look.client_size(self.options.setup.size)
    }

    pub(crate) fn new_game(&mut self, setup: Setup) {
        let Self { games_dealt, question_marks, pointer, .. } = *self;
        let fresh = Self::new(TableOptions { setup, ..self.options });
        let given = self.given.take().filter(|_| setup == self.options.setup);
        *self = Self { games_dealt, given, question_marks, pointer, ..fresh };
    }

    /// `layout` must be of the table's board. The first click on it is not protected.
    pub(crate) fn with_layout(self, layout: Option<Layout>) -> Self {
        Self { given: layout, ..self }
    }

    pub(crate) fn toggle_question_marks(&mut self) {
        self.question_marks = !self.question_marks;
    }

    /// `pointer` is in the client area at scale 1. Returns whether the picture may have changed.
    pub(crate) fn point(&mut self, pointer: Pixel) -> bool {
        self.pointer = Some(pointer);
        self.held_action != HeldAction::None
    }

    fn pointed_cell(&self) -> Option<usize> {
        Look::cell_at(self.options.setup.size, self.pointer?).filter(|_| self.finished.is_none())
    }

    fn points_at_face(&self) -> bool {
        self.pointer
            .is_some_and(|pointer| Look::face_rect(self.options.setup.size).contains(pointer))
    }

    pub(crate) fn press(&mut self, button: Button) {
        self.right_held |= button == Button::Right;
        self.held_action = match (button, self.held_action) {
            (Button::Left, _) if self.points_at_face() => HeldAction::Face,
            (Button::Left, _) if !self.right_held => HeldAction::Open,
            (Button::Right, HeldAction::None) => {
                if let Some(cell) = self.pointed_cell() {
                    self.clicks += 1;
                    self.game.mark(cell, self.question_marks);
                }
                HeldAction::None
            }
            (_, HeldAction::Face) => HeldAction::Face,
            _ => HeldAction::Chord,
        };
    }

    /// `now` is on any steady clock. Returns the result if this release ended the game.
    pub(crate) fn release(&mut self, button: Button, now: Duration) -> Option<Finished> {
        self.right_held &= button != Button::Right;
        let held_action = std::mem::replace(&mut self.held_action, HeldAction::None);
        if held_action == HeldAction::Face && self.points_at_face() {
            self.new_game(self.options.setup);
            return None;
        }
        let cell = self.pointed_cell()?;
        match held_action {
            HeldAction::Open => self.open(cell, now),
            HeldAction::Chord => self.game.chord(cell),
            HeldAction::None | HeldAction::Face => return None,
        }
        self.clicks += 1;
        if self.game.state() != State::Playing {
            let seconds = self.elapsed(now).as_secs_f64();
            self.finished =
                Some(Finished { result: self.game.state(), clicks: self.clicks, seconds });
        }
        self.finished
    }

    fn open(&mut self, cell: usize, now: Duration) {
        if self.started.is_none() && self.game.seen().at(cell) != Cell::Flag {
            let TableOptions { setup, rule, seed, filter, .. } = self.options;
            let mut dealer = Dealer::new(seed, self.games_dealt);
            let mut layouts = std::iter::repeat_with(|| dealer.deal(setup, rule, cell));
            let passes = |layout: &Layout| filter.is_none_or(|filter| filter(setup, layout, cell));
            let deal = || layouts.by_ref().take(DEALING_BUDGET / setup.size.area()).find(passes);
            let passed = self.given.clone().or_else(deal);
            self.game.deal_once(|| passed.unwrap_or_else(|| dealer.deal(setup, rule, cell)));
            self.games_dealt += 1;
            self.started = Some(now);
        }
        self.game.open(cell);
    }

    fn elapsed(&self, now: Duration) -> Duration {
        self.started.map_or(Duration::ZERO, |started| now.saturating_sub(started))
    }

    /// When the clock shows its next second, if it is running.
    pub(crate) fn next_tick(&self, now: Duration) -> Option<Duration> {
        let started = self.started.filter(|_| self.finished.is_none())?;
        Some(started + Duration::from_secs(self.elapsed(now).as_secs() + 1))
    }

    /// The client area at scale 1.
    pub(crate) fn draw(&self, now: Duration) -> Frame {
        let size = self.options.setup.size;
        let held = match (self.held_action, self.pointed_cell()) {
            (HeldAction::Open, Some(cell)) => vec![cell],
            (HeldAction::Chord, Some(cell)) => size.neighbours(cell).chain([cell]).collect(),
            _ => Vec::new(),
        };
        let face = match self.game.state() {
            _ if self.held_action == HeldAction::Face && self.points_at_face() => Face::Pressed,
            State::Won => Face::Won,
            State::Lost => Face::Lost,
            State::Playing if held.is_empty() => Face::Calm,
            State::Playing => Face::Anxious,
        };
        let board = self.game.seen();
        let flags = board.count(|cell| matches!(cell, Cell::Flag | Cell::WrongFlag));
        let seconds = self.finished.map_or(self.elapsed(now).as_secs_f64(), |game| game.seconds);
        self.options.look.draw(&View {
            board,
            held: &held,
            face,
            mines_left: self.options.setup.mines as i32 - flags as i32,
            // The clock shows 1 from the first click on.
            seconds: seconds as i32 + i32::from(self.started.is_some()),
        })
    }
}
