//! Windows on macOS. A window's class is its application's name, and it is raised with the
//! application.

use std::process::{Command, Stdio};

use core_foundation::base::{CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    CGWindowListOption, copy_window_info, kCGNullWindowID, kCGWindowListExcludeDesktopElements,
    kCGWindowListOptionAll, kCGWindowListOptionIncludingWindow, kCGWindowListOptionOnScreenOnly,
};
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSApplicationActivationOptions, NSRunningApplication, NSWindow};
use objc2_foundation::NSPoint;

use crate::desktop::window_stack::WindowStack;
use crate::desktop::{Extent, Window, WindowId, Windows};
use crate::error::Result;
use crate::frame::{Monitor, Pixel, PointerArea, Rect};

pub(super) struct QuartzWindows {
    pub monitors: Vec<Monitor>,
}

impl QuartzWindows {
    /// With its layer. `None` for a window that is wholly clear.
    fn describe(
        &self,
        keys: &CFDictionary<CFString, CFType>,
        visible: bool,
    ) -> Option<(Window, i64)> {
        let value = |key: &'static str| keys.find(CFString::from_static_string(key));
        let number = |key| value(key)?.downcast::<CFNumber>();
        let layer = number("kCGWindowLayer")?.to_i64()?;
        let is_drawn = number("kCGWindowAlpha")?.to_f64()? > 0.0;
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
        is_drawn.then_some((window, layer))
    }

    /// Those on the screen come from front to back.
    fn query(&self, which: CGWindowListOption) -> WindowStack<'_> {
        let describe = |item: *const std::ffi::c_void| {
            // SAFETY: the list holds dictionaries with strings for keys, and this retains one.
            let keys = unsafe { CFDictionary::wrap_under_get_rule(item.cast()) };
            self.describe(&keys, which == kCGWindowListOptionOnScreenOnly)
        };
        // No event loop frees what the system leaves behind on this thread.
        let layered = autoreleasepool(|_| {
            let all =
                copy_window_info(which | kCGWindowListExcludeDesktopElements, kCGNullWindowID)?;
            Some(all.get_all_values().into_iter().filter_map(describe).collect())
        });
        WindowStack { layered: layered.unwrap_or_default(), monitors: &self.monitors }
    }

    fn shown(&self) -> WindowStack<'_> {
        self.query(kCGWindowListOptionOnScreenOnly)
    }

    /// The window that a click would go to. Only the main thread may ask, and another must not wait
    /// for it, since that thread may be waiting in turn.
    fn hit_test(&self, pixel: Pixel) -> Option<WindowId> {
        let main_thread = MainThreadMarker::new()?;
        let point = self.monitors.iter().find_map(|monitor| monitor.to_pointer(pixel))?;
        // AppKit counts upwards from the bottom of the main display.
        let up = CGDisplay::main().bounds().size.height - f64::from(point.y);
        let place = NSPoint::new(point.x.into(), up);
        let number = autoreleasepool(|_| {
            NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(place, 0, main_thread)
        });
        Some(WindowId(number as u64))
    }

    fn with_application(
        &mut self,
        id: WindowId,
        act: impl Fn(&NSRunningApplication, &Window, &WindowStack),
    ) -> Result<()> {
        let window = self.list()?.into_iter().find(|window| window.id == id);
        autoreleasepool(|_| {
            if let Some(window @ Window { process: Some(process), .. }) = window
                && let Some(application) =
                    NSRunningApplication::runningApplicationWithProcessIdentifier(process as i32)
            {
                act(&application, &window, &self.shown());
            }
        });
        Ok(())
    }
}

impl Windows for QuartzWindows {
    fn extent(&self) -> Extent {
        Extent::Framed
    }

    fn list(&mut self) -> Result<Vec<Window>> {
        let (shown, all) = (self.shown(), self.query(kCGWindowListOptionAll).with_owners());
        let is_hidden =
            |window: &Window| shown.layered.iter().all(|(seen, _)| seen.id != window.id);
        Ok(shown.with_owners().into_iter().chain(all.into_iter().filter(is_hidden)).collect())
    }

    fn top_at(&mut self, pixel: Pixel) -> Result<Option<(WindowId, Rect)>> {
        Ok(self
            .shown()
            .top_at(pixel, self.hit_test(pixel))
            .map(|window| (window.id, window.client)))
    }

    fn title(&mut self, id: WindowId) -> Result<String> {
        let one =
            autoreleasepool(|_| copy_window_info(kCGWindowListOptionIncludingWindow, id.0 as u32));
        let title = |item: *const std::ffi::c_void| {
            // SAFETY: the list holds dictionaries with strings for keys, and this retains one.
            let keys =
                unsafe { CFDictionary::<CFString, CFType>::wrap_under_get_rule(item.cast()) };
            let name = keys.find(CFString::from_static_string("kCGWindowName"))?;
            Some(name.downcast::<CFString>()?.to_string())
        };
        Ok(one.and_then(|one| one.get_all_values().into_iter().find_map(title)).unwrap_or_default())
    }

    /// The front window. What `NSWorkspace` says goes stale in a program with no event loop.
    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(self.shown().focused().map(|window| window.id))
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        self.with_application(id, |application, window, shown| {
            application.unhide();
            application.activateWithOptions(NSApplicationActivationOptions::ActivateAllWindows);
            if let Some(bundle) = application.bundleIdentifier()
                && shown.needs_opening(window)
            {
                let mut open = Command::new("open");
                let _ = open.args(["-b", &bundle.to_string()]).stderr(Stdio::null()).status();
            }
        })
    }

    fn close(&mut self, id: WindowId) -> Result<()> {
        self.with_application(id, |application, _, _| {
            application.terminate();
        })
    }
}
