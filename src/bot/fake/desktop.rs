//! A desktop in memory with a fake game on it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::behaviour::{Ending, Quirk};
use super::game::FakeGame;
use crate::board::State;
use crate::bot::Devices;
use crate::bot::clock::Clock;
use crate::capture::Screen;
use crate::desktop::{Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Frame, Monitor, Pixel, PointerPoint, Rect};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch};

const OLD_MESSAGE: WindowId = WindowId(0);
const DIALOG: WindowId = WindowId(1);
const MENU: WindowId = WindowId(2);
const SUBMENU: WindowId = WindowId(3);
/// A game at twenty frames a second that is behind with its drawing looks at its buttons this often.
const POLLING_INTERVAL: Duration = Duration::from_millis(80);
const LAUNCHER: WindowId = WindowId(4);
const FIRST_GAME: u64 = 5;

/// Every device, looking into one game.
#[derive(Clone)]
pub(in crate::bot) struct FakeDesktop {
    pub game: Rc<RefCell<FakeGame>>,
    /// Where a person is about to click, and for how many more looks they hold the button down.
    pub hand: Rc<RefCell<Option<(Pixel, usize)>>>,
    monitors: [Monitor; 1],
}

impl FakeDesktop {
    pub(in crate::bot) fn new(game: FakeGame) -> Self {
        let mut screen = game.launcher().into_iter().fold(game.client(), Rect::union).grown(20);
        screen.height += if game.has(Quirk::ButtonComesLate) { 120 } else { 0 };
        let monitors = [Monitor::unscaled(screen)];
        Self { game: Rc::new(RefCell::new(game)), hand: Rc::default(), monitors }
    }

    /// The desktop of `other`, with a screen that fits the game that is on it now.
    pub(in crate::bot) fn sharing(other: &Self) -> Self {
        Self {
            monitors: [Monitor::unscaled(other.game.borrow().client().grown(20))],
            ..other.clone()
        }
    }

    pub(in crate::bot) fn devices(&self) -> Devices {
        let part = || Box::new(self.clone());
        Devices::new(part(), part(), part(), part(), StopSwitch::default())
    }

    /// The middle of the button with this label.
    pub(in crate::bot) fn button(&self, label: &str) -> Pixel {
        self.game
            .borrow()
            .buttons()
            .into_iter()
            .find(|button| button.1 == label)
            .unwrap()
            .0
            .centre()
    }
}

impl Screen for FakeDesktop {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let frame = self.game.borrow().draw(area);
        self.game.borrow_mut().count_capture();
        Ok(frame)
    }

    fn method(&self) -> &'static str {
        "memory"
    }
}

impl Mouse for FakeDesktop {
    fn move_to(&mut self, PointerPoint { x, y }: PointerPoint) -> Result<()> {
        self.game.borrow_mut().pointer = Pixel { x, y };
        Ok(())
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        let mut game = self.game.borrow_mut();
        let is_on_button = game.buttons().iter().any(|(place, _)| place.contains(game.pointer));
        if !(game.has(Quirk::PolledButtons) && is_on_button && hold < POLLING_INTERVAL) {
            game.click(buttons);
        }
        Ok(())
    }

    fn is_pressed(&mut self) -> Result<bool> {
        let Some((place, looks)) = self.hand.take() else { return Ok(false) };
        self.game.borrow_mut().pointer = place;
        match looks {
            0 => self.game.borrow_mut().click(&[Button::Left]),
            _ => drop(self.hand.replace(Some((place, looks - 1)))),
        }
        Ok(looks > 0)
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let Pixel { x, y } = self.game.borrow().pointer;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        let mut game = self.game.borrow_mut();
        if !(game.has(Quirk::PolledButtons) && hold < POLLING_INTERVAL) {
            game.type_key(stroke);
        }
        Ok(())
    }
}

impl Windows for FakeDesktop {
    fn are_of_one_program(&self, _: &Window, _: &Window) -> bool {
        true
    }

