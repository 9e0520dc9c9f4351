//! How a fake game's quirks change the look of its board.

use std::time::Duration;

use super::behaviour::{Ending, Quirk};
use super::game::FakeGame;
use super::skin::Tiles;
use super::window::{PAPER, mix, write};
use crate::board::{Board, Cell, State};
use crate::frame::{Colour, Frame, Pixel, Rect};
use crate::testing::{write_in, write_sized};

const FADE: Duration = Duration::from_millis(200);

impl FakeGame {
    pub(super) fn draw_board(&self, frame: &mut Frame) {
        let (before, changed_at) = &self.shown_before;
        let age = self.now.saturating_sub(*changed_at);
        let is_unpainted = (self.has(Quirk::SlowPaint) && age < Duration::from_millis(250))
            || (self.has(Quirk::ChordsAnyway) && age < Duration::from_millis(33))
            || (self.has(Quirk::AlertDims)
                && self.state != State::Playing
                && self.now < self.alert_seen_at.get() + FADE)
            || (self.behaviour.ending == Ending::Alert && self.ended_at.is_some());
        let corner = self.shown.area().corner();
        frame.paste_at(
            if is_unpainted { before } else { &self.shown },
            Pixel { y: corner.y + self.shift(), ..corner },
        );
        if self.has(Quirk::Fades) && age < FADE && !changed_at.is_zero() {
            mix(
                frame,
                self.grid().bounds(),
                |x, y| before.get(x, y),
                1.0 - age.div_duration_f32(FADE),
            );
        }
        let grid = self.grid();
        self.draw_stretched(frame);
        self.draw_cursors(frame);
        self.draw_animations(frame);
        if let Some(&(first, _)) = self.clicked.first().filter(|_| self.has(Quirk::StartMarker)) {
            let place = grid.cell(first).grown(-grid.cell(first).width / 6);
            frame.fill(place, Colour::of(self.skin.opened.map(|value| value as u8)));
            write_in(frame, place, "✈", Colour(0x00FF_8000));
        }
        self.draw_loss(frame);
        self.draw_lives(frame);
        if self.has(Quirk::BannerOverLastRow) && self.state == State::Won {
            let (size, bounds) = (grid.size(), grid.bounds());
            for cell in
                self.board.indices(Cell::is_closed).filter(|cell| cell + size.width >= size.area())
            {
                self.draw_as_empty(frame, cell);
            }
            let banner = Rect { y: bounds.bottom() + 6, height: 24, ..bounds };
            frame.fill(banner, PAPER);
            write(frame, banner, "You win!");
        }
        for &(cell, _) in self.clicked.iter().filter(|it| self.board.at(it.0) == Cell::Covered) {
            let place = grid.cell(cell);
            if self.has(Quirk::FlagsLeaveSpot) {
                frame.fill(place.grown(-place.width / 3), Colour(0x00FF_00FF));
            } else if self.has(Quirk::FlagsLeaveLine) {
                frame.fill(Rect { height: 2, ..place }, Colour::BLACK);
            } else if self.has(Quirk::FlagsLeaveEmptyCell) {
                self.draw_as_empty(frame, cell);
            }
        }
        for cell in self.board.indices(|it| it == Cell::Open(0) && self.has(Quirk::DottedEmpties)) {
            // Like those of a page, the dots do not all stand on the same pixel of their cells.
            let Pixel { x, y } = grid.cell(cell).centre();
            let dot = Rect::new(x - 2, y - 2, 3 + cell as i32 % 2, 3 + cell as i32 / 2 % 2);
            frame.fill(dot, Colour(0x0020_60E0));
        }
        for cell in self.board.indices(|it| it == Cell::Open(0) && self.has(Quirk::SpeckOnEmpties))
        {
            let Pixel { x, y } = grid.cell(cell).centre();
            mix(frame, Rect::new(x, y, 2, 1), |_, _| Some(Colour::BLACK), 0.2);
        }
        for cell in self.board.indices(|it| it == Cell::MineHit && self.has(Quirk::WordOnHit)) {
            frame.fill(grid.cell(cell).grown(-1), PAPER);
            write_sized(frame, grid.cell(cell), "Bomb", Colour::BLACK, 14.0);
        }
        if self.has(Quirk::GreenWin) && self.state == State::Won {
            for mine in self.board.indices(Cell::is_closed) {
                frame.fill(grid.cell(mine).grown(-1), Colour(0x0000_FF00));
            }
        }
        if self.has(Quirk::StaleHover) {
            let last = grid.cell(grid.size().area() - 1);
            frame.fill(Rect::new(last.right() - 4, last.bottom() - 4, 4, 4), Colour::BLACK);
            if self.restarts > 0 && self.clicked.is_empty() {
                mix(frame, last, |_, _| Some(Colour(0x00FF_E080)), 0.4);
            }
        }
        let pointed = (0..grid.size().area())
            .map(|cell| grid.cell(cell))
            .find(|cell| cell.contains(self.pointer));
        if let Some(cell) = pointed.filter(|_| self.has(Quirk::Hover)) {
            mix(frame, cell, |_, _| Some(Colour(0x00FF_E080)), 0.4);
        }
        if let Some(cell) = pointed.filter(|_| self.has(Quirk::Tip)) {
            frame.fill(
                Rect::new(cell.x + 2 * cell.width, cell.bottom(), 2 * cell.width, cell.height),
                PAPER,
            );
        }
    }

