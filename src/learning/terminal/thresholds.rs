//! The thresholds for a board in a terminal. Lengths are in heights of a digit, unless they say
//! otherwise. In a font of fixed width, a letter takes up about 0.8 of that across and 1.6 down.

use std::ops::RangeInclusive;

// Ink and digits.

/// The ground of a terminal fills at least this share of its picture. The two commonest such colours
/// are tried, since the desktop around it may fill more.
pub(super) const LEAST_GROUND: f32 = 0.08;
/// Colours within these levels (0 to 255) are one ground.
pub(super) const SAME_GROUND: u8 = 9;
/// Ink differs from the ground by more levels than one of these. Fewer than the first would take in the
/// ringing of a JPEG. The second loses dim dots, but parts letters that a blur has joined.
pub(super) const INK_LEVELS: [u8; 2] = [36, 90];
/// The height of a digit in pixels. A smaller one is not legible, and a larger one is a heading.
pub(super) const DIGIT_PIXELS: RangeInclusive<i32> = 6..=64;
/// A shape that fills more than this share of its outline is a block. With less, a small bold 8 would be one.
pub(super) const BLOCK_FILL: f32 = 0.97;
/// The different shapes that the glyph reader is asked about. Each costs a run of its network.
pub(super) const MAX_SHAPES: usize = 600;
/// The digits that are used, of which every pair is compared. An expert board has under 400.
pub(super) const MAX_DIGITS: usize = 1200;
/// The side of the square in which the glyph reader sees a sign.
pub(super) const TILE: f32 = 1.7;

// The lattice.

/// How far the middles of two digits in one row or one column may be apart, and how much their heights
/// may differ. A 1 is a little off the middle in many fonts.
pub(super) const IN_LINE: f32 = 0.25;
/// From cell to cell it is at most this far, which is seven letters or three lines.
pub(super) const LONGEST_STEP: f32 = 6.0;
/// So many digits must touch each other. A single mine in a corner has three, and so has any table.
pub(super) const LEAST_DIGITS: usize = 5;
/// The clusters of digits that are tried for each pitch. A game prints its board again after each move.
pub(super) const MAX_CLUSTERS: usize = 3;

// The signs on it.

/// A sign comes this near to the middle of its place. The letter beside it stays twice as far away.
pub(super) const NEAR_MIDDLE: f32 = 0.2;
/// The middle of a sign lies between these distances below that of a digit. An underscore is lowest.
pub(super) const IN_ROW: RangeInclusive<f32> = -0.6..=0.95;
/// A shape that is longer than this is a part of a frame, or several blocks. An emoji is shorter.
pub(super) const LARGEST_SIGN: f32 = 2.0;
/// A bar or a bracket is taller than the first and narrower than the second. A slash is wider.
pub(super) const BAR: (f32, f32) = (1.12, 0.38);
/// Two signs are one from this cosine between their blurred pictures on. With more, a shift of half a
/// pixel would part a small letter from its copy, and with less, # and M would be one.
pub(super) const SAME_SIGN: f32 = 0.92;
/// A dot or a dash that is lower than this has too few pixels for a shape, and goes by its size alone.
pub(super) const SHAPELESS: f32 = 0.3;
/// From this cosine on, a sign in the next line is no reason to end the board there.
pub(super) const SAME_FAMILY: f32 = 0.86;
/// A sign on no more cells than this is taken for a commoner one of its family. A game has more mines.
pub(super) const STRAY_CELLS: usize = 2;
/// Two copies of a sign have at least this cosine between their colours. It must part red from white,
/// although a JPEG pales small letters.
pub(super) const SAME_HUE: f32 = 0.85;
/// By how much two copies of a sign may differ in their size and their height in the row, beyond a pixel.
pub(super) const SAME_SIZE: f32 = 0.12;
/// The different signs that are told apart. A screen of text has fewer.
pub(super) const MAX_SIGNS: usize = 300;

// Where the board ends.

/// What grows to more cells than this is a page of figures, and would take seconds to refute.
pub(super) const MAX_CELLS: usize = 2000;
/// Coordinates and frames stand within this distance of the outer cells.
pub(super) const LABEL_REACH: f32 = 5.0;
/// A line brings at most this many signs that the rest of the board lacks: a cover, a flag and a mine.
pub(super) const NEW_SIGNS: usize = 3;
/// A sign that fills so many cells is the covered or the empty one, and no mark.
pub(super) const COMMON_SIGN: usize = 6;
/// Of the cells with the empty sign, at most one in this many may have a closed cell at a side.
pub(super) const EMPTY_CELLS_PER_FAULT: usize = 8;
/// A sign in at most this many patches shows the first openings, and not the last covered cells. Late in
/// a game, those lie all over the board.
pub(super) const FIRST_OPENINGS: usize = 2;
