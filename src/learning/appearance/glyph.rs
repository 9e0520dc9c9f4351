//! What a drawing resembles, in any font: the directions of its outline, zone by zone, are
//! compared with those of a few pen strokes.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::plane::{Plane, normalise};
use super::strokes::models;
use crate::classifier::dot;
use crate::frame::Span;

const DIRECTIONS: usize = 8;
/// Across and down.
const ZONES: [usize; 2] = [5, 7];
const ZONE_SIDE: usize = 4;
/// A narrower glyph is not stretched any further, or a 1 would be a block.
const NARROWEST: f32 = 0.5;
/// A glyph of fewer pixels in height resembles everything less, by this share for each.
const LEGIBLE: i32 = 7;
const DOUBT_A_PIXEL: f32 = 0.05;
/// How much a drawing resembles its count, if it is made of like dots.
const COUNTED: f32 = 0.97;
/// The same for one dot, which any small digit can blur into.
const BLOT: f32 = 0.76;

/// What can be drawn on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learning) enum Symbol {
    Digit(u8),
    Question,
    Flag,
    Mine,
    Cross,
}

type Outline = [f32; ZONES[0] * ZONES[1] * DIRECTIONS];

static MODELS: LazyLock<Vec<(Symbol, Outline)>> =
    LazyLock::new(|| models().map(|(symbol, cover)| (symbol, outline(&cover))).collect());

fn outline(cover: &Plane) -> Outline {
    let mut outline = [0.0; _];
    let Some(bounds) = cover.solid_bounds() else { return outline };
    let height = bounds.height as f32;
    let width = (bounds.width as f32).max(NARROWEST * height);
    let [columns, rows] = ZONES.map(|zones| zones * ZONE_SIDE);
    // With two samples of margin all round, for the outer edges.
    let span = |start: i32, length: i32, shown: f32, samples: usize| {
        Span::centred(
            start as f32 + length as f32 / 2.0,
            shown * samples as f32 / (samples - 4) as f32,
        )
    };
    let place =
        [span(bounds.x, bounds.width, width, columns), span(bounds.y, bounds.height, height, rows)];
    let glyph = cover.scaled(place, columns, rows);
    for (x, y) in iproduct!(0..columns as i32, 0..rows as i32) {
        let sobel = |value: &dyn Fn(i32, i32) -> f32| {
            (-1..=1)
                .map(|by: i32| (value(1, by) - value(-1, by)) * (2 - by.abs()) as f32)
                .sum::<f32>()
        };
        let (right, down) =
            (sobel(&|a, b| glyph.at(x + a, y + b)), sobel(&|a, b| glyph.at(x + b, y + a)));
        let turn = (down.atan2(right) / TAU + 1.0) * DIRECTIONS as f32;
        let zone = |at: i32| ((at as f32 + 0.5) / ZONE_SIDE as f32 - 0.5).max(0.0);
        // Each value is shared between the two nearest zones each way, and directions.
        let shared = |at: f32| [(at as usize, 1.0 - at.fract()), (at as usize + 1, at.fract())];
        for (column, row, direction) in iproduct!(shared(zone(x)), shared(zone(y)), shared(turn)) {
            let zone = row.0.min(ZONES[1] - 1) * ZONES[0] + column.0.min(ZONES[0] - 1);
            outline[zone * DIRECTIONS + direction.0 % DIRECTIONS] +=
                right.hypot(down) * column.1 * row.1 * direction.1;
        }
    }
    outline = outline.map(f32::sqrt);
    crate::classifier::subtract_mean(&mut outline);
    normalise(&mut outline);
    outline
}

/// The number of dots, if the drawing is nothing but small dots of one size.
fn pips(cover: &Plane) -> Option<u8> {
    let blobs = cover.blobs(0.55);
    let is_dot = |blob: &Vec<usize>| {
        cover.bounds_of(blob.iter().copied()).is_some_and(|dot| {
            let (short, long) = (dot.width.min(dot.height), dot.width.max(dot.height));
            long <= 3
                // No digit is this small beside its cell, however coarsely it is drawn.
                || long * 6 <= cover.width as i32 && long - short <= 1
                || (long - 1) * 6 <= short * 7
                && long * 3 <= cover.width as i32
                && blob.len() * 2 >= dot.area()
                // A tiny digit is a blot too, but has gaps.
                && iproduct!(dot.x + 1..dot.right() - 1, dot.y + 1..dot.bottom() - 1)
                    .filter(|&(x, y)| cover.at(x, y) < 0.8)
                    .count() * 12 <= dot.area()
        })
    };
    let (least, most) = blobs.iter().map(Vec::len).minmax().into_option()?;
    (blobs.len() <= 8 && most <= least * 2 + 2 && blobs.iter().all(is_dot))
        .then_some(blobs.len() as u8)
}

/// How much a drawing resembles each symbol, up to 1, the likeliest first.
#[derive(Clone, Debug)]
pub(in crate::learning) struct Resemblance(Vec<(Symbol, f32)>);

impl Resemblance {
    pub(super) fn new(cover: &Plane) -> Self {
        if let Some(count) = pips(cover) {
            return Self(vec![(Symbol::Digit(count), if count == 1 { BLOT } else { COUNTED })]);
        }
        let (seen, height) =
            (outline(cover), cover.solid_bounds().map_or(0, |bounds| bounds.height));
        let trust = 1.0 - DOUBT_A_PIXEL * (LEGIBLE - height).max(0) as f32;
        Self::ranked(MODELS.iter().map(|(symbol, model)| (*symbol, trust * dot(&seen, model))))
    }

    fn ranked(scores: impl Iterator<Item = (Symbol, f32)>) -> Self {
        let mut best: Vec<(Symbol, f32)> = Vec::new();
        for (symbol, score) in scores.sorted_by(|a, b| b.1.total_cmp(&a.1)) {
            if best.iter().all(|&(known, _)| known != symbol) {
                best.push((symbol, score));
            }
        }
        Self(best)
    }

    pub(in crate::learning) fn mean(all: &[&Self]) -> Self {
        let mean = |symbol| all.iter().map(|one| one.to(symbol)).sum::<f32>() / all.len() as f32;
        Self::ranked(all.iter().flat_map(|one| &one.0).map(|&(symbol, _)| (symbol, mean(symbol))))
    }

    pub(in crate::learning) fn without_digits(&self) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|(symbol, _)| !matches!(symbol, Symbol::Digit(_)))
                .collect(),
        )
    }

    pub(in crate::learning) fn to(&self, symbol: Symbol) -> f32 {
        self.best_of(|other| other == symbol)
    }

    pub(in crate::learning) fn best_of(&self, wanted: impl Fn(Symbol) -> bool) -> f32 {
        self.0.iter().find(|&&(symbol, _)| wanted(symbol)).map_or(0.0, |&(_, score)| score)
    }

    /// The likeliest symbol, if it reaches `least` and leads the next by `lead`.
    pub(in crate::learning) fn symbol(&self, least: f32, lead: f32) -> Option<Symbol> {
        let &(symbol, score) = self.0.first()?;
        (score >= least && score - self.best_of(|other| other != symbol) >= lead).then_some(symbol)
    }
}
