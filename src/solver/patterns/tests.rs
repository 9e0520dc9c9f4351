use proptest::prelude::*;

use super::*;
use crate::board::{Board, Position, Rule};
use crate::solver::tests::{brute_force, small_boards};
use crate::solver::{Level, Solution, Solver};
use crate::testing::seeded;

fn one_rule(pattern: &str) -> Result<Patterns> {
    Patterns::parse(&format!(
        "format = 1\n\n[[rule]]\nname = 'mine'\npattern = '''\n{pattern}\n'''"
    ))
}

fn solved(board: &Board, patterns: Patterns) -> Option<Solution> {
    Solver::new(Level::Basic).with_patterns(patterns).solve(board, Rule::Classic, false).ok()
}

#[test]
fn every_shipped_rule_is_sound() {
    assert_eq!(
        Patterns::parse(include_str!("../../../rules/well-known.toml")).unwrap().names().len(),
        7
    );
}

#[test]
fn a_rule_is_matched_in_every_rotation_and_mirror_image() {
    let patterns = one_rule("###M\n#12-\n#---").unwrap();
    let drawn = ["####", "#12X"];
    for turn in 0..8 {
        let place = |x: usize, y: usize| {
            let (x, y) =
                (if turn & 1 == 0 { x } else { 3 - x }, if turn & 2 == 0 { y } else { 1 - y });
            if turn & 4 == 0 { Position::new(x, y) } else { Position::new(y, x) }
        };
        let mut rows = if turn & 4 == 0 { vec![vec!['#'; 4]; 2] } else { vec![vec!['#'; 2]; 4] };
        for (y, row) in drawn.iter().enumerate() {
            for (x, symbol) in row.chars().enumerate() {
                rows[place(x, y).row][place(x, y).column] = symbol;
            }
        }
        let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
        let board = Board::from_rows(&rows).unwrap();
        assert_eq!(solved(&board, Patterns::default()).unwrap().certain_mines, []);
        assert_eq!(
            solved(&board, patterns.clone()).unwrap().certain_mines,
            [place(3, 0)],
            "{board}"
        );
    }
}

#[test]
fn an_unsound_rule_is_refused_with_a_layout_that_breaks_it() {
    let message = one_rule("#M#\n-1-\n---").err().unwrap().to_string();
    let expected = "line 5: the rule `mine`: it is unsound. Here its numbers hold, and the cell in brackets is \
                    safe (* is a mine):\n .  .  .  .  .\n .  . [.] *  .\n .  -  1  -  .\n .  -  -  -  .\n .  .  .  .  .";
    assert_eq!(message, expected);
}

#[test]
fn mistakes_name_their_line_and_cause() {
    let failure = |outcome: Result<Patterns>| outcome.err().unwrap().to_string();
    assert_eq!(
        failure(one_rule("S1\n#")),
        "line 5: the rule `mine`: row 2 has 1 cells, but row 1 has 2"
    );
    assert!(failure(one_rule("S9")).contains("'9' in row 1"));
    assert!(failure(one_rule("#1#")).contains("an S or an M"));
    assert!(failure(one_rule("-S-\n-2-\n---")).contains("no layout"));
    assert!(failure(one_rule("S0######")).contains("at most 7"));
    assert!(
        failure(Patterns::parse("\nformat = 2\nnew = 1")).starts_with("line 2: format 2 is newer")
    );
    assert!(
        failure(Patterns::parse("format = 1\n[[rules]]"))
            .starts_with("line 2: unknown field `rules`")
    );
    assert!(failure(Patterns::parse("format = 1")).contains("not 0"));
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// Most random rules are refused. Those that load must never prove anything false.
    #[test]
    fn what_a_loaded_rule_proves_is_true(
        drawing in "[-#S][-#][-#SM]{2}\n[-#S][1-2][1-3][-M]\n[-S]-[-#]-", board in small_boards(),
    ) {
        let patterns = one_rule(&drawing).unwrap_or_default().and(Patterns::well_known());
        if let Some(solution) = solved(&board, patterns) {
            let (layouts, with_mine) = brute_force(&board);
            let count = |cell: &Position| with_mine[board.size().index(*cell).unwrap()];
            prop_assert!(solution.safe.iter().all(|cell| count(cell) == 0));
            prop_assert!(solution.certain_mines.iter().all(|cell| count(cell) == layouts));
        }
    }

    #[test]
    fn no_drawing_and_no_text_makes_the_parser_panic(drawing in "[-#SM0-9é \n]{0,40}", text in "\\PC{0,60}") {
        for error in [one_rule(&drawing), Patterns::parse(&text)].into_iter().filter_map(Result::err) {
            prop_assert!(error.to_string().starts_with("line "), "{error}");
        }
    }
}
