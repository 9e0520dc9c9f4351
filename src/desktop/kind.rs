//! What kind of desktop this process runs on, and what it allows.

use super::system;
use crate::error::{Error, Result};

/// From this version on, macOS asks again, about once a month, before it lets xcap capture.
const FIRST_ALERTING_MACOS: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each system has its own")]
pub(crate) enum DesktopKind {
    X11,
    /// A Wayland compositor that lets programs capture the screen and move the pointer.
    Wlroots,
    /// Any other Wayland compositor, such as those of GNOME and KDE.
    Portal,
    Windows,
    MacOs,
}

impl DesktopKind {
    /// Fails where there is no display.
    pub(crate) fn current() -> Result<Self> {
        system::session()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::X11 => "X11",
            Self::Wlroots => "Wayland (wlroots)",
            Self::Portal => "Wayland (portal)",
            Self::Windows => "Win32",
            Self::MacOs => "Quartz",
        }
    }

    /// Fails where a program may not move the pointer. It asks the user nothing.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(
            clippy::unused_self,
            clippy::unnecessary_wraps,
            reason = "only Linux has such desktops"
        )
    )]
    pub(crate) fn check_pointer(self) -> Result<()> {
        #[cfg(target_os = "linux")]
        if self == Self::Portal {
            return super::portal::check_remote_desktop();
        }
        Ok(())
    }

    /// Fails where minesight cannot show a window of its own.
    pub(crate) fn check_windows() -> Result<()> {
        #[cfg(target_os = "linux")]
        if system::is_wayland() {
            return system::check_xwayland();
        }
        Self::current().map(drop)
    }

    /// What the user should know before the screen is first captured.
    pub(crate) fn capture_notice(self) -> Option<&'static str> {
        self.capture_notice_on(&(self == Self::MacOs).then(system_version)??)
    }

    fn capture_notice_on(self, version: &str) -> Option<&'static str> {
        let major: u32 = version.split('.').next()?.parse().ok()?;
        (self == Self::MacOs && major >= FIRST_ALERTING_MACOS).then_some(
            "macOS may ask whether your terminal may bypass the private window picker: choose Allow, \
             or its alert will lie over the board",
        )
    }

    /// Whether windows are placed in units that a monitor's scale enlarges.
    pub(crate) fn has_logical_places(self) -> bool {
        self == Self::MacOs
    }
}

/// What macOS wants the user to allow. No other system asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Permission {
    Capture,
    Input,
}

impl Permission {
    pub(crate) fn require(self) -> Result<()> {
        Self::require_all(&[self])
    }

    /// Names all that are missing at once, since granting one takes a restart.
    pub(crate) fn require_all(wanted: &[Self]) -> Result<()> {
        #[cfg(target_os = "macos")]
        let is_granted = system::is_granted;
        #[cfg(not(target_os = "macos"))]
        let is_granted = |_| true;
        Self::check(wanted, is_granted)
    }

    fn check(wanted: &[Self], is_granted: impl Fn(Self) -> bool) -> Result<()> {
        let setting = |&permission: &Self| match permission {
            Self::Capture => "Screen Recording",
            Self::Input => "Accessibility",
        };
        let missing: Vec<_> = wanted.iter().filter(|&&one| !is_granted(one)).map(setting).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let settings = missing.join(" and ");
        Err(Error::desktop(format!("macOS has not granted {settings}")).with_help(format!(
            "open System Settings > Privacy & Security, turn on your terminal under {settings}, \
             and start the terminal again"
        )))
    }
}

/// The system and its version, for people.
pub(crate) fn system_name() -> String {
    let system = os_info::get();
    match system.edition() {
        Some(edition) if cfg!(windows) => format!("{edition} ({})", system.version()),
        _ => {
            let version = system.version().to_string();
            format!("{} {}", system.os_type(), version.trim_end_matches(".0"))
        }
    }
}

/// Such as `5.1.2600`. Linux has no version that a game could depend on.
pub(crate) fn system_version() -> Option<String> {
    (!cfg!(target_os = "linux")).then(|| os_info::get().version().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_further_alert_is_announced_from_macos_15_on() {
        let is_announced = |version| DesktopKind::MacOs.capture_notice_on(version).is_some();
        assert_eq!(
            ["14.7.1", "15.0", "26.1", "Unknown"].map(is_announced),
            [false, true, true, false]
        );
        assert_eq!(DesktopKind::Windows.capture_notice_on("15.0"), None);
    }

    #[test]
    fn each_missing_permission_is_named_with_its_setting() {
        let both = [Permission::Capture, Permission::Input];
        let error = Permission::check(&both, |_| false).unwrap_err();
        assert_eq!(error.to_string(), "macOS has not granted Screen Recording and Accessibility");
        let error = Permission::check(&both, |one| one == Permission::Capture).unwrap_err();
        assert!(
            error.help().unwrap().contains("Security, turn on your terminal under Accessibility,")
        );
        assert!(Permission::check(&both, |_| true).is_ok());
    }
}
