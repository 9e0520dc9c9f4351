//! What stands around the rows of a text board: titles, a header, a table's labels, and notes.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::line::{Line, cell_of, is_delimiter, is_padding};
use super::rows::{self, CELLS_HELP};
use super::table::{fields, without_labels};
use crate::board::{Board, Size};
use crate::error::Result;

/// `30x16/99`, `30x16x99`, `Expert (30 x 16, 99 mines)` or `mines: 99`, once the punctuation has
/// become spaces. U+FFFD is what the `×` of a Latin-1 file is read as.
static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^ \s*
        (?: (?: beginner | intermediate | expert | custom | board | size ) \s* )?
        (?: (?<width> \d+ ) \s* [x×\x{FFFD}] \s* (?<height> \d+ ) \s* )?
        (?: [x×\x{FFFD}/] \s* (?<a> \d+ ) (?: \s* mines? )?
          | (?: (?: with | and | - ) \s* )? \b (?<b> \d+ ) \s* (?: mines? | bombs? )
          | (?: total \s* )? (?: mines | bombs ) \s* (?<c> \d+ )
        )? \s* $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// What a header line states.
#[derive(Clone, Copy, Default)]
struct Header {
    size: Option<Size>,
    mines: Option<usize>,
}

impl Header {
    fn of(line: &Line) -> Option<Self> {
        let is_punctuation = |sign| is_padding(sign) || is_delimiter(sign) || ":=()".contains(sign);
        let words = line.text.to_lowercase().replace(is_punctuation, " ");
        let found = HEADER.captures(&words)?;
        let number = |name| Some(found.name(name)?.as_str().parse().unwrap_or(usize::MAX));
        let size = number("width").zip(number("height"));
        let size = size.map(|(width, height)| Size { width, height });
        let in_words = number("b").or(number("c"));
        let mines = in_words.or(number("a"));
        (size.is_some() || in_words.is_some()).then_some(Self { size, mines })
    }
}

/// Whether `line` could be a row of `width` cells, with a slip in it or in the writer's own signs.
fn could_be_row(line: &Line, width: usize) -> bool {
    let letters = line.signs().filter(|&sign| sign.is_alphabetic() && cell_of(sign).is_none());
    let is_word = letters.unique().count() >= 3;
    let length = line.signs().count();
    (!is_word && length == width)
        || (mostly_cells(line) && length.abs_diff(width) <= 1)
        || has_one_stray_field(line, width)
}

/// Whether `line` is a table's row of `width` cells but for one field, which may be a long word.
fn has_one_stray_field(line: &Line, width: usize) -> bool {
    let is_cell = |word: &&str| word.chars().exactly_one().ok().and_then(cell_of).is_some();
    let cells =
        line.text.split(|sign| is_padding(sign) || is_delimiter(sign)).filter(is_cell).count();
    let blanks = fields(line).iter().filter(|field| field.is_empty()).count();
    cells >= 2 && cells + blanks + 1 >= width
}

/// Whether `line` begins or ends with a row of `width` cells. An underline does neither.
fn holds_row(line: &Line, width: usize) -> bool {
    if is_dashes(line) {
        return false;
    }
    let is_cell = |sign: &char| cell_of(*sign).is_some();
    line.signs().take_while(is_cell).count() >= width
        || line.signs().rev().take_while(is_cell).count() >= width
}

fn mostly_cells(line: &Line) -> bool {
    line.signs().filter(|&sign| cell_of(sign).is_some()).count() * 2 >= line.signs().count()
}

fn is_dashes(line: &Line) -> bool {
    line.text.trim().chars().all(|sign| sign == '-') && line.signs().next().is_some()
}

