//! The one error type: what happened, and what to do about it.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A result whose error is minesight's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of failure that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No board was found, or only a part of one.
    NoBoard,
    /// Some cells could not be read.
    Unreadable,
    /// No layout of mines explains the board.
    Contradiction,
    /// The game on the screen could not be played to its end.
    Abandoned,
    /// A replay did not match its labels.
    Differs,
    /// A bad argument or a bad file.
    BadInput,
    /// The desktop refuses: no display, no permission, a missing program.
    Desktop,
    /// The user asked to stop.
    Stopped,
}

/// A failure. It displays as its cause, and [`Error::help`] gives the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
}

impl Error {
    /// Which kind of failure this is.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it, where that is known.
    #[must_use]
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// A failure of the caller's own screen, mouse or strategy.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: None }
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn desktop(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Desktop, message)
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Puts the file or other place in front of the cause.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }
}

/// Runs `work` of a library that panics where it should fail, and gives the panic's message
/// instead of printing it.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            if !IS_GUARDED.get() {
                print(cause);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|cause| {
        let fixed = cause.downcast_ref::<&str>().map(ToString::to_string);
        fixed.or_else(|| cause.downcast_ref::<String>().cloned()).unwrap_or_default()
    })
}
