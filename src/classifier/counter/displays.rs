//! Finds and reads the seven-segment displays of any skin, by the geometry of their segments.
//!
//! The text network often loses such digits, since their segments stand apart and the unlit ones
//! glow. Here a display is read only if each of its segments is wholly lit or wholly dark, which is
//! not so for the letters and most digits of a font.

use std::ops::{Range, RangeInclusive};

use itertools::{Itertools, iproduct};

use crate::classifier::TextLine;
use crate::frame::{Colour, DIGIT_SEGMENTS, Frame, Rect, regions};

/// Neighbouring pixels within these levels are of one panel.
const SAME_GROUND: u8 = 8;
/// The heights of a panel, in pixels. Lower digits have no room for their holes.
const PANEL_HEIGHTS: RangeInclusive<i32> = 12..=160;
/// A lit segment differs from its panel by this many levels at least.
const DIMMEST: u8 = 60;
/// The shares of the brightest pixel above which one counts as lit. Unlit segments glow with up to
/// 0.6 of that, and thin lit ones are blurred down to half.
const LIT_FROM: [f32; 3] = [0.7, 0.58, 0.45];
/// In heights, the widths of a 1 and of any other digit.
const WIDTH_OF_ONE: RangeInclusive<f32> = 0.0..=0.24;
const WIDTH_OF_OTHERS: RangeInclusive<f32> = 0.33..=0.85;
/// A longer row of strokes is no counter.
const MOST_STROKES: usize = 12;

/// A part of a digit's outline, as shares of its width and of its height.
type Zone = [Range<f32>; 2];

/// Where each segment must show, in the order of [`DIGIT_SEGMENTS`], and the direction that it runs in.
const SEGMENTS: [(Zone, usize); 7] = [
    ([0.4..0.6, 0.0..0.16], 0),
    ([0.72..1.0, 0.22..0.36], 1),
    ([0.72..1.0, 0.64..0.78], 1),
    ([0.4..0.6, 0.84..1.0], 0),
    ([0.0..0.28, 0.64..0.78], 1),
    ([0.0..0.28, 0.22..0.36], 1),
    ([0.4..0.6, 0.42..0.58], 0),
];
/// The two holes of an 8, which every digit leaves dark.
const HOLES: [Zone; 2] = [[0.45..0.55, 0.25..0.33], [0.45..0.55, 0.67..0.75]];

/// The pixels of a panel that are taken for lit.
struct Lamps<'a> {
    frame: &'a Frame,
    ground: Colour,
    /// In levels from the ground.
    least: u8,
}

