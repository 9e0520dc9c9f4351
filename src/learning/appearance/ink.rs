//! Parts a cell into its ground and what is drawn on it.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::plane::Plane;
use crate::frame::{Frame, Pixel, Rect, Rgb, apart};

/// Larger cells are scaled down to this many pixels a side.
pub(super) const MAX_SIDE: i32 = 48;
/// Colours this near are one ground.
const SAME_GROUND: f32 = 12.0;
/// The ends of a row of gloss are this near. More would take the grain of a texture for a gloss.
const SAME_GLOSS: f32 = 3.0;
/// Ink differs from its ground by this many levels at least.
const LEAST_INK: f32 = 26.0;
/// A digit that a game has dimmed differs by this many, and so does JPEG's noise.
const LEAST_FAINT_INK: f32 = 10.0;
/// Ink covers more pixels than this. If it covers less than this share of its cell, it may be a speck.
const SMALLEST: f32 = 2.0;
const SPECK: f32 = 0.004;
/// What differs by this many is ink on any texture.
const SURE_INK: f32 = 64.0;
/// How deep lines, gaps and bevels reach into a cell.
const RIM: f32 = 0.22;
/// The depths at which a cell is mostly ground.
const MARGIN: Range<f32> = 0.085..0.2;
/// A ground that varies by more is a texture, and is blurred until it does not.
const SMOOTH: f32 = 14.0;

fn weighted_mean(colours: impl Iterator<Item = (Rgb, f32)>) -> Rgb {
    let (sums, total) =
        colours.fold(([0.0; 3], 0.0), |(sums, total): (Rgb, f32), (colour, weight)| {
            ([0, 1, 2].map(|channel| sums[channel] + colour[channel] * weight), total + weight)
        });
    sums.map(|sum| sum / total.max(f32::EPSILON))
}

/// What is drawn on a cell.
pub(super) struct Drawing {
    /// From 0 to 1.
    pub opacity: Plane,
    pub colour: Rgb,
    pub ground: Rgb,
    /// Whether it is so faint, so small or so far off centre that it may be a texture or noise.
    pub is_faint: bool,
}

struct Square {
    side: i32,
    colours: Vec<Rgb>,
}

impl Square {
    fn at(&self, x: i32, y: i32) -> Rgb {
        self.colours[(y.clamp(0, self.side - 1) * self.side + x.clamp(0, self.side - 1)) as usize]
    }

    fn blurred(&self) -> Self {
        let blur = |(y, x): (i32, i32)| {
            let around = iproduct!(-1..=1, -1..=1);
            weighted_mean(around.map(|(right, down): (i32, i32)| {
                (self.at(x + right, y + down), ((2 - right.abs()) * (2 - down.abs())) as f32)
            }))
        };
        Self { side: self.side, colours: iproduct!(0..self.side, 0..self.side).map(blur).collect() }
    }

    /// The pixels whose depth from the edge, as a share of the side, is in `depths`.
    fn band(&self, depths: Range<f32>) -> impl Iterator<Item = (Rgb, f32)> {
        iproduct!(0..self.side, 0..self.side).filter_map(move |(y, x)| {
            let depth = (x.min(y).min(self.side - 1 - x.max(y)) as f32 + 0.5) / self.side as f32;
            depths.contains(&depth).then(|| (self.at(x, y), depth))
        })
    }

    fn share_of(&self, colour: Rgb, depths: Range<f32>) -> f32 {
        let like = self.band(depths.clone()).filter(|&(one, _)| apart(one, colour) <= SAME_GROUND);
        like.count() as f32 / self.band(depths).count().max(1) as f32
    }

    /// The commonest colour. A bold glyph can fill half the middle, so its margin counts more.
    fn ground(&self) -> Rgb {
        let weigh = |(colour, depth)| (colour, if depth < MARGIN.end { 1.0 } else { 0.45 });
        let pixels = self.band(MARGIN.start..1.0).map(weigh).collect_vec();
        let near = |centre: Rgb| {
            pixels.iter().copied().filter(move |&(colour, _)| apart(colour, centre) <= SAME_GROUND)
        };
        let tried = pixels.iter().step_by((pixels.len() / 24) | 1);
        let support =
            tried.map(|&(colour, _)| (near(colour).map(|(_, weight)| weight).sum::<f32>(), colour));
        let ranked = support.sorted_by(|a, b| a.0.total_cmp(&b.0)).rev().collect_vec();
        let (most, commonest) = ranked.first().copied().unwrap_or_default();
        // The boldest fill the margin too. Then the ground is around them and between their strokes.
        let outermost = || MARGIN.start..MARGIN.start + 1.0 / self.side as f32;
        let surrounds = |&&(_, colour): &&(f32, Rgb)| {
            apart(colour, commonest) > SURE_INK
                && self.share_of(colour, outermost()) > 2.0 * self.share_of(commonest, outermost())
                && self.share_of(colour, MARGIN.end..1.0) > 0.2
        };
        let rival = ranked.iter().take_while(|rival| rival.0 > 0.6 * most).find(surrounds);
        weighted_mean(near(rival.map_or(commonest, |rival| rival.1)))
    }

