//! How a cell looks, told without a profile, and how far two looks are apart.

mod backdrop;
mod focus_ring;
mod glyph;
mod ink;
mod pips;
mod plane;

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::calibration::MOST_OBLONG;
use crate::classifier::{
    Features, LUMA_LENGTH, Symbol, SymbolChances, Tint, dot, features_at, soften,
};
use crate::frame::{Colour, Frame, Grid, Rect, Rgb, Span, apart};
use crate::profile::{PATCH_LENGTH, PATCH_SIDE};
use glyph::Ink;
pub(super) use plane::normalise;

/// Each is a distance of 1, at which two looks are probably still one tile.
const BLANK_LEVELS: f32 = 5.0;
const SHAPE_ANGLE: f32 = 0.26;
const SIZE_RATIO: f32 = 0.16;
const INK_SHARE: f32 = 0.3;
const GROUND_LEVELS: f32 = 30.0;
/// Two grounds are one colour below this distance.
const SAME_GROUND: f32 = 0.5;
/// If no pixel of two cells differs by more levels than the first number, their distance is at most
/// the second.
const SAME_PIXELS: (u8, f32) = (14, 0.15);
/// A drawing is taken for a symbol from this probability on, where nothing better is known.
pub(super) const LIKELY: f32 = 0.6;
/// From this probability on, the network is hardly ever wrong about a real game's glyph.
pub(super) const SURELY: f32 = 0.9;
/// The distance between two drawings that plainly show one digit is at most the first of these,
/// and between two that plainly show different symbols at least the second.
const SAME_DIGIT: f32 = 0.75;
const OTHER_SYMBOL: f32 = 2.5;

/// The rows and the columns of a patch that are its middle.
const MIDDLE: Range<usize> = PATCH_SIDE / 4..PATCH_SIDE - PATCH_SIDE / 4;

/// Between the brightnesses of two patches in some `rows` and `columns`, as a root mean square.
fn rms_distance_at(
    one: &Features,
    other: &Features,
    rows: Range<usize>,
    columns: impl Iterator<Item = usize> + Clone,
) -> f32 {
    let places = itertools::iproduct!(rows, columns).map(|(y, x)| y * PATCH_SIDE + x);
    let squares = places.clone().map(|at| (one[at] - other[at]).powi(2));
    (squares.sum::<f32>() / places.count() as f32).sqrt()
}

/// The square in the middle of `cell`, if that is so long that its digit would be lost in the whole. A
/// shorter one is kept whole, since its digit may stand at one end.
fn middle_if_stretched(cell: Rect) -> Option<Rect> {
    let side = cell.width.min(cell.height);
    let (x, y) = (cell.x + (cell.width - side) / 2, cell.y + (cell.height - side) / 2);
    (cell.width.max(cell.height) as f32 > MOST_OBLONG * side as f32)
        .then(|| Rect::new(x, y, side, side))
}

/// How one cell looks: its pixels, its ground, and the ink on that. The learner sorts these into
/// groups, and a profile's patches are measured from them.
pub(crate) struct Appearance {
    pub pixels: Frame,
    pub features: Features,
    soft: Features,
    ground: Rgb,
    ink: Option<Ink>,
}

impl Appearance {
    /// The cell at `spans`, whose pixels are `pixels`. Its rim is left out of every comparison to
    /// the depth of the backdrop.
    fn new(frame: &Frame, spans: [Span; 2], pixels: Frame, backdrop_depth: f32) -> Self {
        let features = features_at(frame, spans, Tint::NONE);
        let (mut soft, mut inner_pixels) = (features, Cow::Borrowed(&pixels));
        if backdrop_depth > 0.0 {
            let area = pixels.area();
            let [across, down] =
                [area.width, area.height].map(|side| (side as f32 * backdrop_depth) as i32);
            let (width, height) = (area.width - 2 * across, area.height - 2 * down);
            let inner = Rect::new(area.x + across, area.y + down, width, height);
            soft = features_at(frame, backdrop::inner_spans(spans, backdrop_depth), Tint::NONE);
            inner_pixels = Cow::Owned(pixels.cropped(inner));
        }
        if let Some(middle) = middle_if_stretched(inner_pixels.area()) {
            soft = features_at(frame, middle.spans(), Tint::NONE);
            inner_pixels = Cow::Owned(inner_pixels.cropped(middle));
        }
        if let Some(cleaned) = focus_ring::without_ring(&inner_pixels) {
            inner_pixels = Cow::Owned(cleaned);
        }
        soften::<PATCH_SIDE>(&mut soft[..LUMA_LENGTH]);
        let (ground, drawing) = ink::split_off_ground(&inner_pixels);
        let ink = drawing.and_then(|drawing| Ink::new(&inner_pixels, drawing));
        let ink = ink.map(|ink| ink.digit_on_badge(&inner_pixels).unwrap_or(ink));
        let ink = ink.or_else(|| Ink::tiny_digit(&inner_pixels));
        Self { pixels, features, soft, ground, ink }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.ink.is_none()
    }

