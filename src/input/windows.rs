//! The mouse and keyboard on Windows.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::time::Duration;

use enigo::{Enigo, Keyboard as _, Mouse as _};
use windows_sys::Win32::Foundation::POINT;
use windows_sys::Win32::Security::{GetTokenInformation, TOKEN_QUERY, TokenElevation};
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    self as api, GetAsyncKeyState, INPUT, INPUT_0, INPUT_MOUSE, MOUSEINPUT, SendInput, VK_ESCAPE,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetSystemMetrics, GetWindowThreadProcessId, SM_SWAPBUTTON, SetCursorPos, WindowFromPoint,
};

use super::elevation::ElevationCheck;
use super::keys::Key;
use super::through_enigo::{self, direction, enigo_key, refused};
use super::{Button, KeyStroke, Mouse, StopSwitch, hold_and_release, polled_escape};
use crate::desktop::DesktopKind;
use crate::error::Result;
use crate::frame::{Monitor, PointerArea, PointerPoint};

struct Win32Mouse {
    enigo: Enigo,
    all_monitors: PointerArea,
    aim: PointerPoint,
    stop: StopSwitch,
    elevation: ElevationCheck,
}

/// Whether `process` runs as administrator, if Windows tells.
fn is_elevated(process: u32) -> Option<bool> {
    let (mut token, mut elevated, mut length) = (std::ptr::null_mut(), 0_u32, 0);
    // SAFETY: each call writes to locals of the size that it is told, and each handle is owned only
    // once it has been opened.
    unsafe {
        let opened = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process);
        let process = (!opened.is_null()).then(|| OwnedHandle::from_raw_handle(opened))?;
        let has_token = OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &raw mut token) != 0;
        let token = has_token.then(|| OwnedHandle::from_raw_handle(token))?;
        let (token, answer) = (token.as_raw_handle(), (&raw mut elevated).cast());
        let is_told = GetTokenInformation(token, TokenElevation, answer, 4, &raw mut length) != 0;
        is_told.then_some(elevated != 0)
    }
}

/// The process whose window is at that point, or else 0.
fn process_at(PointerPoint { x, y }: PointerPoint) -> u32 {
    let mut process = 0;
    // SAFETY: it writes to a local of the type that it asks for.
    unsafe { GetWindowThreadProcessId(WindowFromPoint(POINT { x, y }), &raw mut process) };
    process
}

pub(crate) fn desktop_mouse(
    _: DesktopKind,
    monitors: &[Monitor],
    stop: StopSwitch,
) -> Result<Box<dyn Mouse>> {
    let (all_monitors, aim) = (PointerArea::around(monitors), PointerPoint::default());
    let (enigo, elevation) = (through_enigo::open()?, ElevationCheck::default());
    Ok(Box::new(Win32Mouse { enigo, all_monitors, aim, stop, elevation }))
}

/// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
pub(crate) fn watch_escape(_: DesktopKind, stop: StopSwitch) -> bool {
    // SAFETY: it takes a number. The sign of its answer says that the key is down.
    polled_escape::watch(stop, || unsafe { GetAsyncKeyState(VK_ESCAPE.into()) } < 0);
    true
}

impl Mouse for Win32Mouse {
    /// enigo scales a move to the primary monitor, which misses the others, and at times a pixel.
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.aim = point;
        // SAFETY: it takes two numbers.
        if unsafe { SetCursorPos(point.x, point.y) } == 0 {
            return Err(refused(std::io::Error::last_os_error()));
        }
        Ok(())
    }

    /// Each event carries its place, so that a move that comes in between cannot divert it.
    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        self.elevation.allow(process_at(self.aim), is_elevated)?;
        // SAFETY: it takes a constant.
        let is_left_handed = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
        let [dx, dy] = self.all_monitors.normalised(self.aim);
        hold_and_release(buttons, hold, |button, is_press| {
            // Windows swaps sent buttons as it does real ones.
            let [up, down] = match (button, is_left_handed) {
                (Button::Middle, _) => [api::MOUSEEVENTF_MIDDLEUP, api::MOUSEEVENTF_MIDDLEDOWN],
                (Button::Left, false) | (Button::Right, true) => {
                    [api::MOUSEEVENTF_LEFTUP, api::MOUSEEVENTF_LEFTDOWN]
                }
                _ => [api::MOUSEEVENTF_RIGHTUP, api::MOUSEEVENTF_RIGHTDOWN],
            };
            let placed =
                api::MOUSEEVENTF_MOVE | api::MOUSEEVENTF_ABSOLUTE | api::MOUSEEVENTF_VIRTUALDESK;
            let flags = placed | if is_press { down } else { up };
            let event = MOUSEINPUT { dx, dy, dwFlags: flags, ..MOUSEINPUT::default() };
            let input = INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi: event } };
            // SAFETY: it reads one event, of the size that it is told.
            if unsafe { SendInput(1, &raw const input, size_of::<INPUT>() as i32) } == 0 {
                return Err(refused(std::io::Error::last_os_error()));
            }
            Ok(())
        })
    }

    fn is_pressed(&mut self) -> Result<bool> {
        // SAFETY: both take a constant. The state is that of the physical button.
        unsafe {
            let is_left_handed = GetSystemMetrics(SM_SWAPBUTTON) != 0;
            let button = if is_left_handed { api::VK_RBUTTON } else { api::VK_LBUTTON };
            Ok(GetAsyncKeyState(button.into()) < 0)
        }
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let (x, y) = self.enigo.location().map_err(refused)?;
        Ok(Some(PointerPoint { x, y }))
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        self.stop.expect(stroke);
        hold_and_release(&stroke.0, hold, |key, is_press| {
            // A letter's virtual key is its capital, even on a layout that has no such letter.
            let key = match key {
                Key::Character(letter) => enigo::Key::Other(letter.to_ascii_uppercase().into()),
                named => enigo_key(named),
            };
            self.enigo.key(key, direction(is_press)).map_err(refused)
        })
    }
}
