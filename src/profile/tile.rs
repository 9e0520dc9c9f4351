//! The states that a cell can be drawn in, and their names in a profile.

use std::fmt;

use serde::Deserialize;

use crate::board::Cell;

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
