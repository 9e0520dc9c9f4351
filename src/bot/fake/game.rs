//! A game with a random skin: its state and its rules.

use std::time::Duration;

use super::behaviour::{Ending, FakeBehaviour, Quirk};
use super::input::InputLog;
use super::skin::{RandomSkin, Tiles};
use crate::board::{Board, Cell, Setup, Size, State};
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::game::{Dealer, Layout};
use crate::input::Button;

/// What some games show in place of their board.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bot) enum Page {
    Start,
    NoLevelChosen,
    NoBoard,
    Games,
    /// It asks for a number with these words.
    Prompt(&'static str),
    Form,
}

pub(in crate::bot) struct FakeGame {
    pub skin: RandomSkin,
    pub behaviour: FakeBehaviour,
    /// A grid that only looks like a game: a click marks a cell as this, and no more.
    pub impostor: Option<Cell>,
    /// A digit that is drawn as a 1.
    pub disguised: Option<u8>,
    pub menu: Option<Rect>,
    pub submenu: Option<Rect>,
    pub page: Option<Page>,
    /// The numbers in the fields of the form, and the field that has the focus.
    pub(super) form: ([usize; 3], Option<usize>),
    pub has_quit: bool,
    /// How often a new game has been started.
    pub restarts: u64,
    /// How often the screen has been captured since the last of those.
    pub captures: usize,
    /// The number of `captures` at which the start page appears.
    pub(super) start_page_due: Option<usize>,
    pub(super) reloads: usize,
    pub(super) has_level: bool,
    /// The cells that have taken a click in this game, and when.
    pub clicked: Vec<(usize, Duration)>,
    /// The mines that have cost a life in this game.
    pub survived: Vec<usize>,
    pub has_given_up: bool,
    pub results: Vec<State>,
    pub input: InputLog,
    pub now: Duration,
    chance: Dealer,
    pub(super) truth: Option<Layout>,
    /// The mines of the next game, if they are not left to chance.
    pub next_truth: Option<Layout>,
    pub board: Board,
    pub state: State,
    /// When the game ended, for as long as its ending has not been closed.
    pub ended_at: Option<Duration>,
    /// When an alert that dims the window was last drawn.
    pub(super) alert_seen_at: std::cell::Cell<Duration>,
    pub pointer: Pixel,
    /// A click that waits for the game to ask where the pointer is, and when it does.
    pub(super) late_click: Option<(Vec<Button>, Duration)>,
    /// A menu that has been asked for, and when it opens.
    pub(super) late_menu: Option<(Rect, Duration)>,
    /// The cells whose mark or number has not been drawn yet, and when it will be.
    pub(super) late_marks: Vec<(usize, Duration)>,
    pub(super) tiles: Tiles,
    pub shown: Frame,
    /// The window before its last change, and when that was.
    pub shown_before: (Frame, Duration),
}

/// Opens a safe cell of `board`, and the opening around it.
pub(in crate::bot) fn flood(board: &mut Board, truth: &Layout, cell: usize) {
    if let (Cell::Covered, Some(count)) = (board.at(cell), truth.count(cell)) {
        board.set(cell, Cell::Open(count));
        for other in board.size().neighbours(cell).filter(|_| count == 0) {
            flood(board, truth, other);
        }
    }
}

impl FakeGame {
    pub(in crate::bot) fn seeded(seed: u64) -> Self {
        Self::restyled(seed, |skin| skin)
    }

    pub(in crate::bot) fn restyled(seed: u64, restyle: fn(RandomSkin) -> RandomSkin) -> Self {
        let mut chance = Dealer::new(seed, 0);
        let (skin, behaviour) =
            (restyle(RandomSkin::new(&mut chance)), FakeBehaviour::new(&mut chance));
        let (board, mut tiles) = (Board::covered(behaviour.setup.size, None), Tiles::default());
        let shown = skin.draw(&mut tiles, &board);
        Self {
            shown_before: (shown.clone(), Duration::ZERO),
            shown,
            alert_seen_at: Duration::ZERO.into(),
            skin,
            behaviour,
            impostor: None,
            disguised: None,
            menu: None,
            submenu: None,
            page: None,
            form: Default::default(),
            has_quit: false,
            restarts: 0,
            captures: 0,
            start_page_due: None,
            reloads: 0,
            has_level: false,
            clicked: Vec::new(),
            survived: Vec::new(),
            has_given_up: false,
            results: Vec::new(),
            input: InputLog::default(),
            now: Duration::ZERO,
            chance,
            truth: None,
            next_truth: None,
            board,
            state: State::Playing,
            ended_at: None,
            pointer: Pixel::default(),
            late_click: None,
            late_menu: None,
            late_marks: Vec::new(),
            tiles,
        }
    }

