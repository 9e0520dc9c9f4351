//! How tiles look: the `[skin]` table.

use super::schema::{Mistake, SkinKeys};
use super::{Patch, Signatures, Tile};
use crate::frame::Colour;

const DEFAULT_NOISE: u8 = 5;
/// Tight enough that a digit which the profile lacks is not taken for one that it has.
const DEFAULT_SLACK: f32 = 0.07;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Skin {
    /// The side of a cell, in the pixels that the profile's other measures are in.
    pub cell: i32,
    /// Whether cells of one board differ in size.
    pub uneven: bool,
    /// Whether its grid is also sought by the edges between cells, where patches find none.
    pub by_edges: bool,
    /// The quick path, for tiles drawn pixel for pixel.
    pub signatures: Option<Signatures>,
    /// The tolerant path. A tile may have several looks.
    pub patches: Vec<(Tile, Patch)>,
    /// The colour of each digit on an empty tile, where fonts vary.
    pub inks: Vec<(Tile, Colour)>,
    /// By how many levels a blank cell may differ from its patch, as a root mean square.
    pub noise: u8,
    /// By what share of its own contrast a cell may differ from its patch besides, as energies.
    pub slack: f32,
    /// By how many levels a whole cell may be lighter or darker, as over a gradient.
    pub shading: u8,
    /// How much the outermost twelfth of a cell counts, from 0 to 1.
    pub rim: f32,
}

pub(super) fn require(holds: bool, key: &str, cause: &str) -> Result<(), Mistake> {
    if holds { Ok(()) } else { Err(Mistake::at(format!("skin.{key}"), cause)) }
}

impl Skin {
    pub(super) fn new(keys: &SkinKeys) -> Result<Self, Mistake> {
        let cell = keys.cell.unwrap_or_default();
        require((8..=128).contains(&cell), "cell", "give a cell's side, from 8 to 128 pixels")?;
        let rim = keys.rim.unwrap_or(1.0);
        require((0.1..=1.0).contains(&rim), "rim", "give a weight from 0.1 to 1")?;
        let slack = keys.slack.unwrap_or(DEFAULT_SLACK);
        require((0.0..=0.5).contains(&slack), "slack", "give a share from 0 to 0.5")?;
        let noise = keys.noise.unwrap_or(DEFAULT_NOISE);
        require((1..=64).contains(&noise), "noise", "give a number of levels from 1 to 64")?;
        let has_signatures = keys.signatures.values().any(|texts| !texts.0.is_empty());
        let patches = keys
            .patches
            .iter()
            .flat_map(|(&tile, looks)| looks.0.iter().map(move |patch| (tile, patch.clone())));
        Ok(Self {
            cell: cell.into(),
            uneven: keys.uneven,
            by_edges: keys.by_edges,
            signatures: has_signatures.then(|| Signatures::new(keys)).transpose()?,
            patches: patches.collect(),
            inks: keys.inks.iter().map(|(&tile, &ink)| (tile, ink)).collect(),
            noise,
            shading: keys.shading,
            slack,
            rim,
        })
    }

    pub(crate) fn knows(&self, tile: Tile) -> bool {
        let by_signature =
            self.signatures.iter().flat_map(|signatures| &signatures.known).map(|&(_, tile)| tile);
        by_signature
            .chain(self.inks.iter().map(|&(tile, _)| tile))
            .chain(self.patches.iter().map(|&(tile, _)| tile))
            .any(|known| known == tile)
    }
}
