use super::*;
use crate::board::Size;
use crate::frame::{Colour, Pixel};
use crate::testing::{flat_board, write_in};

/// What is read of a board with `caption` below it.
fn read(rows: &[&str], caption: &str) -> Result<Vec<String>> {
    let (mut frame, grid) = flat_board(rows);
    let below = Rect { y: grid.bounds().bottom() + 8, height: 24, ..grid.bounds() };
    write_in(&mut frame, below, caption, Colour(0x00FF_FFFF));
    Ok(read_as_it_is(&frame, None, &[], true)?.board().rows())
}

#[test]
fn a_few_numbers_are_a_game_only_beside_a_flag_or_a_word_for_mines() {
    let plain = ["######", "#12###", "######", "####1#", "######", "######"];
    let flagged = ["######", "#12F##", "######", "####1#", "######", "######"];
    let flagged_apart = ["######", "#12###", "######", "####1#", "######", "F#####"];
    for (rows, caption) in
        [(plain, "Seats taken"), (plain, "Examine the minerals"), (flagged_apart, "")]
    {
        assert!(read(&rows, caption).is_err(), "{caption}");
    }
    assert_eq!(read(&plain, "Mines: 5").unwrap(), plain);
    assert_eq!(read(&flagged, "").unwrap(), flagged);
}

#[test]
fn blank_cells_are_a_fresh_board_only_beside_the_name_of_the_game_or_its_counter() {
    let rows = ["########"; 8];
    for caption in ["Minesweeper", "Mines: 10", "010"] {
        assert_eq!(read(&rows, caption).expect(caption), rows);
    }
    for caption in ["", "10", "Seats: 10", "Coal mines", "001", "10x10", "Sleeper coach"] {
        assert!(read(&rows, caption).is_err(), "{caption}");
    }
}

#[test]
fn blank_cells_are_a_fresh_board_beside_a_word_for_mines_and_a_level_but_not_beside_one_of_them() {
    let is_board = |(above, below)| {
        let (mut frame, grid) = flat_board(&["########"; 8]);
        for (y, text) in [(8, above), (grid.bounds().bottom() + 8, below)] {
            write_in(
                &mut frame,
                Rect { y, height: 24, ..grid.bounds() },
                text,
                Colour(0x00FF_FFFF),
            );
        }
        read_as_it_is(&frame, None, &[], true).is_ok()
    };
    let texts = [("Flag the bombs", "Easy"), ("Fill the grid", "Easy"), ("Flag the bombs", "Map")];
    assert_eq!(texts.map(is_board), [true, false, false]);
}

#[test]
fn a_loss_with_few_numbers_shows_mines_although_they_could_be_numbers_by_the_rules() {
    let rows = ["%###%##%", "#1######", "####%###", "%##1####", "######%#", "#%####%#"];
    let board = read(&rows, "Minesweeper: you lost");
    assert_eq!(board.unwrap(), rows.map(|row| row.replace('%', "*")));
}

#[test]
fn empty_cells_are_never_taken_for_covered_because_the_numbers_are_few() {
    let rows = ["........", "........", "........", "........", "......11", "......1*"];
    let (frame, grid) = flat_board(&rows);
    let named = UnknownBoard::new(&frame, DetectedGrid::given(grid)).named_by_shapes(|| true);
    assert_eq!(named.map(|found| found.board().count(|cell| cell == Cell::Covered)), Some(0));
}

#[test]
fn two_common_blank_tiles_that_form_no_chequer_are_not_both_taken_for_covered() {
    let rows = ["________", "________", "________", "________", "###1####", "########", "########"];
    let (frame, grid) = flat_board(&rows);
    let named = UnknownBoard::new(&frame, DetectedGrid::given(grid)).named_by_shapes(|| false);
    assert!(named.is_none());
}

#[test]
fn four_cells_each_way_are_a_board_if_their_numbers_and_a_further_sign_show_it() {
    let rows = ["....", "111.", "2#1.", "#21."];
    assert_eq!(read(&rows, "Mines: 2").unwrap(), rows);
    assert!(read(&rows, "").is_err());
    assert!(read(&["####", "#12#", "####", "####"], "Mines: 2").is_err());
}

