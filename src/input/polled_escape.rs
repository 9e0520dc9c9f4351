//! Watches for Esc where the system only tells whether a key is down.

use std::thread::sleep;
use std::time::Duration;

use super::StopSwitch;

/// Far shorter than a finger holds a key.
const POLL: Duration = Duration::from_millis(5);
/// The bot's own press may fall between two looks, so it is waited out instead of counted.
const OWN_PRESS: Duration = Duration::from_millis(60);

/// Starts a thread that lives as long as the process.
pub(super) fn watch(switch: StopSwitch, is_down: fn() -> bool) {
    std::thread::spawn(move || {
        loop {
            let was_down = is_down();
            if switch.take_own_escape() {
                sleep(OWN_PRESS);
            } else if was_down {
                switch.throw();
            }
            sleep(POLL);
        }
    });
}
