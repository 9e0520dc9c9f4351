//! What stands at each place of a lattice, without the bars and lines between the places.

use itertools::Itertools;

use super::ink::Ink;
use super::lattice::Lattice;
use super::thresholds::{
    BAR, BLOCK_FILL, IN_LINE, IN_ROW, LARGEST_SIGN, MAX_SIGNS, NEAR_MIDDLE, SAME_FAMILY, SAME_HUE,
    SAME_SIGN, SAME_SIZE, SHAPELESS,
};
use crate::classifier::{Symbol, SymbolChances, dot, soften};
use crate::frame::{Frame, Pixel, Rect, Span, apart};
use crate::learning::appearance::{LIKELY, normalise};

/// Signs are compared as pictures of this many samples a side.
const SIDE: usize = 12;

/// One letter, or another drawing of that size. Its first copy stands for all.
pub(super) struct Sign {
    pub tile: Frame,
    /// What it seems to be, from 0 to 8.
    pub digit: Option<u8>,
    /// The number of the first sign that it resembles. Compression makes several signs of one letter.
    family: usize,
    shape: Shape,
}

impl Sign {
    /// The glyph reader takes the letters F and P for flags too.
    pub(super) fn resembles_flag(&self) -> bool {
        SymbolChances::new(&self.tile, self.tile.area().spans()).symbol(LIKELY)
            == Some(Symbol::Flag)
    }
}

struct Shape {
    /// Its width, its height, and how far below the middle of its row it is, in pixels.
    measures: [f32; 3],
    /// How much ink it has at each sample, as a vector of length 1.
    picture: [f32; SIDE * SIDE],
    /// How its ink differs from the ground in each channel, as a vector of length 1.
    hue: [f32; 3],
}

impl Shape {
    fn new(ink: &Ink, tile: &Frame, bounds: Rect, row: Span) -> Self {
        let ground = ink.ground.channels().map(f32::from);
        let strengths = |spans: [Span; 2]| {
            tile.resample(spans, SIDE, SIDE).into_iter().map(move |colour| apart(colour, ground))
        };
        // A copy may stand a part of a pixel further on, so it is centred on the weight of its ink.
        let (whole, rough) = (tile.area().spans(), strengths(tile.area().spans()).collect_vec());
        let centred = [0, 1].map(|direction| {
            let place = |at: usize| [at % SIDE, at / SIDE][direction] as f32 + 0.5;
            let moment: f32 = rough.iter().enumerate().map(|(at, ink)| ink * place(at)).sum();
            let share = moment / rough.iter().sum::<f32>().max(1.0) / SIDE as f32;
            Span::centred(share * whole[direction].length, 0.8 * whole[direction].length)
        });
        let mut picture = [0.0; SIDE * SIDE];
        picture.iter_mut().zip(strengths(centred)).for_each(|(sample, ink)| *sample = ink);
        soften::<SIDE>(&mut picture);
        let mut hue = [0, 1, 2].map(|channel| {
            let levels = tile.pixels().iter().map(|pixel| f32::from(pixel.channels()[channel]));
            levels.map(|level| level - ground[channel]).sum()
        });
        normalise(&mut picture);
        normalise(&mut hue);
        let [across, down] = bounds.spans();
        Self { measures: [across.length, down.length, down.centre() - row.centre()], picture, hue }
    }

    /// The cosine between both pictures, if they may be of one letter.
    fn likeness(&self, other: &Self, digit_height: f32) -> Option<f32> {
        let mut measures = self.measures.iter().zip(other.measures);
        let is_same_size = measures.all(|(a, b)| (a - b).abs() <= 1.0 + SAME_SIZE * digit_height);
        let is_shapeless = self.measures[1].max(other.measures[1]) < SHAPELESS * digit_height;
        let is_same_hue = dot(&self.hue, &other.hue) >= SAME_HUE;
        (is_same_size && is_same_hue)
            .then(|| if is_shapeless { 1.0 } else { dot(&self.picture, &other.picture) })
            .filter(|&it| it >= SAME_FAMILY)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Blank,
    /// By its number among the signs.
    Sign(usize),
    /// A line of a frame runs through it.
    Line,
    /// The edge of the picture cuts its sign.
    Cut,
}

/// What lies between a place and the next one to its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    Empty,
    /// A bar, a bracket or a line.
    Bar,
    /// A letter, so that the place is a part of a word.
    Letter,
}

/// The contents of all places of a lattice.
pub(super) struct Signs {
    pub alphabet: Vec<Sign>,
    pub places: Vec<Place>,
    pub gaps: Vec<Gap>,
}

