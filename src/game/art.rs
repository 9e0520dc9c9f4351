//! The built-in game's tiles, faces and digits. Row 7 of each tile is its classic signature.

use std::sync::LazyLock;

use image::Rgb;
use imageproc::drawing::draw_filled_circle_mut;

use super::drawing::Face;
use crate::board::Cell;
use crate::frame::{Colour, DIGIT_SEGMENTS, Frame, MINUS_SEGMENTS, Pixel, Rect, glyph_dots};

pub(super) const TILE: i32 = 16;
pub(super) const FACE: i32 = 24;
pub(super) const LED_WIDTH: i32 = 13;
pub(super) const LED_HEIGHT: i32 = 23;

pub(super) const GREY: Colour = Colour(0x00C0_C0C0);
pub(super) const SHADOW: Colour = Colour(0x0080_8080);
pub(super) const WHITE: Colour = Colour(0x00FF_FFFF);
const BLACK: Colour = Colour::BLACK;
const RED: Colour = Colour(0x00FF_0000);
const UNLIT: Colour = Colour(0x0040_0000);
const DIGIT_INKS: [[u8; 3]; 8] = [
    [0, 0, 255],
    [0, 128, 0],
    [255, 0, 0],
    [0, 0, 128],
    [128, 0, 0],
    [0, 128, 128],
    [0, 0, 0],
    [128, 128, 128],
];

/// Rows 3 to 12 and columns 3 to 12 of the digits 1 to 8. `#` is the ink.
const DIGITS: [&str; 10] = [
    "....###... ..######.. .#######.. .###..###. .########. ...#####.. .#########  ..######..",
    "...####... .########. .########. .###..###. .########. ..######.. .#########  .########.",
    "..#####... .###..#### ......###. ###...###. ###....... .###...... ......####  .###..###.",
    "....###... ......#### ......###. ###...###. ###....... ###....... ......###.  .###..###.",
    "....###... .....####. ...######. ########## #########. #########. ......###.  .########.",
    "....###... ....####.. ...######. ########## ########## ########## .....###..  .########.",
    "....###... ...####... .......### ......###. .......### ###....### .....###..  ###....###",
    "....###... ..####.... .......### ......###. .......### ###....### ....###...  ###....###",
    "..#######. .######### ########## ......###. ########## .######### ....###...  ##########",
    "..#######. .######### .########. ......###. .########. ..######.. ....###...  .########.",
];

/// From row 2 and column 2: the flag, the question mark, the mine and the wrong flag.
const SYMBOLS: [&str; 13] = [
    "............ ............ ......#...... ......#......",
    "......r#.... ....####.... ..#...#...#.. rr#...#...#rr",
    "....rrr#.... ...######... ...#######... .rr#######rr.",
    "..rrrrr#.... ...##..##... ..#########.. ..rr#####rr..",
    "...rrrr#.... .......##... ..##ww#####.. ..#rr###rr#..",
    ".....rr..... ......##.... ..##ww#####.. ..##rr#rr##..",
    ".......#.... .....##..... ############# #####rrr#####",
    ".......#.... .....##..... ..#########.. ..##rr#rr##..",
    ".......#.... ............ ..#########.. ..#rr###rr#..",
    ".....####... .....##..... ..#########.. ..rr#####rr..",
    "...#######.. .....##..... ...#######... .rr#######rr.",
    "............ ............ ..#...#...#.. rr#...#...#rr",
    "............ ............ ......#...... ......#......",
];
const FLAG: usize = 0;
const QUESTION: usize = 1;
const MINE: usize = 2;
const WRONG_FLAG: usize = 3;

/// The eyes and mouth of the calm, anxious, winning and losing face.
const FEATURES: [&str; 9] = [
    "........... ..##...##.. ........... .#.#...#.#.",
    "..##...##.. ..##...##.. ########### ..#.....#..",
    "..##...##.. ..##...##.. ##w##.##w## .#.#...#.#.",
    "..##...##.. ........... .###...###. ...........",
    "........... ....###.... ........... ...........",
    ".#.......#. ...#...#... .........#. ...........",
    "..#.....#.. ...#...#... ..#.....#.. ...#####...",
    "...#####... ...#...#... ...#####... ..#.....#..",
    "........... ....###.... ........... ...........",
];

fn stamp(frame: &mut Frame, sheet: &[&str], which: usize, corner: Pixel, ink: Colour) {
    for (x, y, dot) in glyph_dots(sheet, which) {
        let colour = match dot {
            'r' => RED,
            'w' => WHITE,
            _ => ink,
        };
        frame.fill(Rect::new(corner.x + x, corner.y + y, 1, 1), colour);
    }
}

/// Paints `depth` pixels just inside `rect`: the top and left in `near`, the rest in `far`.
pub(super) fn bevel(frame: &mut Frame, rect: Rect, depth: i32, near: Colour, far: Colour) {
    for inset in 0..depth {
        let Rect { x, y, width, height } = rect.grown(-inset);
        frame.fill(Rect::new(x, y, width - 1, 1), near);
        frame.fill(Rect::new(x, y, 1, height - 1), near);
        frame.fill(Rect::new(x + 1, y + height - 1, width - 1, 1), far);
        frame.fill(Rect::new(x + width - 1, y + 1, 1, height - 1), far);
    }
}

fn raised(side: i32) -> Frame {
    let area = Rect::new(0, 0, side, side);
    let mut frame = Frame::filled(area, GREY);
    bevel(&mut frame, area, 2, WHITE, SHADOW);
    frame
}

