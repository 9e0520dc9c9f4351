//! `minesight read`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{ForceArgument, MinesArgument, SightArguments};
use super::output::{Output, say};
use crate::board::Board;
use crate::calibration::{self, Reading, annotate};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{FileKind, Input};
use crate::frame::{Frame, Rect};
use crate::learning;
use crate::recording::Sidecar;

#[derive(Args)]
pub(super) struct Arguments {
    /// A PNG, JPEG, BMP, GIF or WebP picture, or - for standard input [default: the screen]
    image: Option<PathBuf>,
    #[command(flatten)]
    sight: SightArguments,
    #[command(flatten)]
    total: MinesArgument,
    /// Draw the grid and each cell's reading on a copy of the picture
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgument,
}

pub(super) fn open_input(path: &Path) -> Result<Input> {
    if path == Path::new("-") { Input::stdin() } else { Input::open(path) }
}

/// Reads a text board, and names each line that was passed over.
pub(super) fn read_text_board(input: Input) -> Result<Board> {
    let name = input.name().to_owned();
    let (board, notes) = Board::from_text(&input.into_text()?).map_err(|error| error.at(&name))?;
    for note in notes {
        say(format_args!("note: {name}: {note}"));
    }
    Ok(board)
}

#[cfg(feature = "desktop")]
fn screenshot(sight: &SightArguments) -> Result<(Frame, Option<Rect>)> {
    let mut screen = crate::capture::desktop_screen()?;
    let region = sight.place.region_on(&*screen)?;
    Ok((screen.capture(screen.area())?, region))
}

#[cfg(not(feature = "desktop"))]
fn screenshot(_: &SightArguments) -> Result<(Frame, Option<Rect>)> {
    Err(super::no_desktop())
}

/// Reads `picture`, or else the screen, and tells the user of other boards in view.
pub(super) fn read_board(
    picture: Option<Input>,
    sight: &SightArguments,
    mines: Option<usize>,
) -> Result<(Frame, Reading)> {
    let profiles = sight.profiles()?;
    let (frame, region) = match picture {
        Some(_) if sight.place.monitor.is_some() => {
            return Err(Error::bad_input("--monitor does not apply to a picture"));
        }
        Some(input) => {
            let frame = Frame::from_input(input)?;
            let region = sight.place.region_in(frame.area())?;
            (frame, region)
        }
        None => screenshot(sight)?,
    };
    let mut reading = if sight.no_learn {
        calibration::read_in(&frame, region, &profiles)?
    } else {
        learning::read_or_learn(&frame, region, &profiles, sight.takes_any_skin())?
    };
    if !reading.has_profile {
        say("note: no profile fits, so the skin was learned from this picture alone");
    }
    if mines.is_some() {
        reading.set_mines(mines);
    }
    mention_others(reading.others());
    Ok((frame, reading))
}

pub(super) fn mention_others(others: &[Rect]) {
    for other in others {
        say(format_args!(
            "note: took the largest board; for another one in view, add --region {other}"
        ));
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    if let Some(path) = &arguments.annotate {
        arguments.force.guard(&arguments.image).check(path, FileKind::PNG)?;
    }
    let picture = arguments.image.as_deref().map(open_input).transpose()?;
    let (frame, reading) = read_board(picture, &arguments.sight, arguments.total.mines)?;
    if let Some(path) = &arguments.annotate {
        annotate(&frame, &reading).save_png(path)?;
    }
    output.result(&Sidecar::of(&reading), || reading.board().to_string())?;
    reading.check().map_err(|error| match (error.kind(), &arguments.image) {
        (ErrorKind::Unreadable, None) => {
            error.with_help("move the pointer and other windows off the board")
        }
        _ => error,
    })
}
