//! Works a skin out from pictures and the rules of the game, and writes its profile.

mod appearance;
mod discovery;
mod draft;
mod excluded_digits;
mod loss;
mod naming;
mod portfolio;
mod reading;
mod sheet;
mod snapshot;

pub(crate) use appearance::{Appearance, AppearanceCache};
pub(crate) use discovery::Discovery;
pub(crate) use draft::{Draft, Habits, Shot, sighting_of};
pub(crate) use excluded_digits::unlikely_digits;
pub(crate) use loss::Loss;
pub(crate) use naming::{Doubt, Findings, label_tiles};
pub(crate) use portfolio::{Picture, Portfolio, other_skin};
pub(crate) use reading::{read_or_learn, read_stated};
pub(crate) use sheet::sheet;
pub(crate) use snapshot::{Hint, Sample, Snapshot};
