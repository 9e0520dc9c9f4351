//! A board that is found and read with no profile.

mod few_numbers;
mod margins;

pub(super) use margins::{EDGE_CELLS, counts_up};

use itertools::Itertools;

use super::appearance::AppearanceCache;
use super::naming::{Labelling, label_tiles};
use super::snapshot::{Hint, Snapshot};
use crate::board::{Board, Cell};
use crate::calibration::DetectedGrid;
use crate::error::{Error, ErrorKind};
use crate::frame::Frame;

/// Grids that are studied in one picture.
const MAX_GRIDS: usize = 6;
/// In a game, at least one cell in this many has its commonest look. A board in the middle of a
/// game comes closest to that, and is told by its numbers.
const PATCHWORK_LOOKS: usize = 3;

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

    /// Whether a flag or a mine stands beside a number, as it would not in a table or a puzzle.
    pub(super) fn shows_mark(&self) -> bool {
        let (board, looks) = (self.board(), &self.snapshot.looks);
        let numbers = board.indices(|cell| matches!(cell, Cell::Open(1..)));
        numbers.flat_map(|number| board.size().neighbours(number)).any(|cell| {
            !board.at(cell).is_open()
                && (looks[cell].resembles_flag() || looks[cell].resembles_mine())
        })
    }

    /// Its cells, with the likeliest name for each strange mark.
    pub(super) fn board(&self) -> Board {
        self.labelling.with_guessed_marks(0)
    }

    /// The cells that have been named covered or questioned, although they have a drawing that is neither
    /// the cover's nor a question mark.
    pub(super) fn strange_marks(&self) -> Vec<usize> {
        let (board, looks) = (self.board(), &self.snapshot.looks);
        let covered = board.indices(|cell| cell == Cell::Covered).collect_vec();
        let known = self.snapshot.hints.iter().position(|&hint| hint == Hint::Is(Cell::Covered));
        let sample = covered.iter().copied().step_by(covered.len().div_ceil(8).max(1));
        let cover = known.or_else(|| sample.max_by_key(|&cell| self.snapshot.count_like(cell)));
        let is_strange = |&cell: &usize| {
            !(looks[cell].is_blank() || looks[cell].resembles_question())
                && cover.is_none_or(|cover| looks[cell].is_unlike(&looks[cover]))
        };
        board
            .indices(|cell| matches!(cell, Cell::Covered | Cell::Question))
            .filter(is_strange)
            .collect()
    }

    /// Whether all its cells have one ground, and most of the covered or of the empty ones a drawing.
    pub(super) fn may_be_printed(&self) -> bool {
        let (board, looks) = (self.board(), &self.snapshot.looks);
        let is_drawn = |name: Cell| {
            let cells = board.indices(|cell| cell == name);
            cells.filter(|&cell| !looks[cell].is_blank()).count() * 2 > board.count(|it| it == name)
        };
        looks.iter().all(|look| look.has_ground_of(&looks[0]))
            && [Cell::Covered, Cell::Open(0)].into_iter().any(is_drawn)
    }

    pub(crate) fn is_uniform(&self) -> bool {
        self.snapshot.is_uniform()
    }

    /// Whether all its cells have the same pixels.
    fn is_one_tile(&self) -> bool {
        self.snapshot.looks.iter().map(|look| look.pixels.pixels()).all_equal()
    }

    /// Whether it is a fresh board that `other` cuts in the wrong places. A seamless texture repeats
    /// at any shift, but only at the right one are the outer cells like the inner ones.
    fn is_better_cut_than(&self, other: &Self) -> bool {
        self.snapshot.size == other.snapshot.size && self.is_one_tile() && !other.is_one_tile()
    }

    /// Whether it breaks the rules, and how many pairs of its cells are unread.
    pub(super) fn faults(&self) -> (bool, usize) {
        (!self.obeys_rules(), self.board().count(|cell| cell == Cell::Unreadable) / 2)
    }

    fn is_faultless(&self) -> bool {
        self.faults() == (false, 0) || self.is_uniform()
    }

    fn is_better_than(&self, other: &Self) -> bool {
        self.obeys_rules() && self.faults() < other.faults()
    }

    /// The best of `detected` and its rivals: one that obeys the rules, with the fewest unread cells.
    fn best_in_place(frame: &Frame, mut detected: DetectedGrid) -> Self {
        let rivals = std::mem::take(&mut detected.rivals);
        let mut best = Self::new(frame, detected);
        if let Some(inner) = margins::board_inside(frame, &best) {
            best = inner;
        }
        for rival in rivals {
            if best.is_faultless() {
                break;
            }
            let rival = Self::new(frame, rival);
            // A fresh board has no numbers to obey the rules, but its cells are at least as convincing.
            let is_fresh_board = rival.is_better_cut_than(&best)
                || (rival.is_uniform() && rival.detected.quality >= best.detected.quality);
            if rival.is_better_than(&best) || (is_fresh_board && !best.obeys_rules()) {
                best = rival;
            }
        }
        best
    }

    /// Whether it has no numbers of a game and no common look, as a background of coloured tiles.
    fn is_patchwork(&self) -> bool {
        let size = self.snapshot.size;
        let is_rare = |cell| self.snapshot.count_like(cell) * PATCHWORK_LOOKS < size.area();
        !self.obeys_rules() && size.scattered(24).all(is_rare)
    }

    /// Whether it is a pattern that should give way to any board. A patterned background runs off the
    /// screen or behind the game. A cut-off grid that is uniform or obeys the rules is none, so that
    /// the user is told of it.
    pub(crate) fn is_background(&self) -> bool {
        let is_cut_off = !self.detected.hidden_sides.is_empty();
        (is_cut_off && !self.is_uniform() && !self.obeys_rules()) || self.is_patchwork()
    }

    /// The first of `detected_grids` whose numbers obey the rules, or else the first that may be a
    /// fresh board or one with few numbers, or else the first.
    pub(crate) fn likeliest(frame: &Frame, detected_grids: Vec<DetectedGrid>) -> Option<Self> {
        let mut others = Vec::new();
        for detected in detected_grids.into_iter().take(MAX_GRIDS) {
            let mut studied = Self::best_in_place(frame, detected);
            if studied.obeys_rules() {
                let mut sides = std::mem::take(&mut studied.detected.hidden_sides);
                sides.retain(|&side| !margins::ends_at_coordinates(frame, &studied.detected, side));
                studied.detected.hidden_sides = sides;
                return Some(studied);
            }
            others.push(studied);
        }
        let has_choice = others.len() > 1;
        others.into_iter().find_or_first(|studied| has_choice && !studied.is_background())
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
    use crate::profile::Side;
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
    fn a_fresh_board_is_preferred_to_a_finer_grid_that_takes_in_its_counters() {
        let grid = Grid::even(Pixel { x: 60, y: 100 }, 40, Size { width: 8, height: 8 });
        let mut frame = Frame::filled(Rect::new(0, 0, 440, 480), Colour(0x00EE_EEEE));
        for cell in 0..grid.size().area() {
            frame.fill(grid.cell(cell).grown(-1), Colour(0x0080_8080));
        }
        let finer = Grid::even(Pixel { x: 60, y: 60 }, 20, Size { width: 16, height: 18 });
        for cell in [2, 3, 4, 11, 12, 13] {
            write_in(&mut frame, finer.cell(cell), "0", Colour::BLACK);
        }
        let mut detected = DetectedGrid::given(finer);
        detected.rivals = vec![DetectedGrid::given(grid.clone())];
        assert_eq!(UnknownBoard::best_in_place(&frame, detected).detected.grid, grid);
    }

    #[test]
    fn a_seamless_texture_is_cut_where_all_its_tiles_are_alike() {
        let grid = Grid::even(Pixel { x: 60, y: 60 }, 32, Size { width: 6, height: 6 });
        let mut frame = Frame::filled(Rect::new(0, 0, 320, 320), Colour(0x00FF_FFFF));
        for place in (0..grid.size().area()).map(|cell| grid.cell(cell)) {
            frame.fill(place, Colour(0x0020_8020));
            frame.fill(Rect::new(place.x + 9, place.y + 12, 16, 7), Colour(0x00B0_E040));
        }
        let mut detected = DetectedGrid::given(grid.moved(0, 6).moved(1, -5));
        detected.rivals = vec![DetectedGrid::given(grid.clone())];
        assert_eq!(UnknownBoard::best_in_place(&frame, detected).detected.grid, grid);
    }

    #[test]
    fn a_pattern_that_runs_off_the_screen_gives_way_to_a_board_and_a_plain_grid_does_not() {
        let [cut, whole] =
            [0, 200].map(|x| Grid::even(Pixel { x, y: 20 }, 24, Size { width: 6, height: 6 }));
        let chosen = ["^", " "].map(|pattern| {
            let mut frame = Frame::filled(Rect::new(0, 0, 400, 200), Colour::BLACK);
            for cell in 0..cut.size().area() {
                frame.fill(whole.cell(cell).grown(-1), Colour(0x0000_F000));
                frame.fill(cut.cell(cell).grown(-1), Colour(0x00C0_8040));
                write_in(&mut frame, cut.cell(cell), &pattern.repeat(2), Colour::BLACK);
            }
            let mut grids = [&cut, &whole].map(|grid| DetectedGrid::given(grid.clone()));
            grids[0].hidden_sides = vec![Side::Left];
            UnknownBoard::likeliest(&frame, grids.into()).unwrap().detected.grid
        });
        assert_eq!(chosen, [whole, cut]);
    }

    #[test]
    fn the_coordinates_around_a_board_in_a_terminal_are_no_cells() {
        for header in [" 0123456789", " ABCDEFGHIJ"] {
            assert_eq!(read_in_terminal(header, "0"), ROWS, "{header}");
        }
    }

    #[test]
    fn coordinates_are_found_behind_a_line_of_counters() {
        let mut frame = Frame::filled(Rect::new(0, 0, 340, 340), Colour::BLACK);
        let grid = Grid::even(Pixel { x: 50, y: 50 }, 20, Size { width: 11, height: 12 });
        let mut rows = ROWS.iter().enumerate().map(|(row, cells)| format!("{row}{cells}"));
        let signs = ["11  1:11   ", " 0123456789", &rows.join("")].concat();
        for (cell, sign) in signs.replace('#', " ").replace('.', "0").chars().enumerate() {
            write_in(&mut frame, grid.cell(cell), &sign.to_string(), Colour(0x00FF_FFFF));
        }
        let found = UnknownBoard::likeliest(&frame, vec![DetectedGrid::given(grid)]).unwrap();
        assert_eq!(found.board().rows(), ROWS);
    }

    #[test]
    fn a_sign_that_fills_the_openings_is_the_empty_cell() {
        for empty in ["•", "+"] {
            assert_eq!(read_in_terminal(" 0123456789", empty), ROWS, "{empty}");
        }
    }

    #[test]
    fn the_feet_of_the_digits_are_not_taken_for_the_lines_of_a_board_that_has_none() {
        let mut frame = Frame::filled(Rect::new(0, 0, 300, 300), Colour(0x0020_2020));
        let grid = Grid::even(Pixel { x: 20, y: 20 }, 18, Size { width: 9, height: 10 });
        // The first column is blank, so nothing would show it.
        let signs = ROWS.map(|row| &row[1..]).concat().replace('.', " ").replace('#', "*");
        for (cell, sign) in signs.chars().enumerate() {
            write_in(&mut frame, grid.cell(cell), &sign.to_string(), Colour(0x00FF_FFFF));
        }
        let found = UnknownBoard::likeliest(&frame, detect_grids(&frame, None)).unwrap();
        assert_eq!(found.detected.grid.size(), grid.size());
        assert!(found.detected.grid.bounds().centre().distance(grid.bounds().centre()) <= 2);
    }

    #[test]
    fn headers_that_look_like_cells_are_no_part_of_a_fresh_board() {
        let mut frame = Frame::filled(Rect::new(0, 0, 340, 340), Colour(0x0040_4040));
        let grid = Grid::even(Pixel { x: 30, y: 30 }, 40, Size { width: 7, height: 7 });
        for cell in 0..grid.size().area() {
            frame.fill(grid.cell(cell).grown(-1), Colour(0x00C0_90B0));
        }
        for (nth, (digit, letter)) in (1..).zip("123456".chars().zip("ABCDEF".chars())) {
            write_in(&mut frame, grid.cell(nth), &digit.to_string(), Colour::BLACK);
            write_in(&mut frame, grid.cell(7 * nth), &letter.to_string(), Colour::BLACK);
        }
        let found = UnknownBoard::likeliest(&frame, vec![DetectedGrid::given(grid)]).unwrap();
        assert_eq!(found.detected.grid.bounds(), Rect::new(70, 70, 240, 240));
    }

    #[test]
    fn coordinates_beyond_a_board_do_not_make_it_pass_for_cut_off() {
        let is_whole = |(beyond, doubted): (&str, &[Side])| {
            let mut frame = Frame::filled(Rect::new(0, 0, 300, 300), Colour(0x00EE_EEEE));
            let grid = Grid::even(Pixel { x: 10, y: 10 }, 24, Size { width: 10, height: 11 });
            for (cell, sign) in
                [beyond, &ROWS.concat()].concat().replace('.', " ").chars().enumerate()
            {
                match sign {
                    '#' => frame.fill(grid.cell(cell), Colour(0x00A0_A0A0)),
                    _ => write_in(&mut frame, grid.cell(cell), &sign.to_string(), Colour::BLACK),
                }
            }
            let mut detected = DetectedGrid::given(grid).without(Side::Top).unwrap();
            detected.hidden_sides = doubted.to_vec();
            UnknownBoard::likeliest(&frame, vec![detected]).unwrap().detected.check_whole().is_ok()
        };
        let cases = [
            ("0123456789", &[Side::Top][..]),
            ("......1###", &[Side::Top]),
            ("Game·paUsd", &[Side::Top]),
            ("0123456789", &[Side::Top, Side::Right]),
        ];
        assert_eq!(cases.map(is_whole), [true, false, false, false]);
    }

    #[test]
    fn a_row_of_counters_is_no_part_of_a_fresh_board() {
        let mut frame = Frame::filled(Rect::new(0, 0, 300, 320), Colour(0x00D9_D9D9));
        let grid = Grid::even(Pixel { x: 30, y: 30 }, 22, Size { width: 10, height: 11 });
        for cell in 10..grid.size().area() {
            frame.fill(grid.cell(cell).grown(-2), Colour(0x00A0_A0A0));
        }
        write_in(&mut frame, grid.cell(5).union(grid.cell(9)), "Mines: 10", Colour::BLACK);
        let found = UnknownBoard::likeliest(&frame, vec![DetectedGrid::given(grid)]).unwrap();
        assert_eq!(found.detected.grid.bounds(), Rect::new(30, 52, 220, 220));
    }

    #[test]
    fn a_status_bar_is_no_row_of_a_board_and_a_row_under_a_banner_is() {
        let rows_with_bar_from = |(depth, hidden_side): (i32, Option<Side>)| {
            let mut frame = Frame::filled(Rect::new(0, 0, 340, 400), Colour::BLACK);
            let grid = Grid::even(Pixel { x: 30, y: 30 }, 28, Size { width: 10, height: 12 });
            let truth = crate::game::Layout::new(grid.size(), &[12, 27, 51, 54, 57, 59]);
            for cell in 0..grid.size().area() {
                let number = truth.count(cell).filter(|_| cell < 50);
                let ground = Colour(if number.is_some() { 0x00EE_EEEE } else { 0x0070_7070 });
                frame.fill(grid.cell(cell).grown(-2), ground);
                if let Some(digit @ 1..) = number {
                    write_in(&mut frame, grid.cell(cell), &digit.to_string(), Colour::BLACK);
                }
            }
            let row = grid.cell(110).union(grid.cell(119));
            let bar = Rect { y: row.y + depth, height: row.height - depth, ..row };
            frame.fill(bar, Colour(0x0070_7070));
            write_in(&mut frame, Rect { width: 56, ..bar }, "9:46", Colour(0x00FF_0000));
            let mut detected = DetectedGrid::given(grid);
            detected.hidden_sides.extend(hidden_side);
            let found = UnknownBoard::likeliest(&frame, vec![detected]).unwrap();
            assert!(found.obeys_rules());
            found.board().height()
        };
        let cases = [(1, None), (10, None), (1, Some(Side::Bottom))];
        assert_eq!(cases.map(rows_with_bar_from), [11, 12, 12]);
    }

    #[test]
    fn a_strip_of_the_page_below_covered_cells_is_no_row_of_them() {
        let rows = ["..1###", "..1###", "112###", "######", "######", "######"];
        let (mut frame, grid) = crate::testing::flat_board(&rows);
        let grown = Grid::even(grid.bounds().corner(), 28, Size { width: 6, height: 7 });
        frame.fill(Rect::new(0, grid.bounds().bottom(), 248, 40), Colour(0x0020_3060));
        let found = UnknownBoard::likeliest(&frame, vec![DetectedGrid::given(grown)]).unwrap();
        assert_eq!(found.board().rows(), rows);
    }

    #[test]
    fn a_column_that_stands_a_little_apart_is_no_row_of_counters() {
        let mut frame = Frame::filled(Rect::new(0, 0, 400, 400), Colour(0x00D9_D9D9));
        let grid = Grid::even(Pixel { x: 30, y: 30 }, 40, Size { width: 8, height: 8 });
        for cell in 0..grid.size().area() {
            let place = grid.moved(0, if cell % 8 == 7 { 10 } else { 0 }).cell(cell);
            frame.fill(place.grown(-1), Colour(0x0060_6060));
            frame.fill(place.grown(-5), Colour(0x00B0_B0B0));
        }
        let found =
            UnknownBoard::likeliest(&frame, vec![DetectedGrid::given(grid.clone())]).unwrap();
        assert_eq!(found.detected.grid, grid);
    }

    #[test]
    fn a_page_in_the_colour_of_the_empty_cells_is_left_out_where_the_rules_say_so() {
        let mut frame = Frame::filled(Rect::new(0, 0, 400, 400), Colour(0x00EE_EEEE));
        let board = Grid::even(Pixel { x: 60, y: 60 }, 28, Size { width: 10, height: 10 });
        for (cell, sign) in ROWS.concat().replace('.', " ").chars().enumerate() {
            match sign {
                '#' => frame.fill(board.cell(cell), Colour(0x00A0_A0A0)),
                _ => write_in(&mut frame, board.cell(cell), &sign.to_string(), Colour::BLACK),
            }
        }
        let grown = Grid::even(Pixel { x: 60, y: 32 }, 28, Size { width: 11, height: 11 });
        for has_corners in [false, true] {
            // With a mark in their corners the empty cells differ from the page, and keep their name.
            for cell in (0..board.size().area()).filter(|_| has_corners) {
                frame.fill(Rect { width: 5, height: 5, ..board.cell(cell) }, Colour(0x0040_4040));
            }
            let grids = vec![DetectedGrid::given(grown.clone())];
            assert_eq!(UnknownBoard::likeliest(&frame, grids).unwrap().board().rows(), ROWS);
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
