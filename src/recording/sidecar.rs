//! The labels of a picture: what `read --json` prints, kept as `name.json` beside `name.png`.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, State};
use crate::calibration::Reading;
use crate::error::{Error, Result};
use crate::files::{newer_format, read_text};
use crate::frame::{Frame, Rect};

pub(super) const FORMAT: u32 = 1;
/// A wrong grid would list every cell.
const MAX_CELLS_NAMED: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sidecar {
    format: u32,
    #[serde(default)]
    pub profile: Option<String>,
    pub grid: Rect,
    #[serde(with = "rows")]
    pub board: Board,
    pub mines: Option<usize>,
    pub state: State,
    #[serde(default, skip_serializing)]
    unreadable_allowed: usize,
}

/// A board as its rows of text.
mod rows {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::board::Board;

    pub(super) fn serialize<S: Serializer>(
        board: &Board,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        board.rows().serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Board, D::Error> {
        let rows = Vec::<String>::deserialize(deserializer)?;
        Board::from_rows(&rows).map_err(|error| serde::de::Error::custom(error.at("`board`")))
    }
}

/// Parses JSON that carries `format`. The format is checked first: a newer file's keys are not
/// mistakes.
pub(super) fn parse_versioned<T: DeserializeOwned>(text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let invalid = |cause: serde_json::Error| Error::bad_input(cause.to_string());
    match serde_json::from_str::<Version>(text).map_err(invalid)?.format {
        FORMAT => serde_json::from_str(text).map_err(invalid),
        0 => Err(Error::bad_input("there is no format 0")),
        newer => Err(newer_format(newer.into(), FORMAT.into())),
    }
}

impl Sidecar {
    pub(super) fn without_total(profile: &str, grid: Rect, board: &Board, state: State) -> Self {
        let profile = Some(profile.to_owned());
        Self {
            format: FORMAT,
            profile,
            grid,
            board: board.clone(),
            mines: None,
            state,
            unreadable_allowed: 0,
        }
    }

    pub(crate) fn of(reading: &Reading) -> Self {
        let labels = Self::without_total(
            reading.profile(),
            reading.grid(),
            reading.board(),
            reading.state(),
        );
        Self { mines: reading.board().mines(), ..labels }
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        parse_versioned(&read_text(path)?).map_err(|error| error.at(path.display()))
    }

    /// Checks that the labelled grid could be in `frame`.
    pub(crate) fn check_fit(&self, frame: &Frame) -> Result<()> {
        let Rect { x, y, width, height } = self.grid;
        let fits = |start: i32, length: i32, cells: usize, room: u32| {
            start >= 0
                && i64::from(length) >= cells as i64 * 8
                && i64::from(start) + i64::from(length) <= i64::from(room)
        };
        if fits(x, width, self.board.width(), frame.width())
            && fits(y, height, self.board.height(), frame.height())
        {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "the labelled grid {} does not fit the picture and the board",
            self.grid
        )))
    }

    /// How `reading` differs from these labels, a line each.
    pub(crate) fn differences(&self, reading: &Reading) -> Vec<String> {
        let (expected, found) = (&self.board, reading.board());
        let size = expected.size();
        if found.size() != size {
            return vec![format!("the board is {size}, but {} was read", found.size())];
        }
        let mut differences = Vec::new();
        let quarter_cell = f64::from(self.grid.width) / size.width as f64 / 4.0;
        let edges = |rect: Rect| {
            let [x, y, width, height] = <[i32; 4]>::from(rect).map(f64::from);
            [x, y, x + width, y + height]
        };
        if edges(self.grid)
            .iter()
            .zip(edges(reading.grid()))
            .any(|(a, b)| (a - b).abs() > quarter_cell)
        {
            differences.push(format!(
                "the grid is at {}, but was found at {}",
                self.grid,
                reading.grid()
            ));
        }
        let mut cells: Vec<usize> =
            (0..size.area()).filter(|&index| expected.at(index) != found.at(index)).collect();
        if cells.iter().filter(|&&index| found.at(index) == Cell::Unreadable).count()
            <= self.unreadable_allowed
        {
            cells.retain(|&index| found.at(index) != Cell::Unreadable);
        }
        differences.extend(cells.iter().take(MAX_CELLS_NAMED).map(|&index| {
            let (is, read) = (expected.at(index).symbol(), found.at(index).symbol());
            format!("cell {} is {is}, but {read} was read", size.position(index))
        }));
        if let Some(more @ 1..) = cells.len().checked_sub(MAX_CELLS_NAMED) {
            differences.push(format!("{more} more cells differ"));
        }
        if (self.state == State::Lost) != (reading.state() == State::Lost) {
            differences.push(
                format!("the game is {:?}, but was read as {:?}", self.state, reading.state())
                    .to_lowercase(),
            );
        }
        if let Some((is, read)) = self.mines.zip(found.mines()).filter(|(is, read)| is != read) {
            differences.push(format!("the total is {is}, but {read} was read"));
        }
        differences
    }
}
