//! Finds the two icons that start a new game without words: a face, and a round arrow.

use std::f32::consts::TAU;

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};
use itertools::{Itertools, iproduct};

use crate::frame::{Colour, Frame, Grid, Pixel, Rect};

/// The least and the greatest side of an icon, in pixels.
const SIDES: std::ops::RangeInclusive<i32> = 10..=96;
/// A pixel that differs by more levels (0 to 255) from its ground or its past is part of a drawing.
const INK_LEVELS: u8 = 40;
/// The ring of a round arrow is cut into this many sectors. It must fill most of them and not all.
const SECTORS: usize = 24;

fn is_yellow(colour: Colour) -> bool {
    matches!(colour.channels(), [200..=255, 170..=255, 0..=120])
}

/// The connected sets of `wanted` pixels in `area`, each with its bounds.
fn blobs(area: Rect, wanted: impl Fn(i32, i32) -> bool) -> Vec<(Rect, Vec<Pixel>)> {
    let mask = GrayImage::from_fn(area.width as u32, area.height as u32, |x, y| {
        Luma([u8::from(wanted(area.x + x as i32, area.y + y as i32))])
    });
    let numbered = connected_components(&mask, Connectivity::Eight, Luma([0]));
    let members = numbered.enumerate_pixels().filter(|(.., number)| number[0] != 0);
    let members = members
        .map(|(x, y, number)| (number[0], Pixel { x: area.x + x as i32, y: area.y + y as i32 }));
    let sets = members.into_group_map().into_iter().sorted_by_key(|&(number, _)| number);
    sets.filter_map(|(_, pixels)| Some((bounds_of(pixels.iter().copied())?, pixels))).collect()
}

fn bounds_of(pixels: impl Iterator<Item = Pixel>) -> Option<Rect> {
    pixels.map(|Pixel { x, y }| Rect::new(x, y, 1, 1)).reduce(Rect::union)
}

fn is_icon_sized(bounds: Rect) -> bool {
    let (short, long) = (bounds.width.min(bounds.height), bounds.width.max(bounds.height));
    SIDES.contains(&short) && SIDES.contains(&long) && long * 3 <= short * 4
}

/// The part of `now` in which an icon would belong to the board.
fn near(grid: &Grid, now: &Frame) -> Option<Rect> {
    grid.bounds().grown((6 * grid.pitch() as i32).clamp(100, 220)).intersection(now.area())
}

/// A small patch right above the middle of the grid that has changed since the game began, as a
/// face does when the game ends.
fn changed_face(grid: &Grid, at_start: &Frame, now: &Frame) -> Option<Pixel> {
    let (bounds, unit) = (grid.bounds(), (grid.pitch() as i32).max(16));
    let (middle, reach) = (bounds.centre().x, unit * 3 / 2);
    let area = Rect::between(middle - reach, bounds.y - 5 * unit, middle + reach, bounds.y - 2);
    let area = area.intersection(now.area())?.intersection(at_start.area())?;
    let has_changed = |&Pixel { x, y }: &Pixel| {
        at_start.get(x, y).zip(now.get(x, y)).is_some_and(|(was, is)| was.distance(is) > INK_LEVELS)
    };
    let pixels =
        iproduct!(area.x..area.right(), area.y..area.bottom()).map(|(x, y)| Pixel { x, y });
    let patch = bounds_of(pixels.filter(has_changed))?;
    let (short, long) = (patch.width.min(patch.height), patch.width.max(patch.height));
    let is_centred = (patch.centre().x - middle).abs() <= long / 3;
    // A patch that reaches the side of the area is a part of something wider, such as a message.
    let is_whole = patch.x > area.x && patch.right() < area.right();
    (short >= 4 && long <= short * 3 && long <= unit * 5 / 2 && is_centred && is_whole)
        .then_some(Pixel { x: middle, y: patch.centre().y })
}

/// A round yellow patch with something drawn inside it, the nearest to the middle of the grid.
fn yellow_face(grid: &Grid, frame: &Frame) -> Option<Pixel> {
    let is_skin =
        |x, y| !grid.bounds().contains(Pixel { x, y }) && frame.get(x, y).is_some_and(is_yellow);
    // Sunglasses cut a face in two, and a coin or a lamp is yellow all over.
    let is_face = |(bounds, pixels): &(Rect, Vec<Pixel>)| {
        is_icon_sized(*bounds) && (35..=76).contains(&(pixels.len() * 100 / bounds.area()))
    };
    let middle = grid.bounds().centre().x;
    let faces = blobs(near(grid, frame)?, is_skin).into_iter().filter(is_face);
    let place = faces.map(|(bounds, _)| bounds.centre()).min_by_key(|at| (at.x - middle).abs())?;
    Some(if (place.x - middle).abs() <= 2 { Pixel { x: middle, ..place } } else { place })
}

