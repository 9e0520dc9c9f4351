//! Turns the rows of a text board into cells.

use itertools::Itertools;

use super::line::{Line, cell_of, is_dash, is_delimiter, is_padding};
use super::table::inside_bars;
use crate::board::{Board, Cell, Size};
use crate::error::{Error, Result};

pub(super) const CELLS_HELP: &str = "a cell is one of # . 1-8 F ? * ! X ~ (or 0, H, @)";
const EMPTY_HELP: &str = "write an opened empty cell as . and a covered one as #";

/// The cells of a line, with `None` for a blank field of a table.
struct Row<'a> {
    line: &'a Line,
    fields: Vec<Option<Cell>>,
}

impl Row<'_> {
    fn is_blank(&self) -> bool {
        self.fields.iter().all(Option::is_none)
    }
}

pub(super) fn no_rows() -> Error {
    Error::bad_input("there is no row of cells").with_help(CELLS_HELP)
}

/// The error for the first sign of `line` that is no cell.
pub(super) fn stray_sign(line: &Line) -> Option<Error> {
    let sign = line.signs().find(|&sign| cell_of(sign).is_none())?;
    let column = line.text.chars().position(|other| other == sign)? + 1;
    let help =
        if sign == char::REPLACEMENT_CHARACTER { "save the file as UTF-8" } else { CELLS_HELP };
    let error = Error::bad_input(format!("{sign:?} is not a cell")).with_help(help);
    Some(error.at(format_args!("line {}, column {column}", line.number)))
}

/// Splits each line into cells. In a table each field is one cell. A spreadsheet with whole rows
/// in one column is no table in that sense.
fn split(lines: &[Line]) -> Result<Vec<Row<'_>>> {
    let has_delimiter = lines.iter().any(|line| line.text.contains(is_delimiter));
    let parts_fields = |sign| if has_delimiter { is_delimiter(sign) } else { sign == '\t' };
    let words = |field| str::split(field, is_padding).filter(|word| !word.is_empty());
    let fields = |line| inside_bars(line).split(parts_fields);
    let is_table = lines
        .iter()
        .any(|line| fields(&line.text).filter(|field| !field.chars().all(is_padding)).count() > 1);
    let mut rows = Vec::new();
    for line in lines {
        let mut cells = Vec::new();
        if is_table {
            for field in fields(&line.text) {
                if let Some(word) = words(field).find(|word| word.chars().count() > 1) {
                    let error = line.error(format!("the field `{word}` holds more than one sign"));
                    return Err(error.with_help(CELLS_HELP));
                }
                let signs = words(field).flat_map(str::chars).map(cell_of);
                cells.extend(signs.pad_using(1, |_| None));
            }
        } else {
            cells.extend(line.signs().map(cell_of));
        }
        rows.push(Row { line, fields: cells });
    }
    Ok(rows)
}

/// Fails if spaces could be empty cells: in rows that are otherwise written without spaces, every
/// gap lies between two opened cells. Leaving them out would shift the rest of the row.
fn check_gaps(lines: &[Line]) -> Result<()> {
    let is_open = |sign: Option<char>| sign.and_then(cell_of).is_some_and(Cell::is_open);
    let mut first = None;
    for line in lines.iter().filter(|line| line.text.trim().contains(' ')) {
        let words = line.text.split(' ').filter(|word| !word.is_empty()).collect_vec();
        let mut gaps = words.iter().tuple_windows();
        if !gaps.all(|(left, right)| is_open(left.chars().last()) && is_open(right.chars().next()))
        {
            return Ok(());
        }
        first = first.or(words.iter().any(|word| word.chars().count() > 1).then_some(line));
    }
    first.map_or(Ok(()), |line| {
        Err(line.error("a space here could be an empty cell, or only a gap").with_help(EMPTY_HELP))
    })
}

/// Fails if every row has one or two signs before a space and its cells, as the items of a list,
/// numbered rows and the lines of a comment do.
fn check_prefixes(lines: &[Line]) -> Result<()> {
    let has_prefix = |line: &Line| {
        let lengths = line.text.split_whitespace().map(|word| word.chars().count());
        matches!(lengths.collect_tuple(), Some((1..=2, 3..)))
            && line.text.starts_with(|sign: char| cell_of(sign).is_some() || sign == ' ')
    };
    match lines {
        [first, _, ..] if lines.iter().all(has_prefix) => Err(first
            .error("the signs before the space could be cells, or a mark before each row")
            .with_help("remove the marks, or the spaces")),
        _ => Ok(()),
    }
}

