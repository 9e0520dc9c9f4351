//! Ctrl-Z, put off until no button or key is down.
//!
//! A process that is suspended between a press and its release leaves the button held for the
//! whole desktop. So the signal is caught, and the process stops itself once no input is under way.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often the process has been suspended, and for how long in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Suspensions {
    pub count: usize,
    pub total: Duration,
}

/// Clones share one lock, which is held while the process is suspended and while input is sent.
#[derive(Clone, Default)]
pub(crate) struct SuspensionLock(Arc<Mutex<Suspensions>>);

impl SuspensionLock {
    /// The process is not suspended by Ctrl-Z for as long as the guard lives.
    pub(crate) fn hold(&self) -> MutexGuard<'_, Suspensions> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(all(feature = "desktop", unix))]
    pub(super) fn catch_ctrl_z(&self) -> std::io::Result<()> {
        use signal_hook::consts::SIGTSTP;
        let (mut signals, lock) = (signal_hook::iterator::Signals::new([SIGTSTP])?, self.clone());
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let (mut suspensions, start) = (lock.hold(), std::time::Instant::now());
                // This returns when the process is resumed. It fails only for an unknown signal.
                let _ = signal_hook::low_level::emulate_default_handler(signal);
                suspensions.count += 1;
                suspensions.total += start.elapsed();
            }
        });
        Ok(())
    }
}