impl Signs {
    pub(super) fn new(ink: &Ink, lattice: &Lattice) -> Self {
        let (count, height) = (lattice.grid.size().area(), lattice.digit_height);
        let step = lattice.grid.columns.pitch() / height;
        let gap = |place| {
            let between = lattice.area(place, [0.5, -0.4], [step - 0.5, 0.4]);
            if ink.share_in(between) > 0.0 { Gap::Bar } else { Gap::Empty }
        };
        let mut found =
            Self { alphabet: Vec::new(), places: Vec::new(), gaps: (0..count).map(gap).collect() };
        let mut contents: Vec<Option<Rect>> = vec![None; count];
        for &shape in &ink.shapes {
            let [across, down] = shape.spans();
            let row_middle = down.centre() - f32::midpoint(*IN_ROW.start(), *IN_ROW.end()) * height;
            let Some(place) = lattice.place_at([across.centre(), row_middle]) else { continue };
            let [x, y] = lattice.grid.spans(place).map(Span::centre);
            let is_tall = down.length > BAR.0 * height;
            if (is_tall && across.length < BAR.1 * height)
                || across.length.max(down.length) > LARGEST_SIGN * height
                || !IN_ROW.contains(&((down.centre() - y) / height))
            {
                continue;
            }
            let distance = (across.centre() - x).abs();
            if distance - across.length / 2.0 < NEAR_MIDDLE * height || distance < 0.4 * height {
                contents[place] = Some(contents[place].map_or(shape, |other| other.union(shape)));
            } else if !is_tall && across.length.max(down.length) > 1.0 + IN_LINE * height {
                found.gaps[place.saturating_sub(usize::from(across.centre() < x))] = Gap::Letter;
            }
        }
        for (place, content) in contents.into_iter().enumerate() {
            let kind = found.classify(ink, lattice, place, content);
            found.places.push(kind);
        }
        found
    }

    /// What `place` shows, if the shapes of a letter's size in it fill `content`.
    fn classify(
        &mut self,
        ink: &Ink,
        lattice: &Lattice,
        place: usize,
        content: Option<Rect>,
    ) -> Place {
        let (height, view) = (lattice.digit_height, ink.frame.area());
        let middle = lattice.area(place, [-NEAR_MIDDLE, -0.4], [NEAR_MIDDLE, 0.4]);
        let letter = lattice.area(place, [-0.3, -0.4], [0.3, 0.4]);
        let is_block = |area: Rect| {
            area.width.min(area.height) as f32 > 2.0 * NEAR_MIDDLE * height
                && ink.share_in(area) > BLOCK_FILL
        };
        let bounds = match content {
            Some(bounds) if !view.grown(-1).encloses(bounds) => return Place::Cut,
            // Blocks in neighbouring rows run into each other, so a square from its middle stands for each.
            _ if is_block(content.map_or(letter, |it| it.grown(-1))) => {
                let Pixel { x, y } = content.unwrap_or(letter).centre();
                Rect::new(x, y, 0, 0).grown((letter.width + 1) / 2)
            }
            Some(bounds) => bounds,
            None if ink.share_in(middle) > 0.0 => return Place::Line,
            None => return Place::Blank,
        };
        let tile = ink.tile(bounds, height);
        let shape = Shape::new(ink, &tile, bounds, lattice.grid.spans(place)[1]);
        let like = self
            .alphabet
            .iter()
            .enumerate()
            .filter_map(|(number, sign)| Some((number, sign.shape.likeness(&shape, height)?)));
        let like = like.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        if let Some(&(same, _)) = like.iter().find(|it| self.alphabet[it.0].tile == tile) {
            return Place::Sign(same);
        }
        // Two digits may be as alike as two copies of one, so the glyph reader must agree too.
        let has_digit_height =
            (bounds.height as f32 - height).abs() <= (SAME_SIZE * height).max(1.0);
        let digit = has_digit_height.then(|| ink.digit_in(bounds)).flatten();
        match like.into_iter().find(|it| self.alphabet[it.0].digit == digit) {
            Some((number, likeness)) if likeness >= SAME_SIGN => Place::Sign(number),
            _ if self.alphabet.len() == MAX_SIGNS => Place::Line,
            nearest => {
                let family = nearest.map_or(self.alphabet.len(), |it| self.alphabet[it.0].family);
                self.alphabet.push(Sign { tile, digit, family, shape });
                Place::Sign(self.alphabet.len() - 1)
            }
        }
    }

    /// What each place shows, with one sign for all that resemble each other.
    pub(super) fn families(&self) -> Vec<Place> {
        let family = |&place: &Place| match place {
            Place::Sign(number) => Place::Sign(self.alphabet[number].family),
            other => other,
        };
        self.places.iter().map(family).collect()
    }

    pub(super) fn digit_at(&self, place: usize) -> Option<u8> {
        if let Place::Sign(number) = self.places[place] {
            self.alphabet[number].digit
        } else {
            None
        }
    }

    /// Whether `place` seems to show a digit from 1 up.
    pub(super) fn is_number(&self, place: usize) -> bool {
        self.digit_at(place) > Some(0)
    }
}
