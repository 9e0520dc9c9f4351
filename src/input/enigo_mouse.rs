//! The real mouse and keyboard, through enigo.

use enigo::{Coordinate, Direction, Enigo, Keyboard as _, Mouse as _, Settings};

use super::keys::Key;
use super::{Button, KeyStroke, Mouse, StopSwitch};
use crate::error::{Error, Result};
use crate::frame::PointerPoint;

pub(crate) struct DesktopMouse {
    enigo: Enigo,
    stop: StopSwitch,
    #[cfg(target_os = "linux")]
    buttons: super::x11_buttons::ButtonWatch,
}

fn refused(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("the mouse and keyboard cannot be driven: {cause}"))
        .with_help("X11 needs the XTEST extension, and macOS the Accessibility permission")
}

impl DesktopMouse {
    pub(crate) fn open(stop: StopSwitch) -> Result<Self> {
        // Each event is confirmed instead of waited out.
        let settings = Settings { linux_delay: 0, ..Settings::default() };
        Ok(Self {
            #[cfg(target_os = "linux")]
            buttons: super::x11_buttons::ButtonWatch::open()?,
            enigo: Enigo::new(&settings).map_err(refused)?,
            stop,
        })
    }

    fn send(&mut self, button: Button, direction: Direction) -> Result<()> {
        let named = match button {
            Button::Left => enigo::Button::Left,
            Button::Middle => enigo::Button::Middle,
            Button::Right => enigo::Button::Right,
        };
        self.enigo.button(named, direction).map_err(refused)?;
        #[cfg(target_os = "linux")]
        self.buttons.wait_until(button, direction == Direction::Press)?;
        Ok(())
    }
}

fn enigo_key(key: Key) -> enigo::Key {
    use enigo::Key as K;
    match key {
        Key::Control => K::Control,
        Key::Shift => K::Shift,
        Key::Alt => K::Alt,
        Key::Meta => K::Meta,
        Key::Return => K::Return,
        Key::Escape => K::Escape,
        Key::Tab => K::Tab,
        Key::Space => K::Space,
        Key::Character(character) => K::Unicode(character),
        Key::Function(number) => {
            let keys = [
                K::F1,
                K::F2,
                K::F3,
                K::F4,
                K::F5,
                K::F6,
                K::F7,
                K::F8,
                K::F9,
                K::F10,
                K::F11,
                K::F12,
            ];
            keys[usize::from(number) - 1]
        }
    }
}

/// Presses `items` in order and releases them in reverse, all of them even after a failure.
fn hold_and_release<T: Copy>(
    items: &[T],
    mut send: impl FnMut(T, Direction) -> Result<()>,
) -> Result<()> {
    let mut outcome = items.iter().try_for_each(|&item| send(item, Direction::Press));
    for &item in items.iter().rev() {
        outcome = outcome.and(send(item, Direction::Release));
    }
    outcome
}

impl Mouse for DesktopMouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.enigo.move_mouse(point.x, point.y, Coordinate::Abs).map_err(refused)
    }

    fn click(&mut self, buttons: &[Button]) -> Result<()> {
        hold_and_release(buttons, |button, direction| self.send(button, direction))
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let (x, y) = self.enigo.location().map_err(refused)?;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke) -> Result<()> {
        if stroke.0.contains(&Key::Escape) {
            self.stop.expect_own_escape();
        }
        hold_and_release(&stroke.0, |key, direction| {
            self.enigo.key(enigo_key(key), direction).map_err(refused)
        })
    }
}
