//! `minesight solve`.

mod hidden;
mod stream;
mod text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::arguments::{
    ForceArgument, LevelArgument, MinesArgument, RULES, RulesArgument, SightArguments, one_of,
};
use super::clipboard::{self, Content};
use super::output::{Output, say};
use super::read::{open_input, read_board, read_text_board};
use crate::board::{Board, Cell, Position, Rule, State};
use crate::calibration::magnified_for;
use crate::error::{Error, Result};
use crate::files::{FileKind, write_whole};
use crate::frame::{Frame, is_picture};
use crate::hints::{LEGIBLE_CELL, draw_hints};
use crate::review::{FatalClick, fatal_click};
use crate::solver::{ClickRules, Explanations, Move, Solution, Solver, Style, plan, with_culprits};
use hidden::Hidden;

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command")]
pub(super) struct Arguments {
    /// A text board or a picture [default: standard input]
    #[arg(value_name = "FILE|-")]
    file: Option<PathBuf>,
    /// Take the picture or the text board in the clipboard
    #[arg(long, conflicts_with = "file")]
    clipboard: bool,
    #[command(flatten)]
    total: MinesArgument,
    #[command(flatten)]
    level: LevelArgument,
    /// What the game promises about the first click
    #[arg(long, value_parser = one_of(RULES), default_value = "classic")]
    rule: Rule,
    /// Also give the next clicks in this style. The board's flags count as already placed
    #[arg(long, value_parser = one_of(Style::NAMES))]
    style: Option<Style>,
    /// Take flags for mines, not for opinions
    #[arg(long)]
    trust_flags: bool,
    #[command(flatten)]
    rules: RulesArgument,
    /// Give the simplest reason for each certain move, and the reason for a guess
    #[arg(long)]
    explain: bool,
    /// Draw the hints on a copy of the picture
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    /// Write the position as a .mine file, for other solvers
    #[arg(long, value_name = "OUT.mine")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgument,
    /// Answer each line of {"board": [...], "mines": N} on standard input with a line of JSON
    #[arg(long, conflicts_with_all = ["file", "clipboard", "annotate", "save"])]
    stream: bool,
    #[command(flatten)]
    sight: SightArguments,
}

struct Answer {
    solution: Solution,
    moves: Option<Vec<Move>>,
    reasons: Option<Explanations>,
    fatal_click: Option<FatalClick>,
    with_probabilities: bool,
    hidden: Hidden,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            moves: Option<&'a [Move]>,
            exact: bool,
            safe: &'a [Position],
            certain_mines: &'a [Position],
            best: Option<Position>,
            #[serde(skip_serializing_if = "Option::is_none")]
            probabilities: Option<&'a [Vec<Option<f64>>]>,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            hidden: &'a [Position],
            #[serde(flatten)]
            reasons: Option<&'a Explanations>,
            #[serde(skip_serializing_if = "Option::is_none")]
            fatal_click: Option<&'a FatalClick>,
        }
        let Solution { exact, safe, certain_mines, best, probabilities } = &self.solution;
        let probabilities = self.with_probabilities.then_some(probabilities.as_slice());
        let (moves, reasons) = (self.moves.as_deref(), self.reasons.as_ref());
        Json {
            moves,
            exact: *exact,
            safe,
            certain_mines,
            best: *best,
            probabilities,
            hidden: &self.hidden.0,
            reasons,
            fatal_click: self.fatal_click.as_ref(),
        }
        .serialize(serializer)
    }
}

impl Arguments {
    fn answer(
        &self,
        solver: &mut Solver,
        board: &Board,
        rule: Rule,
        style: Option<Style>,
        hidden: Hidden,
    ) -> Result<Answer> {
        let solution = solver.solve(board, rule, self.trust_flags);
        let mut solution =
            solution.map_err(|error| with_culprits(error, board, self.trust_flags))?;
        hidden.leave_out(&mut solution);
        let reasons = self.explain.then(|| solver.explain(board, &solution, self.trust_flags));
        let moves = style.map(|style| plan(board, &solution, style, ClickRules::default()));
        let fatal_click = if self.explain { fatal_click(board)? } else { None };
        Ok(Answer { solution, moves, reasons, fatal_click, with_probabilities: true, hidden })
    }

    fn content(&self) -> Result<Content> {
        if self.clipboard {
            return clipboard::content();
        }
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        if path == Path::new("-") && io::stdin().is_terminal() {
            say("type or paste a board, one line a row, and end with Ctrl-D (Ctrl-Z on Windows)");
        }
        let input = open_input(path)?;
        if is_picture(input.start()) {
            Frame::from_input(input).map(Content::Picture)
        } else {
            Ok(Content::Text(input))
        }
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let mut solver = Solver::new(arguments.level.level).with_patterns(arguments.rules.load()?);
    if arguments.stream {
        return stream::run(arguments, &mut solver, output);
    }
    let mut guard = arguments.force.guard(&arguments.file);
    for (path, kind) in [(&arguments.annotate, FileKind::PNG), (&arguments.save, FileKind::MINE)] {
        path.iter().try_for_each(|path| guard.check(path, kind))?;
    }
    let (mut board, picture) = match arguments.content()? {
        Content::Picture(frame) => {
            let (frame, reading) =
                read_board(Some(frame), &arguments.sight, None, arguments.annotate.as_deref())?;
            let mut board = reading.board().clone();
            if reading.state() == State::Won {
                // To the solver, a mine that shows means a loss.
                reading
                    .board()
                    .indices(|cell| cell == Cell::Mine)
                    .for_each(|cell| board.set(cell, Cell::Flag));
            }
            (board, Some((frame, reading)))
        }
        Content::Text(input) if arguments.annotate.is_some() => {
            return Err(Error::bad_input("--annotate draws on a picture, and this is none")
                .at(input.name()));
        }
        Content::Text(input) => (read_text_board(input)?, None),
    };
    let hidden = if picture.is_some() { Hidden::cover(&mut board) } else { Hidden::default() };
    if !hidden.0.is_empty() {
        let cells = hidden.0.iter().join(" and ");
        say(format_args!("note: {cells} could not be read, so the advice assumes nothing there"));
    }
    board.set_mines(arguments.total.mines.or(board.mines()));
    let answer = arguments.answer(&mut solver, &board, arguments.rule, arguments.style, hidden)?;
    if let Some(path) = &arguments.save {
        write_whole(path, board.to_mine_file()?.as_bytes())?;
    }
    if let (Some(path), Some((frame, reading))) = (&arguments.annotate, &picture) {
        let (mut frame, place) = magnified_for(frame, reading, LEGIBLE_CELL);
        draw_hints(&mut frame, &board, &answer.solution, place);
        frame.save_png(path)?;
    }
    output.styled_result(&answer, || text::describe(&board, &answer))
}
