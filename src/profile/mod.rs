//! What is known of a skin and of how its game behaves, loaded from TOML.

mod behaviour;
mod geometry;
mod layer;
mod library;
mod schema;
mod skin;
#[cfg(test)]
mod tests;

pub(crate) use behaviour::{Behaviour, FirstClick, NewGame};
pub(crate) use geometry::{Geometry, Side};
pub use library::Profiles;
pub(crate) use library::{Shelf, user_folder};
pub(crate) use skin::{Palette, Scanline, Skin, Tile};

#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub name: String,
    pub description: String,
    pub skin: Skin,
    pub geometry: Geometry,
    pub behaviour: Behaviour,
}
