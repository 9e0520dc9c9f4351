//! A board that is found and read with no profile.

use itertools::Itertools;

use super::appearance::AppearanceCache;
use super::naming::{Labelling, label_tiles};
use super::snapshot::Snapshot;
use crate::board::{Board, Cell};
use crate::calibration::DetectedGrid;
use crate::error::{Error, ErrorKind};
use crate::frame::Frame;
use crate::profile::Side;

/// Grids that are studied in one picture.
const MAX_GRIDS: usize = 6;
/// In a game, at least one cell in this many has its commonest look. A board in the middle of a
/// game comes closest to that, and is told by its numbers.
const PATCHWORK_LOOKS: usize = 3;
/// Of ten coordinates, at least this many look like no other. A corner is blank, and a few letters
/// pass for each other. A side of a board has no more than five numbers and some marks.
const OWN_DRAWINGS_IN_TEN: usize = 7;

/// A grid from the detector, with its tiles named by the rules of the game as far as that goes.
pub(crate) struct UnknownBoard {
    pub detected: DetectedGrid,
    pub snapshot: Snapshot,
    pub labelling: Labelling,
}

impl UnknownBoard {
    pub(crate) fn new(frame: &Frame, detected: DetectedGrid) -> Self {
        tracing::debug!("naming the tiles of the {}", detected.grid.describe());
        let snapshot = Snapshot::new(&mut AppearanceCache::default(), frame, &detected.grid);
        let found = Self { labelling: label_tiles(&[&snapshot], &|_| false), detected, snapshot };
        tracing::debug!(obeys_rules = found.obeys_rules(), "they read as\n{}", found.board());
        crate::debug::picture("tile-groups", || found.labelling.picture(&found.snapshot));
        found
    }

    /// Whether its numbers could hardly be anything but Minesweeper.
    pub(crate) fn obeys_rules(&self) -> bool {
        self.labelling.is_convincing(0)
    }

    /// Its cells, with the likeliest name for each strange mark.
    pub(super) fn board(&self) -> Board {
        self.labelling.with_guessed_marks(0)
    }

    pub(crate) fn is_uniform(&self) -> bool {
        self.snapshot.is_uniform()
    }

    /// Whether the cells along `side` name the rows or the columns, as in a terminal. Nearly all of
    /// those have a drawing of their own, while the side of a board repeats a few tiles.
    fn has_coordinates_at(&self, side: Side) -> bool {
        let looks = side.cells_of(self.snapshot.size).map(|cell| &self.snapshot.looks[cell]);
        let looks = looks.collect_vec();
        let is_new = |&at: &usize| {
            !looks[at].is_blank() && looks[..at].iter().all(|other| !other.is_like(looks[at]))
        };
        (0..looks.len()).filter(is_new).count() * 10 >= looks.len() * OWN_DRAWINGS_IN_TEN
    }

    /// Its grid without the sides that are coordinates, if it has any.
    fn inside_coordinates(&self) -> Option<DetectedGrid> {
        let mut sides = Side::ALL.into_iter().filter(|&side| self.has_coordinates_at(side));
        let first = self.detected.without(sides.next()?)?;
        sides.try_fold(first, |inner, side| inner.without(side))
    }

    /// The best of `detected` and its rivals: one that obeys the rules, with the fewest unread cells.
    fn best_in_place(frame: &Frame, mut detected: DetectedGrid) -> Self {
        let faults = |one: &Self| {
            (!one.obeys_rules(), one.board().count(|cell| cell == Cell::Unreadable) / 2)
        };
        let rivals = std::mem::take(&mut detected.rivals);
        let mut best = Self::new(frame, detected);
        if faults(&best) == (false, 0) || best.is_uniform() {
            return best;
        }
        for rival in best.inside_coordinates().into_iter().chain(rivals) {
            let rival = Self::new(frame, rival);
            if rival.obeys_rules() && faults(&rival) < faults(&best) {
                best = rival;
            }
            if faults(&best) == (false, 0) {
                break;
            }
        }
        best
    }

    /// Whether no look is common in it, as in a background of coloured tiles.
    fn is_patchwork(&self) -> bool {
        let (looks, size) = (&self.snapshot.looks, self.snapshot.size);
        let like = |one: usize| looks.iter().filter(|look| look.is_like(&looks[one])).count();
        size.scattered(24).all(|cell| like(cell) * PATCHWORK_LOOKS < size.area())
    }