    pub(super) fn symbol_chances(&self) -> Option<&SymbolChances> {
        Some(&self.ink.as_ref()?.symbol_chances)
    }

    fn symbol(&self) -> Option<Symbol> {
        self.symbol_chances()?.symbol(LIKELY)
    }

    pub(crate) fn resembles_digit(&self) -> bool {
        self.likely_digit().is_some()
    }

    pub(crate) fn likely_digit(&self) -> Option<u8> {
        if let Symbol::Digit(digit @ 1..=8) = self.symbol()? { Some(digit) } else { None }
    }

    /// Whether it has a drawing that is more likely a digit than anything else.
    pub(crate) fn leans_to_digit(&self) -> bool {
        self.ink.as_ref().is_some_and(Ink::leans_to_digit)
    }

    /// The digit that it shows, if the glyph reader is sure of it.
    pub(crate) fn sure_digit(&self) -> Option<u8> {
        if let Symbol::Digit(digit) = self.symbol_chances()?.symbol(SURELY)? {
            Some(digit)
        } else {
            None
        }
    }

    pub(crate) fn resembles_mine(&self) -> bool {
        self.symbol() == Some(Symbol::Mine)
    }

    /// Where the drawing begins and ends from the top, as shares of the cell.
    pub(super) fn ink_heights(&self) -> Option<(f32, f32)> {
        let opacity = &self.ink.as_ref()?.drawing.opacity;
        let bounds = opacity.solid_bounds()?;
        Some([bounds.y, bounds.bottom()].map(|y| y as f32 / opacity.height as f32).into())
    }

    pub(crate) fn resembles_flag(&self) -> bool {
        self.symbol() == Some(Symbol::Flag)
    }

    pub(super) fn resembles_pointer(&self) -> bool {
        self.symbol() == Some(Symbol::Pointer)
    }

    pub(crate) fn resembles_question(&self) -> bool {
        self.symbol() == Some(Symbol::Question)
    }

    /// Whether it may be the `covered` tile with the ring that a button has while it has the focus.
    /// The glyph reader takes that for a 0 or for nothing that it knows, and a narrow one for a 1.
    pub(super) fn may_be_focused(&self, covered: &Self) -> bool {
        let is_no_tile = !self.leans_to_digit()
            && matches!(
                self.symbol(),
                None | Some(Symbol::Digit(0) | Symbol::Blank | Symbol::Other | Symbol::Pointer)
            );
        covered.is_blank()
            && !self.is_blank()
            && self.has_ground_of(covered)
            && (is_no_tile || focus_ring::is_empty_ring(&self.pixels))
    }

    /// Whether its ground is red, as that of a mine which has been hit is in most games.
    pub(crate) fn has_red_ground(&self) -> bool {
        let [red, green, blue] = self.ground;
        red > 2.0 * green.max(blue)
    }

    pub(super) fn ground_distance(&self, other: &Self) -> f32 {
        apart(self.ground, other.ground) / GROUND_LEVELS
    }

    pub(crate) fn has_ground_of(&self, other: &Self) -> bool {
        self.ground_distance(other) < SAME_GROUND
    }

    /// Whether its ground differs from that of `before` as the ground of `after` differs from its own.
    pub(super) fn has_ground_between(&self, before: &Self, after: &Self) -> bool {
        let continued = [0, 1, 2].map(|at| 2.0 * self.ground[at] - before.ground[at]);
        apart(continued, after.ground) / GROUND_LEVELS < SAME_GROUND
    }

    /// Between the whole cells, in levels as a root mean square.
    pub(crate) fn rms_distance(&self, other: &Self) -> f32 {
        let difference: Features = std::array::from_fn(|at| self.soft[at] - other.soft[at]);
        (dot(&difference, &difference) / PATCH_LENGTH as f32).sqrt()
    }

