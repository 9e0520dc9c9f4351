//! The thresholds that the detector goes by. Levels are of a colour channel, from 0 to 255, and
//! shares of a cell are of its pitch.

// What counts as a board.

/// The shapes of grid that a search takes.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Cells each way.
    pub least_side: usize,
    /// Pixels from cell to cell.
    pub largest_pitch: f32,
    /// How much longer one side of a cell may be than the other.
    pub most_oblong: f32,
}

/// Longer cells than this are usually those of a table. A terminal's are about 1 to 2.
pub(crate) const MOST_OBLONG: f32 = 2.6;
/// A smaller grid could be a keypad, and one with larger cells a page layout.
pub(super) const USUAL: Limits =
    Limits { least_side: 5, largest_pitch: 240.0, most_oblong: MOST_OBLONG };
/// The same where a title or some other sign shows a game. Some offer 4x4 as their easiest level, and
/// some stretch their columns over the width of the screen.
pub(super) const IN_GAME: Limits = Limits { least_side: 4, largest_pitch: 400.0, most_oblong: 8.0 };
/// Pixels from cell to cell, below which no digit is legible.
pub(super) const LEAST_PITCH: f32 = 8.0;
/// The mean score of its cells below which a grid is only a pattern, such as lines of text.
pub(super) const LEAST_QUALITY: f32 = 0.2;
/// A grid is out of step with its tiles along one axis if the drawings of neighbours differ by these
/// many levels that way, and this many times as much as the other way. A game has no such direction.
pub(super) const OUT_OF_STEP: (f32, f32) = (8.0, 5.0);
/// The share of its quality that such a grid keeps, so that it loses to one with half as many cells.
pub(super) const FOR_OUT_OF_STEP: f32 = 0.6;
/// From this quality on, other proposals in the same place are not worth the time.
pub(super) const GOOD_QUALITY: f32 = 0.75;
/// A grid with this many times the quality of another is no block of that one's cells.
pub(super) const FAR_CLEARER: f32 = 2.0;
/// The factor by which plain rows that end on a line raise a score. It only breaks the tie with a grid
/// that has missed them.
pub(super) const FOR_BLANKS: f32 = 1.05;
/// The proposals of each cue that are grown. This bounds the time on a desktop full of patterns.
pub(super) const MAX_TRIES: usize = 36;
/// The proposals that are grown from like seeds in one place before that place is given up.
pub(super) const MAX_TRIES_NEARBY: usize = 3;
/// Pixels that a scroll bar may leave between a page's background and the edge of its window.
pub(super) const SCROLL_BAR: i32 = 16;

// The cue of like shapes.

/// Neighbouring pixels within these levels are of one face: in a lossless picture, where a
/// chequer's colours may be 4 apart, and in a compressed one.
pub(super) const SAME_FACE: [u8; 2] = [2, 10];
/// A step of this many levels is part of an outline. Fewer would join glyphs to JPEG's ringing.
pub(super) const OUTLINE_STEP: u8 = 24;
/// The same for a soft shadow, which falls to pieces at the usual step. It is tried last.
pub(super) const FAINT_OUTLINE_STEP: u8 = 8;
/// Pairs of like shapes that must be one pitch apart. Letters of a text make a few by chance.
pub(super) const LEAST_PAIRS: usize = 4;

// The cue of repeating texture.

/// In levels, how far a pixel may be from the one a cell away. A backdrop may shine through.
pub(super) const SAME_TEXTURE: u8 = 4;
/// The share of a line's pixels that must repeat. The others may be of other tiles.
pub(super) const REPEATS: f32 = 0.55;

// Edges.

/// The faintest step that counts as an edge, in levels. Gradients make steps of 1 or 2.
pub(super) const FAINTEST_EDGE: f32 = 2.5;
/// An edge must stand this many times above the texture beside it.
pub(super) const ABOVE_TEXTURE: f32 = 4.5;
/// And this many times above the straight steps that most places near it have.
pub(super) const ABOVE_WEAVE: f32 = 2.0;
/// An edge of this many levels has half the full strength, so faint lines count beside bold digits.
pub(super) const HALF_STRENGTH: f32 = 16.0;
/// The strength left to an edge that stops short of the corners, as a glyph's does.
pub(super) const SHORT_EDGE: f32 = 0.15;
/// How far from a line the edges of its tiles may lie, in cells. A gap of half a cell needs 0.25.
pub(super) const BAND: f32 = 0.28;

// Growing a grid.

/// A cell whose brightness varies by fewer levels, as a root mean square, is plain.
pub(super) const PLAIN: f32 = 1.2;
/// A fainter pattern still counts from these levels on, if two cells have it with this correlation.
/// Noise does not repeat so exactly.
pub(super) const EXACT_REPEAT: (f32, f32) = (0.3, 0.97);
/// Grounds within these levels are of one colour. Covered and opened ones differ by more.
pub(super) const SAME_GROUND: f32 = 7.0;
/// The two colours of a chequer differ by this many levels at least. Less is a gradient.
pub(super) const FAINTEST_CHEQUER: f32 = 4.0;
/// Two cells are one tile from this correlation on. Half a pixel's shift costs thin lines 0.15.
pub(super) const SAME_TILE: f32 = 0.8;
/// The share of a row that may be unlike any cell. A pointer or a rare tile makes a few.
pub(super) const MOST_NON_CELLS: f32 = 0.3;
/// If this share of a refused row is cells, something may hide the others.
pub(super) const MAY_GO_ON: f32 = 0.34;
/// How far a line may be from where the last one puts it, in cells. Games round cell sizes.
pub(super) const LEEWAY: f32 = 0.05;
/// How far beyond a plain cell its colour may go on, in cells, and still end with it. With more, a
/// page in that colour would often seem to end on a line of the grid.
pub(super) const GROUND_ENDS: f32 = 0.15;
/// By how much the padding at two opposite sides may seem to differ, in cells. A grid without lines is
/// placed by its digits, and may be an eighth of a cell off.
pub(super) const UNEVEN_PADDING: f32 = 0.25;
/// How far a cell may reach beyond the picture, in cells. People crop an outer gap away.
pub(super) const OVERHANG: f32 = 0.2;

// Placing its lines.

/// Lines are placed one by one only if that makes their edges agree this much better.
pub(super) const UNEVEN_GAIN: f32 = 1.15;
/// Against lines on whole pixels less will do, since those lose nothing by lying between two.
pub(super) const WHOLE_GAIN: f32 = 1.03;
/// By what share the cells of one board may differ, if that is more than a pixel.
pub(super) const UNEVEN_CELLS: f32 = 0.025;
/// A pitch is whole if that moves the last line by less than this many pixels.
pub(super) const WHOLE_DRIFT: f32 = 0.75;

/// The columns of a fresh board are at most this many pitches apart. With more, a second board beside
/// it would be taken in.
pub(super) const WIDEST_STEP: f32 = 1.4;
