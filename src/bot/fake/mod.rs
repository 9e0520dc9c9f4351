//! Games on desktops in memory, for the tests. Time is counted, not waited for.
//!
//! [`classic`] has the built-in game, with faults of the system such as dropped clicks. A
//! [`FakeGame`] has a random skin, and any of the traits that real clones have shown.

mod behaviour;
mod board_drawing;
pub(super) mod classic;
mod desktop;
mod game;
mod input;
mod lettering;
mod skin;
mod window;

pub(super) use behaviour::{Ending, Quirk, Restart};
pub(super) use desktop::FakeDesktop;
pub(super) use game::{FakeGame, flood};
pub(super) use skin::{RandomSkin, Tiles};