    fn list(&mut self) -> Result<Vec<Window>> {
        let game = self.game.borrow();
        let class = if game.has(Quirk::Browser) { "firefox" } else { "invented" };
        let name = game.has(Quirk::NewWindows).then(|| format!("window #{}", game.restarts));
        let window = |id, client, owner| Window {
            id,
            client,
            classes: name.iter().cloned().chain([class.into()]).collect(),
            process: Some(1),
            owner,
            visible: true,
        };
        let has_new_windows = game.has(Quirk::NewWindows);
        let id = WindowId(FIRST_GAME + if has_new_windows { game.restarts } else { 0 });
        let owner = (!has_new_windows).then_some(id);
        let dialog = game.dialog_window().filter(|_| !game.has(Quirk::FramelessDialog));
        let dialog = dialog.map(|client| window(DIALOG, client, owner));
        let has_old_message = game.has(Quirk::MessageStays) && game.restarts > 0;
        let launcher = game.has(Quirk::Launcher).then(|| window(LAUNCHER, game.client(), None));
        let is_closed = launcher.is_some() && game.page.is_some();
        Ok(dialog
            .into_iter()
            .chain((!is_closed).then(|| window(id, game.client(), None)))
            .chain(launcher.or(game.launcher().map(|client| window(LAUNCHER, client, None))))
            .chain(has_old_message.then(|| window(OLD_MESSAGE, game.client().grown(-40), None)))
            .filter(|_| !game.has_quit)
            .collect())
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        let popups = {
            let game = self.game.borrow();
            let menu = game.menu.filter(|_| !game.has(Quirk::DrawnMenu));
            [(SUBMENU, game.submenu), (MENU, menu), (DIALOG, game.dialog_window())]
        };
        for (id, area) in popups {
            if let Some(area) = area.filter(|area| area.contains(pixel)) {
                return Ok(Some((id, area)));
            }
        }
        let top = self.list()?.into_iter().find(|window| window.client.contains(pixel));
        Ok(top.map(|window| (window.id, window.client)))
    }

    /// A game whose first click shows no number needs another sign that it is one.
    fn title(&mut self, window: WindowId) -> Result<String> {
        let game = self.game.borrow();
        if window == DIALOG && game.has(Quirk::QuestionInTitle) {
            return Ok("Restart?".into());
        }
        if game.has(Quirk::WinInTitle) && game.state == State::Won {
            return Ok("You win!".into());
        }
        let titled = [
            Quirk::NoOpenings,
            Quirk::WaitsForLevel,
            Quirk::FaintMines,
            Quirk::Crashes,
            Quirk::Titled,
            Quirk::DeadFirstBoard,
        ];
        let has_title =
            titled.into_iter().any(|quirk| game.has(quirk)) && !game.has(Quirk::OnlyLevel);
        Ok(if has_title { "Mines" } else { "" }.into())
    }

    fn activate(&mut self, window: WindowId) -> Result<()> {
        let mut game = self.game.borrow_mut();
        if game.has(Quirk::DialogBlocksNothing) && window != DIALOG {
            game.ended_at = None;
        }
        Ok(())
    }

    fn close(&mut self, window: WindowId) -> Result<()> {
        let mut game = self.game.borrow_mut();
        let is_message = window == DIALOG && matches!(game.behaviour.ending, Ending::Dialog(_));
        game.press(if is_message { "Close" } else { "Quit" });
        Ok(())
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(self.list()?.first().map(|window| window.id))
    }
}

impl Clock for FakeDesktop {
    fn now(&self) -> Duration {
        self.game.borrow().now
    }

    fn sleep(&self, duration: Duration) {
        let mut game = self.game.borrow_mut();
        // Oversleeping keeps long waits cheap, but would hide a pointer that leaves too early.
        let least = if game.has(Quirk::VeryLatePointer) { 5 } else { 45 };
        game.advance(duration.max(Duration::from_millis(least)));
    }
}
