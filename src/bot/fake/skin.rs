//! Skins that nobody has seen: fonts, colours, sizes, gaps, gradients and textures from a seed.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::lettering::{FONTS, Glyph};
use crate::board::{Board, Cell, Size};
use crate::frame::{Axis, Colour, Frame, Grid, Rect, Rgb, luma};
use crate::game::Dealer;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Bevels,
    Gaps,
    Lines,
    Chequers,
    /// Round tiles, with a picture between them.
    Discs,
}

#[derive(Clone, Debug)]
pub(in crate::bot) struct RandomSkin {
    pitch: f32,
    style: Style,
    /// Of a bevel, half a gap or a line, in pixels.
    rim: f32,
    page: Rgb,
    pub covered: Rgb,
    pub opened: Rgb,
    inks: [Rgb; 8],
    font: usize,
    marks: usize,
    /// A digit that is drawn as a cross.
    pub scrawled: Option<u8>,
    /// As a share of the cell.
    glyph_height: f32,
    /// The middle of a digit, across and down, as shares of the cell.
    digit_centre: [f32; 2],
    slant: f32,
    /// In levels: across the board, down a covered tile, and of its grain.
    gradient: f32,
    sheen: f32,
    grain: f32,
}

/// The tiles drawn so far, by cell, size and square of the chequer.
pub(in crate::bot) type Tiles = FxHashMap<(Cell, i32, i32, bool), Vec<Rgb>>;

fn between(chance: &mut Dealer, low: f32, high: f32) -> f32 {
    low + (high - low) * chance.below(1000) as f32 / 1000.0
}

fn sometimes(chance: &mut Dealer, one_in: usize, most: f32) -> f32 {
    if chance.below(one_in) == 0 { between(chance, most / 3.0, most) } else { 0.0 }
}

fn colour_near(chance: &mut Dealer, level: f32, spread: f32) -> Rgb {
    [(); 3].map(|()| (level + between(chance, -spread, spread)).clamp(0.0, 255.0))
}

fn lighter(colour: Rgb, by: f32) -> Rgb {
    colour.map(|value| (value + by).clamp(0.0, 255.0))
}

impl RandomSkin {
    pub(in crate::bot) fn new(chance: &mut Dealer) -> Self {
        let style = [Style::Bevels, Style::Gaps, Style::Lines, Style::Chequers][chance.below(4)];
        let pitch = (16 + chance.below(29)) as f32 + sometimes(chance, 5, 0.9);
        let is_dark = chance.below(3) == 0;
        let (level, inward) = if is_dark {
            (between(chance, 25.0, 60.0), 1.0)
        } else {
            (between(chance, 185.0, 225.0), -1.0)
        };
        let opened = colour_near(chance, level, 18.0);
        let covered_level = level + inward * between(chance, 40.0, 90.0);
        let covered = match style {
            Style::Bevels if chance.below(2) == 0 => opened,
            _ => colour_near(chance, covered_level, 25.0),
        };
        let mut ink = || loop {
            let ink = colour_near(chance, 128.0, 128.0);
            if (luma(ink) - luma(opened)).abs() > 70.0 {
                break ink;
            }
        };
        let inks = [(); 8].map(|()| ink());
        Self {
            pitch,
            style,
            rim: (pitch * between(chance, 0.03, 0.1)).round().max(1.0),
            page: lighter(opened, -inward * between(chance, 18.0, 28.0)),
            covered,
            opened,
            inks: if chance.below(3) == 0 { [inks[0]; 8] } else { inks },
            font: chance.below(FONTS),
            marks: chance.below(4),
            scrawled: None,
            glyph_height: between(chance, 0.5, 0.7),
            digit_centre: [0.5; 2],
            slant: sometimes(chance, 6, 0.18),
            gradient: sometimes(chance, 3, 24.0),
            sheen: sometimes(chance, 3, 30.0),
            grain: sometimes(chance, 4, 12.0),
        }
    }

    /// The same skin with white digits on `ground`.
    pub(super) fn opened_on(&self, ground: Rgb) -> Self {
        Self { opened: ground, inks: [[255.0; 3]; 8], ..self.clone() }
    }

    /// Small flat tiles on a page that has the colour of an opened cell.
    pub(in crate::bot) fn on_bare_page(self) -> Self {
        Self { style: Style::Gaps, pitch: 20.0, rim: 1.0, page: self.opened, gradient: 0.0, ..self }
    }

    /// Small digits at the top left of large cells.
    pub(in crate::bot) fn with_digits_in_corner(self) -> Self {
        let plain = Self { style: Style::Lines, rim: 1.0, font: 0, ..self };
        Self { pitch: 64.0, glyph_height: 0.2, digit_centre: [0.17, 0.17], ..plain }
    }

    pub(in crate::bot) fn with_large_cells(self) -> Self {
        Self { pitch: 56.0, glyph_height: 0.3, ..self }
    }

    pub(in crate::bot) fn with_discs_on_picture(self) -> Self {
        let plain = Self { gradient: 0.0, sheen: 0.0, grain: 0.0, font: 0, ..self };
        Self { style: Style::Discs, pitch: 48.0, glyph_height: 0.26, ..plain }
    }

    /// The colour of the picture behind round tiles, unless the tile at `place` hides it.
    fn backdrop(&self, place: Rect, x: i32, y: i32) -> Option<Colour> {
        let [right, down] = [x - place.centre().x, y - place.centre().y].map(|off| off as f32);
        let wave = |length: f32| (x as f32 / length + (y as f32 / 61.0).cos() * 2.0).sin();
        (self.style == Style::Discs && right.hypot(down) > 0.36 * self.pitch)
            .then(|| Colour::of([37.0, 53.0, 89.0].map(|it| (128.0 + 60.0 * wave(it)) as u8)))
    }

