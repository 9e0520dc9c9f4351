use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::testing::seeded;

fn board(text: &str) -> String {
    text.parse::<Board>().unwrap_or_else(|error| panic!("{text:?}: {error}")).to_string()
}

fn failure(text: &str) -> String {
    text.parse::<Board>().expect_err(text).to_string()
}

/// The cells that one row spells, worked out apart from the parser. `None` if a sign is no cell.
fn spelled(row: &str) -> Option<String> {
    let cell = |sign: char| match sign {
        '#' | '.' | '1'..='8' | 'F' | '?' | '*' | '!' | 'X' | '~' => Some(sign.to_string()),
        '0' | '-' | '·' => Some(".".into()),
        'h' | '⬜' => Some("#".into()),
        'x' => Some("X".into()),
        '２' => Some("2".into()),
        '…' => Some("...".into()),
        ' ' | '\t' | ',' | ';' | '|' | '"' | '`' | '>' | '\u{200B}' => Some(String::new()),
        _ => None,
    };
    row.chars().map(cell).collect()
}

fn valid_rows() -> impl Strategy<Value = Vec<String>> {
    (2..9_usize).prop_flat_map(|width| {
        let row = proptest::string::string_regex(&format!("[###..1-8F?]{{{width}}}")).unwrap();
        proptest::collection::vec(row, 1..6)
    })
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn any_text_gives_an_error_or_a_board_that_prints_as_itself(
        text in "([0-9]{1,2}[xX][0-9]{1,2}([x/][0-9]{1,22})?\n)?([#.0-9FhX?*!~@,;| \t`\"é:>-]{0,6}[\r\n]){0,4}\\PC{0,2}",
    ) {
        if let Ok(board) = text.parse::<Board>() {
            prop_assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }
    }

    #[test]
    fn one_slip_gives_the_board_as_written_or_an_error_and_never_fewer_rows(
        mut rows in valid_rows(),
        heading in select(vec!["", "", "My game\n", "SIZE/3\n", "Monday\nSIZE, 3 mines\n"]),
        (row, column) in any::<(Index, Index)>(),
        sign in select("#.019FxhlOo-·_…２⬜é ,;|\t\"`>/:{\u{200B}".chars().collect_vec()),
        (removes, inserts) in select(vec![(true, true), (true, false), (false, true)]),
    ) {
        let heading = heading.replace("SIZE", &format!("{}x{}", rows[0].len(), rows.len()));
        let row = row.get_mut(&mut rows);
        let column = column.index(row.len() + usize::from(!removes));
        if removes {
            row.remove(column);
        }
        if inserts {
            row.insert(column, sign);
        }
        // A first row that becomes the true size of the rest is a header, as written.
        prop_assume!(rows[0] != format!("3x{}", rows.len() - 1));
        if let Ok(board) = format!("{heading}{}", rows.join("\n")).parse::<Board>() {
            let written: Option<Vec<String>> = rows.iter().map(|row| spelled(row)).collect();
            prop_assert_eq!(Some(board.rows()), written);
        }
    }
}

#[test]
fn boards_as_people_save_them_equal_the_clean_one() {
    for text in [
        "4x2/3\n.1F#\n.2*#",
        "4X2x3\r\n01fH\r\n02@h\r\n",
        "4x2x3\n01FH\n02@H\nSaved by some program\n",
        "My game\n\n```text\n  4x2/3\n  . 1 F #\n\n  . 2 * #\n```\n",
        "4x2/3,,,\n.,1,F,#\n.,2,*,#\n,,,\n",
        "4x2/3,,,,\n,,,,\n,.,1,F,#\n,,,,\n,.,2,*,#,\n",
        "\u{FEFF}4x2/3\r\".\";\"1\";\"F\";\"#\"\r.;2;*;#",
        "2024-01-31 12:30:00\n4\u{FFFD}2/3\n.1F#\n.2*#",
        "2024-01-31\nGame #123456\n4x2/3\n.1F#\n.2*#",
        "----------\n3 mines\n.1F#\n.2*#",
        "4x2, 3 mines\n-1F#\n·2*#",
        "Custom (2 x 4 with 3 mines)\n.1F#\n.2*#",
        "Size: 4x2\nMines: 3\n\t.1F#\n\t.2*#",
        "3 mines\n0\u{FE0F}\u{20E3}1\u{FE0F}\u{20E3}🚩⬜\u{FE0F}\n０２💣⬜",
        "> 4x2/3\n>\n> .1F#\n> .2*#",
        "3 mines\n```.1F#\n.2*#```",
        "3 mines\n\t1\tF\t#\n\t2\t*\t#",
        "3 mines\n| . | 1 | F | # |\n|---|:-:|---|---|\n| . | 2 | * | # |",
        "3 mines\n|   |   |   |   |\n|-|-|-|-|\n|   | 1 | F | # |\n|   | 2 | * | # |",
        "3 mines\n| A | B | C | D |\n|---|---|---|---|\n| . | 1 | F | # |\n| . | 2 | * | # |",
        "3 mines\n| 0 | 1 | 2 | 3 |\n|---|---|---|---|\n| . | 1 | F | # |\n| . | 2 | * | # |",
        "3 mines\n| | A | B | C | D |\n|--|--|--|--|--|\n| 1 | | 1 | F | # |\n| 2 | | 2 | * | # |",
        "3 mines\n,0,1,2,3\n0,.,1,F,#\n1,.,2,*,#",
        "A long title\n------------\n3 mines\n.1F#\n.2*#",
        r#"{"format": 1, "board": [".1F#", ".2*#"], "mines": 3, "state": "lost"}"#,
    ] {
        assert_eq!(board(text), "4x2/3\n.1F#\n.2*#", "{text:?}");
    }
}

