use itertools::Itertools;

use super::printed_board;
use crate::board::{Board, State};
use crate::frame::{Colour, Frame, Rect};
use crate::learning::read_or_learn;
use crate::profile::Profiles;

const ROWS: [&str; 9] = [
    "......1##",
    "...1112##",
    "...1F####",
    "...11112#",
    ".......11",
    ".111.....",
    ".1F211111",
    "123######",
    "#########",
];

/// A terminal that shows `lines`, with room for `columns` letters.
fn terminal(lines: &[String], columns: i32) -> Frame {
    let area = Rect::new(0, 0, 11 * columns + 20, 20 * lines.len() as i32 + 20);
    let mut frame = Frame::filled(area, Colour(0x0030_0A24));
    for (row, line) in (0..).zip(lines) {
        for (column, letter) in (0..).zip(line.chars()) {
            let place = Rect::new(10 + 11 * column, 10 + 20 * row, 11, 20);
            let ink = Colour(if "F@XM".contains(letter) { 0x00F0_4040 } else { 0x00EE_EEEE });
            let font = (dejavu::sans_mono::regular(), 20.0);
            crate::testing::write_in_font(&mut frame, place, &letter.to_string(), ink, font);
        }
    }
    frame
}

/// `rows` with each cell printed as `cell` is, where `_` stands for its letter. `rule` is printed below the
/// coordinates and below each row, unless it is empty.
fn table(rows: &[&str], cell: &str, rule: &str, [covered, empty]: [char; 2]) -> Vec<String> {
    let line = |label: char, letters: &mut dyn Iterator<Item = char>, cell: &str| {
        let cells = letters.map(|letter| cell.replace('_', &letter.to_string())).join("");
        format!("{label} {cells}{}", if cell.starts_with('|') { "|" } else { "" })
    };
    let bare = cell.replace(|letter| letter != '_', " ");
    let header = line(' ', &mut ('1'..='9'), &bare);
    let printed = ('a'..).zip(rows).map(|(label, row)| {
        let letter = |sign| {
            [('#', covered), ('.', empty)].iter().find(|it| it.0 == sign).map_or(sign, |it| it.1)
        };
        line(label, &mut row.chars().map(letter), cell)
    });
    let rule = (!rule.is_empty()).then(|| format!("  {}", rule.repeat(rows[0].len())));
    [header]
        .into_iter()
        .chain(printed)
        .flat_map(|line| [line].into_iter().chain(rule.clone()))
        .collect()
}

fn between_prompts(board: Vec<String>, prompt: &str) -> Frame {
    terminal(&[vec!["$ ./game".into()], board, vec![prompt.into()]].concat(), 50)
}

fn rows_in(frame: &Frame) -> Option<Vec<String>> {
    printed_board(frame, None).map(|found| found.board().rows())
}

#[test]
fn coordinates_bars_and_prompts_are_no_cells_whatever_letters_the_game_uses() {
    let frames =
        [("_ ", ""), (" _ ", ""), ("|_", ""), ("[_]", ""), ("| _ ", "+---"), ("| _ ", "----")];
    let letters = [['#', '.'], ['.', '/'], ['-', '0'], ['*', ' '], ['■', '-'], [' ', '0']];
    let mut misread = Vec::new();
    for ((cell, rule), letters) in frames.into_iter().cartesian_product(letters) {
        let frame = between_prompts(table(&ROWS, cell, rule, letters), "Your move: 3 4");
        if rows_in(&frame).is_none_or(|rows| rows != ROWS) {
            misread.push((cell, rule, letters));
        }
    }
    assert_eq!(misread, []);
}

#[test]
fn a_blank_row_belongs_to_the_board_as_far_as_its_coordinates_go() {
    let rows = [&["........."; 2], &ROWS[5..]].concat();
    let frame = between_prompts(table(&rows, "_ ", "", ['#', ' ']), ">");
    assert_eq!(rows_in(&frame).unwrap(), rows);
}

#[test]
fn of_two_printings_of_a_game_the_later_is_read() {
    let mut earlier = ROWS;
    (earlier[6], earlier[7]) = (".1#211111", "12#######");
    let lines = [earlier, ROWS]
        .map(|rows| table(&rows, "_ ", "", ['#', '.']))
        .join(&"Move: 3 h".to_owned());
    assert_eq!(rows_in(&terminal(&lines, 30)).unwrap(), ROWS);
}

