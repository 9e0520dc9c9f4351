//! A connection to the X server, for every module that needs one.

use x11rb::connection::Connection;
use x11rb::protocol::xproto;
use x11rb::rust_connection::RustConnection;

use crate::error::{Error, Result};

pub(crate) struct Display {
    pub connection: RustConnection,
    screen: usize,
}

impl Display {
    pub(crate) fn screen(&self) -> &xproto::Screen {
        &self.connection.setup().roots[self.screen]
    }

    pub(crate) fn root(&self) -> xproto::Window {
        self.screen().root
    }
}

pub(crate) fn connect() -> Result<Display> {
    let (connection, screen) = x11rb::connect(None).map_err(|cause| {
        let name = std::env::var("DISPLAY").unwrap_or_default();
        Error::desktop(format!(
            "the display `{name}` cannot be opened: {}",
            cause.to_string().replace('\n', "")
        ))
        .with_help("check DISPLAY, or use `demo` or `play --launch` with --headless")
    })?;
    Ok(Display { connection, screen })
}

pub(crate) fn lost(cause: impl std::fmt::Display) -> Error {
    Error::desktop(format!("the X server stopped answering as expected: {cause}"))
        .with_help("run the command again once the display is back")
}
