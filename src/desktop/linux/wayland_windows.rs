//! Windows on wlroots, which tells their names and which has the focus, but not where they are.

use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, QueueHandle, event_created_child};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::{
    self as handle, ZwlrForeignToplevelHandleV1 as Handle,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::{
    self as manager, ZwlrForeignToplevelManagerV1 as Manager,
};

use super::wayland::{Compositor, ignore_events};
use crate::desktop::{Extent, Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Monitor, Rect};

struct Toplevel {
    handle: Handle,
    id: WindowId,
    app_id: String,
    title: String,
    parent: Option<Handle>,
    is_minimised: bool,
    is_focused: bool,
}

#[derive(Default)]
struct Toplevels {
    open: Vec<Toplevel>,
    ever_opened: u64,
}

ignore_events!(Toplevels: WlSeat);

impl Dispatch<Manager, ()> for Toplevels {
    fn event(
        all: &mut Self,
        _: &Manager,
        event: manager::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let manager::Event::Toplevel { toplevel } = event {
            all.ever_opened += 1;
            all.open.push(Toplevel {
                handle: toplevel,
                id: WindowId(all.ever_opened),
                app_id: String::new(),
                title: String::new(),
                parent: None,
                is_minimised: false,
                is_focused: false,
            });
        }
    }

    event_created_child!(Toplevels, Manager, [manager::EVT_TOPLEVEL_OPCODE => (Handle, ())]);
}

impl Dispatch<Handle, ()> for Toplevels {
    fn event(
        all: &mut Self,
        about: &Handle,
        event: handle::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let Some(index) = all.open.iter().position(|one| one.handle == *about) else { return };
        let toplevel = &mut all.open[index];
        match event {
            handle::Event::AppId { app_id } => toplevel.app_id = app_id,
            handle::Event::Title { title } => toplevel.title = title,
            handle::Event::Parent { parent } => toplevel.parent = parent,
            handle::Event::State { state } => {
                let has = |wanted| state.as_chunks().0.contains(&(wanted as u32).to_ne_bytes());
                toplevel.is_minimised = has(handle::State::Minimized);
                toplevel.is_focused = has(handle::State::Activated);
            }
            handle::Event::Closed => all.open.remove(index).handle.destroy(),
            _ => {}
        }
    }
}

pub(super) struct WaylandWindows {
    compositor: Compositor<Toplevels>,
    seat: WlSeat,
    screen: Rect,
}

impl WaylandWindows {
    pub(super) fn open(monitors: &[Monitor]) -> Result<Self> {
        let compositor = Compositor::connect(Toplevels::default())?;
        // Where the compositor keeps its windows to itself, the list stays empty.
        let _ = compositor.bind::<Manager>(1..=3);
        let screen = monitors.iter().map(|monitor| monitor.pixels).reduce(Rect::union);
        Ok(Self { seat: compositor.bind(1..=1)?, compositor, screen: screen.unwrap_or_default() })
    }

    fn ask(&mut self, id: WindowId, request: impl Fn(&Handle, &WlSeat)) -> Result<()> {
        if let Some(toplevel) = self.compositor.state.open.iter().find(|one| one.id == id) {
            request(&toplevel.handle, &self.seat);
        }
        self.compositor.synchronise()
    }
}

impl Windows for WaylandWindows {
    fn extent(&self) -> Extent {
        Extent::Unknown
    }

    fn list(&mut self) -> Result<Vec<Window>> {
        self.compositor.synchronise()?;
        let open = &self.compositor.state.open;
        let describe = |toplevel: &Toplevel| {
            // sway names no parents, so a later window of the same program passes for its dialog.
            let is_owner = |other: &&Toplevel| match &toplevel.parent {
                Some(parent) => other.handle == *parent,
                None => other.app_id == toplevel.app_id && other.id.0 < toplevel.id.0,
            };
            // `org.kde.kmines` is `kmines` on X11.
            let short = toplevel.app_id.rsplit('.').next().unwrap_or_default();
            Window {
                id: toplevel.id,
                client: self.screen,
                classes: vec![short.to_owned(), toplevel.app_id.clone()],
                process: None,
                owner: open.iter().find(is_owner).map(|owner| owner.id),
                visible: !toplevel.is_minimised,
            }
        };
        Ok(open.iter().rev().map(describe).collect())
    }

    fn title(&mut self, id: WindowId) -> Result<String> {
        let toplevel = self.compositor.state.open.iter().find(|toplevel| toplevel.id == id);
        Ok(toplevel.map(|toplevel| toplevel.title.clone()).unwrap_or_default())
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        self.compositor.synchronise()?;
        Ok(self.compositor.state.open.iter().find(|one| one.is_focused).map(|one| one.id))
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        self.ask(id, |handle, seat| {
            handle.unset_minimized();
            handle.activate(seat);
        })
    }

    fn close(&mut self, id: WindowId) -> Result<()> {
        self.ask(id, |handle, _| handle.close())
    }
}
