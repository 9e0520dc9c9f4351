//! A solution for people: the board as a table, and the reasons in words.

use std::fmt::Write as _;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Color, RgbColor, Style};
use itertools::Itertools;

use super::Answer;
use crate::board::{Board, Cell, Position};
use crate::cli::output::escaped;
use crate::frame::Colour;
use crate::hints::{Hint, whole_percent};
use crate::solver::{Explanations, Solution};

/// Only a terminal gets colour, and only without `NO_COLOR`.
fn wants_colour() -> bool {
    // On Windows, this makes the console understand the codes.
    !matches!(AutoStream::auto(std::io::stdout()).current_choice(), ColorChoice::Never)
}

/// The nearest of the 256 colours, which more terminals have than true colour.
fn terminal_colour(colour: Colour) -> Color {
    let [red, green, blue] = colour.channels();
    anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).into()
}

fn cell_text(cell: Cell, hint: Option<Hint>) -> (String, Style) {
    let Some(hint) = hint else {
        let ink = match cell {
            Cell::Open(0) => Style::new().dimmed(),
            Cell::Open(1) => AnsiColor::BrightBlue.on_default(),
            Cell::Open(2) => AnsiColor::Green.on_default(),
            Cell::Open(3) => AnsiColor::Red.on_default(),
            Cell::Open(4) => AnsiColor::Magenta.on_default(),
            Cell::Open(_) => AnsiColor::Cyan.on_default(),
            _ => Style::new().bold(),
        };
        return (cell.symbol().to_string(), ink);
    };
    let (ground, ink) = hint.colours();
    let style = terminal_colour(ink).on(terminal_colour(ground));
    match hint {
        Hint::Safe => ("S".into(), style.bold()),
        Hint::WrongFlag => ("S!".into(), style.bold()),
        Hint::Mine => ("M".into(), style.bold()),
        Hint::Risk(risk) => (format!("{}%", whole_percent(risk)), style),
        Hint::BestGuess(risk) => (format!(">{}%", whole_percent(risk)), style.bold().invert()),
    }
}

fn table(board: &Board, solution: &Solution) -> String {
    let (mut text, in_colour) = (String::from("    "), wants_colour());
    text.extend((0..board.width()).map(|column| format!("{column:>4}")));
    for (index, &cell) in board.cells().iter().enumerate() {
        if index % board.width() == 0 {
            let _ = write!(text, "\n{:>3} ", index / board.width());
        }
        let (label, style) = cell_text(cell, Hint::of(board, solution, index));
        let style = if in_colour { style } else { Style::new() };
        let _ = write!(text, "{style}{label:>4}{style:#}");
    }
    text
}

pub(super) fn describe(board: &Board, answer: &Answer) -> String {
    let Answer { solution, moves, reasons, fatal_click, .. } = answer;
    let list = |cells: &[Position]| {
        if cells.is_empty() { "none".to_owned() } else { cells.iter().join(" ") }
    };
    let mut lines = vec![table(board, solution), String::new()];
    lines.push(format!("safe (S): {}", list(&solution.safe)));
    lines.push(format!("mines (M): {}", list(&solution.certain_mines)));
    let flagged = solution.safe.iter().copied().filter(|&cell| board.get(cell) == Some(Cell::Flag));
    let wrong_flags = flagged.collect_vec();
    if !wrong_flags.is_empty() {
        lines.push(format!("wrong flags (S!): {}", list(&wrong_flags)));
    }
    lines.push(
        match solution.best.map(|best| (best, solution.probabilities[best.row][best.column])) {
            None => "best: none, the game is over".to_owned(),
            Some((best, Some(chance))) if chance > 0.0 => {
                format!("best: {best}, a guess with a {:.1}% chance of a mine", chance * 100.0)
            }
            Some((best, _)) => format!("best: {best}, which is safe"),
        },
    );
    if let Some(moves) = moves {
        let clicks = if moves.is_empty() { "none".to_owned() } else { moves.iter().join("; ") };
        lines.push(format!("moves: {clicks}"));
    }
    if !solution.exact {
        let cause = if board.mines().is_none() {
            ", because the total of mines is unknown (--mines)"
        } else {
            ""
        };
        lines.push(format!("the percentages are estimates{cause}"));
    }
    // On a lost board, the reasons would be those of the mines that it shows anyway.
    if let Some(click) = fatal_click {
        lines.push(String::new());
        if let Some((cell, verdict)) = click.cell.zip(click.verdict) {
            lines.push(format!("the fatal click, on {cell}: {}", verdict.name()));
        }
        lines.push(click.text.clone());
    } else if let Some(Explanations { explanations, guess }) = reasons {
        lines.push(String::new());
        lines.extend(explanations.iter().map(escaped));
        lines.extend(guess.iter().map(ToString::to_string));
    }
    lines.join("\n").trim_end().to_owned()
}