/// Which rows of a table, or which columns, belong to the board. Spreadsheets add blank ones around
/// and between the others. Blank ones are empty cells only if they `may_be_cells`, and only beside
/// opened cells, because an empty cell opens its neighbours.
fn kept(strips: &[Vec<Option<Cell>>], may_be_cells: bool, stated: Option<usize>) -> Vec<bool> {
    let is_written = |strip: &&Vec<Option<Cell>>| strip.iter().any(Option::is_some);
    if stated == Some(strips.len()) {
        return vec![true; strips.len()];
    }
    let may_be_cells = may_be_cells && stated != Some(strips.iter().filter(is_written).count());
    let mut kept = Vec::new();
    for run in strips.chunk_by(|a, b| is_written(&a) == is_written(&b)) {
        let beside = [kept.len().checked_sub(1), Some(kept.len() + run.len())];
        let beside = beside.into_iter().filter_map(|at| strips.get(at?));
        let are_cells = may_be_cells && beside.flatten().flatten().all(|cell| cell.is_open());
        kept.extend(run.iter().map(|strip| are_cells || is_written(&strip)));
    }
    kept
}

/// Makes all rows equally long, or names the one that is not.
fn even_out(rows: &mut [Row]) -> Result<()> {
    let written = rows.iter().filter(|row| !row.is_blank());
    let width = written.map(|row| row.fields.len()).min().ok_or_else(no_rows)?;
    // Blank rows are filled up below, which must not take more memory than a spreadsheet's margins.
    if width * rows.len() > 16 * Size::MAX_AREA {
        Size::new(width, rows.len())?;
    }
    for row in &mut *rows {
        // A delimiter after the last field adds no cell.
        if row.is_blank() || row.fields[width..].iter().all(Option::is_none) {
            row.fields.resize(width, None);
        }
    }
    let mut written = rows.iter().filter(|row| !row.is_blank());
    let first = written.next().ok_or_else(no_rows)?;
    written.find(|row| row.fields.len() != first.fields.len()).map_or(Ok(()), |row| {
        Err(row.line.error(format!(
            "this row has {} cells, but the row on line {} has {}",
            row.fields.len(),
            first.line.number,
            first.fields.len()
        )))
    })
}

/// The board whose rows are `lines`. The size that a header has `stated` only helps to tell a
/// table's margins from its empty cells.
pub(super) fn read(lines: &[Line], stated: Option<Size>) -> Result<Board> {
    if let Some(error) = lines.iter().find_map(stray_sign) {
        return Err(error);
    }
    let mut rows = split(lines)?;
    even_out(&mut rows)?;
    check_gaps(lines)?;
    check_prefixes(lines)?;
    let has = |cell| rows.iter().any(|row| row.fields.contains(&Some(cell)));
    let (marks_covered, has_empty_sign) = (has(Cell::Covered), has(Cell::Open(0)));
    if rows.iter().any(|row| row.fields.contains(&None)) {
        let may_be_cells = marks_covered && !has_empty_sign;
        drop_margins(&mut rows, may_be_cells, stated);
    }
    for row in rows.iter().filter(|_| !marks_covered) {
        let dash = row.line.signs().find(|&sign| is_dash(sign)).map(|dash| format!("{dash:?}"));
        if let Some(sign) = dash.or(row.fields.contains(&None).then(|| "a blank field".into())) {
            let cause = format!("{sign} could be an empty cell or a covered one, as no # is used");
            return Err(row.line.error(cause).with_help(EMPTY_HELP));
        }
    }
    let with_sign = |sign| lines.iter().find(|line| line.text.contains(sign));
    if let Some(line) = with_sign('⬜').filter(|_| with_sign('#').is_some() && !has_empty_sign) {
        let cause = "'⬜' could be a covered cell or an empty one, as # is used too";
        return Err(line.error(cause).with_help(EMPTY_HELP));
    }
    let size = Size::new(rows[0].fields.len(), rows.len())?;
    let cells = rows.iter().flat_map(|row| &row.fields).map(|field| field.unwrap_or(Cell::Open(0)));
    Ok(Board::from_cells(size, cells.collect(), None))
}

fn drop_margins(rows: &mut Vec<Row>, may_be_cells: bool, stated: Option<Size>) {
    let across = rows.iter().map(|row| row.fields.clone()).collect_vec();
    let column = |at| across.iter().map(|fields| fields[at]).collect_vec();
    let down = (0..across[0].len()).map(column).collect_vec();
    let mut keeps_row = kept(&across, may_be_cells, stated.map(|size| size.height)).into_iter();
    rows.retain(|_| keeps_row.next() == Some(true));
    let keeps_column = kept(&down, may_be_cells, stated.map(|size| size.width));
    for row in rows {
        let mut keeps = keeps_column.iter();
        row.fields.retain(|_| keeps.next() == Some(&true));
    }
}