    /// The rows and columns that a quirk has moved out of place.
    fn draw_stretched(&self, frame: &mut Frame) {
        let grid = self.grid();
        let resizing = [Quirk::WideningColumns, Quirk::StretchedColumns, Quirk::ShrinkingColumns];
        if resizing.into_iter().any(|quirk| self.has(quirk)) {
            frame.fill(grid.bounds(), self.shown.pixels()[0]);
            for cell in 0..grid.size().area() {
                let (home, place) = (grid.cell(cell), self.place_of(cell));
                let (rim, growth) = (home.width / 6, place.width - home.width);
                for across in 0..place.width {
                    let from = match across {
                        _ if across < rim => across,
                        _ if across >= place.width - rim => across - growth,
                        _ => (across - growth / 2).clamp(rim, home.width - rim - 1),
                    };
                    let line = self.shown.cropped(Rect { x: home.x + from, width: 1, ..home });
                    frame.paste_at(&line, Pixel { x: place.x + across, y: place.y });
                }
            }
        }
        if self.has(Quirk::SqueezedRows) && !self.board.is_unopened() {
            let bounds = grid.bounds();
            for down in 0..bounds.height {
                let from = (down as f32 / bounds.height as f32).powf(1.4) * bounds.height as f32;
                let line =
                    self.shown.cropped(Rect { y: bounds.y + from as i32, height: 1, ..bounds });
                frame.paste_at(&line, Pixel { x: bounds.x, y: bounds.y + down });
            }
        }
        let flag = self.board.indices(|cell| cell == Cell::Flag).next();
        if let Some(flag) = flag.filter(|_| self.has(Quirk::TallFlags)).map(|at| grid.cell(at)) {
            let below = self.shown.cropped(Rect { y: flag.y, ..grid.bounds() });
            frame.paste_at(&below, Pixel { y: flag.y + flag.height / 2, ..below.area().corner() });
        }
    }

    fn draw_animations(&self, frame: &mut Frame) {
        let grid = self.grid();
        let is_pale = |quirk: &Quirk| matches!(*quirk, Quirk::PaleAfter(n) if self.captures > n);
        if self.restarts > 0 && self.behaviour.quirks.iter().any(is_pale) {
            mix(frame, grid.bounds(), |_, _| Some(PAPER), 0.4);
        }
        if self.has(Quirk::Confetti) && self.state == State::Won {
            let (area, step) = (grid.size().area(), self.now.as_millis() as usize / 100);
            for piece in 0..step % 4 {
                let cell = grid.cell((step * 7 + piece * 23) % area);
                frame.fill(cell.grown(-cell.width / 4), Colour(0x00FF_20C0));
            }
        }
        if self.has(Quirk::RunningLight) {
            let cell = grid.cell(self.now.as_millis() as usize / 20 % grid.size().area());
            frame.fill(cell.grown(-cell.width / 4), Colour(0x00FF_8000));
        }
    }

