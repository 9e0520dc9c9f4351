//! A connection to the Wayland compositor, for every module that needs one.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

use crate::error::{Error, Result};

/// A monitor that sleeps may never draw again.
const PATIENCE: Duration = Duration::from_secs(5);
const WLROOTS_PROTOCOLS: [&str; 3] =
    ["zwlr_screencopy_manager_v1", "zwlr_virtual_pointer_manager_v1", "zxdg_output_manager_v1"];

/// `S` collects the events.
pub(crate) struct Compositor<S> {
    pub globals: GlobalList,
    queue: EventQueue<S>,
    pub state: S,
}

/// Lets `$state` have objects of these kinds, whose events are of no interest.
macro_rules! ignore_events {
    ($state:ty: $($kind:ty),*) => {
        impl wayland_client::Dispatch<
            wayland_client::protocol::wl_registry::WlRegistry,
            wayland_client::globals::GlobalListContents,
        > for $state {
            fn event(
                _: &mut Self,
                _: &wayland_client::protocol::wl_registry::WlRegistry,
                _: wayland_client::protocol::wl_registry::Event,
                _: &wayland_client::globals::GlobalListContents,
                _: &wayland_client::Connection,
                _: &wayland_client::QueueHandle<Self>,
            ) {
            }
        }
        $(wayland_client::delegate_noop!($state: ignore $kind);)*
    };
}
pub(crate) use ignore_events;

pub(crate) fn lost(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("the Wayland compositor did not answer as expected: {cause}"))
        .with_help("check that the monitors are on, and run the command again")
}

impl<S: Dispatch<WlRegistry, GlobalListContents> + 'static> Compositor<S> {
    pub(crate) fn connect(state: S) -> Result<Self> {
        let connection = Connection::connect_to_env().map_err(|cause| {
            let name = std::env::var("WAYLAND_DISPLAY").unwrap_or_default();
            Error::desktop(format!("the Wayland display `{name}` cannot be opened: {cause}"))
                .with_help("check WAYLAND_DISPLAY, unset it for X11, or add --nested and --launch")
        })?;
        let (globals, queue) = registry_queue_init(&connection).map_err(lost)?;
        Ok(Self { globals, queue, state })
    }

    pub(crate) fn handle(&self) -> QueueHandle<S> {
        self.queue.handle()
    }

    pub(crate) fn bind<P: Proxy + 'static>(&self, versions: RangeInclusive<u32>) -> Result<P>
    where
        S: Dispatch<P, ()>,
    {
        let missing = |cause| lost(format!("{}: {cause}", P::interface().name));
        self.globals.bind(&self.handle(), versions, ()).map_err(missing)
    }

    /// Returns once the compositor has acted on all that was sent.
    pub(crate) fn synchronise(&mut self) -> Result<()> {
        self.queue.roundtrip(&mut self.state).map(drop).map_err(lost)
    }

    /// Takes events until `found` gives something.
    pub(crate) fn wait_for<T>(&mut self, found: impl Fn(&mut S) -> Option<T>) -> Result<T> {
        let start = Instant::now();
        loop {
            self.queue.dispatch_pending(&mut self.state).map_err(lost)?;
            if let Some(found) = found(&mut self.state) {
                return Ok(found);
            }
            if start.elapsed() > PATIENCE {
                return Err(lost(format!("nothing came for {} s", PATIENCE.as_secs())));
            }
            self.queue.flush().map_err(lost)?;
            let Some(reader) = self.queue.prepare_read() else { continue };
            let socket = reader.connection_fd();
            let a_second = Timespec { tv_sec: 1, tv_nsec: 0 };
            if poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&a_second)) == Ok(1) {
                reader.read().map_err(lost)?;
            }
        }
    }
}

pub(super) fn is_wlroots() -> Result<bool> {
    struct Nothing;
    ignore_events!(Nothing:);
    let offered = Compositor::connect(Nothing)?.globals.contents().clone_list();
    Ok(WLROOTS_PROTOCOLS.iter().all(|name| offered.iter().any(|global| global.interface == *name)))
}
