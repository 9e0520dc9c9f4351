//! The mouse and keyboard on macOS.
//!
//! The mouse events are our own. enigo counts quick clicks as double clicks wherever they land,
//! and sleeps 20 ms for each event as it is dropped.

use std::time::Duration;

use core_graphics::event::{
    CGEvent, CGEventFlags, CGEventTapLocation, CGEventType, CGKeyCode, CGMouseButton, EventField,
    KeyCode,
};
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::CGPoint;
use enigo::{Enigo, Keyboard as _};

use super::through_enigo::{self, direction, enigo_key, refused};
use super::{Button, KeyStroke, Mouse, StopSwitch, hold_and_release, polled_escape};
use crate::desktop::DesktopKind;
use crate::error::Result;
use crate::frame::{Monitor, PointerPoint};

/// Events that are still on their way when their sender ends are dropped.
const LAST_DELIVERY: Duration = Duration::from_millis(40);

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceKeyState(state: CGEventSourceStateID, key: CGKeyCode) -> bool;
    safe fn CGEventSourceButtonState(state: CGEventSourceStateID, button: CGMouseButton) -> bool;
}

struct QuartzMouse {
    source: CGEventSource,
    aim: CGPoint,
    keyboard: Enigo,
    stop: StopSwitch,
}

pub(crate) fn desktop_mouse(
    _: DesktopKind,
    _: &[Monitor],
    stop: StopSwitch,
) -> Result<Box<dyn Mouse>> {
    let source = CGEventSource::new(CGEventSourceStateID::Private);
    let source = source.map_err(|()| refused("there is no source of events"))?;
    let (aim, keyboard) = (CGPoint::default(), through_enigo::open()?);
    Ok(Box::new(QuartzMouse { source, aim, keyboard, stop }))
}

/// Makes Esc throw the switch wherever the focus is. Returns whether this desktop allows that.
pub(crate) fn watch_escape(_: DesktopKind, stop: StopSwitch) -> bool {
    polled_escape::watch(stop, || {
        CGEventSourceKeyState(CGEventSourceStateID::CombinedSessionState, KeyCode::ESCAPE)
    });
    true
}

impl QuartzMouse {
    fn post(&self, kind: CGEventType, button: CGMouseButton, clicks: i64) -> Result<()> {
        let event = CGEvent::new_mouse_event(self.source.clone(), kind, self.aim, button);
        let event = event.map_err(|()| refused("an event cannot be made"))?;
        event.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, clicks);
        // With Control held, a left click would be a right one.
        event.set_flags(CGEventFlags::CGEventFlagNonCoalesced);
        event.post(CGEventTapLocation::HID);
        Ok(())
    }
}

impl Mouse for QuartzMouse {
    /// The pointer follows a little later, which `Devices` waits for.
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.aim = CGPoint::new(point.x.into(), point.y.into());
        self.post(CGEventType::MouseMoved, CGMouseButton::Left, 0)
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        use CGEventType as Kind;
        hold_and_release(buttons, hold, |button, is_press| {
            let (button, down, up) = match button {
                Button::Left => (CGMouseButton::Left, Kind::LeftMouseDown, Kind::LeftMouseUp),
                Button::Right => (CGMouseButton::Right, Kind::RightMouseDown, Kind::RightMouseUp),
                Button::Middle => (CGMouseButton::Center, Kind::OtherMouseDown, Kind::OtherMouseUp),
            };
            self.post(if is_press { down } else { up }, button, 1)
        })
    }

    fn is_pressed(&mut self) -> Result<bool> {
        Ok(CGEventSourceButtonState(
            CGEventSourceStateID::CombinedSessionState,
            CGMouseButton::Left,
        ))
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        let event = CGEvent::new(self.source.clone());
        let CGPoint { x, y } = event.map_err(|()| refused("an event cannot be made"))?.location();
        Ok(Some(PointerPoint { x: x.floor() as i32, y: y.floor() as i32 }))
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        // Only the main thread may ask for the keyboard's layout.
        let codes: Result<Vec<CGKeyCode>, ()> = dispatch2::run_on_main(|_| {
            stroke.0.iter().map(|&key| enigo_key(key).try_into()).collect()
        });
        let codes = codes.map_err(|()| refused(format!("the keyboard has no {stroke}")))?;
        self.stop.expect(stroke);
        hold_and_release(&codes, hold, |code, is_press| {
            self.keyboard.raw(code, direction(is_press)).map_err(refused)
        })
    }
}

impl Drop for QuartzMouse {
    fn drop(&mut self) {
        std::thread::sleep(LAST_DELIVERY);
    }
}
