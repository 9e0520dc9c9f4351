//! Finds where lines of text may be. The picture is cut in two at several levels of brightness
//! and of colourfulness, since any ink is parted from its ground by one of them, and the blots of
//! each cut are chained into lines.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};

use crate::frame::{DisjointSets, Frame, Rect, Region, Rgb, apart, median, regions};

/// Text needs a contrast of about the step between these to be found.
const BRIGHTNESS_CUTS: [u8; 6] = [40, 76, 112, 148, 184, 218];
/// These part coloured text from a ground that is as bright, and lit segments from unlit ones.
const COLOURFULNESS_CUTS: [u8; 2] = [80, 170];
/// Ink differs from its ground by this many levels at least, as it does on a dimmed page.
const FAINTEST: f32 = 28.0;
/// The heights of a line, in pixels.
const HEIGHTS: RangeInclusive<i32> = 7..=90;
/// A gap of more than this many heights ends a line. A space of a monospaced font is about 1.
const WIDEST_GAP: f32 = 1.1;
/// A glyph that is more times as high as wide is the side of a box, which would be read as a 1.
const THINNEST_LETTER: i32 = 16;
/// A longer line, in heights, is running text or a row of tiles.
const LONGEST: i32 = 45;

/// A place that may hold a line, and the colour that it is written on.
pub(super) struct Candidate {
    pub bounds: Rect,
    pub ground: Rgb,
}

impl Candidate {
    /// `None` unless the ink stands out from an even ground, which it does not in a photograph.
    fn new(frame: &Frame, bounds: Rect, is_ink: impl Fn(usize) -> bool) -> Option<Self> {
        let (area, Rect { x, y, width, height }) = (frame.area(), bounds.grown(1));
        let places = iproduct!(y..y + height, x..x + width).step_by((bounds.area() / 400) | 1);
        let places = places.map(|(y, x)| ((y - area.y) * area.width + x - area.x) as usize);
        let (inked, bare): (Vec<_>, Vec<_>) = places.partition(|&at| is_ink(at));
        let colour = |at: &usize| frame.pixels()[*at].channels().map(f32::from);
        let ground = [0, 1, 2]
            .map(|channel| median(bare.iter().map(|at| colour(at)[channel])).unwrap_or(0.0));
        let contrast = |places: &[usize]| median(places.iter().map(|at| apart(colour(at), ground)));
        (contrast(&inked)? > FAINTEST + 2.5 * contrast(&bare)?).then_some(Self { bounds, ground })
    }
}

/// The outline of each set of `boxes` that `belong` together. `reach` says how far to the right
/// of a box another can begin and still belong to it.
fn merged<T>(
    mut boxes: Vec<(Rect, T)>,
    reach: impl Fn(Rect) -> i32,
    belong: impl Fn(&(Rect, T), &(Rect, T)) -> bool,
) -> Vec<Rect> {
    boxes.sort_by_key(|(bounds, _)| bounds.x);
    let mut sets = DisjointSets::new(boxes.len());
    for (first, a) in boxes.iter().enumerate() {
        let near = (first + 1..).zip(&boxes[first + 1..]);
        for (second, b) in near.take_while(|(_, b)| b.0.x <= a.0.right() + reach(a.0)) {
            if belong(a, b) {
                sets.merge(first, second);
            }
        }
    }
    let mut all_band_sums = vec![None; boxes.len()];
    for (number, (bounds, _)) in boxes.iter().enumerate() {
        let band_sums = &mut all_band_sums[sets.root(number)];
        *band_sums = Some(bounds.union(band_sums.unwrap_or(*bounds)));
    }
    all_band_sums.into_iter().flatten().collect()
}

/// The outlines of the glyphs among `blots`. Panels and borders are left out, and the parts of a
/// thin letter or of a seven-segment digit are joined.
fn glyphs(blots: &[&Region<bool>]) -> Vec<Rect> {
    let is_panel = |blot: &Region<bool>| {
        let Rect { width, height, .. } = blot.bounds;
        let holds_text = || {
            blots.iter().any(|other| {
                other.bounds.height >= 5 && blot.bounds.grown(-1).encloses(other.bounds)
            })
        };
        let is_solid = blot.pixels * 3 > blot.bounds.area() * 2;
        width > 8 * height.max(4)
            || height >= 12 && width * 4 > height * 5 && (is_solid || holds_text())
    };
    // How far the next part of its glyph may be. The bars of a display have gaps between them.
    let reach = |blot: &Region<bool>| {
        let (short, long) =
            (blot.bounds.width.min(blot.bounds.height), blot.bounds.width.max(blot.bounds.height));
        let is_bar = blot.pixels * 2 >= blot.bounds.area() && long * 2 >= short * 3;
        if is_bar { 1 + (short + 1) / 2 } else { 1 }
    };
    let parts = blots.iter().filter(|blot| !is_panel(blot)).map(|blot| (blot.bounds, reach(blot)));
    merged(
        parts.collect(),
        |part| part.height,
        |(a, a_reach), (b, b_reach)| {
            let is_within = a.grown(-1).encloses(*b) || b.grown(-1).encloses(*a);
            !is_within && a.grown(*a_reach.min(b_reach)).intersection(*b).is_some()
        },
    )
}

