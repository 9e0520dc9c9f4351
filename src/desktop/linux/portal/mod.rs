//! The ScreenCast and RemoteDesktop portals, through which GNOME and KDE share the screen and the
//! mouse.
//!
//! The user's consent gives a [`Share`]. `capture` reads its monitors from PipeWire, and `input`
//! sends the pointer's and the keyboard's events through it.

mod consent;
mod restore_token;

use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use ashpd::desktop::Session;
use ashpd::desktop::remote_desktop::{KeyState, RemoteDesktop};
use ashpd::zbus::Connection;
use async_io::Timer;
use futures_lite::future::{block_on, or};

pub(crate) use consent::{Failure, check_remote_desktop, share_screen, share_screen_and_input};

use crate::error::{Error, ErrorKind, Result};

/// How long the portal gets for a call that does not wait for the user.
const PATIENCE: Duration = Duration::from_secs(30);
/// Calls and streams fail this much before the desktop says that it has ended the share.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// A monitor that the user has shared. Its place and size are in points, where the desktop tells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedMonitor {
    /// The PipeWire node that has its pictures.
    pub node: u32,
    pub position: Option<(i32, i32)>,
    pub size: Option<(i32, i32)>,
}

/// What the user has consented to.
pub(crate) struct Grant {
    pub share: Rc<Share>,
    pub monitors: Vec<SharedMonitor>,
    /// The connection to PipeWire on which those monitors can be read.
    pub pipewire: OwnedFd,
}

/// A session of the portal. Dropping it ends the sharing.
pub(crate) struct Share {
    connection: Connection,
    is_closed: Arc<AtomicBool>,
}

impl Share {
    /// Fails once the desktop has ended the share.
    pub(crate) fn check_open(&self) -> Result<()> {
        if !self.is_closed.load(SeqCst) {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Stopped, "stopped, because the desktop has ended the sharing")
            .with_help(
                "its sharing button does that, and so does a locked screen or a changed monitor",
            ))
    }

    /// `error`, unless it turns out to come from the end of the share.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let start = Instant::now();
        while !self.is_closed.load(SeqCst) && start.elapsed() < CLOSING_TIME {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.check_open().err().unwrap_or(error)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        // The portal ends the sessions of a connection that closes. This fails only if it has closed.
        let _ = block_on(self.connection.clone().close());
    }
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("the desktop portal did not answer as expected: {cause}"))
        .with_help("check that xdg-desktop-portal and PipeWire are running, and try again")
}

/// Waits for a `call` that the portal answers by itself.
fn answer_to<T>(call: impl Future<Output = ashpd::Result<T>>) -> ashpd::Result<T> {
    block_on(or(call, async {
        Timer::after(PATIENCE).await;
        Err(ashpd::Error::NoResponse)
    }))
}

/// One thing that the pointer or the keyboard does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InputEvent {
    /// To a place on the monitor with this PipeWire node.
    MoveTo { node: u32, place: [f64; 2] },
    /// By a distance in points.
    MoveBy([f64; 2]),
    /// The kernel's code of a button, and whether it goes down.
    Button(u32, bool),
    /// An X keysym, and whether it goes down.
    Key(u32, bool),
}

/// The pointer and the keyboard of a share.
pub(crate) struct RemoteInput {
    share: Rc<Share>,
    portal: RemoteDesktop,
    session: Arc<Session<RemoteDesktop>>,
    has_keyboard: bool,
}

impl RemoteInput {
    /// Returns once the portal has passed `event` on, which keeps events in their order.
    #[expect(clippy::default_trait_access, reason = "each call has its own type of no options")]
    pub(crate) fn send(&self, event: InputEvent) -> Result<()> {
        self.share.check_open()?;
        if matches!(event, InputEvent::Key(..)) && !self.has_keyboard {
            return Err(Error::desktop("the desktop has shared the pointer, but not the keyboard")
                .with_help("allow both, or name a place to click with --new-game X,Y"));
        }
        let (portal, session) = (&self.portal, &*self.session);
        let state = |is_down| if is_down { KeyState::Pressed } else { KeyState::Released };
        let sent = answer_to(async {
            match event {
                InputEvent::MoveTo { node, place: [x, y] } => {
                    portal
                        .notify_pointer_motion_absolute(session, node, x, y, Default::default())
                        .await
                }
                InputEvent::MoveBy([x, y]) => {
                    portal.notify_pointer_motion(session, x, y, Default::default()).await
                }
                InputEvent::Button(code, is_down) => {
                    let (code, state) = (code as i32, state(is_down));
                    portal.notify_pointer_button(session, code, state, Default::default()).await
                }
                InputEvent::Key(keysym, is_down) => {
                    let (keysym, state) = (keysym as i32, state(is_down));
                    portal.notify_keyboard_keysym(session, keysym, state, Default::default()).await
                }
            }
        });
        sent.map_err(|cause| self.share.explain(lost(cause)))
    }

    pub(crate) fn share(&self) -> &Share {
        &self.share
    }
}
