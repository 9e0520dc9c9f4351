//! The pictures are small openings of kmines' green theme. The glyph reader recognises none of its
//! ones, and takes its twos for threes.

use super::label_tiles;
use crate::board::{Board, Cell, Size};
use crate::calibration::detect_grids;
use crate::frame::{Colour, Frame, Grid, Pixel, Rect};
use crate::learning::TileLearner;
use crate::learning::appearance::AppearanceCache;
use crate::learning::snapshot::{Hint, Snapshot};

/// Asserts that each opened cell of the picture has its true name, alone or among others. `truth`
/// is the top left corner of the board.
fn assert_keeps_true_names(picture: &str, truth: &str) {
    let path = format!("{}/tests/cases/tiny-digits/{picture}.png", env!("CARGO_MANIFEST_DIR"));
    let (truth, size) = (truth.parse::<Board>().unwrap(), Size { width: 8, height: 8 });
    let true_name = |cell| truth.get(size.position(cell)).unwrap_or(Cell::Covered);
    let grid = Grid::even(Pixel { x: 8, y: 8 }, 19, size);
    let mut snapshot =
        Snapshot::new(&mut AppearanceCache::default(), &Frame::open(path).unwrap(), &grid);
    for (cell, hint) in snapshot.hints.iter_mut().enumerate() {
        *hint = if true_name(cell).is_open() { Hint::Opened } else { Hint::Is(Cell::Covered) };
    }
    let labelling = label_tiles(&[&snapshot], &|_| false);
    for cell in 0..size.area() {
        let doubt = labelling.doubts.iter().find(|doubt| doubt.cells.contains(&(0, cell)));
        let names = doubt.map_or(vec![labelling.boards[0].at(cell)], |it| it.options.clone());
        assert!(names.contains(&true_name(cell)), "{names:?} at {}", size.position(cell));
    }
}

#[test]
fn the_glyph_reader_gets_no_credit_for_names_that_it_has_chosen() {
    assert_keeps_true_names("as-many-twos-as-ones", "...1#2\n.112##\n12#2##");
}

#[test]
fn the_glyph_reader_can_fail_before_the_rules_have_fixed_any_number() {
    assert_keeps_true_names("no-number-fixed", "..1#\n..2#\n..2#\n..1#\n1111");
}

#[test]
fn one_new_digit_does_not_make_the_others_pass_for_alike() {
    assert_keeps_true_names("one-new-digit", ".1#\n.23\n12#");
}

#[test]
fn a_fresh_board_whose_pitch_ends_in_half_a_pixel_has_a_name_for_every_cell() {
    let size = Size { width: 20, height: 20 };
    let mut frame = Frame::filled(Rect::new(0, 0, 720, 720), Colour::BLACK);
    for (column, row) in itertools::iproduct!(0..20, 0..20) {
        frame.fill(Rect::new(column * 65 / 2 + 33, row * 65 / 2 + 33, 27, 27), Colour(0x0078_7878));
    }
    let (grid, mut learner) =
        (detect_grids(&frame, None).swap_remove(0).grid, TileLearner::default());
    let snapshot = learner.snapshot(&frame, &grid);
    assert_eq!(learner.observe_first(snapshot, None).unwrap().board, Board::covered(size, None));
}
