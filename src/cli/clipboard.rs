//! `--clipboard`.

use crate::error::{Error, Result};
use crate::files::Input;
use crate::frame::Frame;

/// What a command is given to read a board from.
pub(super) enum Content {
    Picture(Frame),
    Text(Input),
}

/// The picture in the clipboard, or else its text.
#[cfg(feature = "desktop")]
pub(super) fn content() -> Result<Content> {
    let refused = |cause| Error::desktop(format!("the clipboard cannot be read: {cause}"));
    let mut clipboard = arboard::Clipboard::new().map_err(refused)?;
    if let Ok(picture) = clipboard.get_image() {
        return Frame::from_rgba(picture.width as u32, picture.height as u32, &picture.bytes)
            .map(Content::Picture);
    }
    match clipboard.get_text() {
        Ok(text) => Input::of_text("the clipboard", text).map(Content::Text),
        Err(arboard::Error::ContentNotAvailable) => Err(no_picture()),
        Err(cause) => Err(refused(cause)),
    }
}

#[cfg(not(feature = "desktop"))]
pub(super) fn content() -> Result<Content> {
    Err(super::no_desktop())
}

pub(super) fn no_picture() -> Error {
    Error::bad_input("the clipboard holds no picture")
        .with_help("copy a screenshot of the game first")
}