    /// Like [`Appearance::rms_distance`], without the lines, gaps and bevels around the middle.
    pub(super) fn middle_rms_distance(&self, other: &Self) -> f32 {
        rms_distance_at(&self.features, &other.features, MIDDLE, MIDDLE)
            .max(apart(self.ground, other.ground))
    }

    /// Whether both have the same pixels in their middle, whatever is taken for their ground.
    pub(super) fn has_middle_of(&self, other: &Self) -> bool {
        rms_distance_at(&self.features, &other.features, MIDDLE, MIDDLE) < BLANK_LEVELS
    }

    /// Whether both are drawn on the same tile, to judge by the ground and by their sides, which
    /// a digit seldom reaches.
    pub(super) fn has_tile_of(&self, other: &Self) -> bool {
        let sides = [0, 1, PATCH_SIDE - 2, PATCH_SIDE - 1].into_iter();
        self.has_ground_of(other)
            && rms_distance_at(&self.soft, &other.soft, 0..PATCH_SIDE, sides) < BLANK_LEVELS
    }

    /// The largest difference between pixels inside the rim, unless one is beyond `limit`.
    fn pixels_from(&self, other: &Self, limit: u8) -> Option<u8> {
        let (mine, theirs) = (self.pixels.area(), other.pixels.area());
        if (mine.width, mine.height) != (theirs.width, theirs.height) {
            return None;
        }
        let [rim, top] = [mine.width / 8, mine.height / 8];
        // From the middle down, where two glyphs soon differ.
        let rows = (mine.height / 2..mine.height - top).chain(top..mine.height / 2);
        let pairs = rows.flat_map(|down| {
            let [a, b] = [(self, mine), (other, theirs)].map(|(look, area)| {
                look.pixels.run(area.x + rim, area.y + down, area.width - 2 * rim)
            });
            a.iter().zip(b)
        });
        pairs
            .map(|(a, b)| a.distance(*b))
            .try_fold(0, |most: u8, levels| (levels <= limit).then_some(most.max(levels)))
    }

    /// Between the shapes of the drawings, whatever their colours and sizes. 0 if one is blank.
    pub(super) fn shape_distance(&self, other: &Self) -> f32 {
        let both = self.ink.as_ref().zip(other.ink.as_ref());
        both.map_or(0.0, |(a, b)| {
            (2.0 - 2.0 * dot(&a.shape, &b.shape)).max(0.0).sqrt() / SHAPE_ANGLE
        })
    }

    /// Between the drawings, whatever they lie on, or between two blank cells.
    pub(crate) fn drawing_distance(&self, other: &Self) -> f32 {
        match (&self.ink, &other.ink) {
            (None, None) => self.rms_distance(other) / BLANK_LEVELS,
            (Some(a), Some(b)) => {
                let contrast = apart(a.drawing.colour, self.ground)
                    .max(apart(b.drawing.colour, other.ground))
                    .max(60.0);
                let colour = apart(a.drawing.colour, b.drawing.colour) / contrast / INK_SHARE;
                let shape = self.shape_distance(other);
                let size = (a.size - b.size).abs() / a.size.max(b.size) / SIZE_RATIO;
                // On a decorated tile, a backdrop that shines through changes what passes for ink.
                let by_pixels =
                    self.pixels_from(other, SAME_PIXELS.0).map_or(f32::INFINITY, |levels| {
                        SAME_PIXELS.1 * f32::from(levels) / f32::from(SAME_PIXELS.0)
                    });
                let by_ink = colour.hypot(shape).max(size);
                let by_symbol = match [a, b].map(|ink| ink.symbol_chances.symbol(SURELY)) {
                    [Some(a), Some(b)] if a != b => by_ink.max(OTHER_SYMBOL),
                    [Some(Symbol::Digit(_)), Some(_)] => by_ink.min(SAME_DIGIT),
                    _ => by_ink,
                };
                by_symbol.min(by_pixels)
            }
            _ => f32::INFINITY,
        }
    }

    /// Up to about 1 within a tile, and above 2 between tiles that clearly differ.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        self.drawing_distance(other).max(self.ground_distance(other))
    }

    /// Whether one has a drawing that the other has not, which no shadow or border explains.
    pub(crate) fn is_unlike(&self, other: &Self) -> bool {
        !(self.is_blank() && other.is_blank()) && self.drawing_distance(other) > 2.0
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.distance(other) < 1.0
    }
}