    /// Inside the lines, gaps and bevels, which run the length of a side.
    fn inside(&self, ground: Rgb) -> Rect {
        let (side, last) = (self.side, self.side - 1);
        // How deep the lines reach, and how deep those that no ground parts from the edge.
        let depths = |pixel: &dyn Fn(i32, i32) -> Rgb| {
            let along = side / 7..side - side / 7;
            let off = |depth: i32| {
                let is_off = |&at: &i32| apart(pixel(depth, at), ground) > LEAST_INK * 0.6;
                along.clone().filter(is_off).count()
            };
            let reach = |limit: i32| {
                let deepest = (0..limit).rev().find(|&depth| off(depth) * 20 >= along.len() * 19);
                deepest.map_or(0, |depth| depth + 1).max((side + 8) / 16)
            };
            let limit = (side as f32 * RIM).round() as i32;
            [limit, (0..limit).find(|&depth| off(depth) * 20 <= along.len()).unwrap_or(limit)]
                .map(reach)
        };
        let sides = [
            depths(&|depth, at| self.at(depth, at)),
            depths(&|depth, at| self.at(at, depth)),
            depths(&|depth, at| self.at(last - depth, at)),
            depths(&|depth, at| self.at(at, last - depth)),
        ];
        // An outline goes round the corners. A deep bar that does not is a stroke of a bold digit.
        let [left, top, right, bottom] = std::array::from_fn(|at| {
            let ([all, joined], beside) =
                (sides[at], sides[(at + 1) % 4][0].max(sides[(at + 3) % 4][0]));
            if all * 6 > side && all > beside + 1 { joined } else { all }
        });
        Rect::between(left, top, side - right, side - bottom)
    }

    /// The colour of row `y`, if both its ends have one that is near the ground. A glossy button
    /// has a light band across it, which no slope describes.
    fn gloss(&self, ground: Rgb, inside: Rect, y: i32) -> Option<Rgb> {
        let left = self.at(inside.x + 1, y);
        let ends = [inside.x + 2, inside.right() - 3, inside.right() - 2];
        let is_even = ends.iter().all(|&x| apart(self.at(x, y), left) < SAME_GLOSS);
        (is_even && apart(left, ground) < SURE_INK).then_some(left)
    }

    /// How far each pixel of `inside` is from the ground, which may slope or have a gloss.
    fn contrast(&self, ground: Rgb, inside: Rect, may_be_glossy: bool) -> Plane {
        let pixels = || iproduct!(inside.x..inside.right(), inside.y..inside.bottom());
        let plain =
            pixels().filter(|&(x, y)| apart(self.at(x, y), ground) < LEAST_INK).collect_vec();
        let level = weighted_mean(plain.iter().map(|&(x, y)| (self.at(x, y), 1.0)));
        let centre = weighted_mean(plain.iter().map(|&(x, y)| ([x as f32, y as f32, 0.0], 1.0)));
        let off = |x: i32, y: i32| [x as f32 - centre[0], y as f32 - centre[1]];
        let slopes = [0, 1].map(|direction| {
            let (mut rise, mut spread) = ([0.0; 3], 1.0);
            for &(x, y) in &plain {
                let (by, colour) = (off(x, y)[direction], self.at(x, y));
                rise = [0, 1, 2].map(|c| rise[c] + by * (colour[c] - level[c]));
                spread += by * by;
            }
            rise.map(|rise| rise / spread)
        });
        let glosses = (0..self.side).map(|y| self.gloss(ground, inside, y)).collect_vec();
        // On an even ground the rows would only take some contrast from thin strokes. The first and
        // the last row may be blurred into a gap, so a band has more than two.
        let rows = glosses[inside.y as usize..inside.bottom() as usize].iter().flatten();
        let is_glossy =
            may_be_glossy && rows.filter(|&&gloss| apart(gloss, ground) > SAME_GROUND).count() > 2;
        Plane::from_fn(self.side as usize, self.side as usize, |x, y| {
            let (gloss, x, y) = (glosses[y].filter(|_| is_glossy), x as i32, y as i32);
            let [right, down] = off(x, y);
            let ground = [0, 1, 2].map(|c| level[c] + right * slopes[0][c] + down * slopes[1][c]);
            let from = |ground: Rgb| apart(self.at(x, y), ground);
            let contrast = gloss.map_or(from(ground), |gloss| from(gloss).min(from(ground)));
            if inside.encloses(Rect::new(x, y, 1, 1)) { contrast } else { 0.0 }
        })
    }
}

