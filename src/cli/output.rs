//! Results go to stdout, as text or as JSON. Messages go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};

pub(super) struct Output {
    pub json: bool,
    has_result: bool,
    is_closed: bool,
}

/// Unlike `eprintln!`, this does not panic when stderr is gone.
pub(super) fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// `1 game`, `2 games`.
pub(super) fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

impl Output {
    pub(super) fn new(json: bool) -> Self {
        Self { json, has_result: false, is_closed: false }
    }

    /// Whether the reader of stdout has gone.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Prints one result, in the form that was asked for.
    pub(super) fn result(
        &mut self,
        json: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json { self.json_line(json) } else { self.line(&text()) }
    }

    pub(super) fn json_line(&mut self, value: &impl Serialize) -> Result<()> {
        self.line(
            &serde_json::to_string(value).map_err(|cause| Error::bad_input(cause.to_string()))?,
        )
    }

    fn line(&mut self, text: &str) -> Result<()> {
        self.has_result = true;
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "{text}").and_then(|()| stdout.flush()).map_err(|cause| {
            self.is_closed = cause.kind() == io::ErrorKind::BrokenPipe;
            Error::bad_input(cause.to_string()).at("standard output")
        })
    }

    pub(super) fn failure(&mut self, error: &Error) {
        if error.kind() == ErrorKind::Stopped {
            say(error);
        } else {
            say(format_args!("error: {error}"));
        }
        if let Some(help) = error.help() {
            say(format_args!("  help: {help}"));
        }
        if self.json && !self.has_result {
            // There is nowhere left to report a failure to report.
            let _ = self.json_line(&json!({ "error": error.to_string() }));
        }
    }
}
