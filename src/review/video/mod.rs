//! The replay files that players trade, which they call videos.
//!
//! Each format's parser gives a [`Video`]: where the mines were, and what the mouse's buttons did.
//! [`playback`] then plays those on the built-in game's rules, which gives the turns to judge.

mod avf;
mod bytes;
mod evf;
mod playback;
mod rawvf;
mod rmv;
#[cfg(test)]
mod tests;

use std::io::Read;

use super::PlayedGame;
use crate::board::{Position, Size, State};
use crate::error::{Error, Result};
use crate::files::Input;

/// An expert game takes about 100 KiB, or 500 KiB as text.
const MAX_BYTES: u64 = 8 << 20;

/// What happened to the mouse's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gesture {
    Press(Button),
    Release(Button),
    /// A press or a release, whichever is possible.
    Toggle(Button),
    /// Whichever of the left and right buttons is up goes down.
    PressBoth,
    /// A left press with Shift, whose release chords.
    ShiftPress,
    /// A flag that stood when the video began.
    EarlierFlag,
    /// The player turns question marks on or off.
    SwitchQuestionMarks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Button {
    Left,
    Right,
    Middle,
}

impl Gesture {
    /// RMV and EVF both number the presses and releases in this order, from 2.
    fn numbered(code: u8) -> Option<Self> {
        let button = *[Button::Left, Button::Right, Button::Middle]
            .get(usize::from(code.checked_sub(2)? / 2))?;
        Some(if code.is_multiple_of(2) { Self::Press(button) } else { Self::Release(button) })
    }
}

/// A gesture, with its time and its place in pixels from the board's top left corner.
#[derive(Clone, Copy, Debug)]
struct Event {
    gesture: Gesture,
    ms: i64,
    x: i64,
    y: i64,
}

/// What all the formats have in common. A parser fills it in, and checks only its own syntax.
#[derive(Debug, Default)]
struct Video {
    width: usize,
    height: usize,
    mines: Vec<Position>,
    /// The side of a cell in pixels.
    cell_side: i64,
    question_marks: bool,
    /// Whether a left click on a number chords.
    left_click_chords: bool,
    player: String,
    events: Vec<Event>,
    /// The time and the result that the file states, where it does.
    ms: Option<i64>,
    result: Option<State>,
}

impl Video {
    fn size(&self) -> Result<Size> {
        Size::new(self.width, self.height)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the file is damaged: {cause}"))
}

fn cut_off(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the file is cut off: {cause}"))
}

fn other_rules(mode: impl std::fmt::Display) -> Error {
    Error::bad_input(format!(
        "the game was played with {mode}, and only the usual rules can be reviewed"
    ))
}

/// Fails for the modes of RMV and EVF in which a chord or a flag goes on by itself.
fn check_mode(mode: u16) -> Result<()> {
    if (11..=16).contains(&mode) { Err(other_rules("recursive chords or flags")) } else { Ok(()) }
}

/// Tells the format by the content, whatever the file's name.
fn parse(bytes: &[u8]) -> Result<PlayedGame> {
    let (format, video) = match bytes {
        [] => return Err(Error::bad_input("the file is empty")),
        [b'*', b'r', b'm', b'v', ..] => ("RMV", rmv::parse(bytes)),
        _ if avf::is_avf(bytes) => ("AVF", avf::parse(bytes)),
        _ if evf::is_evf(bytes) => ("EVF", evf::parse(bytes)),
        _ if rawvf::is_rawvf(bytes) => ("RAWVF", rawvf::parse(bytes)),
        _ => {
            return Err(Error::bad_input(
                "this is not a recording, nor a RAWVF, AVF, EVF or RMV file",
            )
            .with_help(
                "to judge the last click of a lost board, use `minesight solve --explain`",
            ));
        }
    };
    video
        .and_then(|video| playback::play(&video))
        .map_err(|error| error.at(format_args!("read as {format}")))
}

/// Reads a RAWVF, AVF, EVF or RMV file.
pub(crate) fn open_video(input: Input) -> Result<PlayedGame> {
    let (name, mut bytes) = (input.name().to_owned(), Vec::new());
    let game = match input.into_reader().take(MAX_BYTES + 1).read_to_end(&mut bytes) {
        Err(cause) => Err(Error::bad_input(cause.to_string())),
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(Error::bad_input("the file is larger than the limit of 8 MiB for a replay"))
        }
        Ok(_) => parse(&bytes),
    };
    game.map_err(|error| error.at(name))
}
