//! Helpers that unit tests share.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use proptest::test_runner::{Config, RngSeed};

use crate::board::Size;
use crate::frame::{Colour, Frame, Grid, Pixel, Rect};

/// Property tests see the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Writes one line of `text`, 16 pixels high, in the middle of `place`.
pub(crate) fn write_in(frame: &mut Frame, place: Rect, text: &str, ink: Colour) {
    write_sized(frame, place, text, ink, 16.0);
}

/// The same in a font of another `height`.
pub(crate) fn write_sized(frame: &mut Frame, place: Rect, text: &str, ink: Colour, height: f32) {
    write_in_font(frame, place, text, ink, (dejavu::sans::regular(), height));
}

/// The same in any `font`.
pub(crate) fn write_in_font(
    frame: &mut Frame,
    place: Rect,
    text: &str,
    ink: Colour,
    (font, height): (&[u8], f32),
) {
    let font = FontRef::try_from_slice(font).unwrap();
    let font = font.as_scaled(height);
    let width: f32 = text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
    let mut x = place.centre().x as f32 - width / 2.0;
    for letter in text.chars() {
        let mut glyph = font.scaled_glyph(letter);
        glyph.position = point(x, place.centre().y as f32 + height * 5.0 / 16.0);
        x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|right, down, share| {
            frame.tint(
                corner.x as i32 + right as i32,
                corner.y as i32 + down as i32,
                ink,
                share.min(1.0),
            );
        });
    }
}

/// A flat skin that shows `rows`, with room for a line of text below. `x` is a cross on red, `+` a star,
/// `%` a black disc, `*` a mine, `F` a flag, `K` that letter on a covered cell, `R` a flag on red, `r`
/// plain red and `L` a covered cell that is lit up. `y` is the cross on another red, and `_` and `a` are
/// an empty cell and a 1 on a darker ground.
pub(crate) fn flat_board(rows: &[&str]) -> (Frame, Grid) {
    let size = Size { width: rows[0].len(), height: rows.len() };
    let grid = Grid::even(Pixel { x: 40, y: 40 }, 28, size);
    let mut frame = Frame::filled(grid.bounds().grown(40), Colour(0x0060_6060));
    for (cell, sign) in rows.concat().chars().enumerate() {
        let (ground, text) = match sign {
            '#' => (0x0090_B090, String::new()),
            'F' => (0x0090_B090, "⚑".into()),
            'K' => (0x0090_B090, "K".into()),
            'L' => (0x0020_C0C0, String::new()),
            '.' => (0x00EE_EEEE, String::new()),
            'x' => (0x00F0_3030, "✕".into()),
            'R' => (0x00F0_3030, "⚑".into()),
            'r' => (0x00F0_3030, String::new()),
            'y' => (0x00C0_5050, "✕".into()),
            '_' => (0x00A8_A8A8, String::new()),
            'a' => (0x00A8_A8A8, "1".into()),
            '*' => (0x0090_B090, "✹".into()),
            '+' => (0x00EE_EEEE, "✦".into()),
            '%' => (0x00EE_EEEE, "●".into()),
            digit => (0x00EE_EEEE, digit.into()),
        };
        frame.fill(grid.cell(cell).grown(-1), Colour(ground));
        let height = if "F*".contains(sign) { 24.0 } else { 16.0 };
        write_sized(&mut frame, grid.cell(cell), &text, Colour::BLACK, height);
    }
    (frame, grid)
}