#[test]
fn a_lone_mine_ends_a_game_that_says_so() {
    let rows = ["..1###", "..1###", "112###", "#*####", "######"];
    assert!(read(&rows, "You lost").unwrap()[3].contains(['*', '!']));
}

#[test]
fn a_button_that_says_try_again_makes_no_mine_of_one_odd_cell() {
    let rows = ["..1###", "..1###", "112###", "######", "####K#"];
    assert!(!read(&rows, "Try again").unwrap().concat().contains(['*', '!']));
}

#[test]
fn the_words_of_a_win_make_mines_of_odd_marks_but_not_of_a_hit() {
    let is_hit_seen = ['✹', 'x'].map(|odd| {
        let rows = ["+1.1+1.", "11.111.", "....111", "111.1o1", "1+1.222", "111.1+1"];
        let rows = rows.map(|row| row.replace('o', &odd.to_string()));
        let board = read(&rows.each_ref().map(String::as_str), "You won!").unwrap();
        board.concat().contains(['!', 'X', '~'])
    });
    assert_eq!(is_hit_seen, [false, true]);
}

#[test]
fn one_empty_cell_among_covered_ones_may_be_held_down_and_several_apart_are_not() {
    let unread = |board: &str| {
        let board: Board = board.parse().unwrap();
        let grid = Grid::even(Pixel { x: 0, y: 0 }, 16, board.size());
        Reading::learned(grid, board, |_| false).hidden_cells().len()
    };
    assert_eq!(
        ["#.#####\n######1", "#.#.###\n######1", "#.###.#\n#######", ".##.##.\n#######"]
            .map(unread),
        [1, 2, 2, 0]
    );
}

#[test]
fn a_profile_that_lacks_one_cell_refutes_a_reading_that_opens_its_covered_ones() {
    let reading = |last_rows: &str| {
        let board: Board = format!("1#1..\n111..\n{last_rows}").parse().unwrap();
        Reading::learned(Grid::even(Pixel { x: 0, y: 0 }, 16, board.size()), board, |_| false)
    };
    let by_profile = reading("..~..\n...##");
    let is_refuted = |last_rows| refutes(&by_profile, &reading(last_rows));
    assert_eq!([".....\n...##", ".....\n....."].map(is_refuted), [false, true]);
    assert!(!is_refuted(".....\n....#"), "the one cell in dispute touches the unread one");
}

#[test]
fn a_profile_that_reads_no_number_refutes_nothing() {
    let reading = |rows: &str| {
        let board: Board = rows.parse().unwrap();
        Reading::learned(Grid::even(Pixel { x: 0, y: 0 }, 16, board.size()), board, |_| false)
    };
    assert!(!refutes(&reading("~....\n.....\n....."), &reading("1####\n#####\n#####")));
}

#[test]
fn a_question_mark_that_looks_like_none_leaves_the_total_in_doubt() {
    let total = |sign: &str| {
        let rows = ["..1###", "..1###", "112###", "######", "######", "######"];
        let (mut frame, grid) = flat_board(&rows);
        write_in(&mut frame, grid.cell(35), sign, Colour::BLACK);
        let below = Rect { y: grid.bounds().bottom() + 8, height: 24, ..grid.bounds() };
        write_in(&mut frame, below, "Mines left: 7", Colour(0x00FF_FFFF));
        let found = UnknownBoard::new(&frame, DetectedGrid::given(grid.clone()));
        let mut board = found.board();
        board.set(35, Cell::Question);
        reading_of(&frame, &found, board, &text_around(&frame, &grid)).board().mines()
    };
    assert_eq!(["?", "⚑"].map(total), [Some(7), None]);
}

