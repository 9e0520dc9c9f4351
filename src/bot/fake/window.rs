//! What a fake game draws besides its board: buttons, messages and menus.

use std::time::Duration;

use itertools::iproduct;

use super::behaviour::{Ending, Quirk, Restart};
use super::game::{FakeGame, Page};
use crate::board::State;
use crate::frame::{Colour, Frame, Pixel, Rect};
use crate::testing::write_in;

pub(super) const PAPER: Colour = Colour(0x00EE_EEEE);

/// One line of black text, in the middle of `place`.
pub(super) fn write(frame: &mut Frame, place: Rect, text: &str) {
    write_in(frame, place, text, Colour::BLACK);
}

fn draw_button(frame: &mut Frame, place: Rect, label: &str) {
    frame.fill(place, Colour(0x0080_8080));
    frame.fill(place.grown(-1), Colour(0x00DD_DDDD));
    let height = place.height / label.split('\n').count() as i32;
    for (row, line) in (0..).zip(label.split('\n')) {
        write(frame, Rect { y: place.y + row * height, height, ..place }, line);
    }
}

pub(super) fn mix(
    frame: &mut Frame,
    area: Rect,
    other: impl Fn(i32, i32) -> Option<Colour>,
    share: f32,
) {
    for (y, x) in iproduct!(area.y..area.bottom(), area.x..area.right()) {
        if let Some(colour) = other(x, y) {
            frame.tint(x, y, colour, share);
        }
    }
}

impl FakeGame {
    /// The window, which is wider and taller than the board needs if it has words to show.
    pub(super) fn client(&self) -> Rect {
        let is_plain = matches!(self.behaviour.restart, Restart::Key(_) | Restart::Face)
            && self.behaviour.quirks.is_empty();
        let area = self.shown.area();
        // A browser has its bars above the page.
        let top = if self.has(Quirk::Browser) { area.y - 90 } else { area.y };
        if is_plain {
            area
        } else if self.shows_late_button() {
            Rect::between(area.x, top, area.right().max(area.x + 330), area.bottom() + 120)
        } else if self.has(Quirk::TightWindow) {
            Rect { width: self.grid().bounds().right() - 2 - area.x, ..area }
        } else if self.has(Quirk::PageResizes) && self.page.is_some() {
            Rect { width: 200, height: 400, ..area }
        } else if [
            Quirk::Grows,
            Quirk::Lives,
            Quirk::GraphPaper,
            Quirk::Shrinks,
            Quirk::FarStart,
            Quirk::FormBesideBoard,
            Quirk::EndingPushesBoard,
            Quirk::SettlesLate,
            Quirk::ShiftsByRow,
            Quirk::StretchedColumns,
        ]
        .iter()
        .any(|&it| self.has(it))
        {
            Rect { width: 900, height: 950, ..area }
        } else {
            let right = area.right() + if self.has(Quirk::WideningColumns) { 50 } else { 0 };
            Rect::between(area.x, top, right.max(area.x + 330), area.bottom() + 20)
        }
    }

    /// The window beside that of the board, from which a new game starts.
    pub(super) fn launcher(&self) -> Option<Rect> {
        let place = Rect::new(self.client().right() + 20, self.client().y, 130, 86);
        (self.behaviour.restart == Restart::Launcher).then_some(place)
    }

    /// The dialog or the box that the end of the game has put up.
    pub(super) fn message_box(&self) -> Option<Rect> {
        let delays = [(Quirk::LateEnding, 500), (Quirk::VeryLateEnding, 2000)];
        let delay = delays.into_iter().find(|&(quirk, _)| self.has(quirk));
        let delay = Duration::from_millis(delay.map_or(0, |(_, delay)| delay));
        self.ended_at.filter(|&moment| self.now >= moment + delay)?;
        let (board, Pixel { x, y }) = (self.grid().bounds(), self.grid().bounds().centre());
        Some(match self.behaviour.ending {
            Ending::Dialog(_) => board.grown(-2 * self.grid().pitch() as i32),
            Ending::Alert => Rect::new(board.x, board.y - 76, 170, 72),
            _ if self.has(Quirk::Banner) => {
                Rect { height: 3 * self.grid().pitch() as i32, ..board }.grown(2)
            }
            _ => Rect::new((x - 105).max(board.x), y - 36, 210, 72),
        })
    }

