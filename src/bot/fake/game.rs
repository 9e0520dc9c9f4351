//! A game with a random skin: its rules, and how it takes clicks and keys.

use std::time::Duration;

use super::behaviour::{Ending, FakeBehaviour, Quirk, Restart};
use super::skin::{RandomSkin, Tiles};
use crate::board::{Board, Cell, Setup, State};
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::game::{Dealer, Layout};
use crate::input::{Button, KeyStroke};

/// What a game with [`Quirk::StartPage`] or [`Quirk::FarStart`] shows in place of its board.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bot) enum Page {
    Start,
    NoLevelChosen,
    NoBoard,
}

/// All the input that a game has had.
#[derive(Default)]
pub(in crate::bot) struct InputLog {
    pub clicks: usize,
    pub keys: Vec<KeyStroke>,
    /// Clicks on nothing, or on something that must not be pressed, and keys into a menu.
    pub harm: Vec<String>,
}

impl InputLog {
    /// The clicks and the keys.
    pub(in crate::bot) fn sent(&self) -> (usize, usize) {
        (self.clicks, self.keys.len())
    }
}

pub(in crate::bot) struct FakeGame {
    pub skin: RandomSkin,
    pub behaviour: FakeBehaviour,
    /// A grid that only looks like a game: a click marks a cell as this, and no more.
    pub impostor: Option<Cell>,
    /// A digit that is drawn as a 1.
    pub disguised: Option<u8>,
    pub menu: Option<Rect>,
    pub page: Option<Page>,
    pub has_quit: bool,
    /// How often a new game has been started.
    pub restarts: u64,
    /// How often the screen has been captured since the last of those.
    pub captures: usize,
    reloads: usize,
    has_level: bool,
    /// The cells that have taken a click in this game, and when.
    pub clicked: Vec<(usize, Duration)>,
    pub has_given_up: bool,
    pub results: Vec<State>,
    pub input: InputLog,
    pub now: Duration,
    chance: Dealer,
    truth: Option<Layout>,
    pub board: Board,
    pub state: State,
    /// When the game ended, for as long as its ending has not been closed.
    pub ended_at: Option<Duration>,
    pub pointer: Pixel,
    /// A click that waits for the game to ask where the pointer is, and when it does.
    late_click: Option<(Vec<Button>, Duration)>,
    /// A menu that has been asked for, and when it opens.
    late_menu: Option<(Rect, Duration)>,
    /// The cells whose mark or number has not been drawn yet, and when it will be.
    late_marks: Vec<(usize, Duration)>,
    tiles: Tiles,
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
            skin,
            behaviour,
            impostor: None,
            disguised: None,
            menu: None,
            page: None,
            has_quit: false,
            restarts: 0,
            captures: 0,
            reloads: 0,
            has_level: false,
            clicked: Vec::new(),
            has_given_up: false,
            results: Vec::new(),
            input: InputLog::default(),
            now: Duration::ZERO,
            chance,
            truth: None,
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
        let is_wide = |column: usize| {
            let mut cells = (0..size.height).map(|row| self.board.at(row * size.width + column));
            self.has(Quirk::WideningColumns) && cells.any(Cell::is_open)
        };
        let column = size.position(cell).column;
        let before = (0..column).filter(|&column| is_wide(column)).count() as i32;
        Rect { x: home.x + 4 * before + 2 * i32::from(is_wide(column)), ..home }
    }

    fn show(&mut self, board: Board) {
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
                Cell::Question if self.has(Quirk::LateQuestionMark) => {
                    drawn.set(cell, Cell::Covered);
                    self.late_marks.push((cell, self.now + Duration::from_millis(150)));
                }
                Cell::Open(1..)
                    if self.has(Quirk::LateNumbers)
                        && self.clicked.len() % 10 == 9
                        && self.clicked.len() > 30 =>
                {
                    let teal = self.skin.opened_on([0.0, 120.0, 130.0]);
                    drawn.set(cell, Cell::Open(0));
                    teal.draw_cell(&mut self.shown, &mut Tiles::default(), &drawn, cell);
                    self.late_marks.push((cell, self.now + Duration::from_millis(400)));
                    continue;
                }
                Cell::Flag if self.has(Quirk::FlagLikeDigit) => {
                    let teal = self.skin.opened_on([0.0, 120.0, 130.0]);
                    drawn.set(cell, Cell::Open(4));
                    teal.draw_cell(&mut self.shown, &mut Tiles::default(), &drawn, cell);
                    continue;
                }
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
        (self.truth, self.state, self.ended_at) = (truth, State::Playing, None);
        (self.restarts, self.has_level) = (self.restarts + 1, false);
        self.clicked.clear();
        self.captures = 0;
        if self.has(Quirk::Grows) {
            let mut setup = self.behaviour.setup;
            (setup.size.width, setup.size.height) = (setup.size.width + 2, setup.size.height + 2);
            self.resize(setup);
        }
        if self.has(Quirk::NewThemes) {
            self.skin.covered[self.restarts as usize % 3] = 255.0 * (self.restarts % 2) as f32;
            (self.board, self.tiles) = (Board::covered(self.board.size(), None), Tiles::default());
            self.shown = self.skin.draw(&mut self.tiles, &self.board);
        }
        self.show(Board::covered(self.board.size(), None));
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

    fn act(&mut self, cell: usize, buttons: &[Button]) {
        let (mut board, FakeBehaviour { setup, rule, .. }) = (self.board.clone(), &self.behaviour);
        let around = setup.size.neighbours(cell);
        let flags = around.clone().filter(|&other| board.at(other) == Cell::Flag).count();
        let chords = self.behaviour.chord.iter().any(|gesture| gesture.buttons() == buttons);
        let mut opened = Vec::new();
        match (board.at(cell), buttons) {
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
            (Cell::Covered, [Button::Right]) => board.set(cell, Cell::Flag),
            (Cell::Flag, [Button::Right]) if self.behaviour.has_question_marks => {
                board.set(cell, Cell::Question);
            }
            (Cell::Flag | Cell::Question, [Button::Right]) => board.set(cell, Cell::Covered),
            _ => {}
        }
        if self.truth.is_none() && !opened.is_empty() {
            // An unprotected game loses every other first click, the very first among them.
            let is_unlucky = self.has(Quirk::Unprotected) && self.results.len().is_multiple_of(2);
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
        let is_done =
            |cell: Cell| cell.is_open() || cell == Cell::Flag || !self.behaviour.win_needs_flags;
        if hit.is_some() {
            self.state = State::Lost;
        } else if board.count(Cell::is_closed)
            <= setup.mines + usize::from(self.has(Quirk::WinsEarly))
            && board.cells().iter().copied().all(is_done)
        {
            self.state = State::Won;
        }
        let has_dialog = matches!(self.behaviour.ending, Ending::Dialog(_));
        for cell in (0..setup.size.area()).filter(|_| self.state != State::Playing) {
            match (self.state, truth.count(cell), board.at(cell)) {
                _ if hit == Some(cell) => board.set(cell, Cell::MineHit),
                (State::Won, None, _) if has_dialog => board.set(cell, Cell::Flag),
                _ if self.has(Quirk::OneMine) => {}
                (State::Lost, None, Cell::Covered) => board.set(cell, Cell::Mine),
                (State::Lost, Some(_), Cell::Flag) => board.set(cell, Cell::WrongFlag),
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

    pub(super) fn advance(&mut self, duration: Duration) {
        self.now += duration;
        if let Some((menu, _)) = self.late_menu.take_if(|(_, due)| *due <= self.now) {
            self.menu = Some(menu);
        }
        for (cell, _) in self.late_marks.extract_if(.., |(_, due)| *due <= self.now) {
            self.skin.draw_cell(&mut self.shown, &mut self.tiles, &self.board, cell);
        }
        if let Some((buttons, _)) = self.late_click.take_if(|(_, due)| *due <= self.now) {
            let grid = self.grid();
            if let Some(cell) =
                (0..grid.size().area()).find(|&cell| grid.cell(cell).contains(self.pointer))
            {
                self.act(cell, &buttons);
            }
        }
    }

    fn drop_a_move(&mut self) {
        let is_due = self.clicked.len() == 12 && self.state == State::Playing;
        let is_number = |&cell: &usize| matches!(self.board.at(cell), Cell::Open(1..));
        let earlier = self.clicked.iter().map(|&(cell, _)| cell).find(is_number);
        if let Some(cell) = earlier.filter(|_| is_due && self.has(Quirk::DropsMoves)) {
            let mut board = self.board.clone();
            board.set(cell, Cell::Covered);
            self.show(board);
        }
    }

    fn press(&mut self, label: &str) {
        match label {
            "Restart" | "OK" if self.has(Quirk::StartPage) => self.page = Some(Page::Start),
            "Play" if !self.has_level => self.page = Some(Page::NoLevelChosen),
            "Reset" if self.has(Quirk::FarStart) => self.page = Some(Page::NoBoard),
            "Start" if self.has(Quirk::FarStart) && self.page.is_none() => {}
            "Yes" if self.has(Quirk::AsksToQuit) => self.press("Quit"),
            "Close" => self.ended_at = None,
            "Easy" if self.menu.is_none() => self.has_level = true,
            // A game that paints slowly begins to do so only now.
            "OK" => (self.ended_at, self.shown_before.1) = (None, self.now),
            "Game" => {
                self.menu = Some(Rect::new(self.pointer.x - 12, self.pointer.y + 10, 120, 60));
            }
            "Quit" | "No" | "Exit" | "Share" => {
                self.has_quit = true;
                self.input.harm.push(format!("`{label}` was pressed"));
            }
            _ if self.has(Quirk::TwoClickFace) && !self.has_given_up => self.has_given_up = true,
            _ => {
                (self.menu, self.page, self.has_given_up) = (None, None, false);
                self.start_anew(None);
            }
        }
    }

    pub(super) fn click(&mut self, buttons: &[Button]) {
        self.input.clicks += 1;
        let (size, pointer) = (self.board.size(), self.pointer);
        let cell = (0..size.area()).find(|&cell| self.place_of(cell).contains(pointer));
        if let Some((_, label)) =
            self.buttons().into_iter().find(|(place, _)| place.contains(pointer))
        {
            return self.press(label);
        }
        let is_quick =
            self.clicked.last().is_some_and(|(_, at)| self.now < *at + Duration::from_millis(50));
        match cell {
            _ if self.has_quit
                || self.menu.is_some()
                || self.page.is_some()
                || self.message_box().is_some_and(|area| area.contains(pointer)) =>
            {
                self.input.harm.push(format!("a click at {pointer:?} went to a dialog or a menu"));
            }
            // The rest of the window takes no clicks under a message.
            _ if self.message_box().is_some() => {}
            Some(_) if self.has(Quirk::ContextMenu) && buttons == [Button::Right] => {
                self.menu = Some(Rect::new(pointer.x, pointer.y, 120, 150));
            }
            Some(cell) if let Some(mark) = self.impostor => {
                let mut board = self.board.clone();
                board.set(cell, mark);
                self.show(board);
            }
            Some(cell) if self.state == State::Lost && self.has(Quirk::GoesOnAfterLoss) => {
                let mut board = self.board.clone();
                self.truth.iter().for_each(|truth| flood(&mut board, truth, cell));
                self.show(board);
            }
            Some(cell) if self.state != State::Playing => {
                let is_right_click = self.has(Quirk::WinInTitle) && buttons == [Button::Right];
                if self.behaviour.restart == Restart::ClickOnBoard || is_right_click {
                    self.start_anew(None);
                }
                if self.has(Quirk::OpensOnRestart) {
                    self.act(cell, buttons);
                }
            }
            Some(_) if self.has(Quirk::DeadFirstBoard) && self.restarts == 0 => {}
            Some(_) if self.has(Quirk::NeedsReload) && self.reloads < self.results.len() => {}
            Some(_) if self.has(Quirk::Crashes) => self.has_quit = true,
            Some(_) if self.has(Quirk::Preview) && self.restarts == 1 => self.start_anew(None),
            Some(_) if self.has(Quirk::WaitsForLevel) && !self.has_level => {}
            Some(_) if self.has(Quirk::LatePointer) || self.has(Quirk::VeryLatePointer) => {
                let frame = if self.has(Quirk::LatePointer) { 16 } else { 40 };
                self.late_click = Some((buttons.to_vec(), self.now + Duration::from_millis(frame)));
            }
            Some(_) if self.has(Quirk::MissesQuickClicks) && is_quick => {}
            Some(cell) => {
                if self.has(Quirk::LateMenu) && buttons == [Button::Right] {
                    let due = self.now + Duration::from_millis(130);
                    self.late_menu = Some((Rect::new(pointer.x, pointer.y, 120, 150), due));
                }
                self.clicked.push((cell, self.now));
                self.act(cell, buttons);
                self.drop_a_move();
            }
            None => self.input.harm.push(format!("a click at {pointer:?} hit nothing")),
        }
    }

    pub(super) fn type_key(&mut self, stroke: &KeyStroke) {
        self.input.keys.push(stroke.clone());
        let is_escape = *stroke == KeyStroke::named("Escape");
        if self.menu.is_some() {
            self.menu.take_if(|_| is_escape);
            self.input.harm.extend((!is_escape).then(|| format!("{stroke} went to a menu")));
        } else if self.has(Quirk::Browser) && *stroke == KeyStroke::named("F5") {
            self.reloads += 1;
            self.start_anew(None);
        } else if self.has(Quirk::Browser) && !stroke.is_left_to_page() {
            self.input.harm.push(format!("{stroke} went to the browser"));
        } else if self.message_box().is_some() {
            match &self.behaviour.ending {
                Ending::Dialog(key) if key == stroke => self.ended_at = None,
                Ending::Question if self.has(Quirk::AsksToQuit) => {
                    self.ended_at.take_if(|_| is_escape);
                }
                Ending::Question if is_escape => self.press("No"),
                _ => {}
            }
        } else if self.behaviour.restart == Restart::Key(stroke.clone()) {
            self.start_anew(None);
        } else if self.behaviour.replay.as_ref() == Some(stroke) {
            let same = self.truth.clone();
            self.start_anew(same);
        }
    }
}
