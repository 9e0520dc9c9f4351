//! Glyphs as dots, and digits as segments.

/// The segments of 0 to 9, clockwise from the top and then the middle, from the lowest bit up.
pub(crate) const DIGIT_SEGMENTS: [u8; 10] =
    [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F];
pub(crate) const MINUS_SEGMENTS: u8 = 0x40;

/// The place and character of each dot of glyph number `which`, in a sheet of text whose glyphs
/// stand side by side. A `.` is no dot.
pub(crate) fn glyph_dots(sheet: &[&str], which: usize) -> impl Iterator<Item = (i32, i32, char)> {
    (0..).zip(sheet).flat_map(move |(y, row)| {
        let dots = (0..).zip(row.split_whitespace().nth(which).unwrap_or_default().chars());
        dots.filter(|&(_, dot)| dot != '.').map(move |(x, dot)| (x, y, dot))
    })
}