#[test]
fn a_printed_board_that_the_picture_cuts_is_refused() {
    let rows = [&ROWS[..], &["#########"]].concat();
    let frame = terminal(&table(&rows, "_ ", "", ['#', '.']), 30);
    let is_whole = |(width, height)| {
        let part = frame.cropped(Rect::new(0, 0, width, height));
        printed_board(&part, None).is_some_and(|found| found.detected.check_whole().is_ok())
    };
    let Rect { width, height, .. } = frame.area();
    assert_eq!([(width, height), (width, height - 19)].map(is_whole), [true, false]);
}

#[test]
fn a_cut_that_touches_only_the_widest_letters_of_a_column_is_noticed() {
    // Without its last column, this board obeys the rules too.
    let rows = [".........", ".111.....", ".1F1.....", ".111.1111", ".....1###", ".....1###"];
    let frame = terminal(&table(&rows, "_ ", "", ['#', '.']), 30);
    let is_whole = |width| {
        let part = frame.cropped(Rect { width, ..frame.area() });
        printed_board(&part, None).is_some_and(|found| found.detected.check_whole().is_ok())
    };
    assert_eq!([frame.area().width, 10 + 11 * 19 - 1].map(is_whole), [true, false]);
}

#[test]
fn a_first_opening_is_not_taken_for_the_last_covered_cells() {
    let rows = [&["..1######", "..1######", "111######"][..], &["#########"; 6]].concat();
    for letters in [['#', '.'], ['.', '-'], ['-', ' ']] {
        let frame = between_prompts(table(&rows, "_ ", "", letters), ">");
        assert_eq!(rows_in(&frame).unwrap(), rows, "{letters:?}");
    }
}

#[test]
fn a_table_of_digits_that_break_the_rules_is_no_board() {
    let rows = [
        "53..7....",
        "6..1.5...",
        ".18....6.",
        "8...6...3",
        "4..8.3..1",
        "7...2...6",
        ".6....28.",
        "...41...5",
    ];
    let dense = ["531271438", "612145342", "218342567", "852761423", "426853731", "713224856"];
    for rows in [&rows[..], &dense] {
        assert_eq!(rows_in(&between_prompts(table(rows, "_ ", "", ['#', '.']), ">")), None);
    }
}

#[test]
fn any_letter_is_a_mine_in_a_game_that_says_that_it_is_lost() {
    let lost = [
        "......1@#",
        "...1112##",
        "...1@##@#",
        "...11112@",
        ".......11",
        ".111.....",
        ".1@211111",
        "123#@##@#",
        "#@#@#####",
    ];
    let expected: Board = lost.join("\n").replace('@', "*").parse().unwrap();
    for (mine, cell) in ["@", "X", "M"].into_iter().cartesian_product(["_ ", "|_"]) {
        let lines = table(&lost, cell, "", ['#', '.']).into_iter().map(|it| it.replace('@', mine));
        let frame = between_prompts(lines.collect(), "You lost!");
        let reading = read_or_learn(&frame, None, &Profiles::builtin(), true).unwrap();
        let read = (reading.board().rows(), reading.state());
        assert_eq!(read, (expected.rows(), State::Lost), "{mine} in {cell}");
    }
}

#[test]
fn a_smudged_copy_of_the_covered_letter_is_no_mark() {
    let mut frame = terminal(&table(&ROWS, "_ ", "", ['#', '.']), 30);
    // This is a corner of the fifth letter of the last row.
    frame.fill(Rect::new(10 + 11 * 10, 10 + 20 * 9 + 4, 5, 5), Colour(0x0030_0A24));
    assert_eq!(rows_in(&frame).unwrap(), ROWS);
}

#[test]
fn mines_or_flags_that_outnumber_the_covered_cells_are_not_taken_for_those() {
    let late = [
        "...1X1.1X#",
        "...111.12X",
        "........11",
        "111.......",
        "2X31......",
        "#XX2....11",
        "##X2....1X",
        "##11....1#",
    ];
    for (mark, prompt, name) in [("X", "You lost!", "*"), ("F", ">", "F")] {
        let lines = table(&late, "_ ", "", ['#', '0']).into_iter().map(|it| it.replace('X', mark));
        let frame = between_prompts(lines.collect(), prompt);
        let reading = read_or_learn(&frame, None, &Profiles::builtin(), true).unwrap();
        assert_eq!(reading.board().rows(), late.map(|row| row.replace('X', name)));
    }
}
