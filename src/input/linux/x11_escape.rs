//! Watches for Esc on X11 without taking the key from the window that has the focus.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, EventMask, XIEventMask};
use x11rb::protocol::xproto::ConnectionExt as _;

use crate::desktop::x11::connect;
use crate::input::StopSwitch;

const ESCAPE_KEYSYM: u32 = 0xFF1B;

/// Starts a thread that lives as long as the display. `None` if the server lacks the extension.
pub(super) fn watch(switch: StopSwitch) -> Option<()> {
    let display = connect().ok()?;
    let connection = &display.connection;
    // From version 2.1 on, raw events arrive even while another program grabs the keyboard.
    connection.xinput_xi_query_version(2, 1).ok()?.reply().ok()?;
    let mask =
        EventMask { deviceid: Device::ALL_MASTER.into(), mask: vec![XIEventMask::RAW_KEY_PRESS] };
    connection.xinput_xi_select_events(display.root(), &[mask]).ok()?.check().ok()?;

    let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
    let mapping = connection.get_keyboard_mapping(first, last - first + 1).ok()?.reply().ok()?;
    let keys =
        (u32::from(first)..).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()));
    let escapes: Vec<u32> =
        keys.filter(|(_, keysyms)| keysyms[0] == ESCAPE_KEYSYM).map(|(code, _)| code).collect();
    std::thread::spawn(move || {
        while let Ok(event) = display.connection.wait_for_event() {
            if matches!(event, Event::XinputRawKeyPress(key) if escapes.contains(&key.detail))
                && !switch.take_own_escape()
            {
                switch.throw();
            }
        }
    });
    Some(())
}