/// The contrast that a good part of the edge of `inside` has, where glyphs seldom reach.
fn texture(contrast: &Plane, inside: Rect) -> f32 {
    let across = iproduct!(inside.x..inside.right(), [inside.y, inside.bottom() - 1]);
    let down = iproduct!([inside.x, inside.right() - 1], inside.y..inside.bottom());
    let mut edge = across.chain(down).map(|(x, y)| contrast.at(x, y)).collect_vec();
    let place = edge.len() * 11 / 20;
    *edge.select_nth_unstable_by(place, f32::total_cmp).1
}

/// The blobs that reach into the middle of the cell. Others are corners, shadows and dotted lines.
fn opacity(contrast: &Plane, inside: Rect, least: f32) -> Option<Plane> {
    let side = contrast.width as i32;
    let middle = Rect::new(0, 0, side, side).grown(-(side as f32 * 0.24).round() as i32);
    let in_middle = |&index: &usize| {
        let (x, y) = contrast.place(index);
        middle.encloses(Rect::new(x, y, 1, 1))
    };
    let levels = (0..contrast.values.len()).filter(in_middle).map(|index| contrast.values[index]);
    let peak = levels.k_largest_by(3, f32::total_cmp).last().filter(|&peak| peak >= least)?;
    let is_drawn = |blob: &Vec<usize>| {
        let is_free = contrast.bounds_of(blob.iter().copied()).is_some_and(|bounds| {
            inside.grown(-1).encloses(bounds) && bounds.width.min(bounds.height) * 10 > side
        });
        blob.len() > 1 && (is_free || blob.iter().any(in_middle))
    };
    let blobs = contrast.blobs((peak * 0.36).max(least * 0.7));
    opacity_of(contrast, inside, peak, blobs.into_iter().filter(is_drawn).flatten())
}

/// The one blob of a small digit's proportions, wherever it is. Many simple games write their
/// digits at the top of a large cell, or in its corner. A blob that fills the very corner, and
/// runs along both sides from there, is the rounding of the tile or of the whole board.
fn opacity_off_centre(contrast: &Plane, inside: Rect, least: f32) -> Option<Plane> {
    let side = contrast.width as i32;
    let peak = contrast.values.iter().copied().k_largest_by(3, f32::total_cmp).last();
    let peak = peak.filter(|&peak| peak >= least)?;
    let is_upright = |blob: &Vec<usize>| {
        contrast.bounds_of(blob.iter().copied()).is_some_and(|Rect { width, height, .. }| {
            (side / 9..=side / 2).contains(&height) && width <= height
        })
    };
    let blobs = contrast.blobs((peak * 0.36).max(least * 0.7));
    let digit = blobs.into_iter().filter(is_upright).exactly_one().ok()?;
    let bounds = contrast.bounds_of(digit.iter().copied())?;
    let is_rounding = |corner: Pixel| {
        let places = || digit.iter().map(|&index| contrast.place(index));
        places().filter(|&(x, _)| x == corner.x).count() * 4 >= bounds.height as usize * 3
            && places().filter(|&(_, y)| y == corner.y).count() * 4 >= bounds.width as usize * 3
    };
    if inside.corners().into_iter().any(is_rounding) {
        return None;
    }
    opacity_of(contrast, inside, peak, digit.into_iter())
}

/// How much ink there is at each pixel of `inked`, where a contrast of `peak` is full ink.
fn opacity_of(
    contrast: &Plane,
    inside: Rect,
    peak: f32,
    inked: impl Iterator<Item = usize>,
) -> Option<Plane> {
    let side = contrast.width as i32;
    let mut opacity = Plane { values: vec![0.0; contrast.values.len()], ..*contrast };
    for index in inked {
        let (x, y) = contrast.place(index);
        // With the soft edge around it.
        for (x, y) in [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
            if inside.encloses(Rect::new(x, y, 1, 1)) {
                let share = (contrast.at(x, y) / peak - 0.12) / 0.7;
                opacity.values[(y * side + x) as usize] = share.clamp(0.0, 1.0);
            }
        }
    }
    (opacity.values.iter().sum::<f32>() > SMALLEST).then_some(opacity)
}

