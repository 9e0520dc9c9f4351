//! The mouse and keyboard on X11, with each press and release confirmed.
//!
//! A window manager grabs a press and replays it later. Until then the server holds the pointer
//! still, and a move sent meanwhile would carry the click to another cell.

use std::time::{Duration, Instant};

use enigo::{Enigo, Keyboard as _, Mouse as _};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    ConnectionExt as _, KeyButMask, MOTION_NOTIFY_EVENT, QueryPointerReply,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use crate::desktop::x11::{Display, connect, lost};
use crate::error::{Error, Result};
use crate::frame::PointerPoint;
use crate::input::through_enigo::{self, direction, enigo_key, refused};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch, hold_and_release};

const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_micros(50);
/// A confirmation this recent answers the next question for the pointer, which saves a round trip.
const RECENT: Duration = Duration::from_millis(1);

pub(super) struct X11Mouse {
    enigo: Enigo,
    display: Display,
    /// For each of the first three buttons, the one that programs get. A left-handed user swaps them.
    mapping: Vec<u8>,
    stop: StopSwitch,
    /// Where the server said that the pointer was when it confirmed the last input, and when.
    confirmed: Option<(PointerPoint, Instant)>,
}

fn place_in(reply: &QueryPointerReply) -> PointerPoint {
    PointerPoint { x: reply.root_x.into(), y: reply.root_y.into() }
}

impl X11Mouse {
    pub(super) fn open(stop: StopSwitch) -> Result<Self> {
        let display = connect()?;
        let mapping = display.connection.get_pointer_mapping().map_err(lost)?.reply();
        Ok(Self {
            mapping: mapping.map_err(lost)?.map,
            enigo: through_enigo::open()?,
            display,
            stop,
            confirmed: None,
        })
    }

    fn pointer(&self) -> Result<QueryPointerReply> {
        self.display
            .connection
            .query_pointer(self.display.root())
            .map_err(lost)?
            .reply()
            .map_err(lost)
    }

    /// Asks for the pointer after some input, and keeps its place.
    fn confirm(&mut self) -> Result<QueryPointerReply> {
        let reply = self.pointer()?;
        self.confirmed = Some((place_in(&reply), Instant::now()));
        Ok(reply)
    }

    /// enigo does not say why it failed, so the server is asked whether it is still there.
    fn failure(&self, cause: enigo::InputError) -> Error {
        self.pointer().err().unwrap_or_else(|| refused(cause))
    }

    fn send(&mut self, button: Button, is_press: bool) -> Result<()> {
        let (number, bit) = match button {
            Button::Left => (1, KeyButMask::BUTTON1),
            Button::Middle => (2, KeyButMask::BUTTON2),
            Button::Right => (3, KeyButMask::BUTTON3),
        };
        let physical = [enigo::Button::Left, enigo::Button::Middle, enigo::Button::Right];
        let mapped = physical.into_iter().zip(&self.mapping).find(|&(_, &gives)| gives == number);
        let (physical, _) = mapped.ok_or_else(|| {
            Error::desktop(format!("none of the mouse's first three buttons gives button {number}"))
                .with_help("run `xmodmap -e \"pointer = default\"`")
        })?;
        self.enigo.button(physical, direction(is_press)).map_err(|cause| self.failure(cause))?;
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if self.confirm()?.mask.contains(bit) == is_press {
                return Ok(());
            }
            std::thread::sleep(POLL);
        }
        Err(Error::desktop("a click was not delivered")
            .with_help("let go of the mouse, and close any menu or program that has grabbed it"))
    }
}

impl Mouse for X11Mouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        let (root, x, y) = (self.display.root(), point.x as i16, point.y as i16);
        self.display
            .connection
            .xtest_fake_input(MOTION_NOTIFY_EVENT, 0, CURRENT_TIME, root, x, y, 0)
            .map_err(lost)?;
        self.confirm().map(drop)
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        hold_and_release(buttons, hold, |button, is_press| self.send(button, is_press))
    }

    fn is_pressed(&mut self) -> Result<bool> {
        Ok(self.pointer()?.mask.contains(KeyButMask::BUTTON1))
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        Ok(Some(match self.confirmed.take().filter(|(_, moment)| moment.elapsed() < RECENT) {
            Some((place, _)) => place,
            None => place_in(&self.pointer()?),
        }))
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        self.stop.expect(stroke);
        hold_and_release(&stroke.0, hold, |key, is_press| {
            self.enigo.key(enigo_key(key), direction(is_press)).map_err(|cause| self.failure(cause))
        })
    }
}
