//! An invented game: its rules, its manners and its window.

use std::time::Duration;

use super::invention::{Invention, Tiles};
use crate::board::{Board, Cell, Rule, Setup, State};
use crate::frame::{Frame, Grid, Pixel, Rect};
use crate::game::{Dealer, Layout};
use crate::input::{Button, KeyStroke};
use crate::profile::Chord;

/// How an invented game behaves.
#[derive(Debug)]
pub(super) struct Manners {
    pub setup: Setup,
    pub rule: Rule,
    pub chord: Vec<Chord>,
    pub has_question_marks: bool,
    pub win_needs_flags: bool,
    /// `None` for a face.
    pub new_game: Option<KeyStroke>,
    /// Starts the same mines again.
    pub replay: Option<KeyStroke>,
    /// Closes the dialog that a win opens.
    pub dialog_key: Option<KeyStroke>,
}

impl Manners {
    pub(super) fn new(chance: &mut Dealer) -> Self {
        let mut pick = |choices: &[&'static str]| choices[chance.below(choices.len())];
        let setup = pick(&["9x9/10", "10x8/12", "12x12/22"]).parse().unwrap();
        let [new_game, dialog_key] =
            [pick(&["F2", "n", "Ctrl+N", "r", "", ""]), pick(&["Escape", "Return", "", ""])]
                .map(|key| KeyStroke::try_from(key.to_owned()).ok());
        Self {
            setup,
            rule: [Rule::Classic, Rule::Modern][chance.below(2)],
            chord: [Chord::Middle, Chord::Both, Chord::Left]
                .into_iter()
                .filter(|_| chance.below(2) == 0)
                .collect(),
            has_question_marks: chance.below(2) == 0,
            win_needs_flags: chance.below(3) == 0,
            new_game,
            replay: None,
            dialog_key,
        }
    }
}

/// What real clones have been seen to do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quirk {
    /// A right click opens the browser's menu.
    Menu,
    /// A tip beside the pointer hides cells.
    Tip,
    /// Its dialog asks whether to play again, and Escape says no.
    Quits,
}

pub(super) struct Machine {
    pub skin: Invention,
    pub manners: Manners,
    /// A grid that only looks like a game: a click marks a cell as this, and no more.
    pub impostor: Option<Cell>,
    /// A digit that is drawn as a 1.
    pub disguised: Option<u8>,
    pub quirk: Option<Quirk>,
    /// What a right click has opened.
    pub menu: Option<Rect>,
    pub has_quit: bool,
    pub results: Vec<State>,
    pub clicks: usize,
    pub stray_clicks: usize,
    pub keys: usize,
    pub now: Duration,
    chance: Dealer,
    pub truth: Option<Layout>,
    pub board: Board,
    pub state: State,
    pub has_dialog: bool,
    pub pointer: Pixel,
    tiles: Tiles,
    pub shown: Frame,
}

/// Opens a safe cell of `board`, and the opening around it.
pub(super) fn flood(board: &mut Board, truth: &Layout, cell: usize) {
    if let (Cell::Covered, Some(count)) = (board.at(cell), truth.count(cell)) {
        board.set(cell, Cell::Open(count));
        for other in board.size().neighbours(cell).filter(|_| count == 0) {
            flood(board, truth, other);
        }
    }
}

impl Machine {
    pub(super) fn new(skin: Invention, manners: Manners, chance: Dealer) -> Self {
        let (board, mut tiles) = (Board::covered(manners.setup.size, None), Tiles::default());
        Self {
            shown: skin.draw(&mut tiles, &board),
            skin,
            manners,
            impostor: None,
            disguised: None,
            quirk: None,
            menu: None,
            has_quit: false,
            results: Vec::new(),
            clicks: 0,
            stray_clicks: 0,
            keys: 0,
            now: Duration::ZERO,
            chance,
            truth: None,
            board,
            state: State::Playing,
            has_dialog: false,
            pointer: Pixel::default(),
            tiles,
        }
    }

    pub(super) fn grid(&self) -> Grid {
        self.skin.grid(self.board.size())
    }

    pub(super) fn face(&self) -> Option<Rect> {
        let bounds = self.grid().bounds();
        self.manners
            .new_game
            .is_none()
            .then(|| Rect::new(bounds.centre().x - 12, bounds.y - 44, 24, 24))
    }

    fn show(&mut self, board: Board) {
        let mut drawn = board.clone();
        for cell in (0..board.size().area()).filter(|&cell| board.at(cell) != self.board.at(cell)) {
            if self.disguised.map(Cell::Open) == Some(board.at(cell)) {
                drawn.set(cell, Cell::Open(1));
            }
            self.skin.draw_cell(&mut self.shown, &mut self.tiles, &drawn, cell);
        }
        self.board = board;
    }