    pub(super) fn dialog_window(&self) -> Option<Rect> {
        self.message_box()
            .filter(|_| matches!(self.behaviour.ending, Ending::Dialog(_) | Ending::Question))
    }

    /// The buttons above the board.
    fn toolbar(&self) -> Vec<(Rect, &'static str)> {
        let (left, top) =
            (self.shown.area().x + 6, self.skin.grid(self.board.size()).bounds().y - 44);
        let top = top + self.page_shift();
        let icon = Rect::new(self.grid().bounds().centre().x - 12, top, 24, 24);
        match self.behaviour.restart {
            Restart::Face | Restart::RoundArrow | Restart::Mine => vec![(icon, "")],
            Restart::Launcher => Vec::from_iter(self.launcher().map(|it| (it.grown(-30), "Easy"))),
            Restart::Button(label) if self.has(Quirk::FarStart) => {
                let (y, start) =
                    if self.has(Quirk::StartSaysOk) { (top, "OK") } else { (900, "Start") };
                vec![(Rect::new(left, top, 70, 26), label), (Rect::new(820, y, 70, 26), start)]
            }
            Restart::Button(_)
                if self.has(Quirk::ResultOnButton) && self.state != State::Playing =>
            {
                let result = if self.state == State::Won { "You won!" } else { "You lost!" };
                vec![(Rect::new(left + 84, top, 130, 26), result)]
            }
            Restart::Button(_)
                if self.has(Quirk::ButtonAfterGame) && self.state == State::Playing =>
            {
                Vec::new()
            }
            Restart::Button(label) if self.has(Quirk::ButtonComesLate) => {
                let place = Rect::new(left, self.shown.area().bottom() + 70, 130, 26);
                Vec::from_iter(self.shows_late_button().then_some((place, label)))
            }
            Restart::Button(label) if label.contains('\n') => {
                vec![(Rect::new(left + 84, top - 4, 90, 40), label)]
            }
            Restart::Button(label) => vec![
                (Rect::new(left, top, 64, 26), "Quit"),
                (Rect::new(left + 84, top, 130, 26), label),
                (Rect::new(left + 234, top, 70, 26), "Share"),
            ],
            Restart::Menu | Restart::LevelInMenu(_) | Restart::Submenu(_) => {
                vec![(Rect::new(left, top, 64, 26), "Game")]
            }
            _ if self.has(Quirk::WaitsForStart) => vec![
                (Rect::new(left, top, 64, 26), "Easy"),
                (Rect::new(left + 84, top, 64, 26), "Start"),
            ],
            _ if self.has(Quirk::WaitsForLevel) || self.has(Quirk::OnlyLevel) => {
                vec![(Rect::new(left, top, 64, 26), "Easy")]
            }
            Restart::Key(_) | Restart::ClickOnBoard => Vec::new(),
        }
    }

    fn shows_late_button(&self) -> bool {
        self.has(Quirk::ButtonComesLate)
            && self.state != State::Playing
            && self.now > self.shown_before.1 + Duration::from_secs(3)
    }

    pub(super) fn shows_form(&self) -> bool {
        self.page == Some(Page::Form) || self.has(Quirk::FormBesideBoard)
    }

    /// The fields of the form, each with its caption.
    pub(super) fn fields(&self) -> Vec<(Rect, &'static str)> {
        let board = self.grid().bounds();
        let (x, y) = (board.x, if self.page.is_some() { board.y } else { board.bottom() + 40 });
        [(0, "Rows"), (1, "Columns"), (2, "Name")]
            .into_iter()
            .filter(|&(_, caption)| caption != "Name" || !self.has(Quirk::NamelessForm))
            .map(|(row, caption)| (Rect::new(x + 100, y + 50 * row, 36, 26), caption))
            .collect()
    }