    /// The mines of a lost game, where a quirk draws them otherwise than the skin.
    fn draw_loss(&self, frame: &mut Frame) {
        let grid = self.grid();
        for mine in self.board.indices(Cell::shows_loss).filter(|_| self.has(Quirk::MottledMines)) {
            let (place, shade) = (grid.cell(mine), (mine as u32).wrapping_mul(2_654_435_761) >> 8);
            frame.fill(place, Colour(shade));
        }
        for hit in self.board.indices(Cell::shows_loss).filter(|_| self.has(Quirk::StarOnHit)) {
            crate::testing::write_in(frame, grid.cell(hit), "❉", Colour(0x00E0_6020));
        }
        if self.has(Quirk::LossCoversCell) && self.state == State::Lost {
            let first = self.board.indices(Cell::is_open).take(1);
            for cell in self.board.indices(Cell::shows_loss).chain(first) {
                self.skin.draw_cell(
                    frame,
                    &mut Tiles::default(),
                    &Board::covered(grid.size(), None),
                    cell,
                );
            }
        }
        let opens_all = self.has(Quirk::LossOpensAll) && self.state == State::Lost;
        for cell in self.board.indices(|cell| opens_all && !cell.is_open()) {
            let count = self.truth.as_ref().and_then(|truth| truth.count(cell));
            let mut shown = self.board.clone();
            shown.set(cell, Cell::Open(count.unwrap_or(0)));
            self.skin.draw_cell(frame, &mut Tiles::default(), &shown, cell);
            if count.is_none() {
                write(frame, grid.cell(cell), "-1");
            }
        }
        if self.has(Quirk::DarkLoss) && self.state == State::Lost {
            mix(frame, grid.bounds(), |_, _| Some(Colour::BLACK), 0.4);
        }
        for mine in self.board.indices(Cell::shows_loss).filter(|_| self.has(Quirk::RedMines)) {
            frame.fill(grid.cell(mine).grown(-1), Colour(0x00FF_0000));
            if self.has(Quirk::BoxOnHit) && self.board.at(mine) == Cell::MineHit {
                write(frame, grid.cell(mine), "8");
            } else if self.has(Quirk::GoesOnAfterLoss) {
                write(frame, grid.cell(mine), "✈");
            }
        }
        for mine in self.board.indices(Cell::shows_loss).filter(|_| self.has(Quirk::FaintMines)) {
            let (place, fresh) = (grid.cell(mine), Board::covered(grid.size(), None));
            self.skin.draw_cell(frame, &mut Tiles::default(), &fresh, mine);
            let inner = frame.cropped(place.grown(-3));
            frame.fill(place, Colour::BLACK);
            frame.paste(&inner);
        }
    }

    fn draw_as_empty(&self, frame: &mut Frame, cell: usize) {
        let size = self.board.size();
        let empty = Board::from_cells(size, vec![Cell::Open(0); size.area()], None);
        self.skin.draw_cell(frame, &mut Tiles::default(), &empty, cell);
    }

    /// The hearts below the board, and the mines that have cost one.
    fn draw_lives(&self, frame: &mut Frame) {
        if !self.has(Quirk::Lives) {
            return;
        }
        let (size, board) = (self.board.size(), self.grid().bounds());
        let place = Rect::new(board.x, board.bottom() + 8, 110, 28);
        let lives = 3 - self.survived.len() - usize::from(self.state == State::Lost);
        let lives = lives.saturating_sub(self.has(Quirk::LifeWithoutHeart).into());
        frame.fill(place, PAPER);
        let life = if self.has(Quirk::PlainLives) { "■ " } else { "♥ " };
        write_sized(frame, place, &life.repeat(lives), Colour(0x00E0_1020), 28.0);
        if self.has(Quirk::TellsOfLostLife) && !self.survived.is_empty() {
            let line = Rect::new(board.x, place.bottom() + 4, 160, 24);
            frame.fill(line, PAPER);
            write(frame, line, "You hit a mine");
        }
        let hits = Board::from_cells(size, vec![Cell::MineHit; size.area()], None);
        for &mine in self.survived.iter().filter(|_| !self.has(Quirk::HidesSurvivedMines)) {
            self.skin.draw_cell(frame, &mut Tiles::default(), &hits, mine);
        }
    }

    /// The light on the last click and the ring of the focus.
    fn draw_cursors(&self, frame: &mut Frame) {
        let grid = self.grid();
        if let Some(&(last, _)) = self.clicked.last().filter(|_| self.has(Quirk::Cursor)) {
            mix(frame, grid.cell(last), |_, _| Some(Colour(0x00FF_A000)), 0.6);
        }
        let focused = self.board.indices(|cell| cell == Cell::Covered).next();
        if let Some(cell) = focused.filter(|_| self.has(Quirk::FocusRing)) {
            let place = grid.cell(cell);
            let ring = Rect { x: place.centre().x - 3, width: 7, ..place.grown(-place.width / 5) };
            let inside = frame.cropped(ring.grown(-1));
            mix(frame, ring, |_, _| Some(Colour(0x0080_8080)), 0.8);
            frame.paste(&inside);
        }
    }
}
