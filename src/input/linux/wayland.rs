//! A virtual mouse and keyboard on wlroots. enigo would stretch one monitor over all of them.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::protocol::wl_keyboard::KeymapFormat;
use wayland_client::protocol::wl_pointer::ButtonState;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1 as Keyboards;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1 as Keyboard;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1 as Pointers;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1 as Pointer;

use crate::desktop::wayland::{Compositor, ignore_events, lost};
use crate::error::Result;
use crate::frame::{Monitor, PointerArea, PointerPoint};
use crate::input::keys::Key;
use crate::input::{Button, KeyStroke, Mouse, hold_and_release};

/// The keyboard brings its own layout, so the user's does not matter.
const KEYMAP: &[u8] = b"xkb_keymap { xkb_keycodes { include \"evdev\" }; \
    xkb_types { include \"complete\" }; xkb_compat { include \"complete\" }; \
    xkb_symbols { include \"pc+us\" }; };\0";
/// The rows of that layout, with the kernel's code of the first key in each.
const KEY_ROWS: [(u32, &str); 4] =
    [(2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl"), (44, "zxcvbnm")];

struct Nothing;
ignore_events!(Nothing: WlSeat, Pointers, Pointer, Keyboards, Keyboard);

pub(super) struct VirtualMouse {
    compositor: Compositor<Nothing>,
    pointer: Pointer,
    /// An error is kept for the first key, since clicks work without.
    keyboard: Result<Keyboard>,
    all_monitors: PointerArea,
    aim: PointerPoint,
    opened_at: Instant,
}

/// The kernel's code of a key, and its bit among the modifiers.
fn code_of(key: Key) -> (u32, u32) {
    match key {
        Key::Shift => (42, 1),
        Key::Control => (29, 4),
        Key::Alt => (56, 8),
        Key::Meta => (125, 64),
        Key::Escape => (1, 0),
        Key::Tab => (15, 0),
        Key::Return => (28, 0),
        Key::Space => (57, 0),
        Key::Function(number @ ..=10) => (58 + u32::from(number), 0),
        Key::Function(number) => (76 + u32::from(number), 0),
        Key::Character(character) => {
            let mut keys = KEY_ROWS.iter().flat_map(|&(first, row)| (first..).zip(row.chars()));
            (keys.find(|&(_, key)| key == character).map_or(0, |(code, _)| code), 0)
        }
    }
}

fn plug_in_keyboard(compositor: &Compositor<Nothing>, seat: &WlSeat) -> Result<Keyboard> {
    let keyboards = compositor.bind::<Keyboards>(1..=1)?;
    let keyboard = keyboards.create_virtual_keyboard(seat, &compositor.handle(), ());
    let mut file = File::from(memfd_create("minesight", MemfdFlags::CLOEXEC).map_err(lost)?);
    file.write_all(KEYMAP).map_err(lost)?;
    keyboard.keymap(KeymapFormat::XkbV1.into(), file.as_fd(), KEYMAP.len() as u32);
    Ok(keyboard)
}

impl VirtualMouse {
    pub(super) fn open(monitors: &[Monitor]) -> Result<Self> {
        let mut compositor = Compositor::connect(Nothing)?;
        let (seat, pointers) = (compositor.bind(1..=1)?, compositor.bind::<Pointers>(1..=1)?);
        let pointer = pointers.create_virtual_pointer(Some(&seat), &compositor.handle(), ());
        let keyboard = plug_in_keyboard(&compositor, &seat);
        compositor.synchronise()?;
        Ok(Self {
            compositor,
            pointer,
            keyboard,
            all_monitors: PointerArea::around(monitors),
            aim: PointerPoint::default(),
            opened_at: Instant::now(),
        })
    }

    fn time(&self) -> u32 {
        self.opened_at.elapsed().as_millis() as u32
    }

    fn take_aim(&self) {
        let [x, y, width, height] = self.all_monitors.share_of(self.aim);
        self.pointer.motion_absolute(self.time(), x, y, width, height);
        self.pointer.frame();
    }
}

impl Mouse for VirtualMouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.aim = point;
        self.take_aim();
        self.compositor.synchronise()
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        // Nothing tells of the user's hand, so the move is sent again, in one piece with the click.
        self.take_aim();
        hold_and_release(buttons, hold, |button, is_press| {
            let state = if is_press { ButtonState::Pressed } else { ButtonState::Released };
            self.pointer.button(self.time(), super::button_code(button), state);
            self.pointer.frame();
            // A press that is to be held must reach the compositor before the wait begins.
            if hold.is_zero() { Ok(()) } else { self.compositor.synchronise() }
        })?;
        self.compositor.synchronise()
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        Ok(None)
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        let (keyboard, mut modifiers) = (self.keyboard.clone()?, 0);
        hold_and_release(&stroke.0, hold, |key, is_press| {
            let (code, bit) = code_of(key);
            modifiers = if is_press { modifiers | bit } else { modifiers & !bit };
            keyboard.key(self.time(), code, is_press.into());
            keyboard.modifiers(modifiers, 0, 0, 0);
            Ok(())
        })?;
        self.compositor.synchronise()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_codes_of_the_kernel() {
        let code = |name| code_of(KeyStroke::named(name).0[0]).0;
        assert_eq!(
            ["n", "r", "0", "F2", "F10", "F11", "F12"].map(code),
            [49, 19, 11, 60, 68, 87, 88]
        );
    }
}
