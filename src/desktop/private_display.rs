//! An X display of minesight's own, so that the user keeps their mouse.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{DesktopKind, Launched};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Privacy {
    /// Unseen, in Xvfb.
    Headless,
    /// In a window, in Xephyr.
    Nested,
}

impl Privacy {
    pub(crate) fn server(self) -> &'static str {
        if self == Self::Headless { "Xvfb" } else { "Xephyr" }
    }

    pub(crate) fn how_to_install(self) -> String {
        let package = if self == Self::Headless { "xvfb" } else { "xserver-xephyr" };
        format!("install {}: on Debian and Ubuntu, `sudo apt-get install {package}`", self.server())
    }
}

/// The display ends when this is dropped.
pub(crate) struct PrivateDisplay {
    _session_bus: Option<Launched>,
    _server: Launched,
    pub name: String,
}

/// What a server prints once it is ready.
fn first_line(server: &mut Launched) -> Option<String> {
    BufReader::new(server.take_output()?).lines().next()?.ok()
}

impl PrivateDisplay {
    /// Starts the display and makes it the one that this process and its children use.
    /// Call it before any thread is started that runs C code, which may read the environment.
    pub(crate) fn enter(privacy: Privacy, width: i32, height: i32) -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err(Error::desktop("--headless and --nested need Linux")
                .with_help("leave the option out"));
        }
        let program = privacy.server();
        let screen = match privacy {
            Privacy::Headless => format!("0 {width}x{height}x24"),
            Privacy::Nested => {
                DesktopKind::check_windows().map_err(|error| error.at("--nested"))?;
                format!("{width}x{height}")
            }
        };
        // Without -noreset the server restarts whenever it has no client, and refuses the next.
        let arguments = format!("-displayfd 1 -noreset -nolisten tcp -screen {screen}");
        let arguments: Vec<String> = arguments.split(' ').map(str::to_owned).collect();
        let mut server = Launched::start(program.as_ref(), &arguments, Stdio::piped())
            .map_err(|error| error.with_help(privacy.how_to_install()))?;
        let Some(number) = first_line(&mut server) else {
            return Err(Error::desktop(format!("{program} did not start"))
                .with_help(format!("run `{program} {}` to see why", arguments.join(" "))));
        };
        let name = format!(":{}", number.trim());
        // xcap takes its display from the environment alone.
        // SAFETY: the only other threads there can be are those of zbus, which is all Rust.
        unsafe {
            std::env::set_var("DISPLAY", &name);
            std::env::set_var("XDG_SESSION_TYPE", "x11");
            std::env::remove_var("WAYLAND_DISPLAY");
            std::env::set_var("GDK_BACKEND", "x11");
            std::env::set_var("QT_QPA_PLATFORM", "xcb");
        }
        // KDE's games need a session bus. On the user's own, a running game would be woken instead.
        let arguments = ["--session", "--nofork", "--print-address"].map(String::from);
        let mut bus = Launched::start("dbus-daemon".as_ref(), &arguments, Stdio::piped()).ok();
        let address = bus.as_mut().and_then(first_line).unwrap_or_else(|| "disabled:".into());
        // SAFETY: no further thread has been started.
        unsafe { std::env::set_var("DBUS_SESSION_BUS_ADDRESS", address) };
        Ok(Self { _session_bus: bus, _server: server, name })
    }
}
