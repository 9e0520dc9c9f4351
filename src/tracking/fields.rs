//! Finds the empty text fields of a form, and the caption of each.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::surroundings::Label;
use crate::frame::{Colour, Frame, Rect, regions};

/// The height of a field inside its border, in pixels.
const HEIGHTS: RangeInclusive<i32> = 12..=80;
/// A caption stands within this many pixels to the left of its field.
const CAPTION_REACH: i32 = 300;
/// A field's border may differ from the ground by as little as this (0 to 255), and a gradient's
/// neighbouring pixels differ by less.
const BORDER_LEVELS: u8 = 6;
/// The text cursor is at most this many pixels wide.
const CURSOR_WIDTH: usize = 2;

/// A field with nothing typed into it.
#[derive(Debug)]
pub(crate) struct EmptyField<'a> {
    pub bounds: Rect,
    /// The text that stands in it until something is typed, or else the text before or above it.
    pub caption: &'a Label,
}

/// Whether `inside` shows nothing on its `ground` but a text cursor.
fn is_blank(frame: &Frame, inside: Rect, ground: Colour) -> bool {
    let is_ink = |x, y| frame.get(x, y).is_some_and(|at| at.distance(ground) > BORDER_LEVELS);
    let has_ink = |&x: &i32| (inside.y..inside.bottom()).any(|y| is_ink(x, y));
    (inside.x..inside.right()).filter(has_ink).count() <= CURSOR_WIDTH
}

/// The nearest label in the row of `field` and to its left, or else one right above it.
fn caption_of(field: Rect, labels: &[Label]) -> Option<&Label> {
    let named = labels.iter().filter(|label| label.text.contains(char::is_alphabetic));
    let is_before = |label: &&Label| {
        let Rect { y, height, .. } = label.bounds;
        (-2..CAPTION_REACH).contains(&(field.x - label.bounds.right()))
            && y < field.bottom()
            && field.y < y + height
    };
    let is_above = |label: &&Label| {
        (-2..field.height).contains(&(field.y - label.bounds.bottom()))
            && label.bounds.x < field.right()
            && field.x < label.bounds.right()
    };
    // Of a caption on two lines, the second has the noun.
    let before = named.clone().filter(is_before);
    before
        .max_by_key(|label| (label.bounds.right() / field.height, label.bounds.y))
        .or_else(|| named.filter(is_above).max_by_key(|label| label.bounds.y))
}

/// The empty fields in `frame`, whose text is `labels`.
pub(crate) fn empty_fields<'a>(frame: &Frame, labels: &'a [Label]) -> Vec<EmptyField<'a>> {
    let joins = |a: Colour, b: Colour| a.distance(b) < BORDER_LEVELS;
    let boxes = regions(frame.pixels(), frame.area(), joins).into_iter().filter(|region| {
        let Rect { width, height, .. } = region.bounds;
        HEIGHTS.contains(&height) && width >= height && region.pixels * 3 > region.bounds.area() * 2
    });
    boxes
        .filter_map(|region| {
            let bounds = region.bounds;
            // Its corners may be round.
            let caption = if is_blank(frame, bounds.grown(-bounds.height / 5), region.value) {
                caption_of(bounds, labels)
            } else {
                let inside = labels.iter().filter(|label| bounds.grown(2).encloses(label.bounds));
                let placeholder = inside.exactly_one().ok();
                placeholder.filter(|label| label.text.starts_with(char::is_alphabetic))
            };
            Some(EmptyField { bounds, caption: caption? })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::write_in;
    use crate::tracking::surroundings::labels_in;

    #[test]
    fn a_field_has_its_caption_before_it_above_it_or_in_it_and_a_filled_one_is_left_alone() {
        let mut frame = Frame::filled(Rect::new(0, 0, 520, 220), Colour(0x00FF_FFFF));
        let fields = [(100, 10), (400, 10), (20, 110), (20, 170)].map(|(x, y)| {
            let field = Rect::new(x, y, 100, 28);
            frame.fill(field.grown(1), Colour(0x0076_7676));
            frame.fill(field, Colour(0x00FF_FFFF));
            field
        });
        for (x, y, text) in [
            (0, 12, "Rows"),
            (100, 12, "10"),
            (300, 12, "Columns"),
            (10, 82, "Mines"),
            (20, 172, "Size"),
        ] {
            write_in(&mut frame, Rect::new(x, y, 90, 24), text, Colour::BLACK);
        }
        let cursor = Rect::new(fields[2].x + 8, fields[2].y + 4, 1, 20);
        frame.fill(cursor, Colour::BLACK);
        let labels = labels_in(&frame, frame.area(), None);
        let found = empty_fields(&frame, &labels).into_iter();
        let found = found.map(|field| (field.bounds, field.caption.text.as_str())).collect_vec();
        assert_eq!(found, [(fields[1], "columns"), (fields[2], "mines"), (fields[3], "size")]);
    }
}