#[test]
fn a_fresh_board_whose_frame_stands_off_is_whole_if_its_counter_gives_the_standard_total() {
    use crate::game::{Look, Table, TableOptions};
    let is_read = ["9x9/10", "9x9/40"].map(|setup| {
        let setup: Setup = setup.parse().unwrap();
        let (rule, look) = (crate::board::Rule::Classic, Look::WindowsXp);
        let table = Table::new(TableOptions { setup, rule, seed: 1, look, filter: None });
        let (game, cells) = (table.draw(std::time::Duration::ZERO), Look::grid_rect(setup.size));
        let mut frame = Frame::filled(Rect::new(0, 0, 240, 280), Colour(0x00C0_C0C0));
        frame.paste_at(&game, Pixel { x: 0, y: 0 });
        frame.fill(Rect { y: cells.bottom(), height: 20, ..cells }, Colour(0x00C0_C0C0));
        let below = Rect { y: cells.bottom() + 24, height: 24, ..cells };
        write_in(&mut frame, below, &format!("Mines: {}", setup.mines), Colour::BLACK);
        read_as_it_is(&frame, None, Profiles::builtin().all(), true).is_ok()
    });
    assert_eq!(is_read, [true, false]);
}

#[test]
fn a_name_that_is_read_in_two_pieces_shows_a_fresh_board_only_if_they_stand_side_by_side() {
    let line = |x, y, text: &str| TextLine {
        bounds: Rect::new(x, y, 100, 30),
        text: text.into(),
        certainty: 1.0,
        chances: vec![1.0; text.len()],
    };
    let board = Board::covered(Size { width: 8, height: 8 }, None);
    let is_fresh =
        |(x, y)| speaks_for_fresh_board(&[line(0, 0, "busca"), line(x, y, "inas")], &board);
    assert_eq!([(140, 0), (300, 0), (140, 60)].map(is_fresh), [true, false, false]);
}

#[test]
fn a_profile_that_cuts_every_cell_in_two_gives_way_to_a_sound_reading_with_fewer_cells() {
    use crate::game::{Look, Table, TableOptions};
    let setup: Setup = "9x9/10".parse().unwrap();
    let (rule, look) = (crate::board::Rule::Classic, Look::WindowsXp);
    let table = Table::new(TableOptions { setup, rule, seed: 1, look, filter: None });
    let (frame, cells) = (table.draw(std::time::Duration::ZERO), Look::grid_rect(setup.size));
    let (profiles, grid) = (Profiles::builtin(), Grid::filling(cells, setup.size));
    let mut located = locate_on(&frame, &grid, profiles.all()).unwrap();
    let halves = Size { width: 9, height: 18 };
    (located.grid, located.board) = (Grid::filling(cells, halves), Board::covered(halves, None));
    // These numbers break the rules, as those of scraps do.
    for cell in [0, 1] {
        located.board.set(cell, Cell::Open(7));
    }
    let learned = Reading::learned(grid, Board::covered(setup.size, None), |_| false);
    let chosen = better_of(&frame, vec![located], || Some(Ok(learned)));
    assert_eq!(chosen.unwrap().unwrap().board().size(), setup.size);
}

#[test]
fn a_written_zero_that_has_opened_nothing_is_no_held_cell() {
    let rows = ["0001###", "0001###", "0001###", "1111###", "#######", "######0"];
    assert_eq!(read(&rows, "").unwrap(), rows.map(|row| row.replace('0', ".")));
}

#[test]
fn a_digit_in_the_frame_of_a_cursor_is_read_only_where_the_rules_allow_no_other() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/winemine/playing.png");
    let grid = Grid::even(Pixel { x: 8, y: 74 }, 16, Size { width: 9, height: 9 });
    let names = [10 + 9, 5 * 9 + 4].map(|cell| {
        let mut frame = Frame::open(path).unwrap();
        let inside = frame.cropped(grid.cell(cell).grown(-2));
        frame.fill(grid.cell(cell), Colour(0x00FF_8000));
        frame.paste(&inside);
        read_or_learn(&frame, None, &Profiles::builtin(), false).unwrap().board().at(cell)
    });
    assert_eq!(names, [Cell::Open(1), Cell::Unreadable]);
}