/// The looks met so far. Cells with the same pixels share one.
#[derive(Clone, Default)]
pub(crate) struct AppearanceCache {
    looks: FxHashMap<(u32, Vec<Colour>), Rc<Appearance>>,
    /// It is measured on the first board and then kept, so that all looks can be compared.
    backdrop_depth: Option<f32>,
}

impl AppearanceCache {
    pub(crate) fn look(&mut self, frame: &Frame, grid: &Grid, cell: usize) -> Rc<Appearance> {
        let pixels = frame.cropped(grid.cell(cell));
        let depth = *self.backdrop_depth.get_or_insert_with(|| backdrop::depth(frame, grid));
        let known = self.looks.entry((pixels.width(), pixels.pixels().to_vec()));
        let new = || Appearance::new(frame, grid.spans(cell), pixels, depth);
        known.or_insert_with(|| Rc::new(new())).clone()
    }

    pub(crate) fn has_backdrop(&self) -> bool {
        self.backdrop_depth.is_some_and(|depth| depth > 0.0)
    }

    pub(crate) fn clear(&mut self) {
        self.looks.clear();
    }

    pub(crate) fn looks(&mut self, frame: &Frame, grid: &Grid) -> Vec<Rc<Appearance>> {
        (0..grid.size().area()).map(|cell| self.look(frame, grid, cell)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::frame::Pixel;

    #[test]
    fn a_small_digit_in_the_middle_of_a_stretched_cell_is_read() {
        let grid = Grid::filling(Rect::new(0, 0, 900, 56), Size { width: 3, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour(0x00BB_BBBB));
        for (cell, digit) in ["1", "2", "3"].into_iter().enumerate() {
            crate::testing::write_in(&mut frame, grid.cell(cell), digit, Colour(0x00FF_FFFF));
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        assert_eq!([0, 1, 2].map(|cell| looks[cell].likely_digit()), [1, 2, 3].map(Some));
        assert!(looks[1].is_unlike(&looks[2]));
    }

    #[test]
    fn a_digit_in_the_ring_of_the_focus_is_that_digit_and_an_empty_ring_stays() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 40, Size { width: 3, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour::BLACK);
        for (cell, digit) in ["1", "2", ""].into_iter().enumerate() {
            let ring = Rect::new(40 * cell as i32 + 14, 11, 12, 18);
            frame.fill(ring, Colour(0x00A3_B8CC));
            frame.fill(ring.grown(-1), Colour::BLACK);
            crate::testing::write_in(&mut frame, ring, digit, Colour(0x00FF_FFFF));
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        assert_eq!([0, 1].map(|cell| looks[cell].sure_digit()), [Some(1), Some(2)]);
        assert!(!looks[2].is_blank());
    }

    #[test]
    fn a_narrow_ring_may_be_the_focus_although_it_resembles_a_one() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 40, Size { width: 3, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour(0x00DD_E8F3));
        let ring = Rect::new(17, 6, 6, 28);
        frame.fill(ring, Colour(0x00A3_B8CC));
        frame.fill(ring.grown(-1), Colour(0x00DD_E8F3));
        crate::testing::write_in(&mut frame, grid.cell(1), "1", Colour::BLACK);
        let looks = AppearanceCache::default().looks(&frame, &grid);
        assert!(looks[0].leans_to_digit(), "{:?}", looks[0].symbol_chances());
        assert_eq!([0, 1].map(|cell| looks[cell].may_be_focused(&looks[2])), [true, false]);
    }

    #[test]
    fn a_thin_one_is_seen_wherever_it_stands_in_the_middle_of_a_large_cell() {
        let grid = Grid::filling(Rect::new(0, 0, 100, 106), Size { width: 1, height: 1 });
        for (x, y) in itertools::iproduct!(48..53, 42..47) {
            let mut frame = Frame::filled(grid.bounds(), Colour::BLACK);
            frame.fill(Rect::new(0, 1, 99, 105), Colour(0x00FF_FFFF));
            for stroke in
                [Rect::new(x, y, 3, 1), Rect::new(x + 2, y, 1, 9), Rect::new(x, y + 8, 5, 1)]
            {
                frame.fill(stroke, Colour::BLACK);
            }
            let look = AppearanceCache::default().look(&frame, &grid, 0);
            assert_eq!(look.likely_digit(), Some(1), "at {x},{y}: {:?}", look.symbol_chances());
        }
    }

    #[test]
    fn a_thin_one_in_a_corner_is_read_without_the_lines_beside_it() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 30, Size { width: 1, height: 1 });
        for (x, y) in [(2, 2), (2, 4), (3, 3), (23, 17)] {
            let mut frame = Frame::filled(grid.bounds(), Colour::BLACK);
            frame.fill(grid.bounds().grown(-1), Colour(0x008C_8C8C));
            for stroke in
                [Rect::new(x, y, 3, 1), Rect::new(x + 2, y, 1, 11), Rect::new(x, y + 10, 5, 1)]
            {
                frame.fill(stroke, Colour(0x0010_20D0));
            }
            let look = AppearanceCache::default().look(&frame, &grid, 0);
            assert_eq!(look.likely_digit(), Some(1), "at {x},{y}: {:?}", look.symbol_chances());
        }
    }

    #[test]
    fn a_digit_on_a_disc_is_that_digit_and_a_bare_disc_is_none() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 72, Size { width: 5, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour(0x00C0_E0E8));
        for (cell, digit) in ["1", "2", "3", "4", ""].into_iter().enumerate() {
            let (place, Pixel { x, y }) = (grid.cell(cell), grid.cell(cell).centre());
            for (right, down) in itertools::iproduct!(-20..=20, -20..=20) {
                if right * right + down * down <= 400 {
                    frame.tint(x + right, y + down, Colour(0x0020_90F0), 1.0);
                }
            }
            crate::testing::write_sized(&mut frame, place, digit, Colour(0x00FF_FFFF), 28.0);
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        let digits: Vec<_> = looks.iter().map(|look| look.sure_digit()).collect();
        assert_eq!(digits, [Some(1), Some(2), Some(3), Some(4), None]);
    }

    #[test]
    fn a_digit_under_the_block_of_a_terminals_cursor_is_that_digit_and_a_bare_block_is_none() {
        let grid = Grid::filling(Rect::new(0, 0, 160, 36), Size { width: 4, height: 1 });
        let (dark, light) = (Colour(0x0020_2030), Colour(0x00E0_D8C8));
        let mut frame = Frame::filled(grid.bounds(), dark);
        for (cell, digit) in (0..).zip(["1", "2", "3", ""]) {
            let block = Rect::new(40 * cell + 11, 2, 18, 32);
            frame.fill(block, light);
            crate::testing::write_sized(&mut frame, block, digit, dark, 28.0);
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        let digits: Vec<_> = looks.iter().map(|look| look.sure_digit()).collect();
        assert_eq!(digits, [Some(1), Some(2), Some(3), None]);
    }

    #[test]
    fn a_bomb_with_a_fuse_is_a_mine_and_an_arrow_is_the_pointer() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 32, Size { width: 2, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour(0x00E0_9090));
        for (x, y) in itertools::iproduct!(0..32i32, 0..32i32) {
            let is_fuse = (x + y - 32).abs() <= 1 && (18..26).contains(&x);
            if is_fuse || (x - 14).pow(2) + (y - 19).pow(2) <= 64 {
                frame.tint(x, y, Colour::BLACK, 1.0);
            }
            let is_arrow = |by: i32| {
                let is_head = x >= 10 + by && y - x >= 2 * by - 4 && 3 * y + x <= 80 - 3 * by;
                is_head || ((2 * x - y - 10).abs() <= 3 - 2 * by && (17..27 - by).contains(&y))
            };
            if is_arrow(0) {
                frame.tint(32 + x, y, Colour(if is_arrow(1) { 0x00FF_FFFF } else { 0 }), 1.0);
            }
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        assert_eq!(
            [0, 1].map(|cell| looks[cell].symbol()),
            [Symbol::Mine, Symbol::Pointer].map(Some)
        );
    }

    #[test]
    fn a_small_digit_in_a_large_cell_is_no_dot() {
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 76, Size { width: 4, height: 1 });
        let mut frame = Frame::filled(grid.bounds(), Colour(0x00EE_EEEE));
        for (cell, digit) in ["0", "2", "3", "5"].into_iter().enumerate() {
            // Written twice, it is bold.
            for place in [grid.cell(cell), grid.moved(0, 1).cell(cell)] {
                crate::testing::write_in(&mut frame, place, digit, Colour(0x0060_6060));
            }
        }
        let looks = AppearanceCache::default().looks(&frame, &grid);
        let digits: Vec<_> = looks.iter().map(|look| look.sure_digit()).collect();
        assert_eq!(digits, [0, 2, 3, 5].map(Some));
    }
}