/// Where the face of a game may be.
pub(crate) struct Faces {
    /// The likeliest is first.
    pub places: Vec<Pixel>,
    /// The yellow face of the game's start, if it is still in view in its row. The text beside it may
    /// have changed, and have pushed it along.
    pub in_view: Option<Pixel>,
}

/// A face is sought in both pictures, since an overlay may have dimmed it by now, or a message may
/// have pushed it away.
pub(crate) fn faces(grid: &Grid, at_start: Option<&Frame>, now: &Frame) -> Faces {
    let (was, is) = (at_start.and_then(|old| yellow_face(grid, old)), yellow_face(grid, now));
    let earlier = at_start.and_then(|old| changed_face(grid, old, now)).or(was);
    let is_elsewhere =
        |&place: &Pixel| earlier.is_none_or(|old| old.distance(place) > *SIDES.start());
    Faces {
        places: earlier.into_iter().chain(is.filter(is_elsewhere)).collect(),
        in_view: is.filter(|is| was.is_some_and(|was| (was.y - is.y).abs() <= 2)),
    }
}

/// Whether `text` is a face such as `:-)`. The reader knows no brackets, and gives some letter.
pub(crate) fn is_written_face(text: &str) -> bool {
    text.strip_prefix(":-").is_some_and(|mouth| mouth.len() <= 1 && mouth.parse::<u8>().is_err())
}

/// Whether `pixels` form an open ring that is much thicker in one place, where its arrowhead is.
fn is_round_arrow(bounds: Rect, pixels: &[Pixel]) -> bool {
    let half = [bounds.width, bounds.height].map(|side| side as f32 / 2.0);
    let mut sectors = [0_usize; SECTORS];
    for pixel in pixels {
        let x = ((pixel.x - bounds.x) as f32 + 0.5) / half[0] - 1.0;
        let y = ((pixel.y - bounds.y) as f32 + 0.5) / half[1] - 1.0;
        if x.hypot(y) < 0.2 {
            return false;
        }
        sectors[((y.atan2(x) / TAU + 1.0) * SECTORS as f32) as usize % SECTORS] += 1;
    }
    let filled = sectors.into_iter().filter(|&count| count > 0).sorted().collect_vec();
    let head = sectors.iter().circular_tuple_windows().map(|(a, b)| a + b).max().unwrap_or(0);
    (SECTORS * 2 / 3..SECTORS).contains(&filled.len()) && head * 2 >= filled[filled.len() / 2] * 7
}

/// `blobs`, and then the pairs of them that may be two arrows which chase each other.
fn with_pairs(mut blobs: Vec<(Rect, Vec<Pixel>)>) -> impl Iterator<Item = (Rect, Vec<Pixel>)> {
    blobs.retain(|(bounds, _)| SIDES.contains(&bounds.width.max(bounds.height)));
    let pairs = blobs.iter().tuple_combinations().filter(|((a, a_pixels), (b, b_pixels))| {
        a.grown(a.width / 3).intersection(*b).is_some()
            && a_pixels.len().abs_diff(b_pixels.len()) * 4 <= a_pixels.len()
    });
    let pairs = pairs.map(|(a, b)| (a.0.union(b.0), [&a.1[..], &b.1].concat())).collect_vec();
    blobs.into_iter().chain(pairs)
}

