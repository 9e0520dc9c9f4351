//! `minesight read`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{ForceArgument, MinesArgument, SightArguments};
use super::clipboard::{self, Content};
use super::output::{Output, say};
use crate::board::Board;
use crate::calibration::{self, Reading, annotate, annotate_refusal};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{FileKind, Input};
use crate::frame::{Frame, Rect};
use crate::learning;
use crate::recording::Sidecar;

#[derive(Args)]
pub(super) struct Arguments {
    /// A PNG, JPEG, BMP, GIF or WebP picture, or - for standard input [default: the screen]
    image: Option<PathBuf>,
    /// Read the picture in the clipboard
    #[arg(long, conflicts_with = "image")]
    clipboard: bool,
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
    let mut screen = crate::capture::desktop_screen(&super::live::explain)?;
    let region = sight.place.region_on(&*screen)?;
    Ok((screen.capture(screen.area())?, region))
}

#[cfg(not(feature = "desktop"))]
fn screenshot(_: &SightArguments) -> Result<(Frame, Option<Rect>)> {
    Err(super::no_desktop())
}

/// Reads `picture`, or else the screen, and tells the user of other boards in view. If there is no
/// board, the grids that were refused are drawn to `annotation`.
pub(super) fn read_board(
    picture: Option<Frame>,
    sight: &SightArguments,
    mines: Option<usize>,
    annotation: Option<&Path>,
) -> Result<(Frame, Reading)> {
    let profiles = sight.profiles()?;
    let (frame, region) = match picture {
        Some(_) if sight.place.monitor.is_some() => {
            return Err(Error::bad_input("--monitor does not apply to a picture"));
        }
        Some(frame) => {
            let region = sight.place.region_in(frame.area())?;
            (frame, region)
        }
        None => screenshot(sight)?,
    };
    let stated = sight.place.grid_in(frame.area())?;
    let reading = match &stated {
        Some(grid) if sight.no_learn => calibration::read_on(&frame, grid, &profiles),
        Some(grid) => learning::read_stated(&frame, grid, &profiles, sight.takes_any_skin()),
        None if sight.no_learn => calibration::read_in(&frame, region, &profiles),
        None => learning::read_or_learn(&frame, region, &profiles, sight.takes_any_skin()),
    };
    if let (Err(_), Some(path)) = (&reading, annotation) {
        annotate_refusal(&frame, region, stated, &profiles).save_png(path)?;
    }
    let mut reading = reading?;
    crate::debug::picture("reading", || {
        let around =
            reading.grid().grown(reading.grid.pitch() as i32 * 3).intersection(frame.area());
        annotate(&frame.cropped(around.unwrap_or(frame.area())), &reading)
    });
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
    let picture = match &arguments.image {
        Some(path) => Some(Frame::from_input(open_input(path)?)?),
        None if arguments.clipboard => match clipboard::content()? {
            Content::Picture(frame) => Some(frame),
            Content::Text(_) => return Err(clipboard::no_picture()),
        },
        None => None,
    };
    let is_screen = picture.is_none();
    let (frame, reading) = read_board(
        picture,
        &arguments.sight,
        arguments.total.mines,
        arguments.annotate.as_deref(),
    )?;
    if let Some(path) = &arguments.annotate {
        annotate(&frame, &reading).save_png(path)?;
    }
    output.result(&Sidecar::of(&reading), || reading.board().to_string())?;
    reading.check().map_err(|error| match (error.kind(), is_screen) {
        (ErrorKind::Unreadable, true) => {
            error.with_help("move the pointer and other windows off the board")
        }
        _ => error,
    })
}
