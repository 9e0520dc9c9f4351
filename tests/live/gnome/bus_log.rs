//! Every event that is sent to the portal, as the bus saw it. The bot has no say in this record.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use zbus::Message;
use zbus::blocking::MessageIterator;
use zbus::zvariant::{OwnedObjectPath, OwnedValue};

use super::session::{Gnome, connect};
use crate::desktop::eventually;

type Options = HashMap<String, OwnedValue>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sent {
    MoveTo(f64, f64),
    /// The kernel's code, and whether it goes down.
    Button(i32, bool),
    Other,
}

pub(super) struct BusLog(Arc<Mutex<Vec<(Sent, Instant)>>>);

fn parse(call: &Message) -> Option<Sent> {
    Some(match call.header().member()?.strip_prefix("Notify")? {
        "PointerMotionAbsolute" => {
            let (.., x, y): (OwnedObjectPath, Options, u32, f64, f64) =
                call.body().deserialize().ok()?;
            Sent::MoveTo(x, y)
        }
        "PointerButton" => {
            let (.., code, state): (OwnedObjectPath, Options, i32, u32) =
                call.body().deserialize().ok()?;
            Sent::Button(code, state == 1)
        }
        _ => Sent::Other,
    })
}

impl BusLog {
    pub(super) fn start(gnome: &Gnome) -> Self {
        let (bus, name) = (connect(&gnome.address), Some("org.freedesktop.DBus"));
        let rules = vec!["type=method_call,interface=org.freedesktop.portal.RemoteDesktop"];
        let (path, interface) = ("/org/freedesktop/DBus", Some("org.freedesktop.DBus.Monitoring"));
        bus.call_method(name, path, interface, "BecomeMonitor", &(rules, 0_u32)).unwrap();
        let (log, calls) = (Self(Arc::default()), MessageIterator::from(bus));
        let events = Arc::clone(&log.0);
        std::thread::spawn(move || {
            for sent in calls.map_while(Result::ok).filter_map(|call| parse(&call)) {
                events.lock().unwrap().push((sent, Instant::now()));
            }
        });
        log
    }

    pub(super) fn clicks(&self) -> usize {
        self.0
            .lock()
            .unwrap()
            .iter()
            .filter(|(sent, _)| matches!(sent, Sent::Button(_, false)))
            .count()
    }

    pub(super) fn wait_for_clicks(&self, count: usize) {
        eventually("clicks", || (self.clicks() >= count).then_some(()));
    }

    /// Empties the log. Returns its events, and the seconds from the first press to the last release.
    pub(super) fn take(&self) -> (Vec<Sent>, f64) {
        let log = std::mem::take(&mut *self.0.lock().unwrap());
        let times: Vec<_> =
            log.iter().filter(|(sent, _)| matches!(sent, Sent::Button(..))).collect();
        let seconds = (times[times.len() - 1].1 - times[0].1).as_secs_f64();
        (log.into_iter().map(|(sent, _)| sent).collect(), seconds)
    }
}
