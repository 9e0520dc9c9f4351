//! `minesight solve`.

use std::fmt::Write as _;
use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::arguments::{LevelArgument, MinesArgument, RULES, SightArguments, one_of};
use super::output::{Output, say};
use super::read::{open_input, read_board};
use crate::board::{Board, Position, Rule};
use crate::error::{Error, Result};
use crate::files::read_line;
use crate::frame::is_picture;
use crate::solver::{Solution, Solver};

#[derive(Args)]
pub(super) struct Arguments {
    /// A text board or a picture [default: standard input]
    #[arg(value_name = "FILE|-")]
    file: Option<PathBuf>,
    #[command(flatten)]
    total: MinesArgument,
    #[command(flatten)]
    level: LevelArgument,
    /// What the game promises about the first click
    #[arg(long, value_parser = one_of(RULES), default_value = "classic")]
    rule: Rule,
    /// Take flags for mines, not for opinions
    #[arg(long)]
    trust_flags: bool,
    /// Answer each line of {"board": [...], "mines": N} on standard input with a line of JSON
    #[arg(long, conflicts_with = "file")]
    stream: bool,
    #[command(flatten)]
    sight: SightArguments,
}

#[derive(Serialize)]
struct Answer<'a> {
    exact: bool,
    safe: &'a [Position],
    certain_mines: &'a [Position],
    best: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probabilities: Option<&'a [Vec<Option<f64>>]>,
}

impl<'a> Answer<'a> {
    fn new(solution: &'a Solution, with_probabilities: bool) -> Self {
        let Solution { exact, safe, certain_mines, best, probabilities } = solution;
        let probabilities = with_probabilities.then_some(probabilities.as_slice());
        Self { exact: *exact, safe, certain_mines, best: *best, probabilities }
    }
}

#[derive(Deserialize)]
struct Question {
    board: Vec<String>,
    mines: Option<usize>,
    rule: Option<Rule>,
    probabilities: Option<bool>,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let mut solver = Solver::new(arguments.level.level);
    if arguments.stream {
        return stream(arguments, &mut solver, output);
    }
    let path = arguments.file.as_deref().unwrap_or(Path::new("-"));
    if path == Path::new("-") && io::stdin().is_terminal() {
        say("type or paste a board, one line a row, and end with Ctrl-D (Ctrl-Z on Windows)");
    }
    let input = open_input(path)?;
    let mut board = if is_picture(input.start()) {
        read_board(Some(input), &arguments.sight, None)?.1.board().clone()
    } else {
        let name = input.name().to_owned();
        input.into_text()?.parse::<Board>().map_err(|error| error.at(name))?
    };
    board.set_mines(arguments.total.mines.or(board.mines()));
    let solution = solver.solve(&board, arguments.rule, arguments.trust_flags)?;
    output.result(&Answer::new(&solution, true), || describe(&board, &solution))
}

fn stream(arguments: &Arguments, solver: &mut Solver, output: &mut Output) -> Result<()> {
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
            Ok((solution, with_probabilities)) => {
                output.json_line(&Answer::new(&solution, with_probabilities))?;
            }
            Err(error) => output.json_line(&json!({ "error": error.to_string() }))?,
        }
    }
}

/// The solution for one line of the stream, and whether its probabilities are wanted.
fn answer(line: &[u8], arguments: &Arguments, solver: &mut Solver) -> Result<(Solution, bool)> {
    let question: Question =
        serde_json::from_slice(line).map_err(|cause| Error::bad_input(cause.to_string()))?;
    let mut board = Board::from_rows(&question.board)?;
    board.set_mines(question.mines.or(arguments.total.mines));
    let rule = question.rule.unwrap_or(arguments.rule);
    Ok((solver.solve(&board, rule, arguments.trust_flags)?, question.probabilities.unwrap_or(true)))
}

fn describe(board: &Board, solution: &Solution) -> String {
    let mut text = String::from("    ");
    text.extend((0..board.width()).map(|column| format!("{column:>4}")));
    for (row, (cells, chances)) in board.rows().iter().zip(&solution.probabilities).enumerate() {
        let _ = write!(text, "\n{row:>3} ");
        text.extend(cells.chars().zip(chances).map(|(symbol, chance)| match *chance {
            None => format!("{symbol:>4}"),
            Some(0.0) => "   S".to_owned(),
            Some(1.0) => "   M".to_owned(),
            Some(chance) => format!("{:>3.0}%", (chance * 100.0).clamp(1.0, 99.0)),
        }));
    }
    let list = |cells: &[Position]| {
        if cells.is_empty() { "none".to_owned() } else { cells.iter().join(" ") }
    };
    let best = match solution.best.map(|best| (best, solution.probabilities[best.row][best.column]))
    {
        None => "none, the game is over".to_owned(),
        Some((best, Some(chance))) if chance > 0.0 => {
            format!("{best}, a guess with a {:.1}% chance of a mine", chance * 100.0)
        }
        Some((best, _)) => format!("{best}, which is safe"),
    };
    let _ = write!(
        text,
        "\n\nsafe (S): {}\nmines (M): {}\nbest: {best}",
        list(&solution.safe),
        list(&solution.certain_mines)
    );
    if !solution.exact {
        let hint = if board.mines().is_none() {
            ", because the total of mines is unknown (--mines)"
        } else {
            ""
        };
        let _ = write!(text, "\nthe percentages are estimates{hint}");
    }
    text
}