    /// The first of `detected_grids` whose numbers obey the rules, or else the first that may be a
    /// fresh board or one with few numbers, or else the first.
    pub(crate) fn likeliest(frame: &Frame, detected_grids: Vec<DetectedGrid>) -> Option<Self> {
        let mut others = Vec::new();
        for detected in detected_grids.into_iter().take(MAX_GRIDS) {
            let studied = Self::best_in_place(frame, detected);
            if studied.obeys_rules() {
                return Some(studied);
            }
            others.push(studied);
        }
        let has_choice = others.len() > 1;
        others.into_iter().find_or_first(|studied| has_choice && !studied.is_patchwork())
    }

    /// The error for a grid that cannot be taken for a board.
    pub(crate) fn refusal(&self) -> Error {
        let (cause, help) = if self.snapshot.looks.iter().filter(|look| !look.is_blank()).count()
            < 8
        {
            (
                "it shows too few numbers to learn from",
                "open more cells, or run `minesight calibrate --out my-skin.toml` while the game \
                 is visible",
            )
        } else {
            (
                "its cells do not obey the rules of Minesweeper",
                "the whole board must be in view, with nothing over it; if that grid is wrong, \
                 state the right one with --grid and --size",
            )
        };
        let grid = self.detected.grid.describe();
        Error::new(ErrorKind::NoBoard, format!("found a {grid} that no profile knows, and {cause}"))
            .with_help(help)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::calibration::detect_grids;
    use crate::frame::{Colour, Grid, Pixel, Rect};
    use crate::testing::write_in;

    const ROWS: [&str; 10] = [
        "......1###",
        "...1112###",
        "...1######",
        "...1#112##",
        "...111.122",
        ".112#1....",
        ".1#211111.",
        ".111..1#1.",
        "....113#2.",
        "....1###1.",
    ];

    /// What is read in a terminal that shows [`ROWS`] with coordinates, and `empty` in empty cells.
    fn read_in_terminal(header: &str, empty: &str) -> Vec<String> {
        let mut frame = Frame::filled(Rect::new(0, 0, 340, 340), Colour::BLACK);
        let grid = Grid::even(Pixel { x: 50, y: 50 }, 20, Size { width: 11, height: 11 });
        let mut rows = ROWS.iter().enumerate().map(|(row, cells)| format!("{row}{cells}"));
        let signs = rows.join("").replace('#', " ").replace('.', empty);
        for (cell, sign) in header.chars().chain(signs.chars()).enumerate() {
            write_in(&mut frame, grid.cell(cell), &sign.to_string(), Colour(0x00FF_FFFF));
        }
        UnknownBoard::likeliest(&frame, detect_grids(&frame, None)).unwrap().board().rows()
    }

    #[test]
    fn the_coordinates_around_a_board_in_a_terminal_are_no_cells() {
        for header in [" 0123456789", " ABCDEFGHIJ"] {
            assert_eq!(read_in_terminal(header, "0"), ROWS, "{header}");
        }
    }

    #[test]
    fn a_sign_that_fills_the_openings_is_the_empty_cell() {
        for empty in ["•", "+"] {
            assert_eq!(read_in_terminal(" 0123456789", empty), ROWS, "{empty}");
        }
    }

    #[test]
    fn a_fresh_board_is_preferred_to_a_larger_background_of_coloured_tiles() {
        let mut frame = Frame::filled(Rect::new(0, 0, 1100, 700), Colour(0x00FF_FFFF));
        let board = Grid::even(Pixel { x: 40, y: 200 }, 24, Size { width: 8, height: 8 });
        let tiles = Grid::even(Pixel { x: 400, y: 30 }, 40, Size { width: 16, height: 16 });
        for (grid, is_coloured) in [(&board, false), (&tiles, true)] {
            frame.fill(grid.bounds().grown(1), Colour::BLACK);
            for cell in 0..grid.size().area() {
                let shade = (cell as u32).wrapping_mul(2_654_435_761) >> 8 | 0x0040_4040;
                let colour = Colour(if is_coloured { shade } else { 0x00B0_B0B0 });
                frame.fill(grid.cell(cell).grown(-1), colour);
            }
        }
        let detected = detect_grids(&frame, None);
        assert_eq!(detected[0].grid.size(), tiles.size());
        let found = UnknownBoard::likeliest(&frame, detected).unwrap();
        assert_eq!(found.detected.grid.size(), board.size());
    }
}
