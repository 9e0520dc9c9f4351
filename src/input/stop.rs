//! The user's ways to say stop: Ctrl-C and the Esc key.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use crate::error::{Error, ErrorKind, Result};

/// Clones share one switch. Work stops at its next check, so a click is never cut in half.
#[derive(Clone, Default)]
pub(crate) struct StopSwitch {
    thrown: Arc<AtomicBool>,
    /// Presses of Esc that the bot has sent and the watcher has not seen yet.
    own_escapes: Arc<AtomicUsize>,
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
            signal_hook::flag::register(signal, Arc::clone(&switch.thrown))
                .map_err(|cause| Error::desktop(format!("Ctrl-C cannot be caught: {cause}")))?;
        }
        Ok(switch)
    }

    /// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
    #[cfg(feature = "desktop")]
    pub(crate) fn watch_escape(&self) -> bool {
        #[cfg(target_os = "linux")]
        return super::x11_escape::watch(self.clone()).is_some();
        #[cfg(not(target_os = "linux"))]
        false
    }

    pub(crate) fn throw(&self) {
        self.thrown.store(true, SeqCst);
    }

    pub(super) fn expect_own_escape(&self) {
        self.own_escapes.fetch_add(1, SeqCst);
    }

    pub(super) fn escape_pressed(&self) {
        if self.own_escapes.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_err() {
            self.throw();
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.thrown.load(SeqCst) {
            return Err(Error::new(ErrorKind::Stopped, "stopped by the user"));
        }
        Ok(())
    }
}
