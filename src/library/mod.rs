//! The public interface to playing and learning. It keeps the crate's own traits and types, which
//! change, apart from those that other programs rely on.

mod bot;
mod devices;
mod memory_game;

use std::path::Path;

pub use bot::{Bot, Event, Observer};
pub use devices::{Mouse, Screen};
pub use memory_game::MemoryGame;

use crate::calibration::Reading;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::learning::{Draft, Picture, PictureSet, read_or_learn};
use crate::profile::{Profiles, Shelf};

/// Like [`read`](crate::read), but learns from the picture whatever `profiles` do not say: a
/// missing tile, or a whole skin.
///
/// # Errors
/// If there is no board, or an unknown one shows too few numbers to learn from.
pub fn read_any_skin(frame: &Frame, profiles: &Profiles) -> Result<Reading> {
    read_or_learn(frame, None, profiles, true)
}

fn new_draft(shelf: &Shelf) -> Draft<'_> {
    Draft::new(shelf, Path::new("learned.toml"), "Learned by minesight")
}

/// Learns a skin from pictures of whole boards with many opened cells. It returns the text of a
/// profile, to save as a TOML file or to give to [`Profiles::parse`]. Tiles that the pictures
/// leave in doubt are left out.
///
/// ```no_run
/// use minesight::{Frame, Profiles, calibrate};
///
/// let text = calibrate(&[Frame::open("lost.png")?, Frame::open("won.png")?])?;
/// let profiles = Profiles::parse("my-skin", &text)?;
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If a picture shows no board, or no naming of the tiles obeys the rules.
pub fn calibrate(frames: &[Frame]) -> Result<String> {
    if frames.is_empty() {
        return Err(Error::bad_input("there is no picture to learn from"));
    }
    let picture = |(number, frame): (usize, &Frame)| Picture {
        name: format!("picture {number}"),
        frame: frame.clone(),
        region: None,
        grid: None,
        labels: None,
    };
    let (pictures, shelf): (Vec<_>, _) =
        ((1..).zip(frames).map(picture).collect(), Shelf::shipped());
    let mut draft = new_draft(&shelf);
    PictureSet::new(&pictures, &draft)?.write_into(&mut draft)?;
    Ok(draft.text())
}