    pub(super) fn has(&self, quirk: Quirk) -> bool {
        self.behaviour.quirks.contains(&quirk)
    }

    /// How far the board and the buttons above it have moved down together.
    pub(super) fn page_shift(&self) -> i32 {
        if self.has(Quirk::ScoresMovePage) && self.results.len().min(3) % 2 == 1 { 13 } else { 0 }
    }

    /// How far the page has moved the board down.
    pub(super) fn shift(&self) -> i32 {
        if self.has(Quirk::EndingPushesBoard) && self.state != State::Playing {
            return self.skin.grid(self.board.size()).pitch() as i32 + 5;
        }
        if self.has(Quirk::EndingNudgesBoard) && self.state != State::Playing {
            return self.skin.grid(self.board.size()).pitch() as i32 * 3 / 7;
        }
        if self.has(Quirk::ShiftsByRow) && !self.board.is_unopened() {
            return self.skin.grid(self.board.size()).cell(0).height - 1;
        }
        let has_settled = self.has(Quirk::SettlesLate) && self.captures > 0 && self.restarts > 0;
        if has_settled || (self.has(Quirk::Preview) && self.restarts > 1) {
            return self.skin.grid(self.board.size()).pitch() as i32 * 4 / 7;
        }
        if self.has(Quirk::Shifts) && !self.board.is_unopened() { 13 } else { self.page_shift() }
    }

    pub(in crate::bot) fn grid(&self) -> Grid {
        self.skin.grid(self.board.size()).moved(1, self.shift())
    }

    /// Where `cell` is drawn, and takes its clicks.
    pub(super) fn place_of(&self, cell: usize) -> Rect {
        let (size, home) = (self.board.size(), self.grid().cell(cell));
        let growth = |column: usize| {
            let cells = (0..size.height).map(|row| self.board.at(row * size.width + column));
            match cells.filter(|cell| cell.is_open()).count() {
                1.. if self.has(Quirk::WideningColumns) => 4,
                1.. if self.has(Quirk::StretchedColumns) => home.width * 2 / 5,
                all if all == size.height && self.has(Quirk::ShrinkingColumns) => -home.width / 3,
                _ => 0,
            }
        };
        let column = size.position(cell).column;
        let x = home.x + (0..column).map(growth).sum::<i32>();
        if self.has(Quirk::WideningColumns) {
            Rect { x: x + growth(column) / 2, ..home }
        } else {
            Rect { x, width: home.width + growth(column), ..home }
        }
    }

    /// How late the next new number of `board` is drawn, if it is not drawn at once.
    fn delay_of_number(&self, board: &Board) -> Option<Duration> {
        let (clicks, opened) = (self.clicked.len(), |board: &Board| board.count(Cell::is_open));
        if self.has(Quirk::SlowOpenings) && opened(board) > opened(&self.board) + 1 {
            return Some(Duration::from_millis(350 * self.late_marks.len() as u64));
        }
        (self.has(Quirk::LateNumbers) && clicks % 10 == 9 && clicks > 30)
            .then_some(Duration::from_millis(400))
    }

    pub(super) fn show(&mut self, board: Board) {
        self.shown_before = (self.shown.clone(), self.now);
        let mut drawn = board.clone();
        for cell in (0..board.size().area()).filter(|&cell| board.at(cell) != self.board.at(cell)) {
            let below = cell + board.width() + 1;
            let is_overlooked = self.has(Quirk::Miscounts)
                && board.size().neighbours(cell).any(|other| other == below)
                && self.truth.as_ref().is_some_and(|truth| truth.count(below).is_none());
            match board.at(cell) {
                Cell::Open(digit) if self.disguised == Some(digit) => {
                    drawn.set(cell, Cell::Open(1));
                }
                Cell::Open(digit) if is_overlooked => drawn.set(cell, Cell::Open(digit - 1)),
                Cell::Mine | Cell::MineHit if self.has(Quirk::EmptyMines) => {
                    drawn.set(cell, Cell::Open(0));
                }
                Cell::Open(0) if self.has(Quirk::UnpaintedEmpties) => {
                    drawn.set(cell, Cell::Covered);
                }
                Cell::Question if self.has(Quirk::LateQuestionMark) => {
                    drawn.set(cell, Cell::Covered);
                    self.late_marks.push((cell, self.now + Duration::from_millis(150)));
                }
                Cell::Open(1..) if let Some(delay) = self.delay_of_number(&board) => {
                    let teal = self.skin.opened_on([0.0, 120.0, 130.0]);
                    drawn.set(cell, Cell::Open(0));
                    teal.draw_cell(&mut self.shown, &mut Tiles::default(), &drawn, cell);
                    self.late_marks.push((cell, self.now + delay));
                    continue;
                }
                Cell::Flag if self.has(Quirk::EmptyFlags) => drawn.set(cell, Cell::Open(0)),
                Cell::Flag if self.has(Quirk::FlagLikeDigit) => {
                    let teal = self.skin.opened_on([0.0, 120.0, 130.0]);
                    drawn.set(cell, Cell::Open(4));
                    teal.draw_cell(&mut self.shown, &mut Tiles::default(), &drawn, cell);
                    continue;
                }
                Cell::MineHit if self.has(Quirk::StarOnHit) => drawn.set(cell, Cell::Open(0)),
                Cell::MineHit if self.has(Quirk::HitLikeOne) => drawn.set(cell, Cell::Open(1)),
                Cell::MineHit if self.has(Quirk::NumberOnHit) => {
                    let red = self.skin.opened_on([240.0, 20.0, 20.0]);
                    drawn.set(cell, Cell::Open(1));
                    red.draw_cell(&mut self.shown, &mut Tiles::default(), &drawn, cell);
                    continue;
                }
                _ => {}
            }
            self.skin.draw_cell(&mut self.shown, &mut self.tiles, &drawn, cell);
        }
        self.board = board;
    }

