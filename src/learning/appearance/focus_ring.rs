//! The thin rectangle that some toolkits draw around the label of the button which has the focus.
//! With a digit inside it, it would be read as a 0.

use itertools::iproduct;

use crate::frame::{Frame, Rect};

/// The least width and height of a ring that has room for a digit, in pixels.
const LEAST_SIZE: [i32; 2] = [6, 11];
/// The digit inside differs from the ground by more levels (0 to 255) than this.
const INK_LEVELS: u8 = 40;

/// The rectangle of one colour and one pixel's width whose top is at row `y` in the middle of `cell`.
fn ring_from(cell: &Frame, y: i32) -> Option<Rect> {
    let (area, middle) = (cell.area(), cell.area().centre().x);
    let colour = cell.get(middle, y)?;
    let is_ring = |x, y| cell.get(x, y) == Some(colour);
    let left = (area.x..middle).rfind(|&x| !is_ring(x, y))? + 1;
    let right = (middle..area.right()).find(|&x| !is_ring(x, y))?;
    let bottom = (y..area.bottom()).find(|&y| !is_ring(left, y) || !is_ring(right - 1, y))?;
    let ring = Rect::between(left, y, right, bottom);
    let is_whole = (left..right).all(|x| is_ring(x, bottom - 1));
    let is_thin = (y + 1..bottom - 1).any(|y| !is_ring(left + 1, y))
        && (y..bottom).all(|y| !is_ring(left - 1, y));
    // The outline of the tile itself is a rectangle too.
    let is_around_label =
        ring.width >= LEAST_SIZE[0] && ring.height >= LEAST_SIZE[1] && ring.width * 2 <= area.width;
    (is_whole && is_thin && is_around_label).then_some(ring)
}

/// The ring in `cell`, whatever is inside it.
fn find(cell: &Frame) -> Option<Rect> {
    (cell.area().y..cell.area().centre().y).find_map(|y| ring_from(cell, y))
}

/// Whether `cell` has a ring with nothing in it.
pub(super) fn is_empty_ring(cell: &Frame) -> bool {
    find(cell).is_some() && without_ring(cell).is_none()
}

/// `cell` without the ring, if it has one with something drawn inside. An empty ring may be a 0.
pub(super) fn without_ring(cell: &Frame) -> Option<Frame> {
    let ring = find(cell)?;
    let (inside, ground) = (ring.grown(-1), |y| cell.get(ring.x - 1, y));
    let is_ink =
        |(x, y)| cell.get(x, y).zip(ground(y)).is_some_and(|(a, b)| a.distance(b) > INK_LEVELS);
    if !iproduct!(inside.x..inside.right(), inside.y..inside.bottom()).any(is_ink) {
        return None;
    }
    let mut cleaned = cell.clone();
    for y in ring.y..ring.bottom() {
        cleaned.fill(Rect { y, height: 1, ..ring }, ground(y)?);
    }
    cleaned.paste(&cell.cropped(inside));
    Some(cleaned)
}
