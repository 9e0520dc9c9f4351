//! A desktop in memory with an invented game on it. Time is counted, not waited for.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::machine::{Machine, Quirk};
use crate::board::State;
use crate::bot::Desk;
use crate::bot::clock::Clock;
use crate::capture::Screen;
use crate::desktop::{Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Colour, Frame, Monitor, Pixel, PointerPoint, Rect};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch};

const GAME: WindowId = WindowId(1);
const DIALOG: WindowId = WindowId(2);
const MENU: WindowId = WindowId(3);

/// Every part of the desk, looking into one machine.
#[derive(Clone)]
pub(super) struct Arcade {
    pub machine: Rc<RefCell<Machine>>,
    monitors: [Monitor; 1],
}

impl Arcade {
    pub(super) fn new(machine: Machine) -> Self {
        let monitors = [Monitor::unscaled(machine.shown.area().grown(20))];
        Self { machine: Rc::new(RefCell::new(machine)), monitors }
    }

    pub(super) fn desk(&self) -> Desk {
        let part = || Box::new(self.clone());
        Desk::new(part(), part(), part(), part(), StopSwitch::default())
    }
}

impl Screen for Arcade {
    fn monitors(&self) -> &[Monitor] {
        &self.monitors
    }

    fn capture(&mut self, area: Rect) -> Result<Frame> {
        let machine = self.machine.borrow();
        let mut frame = machine.shown.cropped(area);
        if let Some(face) = machine.face() {
            frame.fill(
                face,
                Colour(if machine.state == State::Playing { 0x0030_90E0 } else { 0x00E0_3090 }),
            );
        }
        let gone = machine.has_quit.then_some(area);
        for cover in [machine.dialog(), machine.menu, machine.tip(), gone].into_iter().flatten() {
            frame.fill(cover, Colour(0x00EE_EEEE));
        }
        Ok(frame)
    }

    fn method(&self) -> &'static str {
        "memory"
    }
}

impl Mouse for Arcade {
    fn move_to(&mut self, PointerPoint { x, y }: PointerPoint) -> Result<()> {
        self.machine.borrow_mut().pointer = Pixel { x, y };
        Ok(())
    }

    fn click(&mut self, buttons: &[Button]) -> Result<()> {
        self.machine.borrow_mut().click(buttons);
        Ok(())
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let Pixel { x, y } = self.machine.borrow().pointer;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke) -> Result<()> {
        let mut machine = self.machine.borrow_mut();
        machine.keys += 1;
        if machine.menu.is_some() {
            machine.menu.take_if(|_| *stroke == KeyStroke::named("Escape"));
        } else if machine.has_dialog {
            machine.has_dialog = machine.manners.dialog_key.as_ref() != Some(stroke);
            machine.has_quit = !machine.has_dialog && machine.quirk == Some(Quirk::Quits);
        } else if machine.manners.new_game.as_ref() == Some(stroke) {
            machine.start_anew(None);
        } else if machine.manners.replay.as_ref() == Some(stroke) {
            let same = machine.truth.clone();
            machine.start_anew(same);
        }
        Ok(())
    }
}

impl Windows for Arcade {
    fn list(&mut self) -> Result<Vec<Window>> {
        let machine = self.machine.borrow();
        let window = |id, client, owner| Window {
            id,
            client,
            classes: vec!["invented".into()],
            process: None,
            owner,
            visible: true,
        };
        let dialog = machine.dialog().map(|client| window(DIALOG, client, Some(GAME)));
        let game = (!machine.has_quit).then(|| window(GAME, machine.shown.area(), None));
        Ok(dialog.into_iter().chain(game).collect())
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        if let Some(menu) = self.machine.borrow().menu.filter(|menu| menu.contains(pixel)) {
            return Ok(Some((MENU, menu)));
        }
        let top = self.list()?.into_iter().find(|window| window.client.contains(pixel));
        Ok(top.map(|window| (window.id, window.client)))
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(self.list()?.first().map(|window| window.id))
    }
}

impl Clock for Arcade {
    fn now(&self) -> Duration {
        self.machine.borrow().now
    }

    fn sleep(&self, duration: Duration) {
        // Oversleeping keeps long waits cheap.
        self.machine.borrow_mut().now += duration.max(Duration::from_millis(45));
    }
}
