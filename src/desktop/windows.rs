//! Windows: true pixels, and the top-level windows.
//!
//! A call on a window that has gone fails and does no harm, which is all that most of the
//! `unsafe` here rests on.

use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HWND, LPARAM, POINT, RECT};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute};
use windows_sys::Win32::Graphics::Gdi::ClientToScreen;
use windows_sys::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::WindowsAndMessaging as api;
use windows_sys::core::BOOL;
use winit::platform::windows::WindowAttributesExtWindows;
use winit::window::WindowAttributes;

use super::{DesktopKind, Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Monitor, Pixel, Rect};

/// Without awareness of DPI, Windows would scale the pointer's and the windows' coordinates, and
/// not the captures.
#[expect(clippy::unnecessary_wraps, reason = "the same signature on every system")]
pub(super) fn session() -> Result<DesktopKind> {
    // SAFETY: it takes a constant. It fails if the awareness is set already, as on a second call.
    unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
    Ok(DesktopKind::Windows)
}

#[expect(clippy::unnecessary_wraps, reason = "the same signature on every system")]
pub(crate) fn desktop_windows(_: DesktopKind, _: &[Monitor]) -> Result<Box<dyn Windows>> {
    Ok(Box::new(Win32Windows))
}

/// The attributes of a window of ours, which window lists file under `class`.
pub(crate) fn named_window(class: &str) -> WindowAttributes {
    WindowAttributes::default().with_title(class).with_class_name(class)
}

struct Win32Windows;

fn id_of(window: HWND) -> Option<WindowId> {
    (!window.is_null()).then_some(WindowId(window.addr() as u64))
}

fn handle_of(id: WindowId) -> HWND {
    std::ptr::without_provenance_mut(id.0 as usize)
}

fn client_area(window: HWND) -> Rect {
    let (mut size, mut corner) = (RECT::default(), POINT::default());
    // SAFETY: both write to locals of the types that they ask for.
    unsafe {
        api::GetClientRect(window, &raw mut size);
        ClientToScreen(window, &raw mut corner);
    }
    Rect::new(corner.x, corner.y, size.right, size.bottom)
}

/// `None` for the hidden helper windows that most programs have.
fn describe(window: HWND) -> Option<Window> {
    let (mut class, mut process, mut cloaked) = ([0_u16; 256], 0, 0_u32);
    // SAFETY: each call writes to a local of the type and size that it is told.
    unsafe {
        if api::IsWindowVisible(window) == 0 {
            return None;
        }
        let length = api::GetClassNameW(window, class.as_mut_ptr(), class.len() as i32);
        api::GetWindowThreadProcessId(window, &raw mut process);
        // A window on another virtual desktop is cloaked.
        DwmGetWindowAttribute(window, DWMWA_CLOAKED as u32, (&raw mut cloaked).cast(), 4);
        let described = Window {
            id: id_of(window)?,
            client: client_area(window),
            classes: vec![String::from_utf16_lossy(&class[..length.max(0) as usize])],
            process: Some(process),
            owner: id_of(api::GetWindow(window, api::GW_OWNER)),
            visible: api::IsIconic(window) == 0 && cloaked == 0,
        };
        // So is the frame of a Store app that has been closed, which lingers.
        (cloaked == 0 || !described.is_store_frame()).then_some(described)
    }
}

impl Windows for Win32Windows {
    fn list(&mut self) -> Result<Vec<Window>> {
        unsafe extern "system" fn collect(window: HWND, all: LPARAM) -> BOOL {
            // SAFETY: `all` is the vector below, which nothing else uses meanwhile.
            unsafe { &mut *(all as *mut Vec<HWND>) }.push(window);
            1
        }
        let mut all: Vec<HWND> = Vec::new();
        // SAFETY: the callback runs only during this call.
        unsafe { api::EnumWindows(Some(collect), (&raw mut all) as LPARAM) };
        Ok(all.into_iter().filter_map(describe).collect())
    }

    fn top_at(&mut self, Pixel { x, y }: Pixel) -> Result<Option<(WindowId, Rect)>> {
        // SAFETY: neither takes a pointer to memory.
        let top = unsafe { api::GetAncestor(api::WindowFromPoint(POINT { x, y }), api::GA_ROOT) };
        Ok(id_of(top).map(|id| (id, client_area(top))))
    }

    fn title(&mut self, id: WindowId) -> Result<String> {
        let mut title = [0_u16; 256];
        // SAFETY: it writes to a local of the size that it is told.
        let length =
            unsafe { api::GetWindowTextW(handle_of(id), title.as_mut_ptr(), title.len() as i32) };
        Ok(String::from_utf16_lossy(&title[..length.max(0) as usize]))
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        // SAFETY: it takes nothing.
        Ok(id_of(unsafe { api::GetForegroundWindow() }))
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        let window = handle_of(id);
        // SAFETY: none takes a pointer to memory, but for one that may be null.
        unsafe {
            if api::IsIconic(window) != 0 {
                api::ShowWindowAsync(window, api::SW_RESTORE);
            }
            if api::SetForegroundWindow(window) == 0 {
                // Only the thread with the focus may pass it on, or one that shares its input.
                let owner = api::GetWindowThreadProcessId(api::GetForegroundWindow(), null_mut());
                AttachThreadInput(GetCurrentThreadId(), owner, 1);
                api::BringWindowToTop(window);
                api::SetForegroundWindow(window);
                AttachThreadInput(GetCurrentThreadId(), owner, 0);
            }
        }
        Ok(())
    }

    fn close(&mut self, id: WindowId) -> Result<()> {
        // SAFETY: this message carries no pointer.
        unsafe { api::PostMessageW(handle_of(id), api::WM_CLOSE, 0, 0) };
        Ok(())
    }
}
