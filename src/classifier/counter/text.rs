//! Counters that are a line of dark text.

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};
use itertools::Itertools;

use super::glyphs::recognise;
use crate::frame::{Colour, Frame, Rect};
use crate::profile::Token;

/// Ink is darker than this, as red + 2 green + blue.
const INK: u32 = 165 * 4;
const HEIGHTS: std::ops::RangeInclusive<i32> = 7..=60;
/// From centre to centre, in heights: glyphs further apart than this have a space between them.
const SPACE: f32 = 1.08;

struct Glyph {
    symbol: Option<char>,
    /// Whether a space, or the start of the line, comes before it.
    follows_space: bool,
}

fn darkness(colour: Colour) -> u32 {
    let [red, green, blue] = colour.channels().map(u32::from);
    INK.saturating_sub(red + 2 * green + blue)
}

/// The bands of rows in `area` that could hold text on a light ground.
fn bands(frame: &Frame, area: Rect) -> Vec<Rect> {
    let is_inked = |y: &i32| {
        let row = frame.run(area.x, *y, area.width);
        row.iter().map(|&colour| darkness(colour) > 0).dedup().nth(6).is_some()
    };
    let rows =
        (area.y..area.bottom()).filter(is_inked).map(|y| Rect::new(area.x, y - 3, area.width, 7));
    let joined = rows.coalesce(|a, b| if a.bottom() >= b.y { Ok(a.union(b)) } else { Err((a, b)) });
    joined.filter_map(|band| band.intersection(area)).collect()
}

/// The outlines of the blots of ink that are small enough for text, from the left.
fn blots(frame: &Frame, band: Rect) -> Vec<Rect> {
    let is_ink = |x, y| {
        frame.get(band.x + x as i32, band.y + y as i32).is_some_and(|colour| darkness(colour) > 0)
    };
    let ink = GrayImage::from_fn(band.width as u32, band.height as u32, |x, y| {
        Luma([u8::from(is_ink(x, y))])
    });
    let mut outlines: Vec<Option<Rect>> = Vec::new();
    for (x, y, &Luma([label])) in
        connected_components(&ink, Connectivity::Eight, Luma([0])).enumerate_pixels()
    {
        if label > 0 {
            outlines.resize(outlines.len().max(label as usize), None);
            let (dot, outline) = (
                Rect::new(band.x + x as i32, band.y + y as i32, 1, 1),
                &mut outlines[label as usize - 1],
            );
            *outline = Some(outline.map_or(dot, |so_far| so_far.union(dot)));
        }
    }
    let is_text = |blot: &Rect| {
        blot.height <= *HEIGHTS.end()
            && blot.width <= 5 * blot.height
            && blot.y > band.y
            && blot.bottom() < band.bottom()
    };
    let blots =
        outlines.into_iter().flatten().filter(is_text).sorted_by_key(|blot| blot.x).collect_vec();
    let is_box = |outer: &Rect| {
        outer.width > 2 * outer.height && blots.iter().any(|inner| outer.grown(-1).encloses(*inner))
    };
    blots.iter().copied().filter(|blot| !is_box(blot)).collect()
}

/// Blots in lines, those above one another joined: the dots of a colon are one glyph.
fn lines(blots: &[Rect]) -> Vec<Vec<Rect>> {
    let mut lines: Vec<(Rect, Vec<Rect>)> = Vec::new();
    for &blot in blots {
        let continues = |outline: &Rect| {
            (outline.y..outline.bottom()).contains(&blot.centre().y)
                && blot.x - outline.right() < 6 * outline.height
        };
        match lines.iter_mut().find(|(outline, _)| continues(outline)) {
            Some((outline, glyphs)) => {
                outline.width = outline.width.max(blot.right() - outline.x);
                match glyphs.last_mut().filter(|last| blot.centre().x < last.right()) {
                    Some(last) => *last = last.union(blot),
                    None => glyphs.push(blot),
                }
            }
            None if HEIGHTS.contains(&blot.height) => lines.push((blot, vec![blot])),
            None => {}
        }
    }
    lines.into_iter().map(|(_, glyphs)| glyphs).collect()
}

