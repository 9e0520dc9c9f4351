//! The pictures that `--debug-dir` writes, one for each stage of finding and reading a board.
//!
//! A stage calls [`picture`] with a closure that draws what it saw. The closure runs only when a
//! folder was named, so the call costs nothing otherwise. Reasons go to the log, with `tracing`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};
use crate::frame::Frame;

/// A long run looks for its board thousands of times, and must not fill the disk.
const MAX_PICTURES: usize = 400;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();
static WRITTEN: AtomicUsize = AtomicUsize::new(0);

/// Sends this process's stage pictures to `folder`, and creates it.
pub(crate) fn write_pictures_to(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::bad_input(cause.to_string()).at(folder.display()))?;
    FOLDER.get_or_init(|| folder.to_owned());
    Ok(())
}

pub(crate) fn is_on() -> bool {
    FOLDER.get().is_some()
}

/// Writes what `draw` returns as the next numbered picture, such as `003-candidate-grids.png`.
pub(crate) fn picture(stage: &str, draw: impl FnOnce() -> Frame) {
    let Some(folder) = FOLDER.get() else { return };
    let number = WRITTEN.fetch_add(1, Ordering::Relaxed) + 1;
    if number > MAX_PICTURES {
        return;
    }
    let name = format!("{number:03}-{stage}.png");
    match draw().save_png(&folder.join(&name)) {
        Ok(()) => tracing::debug!("wrote {name}"),
        Err(error) => tracing::warn!("{error}"),
    }
}
