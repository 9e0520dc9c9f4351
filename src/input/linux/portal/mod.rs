//! The mouse and keyboard on GNOME and KDE, through the RemoteDesktop portal.
//!
//! A button's event carries no place there, and the desktop reports the pointer some frames late.
//! So clicks run ahead of the reports, but not by much, and none is sent once a report has shown
//! the user's hand. Nothing here ever sends a click twice.

mod aim;
mod reports;

use std::time::{Duration, Instant};

use super::button_code;
use crate::capture::PointerFeed;
use crate::desktop::portal::{InputEvent, RemoteInput, SharedMonitor};
use crate::error::{Error, Result};
use crate::frame::{Monitor, PointerPoint};
use crate::input::keys::Key;
use crate::input::{Button, KeyStroke, Mouse, hold_and_release, mouse_was_moved};
use aim::{Target, Units};
use reports::PointerReports;

/// How far the moves may run ahead of the reports. More lets a hand go unnoticed for longer, and
/// less makes the clicks wait for a desktop that is slow to paint.
const MOST_LEAD: Duration = Duration::from_millis(200);
/// How long the desktop gets to report a move.
const REPORT_PATIENCE: Duration = Duration::from_secs(5);
/// How long the pointer gets to arrive while the user is still moving it.
const HAND_PATIENCE: Duration = Duration::from_millis(500);
const REPORT_POLL: Duration = Duration::from_millis(10);
/// The desktop makes its virtual pointer at the first move, and a window misses the clicks that
/// come before it has taken that on.
const PLUG_IN_TIME: Duration = Duration::from_millis(300);

pub(crate) struct PortalMouse {
    input: RemoteInput,
    feed: PointerFeed,
    targets: Vec<Target>,
    /// Known after the first move on a monitor whose pixels are not its points.
    units: Option<Units>,
    reports: PointerReports,
    first_move_at: Option<Instant>,
}

fn keysym(key: Key) -> u32 {
    match key {
        Key::Shift => 0xFFE1,
        Key::Control => 0xFFE3,
        Key::Alt => 0xFFE9,
        Key::Meta => 0xFFEB,
        Key::Escape => 0xFF1B,
        Key::Tab => 0xFF09,
        Key::Return => 0xFF0D,
        Key::Space => 0x20,
        Key::Function(number) => 0xFFBD + u32::from(number),
        Key::Character(character) => character.into(),
    }
}

impl PortalMouse {
    /// `shared` and `monitors` are the same monitors, as the portal and the screen know them.
    pub(crate) fn new(
        input: RemoteInput,
        feed: PointerFeed,
        shared: &[SharedMonitor],
        monitors: &[Monitor],
    ) -> Self {
        let targets = shared.iter().zip(monitors);
        let targets: Vec<_> =
            targets.map(|(shared, &monitor)| Target { node: shared.node, monitor }).collect();
        // A pointer that is on no shared monitor has no place until it comes onto one.
        let corner = monitors[0].points.0.corner();
        let reports = PointerReports::new(PointerPoint { x: corner.x, y: corner.y });
        Self { input, feed, targets, units: None, reports, first_move_at: None }
    }

    fn take_reports(&mut self, patience: Duration) -> Result<()> {
        for (monitor, pixel) in self.feed.take(patience) {
            self.targets[monitor].point_of(pixel).into_iter().for_each(|at| self.reports.note(at));
        }
        self.input.share().check_open()
    }

    /// Takes reports until `found` gives something.
    fn wait_for<T>(&mut self, found: impl Fn(&PointerReports) -> Option<T>) -> Result<T> {
        let (start, mut strays) = (Instant::now(), self.reports.strays());
        loop {
            if let Some(found) = found(&self.reports) {
                return Ok(found);
            }
            // One late report may be the user's last, but a hand that is still moving gives more.
            if start.elapsed() < HAND_PATIENCE {
                strays = self.reports.strays();
            } else if self.reports.strays() > strays + 1 {
                return Err(mouse_was_moved());
            }
            if start.elapsed() > REPORT_PATIENCE {
                let error =
                    Error::desktop("the desktop does not report the pointer where it was sent")
                        .with_help("keep your hand off the mouse, or add --nested and --launch");
                return Err(self.input.share().explain(error));
            }
            self.take_reports(REPORT_POLL)?;
        }
    }

    /// GNOME takes places in pixels and KDE in points, and neither says so. One move tells.
    fn units_for(&mut self, target: Target) -> Result<Units> {
        if let Some(units) = self.units.or(target.is_unscaled().then_some(Units::Points)) {
            return Ok(units);
        }
        let trial = target.trial_away_from(self.reports.latest());
        self.input.send(trial.event)?;
        let units = self.wait_for(|reports| trial.units_if_at(reports.latest()))?;
        tracing::debug!("the portal takes places in {units:?}");
        Ok(*self.units.insert(units))
    }
}

impl Mouse for PortalMouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        let target = self.targets.iter().find(|target| target.contains(point));
        let &target = target.ok_or_else(|| Error::desktop("that place is on no shared monitor"))?;
        if !self.reports.is_with_user() {
            self.wait_for(|reports| {
                (reports.is_with_user() || reports.lead(Instant::now()) < MOST_LEAD).then_some(())
            })?;
            if self.reports.is_with_user() {
                return Err(mouse_was_moved());
            }
        }
        let units = self.units_for(target)?;
        // The place of a trial move passes for the user's.
        let is_taking_over = self.reports.is_with_user();
        for (event, place) in target.moves_to(point, units) {
            self.reports.expect(place, Instant::now());
            self.input.send(event)?;
        }
        let first_move_at = *self.first_move_at.get_or_insert_with(Instant::now);
        if is_taking_over {
            // Late reports of the user's last moves are no reason to stop.
            self.wait_for(|reports| reports.has_arrived().then_some(()))?;
            self.reports.take_back();
        }
        std::thread::sleep(PLUG_IN_TIME.saturating_sub(first_move_at.elapsed()));
        Ok(())
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        self.take_reports(Duration::ZERO)?;
        if self.reports.is_with_user() {
            return Err(mouse_was_moved());
        }
        hold_and_release(buttons, hold, |button, is_press| {
            self.input.send(InputEvent::Button(button_code(button), is_press))
        })
    }

    /// Where the bot has sent the pointer, unless a report has shown the user's hand since.
    fn position(&mut self) -> Result<Option<PointerPoint>> {
        self.take_reports(Duration::ZERO)?;
        Ok(Some(self.reports.position()))
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        hold_and_release(&stroke.0, hold, |key, is_press| {
            self.input.send(InputEvent::Key(keysym(key), is_press))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_keysyms_of_x11() {
        let code = |name| keysym(KeyStroke::named(name).0[0]);
        assert_eq!(["n", "0", "F2", "F12"].map(code), [0x6E, 0x30, 0xFFBF, 0xFFC9]);
    }
}
