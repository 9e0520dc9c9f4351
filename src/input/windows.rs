//! The mouse and keyboard on Windows.

use enigo::{Enigo, Keyboard as _, Mouse as _};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_ESCAPE};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SM_SWAPBUTTON, SetCursorPos};

use super::keys::Key;
use super::through_enigo::{self, direction, enigo_key, refused};
use super::{Button, KeyStroke, Mouse, StopSwitch, hold_and_release, polled_escape};
use crate::desktop::Session;
use crate::error::Result;
use crate::frame::{Monitor, PointerPoint};

struct Win32Mouse {
    enigo: Enigo,
    stop: StopSwitch,
}

pub(crate) fn desktop_mouse(_: Session, _: &[Monitor], stop: StopSwitch) -> Result<Box<dyn Mouse>> {
    Ok(Box::new(Win32Mouse { enigo: through_enigo::open()?, stop }))
}

/// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
pub(crate) fn watch_escape(_: Session, stop: StopSwitch) -> bool {
    // SAFETY: it takes a number. The sign of its answer says that the key is down.
    polled_escape::watch(stop, || unsafe { GetAsyncKeyState(VK_ESCAPE.into()) } < 0);
    true
}

impl Mouse for Win32Mouse {
    /// enigo scales a move to the primary monitor, which misses the others, and at times a pixel.
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        // SAFETY: it takes two numbers.
        if unsafe { SetCursorPos(point.x, point.y) } == 0 {
            return Err(refused(std::io::Error::last_os_error()));
        }
        Ok(())
    }

    fn click(&mut self, buttons: &[Button]) -> Result<()> {
        // SAFETY: it takes a constant.
        let is_left_handed = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
        hold_and_release(buttons, |button, is_press| {
            // Windows swaps sent buttons as it does real ones.
            let physical = match (button, is_left_handed) {
                (Button::Middle, _) => enigo::Button::Middle,
                (Button::Left, false) | (Button::Right, true) => enigo::Button::Left,
                _ => enigo::Button::Right,
            };
            self.enigo.button(physical, direction(is_press)).map_err(refused)
        })
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let (x, y) = self.enigo.location().map_err(refused)?;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke) -> Result<()> {
        self.stop.expect(stroke);
        hold_and_release(&stroke.0, |key, is_press| {
            // A letter's virtual key is its capital, even on a layout that has no such letter.
            let key = match key {
                Key::Character(letter) => enigo::Key::Other(letter.to_ascii_uppercase().into()),
                named => enigo_key(named),
            };
            self.enigo.key(key, direction(is_press)).map_err(refused)
        })
    }
}
