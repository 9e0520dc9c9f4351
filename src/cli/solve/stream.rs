//! `minesight solve --stream`.

use std::io::{self, BufRead};

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Arguments};
use crate::board::{Board, Rule};
use crate::cli::output::Output;
use crate::error::{Error, Result};
use crate::files::read_line;
use crate::solver::{Solver, Style};

#[derive(Deserialize)]
struct Question {
    board: Vec<String>,
    mines: Option<usize>,
    rule: Option<Rule>,
    style: Option<Style>,
    probabilities: Option<bool>,
}

pub(super) fn run(arguments: &Arguments, solver: &mut Solver, output: &mut Output) -> Result<()> {
    let mut stdin = io::stdin().lock();
    let failed = |cause: io::Error| Error::bad_input(cause.to_string()).at("standard input");
    loop {
        let answer = match read_line(&mut stdin).map_err(failed)? {
            None => return Ok(()),
            Some(Ok(line)) if line.trim_ascii().is_empty() => continue,
            Some(Ok(line)) => answer(&line, arguments, solver),
            Some(Err(too_long)) => stdin.skip_until(b'\n').map_err(failed).and(Err(too_long)),
        };
        match answer {
            Ok(answer) => output.json_line(&answer)?,
            Err(error) => output.json_line(&json!({ "error": error.to_string() }))?,
        }
    }
}

fn answer(line: &[u8], arguments: &Arguments, solver: &mut Solver) -> Result<Answer> {
    let question: Question =
        serde_json::from_slice(line).map_err(|cause| Error::bad_input(cause.to_string()))?;
    let mut board = Board::from_rows(&question.board)?;
    board.set_mines(question.mines.or(arguments.total.mines));
    let (rule, style) =
        (question.rule.unwrap_or(arguments.rule), question.style.or(arguments.style));
    let mut answer = arguments.answer(solver, &board, rule, style, super::Hidden::default())?;
    answer.with_probabilities = question.probabilities.unwrap_or(true);
    Ok(answer)
}
