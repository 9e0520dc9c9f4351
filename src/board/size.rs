//! Positions, board sizes and neighbourhoods.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const MAX_SIDE: usize = 256;

/// A cell's place, from 0 at the top left. In JSON it is `[column, row]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Position {
    /// Cells from the left.
    pub column: usize,
    /// Cells from the top.
    pub row: usize,
}

impl Position {
    /// The position at `column` and `row`.
    #[must_use]
    pub fn new(column: usize, row: usize) -> Self {
        Self { column, row }
    }
}

impl From<[usize; 2]> for Position {
    fn from([column, row]: [usize; 2]) -> Self {
        Self { column, row }
    }
}

impl From<Position> for [usize; 2] {
    fn from(position: Position) -> Self {
        [position.column, position.row]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", self.column, self.row)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub(crate) const MAX_AREA: usize = MAX_SIDE * MAX_SIDE;

    pub(crate) fn new(width: usize, height: usize) -> Result<Self> {
        if (1..=MAX_SIDE).contains(&width) && (1..=MAX_SIDE).contains(&height) {
            return Ok(Self { width, height });
        }
        Err(Error::bad_input(format!(
            "a board of {width}x{height} is outside the limits of 1x1 to {MAX_SIDE}x{MAX_SIDE}"
        )))
    }

    pub(crate) fn area(self) -> usize {
        self.width * self.height
    }

    /// Up to `count` cells. A large prime walks through them without following a row or a column.
    pub(crate) fn scattered(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count.min(self.area())).map(move |nth| nth * 104_729 % self.area())
    }

    pub(crate) fn index(self, Position { column, row }: Position) -> Option<usize> {
        (column < self.width && row < self.height).then(|| row * self.width + column)
    }

    pub(crate) fn position(self, index: usize) -> Position {
        Position::new(index % self.width, index / self.width)
    }

    /// The cell in the middle, or the one to the right of and below it.
    pub(crate) fn middle(self) -> usize {
        self.height / 2 * self.width + self.width / 2
    }

    /// The up to eight cells around `index`, in rising order.
    pub(crate) fn neighbours(self, index: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let Position { column, row } = self.position(index);
        let mut around = [0; 8];
        let mut count = 0;
        for y in row.saturating_sub(1)..(row + 2).min(self.height) {
            for x in column.saturating_sub(1)..(column + 2).min(self.width) {
                if (x, y) != (column, row) {
                    around[count] = y * self.width + x;
                    count += 1;
                }
            }
        }
        around.into_iter().take(count)
    }

    /// The cells around `index`, on a board whose opposite edges touch.
    pub(crate) fn neighbours_across_edges(self, index: usize) -> impl Iterator<Item = usize> {
        let Position { column, row } = self.position(index);
        let around = |at: usize, length: usize| [(at + length - 1) % length, at, (at + 1) % length];
        itertools::iproduct!(around(row, self.height), around(column, self.width))
            .map(move |(y, x)| y * self.width + x)
            .filter(move |&other| other != index)
    }

    /// `cells` in sets that hang together by sides or corners, and do not touch each other.
    pub(crate) fn patches(self, cells: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut left: std::collections::BTreeSet<usize> = cells.into_iter().collect();
        let mut patches = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut patch, mut next) = (vec![first], 0);
            while let Some(&cell) = patch.get(next) {
                patch.extend(self.neighbours(cell).filter(|other| left.remove(other)));
                next += 1;
            }
            patches.push(patch);
        }
        patches
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// Splits `30x16`, `30x16/99` or `30x16x99` into its numbers, without judging them.
fn split_dimensions(text: &str) -> Option<(usize, usize, Option<usize>)> {
    let number = |digits: &str| {
        let all_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        all_digits.then(|| digits.parse().unwrap_or(usize::MAX))
    };
    let (width, rest) = text.split_once(['x', 'X', '×'])?;
    let (height, mines) = match rest.split_once(['x', 'X', '×', '/']) {
        Some((height, mines)) => (height, Some(number(mines)?)),
        None => (rest, None),
    };
    Some((number(width)?, number(height)?, mines))
}

/// A size with its total of mines, written `30x16/99`. At least one cell is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Setup {
    pub size: Size,
    pub mines: usize,
}

impl Setup {
    pub(crate) const BEGINNER: Self = Self::standard(9, 9, 10);
    pub(crate) const INTERMEDIATE: Self = Self::standard(16, 16, 40);
    pub(crate) const EXPERT: Self = Self::standard(30, 16, 99);
    /// The three levels of the classic game, which most clones have too.
    pub(crate) const LEVELS: [Self; 3] = [Self::BEGINNER, Self::INTERMEDIATE, Self::EXPERT];

    const fn standard(width: usize, height: usize, mines: usize) -> Self {
        Self { size: Size { width, height }, mines }
    }
}

impl FromStr for Setup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "beginner" => return Ok(Self::BEGINNER),
            "intermediate" => return Ok(Self::INTERMEDIATE),
            "expert" => return Ok(Self::EXPERT),
            _ => {}
        }
        let Some((width, height, Some(mines))) = split_dimensions(text) else {
            return Err(Error::bad_input(
                "expected COLUMNSxROWS/MINES such as 30x16/99, or beginner, intermediate or expert",
            ));
        };
        let size = Size::new(width, height)?;
        if mines >= size.area() {
            return Err(Error::bad_input(format!("{mines} mines leave no safe cell on {size}")));
        }
        Ok(Self { size, mines })
    }
}

impl TryFrom<String> for Setup {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.size, self.mines)
    }
}