/// How many of `lines` come before the rows. A header that gives the size shows where the rows
/// begin, so any line above it that is not plain cells is a title, even a date.
fn heading_length(lines: &[Line]) -> usize {
    let is_empty = |line: &Line| line.signs().next().is_none();
    let is_sized = |line: &Line| Header::of(line).is_some_and(|header| header.size.is_some());
    let is_row = |line: &Line| line.has_only_cells() && !is_empty(line) && !line.text.contains('-');
    let above_header = lines.iter().position(|line| is_sized(line) || is_row(line));
    let mut length = above_header.filter(|&at| is_sized(&lines[at])).map_or(0, |at| at + 1);
    // Where the rows write their empty cells as dots, a line of dashes above them is a rule.
    let has_dotted_rows = lines.iter().all(|line| is_dashes(line) || !line.text.contains('-'))
        && lines.iter().any(|line| is_row(line) && line.text.contains('.'));
    for (at, line) in lines.iter().enumerate().skip(length) {
        let underlines = |title: &Line| {
            Header::of(title).is_none() && title.text.trim().chars().count() == line.signs().count()
        };
        let is_rule = at == length
            && is_dashes(line)
            && (has_dotted_rows || lines[..at].last().is_some_and(underlines));
        let is_total = Header::of(line).is_some_and(|header| header.size.is_none());
        if is_total || is_rule || !mostly_cells(line) {
            length = at + 1;
        } else if !is_empty(line) {
            break;
        }
    }
    length
}

/// Reads the board, with a note on each line that was passed over.
pub(super) fn read(lines: &[Line]) -> Result<(Board, Vec<String>)> {
    let length = heading_length(lines);
    read_below(&lines[..length], &lines[length..]).or_else(|misfit| {
        // `1x1` is also a row: a one, a wrong flag and a one.
        match lines[..length].iter().position(|line| Header::of(line).is_some()) {
            Some(at) if lines[at].has_only_cells() => {
                read_below(&lines[..at], &lines[at..]).map_err(|_| misfit)
            }
            _ => Err(misfit),
        }
    })
}

fn read_below(heading: &[Line], below: &[Line]) -> Result<(Board, Vec<String>)> {
    if below.is_empty() {
        // With no row at all, the first stray character is the likeliest cause.
        let mut titles = heading.iter().filter(|line| Header::of(line).is_none());
        return Err(titles.find_map(rows::stray_sign).unwrap_or_else(rows::no_rows));
    }
    let (mut stated, mut sized_by, mut titles) = (Header::default(), None, Vec::new());
    for line in heading.iter().filter(|line| line.signs().next().is_some()) {
        let Some(Header { size, mines }) = Header::of(line) else {
            titles.push(line);
            continue;
        };
        if let Some((first, second)) = stated.mines.zip(mines).filter(|(a, b)| a != b) {
            return Err(line.error(format!("the total is given as {first} and as {second}")));
        }
        stated = Header { size: size.or(stated.size), mines: mines.or(stated.mines) };
        sized_by = size.and(Some(line)).or(sized_by);
    }
    // Some programs sign their files below the last row.
    let signed = below.iter().rposition(Line::has_only_cells).filter(|_| sized_by.is_some());
    let (table, endnotes) = below.split_at(signed.map_or(below.len(), |last_row| last_row + 1));
    let (table, labels) = without_labels(heading.last(), table)?;
    let board = rows::read(&table, stated.size)?;

    let prose = titles.iter().copied().chain(endnotes);
    let is_labels = |line: &Line| labels.is_some_and(|labels| labels.number == line.number);
    // Where a header gives the size, all the rows are there, and a long number is no further one.
    let is_doubtful = |line: &&Line| {
        could_be_row(line, board.width()) || (sized_by.is_none() && holds_row(line, board.width()))
    };
    if let Some(line) = prose.filter(|line| !is_labels(line)).find(is_doubtful) {
        let error = rows::stray_sign(line).unwrap_or_else(|| {
            line.error("these dashes could be a row, or a rule above the board")
        });
        return Err(error.with_help(format!("{CELLS_HELP}; if the line is no row, remove it")));
    }
    if let Some((line, size)) = sized_by.zip(stated.size) {
        // In words, people give the rows first as often as the columns.
        let is_turned = Size { width: size.height, height: size.width } == board.size
            && line.signs().any(|sign| sign.is_alphabetic() && cell_of(sign).is_none());
        if size != board.size && !is_turned {
            return Err(
                line.error(format!("the header says {size}, but the rows are {}", board.size))
            );
        }
    }
    let notes = (titles
        .into_iter()
        .filter(|line| !is_labels(line))
        .map(|line| line.passed_over("a title")))
    .chain(labels.map(|line| line.passed_over("the names of the columns")))
    .chain(endnotes.iter().map(|line| line.passed_over("a note")));
    Ok((Board { mines: stated.mines, ..board }, notes.collect()))
}