/// The ground of `cell`, and the drawing on it unless it is blank. An oblong cell is made square.
pub(super) fn split_off_ground(cell: &Frame) -> (Rgb, Option<Drawing>) {
    let area = cell.area();
    let side = area.width.min(area.height).min(MAX_SIDE);
    let mut square =
        Square { side, colours: cell.resample(area.spans(), side as usize, side as usize) };
    let mut blurs = 0;
    loop {
        let ground = square.ground();
        let inside = square.inside(ground);
        // Blurring spreads the gaps between cells into bands that look like a gloss.
        let contrast = square.contrast(ground, inside, blurs == 0);
        let texture = texture(&contrast, inside);
        if texture > SMOOTH && blurs < 3 {
            (square, blurs) = (square.blurred(), blurs + 1);
            continue;
        }
        let least_bold = (4.5 * texture).clamp(LEAST_INK, SURE_INK);
        let bold = opacity(&contrast, inside, least_bold);
        let is_faint = bold.is_none();
        let drawing = bold
            .or_else(|| opacity_off_centre(&contrast, inside, least_bold))
            .or_else(|| opacity(&contrast, inside, LEAST_FAINT_INK.max(3.5 * texture)))
            .map(|opacity| {
                let is_faint =
                    is_faint || opacity.values.iter().sum::<f32>() < SPECK * (side * side) as f32;
                let weights = opacity.values.iter().map(|share| share.powi(3));
                Drawing {
                    colour: weighted_mean(square.colours.iter().copied().zip(weights)),
                    ground,
                    opacity,
                    is_faint,
                }
            });
        return (ground, drawing);
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::frame::Colour;

    #[test]
    fn the_light_band_of_a_glossy_button_is_no_drawing() {
        let mut cell = Frame::filled(Rect::new(0, 0, 48, 48), Colour(0x00B8_CFE5));
        for (y, x) in iproduct!(0..48, 0..48) {
            cell.tint(x, y, Colour(0x00FF_FFFF), (1.0 - (y as f32 - 15.0).abs() / 22.0).max(0.0));
        }
        assert!(split_off_ground(&cell).1.is_none());
        cell.fill(Rect::new(22, 18, 3, 11), Colour(0x0033_3333));
        let opacity = split_off_ground(&cell).1.unwrap().opacity;
        assert_eq!(opacity.solid_bounds(), Some(Rect::new(22, 18, 3, 11)));
    }

    #[test]
    fn a_digit_in_a_corner_is_ink_and_the_rounded_corner_of_a_board_is_not() {
        let white = Colour(0x00FF_FFFF);
        let mut tile = Frame::filled(Rect::new(0, 0, 50, 50), white);
        tile.fill(Rect::new(2, 2, 46, 46), Colour(0x0050_90F0));
        let (mut with_digit, mut rounded) = (tile.clone(), tile);
        with_digit.fill(Rect::new(8, 7, 2, 10), white);
        for row in 0..18 {
            rounded.fill(Rect::new(50 - row, 32 + row, row, 1), white);
        }
        let has_ink = [with_digit, rounded].map(|cell| split_off_ground(&cell).1.is_some());
        assert_eq!(has_ink, [true, false]);
    }

    #[test]
    fn a_bold_digit_that_fills_its_cell_is_neither_its_ground_nor_its_lines() {
        let (grey, green) = (Colour(0x00B9_B9B9), Colour(0x0000_8000));
        let mut cell = Frame::filled(Rect::new(0, 0, 24, 24), Colour(0x008C_8C8C));
        cell.fill(Rect::new(1, 1, 22, 22), grey);
        let bars = [[3, 3, 18, 4], [3, 7, 4, 1], [16, 7, 5, 3], [3, 17, 18, 4]];
        let slant = (0..7).map(|step| [13 - step * 5 / 3, 10 + step, 7, 1]);
        for [x, y, width, height] in bars.into_iter().chain(slant) {
            cell.fill(Rect::new(x, y, width, height), green);
        }
        let (ground, drawing) = split_off_ground(&cell);
        assert!(apart(ground, [185.0; 3]) < 1.0, "{ground:?}");
        let opacity = drawing.unwrap().opacity;
        assert_eq!(opacity.solid_bounds(), Some(Rect::new(3, 3, 18, 18)));
    }
}
