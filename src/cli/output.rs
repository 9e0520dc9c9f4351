//! Results go to stdout, as text or as JSON. Messages go to stderr.
//!
//! All text reaches the terminal through this module. Some of it comes from files and windows, so
//! its control characters are escaped here, and no caller has to remember that.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};

/// Standard output, in the form that the user asked for.
pub(super) struct Output {
    pub json: bool,
    has_result: bool,
    is_closed: bool,
}

/// `text` as one harmless line. Characters that a terminal would obey, or that reverse the text
/// after them, are spelled as in JSON and TOML, so that either stays valid.
pub(super) fn escaped(text: impl Display) -> String {
    let mut line = String::new();
    for sign in text.to_string().chars() {
        match sign {
            '\n' => line.push_str("\\n"),
            '\0'..='\x08'
            | '\x0B'..='\x1F'
            | '\x7F'..='\u{9F}'
            | '\u{2028}'..='\u{202E}'
            | '\u{2066}'..='\u{2069}' => {
                let _ = write!(line, "\\u{:04x}", u32::from(sign));
            }
            _ => line.push(sign),
        }
    }
    line
}

/// Writes one line to stderr, [`escaped`]. Unlike `eprintln!`, this does not panic when stderr is
/// gone.
pub(super) fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(message));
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

    /// Prints one result, in the form that was asked for. Each line of the text is [`escaped`].
    pub(super) fn result(
        &mut self,
        json: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        self.styled_result(json, || text().lines().map(escaped).join("\n"))
    }

    /// Like [`Output::result`] for a text with colour codes, whose other parts are escaped already.
    pub(super) fn styled_result(
        &mut self,
        json: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json { self.json_line(json) } else { self.line(&text()) }
    }

    pub(super) fn json_line(&mut self, value: &impl Serialize) -> Result<()> {
        let json =
            serde_json::to_string(value).map_err(|cause| Error::bad_input(cause.to_string()))?;
        // serde_json has escaped the controls below the space, and most lines hold nothing else.
        let is_plain = json.is_ascii() && !json.contains('\x7F');
        self.line(&if is_plain { json } else { escaped(json) })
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
