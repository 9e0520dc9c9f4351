//! Confirms on X11 that a press or a release has been delivered.
//!
//! A window manager grabs a press and replays it later. Until then the server holds the pointer
//! still, and a move sent meanwhile would carry the click to another cell.

use std::time::{Duration, Instant};

use x11rb::protocol::xproto::{ConnectionExt as _, KeyButMask};

use super::Button;
use crate::desktop::x11::{Display, connect, lost};
use crate::error::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_micros(50);

pub(super) struct ButtonWatch(Display);

impl ButtonWatch {
    pub(super) fn open() -> Result<Self> {
        connect().map(Self)
    }

    pub(super) fn wait_until(&self, button: Button, down: bool) -> Result<()> {
        let bit = match button {
            Button::Left => KeyButMask::BUTTON1,
            Button::Middle => KeyButMask::BUTTON2,
            Button::Right => KeyButMask::BUTTON3,
        };
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            let pointer = self
                .0
                .connection
                .query_pointer(self.0.root())
                .map_err(lost)?
                .reply()
                .map_err(lost)?;
            if pointer.mask.contains(bit) == down {
                return Ok(());
            }
            std::thread::sleep(POLL);
        }
        Err(Error::desktop("a click was not delivered")
            .with_help("let go of the mouse, and close any menu or program that has grabbed it"))
    }
}
