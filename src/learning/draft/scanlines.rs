//! The palette, and the rows of pixels that tell a skin's tiles apart.

use itertools::{Itertools, iproduct};

use crate::board::Cell;
use crate::frame::{Colour, Frame, Grid};
use crate::learning::snapshot::Sample;
use crate::profile::{Palette, Scanline, Signatures, Tile};

/// A tile with more variants is not drawn pixel for pixel.
const MAX_VARIANTS: usize = 4;
/// Where the upper and the lower bowl of a digit lie, as shares of its height. Rows through both
/// tell any two digits apart, and so also those that have not been seen.
const BOWLS: [f32; 2] = [0.3, 0.7];
const MAX_ROWS: usize = 4;
/// Colours this near share a place in the palette, and those this far apart clearly differ.
const SAME_COLOUR: u8 = 5;
const OTHER_COLOUR: u8 = 16;
const TOLERANCES: std::ops::RangeInclusive<u8> = 12..=48;

/// A tile's pixels, one for each block where the skin is magnified.
struct Bitmap {
    cell: Cell,
    side: usize,
    pixels: Vec<Colour>,
}

impl Bitmap {
    /// `None` unless the sample is `side` blocks of one colour each way.
    fn new(sample: &Sample, side: usize) -> Option<Self> {
        let picture: &Frame = &sample.look.pixels;
        let width = picture.width() as usize;
        let scale = width / side;
        let at = |x: usize, y: usize| picture.pixels()[y * width + x];
        let is_whole = picture.height() as usize == width
            && scale * side == width
            && iproduct!(0..width, 0..width)
                .all(|(x, y)| at(x, y) == at(x - x % scale, y - y % scale));
        let pixels = iproduct!(0..side, 0..side).map(|(y, x)| at(x * scale, y * scale));
        is_whole.then(|| Self { cell: sample.cell, side, pixels: pixels.collect() })
    }

    fn row(&self, row: i32) -> impl Iterator<Item = Colour> + Clone {
        self.pixels[row as usize * self.side..][..self.side].iter().copied()
    }

    fn column(&self, column: i32) -> impl Iterator<Item = Colour> + Clone {
        self.pixels[column as usize..].iter().step_by(self.side).copied()
    }
}