    /// The buttons that a click can reach now, each with its label.
    pub(super) fn buttons(&self) -> Vec<(Rect, &'static str)> {
        let Pixel { x, y } = self.grid().bounds().corner();
        let in_row = |row: i32, label| (Rect::new(x + 20, y + 50 * row, 80, 26), label);
        match self.page {
            Some(Page::Start) => return vec![in_row(0, "Easy"), in_row(1, "Play")],
            Some(Page::Games) => {
                let wide = |(place, label)| (Rect { width: 130, ..place }, label);
                return [in_row(0, "Chess"), in_row(1, "Minesweeper")].map(wide).into();
            }
            Some(Page::NoLevelChosen) => return vec![in_row(2, "OK")],
            Some(Page::Prompt(words)) => {
                return vec![in_row(0, words), in_row(1, "OK"), in_row(2, "Cancel")];
            }
            Some(Page::Form) if self.has(Quirk::SubmitsForm) => return vec![in_row(3, "Submit")],
            Some(Page::Form) => return vec![in_row(3, "Start")],
            Some(Page::NoBoard) | None => {}
        }
        if let Some(menu) = self.menu {
            let entry = |menu: Rect, row: i32, label| {
                (Rect::new(menu.x + 4, menu.y + 4 + 28 * row, 112, 24), label)
            };
            let first = match self.behaviour.restart {
                _ if self.has(Quirk::Browser) || self.has(Quirk::ContextMenu) => {
                    return vec![entry(menu, 1, "Reload")];
                }
                Restart::LevelInMenu(words) | Restart::Submenu(words) => words,
                Restart::Button(_) => "Easy",
                _ => "New",
            };
            let level = if self.has(Quirk::ForeignSubmenu) { "Sakt" } else { "Beginner" };
            let level = self.submenu.map(|submenu| entry(submenu, 0, level));
            let exit = if self.has(Quirk::ClosesInMenu) { "Close" } else { "Exit" };
            return [entry(menu, 0, first), entry(menu, 1, exit)]
                .into_iter()
                .chain(level)
                .collect();
        }
        let Some(area) = self.message_box() else { return self.toolbar() };
        let at = |x: i32, width: i32| Rect::new(area.x + x, area.bottom() - 32, width, 26);
        match self.behaviour.ending {
            Ending::Overlay(_) if self.has(Quirk::Banner) => Vec::new(),
            Ending::Overlay([.., label]) => vec![(at(8, 110), label), (at(138, 64), "Share")],
            Ending::Alert => vec![(at(110, 50), "OK")],
            Ending::Question if self.has(Quirk::LevelInDialog) => {
                vec![(at(30, 60), "Easy"), (at(120, 60), "Quit")]
            }
            Ending::Question if self.has(Quirk::MenuInDialog) => {
                vec![(at(10, 100), "Main menu"), (at(130, 60), "Quit")]
            }
            Ending::Question if self.has(Quirk::AsksForName) => {
                vec![(at(30, 60), "OK"), (at(120, 70), "Cancel")]
            }
            Ending::Question if self.has(Quirk::AsksToQuitBesideRestart) => {
                vec![(at(30, 60), "Yes"), (at(110, 90), "Restart")]
            }
            Ending::Question if self.has(Quirk::ForeignQuestion) => {
                vec![(at(30, 60), "Yes"), (at(120, 60), "Exit")]
            }
            Ending::Question => vec![(at(30, 60), "Yes"), (at(120, 60), "No")],
            Ending::Dialog(_) | Ending::Nothing => Vec::new(),
        }
    }

    fn draw_ending(&self, frame: &mut Frame, area: Rect) {
        let is_won = self.state == State::Won;
        if self.has(Quirk::AlertDims) {
            mix(frame, self.client(), |_, _| Some(Colour::BLACK), 0.6);
            self.alert_seen_at.set(self.now);
        }
        let message = match self.behaviour.ending {
            Ending::Overlay([won, lost, advice]) if self.has(Quirk::Banner) => {
                frame.fill(area, PAPER);
                let height = area.height / 3;
                for (nth, line) in (0..).zip([if is_won { won } else { lost }, advice, "again"]) {
                    let place = Rect { y: area.y + nth * height, height, ..area };
                    crate::testing::write_sized(
                        frame,
                        place,
                        line,
                        Colour::BLACK,
                        height as f32 * 0.7,
                    );
                }
                return;
            }
            Ending::Overlay([won, lost, _]) if self.has(Quirk::CoverColouredOverlay) => {
                let cover = Colour::of(self.skin.covered.map(|level| level as u8));
                frame.fill(self.client(), cover);
                for cell in 0..self.board.size().area() {
                    let stripe = Rect { height: 3, ..self.grid().cell(cell) };
                    frame.fill(Rect { y: stripe.y + 8, ..stripe }, PAPER);
                }
                if is_won { won } else { lost }
            }
            Ending::Overlay([won, lost, _]) => {
                let share = if self.has(Quirk::OpaqueOverlay) { 1.0 } else { 0.5 };
                mix(frame, self.client(), |_, _| Some(Colour::BLACK), share);
                if is_won { won } else { lost }
            }
            Ending::Alert if is_won => "Congratulations!",
            Ending::Alert if self.state == State::Playing => "Boom! One life less",
            Ending::Alert => "Game over",
            Ending::Question
                if self.has(Quirk::QuestionInTitle)
                    || self.has(Quirk::LevelInDialog)
                    || self.has(Quirk::MenuInDialog)
                    || self.has(Quirk::AsksForName) =>
            {
                ""
            }
            Ending::Question if self.has(Quirk::ForeignQuestion) => "Vel vienu speli?",
            Ending::Question if self.has(Quirk::AsksToQuit) => "Quit now?",
            Ending::Question if self.has(Quirk::AsksToQuitBesideRestart) => "Quit?",
            Ending::Question if self.has(Quirk::AsksToReset) => "Reset the game?",
            Ending::Question => "Play again?",
            Ending::Dialog(_) | Ending::Nothing => "",
        };
        frame.fill(area, PAPER);
        write(frame, Rect { height: 34, ..area }, message);
    }