/// The lines that `glyphs` form, and the words too, in case a line has run into a picture.
fn chained(glyphs: &[Rect]) -> Vec<Rect> {
    let chain = |boxes: &[Rect], widest_gap: f32| {
        merged(
            boxes.iter().map(|&one| (one, ())).collect(),
            |one| 2 * one.height,
            |(a, ()), (b, ())| {
                let (low, high) = if a.height < b.height { (a, b) } else { (b, a) };
                // A thin upright that is much taller than a letter is the side of a box.
                let most = if high.width * 6 < high.height { 1.55 } else { 1.9 };
                (a.bottom().min(b.bottom()) - a.y.max(b.y)) * 3 >= low.height * 2
                    && high.height as f32 <= most * low.height as f32
                    && (b.x - a.right()) as f32 <= widest_gap * high.height as f32
            },
        )
    };
    // A minus, a colon and the dot of an i are too small to chain, and join the word that they are at.
    let with_marks = |word: Rect| {
        let near = Rect::between(
            word.x - word.height,
            word.y - word.height / 3,
            word.right() + word.height * 2 / 3,
            word.bottom() + 1,
        );
        let is_mark = |mark: &&Rect| {
            mark.height * 3 <= word.height && mark.area() > 1 && mark.width <= word.height
        };
        glyphs
            .iter()
            .filter(is_mark)
            .filter(|mark| near.encloses(**mark))
            .copied()
            .fold(word, Rect::union)
    };
    let is_letter = |glyph: &Rect| (5..=glyph.width * THINNEST_LETTER).contains(&glyph.height);
    let letters = glyphs.iter().copied().filter(is_letter).collect_vec();
    let words = chain(&letters, WIDEST_GAP / 2.0).into_iter().map(with_marks).collect_vec();
    [chain(&words, WIDEST_GAP), words].concat()
}

/// The places in `frame` that may hold a line, the largest first.
pub(super) fn candidates(frame: &Frame) -> Vec<Candidate> {
    let plane = |level: fn([u8; 3]) -> u8| {
        frame.pixels().iter().map(|colour| level(colour.channels())).collect_vec()
    };
    let brightness = plane(|[red, green, blue]| {
        ((u16::from(red) * 5 + u16::from(green) * 9 + u16::from(blue) * 2) / 16) as u8
    });
    let colourfulness =
        plane(|[red, green, blue]| red.max(green).max(blue) - red.min(green).min(blue));
    let cuts = iproduct!([&brightness], BRIGHTNESS_CUTS)
        .chain(iproduct!([&colourfulness], COLOURFULNESS_CUTS));
    let (area, mut found) = (frame.area(), Vec::<Candidate>::new());
    for (plane, cut) in cuts {
        let is_above = plane.iter().map(|&level| level >= cut).collect_vec();
        let mut blots = regions(&is_above, area, |a, b| a == b);
        // A dithered ground falls into countless single pixels, and so does no legible glyph.
        let is_dithered = blots.len() * 30 > is_above.len();
        blots.retain(|blot| {
            blot.pixels > usize::from(is_dithered) * 8
                && blot.bounds.height <= *HEIGHTS.end()
                && area.grown(-1).encloses(blot.bounds)
        });
        for ink in [false, true] {
            let blots = blots.iter().filter(|blot| blot.value == ink).collect_vec();
            for bounds in chained(&glyphs(&blots)) {
                let is_known = |other: &Candidate| other.bounds == bounds;
                if !HEIGHTS.contains(&bounds.height)
                    || bounds.width > LONGEST * bounds.height
                    || found.iter().any(is_known)
                {
                    continue;
                }
                found.extend(Candidate::new(frame, bounds, |at| is_above[at] == ink));
            }
        }
    }
    found.sort_by_key(|candidate| Reverse(candidate.bounds.area()));
    found
}
