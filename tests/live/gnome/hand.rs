//! The user's own mouse and keyboard, which reach the compositor past the portal.

use zbus::blocking::Proxy;
use zbus::zvariant::OwnedObjectPath;

use super::session::Gnome;

const MUTTER: &str = "org.gnome.Mutter.RemoteDesktop";

pub(super) const SHIFT: u32 = 0xFFE1;

pub(super) struct Hand(Proxy<'static>);

impl Hand {
    pub(super) fn on(gnome: &Gnome) -> Self {
        let path: OwnedObjectPath = gnome.proxy(MUTTER).call("CreateSession", &()).unwrap();
        let session = Proxy::new(&gnome.bus, MUTTER, path, format!("{MUTTER}.Session")).unwrap();
        session.call_method("Start", &()).unwrap();
        let hand = Self(session);
        // Each device is made at its first event, which windows miss.
        hand.move_by(1, 1);
        hand.press(&[SHIFT]);
        hand
    }

    pub(super) fn move_by(&self, right: i32, down: i32) {
        let distance = (f64::from(right), f64::from(down));
        self.0.call_method("NotifyPointerMotionRelative", &distance).unwrap();
    }

    /// The place is in points, from the corner of the first monitor.
    pub(super) fn click_at(&self, x: i32, y: i32) {
        self.move_by(-9000, -9000);
        self.move_by(x, y);
        self.0.call_method("NotifyPointerButton", &(0x110, true)).unwrap();
        // A press on the sharing button ends this session too.
        let _ = self.0.call_method("NotifyPointerButton", &(0x110, false));
    }

    /// Holds the keys with these X keysyms down together.
    pub(super) fn press(&self, keysyms: &[u32]) {
        let downs = keysyms.iter().map(|&key| (key, true));
        for event in downs.chain(keysyms.iter().rev().map(|&key| (key, false))) {
            self.0.call_method("NotifyKeyboardKeysym", &event).unwrap();
        }
    }
}
