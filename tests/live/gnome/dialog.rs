//! The portal's real consent dialog, answered through the accessibility bus.

use zbus::blocking::{Connection, Proxy};
use zbus::zvariant::OwnedObjectPath;

use super::session::{Gnome, connect};
use crate::desktop::eventually;

/// A widget's program and its path.
type Widget = (String, OwnedObjectPath);

pub(super) struct Dialog {
    bus: Connection,
    /// Each with its role and its name.
    widgets: Vec<(Widget, String, String)>,
}

fn proxy(
    bus: &Connection,
    (program, path): &Widget,
    interface: &str,
) -> zbus::Result<Proxy<'static>> {
    zbus::blocking::proxy::Builder::new(bus)
        .destination(program.clone())?
        .path(path.clone())?
        .interface(format!("org.a11y.atspi.{interface}"))?
        .cache_properties(zbus::proxy::CacheProperties::No)
        .build()
}

/// It fails if a widget goes away meanwhile.
fn widgets_of_portal(bus: &Connection) -> zbus::Result<Vec<(Widget, String, String)>> {
    let root = ("org.a11y.atspi.Registry".into(), "/org/a11y/atspi/accessible/root".try_into()?);
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(widget) = waiting.pop() {
        let accessible = proxy(bus, &widget, "Accessible")?;
        let role: String = accessible.call("GetRoleName", &())?;
        let name: String = accessible.get_property("Name")?;
        if role != "application" || name == "xdg-desktop-portal-gnome" {
            waiting.extend(
                accessible.call::<_, _, Vec<Widget>>("GetChildren", &())?.into_iter().rev(),
            );
            found.push((widget, role, name));
        }
    }
    Ok(found)
}

impl Dialog {
    pub(super) fn wait_for(gnome: &Gnome) -> Self {
        let launcher = Proxy::new(&gnome.bus, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus");
        let bus = connect(&launcher.unwrap().call::<_, _, String>("GetAddress", &()).unwrap());
        eventually("the consent dialog", || {
            let dialog = Self { widgets: widgets_of_portal(&bus).ok()?, bus: bus.clone() };
            dialog.find("button", "Share").is_some().then_some(dialog)
        })
    }

    fn find(&self, role: &str, name: &str) -> Option<&Widget> {
        self.widgets.iter().find(|one| one.1 == role && one.2.contains(name)).map(|one| &one.0)
    }

    fn operate(&self, widget: &Widget) {
        let action = proxy(&self.bus, widget, "Action").unwrap();
        // A button takes no press until the dialog has caught up with the choice of monitors.
        eventually("a press", || action.call::<_, _, bool>("DoAction", &0).unwrap().then_some(()));
    }

    /// Presses the button with this label, and waits for the dialog to close.
    pub(super) fn choose(self, label: &str) {
        let button = self.find("button", label).unwrap();
        self.operate(button);
        eventually("the dialog to close", || {
            widgets_of_portal(&self.bus).ok().filter(|now| now.iter().all(|one| one.0 != *button))
        });
    }

    pub(super) fn select_monitors(&self, indices: std::ops::Range<usize>) {
        let list = self.widgets.iter().find(|one| one.1 == "list").unwrap();
        let list = proxy(&self.bus, &list.0, "Selection").unwrap();
        list.call_method("ClearSelection", &()).unwrap();
        for index in indices {
            assert!(list.call::<_, _, bool>("SelectChild", &(index as i32)).unwrap());
        }
    }

    /// Shares these monitors, and the mouse if that is asked for.
    pub(super) fn share(self, monitors: std::ops::Range<usize>) {
        self.select_monitors(monitors);
        self.find("switch", "Allow remote interaction").into_iter().for_each(|on| self.operate(on));
        self.choose("Share");
    }
}
