//! A field of textured tiles with no line between them shows only by repeating. Its cells begin
//! where the repeating does.

use itertools::iproduct;

use crate::board::Size;
use crate::calibration::lattice::Seed;
use crate::frame::{Frame, Grid, Pixel, Rect};

/// In levels, how far a pixel may be from the one a cell away. A backdrop may shine through.
const SAME: u8 = 4;
/// The share of a line's pixels that must repeat. The others may be of other tiles.
const REPEATS: f32 = 0.55;
/// The share of an outer cell that a shadow may keep from repeating.
const SHADED: f32 = 0.7;

/// By how much each pixel of `area` differs from the one `by` further right and down.
fn differences(frame: &Frame, area: Rect, by: [i32; 2]) -> Vec<u8> {
    let difference = |(x, y)| {
        let pair = frame.get(x, y).zip(frame.get(x + by[0], y + by[1]));
        pair.map_or(u8::MAX, |(a, b)| a.distance(b))
    };
    iproduct!(area.x..area.right(), area.y..area.bottom()).map(difference).collect()
}

fn mean(differences: &[u8]) -> f32 {
    differences.iter().copied().map(f32::from).sum::<f32>() / differences.len() as f32
}

/// The line of pixels just beyond each side of `field`, and the way from there into it.
fn beyond(field: Rect, pitch: i32) -> [(Rect, [i32; 2]); 4] {
    [
        (Rect { x: field.x - 1, width: 1, ..field }, [pitch, 0]),
        (Rect { y: field.y - 1, height: 1, ..field }, [0, pitch]),
        (Rect { x: field.right(), width: 1, ..field }, [-pitch, 0]),
        (Rect { y: field.bottom(), height: 1, ..field }, [0, -pitch]),
    ]
}

pub(super) fn grid(frame: &Frame, seed: &Seed) -> Option<Grid> {
    let (Pixel { x, y }, rough) = (seed.window.centre(), seed.pitch.round() as i32);
    let mut field = Rect::new(x, y, 0, 0).grown(rough);
    let misfit = |by: i32| [[by, 0], [0, by]].map(|by| mean(&differences(frame, field, by)));
    let total = |by: &i32| misfit(*by).iter().sum::<f32>();
    let pitch = (rough - 1..=rough + 1).min_by(|a, b| total(a).total_cmp(&total(b)))?;
    // A plain or striped area repeats at any distance.
    let (whole, part) = (misfit(pitch), misfit(pitch * 2 / 5));
    if (0..2).any(|direction| part[direction] < 1.0 + 3.0 * whole[direction]) {
        return None;
    }
    let repeats = |&(line, by): &(Rect, [i32; 2])| {
        let same = differences(frame, line, by).into_iter().filter(|&levels| levels <= SAME);
        same.count() as f32 >= REPEATS * line.area() as f32
    };
    loop {
        let grown = beyond(field, pitch)
            .into_iter()
            .filter(repeats)
            .map(|side| side.0)
            .fold(field, Rect::union);
        if std::mem::replace(&mut field, grown) == grown {
            break;
        }
    }
    // The side that ends more sharply is the field's true edge.
    let sharpness = beyond(field, pitch).map(|(line, by)| mean(&differences(frame, line, by)));
    let axis = |direction: usize, start: i32, length: i32| {
        let cells = (length as f32 / pitch as f32 + SHADED) as i32;
        let from_start = sharpness[direction] >= sharpness[direction + 2];
        (if from_start { start } else { start + length - cells * pitch }, cells as usize)
    };
    let ((x, width), (y, height)) = (axis(0, field.x, field.width), axis(1, field.y, field.height));
    Some(Grid::even(Pixel { x, y }, pitch, Size::new(width, height).ok()?))
}