#[test]
fn rows_of_empty_cells_are_kept_however_they_are_written() {
    assert_eq!(board("#1…\n11---\n-----"), "5x3\n#1...\n11...\n.....");
    assert_eq!(board("-----\n11---\n#1---"), "5x3\n.....\n11...\n#1...");
    assert_eq!(board(",1,#,#\n,1,#,#\n,1,1,1\n,,,\n"), "4x4\n.1##\n.1##\n.111\n....");
    assert_eq!(board("Title,,\n,,\n,1,1\n,1,#"), "3x3\n...\n.11\n.1#");
    assert_eq!(board("#,1,#,\n#,#,#,\n,,,"), "3x2\n#1#\n###");
}

#[test]
fn a_row_that_looks_like_a_header_stays_a_row() {
    assert_eq!("1x1\n###".parse::<Board>().unwrap().rows(), ["1X1", "###"]);
}

#[test]
fn each_line_that_is_passed_over_is_named() {
    let (board, notes) = Board::from_text("Board\n10 mines left\n5x1\n##1..\nSaved today").unwrap();
    assert_eq!(board.mines(), None);
    let expected = [
        "line 1 was passed over as a title: Board",
        "line 2 was passed over as a title: 10 mines left",
        "line 5 was passed over as a note: Saved today",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn a_line_that_could_be_a_row_is_never_passed_over() {
    for (text, start) in [
        ("l1122\n#1###", "line 1, column 1: 'l'"),
        ("Here is my board: ##1..\n#1###", "line 1, column 2: 'e'"),
        ("##1.. is where I am stuck\n#1###", "line 1, column 7: 'i'"),
        (",about 1,#,#\n,1,#,#", "line 1, column 2: 'a'"),
        ("□□□□□\n#1###", "line 1, column 1: '□'"),
        ("ooo1o\n#1###", "line 1, column 1: 'o'"),
        ("5x1/2\n#1###\n#l###", "line 3, column 2: 'l'"),
        ("#1###\nthanks", "line 2, column 1: 't'"),
        ("Board\n-----\n#1###", "line 2: these dashes could be"),
        ("|1|1|-|\n|-|-|-|\n|#|1|-|", "line 2: these dashes could be"),
    ] {
        assert!(failure(text).starts_with(start), "{text:?}: {}", failure(text));
    }
}

#[test]
fn a_sign_with_two_meanings_is_refused() {
    for (text, start) in [
        ("--1.\n--1.", "line 1: '-' could be an empty cell or a covered one"),
        ("1,,F\n1,,F\n1,1,1", "line 1: a blank field could be"),
        ("#1⬜\n#1⬜", "line 1: '⬜' could be a covered cell or an empty one"),
        ("# #1.\n# #1.", "line 1: the signs before the space could be"),
        ("1. #1.\n2. #1.", "line 1: the signs before the space could be"),
        ("---\n#1.\n#1.", "line 1: these dashes could be a row, or a rule"),
        ("#1 1#\n#1 1#", "line 1: a space here could be"),
        ("#,-1,1\n#,-1,1", "line 1: the field `-1` holds more than one sign"),
        ("0,1,2,3\n#,#,#,#", "line 1: these numbers could be cells"),
        ("2x1/1\n2 mines\n##", "line 2: the total is given as 1 and as 2"),
    ] {
        assert!(failure(text).starts_with(start), "{text:?}: {}", failure(text));
    }
    assert_eq!(board("##1 1##\n### ###"), "6x2\n##11##\n######");
}

#[test]
fn mistakes_name_their_line_and_cause() {
    assert_eq!(failure("###\n\n##"), "line 3: this row has 2 cells, but the row on line 1 has 3");
    assert_eq!(failure("###\n#9#"), "line 2, column 2: '9' is not a cell");
    assert_eq!(failure("4x4/2\n##\n##"), "line 1: the header says 4x4, but the rows are 2x2");
    assert_eq!(failure(" \n"), "there is no row of cells");
    assert!(failure(&"#".repeat(257)).contains("256x256"));
    assert!(failure(r#"{"error": "no board was found"}"#).ends_with("no board was found"));
}
