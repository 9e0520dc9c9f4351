//! Helpers that unit tests share.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use proptest::test_runner::{Config, RngSeed};

use crate::frame::{Colour, Frame, Rect};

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
    let font = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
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