    /// With room for a face above.
    pub(in crate::bot) fn grid(&self, size: Size) -> Grid {
        let axis = |start: f32, cells: usize| {
            Axis(Axis::even(start, self.pitch, cells).0.into_iter().map(f32::floor).collect())
        };
        Grid { columns: axis(43.0, size.width), rows: axis(97.0, size.height) }
    }

    fn ground(&self, cell: Cell, [x, y]: [i32; 2], place: Rect, is_odd: bool) -> Rgb {
        let is_raised = cell.is_closed();
        let [left, top] = [x, y].map(|at| at as f32 + 0.5);
        let (right, bottom) = (place.width as f32 - left, place.height as f32 - top);
        let grain =
            ((x * 7919 + y * 104_729) as u32).wrapping_mul(2_654_435_761).wrapping_pow(2) >> 24;
        let face = match cell {
            Cell::MineHit => [220.0, 40.0, 30.0],
            _ if is_raised => lighter(
                self.covered,
                self.sheen * (0.5 - top / self.pitch) + self.grain * (grain as f32 / 128.0 - 1.0),
            ),
            _ => self.opened,
        };
        let away = if luma(self.opened) > 128.0 { -1.0 } else { 1.0 };
        match self.style {
            Style::Bevels
                if is_raised && left.min(top).min(right).min(bottom) < self.rim.max(2.0) =>
            {
                lighter(face, if left.min(top) < right.min(bottom) { 45.0 } else { -45.0 })
            }
            Style::Bevels if !is_raised && left.min(top) < 1.0 => lighter(self.opened, 35.0 * away),
            Style::Lines if left.min(top) < self.rim => lighter(self.opened, 130.0 * away),
            Style::Gaps => {
                let corner = 1.5 * self.rim;
                let [dx, dy] = [left.min(right), top.min(bottom)]
                    .map(|depth| (self.rim + corner - depth).max(0.0));
                if dx.hypot(dy) > corner { self.page } else { face }
            }
            Style::Chequers if is_odd => lighter(face, 9.0 * away),
            _ => face,
        }
    }

    fn tile(&self, cell: Cell, place: Rect, is_odd: bool) -> Vec<Rgb> {
        let drawn =
            if self.scrawled.map(Cell::Open) == Some(cell) { Cell::WrongFlag } else { cell };
        let glyph = Glyph::of(drawn, self.font, self.marks);
        let ground_level = luma(if cell.is_closed() { self.covered } else { self.opened });
        let (ink, slant) = match cell {
            Cell::Open(digit @ 1..) => (self.inks[usize::from(digit) - 1], self.slant),
            Cell::Flag | Cell::WrongFlag => ([250.0, 20.0, 20.0], 0.0),
            _ => ([if ground_level > 110.0 { 10.0 } else { 245.0 }; 3], 0.0),
        };
        let pixel = |(y, x): (i32, i32)| {
            let ground = self.ground(cell, [x, y], place, is_odd);
            let [across, down] = if cell.is_open() { self.digit_centre } else { [0.5; 2] };
            let off = |at: i32, part: f32, centre: f32| {
                (at as f32 + part - self.pitch.floor() * centre) / (self.glyph_height * self.pitch)
            };
            let parts = iproduct!([0.17, 0.5, 0.83], [0.17, 0.5, 0.83]);
            let cover = glyph.as_ref().map_or(0.0, |glyph| {
                parts
                    .map(|(dx, dy)| glyph.ink(off(x, dx, across), off(y, dy, down), slant))
                    .sum::<f32>()
                    / 9.0
            });
            [0, 1, 2].map(|channel| ground[channel] + (ink[channel] - ground[channel]) * cover)
        };
        iproduct!(0..place.height, 0..place.width).map(pixel).collect()
    }

    pub(in crate::bot) fn draw_cell(
        &self,
        frame: &mut Frame,
        tiles: &mut Tiles,
        board: &Board,
        index: usize,
    ) {
        let grid = self.grid(board.size());
        let (place, at, cell) = (grid.cell(index), board.size().position(index), board.at(index));
        let is_odd = self.style == Style::Chequers && (at.column + at.row) % 2 == 1;
        let tile = tiles.entry((cell, place.width, place.height, is_odd));
        let tile = tile.or_insert_with(|| self.tile(cell, place, is_odd));
        let span = (grid.bounds().right() + grid.bounds().bottom()) as f32;
        let pixels = iproduct!(place.y..place.bottom(), place.x..place.right()).zip(tile.iter());
        let pixels = pixels.map(|((y, x), &colour)| {
            let lit = lighter(colour, self.gradient * ((x + y) as f32 / span - 0.5));
            self.backdrop(place, x, y).unwrap_or(Colour::of(lit.map(|value| value as u8)))
        });
        frame.paste(&Frame::from_pixels(place, pixels.collect()));
    }

    /// The game's window.
    pub(in crate::bot) fn draw(&self, tiles: &mut Tiles, board: &Board) -> Frame {
        let bounds = self.grid(board.size()).bounds();
        let area = Rect::between(20, 20, bounds.right() + 23, bounds.bottom() + 23);
        let mut frame = Frame::filled(area, Colour::of(self.page.map(|value| value as u8)));
        (0..board.size().area()).for_each(|index| self.draw_cell(&mut frame, tiles, board, index));
        frame
    }
}