    pub(in crate::bot) fn start_anew(&mut self, truth: Option<Layout>) {
        let truth = truth.or(self.next_truth.take());
        (self.truth, self.state, self.ended_at) = (truth, State::Playing, None);
        (self.restarts, self.has_level) = (self.restarts + 1, false);
        self.clicked.clear();
        self.survived.clear();
        (self.captures, self.start_page_due) = (0, None);
        if self.has(Quirk::Grows) {
            let mut setup = self.behaviour.setup;
            (setup.size.width, setup.size.height) = (setup.size.width + 2, setup.size.height + 2);
            self.resize(setup);
        }
        if self.has(Quirk::Shrinks) {
            self.resize(Setup { size: Size { width: 4, height: 4 }, mines: 2 });
        }
        if self.has(Quirk::NewThemes) {
            self.skin.covered[self.restarts as usize % 3] = 255.0 * (self.restarts % 2) as f32;
            (self.board, self.tiles) = (Board::covered(self.board.size(), None), Tiles::default());
            self.shown = self.skin.draw(&mut self.tiles, &self.board);
        }
        let mut board = Board::covered(self.board.size(), None);
        if let Some(truth) = self.truth.as_ref().filter(|_| self.has(Quirk::OpensLastCell)) {
            flood(&mut board, truth, self.board.size().area() - 1);
        }
        self.show(board);
    }

    pub(in crate::bot) fn resize(&mut self, setup: Setup) {
        (self.behaviour.setup, self.board) = (setup, Board::covered(setup.size, None));
        self.shown = self.skin.draw(&mut self.tiles, &self.board);
    }

    /// Shows a game in progress, on a board of any size.
    pub(in crate::bot) fn resume(&mut self, truth: Layout, board: Board) {
        self.shown = self.skin.draw(&mut self.tiles, &board);
        (self.truth, self.board) = (Some(truth), board);
    }

    /// A click by a person, which is not logged as input.
    pub(in crate::bot) fn click_by_hand(&mut self, cell: usize, button: Button) {
        self.act(cell, &[button]);
    }

    pub(in crate::bot) fn is_mine(&self, cell: usize) -> bool {
        self.truth.as_ref().is_some_and(|truth| truth.count(cell).is_none())
    }

