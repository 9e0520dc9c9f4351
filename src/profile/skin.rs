//! How tiles look: the `[skin]` table, checked and made ready for look-ups.

use std::fmt;

use serde::Deserialize;

use super::schema::{Mistake, SkinKeys};
use crate::board::Cell;
use crate::frame::Colour;

/// A line of pixels as palette indices, four bits each, with the first pixel highest.
pub(crate) type Scanline = u128;

const MAX_CELL: u8 = (Scanline::BITS / 4) as u8;
const MIN_CELL: u8 = 8;
const DEFAULT_TOLERANCE: u8 = 12;

/// The 16 states that a cell can be drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Tile {
    Of(Cell),
    /// A question mark while a button holds it down. It is not open yet.
    PressedQuestion,
}

const TILE_NAMES: [(&str, Tile); 16] = [
    ("covered", Tile::Of(Cell::Covered)),
    ("empty", Tile::Of(Cell::Open(0))),
    ("1", Tile::Of(Cell::Open(1))),
    ("2", Tile::Of(Cell::Open(2))),
    ("3", Tile::Of(Cell::Open(3))),
    ("4", Tile::Of(Cell::Open(4))),
    ("5", Tile::Of(Cell::Open(5))),
    ("6", Tile::Of(Cell::Open(6))),
    ("7", Tile::Of(Cell::Open(7))),
    ("8", Tile::Of(Cell::Open(8))),
    ("flag", Tile::Of(Cell::Flag)),
    ("question", Tile::Of(Cell::Question)),
    ("pressed-question", Tile::PressedQuestion),
    ("mine", Tile::Of(Cell::Mine)),
    ("mine-hit", Tile::Of(Cell::MineHit)),
    ("wrong-flag", Tile::Of(Cell::WrongFlag)),
];

impl Tile {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        TILE_NAMES.into_iter().map(|(_, tile)| tile)
    }

    pub(crate) fn cell(self) -> Cell {
        match self {
            Self::Of(cell) => cell,
            Self::PressedQuestion => Cell::Question,
        }
    }
}

impl TryFrom<String> for Tile {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = TILE_NAMES.iter().find(|(name, _)| *name == text);
        let names = || TILE_NAMES.map(|(name, _)| name).join(", ");
        found
            .map(|&(_, tile)| tile)
            .ok_or_else(|| format!("{text:?} is not a tile: use {}", names()))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(TILE_NAMES.iter().find(|(_, tile)| tile == self).map_or("", |(name, _)| name))
    }
}

/// Up to 16 colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    colours: Vec<Colour>,
    tolerance: u8,
}

impl Palette {
    /// The nearest colour, if it is within the tolerance.
    pub(crate) fn index_of(&self, colour: Colour) -> Option<u8> {
        let (distance, index) =
            self.colours.iter().map(|known| known.distance(colour)).zip(0..).min()?;
        (distance <= self.tolerance).then_some(index)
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

    /// Reads hex digits as palette indices.
    pub(super) fn indices(&self, digits: &str) -> Result<Vec<u8>, String> {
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
pub(crate) struct Skin {
    /// The side of a cell in pixels, at the size that the signatures were taken.
    pub cell: i32,
    pub palette: Palette,
    /// The rows that make a signature.
    pub rows: Vec<i32>,
    /// One scanline for each of `rows`.
    pub signatures: Vec<(Vec<Scanline>, Tile)>,
    /// A column that shows where a cell starts and ends, which rows cannot.
    pub anchor_column: i32,
    pub anchors: Vec<Scanline>,
}

impl Skin {
    pub(super) fn new(keys: &SkinKeys) -> Result<Self, Mistake> {
        let require = |holds: bool, key: &str, cause: &str| {
            if holds { Ok(()) } else { Err(Mistake::at(format!("skin.{key}"), cause)) }
        };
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
        require(!keys.signatures.is_empty(), "signatures", "give at least one tile")?;

        let tolerance = keys.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        let palette = Palette { colours: keys.palette.clone(), tolerance };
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
            signatures,
            anchor_column: keys.anchor_column.into(),
            anchors: anchors
                .collect::<Result<_, String>>()
                .map_err(|cause| Mistake::at("skin.anchors", cause))?,
            palette,
        })
    }

    pub(crate) fn knows(&self, tile: Tile) -> bool {
        self.signatures.iter().any(|&(_, known)| known == tile)
    }
}
