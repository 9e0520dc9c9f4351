//! The scanline signature: a few rows of a cell, mapped to a 16-colour palette and looked up.

use crate::frame::{Frame, Pixel, Rect};
use crate::profile::{Signatures, Tile};

fn holds_cell(frame: &Frame, skin: &Signatures, corner: Pixel, scale: i32) -> bool {
    // The last pixel that is looked at is the first of its block.
    let reach = (skin.cell - 1) * scale + 1;
    frame.area().encloses(Rect::new(corner.x, corner.y, reach, reach))
}

/// The tile whose top left pixel is `corner`, where each of the skin's pixels is a block of
/// `scale` by `scale`.
pub(crate) fn tile_by_signature(
    frame: &Frame,
    skin: &Signatures,
    corner: Pixel,
    scale: i32,
) -> Option<Tile> {
    if !holds_cell(frame, skin, corner, scale) {
        return None;
    }
    let mut lines = [0; 32];
    for (line, row) in lines.iter_mut().zip(&skin.rows) {
        let pixels = frame.run(corner.x, corner.y + row * scale, (skin.cell - 1) * scale + 1);
        *line = skin.palette.scan(pixels.iter().copied().step_by(scale as usize))?;
    }
    let matches = |known: &[_]| known.iter().zip(&lines).all(|(a, b)| a == b);
    skin.known.iter().find(|(known, _)| matches(known)).map(|&(_, tile)| tile)
}

/// Whether a cell starts at `corner` from top to bottom, by its anchor column. Any column of that
/// block will do, since a game that draws at this scale by itself smooths the slants of its bevels.
pub(crate) fn has_anchor(frame: &Frame, skin: &Signatures, corner: Pixel, scale: i32) -> bool {
    let is_anchor = |within: i32| {
        let x = corner.x + skin.anchor_column * scale + within;
        let column = (0..skin.cell).filter_map(|row| frame.get(x, corner.y + row * scale));
        skin.palette.scan(column).is_some_and(|line| skin.anchors.contains(&line))
    };
    holds_cell(frame, skin, corner, scale) && (0..scale).any(is_anchor)
}
