//! Games on desktops in memory, for the tests. Time is counted, not waited for.
//!
//! [`classic`] has the built-in game, with faults of the system such as dropped clicks. A
//! [`FakeGame`] has a random skin, and any of the traits that real clones have shown.

pub(super) mod classic;
mod desktop;
mod game;
mod lettering;
mod skin;
mod window;

pub(super) use desktop::FakeDesktop;
pub(super) use game::{Ending, FakeGame, Quirk, Restart, flood};
pub(super) use skin::{RandomSkin, Tiles};
