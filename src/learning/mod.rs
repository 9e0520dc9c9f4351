//! Works a skin out from pictures and the rules of the game.

mod look;
mod naming;
mod page;
mod reading;
mod survey;

pub(crate) use reading::{Discovery, NO_PROFILE, read_or_learn};