/// Cuts glyphs that touch apart, at the column with the least ink, and trims each to its ink.
fn separated(frame: &Frame, blot: Rect, height: i32) -> Vec<Rect> {
    let ink = |x, y| frame.get(x, y).map_or(0, darkness);
    let cuts = blot.x + height / 3..blot.right() - height / 3;
    let cut = cuts.min_by_key(|&x| {
        (blot.y..blot.bottom()).map(|y| ink(x - 1, y).min(ink(x, y))).sum::<u32>()
    });
    if let Some(x) = cut.filter(|_| blot.width * 10 > height * 11) {
        [(blot.x, x), (x, blot.right())]
            .into_iter()
            .flat_map(|(left, right)| {
                separated(frame, Rect::between(left, blot.y, right, blot.bottom()), height)
            })
            .collect()
    } else {
        let rows =
            (blot.y..blot.bottom()).filter(|&y| (blot.x..blot.right()).any(|x| ink(x, y) > 0));
        rows.map(|y| Rect::new(blot.x, y, blot.width, 1)).reduce(Rect::union).into_iter().collect()
    }
}

fn spell(frame: &Frame, line: &[Rect]) -> Vec<Glyph> {
    let height =
        line.iter().map(|blot| blot.height).sorted().nth(line.len() * 2 / 3).unwrap_or_default();
    let mut previous: Option<Rect> = None;
    let glyph = |outline: Rect| Glyph {
        symbol: (outline.height * 5 >= height * 4).then(|| recognise(frame, outline)).flatten(),
        follows_space: previous.replace(outline).is_none_or(|before| {
            (outline.x + outline.right() - before.x - before.right()) as f32 / 2.0
                > SPACE * height as f32
        }),
    };
    line.iter()
        .flat_map(|&blot| separated(frame, blot, height.max(*HEIGHTS.start())))
        .map(glyph)
        .collect()
}

/// Takes a number off the front of `glyphs`. It must end at a space or a slash, because whatever
/// else follows may be a digit that could not be read.
fn take_number(glyphs: &mut &[Glyph]) -> Option<usize> {
    let digit = |glyph: &Glyph| glyph.symbol?.to_digit(10);
    let length = 1 + glyphs
        .get(1..)?
        .iter()
        .take_while(|glyph| !glyph.follows_space && glyph.symbol != Some('/'))
        .count();
    let number = glyphs.split_off(..length).filter(|digits| digits.len() <= 5)?;
    number.iter().try_fold(0, |value, glyph| Some(value * 10 + digit(glyph)? as usize))
}

/// The total, if `glyphs` begin as `pattern` does and agree with the board's `flags`.
fn total_by(pattern: &[Token], mut glyphs: &[Glyph], flags: usize) -> Option<usize> {
    let mut total = None;
    for (position, token) in pattern.iter().enumerate() {
        let starts_word = glyphs.first()?.follows_space;
        let fits = match token {
            Token::Flags => take_number(&mut glyphs)? == flags,
            Token::Total => total.replace(take_number(&mut glyphs)?).is_none(),
            // Nothing on the board vouches for this number, so it must stand alone and last.
            Token::Left => {
                total = Some(flags + take_number(&mut glyphs)?);
                starts_word && glyphs.is_empty()
            }
            Token::Slash => glyphs.split_off_first()?.symbol == Some('/'),
            Token::Other => glyphs.split_off_first().is_some() && (position > 0 || starts_word),
        };
        if !fits {
            return None;
        }
    }
    total
}

/// `None` unless the text in `area` gives exactly one total.
pub(super) fn read_total(
    frame: &Frame,
    area: Rect,
    pattern: &[Token],
    flags: usize,
) -> Option<usize> {
    let lines = bands(frame, area).into_iter().flat_map(|band| lines(&blots(frame, band)));
    let totals = lines.filter(|line| line.len() >= 2).flat_map(|line| {
        let glyphs = spell(frame, &line);
        (0..glyphs.len())
            .filter_map(|start| total_by(pattern, &glyphs[start..], flags))
            .collect_vec()
    });
    totals.unique().exactly_one().ok()
}