    /// What the screen shows in `area`.
    pub(super) fn draw(&self, area: Rect) -> Frame {
        let mut frame = Frame::filled(area, Colour::BLACK);
        if self.has_quit {
            return frame;
        }
        frame.fill(self.client(), self.shown.pixels()[0]);
        if self.has(Quirk::GraphPaper) {
            let (right, bottom) = (self.client().right(), self.client().bottom());
            for (column, row) in iproduct!(1..=14, 1..=30) {
                let square = Rect::new(right - 20 * column, bottom - 20 * row, 20, 20);
                frame.fill(square, Colour(0x0060_90C0));
                frame.fill(square.grown(-1), PAPER);
            }
        }
        self.launcher().into_iter().for_each(|window| frame.fill(window, PAPER));
        self.draw_board(&mut frame);
        let headings = [(Quirk::Heading, "Minesweeper"), (Quirk::WrongCounter, "Mines: 5")];
        if let Some((_, text)) = headings.into_iter().find(|&(quirk, _)| self.has(quirk)) {
            let board = self.grid().bounds();
            let heading = Rect::new(board.x, board.y - 44, 130, 26);
            frame.fill(heading, PAPER);
            write(&mut frame, heading, text);
        }
        for (place, label) in self.toolbar() {
            match self.behaviour.restart {
                Restart::Face if self.has_given_up => frame.fill(place, Colour(0x00E0_C030)),
                Restart::Face => frame.fill(
                    place,
                    Colour(if self.state == State::Playing { 0x0030_90E0 } else { 0x00E0_3090 }),
                ),
                Restart::RoundArrow => {
                    frame.fill(place.grown(8), PAPER);
                    crate::classifier::icons::tests::draw_ring(&mut frame, place.centre(), true);
                }
                Restart::Mine => {
                    frame.fill(place.grown(8), PAPER);
                    crate::testing::write_sized(&mut frame, place, "✹", Colour::BLACK, 24.0);
                }
                _ => draw_button(&mut frame, place, label),
            }
        }
        self.message_box().into_iter().for_each(|area| self.draw_ending(&mut frame, area));
        self.menu.into_iter().chain(self.submenu).for_each(|menu| frame.fill(menu, PAPER));
        if let Some(page) = self.page {
            let is_dimmed = page == Page::NoLevelChosen;
            frame.fill(area, Colour::BLACK);
            frame.fill(self.client(), if is_dimmed { Colour(0x0090_9090) } else { PAPER });
        }
        if self.shows_form() {
            for (place, caption) in self.fields() {
                frame.fill(Rect { x: place.x - 100, width: 180, ..place }.grown(8), PAPER);
                draw_button(&mut frame, place, "");
                write(&mut frame, Rect { x: place.x - 100, width: 90, ..place }, caption);
            }
        }
        if self.message_box().is_some() || self.menu.is_some() || self.page.is_some() {
            self.buttons()
                .into_iter()
                .for_each(|(place, label)| draw_button(&mut frame, place, label));
        }
        let is_early = self.ended_at.is_some_and(|end| self.now < end + Duration::from_secs(5));
        if let Some(area) =
            self.dialog_window().filter(|_| is_early && self.has(Quirk::UnpaintedDialog))
        {
            frame.fill(area, PAPER);
        }
        frame
    }
}