impl Lamps<'_> {
    fn is_lit(&self, x: i32, y: i32) -> bool {
        self.frame.get(x, y).is_some_and(|colour| colour.distance(self.ground) >= self.least)
    }

    /// The outlines of the lit parts of `area` that dark columns keep apart, from the left.
    fn strokes(&self, area: Rect) -> Vec<Rect> {
        let column = |x: i32| {
            let lit = (area.y..area.bottom()).filter(|&y| self.is_lit(x, y));
            lit.minmax().into_option().map(|(top, last)| Rect::between(x, top, x + 1, last + 1))
        };
        let join = |a: Rect, b: Rect| if a.right() == b.x { Ok(a.union(b)) } else { Err((a, b)) };
        (area.x..area.right()).filter_map(column).coalesce(join).collect()
    }

    /// Whether `zone` of `digit` is lit all along `direction`. `None` if only a part of it is.
    fn state_of(&self, digit: Rect, zone: &Zone, direction: usize) -> Option<bool> {
        let pixels = |d: usize| {
            let (span, Range { start, end }) = (digit.spans()[d], &zone[d]);
            let first = (span.start + start * span.length).round() as i32;
            first..((span.start + end * span.length).round() as i32).max(first + 1)
        };
        let is_crossed = |along: i32| {
            pixels(1 - direction).any(|across| {
                if direction == 0 { self.is_lit(along, across) } else { self.is_lit(across, along) }
            })
        };
        pixels(direction).map(is_crossed).all_equal_value().ok()
    }

    /// The sign that `ink` shows, on a display whose digits fill the height of `line`.
    fn sign(&self, ink: Rect, line: Rect) -> Option<char> {
        let (digit, height) = (Rect { y: line.y, height: line.height, ..ink }, line.height as f32);
        let width = ink.width as f32 / height;
        if ink.height * 4 < line.height {
            let is_minus = (ink.centre().y - line.centre().y).abs() * 8 < line.height;
            return (is_minus && ink.width > ink.height).then_some('-');
        } else if WIDTH_OF_ONE.contains(&width) {
            let is_lit = |(zone, _): &(Zone, _)| {
                self.state_of(digit, &[0.0..1.0, zone[1].clone()], 1) == Some(true)
            };
            // The dots of a colon may cover both zones too.
            let is_tall = ink.height * 4 >= line.height * 3;
            return (is_tall && SEGMENTS[1..=2].iter().all(is_lit)).then_some('1');
        }
        let has_holes = HOLES.iter().all(|hole| self.state_of(digit, hole, 0) == Some(false));
        (has_holes && WIDTH_OF_OTHERS.contains(&width)).then_some(())?;
        let bits = SEGMENTS.iter().rev().try_fold(0, |bits: u8, (zone, direction)| {
            Some(bits << 1 | u8::from(self.state_of(digit, zone, *direction)?))
        })?;
        // Only the narrow stroke above is a 1. These two segments in a wide outline are a scrap.
        let value = DIGIT_SEGMENTS.iter().position(|&it| it == bits).filter(|&value| value != 1)?;
        char::from_digit(value as u32, 10)
    }

    /// The signs of `strokes`. A digit may fall into several, so each takes as many as it can.
    fn signs(&self, strokes: &[Rect], line: Rect) -> Option<Vec<(char, Rect)>> {
        if strokes.is_empty() {
            return Some(Vec::new());
        }
        (1..=strokes.len().min(3)).rev().find_map(|taken| {
            let (own, rest) = strokes.split_at(taken);
            let is_whole =
                own.iter().tuple_windows().all(|(a, b)| (b.x - a.right()) * 10 <= line.height);
            let ink = own.iter().copied().reduce(Rect::union).filter(|_| is_whole)?;
            // An 8 falls into one stroke or three, so two are a 1 that stands close to a 3.
            let sign = self.sign(ink, line).filter(|&sign| (sign, taken) != ('8', 2))?;
            Some([vec![(sign, ink)], self.signs(rest, line)?].concat())
        })
    }

    /// The number in `area`, if that holds nothing else. One sign alone may be a box, and ones
    /// alone may be any upright strokes.
    fn number(&self, area: Rect) -> Option<TextLine> {
        let strokes = Some(self.strokes(area)).filter(|all| all.len() <= MOST_STROKES)?;
        let bounds = strokes.iter().copied().reduce(Rect::union)?;
        let signs = self.signs(&strokes, bounds).filter(|signs| signs.len() >= 2)?;
        let text: String = signs.iter().map(|sign| sign.0).collect();
        let is_number = text.parse::<i16>().is_ok()
            && text.contains(|sign| sign != '1')
            && bounds.height * 5 >= area.height * 2;
        is_number.then(|| TextLine { bounds, chances: vec![1.0; text.len()], certainty: 1.0, text })
    }
}

/// What `panel` shows on its `ground`, if every level that gives a number gives the same one. At a
/// level below their glow, unlit segments make eights of all digits.
fn number_on(frame: &Frame, panel: Rect, ground: Colour) -> Option<TextLine> {
    // The corners of a panel may be round, and its rim blurred.
    let rim = (panel.height / 16).max(1);
    let (area, is_ground) = (panel.grown(-rim), |it: Colour| it.distance(ground) <= SAME_GROUND);
    let has_clear_ends = |&x: &i32| {
        [area.y, area.bottom() - 1].into_iter().any(|y| frame.get(x, y).is_some_and(is_ground))
    };
    let (left, last) = (area.x..area.right()).filter(has_clear_ends).minmax().into_option()?;
    let area = Rect::between(left, area.y, last + 1, area.bottom());
    let pixels = iproduct!(area.y..area.bottom(), area.x..area.right());
    let peak = pixels.filter_map(|(y, x)| Some(frame.get(x, y)?.distance(ground))).max()?;
    let at_level =
        |share: f32| Lamps { frame, ground, least: (f32::from(peak) * share) as u8 }.number(area);
    let mut numbers = LIT_FROM.into_iter().filter(|_| peak >= DIMMEST).filter_map(at_level);
    let first = numbers.next()?;
    let agrees =
        |other: TextLine| other.text == first.text || other.text.chars().all(|it| it == '8');
    numbers.all(agrees).then_some(first)
}

/// The numbers on the displays in `frame`.
fn displays(frame: &Frame) -> Vec<TextLine> {
    let grounds = regions(frame.pixels(), frame.area(), |a, b| a.distance(b) <= SAME_GROUND);
    let panels = grounds.into_iter().filter(|ground| {
        let Rect { width, height, .. } = ground.bounds;
        PANEL_HEIGHTS.contains(&height)
            && (height * 3 / 4..=height * 6).contains(&width)
            && ground.pixels * 5 >= ground.bounds.area()
    });
    let numbers = panels.filter_map(|panel| number_on(frame, panel.bounds, panel.value));
    numbers.unique_by(|number| <[i32; 4]>::from(number.bounds)).collect()
}

