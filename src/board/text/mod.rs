//! The text form of a board, as minesight prints it and as people type, paste and save it.
//!
//! Text is cut into normalised lines ([`mod@line`]). The [`heading`] is taken off the top, and the
//! remaining [`rows`] become cells. No line that could be a row is dropped on the way: where a line
//! or a sign could mean two things, reading fails and says so.

mod heading;
mod line;
mod rows;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::{Board, Cell};
use crate::error::{Error, Result};
use line::Line;

/// What `read --json` prints, for a board or for a failure.
#[derive(Deserialize)]
struct JsonBoard {
    board: Option<Vec<String>>,
    mines: Option<usize>,
    error: Option<String>,
}

fn from_json(text: &str) -> Result<Board> {
    let json: JsonBoard = serde_json::from_str(text)
        .map_err(|cause| Error::bad_input(format!("this JSON is no board: {cause}")))?;
    let rows = json.board.ok_or_else(|| {
        Error::bad_input(match json.error {
            Some(cause) => format!("this JSON holds no board, but an error: {cause}"),
            None => "this JSON has no `board`".to_owned(),
        })
    })?;
    let board = Board::from_rows(&rows).map_err(|error| error.at("`board`"))?;
    Ok(Board { mines: json.mines, ..board })
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_text(text).map(|(board, _)| board)
    }
}

impl Board {
    /// The board in `text`, and a note for the user on each line that was passed over.
    pub(crate) fn from_text(text: &str) -> Result<(Self, Vec<String>)> {
        let unfenced = text.trim().trim_matches('`').trim_start_matches("json");
        let after_brace = unfenced.trim_start().strip_prefix('{');
        if after_brace.is_some_and(|rest| rest.trim_start().starts_with('"')) {
            return Ok((from_json(unfenced)?, Vec::new()));
        }
        heading::read(&Line::all(text))
    }

    /// Builds a board from its rows in the text form, as JSON carries them. The total is unknown.
    ///
    /// # Errors
    /// If a character is no cell, the rows are ragged, or the board is empty or over 256x256.
    pub fn from_rows<Row: AsRef<str>>(rows: &[Row]) -> Result<Self> {
        let lines = (1..).zip(rows).map(|(number, row)| Line::new(number, row.as_ref()));
        rows::read(&lines.collect::<Vec<_>>(), None)
    }

    /// The rows in the text form, from the top.
    #[must_use]
    pub fn rows(&self) -> Vec<String> {
        let text = |row: &[Cell]| row.iter().map(|cell| cell.symbol()).collect();
        self.cells.chunks(self.size.width).map(text).collect()
    }

    /// The position as `JSMinesweeper` and its relatives save it. They know only numbers, covered
    /// cells and flags, and need the total.
    pub(crate) fn to_mine_file(&self) -> Result<String> {
        let mines = self.mines.ok_or_else(|| {
            Error::bad_input("a .mine file needs the total of mines")
                .with_help("give it with --mines")
        })?;
        let symbol = |cell: &Cell| match *cell {
            Cell::Open(count) => char::from(b'0' + count),
            Cell::Flag | Cell::Mine | Cell::MineHit => 'F',
            _ => 'H',
        };
        let mut text = format!("{}x{mines}\n", self.size);
        for row in self.cells.chunks(self.size.width) {
            text.extend(row.iter().map(symbol).chain(['\n']));
        }
        Ok(text)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.size)?;
        if let Some(mines) = self.mines {
            write!(out, "/{mines}")?;
        }
        self.rows().iter().try_for_each(|row| write!(out, "\n{row}"))
    }
}
