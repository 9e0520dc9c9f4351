//! `-v` and `--debug-dir`, through which each stage says what it chose and why.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::Args;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::files::file_error;

/// The log's name in the folder of `--debug-dir`.
const LOG_FILE: &str = "minesight.log";

#[derive(Args, Default)]
pub(super) struct LoggingArguments {
    /// Log each stage's choices, and its reasons for a refusal, to stderr
    #[arg(short, long, global = true, display_order = 101)]
    verbose: bool,
    /// Write the log and a picture of each stage into this folder
    #[arg(long, value_name = "DIR", global = true, display_order = 102)]
    debug_dir: Option<PathBuf>,
}

impl LoggingArguments {
    pub(super) fn start(&self) -> Result<()> {
        let mut file = None;
        if let Some(folder) = &self.debug_dir {
            crate::debug::write_pictures_to(folder)?;
            let path = folder.join(LOG_FILE);
            file = Some(Mutex::new(File::create(&path).map_err(file_error(&path))?));
        } else if !self.verbose {
            return Ok(());
        }
        let uptime = fmt::time::uptime();
        let to_stderr = fmt::layer().with_timer(uptime).with_level(false);
        let to_file = |file| fmt::layer().with_timer(uptime).with_level(false).with_writer(file);
        tracing_subscriber::registry()
            .with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::DEBUG))
            .with(self.verbose.then(|| to_stderr.with_writer(std::io::stderr)))
            .with(file.map(to_file))
            .init();
        Ok(())
    }

    /// For a failure to see or follow a game, the way to find out more.
    pub(super) fn hint_for(&self, error: &Error) -> Option<String> {
        use ErrorKind::{Abandoned, NoBoard, Unreadable};
        matches!(error.kind(), NoBoard | Unreadable | Abandoned).then(|| match &self.debug_dir {
            Some(folder) => format!("the log and the pictures are in {}", folder.display()),
            None => {
                "-v logs the reasons, and --debug-dir DIR keeps pictures of what was seen".into()
            }
        })
    }
}
