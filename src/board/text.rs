//! The text form of a board, as minesight prints it and as people save it.

use std::fmt;
use std::str::FromStr;

use super::size::split_dimensions;
use super::{Board, Cell, Size};
use crate::error::{Error, Result};

const CELLS_HELP: &str = "a cell is one of # . 1-8 F ? * ! X ~ (or 0, H, @)";

/// A line that is not blank, with its number in the file.
struct Line<'a> {
    number: usize,
    text: &'a str,
}

fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"' | '\u{FEFF}' | '\u{200B}' | '\x1A')
}

impl Line<'_> {
    fn dimensions(&self) -> Option<(usize, usize, Option<usize>)> {
        split_dimensions(&self.text.replace(is_padding, ""))
    }

    fn is_prose(&self) -> bool {
        self.text.chars().any(|symbol| !is_padding(symbol) && Cell::from_symbol(symbol).is_none())
    }

    fn cells(&self) -> Result<Vec<Cell>> {
        let place = |column: usize| format!("line {}, column {}", self.number, column + 1);
        let mut cells = Vec::new();
        let mut separators = 0;
        for (column, symbol) in self.text.chars().enumerate() {
            if is_padding(symbol) {
                separators += usize::from(matches!(symbol, ',' | ';'));
                continue;
            }
            // Dropping an empty field would shift the rest of the row without a word.
            if separators > 1 && !cells.is_empty() {
                return Err(Error::bad_input("the field before this one is empty")
                    .with_help("write an opened empty cell as . and a covered one as #")
                    .at(place(column)));
            }
            separators = 0;
            cells.push(Cell::from_symbol(symbol).ok_or_else(|| {
                Error::bad_input(format!("{symbol:?} is not a cell"))
                    .with_help(CELLS_HELP)
                    .at(place(column))
            })?);
        }
        Ok(cells)
    }
}

fn board_of(lines: &[Line]) -> Result<Board> {
    let Some(first) = lines.first() else {
        return Err(Error::bad_input("there is no row of cells").with_help(CELLS_HELP));
    };
    let width = first.cells()?.len();
    let mut cells = Vec::new();
    for line in lines {
        let row = line.cells()?;
        if row.len() != width {
            return Err(Error::bad_input(format!(
                "line {}: this row has {} cells, but the row on line {} has {width}",
                line.number,
                row.len(),
                first.number
            )));
        }
        cells.extend(row);
    }
    Ok(Board::from_cells(Size::new(width, lines.len())?, cells, None))
}

fn board_under_header(header: &Line, rest: &[Line]) -> Option<Result<Board>> {
    let (width, height, mines) = header.dimensions()?;
    let misfit = |cause: String| Error::bad_input(cause).at(format!("line {}", header.number));
    // Some programs sign their files below the last row.
    let rows = match rest.split_at_checked(height) {
        Some((rows, notes)) if notes.iter().all(Line::is_prose) => rows,
        _ => rest,
    };
    Some(board_of(rows).and_then(|mut board| {
        if board.size != (Size { width, height }) {
            let rows = board.size;
            return Err(misfit(format!(
                "the header says {width}x{height}, but the rows are {rows}"
            )));
        }
        board.mines = mines;
        Ok(board)
    }))
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let is_fence = |line: &str| line.trim_start().starts_with("```");
        let lines: Vec<Line> = (1..)
            .zip(text.split(['\n', '\r']))
            .filter(|(_, text)| !text.chars().all(is_padding) && !is_fence(text))
            .map(|(number, text)| Line { number, text })
            .collect();
        let is_title = |line: &Line| line.is_prose() && line.dimensions().is_none();
        let Some(start) = lines.iter().position(|line| !is_title(line)) else {
            // With titles alone, the first stray character is the likeliest cause.
            return board_of(&lines);
        };
        let lines = &lines[start..];
        match board_under_header(&lines[0], &lines[1..]) {
            None => board_of(lines),
            // `1x1` is also a row: a one, a wrong flag and a one.
            Some(board) => board.or_else(|misfit| board_of(lines).map_err(|_| misfit)),
        }
    }
}

impl Board {
    /// Builds a board from its rows in the text form, as JSON carries them. The total is unknown.
    ///
    /// # Errors
    /// If a character is no cell, the rows are ragged, or the board is empty or over 256x256.
    pub fn from_rows<Row: AsRef<str>>(rows: &[Row]) -> Result<Self> {
        let lines = (1..).zip(rows).map(|(number, row)| Line { number, text: row.as_ref() });
        board_of(&lines.collect::<Vec<_>>())
    }

    /// The rows in the text form, from the top.
    #[must_use]
    pub fn rows(&self) -> Vec<String> {
        let text = |row: &[Cell]| row.iter().map(|cell| cell.symbol()).collect();
        self.cells.chunks(self.size.width).map(text).collect()
    }
}

impl Board {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn any_text_gives_an_error_or_a_board_that_prints_as_itself(
            text in "([0-9]{1,2}[xX][0-9]{1,2}([x/][0-9]{1,22})?\n)?([#.0-9FhX?*!~@,; \t`\"é]{0,4}[\r\n]){0,4}\\PC{0,2}",
        ) {
            if let Ok(board) = text.parse::<Board>() {
                prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
            }
        }
    }

    fn failure(text: &str) -> String {
        text.parse::<Board>().unwrap_err().to_string()
    }

    #[test]
    fn boards_as_people_save_them_equal_the_clean_one() {
        for text in [
            "4x2/3\n.1F#\n.2*#",
            "4X2x3\r\n01fH\r\n02@h\r\n",
            "4x2x3\n01FH\n02@H\nSaved by some program\n",
            "My game\n\n```text\n  4x2/3\n  . 1 F #\n\n  . 2 * #\n```\n",
            "4x2/3,,,\n.,1,F,#\n.,2,*,#\n,,,\n",
            "\u{FEFF}4x2/3\r\".\";\"1\";\"F\";\"#\"\r.\t2\t*\t#",
        ] {
            assert_eq!(text.parse::<Board>().unwrap().to_string(), "4x2/3\n.1F#\n.2*#", "{text:?}");
        }
    }

    #[test]
    fn a_row_that_looks_like_a_header_stays_a_row() {
        assert_eq!("1x1\n###".parse::<Board>().unwrap().rows(), ["1X1", "###"]);
    }

    #[test]
    fn mistakes_name_their_line_and_cause() {
        assert_eq!(
            failure("###\n\n##"),
            "line 3: this row has 2 cells, but the row on line 1 has 3"
        );
        assert_eq!(failure("###\n#9#"), "line 2, column 2: '9' is not a cell");
        assert_eq!(failure("4x4/2\n##\n##"), "line 1: the header says 4x4, but the rows are 2x2");
        assert_eq!(failure("1,,#\n1,,#"), "line 1, column 4: the field before this one is empty");
        assert_eq!(failure(" \n"), "there is no row of cells");
        assert!(failure(&"#".repeat(257)).contains("256x256"));
    }
}