    pub(super) fn start_anew(&mut self, truth: Option<Layout>) {
        (self.truth, self.state) = (truth, State::Playing);
        self.show(Board::covered(self.board.size(), None));
    }

    /// Shows a game in progress, on a board of any size.
    pub(super) fn resume(&mut self, truth: Layout, board: Board) {
        self.shown = self.skin.draw(&mut self.tiles, &board);
        (self.truth, self.board) = (Some(truth), board);
    }

    fn act(&mut self, cell: usize, buttons: &[Button]) {
        let (mut board, Manners { setup, rule, .. }) = (self.board.clone(), &self.manners);
        let around = setup.size.neighbours(cell);
        let flags = around.clone().filter(|&other| board.at(other) == Cell::Flag).count();
        let chords = self.manners.chord.iter().any(|gesture| gesture.buttons() == buttons);
        let mut opened = Vec::new();
        match (board.at(cell), buttons) {
            (Cell::Covered, [Button::Left]) => opened.push(cell),
            (Cell::Open(count), _) if chords && usize::from(count) == flags => {
                opened.extend(around);
            }
            (Cell::Covered, [Button::Right]) => board.set(cell, Cell::Flag),
            (Cell::Flag, [Button::Right]) if self.manners.has_question_marks => {
                board.set(cell, Cell::Question);
            }
            (Cell::Flag | Cell::Question, [Button::Right]) => board.set(cell, Cell::Covered),
            _ => {}
        }
        if self.truth.is_none() && !opened.is_empty() {
            self.truth = Some(self.chance.deal(*setup, *rule, cell));
        }
        let Some(truth) = &self.truth else { return self.show(board) };
        let hit = opened
            .iter()
            .copied()
            .find(|&cell| board.at(cell) == Cell::Covered && truth.count(cell).is_none());
        for &cell in &opened {
            flood(&mut board, truth, cell);
        }
        let is_done =
            |cell: Cell| cell.is_open() || cell == Cell::Flag || !self.manners.win_needs_flags;
        if hit.is_some() {
            self.state = State::Lost;
        } else if board.count(Cell::is_closed) == setup.mines
            && board.cells().iter().copied().all(is_done)
        {
            (self.state, self.has_dialog) = (State::Won, self.manners.dialog_key.is_some());
        }
        for cell in (0..setup.size.area()).filter(|_| self.state != State::Playing) {
            match (self.state, truth.count(cell), board.at(cell)) {
                _ if hit == Some(cell) => board.set(cell, Cell::MineHit),
                (State::Won, None, _) if self.has_dialog => board.set(cell, Cell::Flag),
                (State::Lost, None, Cell::Covered) => board.set(cell, Cell::Mine),
                (State::Lost, Some(_), Cell::Flag) => board.set(cell, Cell::WrongFlag),
                _ => {}
            }
        }
        self.results.extend(Some(self.state).filter(|&state| state != State::Playing));
        self.show(board);
    }

    pub(super) fn dialog(&self) -> Option<Rect> {
        self.has_dialog.then(|| self.grid().bounds().grown(-2 * self.grid().pitch() as i32))
    }

    pub(super) fn tip(&self) -> Option<Rect> {
        let (Pixel { x, y }, pitch) = (self.pointer, self.grid().pitch() as i32);
        (self.quirk == Some(Quirk::Tip) && self.grid().bounds().contains(self.pointer))
            .then(|| Rect::new(x + 2 * pitch, y + pitch, 2 * pitch, pitch))
    }

    pub(super) fn click(&mut self, buttons: &[Button]) {
        self.clicks += 1;
        let grid = self.grid();
        if self.has_quit || self.menu.is_some() {
            self.stray_clicks += 1;
            return;
        }
        if self.quirk == Some(Quirk::Menu) && buttons == [Button::Right] {
            self.menu = Some(Rect::new(self.pointer.x, self.pointer.y, 120, 150));
            return;
        }
        match (0..grid.size().area()).find(|&cell| grid.cell(cell).contains(self.pointer)) {
            _ if self.dialog().is_some_and(|dialog| dialog.contains(self.pointer)) => {
                self.stray_clicks += 1;
            }
            Some(cell) if let Some(mark) = self.impostor => {
                let mut board = self.board.clone();
                board.set(cell, mark);
                self.show(board);
            }
            Some(cell) if self.state == State::Playing => self.act(cell, buttons),
            Some(_) => {}
            None if self.face().is_some_and(|face| face.contains(self.pointer)) => {
                self.start_anew(None);
            }
            None => self.stray_clicks += 1,
        }
    }
}