/// Up to 16 colours that leave the least error on `pixels`, and the largest error that is left.
pub(super) fn palette_for(pixels: impl Iterator<Item = Colour>) -> (Vec<Colour>, u8) {
    let counts = pixels
        .counts()
        .into_iter()
        .sorted_by_key(|&(colour, count)| (usize::MAX - count, colour.0));
    let mut errors = counts
        .take(600)
        .map(|(colour, count)| (colour, (count as f32).sqrt(), u8::MAX))
        .collect_vec();
    let worst =
        |errors: &[(Colour, f32, u8)]| errors.iter().map(|entry| entry.2).max().unwrap_or(0);
    let mut palette = Vec::new();
    while palette.len() < 16 && worst(&errors) > SAME_COLOUR {
        let gain = |new: Colour| {
            let gains = errors.iter().map(|&(colour, weight, error)| {
                weight
                    * (f32::from(error).powi(2) - f32::from(colour.distance(new)).powi(2)).max(0.0)
            });
            gains.sum::<f32>()
        };
        let gains = errors.iter().map(|&(colour, ..)| (gain(colour), colour));
        let Some((_, best)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        for (colour, _, error) in &mut errors {
            *error = colour.distance(best).min(*error);
        }
        palette.push(best);
    }
    (palette, worst(&errors))
}

/// Two rows through the digits' bowls, and then those that best part the tiles still most alike.
fn rows_for(bitmaps: &[Bitmap], samples: &[Sample], side: usize) -> Option<Vec<i32>> {
    let digits = samples.iter().filter(|sample| matches!(sample.cell, Cell::Open(1..)));
    let extents = digits.filter_map(|sample| sample.look.ink_heights());
    let (top, bottom) = extents.max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
    let mut rows =
        BOWLS.map(|share| ((top + share * (bottom - top)) * side as f32) as i32).to_vec();
    rows.dedup();
    let pairs = bitmaps.iter().tuple_combinations().filter(|(a, b)| a.cell != b.cell).collect_vec();
    // The pixels that differ between the nearest two tiles, and then between all.
    let parting = |rows: &[i32]| {
        let differing = pairs.iter().map(|(a, b)| {
            let pixels = rows.iter().flat_map(|&row| a.row(row).zip(b.row(row)));
            pixels.filter(|(a, b)| a.distance(*b) > OTHER_COLOUR).count()
        });
        (differing.clone().min().unwrap_or(0).min(4), differing.map(usize::isqrt).sum::<usize>())
    };
    while rows.len() < MAX_ROWS && (rows.len() < 3 || parting(&rows).0 < 2) {
        let others = (0..side as i32).filter(|row| !rows.contains(row));
        rows.push(others.max_by_key(|&row| parting(&[&rows[..], &[row]].concat()))?);
    }
    rows.sort_unstable();
    Some(rows)
}

/// The column with the fewest looks, of those that show on every tile where it starts or ends.
fn anchor_column(bitmaps: &[Bitmap], side: usize) -> Option<i32> {
    let has_step = |bitmap: &Bitmap, column| {
        bitmap.column(column).tuple_windows().any(|(a, b)| a.distance(b) > OTHER_COLOUR)
    };
    let usable = (0..side as i32).filter(|&column| {
        let mut plain =
            bitmaps.iter().filter(|bitmap| matches!(bitmap.cell, Cell::Covered | Cell::Open(0)));
        plain.all(|bitmap| has_step(bitmap, column))
    });
    usable.min_by_key(|&column| {
        bitmaps.iter().map(|one| one.column(column).collect_vec()).unique().count()
    })
}

/// Signatures for `samples`, if the cells of `grid` are drawn pixel for pixel.
pub(super) fn signatures_for(grid: &Grid, samples: &[Sample]) -> Option<Signatures> {
    let pitch = grid.pitch().round() as usize;
    let axes = [&grid.columns, &grid.rows];
    let is_even = axes
        .iter()
        .flat_map(|axis| axis.0.iter().tuple_windows())
        .all(|(a, b)| (b - a - pitch as f32).abs() < 0.01);
    let mut sides =
        (1..=8).filter(|&scale| is_even && pitch.is_multiple_of(scale)).map(|scale| pitch / scale);
    let (side, bitmaps) =
        sides.by_ref().filter(|side| (8..=32).contains(side)).find_map(|side| {
            let in_size =
                samples.iter().filter(|sample| sample.look.pixels.width() as usize == pitch);
            Some((
                side,
                in_size.map(|sample| Bitmap::new(sample, side)).collect::<Option<Vec<_>>>()?,
            ))
        })?;
    if bitmaps.is_empty()
        || bitmaps
            .iter()
            .counts_by(|bitmap| bitmap.cell)
            .into_values()
            .any(|count| count > MAX_VARIANTS)
    {
        return None;
    }
    let (rows, anchor_column) =
        (rows_for(&bitmaps, samples, side)?, anchor_column(&bitmaps, side)?);
    let (colours, error) = palette_for(bitmaps.iter().flat_map(|bitmap| {
        rows.iter().flat_map(|&row| bitmap.row(row)).chain(bitmap.column(anchor_column))
    }));
    let tolerance = error.saturating_add(6).clamp(*TOLERANCES.start(), *TOLERANCES.end());
    let mut signatures = Signatures {
        cell: side as i32,
        palette: Palette::new(colours, tolerance),
        rows,
        anchor_column,
        known: Vec::new(),
        anchors: Vec::new(),
    };
    add_signatures(&mut signatures, samples);
    let has = |cell| signatures.known.iter().any(|&(_, tile)| tile == Tile::Of(cell));
    (has(Cell::Open(0)) && has(Cell::Open(1))).then_some(signatures)
}

/// Adds the samples that fit the palette. A signature that two tiles share is taken out, and
/// leaves both to their patches.
pub(super) fn add_signatures(skin: &mut Signatures, samples: &[Sample]) {
    let mut shared: Vec<Vec<Scanline>> = Vec::new();
    for bitmap in samples.iter().filter_map(|sample| Bitmap::new(sample, skin.cell as usize)) {
        let tile = Tile::Of(bitmap.cell);
        let lines = skin.rows.iter().map(|&row| skin.palette.scan(bitmap.row(row)));
        let lines = lines.collect::<Option<Vec<_>>>().filter(|lines| !shared.contains(lines));
        let anchor = skin.palette.scan(bitmap.column(skin.anchor_column));
        let variants = skin.known.iter().filter(|(_, known)| *known == tile).count();
        skin.anchors
            .extend(anchor.filter(|line| variants < MAX_VARIANTS && !skin.anchors.contains(line)));
        let Some(lines) = lines else { continue };
        match skin.known.iter().position(|(known, _)| *known == lines) {
            Some(at) if skin.known[at].1.cell() != bitmap.cell => {
                shared.push(skin.known.remove(at).0);
            }
            None if variants < MAX_VARIANTS && anchor.is_some() => skin.known.push((lines, tile)),
            _ => {}
        }
    }
}