fn flat(side: i32, ground: Colour) -> Frame {
    let mut frame = Frame::filled(Rect::new(0, 0, side, side), SHADOW);
    frame.fill(Rect::new(1, 1, side, side), ground);
    frame
}

fn paint_tile(cell: Cell, held: bool) -> Frame {
    let symbol = |mut frame: Frame, which, x| {
        stamp(&mut frame, &SYMBOLS, which, Pixel { x, y: 2 }, BLACK);
        frame
    };
    match cell {
        Cell::Covered if held => flat(TILE, GREY),
        Cell::Question if held => symbol(flat(TILE, GREY), QUESTION, 4),
        Cell::Covered | Cell::Unreadable => raised(TILE),
        Cell::Question => symbol(raised(TILE), QUESTION, 2),
        Cell::Flag => symbol(raised(TILE), FLAG, 2),
        Cell::Mine => symbol(flat(TILE, GREY), MINE, 2),
        Cell::MineHit => symbol(flat(TILE, RED), MINE, 2),
        Cell::WrongFlag => symbol(flat(TILE, GREY), WRONG_FLAG, 2),
        Cell::Open(count) => {
            let mut frame = flat(TILE, GREY);
            if let Some(digit) = usize::from(count).checked_sub(1) {
                stamp(
                    &mut frame,
                    &DIGITS,
                    digit,
                    Pixel { x: 3, y: 3 },
                    Colour::of(DIGIT_INKS[digit]),
                );
            }
            frame
        }
    }
}

/// `held` is whether a mouse button holds the cell down.
pub(super) fn tile(cell: Cell, held: bool) -> &'static Frame {
    static TILES: LazyLock<Vec<(Cell, [Frame; 2])>> = LazyLock::new(|| {
        let cells = "#.12345678F?*!X".chars().filter_map(Cell::from_symbol);
        cells.map(|cell| (cell, [false, true].map(|held| paint_tile(cell, held)))).collect()
    });
    let (_, frames) = TILES.iter().find(|(known, _)| *known == cell).unwrap_or(&TILES[0]);
    &frames[usize::from(held)]
}

pub(super) fn face(face: Face) -> Frame {
    let pressed = face == Face::Pressed;
    let mut image = if pressed { flat(FACE, GREY) } else { raised(FACE) }.to_image();
    let centre = FACE / 2 - 1 + i32::from(pressed);
    draw_filled_circle_mut(&mut image, (centre, centre), 9, Rgb([0, 0, 0]));
    draw_filled_circle_mut(&mut image, (centre, centre), 8, Rgb([255, 255, 0]));
    let features = match face {
        Face::Calm | Face::Pressed => 0,
        Face::Anxious => 1,
        Face::Won => 2,
        Face::Lost => 3,
    };
    let mut frame = Frame::from_image(&image);
    stamp(&mut frame, &FEATURES, features, Pixel { x: centre - 5, y: centre - 4 }, BLACK);
    frame
}

/// A seven-segment digit, or a minus sign for any other character.
pub(super) fn led(symbol: char) -> Frame {
    // Clockwise from the top, then the middle.
    const SEGMENTS: [Rect; 7] = [
        Rect::new(3, 1, 7, 3),
        Rect::new(9, 3, 3, 8),
        Rect::new(9, 12, 3, 8),
        Rect::new(3, 19, 7, 3),
        Rect::new(1, 12, 3, 8),
        Rect::new(1, 3, 3, 8),
        Rect::new(3, 10, 7, 3),
    ];
    let lit = symbol.to_digit(10).map_or(MINUS_SEGMENTS, |digit| DIGIT_SEGMENTS[digit as usize]);
    let mut frame = Frame::filled(Rect::new(0, 0, LED_WIDTH, LED_HEIGHT), BLACK);
    for (state, colour) in [(0, UNLIT), (1, RED)] {
        for (_, &segment) in SEGMENTS.iter().enumerate().filter(|(bit, _)| lit >> bit & 1 == state)
        {
            frame.fill(segment, colour);
        }
    }
    frame
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classifier::{has_anchor, tile_by_signature};
    use crate::profile::{Profiles, Tile};

    #[test]
    fn all_sixteen_tiles_have_their_classic_signatures_at_any_whole_scale() {
        let profiles = Profiles::load("classic").unwrap();
        let skin = profiles.all()[0].skin.signatures.as_ref().unwrap();
        for (state, scale) in itertools::iproduct!(Tile::all(), [1, 3]) {
            let frame = tile(state.cell(), state == Tile::PressedQuestion).magnified(scale);
            assert_eq!(tile_by_signature(&frame, skin, Pixel::default(), scale), Some(state));
        }
        assert!(has_anchor(tile(Cell::Covered, false), skin, Pixel::default(), 1));
        assert_eq!(tile(Cell::Covered, true), tile(Cell::Open(0), false));
    }

    #[test]
    fn the_browser_page_has_these_tiles() {
        let mut strip = Frame::filled(Rect::new(0, 0, 15 * TILE, TILE), BLACK);
        for (place, cell) in (0..).zip("#.12345678F?*!X".chars().filter_map(Cell::from_symbol)) {
            strip.paste_at(tile(cell, false), Pixel { x: place * TILE, y: 0 });
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/live/tiles.png");
        assert_eq!(Frame::open(path).unwrap(), strip);
    }
}
