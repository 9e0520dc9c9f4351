//! A skin's scanline signatures, checked and made ready for look-ups.

use super::Tile;
use super::schema::{Mistake, SkinKeys};
use super::skin::require;
use crate::frame::Colour;

/// A line of pixels as palette indices, four bits each, with the first pixel highest.
pub(crate) type Scanline = u128;

const MAX_CELL: u8 = (Scanline::BITS / 4) as u8;
const MIN_CELL: u8 = 8;
const DEFAULT_TOLERANCE: u8 = 12;

/// Up to 16 colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    pub colours: Vec<Colour>,
    /// The colours by channel and filled up with the first, so that all 16 are compared at once.
    planes: [[u8; 16]; 3],
    pub tolerance: u8,
}

impl Palette {
    /// Of 1 to 16 colours.
    pub(crate) fn new(colours: Vec<Colour>, tolerance: u8) -> Self {
        let colour = |index: usize| colours.get(index).unwrap_or(&colours[0]);
        let planes =
            [0, 1, 2].map(|channel| std::array::from_fn(|index| colour(index).channels()[channel]));
        Self { colours, planes, tolerance }
    }

    /// The nearest colour, if it is within the tolerance.
    #[inline]
    pub(crate) fn index_of(&self, colour: Colour) -> Option<u8> {
        let ([reds, greens, blues], [red, green, blue]) = (&self.planes, colour.channels());
        let mut nearest = i16::MAX;
        for index in 0..16 {
            let distance = reds[index]
                .abs_diff(red)
                .max(greens[index].abs_diff(green))
                .max(blues[index].abs_diff(blue));
            nearest = nearest.min(i16::from(distance) << 4 | index as i16);
        }
        (nearest >> 4 <= self.tolerance.into()).then_some(nearest as u8 & 0xF)
    }

    /// `None` if a pixel is far from every colour.
    pub(crate) fn scan(&self, pixels: impl IntoIterator<Item = Colour>) -> Option<Scanline> {
        let mut previous = None;
        pixels.into_iter().try_fold(0, |line: Scanline, colour| {
            // Most pixels repeat the one before.
            let index = match previous.replace(colour) {
                Some(same) if same == colour => line & 0xF,
                _ => self.index_of(colour)?.into(),
            };
            Some(line << 4 | index)
        })
    }

    /// Reads hex digits as the palette's colours.
    pub(super) fn colours(&self, digits: &str) -> Result<Vec<Colour>, String> {
        Ok(self
            .indices(digits)?
            .into_iter()
            .map(|index| self.colours[usize::from(index)])
            .collect())
    }

    fn indices(&self, digits: &str) -> Result<Vec<u8>, String> {
        let index = |digit: char| match digit.to_digit(16) {
            Some(index) if (index as usize) < self.colours.len() => Ok(index as u8),
            _ => {
                Err(format!("{digit:?} is not one of the palette's {} colours", self.colours.len()))
            }
        };
        digits.chars().map(index).collect()
    }

    /// Reads `count` scanlines of `length` digits, set apart by spaces.
    fn scanlines(&self, text: &str, count: usize, length: u8) -> Result<Vec<Scanline>, String> {
        let lines = text
            .split_whitespace()
            .map(|line| self.indices(line))
            .collect::<Result<Vec<_>, _>>()?;
        if lines.len() != count || lines.iter().any(|line| line.len() != usize::from(length)) {
            return Err(format!("{text:?} is not {count} line(s) of {length} hex digits"));
        }
        let pack = |line: &Vec<u8>| {
            line.iter().fold(0, |packed, &index| packed << 4 | Scanline::from(index))
        };
        Ok(lines.iter().map(pack).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signatures {
    /// The side of a cell in pixels.
    pub cell: i32,
    pub palette: Palette,
    /// The rows that make a signature.
    pub rows: Vec<i32>,
    /// One scanline for each of `rows`.
    pub known: Vec<(Vec<Scanline>, Tile)>,
    /// A column that shows where a cell starts and ends, which rows cannot.
    pub anchor_column: i32,
    pub anchors: Vec<Scanline>,
}

impl Signatures {
    /// A scanline as a profile writes it.
    pub(crate) fn digits(&self, line: Scanline) -> String {
        format!("{line:0width$X}", width = self.cell as usize)
    }

    pub(super) fn new(keys: &SkinKeys) -> Result<Self, Mistake> {
        let cell = keys.cell.unwrap_or_default();
        require(
            (MIN_CELL..=MAX_CELL).contains(&cell),
            "cell",
            "give a cell's side, from 8 to 32 pixels",
        )?;
        require((1..=16).contains(&keys.palette.len()), "palette", "give 1 to 16 colours")?;
        let rows_fit = (1..=usize::from(cell)).contains(&keys.rows.len())
            && keys.rows.iter().all(|&row| row < cell);
        require(
            rows_fit,
            "rows",
            "give at least one row, each inside the cell and counted from 0",
        )?;
        require(keys.anchor_column < cell, "anchor_column", "the column is outside the cell")?;
        require(
            !keys.anchors.is_empty(),
            "anchors",
            "give the anchor column of at least one tile",
        )?;

        let palette =
            Palette::new(keys.palette.clone(), keys.tolerance.unwrap_or(DEFAULT_TOLERANCE));
        let mut signatures: Vec<(Vec<Scanline>, Tile)> = Vec::new();
        for (&tile, texts) in &keys.signatures {
            let mistake = |cause| Mistake::at(format!("skin.signatures.{tile}"), cause);
            for text in &texts.0 {
                let lines = palette.scanlines(text, keys.rows.len(), cell).map_err(mistake)?;
                if let Some((_, twin)) =
                    signatures.iter().find(|(known, other)| *known == lines && *other != tile)
                {
                    return Err(mistake(format!("the tile `{twin}` has the same signature")));
                }
                signatures.push((lines, tile));
            }
        }
        let anchors = keys.anchors.iter().map(|text| Ok(palette.scanlines(text, 1, cell)?[0]));
        Ok(Self {
            cell: cell.into(),
            rows: keys.rows.iter().map(|&row| row.into()).collect(),
            known: signatures,
            anchor_column: keys.anchor_column.into(),
            anchors: anchors
                .collect::<Result<_, String>>()
                .map_err(|cause| Mistake::at("skin.anchors", cause))?,
            palette,
        })
    }
}
