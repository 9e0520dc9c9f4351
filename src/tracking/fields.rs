//! Finds the empty text fields of a form, and the caption of each.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::surroundings::Label;
use crate::frame::{Colour, Frame, Rect, regions};

/// The height of a field inside its border, in pixels.
const HEIGHTS: RangeInclusive<i32> = 12..=80;
/// A caption stands within this many pixels to the left of its field.
const CAPTION_REACH: i32 = 300;
/// Or else within this many of the field's heights above it.
const CAPTION_RISE: i32 = 3;
/// A field's border may differ from the ground by as little as this (0 to 255), and a gradient's
/// neighbouring pixels differ by less.
const BORDER_LEVELS: u8 = 6;
/// A placeholder differs from its ground by at most this (0 to 255). The label of a button is bolder.
const PLACEHOLDER_LEVELS: u8 = 170;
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

/// Whether `label` is faint and stands at the left end of `field`, unlike the label of a button. One
/// with a digit is a value or a counter.
fn is_placeholder(frame: &Frame, field: Rect, ground: Colour, label: &Label) -> bool {
    let text = frame.cropped(label.bounds);
    2 * (label.bounds.x - field.x) < field.right() - label.bounds.right()
        && !label.text.contains(char::is_numeric)
        && text.pixels().iter().all(|pixel| pixel.distance(ground) <= PLACEHOLDER_LEVELS)
}

/// The nearest label in the row of `field` and to its left, or else one above it with none of the
/// `boxes` between them.
fn caption_of<'a>(field: Rect, labels: &'a [Label], boxes: &[Rect]) -> Option<&'a Label> {
    let named = labels.iter().filter(|label| label.text.contains(char::is_alphabetic));
    let is_before = |label: &&Label| {
        let Rect { y, height, .. } = label.bounds;
        (-2..CAPTION_REACH).contains(&(field.x - label.bounds.right()))
            && y < field.bottom()
            && field.y < y + height
    };
    let is_above = |label: &&Label| {
        let is_between = |other: &Rect| {
            label.bounds.bottom() <= other.y
                && other.bottom() <= field.y
                && other.x < field.right()
                && field.x < other.right()
        };
        (-2..CAPTION_RISE * field.height).contains(&(field.y - label.bounds.bottom()))
            && !boxes.iter().any(is_between)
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
        // A square is a checkbox or a cell. A field for two digits is not much wider.
        HEIGHTS.contains(&height)
            && width * 4 >= height * 5
            && region.pixels * 3 > region.bounds.area() * 2
    });
    let boxes = boxes.collect_vec();
    let outlines = boxes.iter().map(|region| region.bounds).collect_vec();
    boxes
        .into_iter()
        .filter_map(|region| {
            let bounds = region.bounds;
            // Its corners may be round.
            let caption = if is_blank(frame, bounds.grown(-bounds.height / 5), region.value) {
                caption_of(bounds, labels, &outlines)
            } else {
                let inside = labels.iter().filter(|label| bounds.grown(2).encloses(label.bounds));
                let only = inside.exactly_one().ok();
                only.filter(|label| is_placeholder(frame, bounds, region.value, label))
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

    const GREY: Colour = Colour(0x0076_7676);

    fn draw_box(frame: &mut Frame, inside: Rect) -> Rect {
        frame.fill(inside.grown(1), GREY);
        frame.fill(inside, Colour(0x00FF_FFFF));
        inside
    }

    #[test]
    fn a_button_an_entry_of_a_list_a_counter_and_a_checkbox_are_no_fields() {
        let mut frame = Frame::filled(Rect::new(0, 0, 320, 220), Colour(0x00FF_FFFF));
        for (y, width, text, ink) in [
            (10, 200, "Change size", GREY),
            (60, 110, "Change size", Colour::BLACK),
            (110, 90, "Mines: 10", GREY),
        ] {
            let inside = draw_box(&mut frame, Rect::new(20, y, 200, 28));
            write_in(&mut frame, Rect { width, ..inside }, text, ink);
        }
        write_in(&mut frame, Rect::new(20, 170, 110, 24), "Show mines", Colour::BLACK);
        draw_box(&mut frame, Rect::new(140, 174, 16, 16));
        let labels = labels_in(&frame, frame.area(), None);
        assert_eq!(labels.iter().filter(|label| label.text.len() > 5).count(), 4);
        let found = empty_fields(&frame, &labels);
        assert!(found.is_empty(), "{found:?}");
    }

    #[test]
    fn a_caption_may_stand_well_above_its_field_but_not_above_another() {
        let captioned = |tops: &[i32]| {
            let mut frame = Frame::filled(Rect::new(0, 0, 200, 160), Colour(0x00FF_FFFF));
            write_in(&mut frame, Rect::new(20, 10, 90, 24), "Mines", Colour::BLACK);
            for &top in tops {
                draw_box(&mut frame, Rect::new(20, top, 100, 20));
            }
            let labels = labels_in(&frame, frame.area(), None);
            empty_fields(&frame, &labels).iter().map(|field| field.bounds.y).collect_vec()
        };
        assert_eq!([&[66][..], &[36, 66]].map(captioned), [[66], [36]]);
    }

    #[test]
    fn a_field_has_its_caption_before_it_above_it_or_in_it_and_a_filled_one_is_left_alone() {
        let mut frame = Frame::filled(Rect::new(0, 0, 520, 220), Colour(0x00FF_FFFF));
        let fields = [(100, 10), (400, 10), (20, 110), (20, 170)]
            .map(|(x, y)| draw_box(&mut frame, Rect::new(x, y, 100, 28)));
        for (x, y, text) in
            [(0, 12, "Rows"), (100, 12, "10"), (300, 12, "Columns"), (10, 82, "Mines")]
        {
            write_in(&mut frame, Rect::new(x, y, 90, 24), text, Colour::BLACK);
        }
        write_in(&mut frame, Rect::new(20, 172, 44, 24), "Size", GREY);
        let cursor = Rect::new(fields[2].x + 8, fields[2].y + 4, 1, 20);
        frame.fill(cursor, Colour::BLACK);
        let labels = labels_in(&frame, frame.area(), None);
        let found = empty_fields(&frame, &labels).into_iter();
        let found = found.map(|field| (field.bounds, field.caption.text.as_str())).collect_vec();
        assert_eq!(found, [(fields[1], "columns"), (fields[2], "mines"), (fields[3], "size")]);
    }
}
