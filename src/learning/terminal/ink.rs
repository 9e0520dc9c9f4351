//! What is drawn on a plain ground: its connected shapes, and the digits among them.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::thresholds::{
    BLOCK_FILL, DIGIT_PIXELS, LEAST_GROUND, MAX_DIGITS, MAX_SHAPES, SAME_GROUND, TILE,
};
use crate::classifier::{Symbol, SymbolChances};
use crate::frame::{Colour, Frame, Pixel, Rect, regions};
use crate::learning::appearance::LIKELY;

/// A picture, parted into one ground and the shapes on it.
pub(super) struct Ink<'a> {
    pub frame: &'a Frame,
    pub ground: Colour,
    /// Ink differs from the ground by more than this.
    levels: u8,
    pub shapes: Vec<Rect>,
}

/// The shapes that seem to be digits from 1 to 8.
pub(super) struct Digits {
    pub all: Vec<Rect>,
    /// Those that are no 1 and no 7. A slash or a bracket may pass for one of these two, but is taller.
    pub unmistakable: Vec<Rect>,
}

/// The side in pixels of the square that suits digits of this `height`.
pub(super) fn tile_side(height: f32) -> i32 {
    (TILE * height).round() as i32
}

/// The colours that may be the ground of a terminal, the commonest first.
pub(super) fn grounds(frame: &Frame) -> Vec<Colour> {
    let sample = frame.pixels().iter().copied().step_by((frame.pixels().len() / 4000) | 1);
    let counts = sample.clone().counts().into_iter();
    let by_count = counts.sorted_by_key(|&(colour, count)| (Reverse(count), colour.0));
    let mut found: Vec<Colour> = Vec::new();
    for (colour, _) in by_count.take(16) {
        let near = sample.clone().filter(|other| other.distance(colour) <= SAME_GROUND);
        if near.count() as f32 >= LEAST_GROUND * sample.len() as f32
            && found.iter().all(|other| other.distance(colour) > 2 * SAME_GROUND)
        {
            found.push(colour);
        }
    }
    found.truncate(2);
    found
}

impl<'a> Ink<'a> {
    pub(super) fn new(frame: &'a Frame, ground: Colour, levels: u8) -> Self {
        let is_ink = frame.pixels().iter().map(|it| it.distance(ground) > levels).collect_vec();
        let found = regions(&is_ink, frame.area(), |a, b| a == b).into_iter();
        Self {
            frame,
            ground,
            levels,
            shapes: found.filter(|it| it.value).map(|it| it.bounds).collect(),
        }
    }

    /// The share of `area` that is ink. What lies outside the picture is none.
    pub(super) fn share_in(&self, area: Rect) -> f32 {
        let pixels = iproduct!(area.x..area.right(), area.y..area.bottom());
        let colours = pixels.filter_map(|(x, y)| self.frame.get(x, y));
        let inked = colours.filter(|colour| colour.distance(self.ground) > self.levels);
        inked.count() as f32 / area.area().max(1) as f32
    }

    /// What lies in `bounds`, alone in the middle of a square that suits digits of this `height`.
    pub(super) fn tile(&self, bounds: Rect, height: f32) -> Frame {
        let side = tile_side(height);
        let mut tile = Frame::filled(Rect::new(0, 0, side, side), self.ground);
        if let Some(area) = bounds.grown(1).intersection(self.frame.area()) {
            let corner = Pixel { x: (side - area.width) / 2, y: (side - area.height) / 2 };
            tile.paste_at(&self.frame.cropped(area), corner);
        }
        tile
    }

    /// The digit that `bounds` seems to hold. A block would pass for a bold 1.
    pub(super) fn digit_in(&self, bounds: Rect) -> Option<u8> {
        if self.share_in(bounds) > BLOCK_FILL {
            return None;
        }
        let tile = self.tile(bounds, bounds.height as f32);
        match SymbolChances::new(&tile, tile.area().spans()).symbol(LIKELY)? {
            Symbol::Digit(digit) => Some(digit),
            _ => None,
        }
    }

    pub(super) fn digits(&self) -> Digits {
        let is_upright = |shape: &Rect| {
            DIGIT_PIXELS.contains(&shape.height)
                && (shape.height / 4..=shape.height).contains(&shape.width)
        };
        let mut verdicts = FxHashMap::default();
        let with_digit = |shape: Rect| {
            let key = (shape.width, self.frame.cropped(shape).pixels().to_vec());
            let has_time = verdicts.len() < MAX_SHAPES;
            let verdict =
                verdicts.entry(key).or_insert_with(|| has_time.then(|| self.digit_in(shape)));
            Some((shape, verdict.flatten().filter(|&digit| digit > 0)?))
        };
        // The newest board of a game is the lowest, so that is read while there is time.
        let upright = self.shapes.iter().copied().rev().filter(is_upright);
        let digits = upright.filter_map(with_digit).take(MAX_DIGITS).collect_vec();
        let others = digits.iter().filter(|(_, digit)| ![1, 7].contains(digit));
        let unmistakable = others.map(|&(shape, _)| shape).collect_vec();
        let heights = unmistakable.iter().map(|shape| shape.height).unique().collect_vec();
        let has_usual_height = |shape: &Rect| {
            heights.is_empty() || heights.iter().any(|it| it.abs_diff(shape.height) <= 1)
        };
        let all = digits.into_iter().map(|(shape, _)| shape).filter(has_usual_height).collect();
        Digits { all, unmistakable }
    }
}
