//! What invented skins draw on their tiles. None of it comes from the learner's own models.

use itertools::Itertools;

use crate::board::Cell;
use crate::frame::{DIGIT_SEGMENTS, glyph_dots};

const SMALL: [&str; 5] = [
    ".#. ### ### #.# ### ### ### ###",
    "##. ..# ..# #.# #.. #.. ..# #.#",
    ".#. ### .## ### ### ### ..# ###",
    ".#. #.. ..# ..# ..# #.# ..# #.#",
    "### ### ### ..# ### ### ..# ###",
];
const TERMINAL: [&str; 7] = [
    "..#.. .###. ##### ...#. ##### ..##. ##### .###.",
    ".##.. #...# ...#. ..##. #.... .#... ....# #...#",
    "..#.. ....# ..#.. .#.#. ####. #.... ...#. #...#",
    "..#.. ...#. ...#. #..#. ....# ####. ..#.. .###.",
    "..#.. ..#.. ....# ##### ....# #...# .#... #...#",
    "..#.. .#... #...# ...#. #...# #...# .#... #...#",
    ".###. ##### .###. ...#. .###. .###. .#... .###.",
];
const DICE: [&str; 3] = [
    "... #.. #.. #.# #.# #.# #.# ###",
    ".#. ... .#. ... .#. #.# ### #.#",
    "... ..# ..# #.# #.# #.# #.# ###",
];
/// Two flags, a question mark, two mines and a cross.
const MARKS: [&str; 9] = [
    "...##.... .#####... ..#####.. ....#.... ...###... ##.....##",
    ".####.... .#######. .##...##. .#.###.#. .#######. ###...###",
    "#####.... .######## ......##. ..#####.. .#######. .###.###.",
    ".####.... .######.. .....##.. .#######. ######### ..#####..",
    "...##.... .###..... ....##... ######### ######### ...###...",
    "....#.... .#....... ....##... .#######. ######### ..#####..",
    "....#.... .#....... ......... ..#####.. .#######. .###.###.",
    "..#####.. .#....... ....##... .#.###.#. .#######. ###...###",
    ".#######. .#....... ....##... ....#.... ...###... ##.....##",
];
/// The typefaces that text counters are measured from.
const TYPEFACES: &str = include_str!("glyphs.txt");
pub(super) const FONTS: usize = 14;

/// Ink from 0 to 1, row by row.
pub(super) struct Glyph {
    rows: Vec<Vec<f32>>,
    /// Whether each value is a round dot, a square, or a sample to blend with the next.
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Dots,
    Blocks,
    Smooth,
}

impl Glyph {
    fn from_sheet(sheet: &[&str], which: usize, kind: Kind) -> Self {
        let mut rows = vec![vec![0.0; sheet[0].find(' ').unwrap()]; sheet.len()];
        glyph_dots(sheet, which).for_each(|(x, y, _)| rows[y as usize][x as usize] = 1.0);
        Self { rows, kind }
    }

    fn segments(digit: usize) -> Self {
        // Left, top, right and bottom of each segment.
        let bars = [
            [0, 0, 5, 0],
            [5, 0, 5, 4],
            [5, 4, 5, 8],
            [0, 8, 5, 8],
            [0, 4, 0, 8],
            [0, 0, 0, 4],
            [0, 4, 5, 4],
        ];
        let mut rows = vec![vec![0.0; 6]; 9];
        for (bit, [left, top, right, bottom]) in bars.into_iter().enumerate() {
            for (x, y) in itertools::iproduct!(left..=right, top..=bottom) {
                rows[y][x] += f32::from(DIGIT_SEGMENTS[digit] >> bit & 1);
            }
        }
        Self { rows, kind: Kind::Blocks }
    }

    fn typeface(face: usize, digit: usize) -> Self {
        let line =
            TYPEFACES.lines().filter(|line| line.starts_with(&format!("{digit} "))).nth(face);
        let row = |row: &str| {
            row.chars().map(|ink| ink.to_digit(16).unwrap() as f32 / 12.0).collect_vec()
        };
        Self { rows: line.unwrap().split(' ').skip(1).map(row).collect(), kind: Kind::Smooth }
    }

    /// `None` for a blank tile. `variant` picks the flag and the mine.
    pub(super) fn of(cell: Cell, font: usize, variant: usize) -> Option<Self> {
        let mark = |which| Self::from_sheet(&MARKS, which, Kind::Smooth);
        Some(match (cell, font) {
            (Cell::Covered | Cell::Open(0) | Cell::Unreadable, _) => return None,
            (Cell::Open(digit), 0) => {
                Self::from_sheet(&SMALL, usize::from(digit) - 1, Kind::Blocks)
            }
            (Cell::Open(digit), 1) => {
                Self::from_sheet(&TERMINAL, usize::from(digit) - 1, Kind::Blocks)
            }
            (Cell::Open(digit), 2) => Self::segments(digit.into()),
            (Cell::Open(digit), 3 | 4) => {
                Self::from_sheet(&DICE, usize::from(digit) - 1, Kind::Dots)
            }
            (Cell::Open(digit), face) => Self::typeface(face - 5, digit.into()),
            (Cell::Flag, _) => mark(variant % 2),
            (Cell::Question, _) => mark(2),
            (Cell::Mine | Cell::MineHit, _) => mark(3 + variant / 2 % 2),
            (Cell::WrongFlag, _) => mark(5),
        })
    }

    /// The ink at a place from the glyph's middle, in units of its height.
    pub(super) fn ink(&self, right: f32, down: f32, slant: f32) -> f32 {
        let (width, height) = (self.rows[0].len() as f32, self.rows.len() as f32);
        let right = if self.kind == Kind::Dots { right } else { right + slant * down };
        let (x, y) = (right * height + width / 2.0, (down + 0.5) * height);
        let at = |x: f32, y: f32| {
            let row = self.rows.get(y as usize).filter(|_| x >= 0.0 && y >= 0.0);
            row.and_then(|row| row.get(x as usize)).map_or(0.0, |ink| ink.min(1.0))
        };
        match self.kind {
            Kind::Blocks => at(x, y),
            Kind::Dots => at(x, y) * f32::from((x.fract() - 0.5).hypot(y.fract() - 0.5) < 0.36),
            Kind::Smooth => {
                let around = itertools::iproduct!([-0.25, 0.25], [-0.25, 0.25]);
                around.map(|(dx, dy)| at(x + dx, y + dy)).sum::<f32>() / 4.0
            }
        }
    }
}
