//! Windows on macOS. A window's class is its application's name, and it is raised with the
//! application.

use std::process::{Command, Stdio};

use core_foundation::base::{CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    CGWindowListOption, copy_window_info, kCGNullWindowID, kCGWindowListExcludeDesktopElements,
    kCGWindowListOptionAll, kCGWindowListOptionIncludingWindow, kCGWindowListOptionOnScreenOnly,
};
use objc2_app_kit::{NSApplicationActivationOptions, NSRunningApplication};

use crate::desktop::{Extent, Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Monitor, Pixel, PointerArea, Rect};

const NORMAL_LAYER: i64 = 0;
const MODAL_LAYER: i64 = 8;
const MENU_LAYER: i64 = 101;

pub(super) struct QuartzWindows {
    pub monitors: Vec<Monitor>,
}

impl QuartzWindows {
    /// With its layer. `None` for a window that takes no clicks.
    fn describe(
        &self,
        keys: &CFDictionary<CFString, CFType>,
        visible: bool,
    ) -> Option<(Window, i64)> {
        let value = |key: &'static str| keys.find(CFString::from_static_string(key));
        let number = |key| value(key)?.downcast::<CFNumber>();
        let layer = number("kCGWindowLayer")?.to_i64()?;
        // The Dock and the notifications keep clear windows over the whole screen, in other layers.
        let takes_clicks = matches!(layer, NORMAL_LAYER..=MODAL_LAYER | MENU_LAYER)
            && number("kCGWindowAlpha")?.to_f64()? > 0.0;
        let bounds = value("kCGWindowBounds")?.downcast::<CFDictionary>()?;
        let CGRect { origin, size } = CGRect::from_dict_representation(&bounds)?;
        let points = [origin.x, origin.y, size.width, size.height].map(|side| side.round() as i32);
        let name = value("kCGWindowOwnerName").and_then(|name| name.downcast::<CFString>());
        let window = Window {
            id: WindowId(number("kCGWindowNumber")?.to_i64()? as u64),
            client: PointerArea(points.into()).to_pixels(&self.monitors),
            classes: name.iter().map(ToString::to_string).collect(),
            process: Some(number("kCGWindowOwnerPID")?.to_i64()? as u32),
            owner: None,
            visible,
        };
        takes_clicks.then_some((window, layer))
    }

    /// Those on the screen come from front to back.
    fn query(&self, which: CGWindowListOption) -> Vec<(Window, i64)> {
        let all = copy_window_info(which | kCGWindowListExcludeDesktopElements, kCGNullWindowID);
        let Some(all) = all else { return Vec::new() };
        let describe = |item: *const std::ffi::c_void| {
            // SAFETY: the list holds dictionaries with strings for keys, and this retains one.
            let keys = unsafe { CFDictionary::wrap_under_get_rule(item.cast()) };
            self.describe(&keys, which == kCGWindowListOptionOnScreenOnly)
        };
        all.get_all_values().into_iter().filter_map(describe).collect()
    }

    fn with_application(
        &mut self,
        id: WindowId,
        act: impl Fn(&NSRunningApplication, &Window),
    ) -> Result<()> {
        let window = self.list()?.into_iter().find(|window| window.id == id);
        if let Some(window @ Window { process: Some(process), .. }) = window
            && let Some(application) =
                NSRunningApplication::runningApplicationWithProcessIdentifier(process as i32)
        {
            act(&application, &window);
        }
        Ok(())
    }
}

impl Windows for QuartzWindows {
    fn extent(&self) -> Extent {
        Extent::Framed
    }

    fn list(&mut self) -> Result<Vec<Window>> {
        let shown = self.query(kCGWindowListOptionOnScreenOnly);
        let mut windows = Vec::new();
        for (depth, (window, layer)) in shown.iter().enumerate() {
            // A dialog is a modal panel, or lies within a window of the same application.
            let owner = shown[depth + 1..].iter().rev().find(|(behind, _)| {
                behind.process == window.process
                    && (*layer == MODAL_LAYER || behind.client.encloses(window.client))
            });
            windows.push(Window { owner: owner.map(|(owner, _)| owner.id), ..window.clone() });
        }
        let hidden = self.query(kCGWindowListOptionAll).into_iter().map(|(window, _)| window);
        windows.extend(hidden.filter(|window| shown.iter().all(|(seen, _)| seen.id != window.id)));
        Ok(windows)
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        let shown = self.query(kCGWindowListOptionOnScreenOnly).into_iter();
        Ok(shown
            .map(|(window, _)| (window.id, window.client))
            .find(|(_, area)| area.contains(pixel)))
    }

    /// The front window. What `NSWorkspace` says goes stale in a program with no event loop.
    fn title(&mut self, id: WindowId) -> Result<String> {
        let one = copy_window_info(kCGWindowListOptionIncludingWindow, id.0 as u32);
        let title = |item: *const std::ffi::c_void| {
            // SAFETY: the list holds dictionaries with strings for keys, and this retains one.
            let keys =
                unsafe { CFDictionary::<CFString, CFType>::wrap_under_get_rule(item.cast()) };
            let name = keys.find(CFString::from_static_string("kCGWindowName"))?;
            Some(name.downcast::<CFString>()?.to_string())
        };
        Ok(one.and_then(|one| one.get_all_values().into_iter().find_map(title)).unwrap_or_default())
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        let mut shown = self.query(kCGWindowListOptionOnScreenOnly).into_iter();
        let front = shown.find(|&(_, layer)| matches!(layer, NORMAL_LAYER | MODAL_LAYER));
        Ok(front.map(|(window, _)| window.id))
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        self.with_application(id, |application, window| {
            application.unhide();
            let is_asked =
                application.activateWithOptions(NSApplicationActivationOptions::ActivateAllWindows);
            // Opening it again restores a minimised window, and is never declined.
            if let Some(bundle) = application.bundleIdentifier()
                && !(is_asked && window.visible)
            {
                let mut open = Command::new("open");
                let _ = open.args(["-b", &bundle.to_string()]).stderr(Stdio::null()).status();
            }
        })
    }

    fn close(&mut self, id: WindowId) -> Result<()> {
        self.with_application(id, |application, _| {
            application.terminate();
        })
    }
}