/// The `lines` that the text network has read in `frame`, with its displays in place of what the
/// network made of them. A line stays if it has a word or an icon that may be the display's label.
pub(super) fn with_displays(frame: &Frame, mut lines: Vec<TextLine>) -> Vec<TextLine> {
    for shown in displays(frame) {
        let overlaps = |line: &TextLine| line.bounds.intersection(shown.bounds).is_some();
        let has_label = |line: &TextLine| {
            line.text.matches(char::is_alphabetic).count() > 3
                || (line.bounds.width > shown.bounds.width + shown.bounds.height / 2
                    && (line.text.contains(&shown.text) || line.text.contains(['⏱', '⚑', '✹'])))
        };
        if !lines.iter().any(|line| overlaps(line) && has_label(line)) {
            tracing::debug!("the display at {} reads {:?}", shown.bounds, shown.text);
            lines.retain(|line| !overlaps(line));
            lines.push(shown);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A panel with the `digits`, whose segments are `thick` pixels thick and `gap` apart.
    fn panel(digits: &str, [ground, unlit, lit]: [u32; 3], thick: i32, gap: i32) -> Frame {
        let mut frame = Frame::filled(Rect::new(0, 0, 120, 70), Colour(0x00C0_C0C0));
        frame.fill(Rect::new(10, 10, 84, 48), Colour(ground));
        for (left, digit) in (16..).step_by(25).zip(digits.chars()) {
            let level =
                |y| Rect::between(left + thick + gap, y, left + 20 - thick - gap, y + thick);
            let upright = |x, y| Rect::new(x, y + thick / 2 + gap, thick, 19 - thick / 2 - 2 * gap);
            let right = left + 20 - thick;
            let places = [
                level(15),
                upright(right, 15),
                upright(right, 33),
                level(53 - thick),
                upright(left, 33),
                upright(left, 15),
                level(34 - thick / 2),
            ];
            let bits = digit.to_digit(10).map_or(0x40, |value| DIGIT_SEGMENTS[value as usize]);
            for (nth, place) in places.into_iter().enumerate() {
                frame.fill(place, Colour(if bits >> nth & 1 == 1 { lit } else { unlit }));
            }
        }
        frame
    }

    fn texts(frame: &Frame) -> Vec<String> {
        displays(frame).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn displays_of_any_colour_are_read_whether_or_not_their_unlit_segments_glow() {
        let red_with_glow = [0, 0x0088_0000, 0x00FF_0000];
        let (green, liquid_crystal) =
            ([0, 0, 0x0000_E000], [0x00F0_F0F0, 0x00D8_D8D8, 0x0020_2020]);
        for (digits, colours, (thick, gap)) in iproduct!(
            ["012", "345", "678", "109", "-07", "888"],
            [red_with_glow, green, liquid_crystal],
            [(2, 1), (4, 0), (4, 1)]
        ) {
            let frame = panel(digits, colours, thick, gap);
            assert_eq!(texts(&frame), [digits], "{colours:x?}, {thick} thick, {gap} apart");
        }
    }

    #[test]
    fn a_one_that_stands_close_to_a_three_makes_no_eight() {
        let mut frame = panel("0 3", [0, 0, 0x00FF_0000], 4, 0);
        frame.fill(Rect::new(40, 12, 24, 44), Colour::BLACK);
        frame.fill(Rect::new(64, 15, 4, 38), Colour(0x00FF_0000));
        assert_eq!(texts(&frame), ["013"]);
    }

    #[test]
    fn a_display_replaces_a_misreading_and_leaves_a_line_with_its_label() {
        let frame = panel("010", [0, 0, 0x00FF_0000], 4, 0);
        let read = [("u1o", 72), ("⏱ 010", 110), ("010 s", 110)].map(|(text, width)| {
            let bounds = Rect::new(15, 15, width, 38);
            let line = TextLine { bounds, text: text.into(), certainty: 1.0, chances: vec![] };
            with_displays(&frame, vec![line]).into_iter().map(|line| line.text).join("|")
        });
        assert_eq!(read, ["010", "⏱ 010", "010 s"]);
    }

    #[test]
    fn the_signs_of_a_font_on_a_panel_are_read_rightly_or_not_at_all() {
        let numbers = (10..100).map(|number: u8| number.to_string());
        for (text, height) in
            iproduct!(numbers.chain(["OK", "Go", "Easy"].map(String::from)), [22.0, 40.0])
        {
            let mut frame = panel("", [0; 3], 0, 0);
            let place = Rect::new(10, 10, 84, 48);
            crate::testing::write_sized(&mut frame, place, &text, Colour(0x00FF_0000), height);
            assert!(texts(&frame).iter().all(|read| *read == text), "{text}: {:?}", texts(&frame));
        }
    }
}
