//! Works a skin out from pictures and the rules of the game, and writes its profile.

mod draft;
mod kinship;
mod look;
mod loss;
mod naming;
mod page;
mod portfolio;
mod reading;
mod sheet;

pub(crate) use draft::{Draft, Habits, Shot, sighting_of};
pub(crate) use kinship::unlikely_digits;
pub(crate) use look::{Album, Look};
pub(crate) use loss::Loss;
pub(crate) use naming::{Doubt, Findings, study};
pub(crate) use page::{Hint, Page, Sample};
pub(crate) use portfolio::{Picture, Portfolio, other_skin};
pub(crate) use reading::{Discovery, NO_PROFILE, read_or_learn};
pub(crate) use sheet::sheet;
