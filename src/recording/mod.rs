//! Labelled pictures and recorded games: writing them down, and checking them against the code.

mod animation;
mod games;
mod journal;
mod recorder;
mod relearning;
mod replay;
mod sidecar;
mod writer;

pub(crate) use games::RecordedGame;
pub(crate) use journal::Recording;
pub(crate) use recorder::Recorder;
pub use replay::{Replayed, replay};
pub(crate) use sidecar::Sidecar;
pub(crate) use writer::{RecordingWriter, WatchedPicture};
