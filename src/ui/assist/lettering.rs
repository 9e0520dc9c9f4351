//! Smooth text in a frame.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::frame::{Colour, Frame, Rect};

static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in fonts are sound"))
});

#[derive(Clone, Copy)]
pub(super) struct Pen {
    /// From the top of a line to its bottom, in pixels.
    pub size: f32,
    pub is_bold: bool,
    pub ink: Colour,
}

impl Pen {
    fn font(self) -> impl ScaleFont<&'static FontRef<'static>> {
        FONTS[usize::from(self.is_bold)].as_scaled(self.size)
    }

    pub(super) fn width(self, text: &str) -> i32 {
        let font = self.font();
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>().ceil() as i32
    }

    /// One line, from the left edge of `place` and halfway down it.
    pub(super) fn write(self, frame: &mut Frame, place: Rect, text: &str) {
        let font = self.font();
        let baseline =
            place.y as f32 + (place.height as f32 + font.ascent() + font.descent()) / 2.0;
        let mut x = place.x as f32;
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = point(x, baseline.round());
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|right, down, share| {
                let (x, y) = (corner.x as i32 + right as i32, corner.y as i32 + down as i32);
                frame.tint(x, y, self.ink, share.min(1.0));
            });
        }
    }

    pub(super) fn centre(self, frame: &mut Frame, place: Rect, text: &str) {
        self.write(
            frame,
            Rect { x: place.x + (place.width - self.width(text)) / 2, ..place },
            text,
        );
    }

    /// As many lines as fit `place`. Text that is too long is made up to a fifth smaller, and then
    /// ends in dots.
    pub(super) fn paragraph(self, frame: &mut Frame, place: Rect, text: &str) {
        let pens = [1.0, 0.93, 0.87, 0.8].map(|share| Self { size: self.size * share, ..self });
        let fits = |pen: &Self| {
            pen.wrap(text, place.width, usize::MAX).len() as i32 * pen.line_height(place)
                <= place.height
        };
        pens.into_iter().find(fits).unwrap_or(pens[3]).write_lines(frame, place, text);
    }

    fn line_height(self, place: Rect) -> i32 {
        ((self.size * 1.15).round() as i32).min(place.height)
    }

    fn write_lines(self, frame: &mut Frame, place: Rect, text: &str) {
        let height = self.line_height(place);
        let lines = self.wrap(text, place.width, (place.height / height) as usize);
        for (nth, line) in (0..).zip(lines) {
            self.write(frame, Rect { y: place.y + nth * height, height, ..place }, &line);
        }
    }

    fn wrap(self, text: &str, width: i32, most: usize) -> Vec<String> {
        let mut lines = vec![String::new()];
        for word in text.split_whitespace() {
            let last = lines.len() - 1;
            let longer = format!("{} {word}", lines[last]).trim_start().to_owned();
            if self.width(&longer) <= width {
                lines[last] = longer;
            } else if lines.len() < most {
                lines.push(word.to_owned());
            } else {
                while self.width(&format!("{}…", lines[last])) > width
                    && lines[last].pop().is_some()
                {}
                lines[last].push('…');
                break;
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_between_words_and_ends_in_dots_where_it_does_not_fit() {
        let pen = Pen { size: 14.0, is_bold: false, ink: Colour::BLACK };
        let width = pen.width("three four");
        assert_eq!(pen.wrap("one two three four", width, 2), ["one two", "three four"]);
        assert_eq!(pen.wrap("one two three four", width, 1), ["one two…"]);
    }
}
