//! Which existing files an output may replace.

use std::path::{self, Path, PathBuf};

use same_file::Handle;

use super::Input;
use crate::error::{Error, Result};

/// A kind of file that a command writes, and how to know an existing one by its first bytes.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// With its article, as in "a PNG picture".
    pub name: &'static str,
    pub begins: fn(&[u8]) -> bool,
}

impl FileKind {
    pub(crate) const PNG: Self =
        Self { name: "a PNG picture", begins: |start| start.starts_with(b"\x89PNG") };
    pub(crate) const GIF: Self =
        Self { name: "a GIF picture", begins: |start| start.starts_with(b"GIF8") };
    pub(crate) const MINE: Self = Self {
        name: "a .mine file",
        begins: |start| {
            let header = start.split(u8::is_ascii_whitespace).next().unwrap_or_default();
            !header.starts_with(b"x")
                && header.iter().filter(|byte| !byte.is_ascii_digit()).eq(b"xx")
        },
    };
}

/// Checks a command's outputs before it does its work, so that a slip on the command line costs
/// the user no file. Running a command again may replace what it wrote before. Replacing one of its
/// inputs, or a file of another kind, takes `--force`.
pub(crate) struct OutputGuard {
    inputs: Vec<Handle>,
    outputs: Vec<PathBuf>,
    force: bool,
}

/// Opening a pipe could block, or take its data away, so only plain files get a handle.
fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

impl OutputGuard {
    /// A file that is redirected to standard input counts as an input too.
    pub(crate) fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, force: bool) -> Self {
        let named = inputs.into_iter().filter_map(|input| handle_of(input.as_ref()));
        Self { inputs: named.chain(Handle::stdin()).collect(), outputs: Vec::new(), force }
    }

    /// Fails if a file of `kind` cannot be written at `path`, or must not be.
    pub(crate) fn check(&mut self, path: &Path, kind: FileKind) -> Result<()> {
        let refusal = |cause: &str| Error::bad_input(cause).at(path.display());
        let whole = path.canonicalize().or_else(|_| path::absolute(path)).unwrap_or(path.into());
        if path.is_dir() {
            return Err(refusal("this is a folder"));
        }
        if whole.parent().is_some_and(|folder| !folder.is_dir()) {
            return Err(refusal("its folder does not exist"));
        }
        if self.outputs.contains(&whole) && (path.is_file() || !path.exists()) {
            return Err(refusal("this file is named twice, and would be overwritten"));
        }
        self.outputs.push(whole);
        if self.force || !path.is_file() {
            return Ok(());
        }
        let existing = Input::open(path)?;
        let cause = if handle_of(path).is_some_and(|handle| self.inputs.contains(&handle)) {
            "this file is an input too, and would be overwritten".to_owned()
        } else if !existing.start().is_empty() && !(kind.begins)(existing.start()) {
            format!("this file is not {}, and would be overwritten by one", kind.name)
        } else {
            return Ok(());
        };
        Err(refusal(&cause).with_help("name another file, or add --force to replace it"))
    }
}
