//! What the back ends that use enigo share.

use enigo::{Direction, Enigo, Settings};

use super::keys::Key;
use crate::error::{Error, Result};

pub(super) fn refused(cause: impl std::fmt::Display) -> Error {
    let help = match std::env::consts::OS {
        "windows" => "unlock the screen, and do not run the game as administrator",
        "macos" => "allow your terminal under Privacy & Security > Accessibility",
        _ => "the X server needs its XTEST extension",
    };
    // Some of enigo's messages end in a placeholder that was never filled in.
    let cause = cause.to_string().replace(": {e:?}", "");
    Error::desktop(format!("the mouse and keyboard cannot be driven: {cause}")).with_help(help)
}

pub(super) fn open() -> Result<Enigo> {
    // Each event is confirmed instead of waited out.
    Enigo::new(&Settings { linux_delay: 0, ..Settings::default() }).map_err(refused)
}

pub(super) fn direction(is_press: bool) -> Direction {
    if is_press { Direction::Press } else { Direction::Release }
}

pub(super) fn enigo_key(key: Key) -> enigo::Key {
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
