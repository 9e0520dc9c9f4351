//! Draws a reading on the picture that it came from, for people and for bug reports.

use image::Rgb;
use imageproc::drawing::draw_hollow_rect_mut;

use super::Reading;
use crate::board::Cell;
use crate::frame::{Colour, Frame, Pixel, Rect, glyph_dots};

/// The symbols of the text form, five pixels by seven, side by side.
const SYMBOLS: &str = "#.12345678F?*!X~";
const GLYPHS: [&str; 7] = [
    ".#.#. ..... ..#.. .###. ####. ...#. ##### .###. ##### .###. ##### .###. ..... ..#.. #...# .....",
    ".#.#. ..... .##.. #...# ....# ..##. #.... #.... ....# #...# #.... #...# #.#.# ..#.. #...# .....",
    "##### ..... ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #.... ....# .###. ..#.. .#.#. .#...",
    ".#.#. ..... ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. ####. ...#. ##### ..#.. ..#.. #.#.#",
    "##### ..... ..#.. ..#.. ....# ##### ....# #...# .#... #...# #.... ..#.. .###. ..#.. .#.#. ...#.",
    ".#.#. .##.. ..#.. .#... ....# ...#. #...# #...# .#... #...# #.... ..... #.#.# ..... #...# .....",
    ".#.#. .##.. .###. ##### ####. ...#. .###. .###. .#... .###. #.... ..#.. ..... ..#.. #...# .....",
];
/// The smallest cell in which a label leaves the tile in view.
const LEGIBLE_CELL: f32 = 30.0;
/// Magnifying stops before the picture has more pixels than this.
const MAX_PIXELS: usize = 40_000_000;
const LINE: Rgb<u8> = Rgb([0, 200, 255]);
const DOUBT: Rgb<u8> = Rgb([255, 0, 255]);

/// The picture, magnified until its cells have about `least` pixels, and each cell's place in it.
pub(crate) fn magnified_for<'a>(
    frame: &Frame,
    reading: &'a Reading,
    least: f32,
) -> (Frame, impl Fn(usize) -> Rect + use<'a>) {
    let wanted = (least / reading.grid.pitch()).ceil() as usize;
    let scale = wanted.min((MAX_PIXELS / frame.area().area()).isqrt()).max(1) as i32;
    let origin = frame.area().corner();
    let place = move |index| {
        let Rect { x, y, width, height } = reading.grid.cell(index);
        Rect::new((x - origin.x) * scale, (y - origin.y) * scale, width * scale, height * scale)
    };
    (frame.magnified(scale).placed_at(Pixel { x: 0, y: 0 }), place)
}

/// The picture, magnified where cells are small, with each cell outlined and labelled.
/// Doubtful cells get a thick magenta frame.
pub(crate) fn annotate(frame: &Frame, reading: &Reading) -> Frame {
    let (magnified, place) = magnified_for(frame, reading, LEGIBLE_CELL);
    let mut image = magnified.to_image();
    for (index, &cell) in reading.board().cells().iter().enumerate() {
        let (colour, thickness) = if cell == Cell::Unreadable { (DOUBT, 3) } else { (LINE, 1) };
        for inset in 0..thickness {
            let Rect { x, y, width, height } = place(index).grown(-inset);
            draw_hollow_rect_mut(
                &mut image,
                imageproc::rect::Rect::at(x, y).of_size(width as u32, height as u32),
                colour,
            );
        }
    }
    let mut annotated = Frame::from_image(&image);
    for (index, &cell) in reading.board().cells().iter().enumerate() {
        label(&mut annotated, place(index), cell);
    }
    annotated
}

/// Writes a cell's symbol in the top left corner of `place`.
pub(crate) fn label(frame: &mut Frame, place: Rect, cell: Cell) {
    let dot = ((place.height + 8) / 20).max(1);
    let (paper, ink) =
        if cell == Cell::Unreadable { (DOUBT.0, [255; 3]) } else { ([0; 3], [255, 255, 0]) };
    frame.fill(Rect::new(place.x + 1, place.y + 1, 5 * dot + 2, 7 * dot + 2), Colour::of(paper));
    let which = SYMBOLS.find(cell.symbol()).unwrap_or_default();
    for (x, y, _) in glyph_dots(&GLYPHS, which) {
        frame.fill(
            Rect::new(place.x + 2 + x * dot, place.y + 2 + y * dot, dot, dot),
            Colour::of(ink),
        );
    }
}
