//! What is known of a skin and of how its game behaves, loaded from TOML.

mod behaviour;
mod counter;
mod geometry;
mod layer;
mod library;
mod patch;
mod saving;
mod schema;
mod signatures;
mod skin;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use behaviour::{Behaviour, Chord, FirstClick, RestartStep};
pub(crate) use counter::{Corner, Counter, Display, Token};
pub(crate) use geometry::{Geometry, Side};
pub(crate) use layer::Source;
pub use library::Profiles;
pub(crate) use library::{Shelf, from_file, user_folder};
pub(crate) use patch::{PATCH_LENGTH, PATCH_SIDE, Patch};
pub(crate) use schema::FORMAT;
pub(crate) use signatures::{Palette, Scanline, Signatures};
pub(crate) use skin::Skin;
pub(crate) use tile::Tile;

/// A skin, and the behaviour of the game that it belongs to.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub name: String,
    pub is_shipped: bool,
    pub description: String,
    pub skin: Skin,
    pub geometry: Geometry,
    pub counter: Option<Counter>,
    pub behaviour: Behaviour,
}
