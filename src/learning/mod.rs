//! Works a skin and a game's behaviour out from what it is shown, and writes the profile.
//!
//! A [`TileLearner`] names the tiles in snapshots of games, by the rules and by their shapes, and
//! [`BehaviourEvidence`] collects what clicks have done. Both are passive: they have no clock and no
//! mouse. The tracker feeds them in play, and a [`PictureSet`] feeds them pictures. Their findings
//! come together in a [`Calibration`], which a [`Draft`] writes down.

mod appearance;
mod behaviour_evidence;
mod calibration;
mod draft;
mod excluded_digits;
mod naming;
mod picture_set;
mod reading;
mod revealed_mines;
mod sheet;
mod snapshot;
mod terminal;
mod tile_learner;
mod unknown_board;
mod user_folder;

pub(crate) use appearance::Appearance;
#[cfg(test)]
pub(crate) use appearance::AppearanceCache;
pub(crate) use behaviour_evidence::{BehaviourEvidence, Question, SLOW_CLICK_MS};
pub(crate) use calibration::Calibration;
pub(crate) use draft::{Draft, FrameWithGrid, locate_in_shot};
pub(crate) use naming::Doubt;
pub(crate) use picture_set::{Picture, PictureSet, other_skin};
pub(crate) use reading::{read_or_learn, read_stated};
pub(crate) use revealed_mines::{RevealedMines, are_scattered};
pub(crate) use sheet::sheet;
pub(crate) use snapshot::{Hint, Sample, Snapshot};
pub(crate) use tile_learner::{Naming, TileLearner, Transition, Unexplained};
pub(crate) use unknown_board::UnknownBoard;
