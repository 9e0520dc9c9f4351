//! The mouse and keyboard on X11, with each press and release confirmed.
//!
//! A window manager grabs a press and replays it later. Until then the server holds the pointer
//! still, and a move sent meanwhile would carry the click to another cell.

use std::time::{Duration, Instant};

use enigo::{Coordinate, Enigo, Keyboard as _, Mouse as _};
use x11rb::protocol::xproto::{ConnectionExt as _, KeyButMask, QueryPointerReply};

use crate::desktop::x11::{Display, connect, lost};
use crate::error::{Error, Result};
use crate::frame::PointerPoint;
use crate::input::through_enigo::{self, direction, enigo_key, refused};
use crate::input::{Button, KeyStroke, Mouse, StopSwitch, hold_and_release};

const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_micros(50);

pub(super) struct X11Mouse {
    enigo: Enigo,
    display: Display,
    /// For each of the first three buttons, the one that programs get. A left-handed user swaps them.
    mapping: Vec<u8>,
    stop: StopSwitch,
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
            if self.pointer()?.mask.contains(bit) == is_press {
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
        self.enigo
            .move_mouse(point.x, point.y, Coordinate::Abs)
            .map_err(|cause| self.failure(cause))
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        hold_and_release(buttons, hold, |button, is_press| self.send(button, is_press))
    }

    fn is_pressed(&mut self) -> Result<bool> {
        Ok(self.pointer()?.mask.contains(KeyButMask::BUTTON1))
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let (x, y) = self.enigo.location().map_err(|cause| self.failure(cause))?;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke) -> Result<()> {
        self.stop.expect(stroke);
        hold_and_release(&stroke.0, Duration::ZERO, |key, is_press| {
            self.enigo.key(enigo_key(key), direction(is_press)).map_err(|cause| self.failure(cause))
        })
    }
}