/// Where a round arrow stands by itself near the grid. A letter has other letters beside it.
pub(crate) fn round_arrow(grid: &Grid, now: &Frame) -> Option<Pixel> {
    let area = near(grid, now)?;
    // The icon is lighter or darker than all of its ground, so one of these levels parts them.
    let found = iproduct!([128, 64, 192], [true, false]).find_map(|(level, is_dark)| {
        let is_ink = |x, y| {
            let brightness = |colour: Colour| crate::frame::luma(colour.channels().map(f32::from));
            now.get(x, y).is_some_and(|colour| (brightness(colour) < level as f32) == is_dark)
        };
        let stands_alone = |bounds: Rect, own: usize| {
            let around = bounds.grown(bounds.width / 3);
            let pixels = iproduct!(around.x..around.right(), around.y..around.bottom());
            around.intersection(grid.bounds()).is_none()
                && pixels.filter(|&(x, y)| is_ink(x, y)).count() == own
        };
        with_pairs(blobs(area, is_ink)).find(|(bounds, pixels)| {
            is_icon_sized(*bounds)
                && is_round_arrow(*bounds, pixels)
                && stands_alone(*bounds, pixels.len())
        })
    });
    found.map(|(bounds, _)| bounds.centre())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::board::Size;

    /// A ring that is open at the top right, with or without an arrowhead there.
    pub(crate) fn draw_ring(frame: &mut Frame, centre: Pixel, has_head: bool) {
        for (right, down) in iproduct!(-12..=12, -12..=12) {
            let (x, y) = (right as f32, down as f32);
            let is_ring = (7.5..10.0).contains(&x.hypot(y)) && !(-0.5..0.4).contains(&y.atan2(x));
            let is_head = has_head && right <= 10 && down <= -3 && right + down >= -1;
            if is_ring || is_head {
                frame.fill(Rect::new(centre.x + right, centre.y + down, 1, 1), Colour::BLACK);
            }
        }
    }

    fn window() -> (Grid, Frame) {
        let grid = Grid::even(Pixel { x: 50, y: 100 }, 20, Size { width: 9, height: 9 });
        (grid, Frame::filled(Rect::new(0, 0, 300, 320), Colour(0x00EE_EEEE)))
    }

    #[test]
    fn a_ring_is_a_round_arrow_only_with_a_head_and_with_no_letter_beside_it() {
        let place = Pixel { x: 200, y: 60 };
        let found = |has_head, has_neighbour| {
            let (grid, mut frame) = window();
            draw_ring(&mut frame, place, has_head);
            if has_neighbour {
                frame.fill(Rect::new(213, 52, 3, 18), Colour::BLACK);
            }
            round_arrow(&grid, &frame).map(|at| (at.x - place.x).abs() + (at.y - place.y).abs() < 4)
        };
        assert_eq!(
            [found(true, false), found(false, false), found(true, true)],
            [Some(true), None, None]
        );
    }

    #[test]
    fn two_arrows_that_chase_each_other_are_a_round_arrow() {
        let ((grid, mut frame), place) = (window(), Pixel { x: 200, y: 60 });
        for (right, down, turn) in iproduct!(-12..=12, -12..=-3, [1, -1]) {
            let is_arc = (7.5..10.0).contains(&(right as f32).hypot(down as f32));
            if is_arc || (right <= 10 && right + down >= -1) {
                let dot = Rect::new(place.x + turn * right, place.y + turn * down, 1, 1);
                frame.fill(dot, Colour::BLACK);
            }
        }
        assert_eq!(round_arrow(&grid, &frame), Some(place));
    }

    /// A window with a yellow disc `top` pixels below its upper edge.
    fn with_disc(top: i32, has_features: bool) -> (Grid, Frame) {
        let (grid, mut frame) = window();
        for (x, y) in iproduct!(-12..=12, -12..=12).filter(|(x, y)| x * x + y * y <= 156) {
            frame.fill(Rect::new(90 + x, top + 12 + y, 1, 1), Colour(0x00FF_DD20));
        }
        for (x, y, width, height) in [(83, 6, 4, 4), (93, 6, 4, 4), (84, 17, 12, 2)] {
            let colour = Colour(if has_features { 0 } else { 0x00FF_DD20 });
            frame.fill(Rect::new(x, top + y, width, height), colour);
        }
        (grid, frame)
    }

    #[test]
    fn a_yellow_disc_is_a_face_only_with_features() {
        let found = [true, false].map(|has_features| {
            let (grid, frame) = with_disc(48, has_features);
            faces(&grid, None, &frame).places
        });
        assert_eq!(found, [vec![Pixel { x: 90, y: 60 }], vec![]]);
    }

    #[test]
    fn a_face_is_followed_along_its_row_and_is_not_one_in_a_message_further_down() {
        let (grid, at_start) = with_disc(2, true);
        let pushed = at_start.clone().placed_at(Pixel { x: 23, y: 0 });
        let found =
            [pushed, with_disc(48, true).1].map(|now| faces(&grid, Some(&at_start), &now).in_view);
        assert_eq!(found, [Some(Pixel { x: 113, y: 14 }), None]);
    }

    #[test]
    fn a_face_that_a_message_has_pushed_away_is_found_where_it_is_now() {
        let ((grid, at_start), (_, now)) = (with_disc(2, true), with_disc(48, true));
        assert_eq!(
            faces(&grid, Some(&at_start), &now).places.last(),
            Some(&Pixel { x: 90, y: 60 })
        );
    }
}
