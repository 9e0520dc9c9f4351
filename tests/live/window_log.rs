//! The title of every window that the window manager takes in.

use std::sync::mpsc::{Receiver, channel};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask};

use crate::desktop::Desktop;

pub(crate) struct WindowLog(Receiver<Option<String>>);

impl WindowLog {
    pub(crate) fn start(desktop: &Desktop) -> Self {
        let (connection, root) = desktop.connect();
        let events = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        connection.change_window_attributes(root, &events).unwrap().check().unwrap();
        let name = connection.intern_atom(false, b"_NET_WM_NAME").unwrap().reply().unwrap().atom;
        let (sender, titles) = channel();
        // It ends with the display.
        std::thread::spawn(move || {
            while let Ok(event) = connection.wait_for_event() {
                if let Event::ReparentNotify(moved) = event
                    && moved.parent != root
                {
                    let asked =
                        connection.get_property(false, moved.window, name, AtomEnum::ANY, 0, 256);
                    let title = asked.ok().and_then(|asked| asked.reply().ok());
                    let _ = sender
                        .send(title.map(|title| String::from_utf8_lossy(&title.value).into()));
                }
            }
        });
        Self(titles)
    }

    /// `None` for a window that was gone before it could be asked.
    pub(crate) fn titles(&self) -> Vec<Option<String>> {
        self.0.try_iter().collect()
    }
}
