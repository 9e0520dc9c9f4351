//! Sees a board through an animation that never ends, such as a light that runs over its cells.

use std::time::Duration;

use itertools::izip;

use crate::bot::Devices;
use crate::error::Result;
use crate::frame::{Frame, Rect};

/// A board whose unread cells have changed for this long with no pause is taken to be animated. The
/// animation of an opening is over sooner.
pub(super) const ENDLESS: Duration = Duration::from_millis(900);
const PAUSE: Duration = Duration::from_millis(150);
/// The time between the three captures. What moves must have left its cell by the next one.
const SPACING: Duration = Duration::from_millis(70);
/// A drawing that covers more than one pixel in this many is an overlay, and must be seen.
const LARGEST_DRAWING: usize = 16;

/// Notices that a board does not come to rest, and then captures it without what moves over it.
#[derive(Default)]
pub(super) struct AnimationFilter {
    /// The first and the last change of a run that has had no pause.
    changes: Option<(Duration, Duration)>,
}

/// Each pixel as at least two of `frames` have it, and else as the last has it.
fn by_majority([first, second, last]: [Frame; 3]) -> Frame {
    let votes = izip!(first.pixels(), second.pixels(), last.pixels());
    let pixels: Vec<_> = votes.map(|(&a, &b, &c)| if a == b { a } else { c }).collect();
    let outvoted = pixels.iter().zip(last.pixels()).filter(|(a, b)| a != b).count();
    if outvoted * LARGEST_DRAWING > pixels.len() {
        last
    } else {
        Frame::from_pixels(last.area(), pixels)
    }
}

impl AnimationFilter {
    fn is_on(&self) -> bool {
        self.changes.is_some_and(|(first, last)| last.saturating_sub(first) > ENDLESS)
    }

    /// Notes whether cells that cannot be read have changed since the look before.
    pub(super) fn note_look(&mut self, has_changed: bool, now: Duration) {
        if has_changed {
            self.changes = Some((self.changes.map_or(now, |(first, _)| first), now));
        } else if !self.is_on() {
            self.changes.take_if(|(_, last)| now.saturating_sub(*last) > PAUSE);
        }
    }

    /// The changes so far have been those of the game, since they led to a sound board.
    pub(super) fn note_believed(&mut self) {
        if !self.is_on() {
            self.changes = None;
        }
    }

    pub(super) fn capture(&mut self, devices: &mut Devices, area: Rect) -> Result<Frame> {
        let first = devices.screen.capture(area)?;
        if !self.is_on() {
            return Ok(first);
        }
        let mut later = || devices.pause(SPACING).and_then(|()| devices.screen.capture(area));
        let frames = [first, later()?, later()?];
        if frames[0] == frames[1] && frames[1] == frames[2] {
            self.changes = None;
        }
        Ok(by_majority(frames))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Colour;

    #[test]
    fn a_moving_spot_is_left_out_and_an_overlay_that_has_just_come_is_not() {
        let plain = Frame::filled(Rect::new(0, 0, 100, 10), Colour::BLACK);
        let with = |x, width| {
            let mut frame = plain.clone();
            frame.fill(Rect::new(x, 0, width, 10), Colour(0x00FF_8000));
            frame
        };
        assert!(by_majority([with(0, 5), with(10, 5), with(20, 5)]) == plain);
        assert!(by_majority([with(0, 5), with(10, 5), with(20, 50)]) == with(20, 50));
    }
}
