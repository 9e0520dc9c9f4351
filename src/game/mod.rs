//! The built-in Minesweeper: its rules and its drawing.

mod art;
mod drawing;
mod layout;
mod openings;
mod rules;
mod table;

pub(crate) use drawing::Look;
pub(crate) use layout::{Dealer, Layout, mine_places};
pub(crate) use table::{Finished, Table, TableOptions};
