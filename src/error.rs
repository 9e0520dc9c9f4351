//! The one error type: what happened, and what to do about it.

use std::fmt::Display;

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

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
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
