//! The user's ways to say stop: Ctrl-C, the Esc key and the mouse.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::keys::{Key, KeyStroke};
use super::suspension::SuspensionLock;
use crate::error::{Error, ErrorKind, Result};

pub(crate) fn mouse_was_moved() -> Error {
    Error::new(ErrorKind::Stopped, "stopped, because the mouse was moved")
}

/// Clones share one switch. Work stops at its next check, so a click is never cut in half.
#[derive(Clone, Default)]
pub(crate) struct StopSwitch {
    /// By a signal, and for good.
    ended: Arc<AtomicBool>,
    thrown: Arc<AtomicBool>,
    /// Presses of Esc that the bot has sent and the watcher has not seen yet.
    own_escapes: Arc<AtomicUsize>,
    pub suspension: SuspensionLock,
}

impl StopSwitch {
    /// A switch that Ctrl-C and other requests to end the process throw.
    #[cfg(feature = "desktop")]
    pub(crate) fn on_signals() -> Result<Self> {
        use signal_hook::consts;
        let switch = Self::default();
        #[cfg(unix)]
        let signals = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
        #[cfg(not(unix))]
        let signals = [consts::SIGINT, consts::SIGTERM];
        for signal in signals {
            signal_hook::flag::register(signal, Arc::clone(&switch.ended))
                .map_err(|cause| Error::desktop(format!("Ctrl-C cannot be caught: {cause}")))?;
        }
        Ok(switch)
    }

    /// Puts Ctrl-Z off until no button is down. It starts a thread.
    #[cfg(feature = "desktop")]
    #[cfg_attr(not(unix), expect(clippy::unused_self, reason = "only Unix suspends a process"))]
    pub(crate) fn guard_against_suspension(&self) -> Result<()> {
        let caught: std::io::Result<()> = Ok(());
        #[cfg(unix)]
        let caught = caught.and(self.suspension.catch_ctrl_z());
        caught.map_err(|cause| Error::desktop(format!("Ctrl-Z cannot be caught: {cause}")))
    }

    pub(crate) fn throw(&self) {
        self.thrown.store(true, SeqCst);
    }

    /// Lets new work start, unless the process has been asked to end.
    pub(crate) fn reset(&self) {
        self.thrown.store(false, SeqCst);
    }

    pub(crate) fn is_ended(&self) -> bool {
        self.ended.load(SeqCst)
    }

    /// Call it before typing `stroke`.
    pub(super) fn expect(&self, stroke: &KeyStroke) {
        self.own_escapes.fetch_add(usize::from(stroke.0.contains(&Key::Escape)), SeqCst);
    }

    /// Whether the bot has sent an Esc that this has not reported yet.
    pub(super) fn take_own_escape(&self) -> bool {
        self.own_escapes.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.thrown.load(SeqCst) || self.is_ended() {
            return Err(Error::new(ErrorKind::Stopped, "stopped by the user"));
        }
        Ok(())
    }
}
