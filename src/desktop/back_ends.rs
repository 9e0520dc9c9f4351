//! Opens the screen, the mouse and the window list of a desktop together.

use super::system::desktop_windows;
use super::{DesktopKind, Permission, Windows};
use crate::capture::{Screen, desktop_screen};
use crate::error::Result;
use crate::input::{Mouse, StopSwitch, desktop_mouse};

pub(crate) struct BackEnds {
    pub screen: Box<dyn Screen>,
    pub mouse: Box<dyn Mouse>,
    pub windows: Box<dyn Windows>,
}

impl BackEnds {
    /// `explain` gets what the user should know before the system asks for their consent.
    pub(crate) fn open(
        session: DesktopKind,
        stop: &StopSwitch,
        explain: &dyn Fn(&str),
    ) -> Result<Self> {
        Permission::require_all(&[Permission::Capture, Permission::Input])?;
        #[cfg(target_os = "linux")]
        if session == DesktopKind::Portal {
            return Self::through_portal(stop, explain);
        }
        let screen = desktop_screen(explain)?;
        let mouse = desktop_mouse(session, screen.monitors(), stop.clone())?;
        Ok(Self { windows: desktop_windows(session, screen.monitors())?, screen, mouse })
    }

    /// One share gives both the screen and the mouse.
    #[cfg(target_os = "linux")]
    fn through_portal(stop: &StopSwitch, explain: &dyn Fn(&str)) -> Result<Self> {
        let (grant, input) = super::portal::share_screen_and_input(explain, stop)?;
        let shared = grant.monitors.clone();
        let screen = crate::capture::ScreencastScreen::open(grant)?;
        let (feed, monitors) = (screen.pointer_feed(), screen.monitors());
        let mouse = Box::new(crate::input::PortalMouse::new(input, feed, &shared, monitors));
        let windows = desktop_windows(DesktopKind::Portal, monitors)?;
        Ok(Self { screen: Box::new(screen), mouse, windows })
    }
}
