//! Tells what a click or a key changes in a game's window from what moves there all the time.

use std::collections::HashSet;
use std::time::Duration;

use super::surroundings::changed_blocks;
use crate::frame::{Frame, Rect};

/// A change of this many pixels has opened or closed something. A timer changes fewer.
const NOTABLE_PIXELS: usize = 8000;
/// An animation has ended once it has kept still for this long.
const REST: Duration = Duration::from_millis(400);
/// What still moves after this long with no rest is an animation, and not a message that slides in.
const LONGEST_TRANSITION: Duration = Duration::from_millis(1200);

/// The corners of the blocks of a window that move by themselves, as an animated logo does.
#[derive(Default)]
pub(crate) struct AnimatedBlocks(HashSet<(i32, i32)>);

impl AnimatedBlocks {
    fn contains(&self, block: &Rect) -> bool {
        self.0.contains(&(block.x, block.y))
    }
}

/// Compares each frame of a window with the last one that was notably different.
pub(crate) struct WindowChanges {
    last_notable: Frame,
    previous: Frame,
    /// The first and the last notable change of a run that has had no rest.
    run: Option<(Duration, Duration)>,
    /// When an animated block last changed.
    animated_at: Duration,
}

impl WindowChanges {
    pub(crate) fn since(frame: Frame, now: Duration) -> Self {
        Self { last_notable: frame.clone(), previous: frame, run: None, animated_at: now }
    }

    /// Whether `frame` has a notable change outside the `animated` blocks, which it keeps up to date.
    pub(crate) fn is_notable(
        &mut self,
        frame: Frame,
        now: Duration,
        animated: &mut AnimatedBlocks,
    ) -> bool {
        let (moving, was_animated) = (changed_blocks(&self.previous, &frame), animated.0.len());
        self.previous = frame;
        if moving.iter().any(|block| animated.contains(block)) {
            self.animated_at = now;
        } else if now > self.animated_at + REST {
            animated.0.clear();
        }
        self.run.take_if(|(_, last)| now > *last + REST);
        if self.run.is_some_and(|(first, _)| now > first + LONGEST_TRANSITION) {
            animated.0.extend(moving.iter().map(|block| (block.x, block.y)));
            self.animated_at = now;
        }
        if moving.is_empty() && animated.0.len() == was_animated {
            return false;
        }
        let changed = changed_blocks(&self.last_notable, &self.previous).into_iter();
        let pixels: usize = changed.filter(|block| !animated.contains(block)).map(Rect::area).sum();
        if pixels > NOTABLE_PIXELS {
            self.last_notable.clone_from(&self.previous);
            self.run = Some((self.run.map_or(now, |(first, _)| first), now));
        }
        pixels > NOTABLE_PIXELS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Colour;

    /// The tenths of a second at which a change is notable. A logo blinks until `logo_until`, and
    /// `message` appears at 30.
    fn notable_tenths(logo_until: u64, message: Rect) -> Vec<u64> {
        let frame = |tenth: u64| {
            let mut frame = Frame::filled(Rect::new(0, 0, 320, 160), Colour::BLACK);
            let is_lit = tenth < logo_until && tenth % 2 == 1;
            frame.fill(Rect::new(0, 0, 128, 128), Colour(if is_lit { 0x00FF_0000 } else { 0 }));
            if tenth >= 30 {
                frame.fill(message, Colour(0x00FF_FFFF));
            }
            frame
        };
        let mut changes = WindowChanges::since(frame(0), Duration::ZERO);
        let mut animated = AnimatedBlocks::default();
        let is_notable = |&tenth: &u64| {
            changes.is_notable(frame(tenth), Duration::from_millis(100 * tenth), &mut animated)
        };
        (1..40).filter(is_notable).filter(|&tenth| tenth > 20).collect()
    }

    #[test]
    fn a_message_is_noticed_beside_an_animation_and_in_the_place_of_one_that_has_ended() {
        assert_eq!(notable_tenths(40, Rect::new(160, 0, 128, 128)), [30]);
        assert_eq!(notable_tenths(30, Rect::new(0, 0, 128, 128)), [35]);
    }
}
