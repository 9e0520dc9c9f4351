//! The built-in Minesweeper: its rules and its drawing.
//!
//! A [`Dealer`] makes a [`Layout`] from a seed, a [`Game`] applies clicks to it, and a [`Table`]
//! adds the mouse, the clock and the picture.

mod art;
mod drawing;
mod layout;
mod mbf;
mod openings;
mod rules;
mod table;

pub(crate) use drawing::Look;
pub(crate) use layout::{Dealer, Layout, mine_places};
pub(crate) use mbf::open_layout;
pub(crate) use rules::Game;
pub(crate) use table::{Finished, Table, TableOptions};