    pub(super) fn act(&mut self, cell: usize, buttons: &[Button]) {
        let (mut board, FakeBehaviour { setup, rule, .. }) = (self.board.clone(), &self.behaviour);
        let around = setup.size.neighbours(cell);
        let flags = around.clone().filter(|&other| board.at(other) == Cell::Flag).count();
        let chords = self.behaviour.chord.iter().any(|gesture| gesture.buttons() == buttons);
        let mut opened = Vec::new();
        match (board.at(cell), buttons) {
            _ if self.has(Quirk::DeadLastRow) && cell + setup.size.width >= setup.size.area() => {}
            (Cell::Covered, [Button::Left]) => opened.push(cell),
            (Cell::Covered, _) if self.has(Quirk::RightClickOpens) => opened.push(cell),
            (Cell::Open(count), _) if chords && usize::from(count) == flags => {
                opened.extend(around);
            }
            (Cell::Open(_), [Button::Left]) if self.has(Quirk::ChordsAnyway) => {
                opened.extend(around);
            }
            (Cell::Flag, [Button::Left]) if self.has(Quirk::FlagsStay) => {
                board.set(cell, Cell::Covered);
                opened.push(cell);
            }
            (Cell::Flag, _) if self.has(Quirk::FlagsStay) || self.has(Quirk::FlagsBlock) => {}
            (Cell::Covered, [Button::Right]) if self.has(Quirk::OnlyQuestionMarks) => {
                board.set(cell, Cell::Question);
            }
            (Cell::Covered, [Button::Right]) => board.set(cell, Cell::Flag),
            (Cell::Flag, [Button::Right]) if self.behaviour.has_question_marks => {
                board.set(cell, Cell::Question);
            }
            (Cell::Flag | Cell::Question, [Button::Right]) => board.set(cell, Cell::Covered),
            _ => {}
        }
        if self.truth.is_none() && !opened.is_empty() {
            // An unprotected game loses every other first click, the very first among them.
            let is_unlucky = (self.has(Quirk::Unprotected) && self.results.len().is_multiple_of(2))
                || (self.has(Quirk::UnluckyRestarts) && (1..5).contains(&self.results.len()));
            let deals = std::iter::repeat_with(|| {
                self.chance.deal(
                    *setup,
                    *rule,
                    if is_unlucky { setup.size.area() - 1 } else { cell },
                )
            });
            self.truth = deals.into_iter().find(|truth| truth.count(cell).is_none() == is_unlucky);
        }
        let Some(truth) = &self.truth else { return self.show(board) };
        let hit = opened
            .iter()
            .copied()
            .find(|&cell| board.at(cell) == Cell::Covered && truth.count(cell).is_none());
        if hit.is_some() && self.has(Quirk::IgnoresMines) {
            return;
        }
        if let Some(mine) = hit.filter(|_| self.has(Quirk::Lives) && self.survived.len() < 2) {
            self.survived.push(mine);
            self.ended_at = self.has(Quirk::AlertsOfLostLife).then_some(self.now);
            return;
        }
        if self.has(Quirk::OpensNeighbours) && hit.is_none() && opened == [cell] {
            opened.extend(setup.size.neighbours(cell));
            let has_room = setup.size.position(cell).column + 2 < setup.size.width;
            let goes_on =
                self.has(Quirk::OpensFurther) && has_room && truth.count(cell + 1).is_some();
            opened.extend(goes_on.then_some(cell + 2));
        }
        let floods = !self.has(Quirk::NoOpenings) && !self.has(Quirk::OpensNeighbours);
        for &cell in &opened {
            match truth.count(cell) {
                Some(count) if !floods && board.at(cell) == Cell::Covered => {
                    board.set(cell, Cell::Open(count));
                }
                _ => flood(&mut board, truth, cell),
            }
        }
        if self.has(Quirk::OpeningsWrap) {
            for empty in board.indices(|cell| cell == Cell::Open(0)).collect::<Vec<_>>() {
                let around = setup.size.neighbours_across_edges(empty);
                around.for_each(|other| flood(&mut board, truth, other));
            }
        }
        self.show_outcome(board, hit);
    }

    /// Shows `board`, with the ending if it has been cleared or a mine has been `hit`.
    fn show_outcome(&mut self, mut board: Board, hit: Option<usize>) {
        let setup = self.behaviour.setup;
        let is_done =
            |cell: Cell| cell.is_open() || cell == Cell::Flag || !self.behaviour.win_needs_flags;
        let closed_at_win = if self.has(Quirk::WinsAtHalf) {
            setup.size.area() / 2
        } else {
            setup.mines + usize::from(self.has(Quirk::WinsEarly))
        };
        if hit.is_some() {
            self.state = State::Lost;
        } else if board.count(Cell::is_closed) <= closed_at_win
            && board.cells().iter().copied().all(is_done)
            && !self.has(Quirk::IgnoresWin)
        {
            self.state = State::Won;
        }
        let has_dialog = matches!(self.behaviour.ending, Ending::Dialog(_));
        for cell in (0..setup.size.area()).filter(|_| self.state != State::Playing) {
            match (self.state, self.is_mine(cell), board.at(cell)) {
                _ if hit == Some(cell) => board.set(cell, Cell::MineHit),
                (State::Won, true, _) if has_dialog || self.has(Quirk::FlagsOnWin) => {
                    board.set(cell, Cell::Flag);
                }
                _ if self.has(Quirk::OneMine) => {}
                (State::Lost, true, Cell::Covered) => board.set(cell, Cell::Mine),
                (State::Lost, false, Cell::Flag) => board.set(cell, Cell::WrongFlag),
                _ => {}
            }
        }
        if self.state != State::Playing {
            self.results.push(self.state);
            let is_quiet = self.behaviour.ending == Ending::Nothing
                || (has_dialog && self.state == State::Lost);
            self.ended_at = (!is_quiet).then_some(self.now);
        }
        self.show(board);
    }
}
