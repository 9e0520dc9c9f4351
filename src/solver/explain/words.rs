//! Cells and numbers in plain words.

use crate::board::{Board, Size};
use crate::error::{Error, ErrorKind};
use crate::solver::evidence::EvidenceSearch;
use crate::solver::field::{Contradiction, Field};
use crate::solver::{Level, Solver};

/// `a`, `a and b`, `a; b and c`. A position has a comma of its own.
fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join("; ")),
        _ => items.concat(),
    }
}

pub(super) fn cells(size: Size, cells: impl IntoIterator<Item = usize>) -> String {
    listed(cells.into_iter().map(|cell| size.position(cell).to_string()))
}

/// `the 2 at 4,1 and the empty cell at 0,0`.
pub(super) fn numbers(board: &Board, numbers: &[usize]) -> String {
    listed(numbers.iter().map(|&number| {
        match (board.at(number).symbol(), board.size().position(number)) {
            ('.', place) => format!("the empty cell at {place}"),
            (digit, place) => format!("the {digit} at {place}"),
        }
    }))
}

pub(super) fn mines(count: usize) -> String {
    format!("{count} {}", if count == 1 { "mine" } else { "mines" })
}

pub(crate) fn percent(chance: f64) -> String {
    format!("{:.1}%", (chance * 100.0).clamp(0.1, 99.9))
}

fn contradiction(board: &Board, culprits: &str, blames_total: bool) -> Error {
    if blames_total {
        let total = mines(board.mines().unwrap_or_default());
        Error::new(ErrorKind::Contradiction, format!("no layout of {total} explains {culprits}"))
            .with_help("check the total of mines")
    } else {
        Error::new(ErrorKind::Contradiction, format!("no layout of mines explains {culprits}"))
    }
}

impl Contradiction {
    /// The error for a board that no layout explains, with the place where that showed.
    pub(in crate::solver) fn on(self, board: &Board) -> Error {
        match self {
            Self::Number(near) => {
                contradiction(board, &(numbers(board, &[near]) + " and the numbers near it"), false)
            }
            Self::Total => contradiction(board, "the board", true),
        }
    }
}

/// Makes a contradiction name numbers that clash, and none too many. That takes a search, so
/// only the commands that show the error to a user call it.
pub(crate) fn with_culprits(error: Error, board: &Board, trust_flags: bool) -> Error {
    if error.kind() != ErrorKind::Contradiction {
        return error;
    }
    let clash = Solver::new(Level::Fast).analyse(&mut Field::new(board, trust_flags));
    let near = if let Err(Contradiction::Number(number)) = clash { number } else { 0 };
    let evidence = EvidenceSearch::new(board, trust_flags).find(None, near);
    let Some(found) = evidence.filter(|found| !found.numbers.is_empty()) else { return error };
    let together = if found.numbers.len() > 1 { " together" } else { "" };
    contradiction(board, &(numbers(board, &found.numbers) + together), found.needs_total)
}
