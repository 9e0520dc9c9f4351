//! Reads a rules file, and proves each rule in it.

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::Pattern;
use super::shape::{Shape, Sign};
use crate::board::{Board, Cell, Size};
use crate::error::{Error, Result};
use crate::files::{line_at, newer_format};
use crate::solver::field::{Fact, Field};
use crate::solver::{Level, Solver};

const FORMAT: i64 = 1;
/// Up to this size the engine is always exact, which the proof needs.
const LONGEST_SIDE: usize = 7;
const MOST_RULES: usize = 1000;
const SIGNS_HELP: &str = "draw with 0-8 for numbers, # for any cell, - for one that is opened, proven or \
                          off the board, and S and M for the safe cells and mines that follow";

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    rule: Vec<Drawn>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Drawn {
    name: String,
    pattern: Spanned<toml::Value>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Pattern>> {
    let at = |offset, error: Error| error.at(format!("line {}", line_at(text, offset)));
    let syntax = |error: toml::de::Error| {
        at(error.span().map_or(0, |span| span.start), Error::bad_input(error.message().trim()))
    };
    // The format comes first: a newer file's keys are not mistakes.
    let format = toml::from_str::<Version>(text).map_err(syntax)?.format;
    let place = format.as_ref().map_or(0, |format| format.span().start);
    match format.and_then(|format| format.get_ref().as_integer()) {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => return Err(at(place, newer_format(newer, FORMAT))),
        _ => {
            return Err(at(
                place,
                Error::bad_input(format!("a rules file starts with `format = {FORMAT}`")),
            ));
        }
    }
    let drawn = toml::from_str::<File>(text).map_err(syntax)?.rule;
    if !(1..=MOST_RULES).contains(&drawn.len()) {
        return Err(Error::bad_input(format!(
            "a rules file has 1 to {MOST_RULES} of [[rule]], not {}",
            drawn.len()
        )));
    }
    let pattern = |Drawn { name, pattern }| {
        let rows = signs(pattern.get_ref()).and_then(|rows| prove(&rows).map(|()| rows));
        let rows =
            rows.map_err(|error| at(pattern.span().start, error.at(format!("the rule `{name}`"))))?;
        Ok(Pattern { name, shapes: Shape::orientations(&rows) })
    };
    drawn.into_iter().map(pattern).try_collect()
}

/// From one string with a line for each row, or from a list of rows.
fn signs(drawing: &toml::Value) -> Result<Vec<Vec<Sign>>> {
    let mistake = |cause: String| Error::bad_input(cause).with_help(SIGNS_HELP);
    let lines = match drawing {
        toml::Value::Array(rows) => rows.iter().map(toml::Value::as_str).collect(),
        other => other.as_str().map(|text| text.lines().collect_vec()),
    };
    let lines =
        lines.ok_or_else(|| mistake("a pattern is a string, or a list of strings".into()))?;
    let mut rows: Vec<Vec<Sign>> = Vec::new();
    for (number, line) in (1..).zip(lines.iter().filter(|line| !line.trim().is_empty())) {
        let sign = |symbol: char| match symbol.to_ascii_uppercase() {
            digit @ '0'..='8' => Ok(Sign::Number(digit as u8 - b'0')),
            '-' => Ok(Sign::Settled),
            '#' => Ok(Sign::Any),
            'S' => Ok(Sign::Safe),
            'M' => Ok(Sign::Mine),
            _ => Err(mistake(format!("{symbol:?} in row {number} is no sign of a pattern"))),
        };
        let row: Vec<Sign> =
            line.chars().filter(|symbol| !symbol.is_whitespace()).map(sign).try_collect()?;
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            return Err(mistake(format!(
                "row {number} has {} cells, but row 1 has {}",
                row.len(),
                first.len()
            )));
        }
        rows.push(row);
    }
    let has = |wanted: fn(&Sign) -> bool| rows.iter().flatten().any(wanted);
    if !has(|sign| matches!(sign, Sign::Number(_)))
        || !has(|sign| matches!(sign, Sign::Safe | Sign::Mine))
    {
        return Err(mistake("a pattern needs a number, and an S or an M".into()));
    }
    if rows.len().max(rows[0].len()) > LONGEST_SIDE {
        return Err(Error::bad_input(format!(
            "a pattern is at most {LONGEST_SIDE} cells wide and high"
        )));
    }
    Ok(rows)
}

/// Puts the drawing on a board with a ring of covered cells around it, since anything may lie
/// there, and looks for a layout that denies one of its conclusions.
fn prove(rows: &[Vec<Sign>]) -> Result<()> {
    let size = Size { width: rows[0].len() + 2, height: rows.len() + 2 };
    let mut board = Board::covered(size, None);
    let mut denials = Vec::new();
    for (row, signs) in (1..).zip(rows) {
        for (column, &sign) in (1..).zip(signs) {
            let cell = row * size.width + column;
            match sign {
                Sign::Number(due) => board.set(cell, Cell::Open(due)),
                Sign::Settled => board.set(cell, Cell::WrongFlag),
                Sign::Safe => denials.push((cell, Fact::Mine)),
                Sign::Mine => denials.push((cell, Fact::Safe)),
                Sign::Any => {}
            }
        }
    }
    let (mut solver, mut field) = (Solver::new(Level::Fast), Field::new(&board, false));
    let mut is_possible = |field: &Field| solver.analyse(&mut field.clone()).is_ok();
    if !is_possible(&field) {
        return Err(
            Error::bad_input("no layout of mines explains its numbers").with_help(SIGNS_HELP)
        );
    }
    for (cell, denied) in denials {
        let mut trial = field.clone();
        trial.learn(cell, denied);
        if !is_possible(&trial) {
            continue;
        }
        field = trial;
        for other in 0..size.area() {
            let mut trial = field.clone();
            trial.learn(other, Fact::Safe);
            field.learn(other, if is_possible(&trial) { Fact::Safe } else { Fact::Mine });
        }
        return Err(unsound(&board, &field, cell));
    }
    Ok(())
}

fn unsound(board: &Board, layout: &Field, cell: usize) -> Error {
    let symbol = |index: usize| {
        let symbol = match (board.at(index), layout.facts(index).fact) {
            (Cell::Open(due), _) => char::from(b'0' + due),
            (Cell::WrongFlag, _) => '-',
            (_, Fact::Mine) => '*',
            _ => '.',
        };
        if index == cell { format!("[{symbol}]") } else { format!(" {symbol} ") }
    };
    let size = board.size();
    let rows = (0..size.area()).map(symbol).chunks(size.width);
    let drawing = rows.into_iter().map(|mut row| row.join("").trim_end().to_owned()).join("\n");
    let is = if layout.facts(cell).fact == Fact::Mine { "a mine" } else { "safe" };
    Error::bad_input(format!(
        "it is unsound. Here its numbers hold, and the cell in brackets is {is} (* is a mine):\n{drawing}"
    ))
    .with_help("the cells around a pattern may hold mines; draw a - for each that cannot")
}
