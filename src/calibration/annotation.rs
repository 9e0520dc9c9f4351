//! Draws a reading on the picture that it came from, for people and for bug reports.

use image::Rgb;
use imageproc::drawing::draw_hollow_rect_mut;

use super::Reading;
use crate::board::Cell;
use crate::frame::{Colour, Frame, Rect, glyph_dots};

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

/// The picture, magnified where cells are small, with each cell outlined and labelled.
/// Doubtful cells get a thick magenta frame.
pub(crate) fn annotate(frame: &Frame, reading: &Reading) -> Frame {
    let wanted = (LEGIBLE_CELL / reading.grid.pitch()).ceil() as usize;
    let scale = wanted.min((MAX_PIXELS / frame.area().area()).isqrt()).max(1) as i32;
    let origin = frame.area().corner();
    let place = |index| {
        let Rect { x, y, width, height } = reading.grid.cell(index);
        Rect::new((x - origin.x) * scale, (y - origin.y) * scale, width * scale, height * scale)
    };
    let mut image = frame.magnified(scale).to_image();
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
