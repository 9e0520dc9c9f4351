//! Reading users' files within the size limits, and writing files whole or not at all.

mod overwrite;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};
pub(crate) use overwrite::{FileKind, OutputGuard};

const MAX_TEXT_BYTES: usize = 4 << 20;

/// Turns an I/O failure on `path` into a message that names the file.
pub(crate) fn file_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::bad_input(cause.to_string()).at(path.display())
}

/// The number of the line that holds the byte at `offset`, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The error for a file that a later version wrote.
pub(crate) fn newer_format(found: i64, known: i64) -> Error {
    Error::bad_input(format!(
        "format {found} is newer than format {known}, which this version reads"
    ))
    .with_help("update minesight")
}

/// Enough of a file to tell what kind it is.
const START_BYTES: u64 = 64;

/// A file or standard input, whose first bytes can be looked at before the rest is read.
pub(crate) struct Input {
    name: String,
    start: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(path.display().to_string(), Box::new(File::open(path).map_err(file_error(path))?))
    }

    pub(crate) fn stdin() -> Result<Self> {
        Self::new("standard input".into(), Box::new(io::stdin()))
    }

    #[cfg(feature = "desktop")]
    pub(crate) fn of_text(name: &str, text: String) -> Result<Self> {
        Self::new(name.into(), Box::new(io::Cursor::new(text)))
    }

    fn new(name: String, mut rest: Box<dyn Read>) -> Result<Self> {
        let mut start = Vec::new();
        rest.by_ref()
            .take(START_BYTES)
            .read_to_end(&mut start)
            .map_err(file_error(Path::new(&name)))?;
        Ok(Self { name, start, rest })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn start(&self) -> &[u8] {
        &self.start
    }

    /// All the bytes, from the first.
    pub(crate) fn into_reader(self) -> impl Read {
        io::Cursor::new(self.start).chain(self.rest)
    }

    pub(crate) fn into_text(self) -> Result<String> {
        let name = self.name.clone();
        text_from(self.into_reader()).map_err(|error| error.at(name))
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    Input::open(path)?.into_text()
}

/// Without what copying from a web page adds, and with line ends that TOML knows. Every line keeps
/// its number.
pub(crate) fn read_toml(path: &Path) -> Result<String> {
    let text = read_text(path)?.replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ");
    let unfenced = |line| if str::starts_with(line, "```") { "\n" } else { line };
    Ok(text.split_inclusive('\n').map(unfenced).collect())
}

fn text_from(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source
        .take(MAX_TEXT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::bad_input(cause.to_string()))?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::bad_input("the file is larger than the limit of 4 MiB for text"));
    }
    decode_text(&bytes).map(Cow::into_owned)
}

/// Reads UTF-8, or the encoding that a byte-order mark names. Any other byte becomes U+FFFD, which
/// harms no title or comment.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::bad_input("the file holds binary data, not text")
            .with_help("if it is text, save it as UTF-8"));
    }
    Ok(text)
}

/// The next line with its end and without a byte-order mark, or `None` after the last. A line
/// over the limit is an error, and the rest of it is still to be read.
pub(crate) fn read_line(source: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>>>> {
    let mut line = Vec::new();
    let length = source.take(MAX_TEXT_BYTES as u64).read_until(b'\n', &mut line)?;
    if length == MAX_TEXT_BYTES && !line.ends_with(b"\n") {
        return Ok(Some(Err(Error::bad_input("the line is longer than the limit of 4 MiB"))));
    }
    Ok((length > 0).then(|| Ok(line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).to_vec())))
}

/// Writes through a temporary file beside `path`, so that a kill leaves the old file or the new.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A rename would replace a device, a pipe or a link, where the user means what it leads to.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path =
            if path.is_symlink() { &path.canonicalize().unwrap_or(path.into()) } else { path };
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        // `File::create_new` honours the umask, where tempfile's own default is owner-only.
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
        file.write_all(bytes)?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to set, which is no reason to fail.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        file.persist(path)?;
        Ok(())
    };
    write().map_err(file_error(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "é\n#1";
        let wide = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            text.as_bytes().to_vec(),
            format!("\u{FEFF}{text}").into_bytes(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(text_from(bytes.as_slice()).unwrap(), text);
        }
        assert_eq!(text_from(b"\xE9\n#1".as_slice()).unwrap(), "\u{FFFD}\n#1");
    }

    #[test]
    fn toml_from_a_web_page_keeps_its_lines_and_loses_the_rest() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "```toml\r\nformat\u{A0}= 1\rname = 'a'\n```").unwrap();
        assert_eq!(read_toml(file.path()).unwrap(), "\nformat = 1\nname = 'a'\n\n");
    }

    #[test]
    fn endless_text_is_refused_at_the_limit() {
        assert!(text_from(io::repeat(b'#')).unwrap_err().to_string().contains("4 MiB"));
    }
}
