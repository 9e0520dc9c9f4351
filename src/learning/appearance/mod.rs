//! How a cell looks, told without a profile, and how far two looks are apart.

mod glyph;
mod ink;
mod plane;
mod strokes;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use glyph::{Resemblance, Symbol};

use crate::classifier::{Features, LUMA_LENGTH, Tint, dot, features_at, soften};
use crate::frame::{Colour, Frame, Grid, Rgb, Span, apart};
use crate::profile::{PATCH_LENGTH, PATCH_SIDE};
use ink::Drawing;
use plane::normalise;

/// Each is a distance of 1, at which two looks are probably still one tile.
const BLANK_LEVELS: f32 = 5.0;
const SHAPE_ANGLE: f32 = 0.26;
const SIZE_RATIO: f32 = 0.16;
const INK_SHARE: f32 = 0.3;
const GROUND_LEVELS: f32 = 30.0;
/// Cells with no pixel this many levels apart are one tile, and that far apart at most.
const SAME_PIXELS: (u8, f32) = (14, 0.15);
/// A drawing that resembles a symbol this much is taken for it, where nothing better is known.
pub(super) const RESEMBLES: f32 = 0.68;

/// A drawing, centred and scaled by its own weight, so that a pixel's shift changes nothing.
struct Ink {
    drawing: Drawing,
    shape: [f32; LUMA_LENGTH],
    /// As a share of the cell.
    size: f32,
    resemblance: OnceCell<Resemblance>,
}

impl Ink {
    fn new(drawing: Drawing) -> Self {
        let cover = &drawing.cover;
        let mean = |term: &dyn Fn(f32, f32) -> f32| {
            let terms = cover.values.iter().enumerate().map(|(index, share)| {
                let (x, y) = cover.place(index);
                share * term(x as f32 + 0.5, y as f32 + 0.5)
            });
            terms.sum::<f32>() / cover.values.iter().sum::<f32>()
        };
        let centre = [mean(&|x, _| x), mean(&|_, y| y)];
        let radius = mean(&|x, y| (x - centre[0]).powi(2) + (y - centre[1]).powi(2) + 0.5).sqrt();
        let place = centre.map(|at| Span::centred(at, 3.6 * radius));
        let scaled = cover.scaled(place, PATCH_SIDE, PATCH_SIDE);
        let mut shape = std::array::from_fn(|index| scaled.values[index]);
        normalise(&mut shape);
        Self { size: radius / cover.width as f32, shape, drawing, resemblance: OnceCell::new() }
    }
}

pub(crate) struct Appearance {
    pub pixels: Frame,
    pub features: Features,
    soft: Features,
    ground: Rgb,
    ink: Option<Ink>,
}

impl Appearance {
    fn new(pixels: Frame, features: &Features) -> Self {
        let (ground, drawing) = ink::part(&pixels);
        let mut soft = *features;
        soften::<PATCH_SIDE>(&mut soft[..LUMA_LENGTH]);
        Self { pixels, features: *features, soft, ground, ink: drawing.map(Ink::new) }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.ink.is_none()
    }

    pub(super) fn resemblance(&self) -> Option<&Resemblance> {
        let ink = self.ink.as_ref()?;
        Some(ink.resemblance.get_or_init(|| Resemblance::new(&ink.drawing.cover)))
    }

    fn symbol(&self) -> Option<Symbol> {
        self.resemblance()?.symbol(RESEMBLES, 0.0)
    }

    pub(crate) fn resembles_digit(&self) -> bool {
        matches!(self.symbol(), Some(Symbol::Digit(1..=8)))
    }

    pub(crate) fn resembles_mine(&self) -> bool {
        self.symbol() == Some(Symbol::Mine)
    }

    /// Whether it is not much less like a mine than like anything else.
    pub(crate) fn may_be_mine(&self) -> bool {
        self.resemblance()
            .is_some_and(|glyph| glyph.to(Symbol::Mine) + 0.15 > glyph.best_of(|_| true))
    }

    /// Where the drawing begins and ends from the top, as shares of the cell.
    pub(super) fn ink_heights(&self) -> Option<(f32, f32)> {
        let cover = &self.ink.as_ref()?.drawing.cover;
        let bounds = cover.solid_bounds()?;
        Some([bounds.y, bounds.bottom()].map(|y| y as f32 / cover.height as f32).into())
    }

    pub(crate) fn resembles_question(&self) -> bool {
        self.symbol() == Some(Symbol::Question)
    }

    pub(super) fn ground_distance(&self, other: &Self) -> f32 {
        apart(self.ground, other.ground) / GROUND_LEVELS
    }

    pub(crate) fn has_ground_of(&self, other: &Self) -> bool {
        self.ground_distance(other) < 0.5
    }

    /// Between the whole cells, in levels as a root mean square.
    pub(crate) fn levels_from(&self, other: &Self) -> f32 {
        let difference: Features = std::array::from_fn(|at| self.soft[at] - other.soft[at]);
        (dot(&difference, &difference) / PATCH_LENGTH as f32).sqrt()
    }

    /// The largest difference between pixels inside the rim, unless one is beyond `limit`.
    fn pixels_from(&self, other: &Self, limit: u8) -> Option<u8> {
        let (mine, theirs) = (self.pixels.area(), other.pixels.area());
        if (mine.width, mine.height) != (theirs.width, theirs.height) {
            return None;
        }
        let rim = mine.width / 8;
        // From the middle down, where two glyphs soon differ.
        let rows = (mine.height / 2..mine.height - rim).chain(rim..mine.height / 2);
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

    /// Between the drawings, whatever they lie on, or between two blank cells.
    pub(super) fn drawing_distance(&self, other: &Self) -> f32 {
        match (&self.ink, &other.ink) {
            (None, None) => self.levels_from(other) / BLANK_LEVELS,
            (Some(a), Some(b)) => {
                let contrast = apart(a.drawing.colour, self.ground)
                    .max(apart(b.drawing.colour, other.ground))
                    .max(60.0);
                let colour = apart(a.drawing.colour, b.drawing.colour) / contrast / INK_SHARE;
                let shape = (2.0 - 2.0 * dot(&a.shape, &b.shape)).max(0.0).sqrt() / SHAPE_ANGLE;
                let size = (a.size - b.size).abs() / a.size.max(b.size) / SIZE_RATIO;
                // On a decorated tile, a backdrop that shines through changes what passes for ink.
                let by_pixels =
                    self.pixels_from(other, SAME_PIXELS.0).map_or(f32::INFINITY, |levels| {
                        SAME_PIXELS.1 * f32::from(levels) / f32::from(SAME_PIXELS.0)
                    });
                colour.hypot(shape).max(size).min(by_pixels)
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
#[derive(Default)]
pub(crate) struct AppearanceCache(FxHashMap<(u32, Vec<Colour>), Rc<Appearance>>);

impl AppearanceCache {
    pub(crate) fn look(&mut self, frame: &Frame, grid: &Grid, cell: usize) -> Rc<Appearance> {
        let pixels = frame.cropped(grid.cell(cell));
        let known = self.0.entry((pixels.width(), pixels.pixels().to_vec()));
        let new = || Appearance::new(pixels, &features_at(frame, grid.spans(cell), Tint::NONE));
        known.or_insert_with(|| Rc::new(new())).clone()
    }

    pub(crate) fn looks(&mut self, frame: &Frame, grid: &Grid) -> Vec<Rc<Appearance>> {
        (0..grid.size().area()).map(|cell| self.look(frame, grid, cell)).collect()
    }
}
