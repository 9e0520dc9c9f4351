use proptest::prelude::*;

use super::*;
use crate::board::{Cell, Rule};
use crate::solver::tests::{brute_force, small_boards};
use crate::solver::{Level, SolveOptions, solve};
use crate::testing::seeded;

fn explained(board: &Board) -> Option<(Solution, Explanations)> {
    let mut solver = Solver::new(Level::Strong);
    let solution = solver.solve(board, Rule::Classic, false).ok()?;
    let explanations = solver.explain(board, &solution, false);
    Some((solution, explanations))
}

/// The board on which only `numbers` show their value.
fn with_only(board: &Board, numbers: &[Position], with_total: bool) -> Board {
    let mut only = board.clone();
    for cell in
        board.indices(Cell::is_open).filter(|&cell| !numbers.contains(&board.size().position(cell)))
    {
        only.set(cell, Cell::WrongFlag);
    }
    only.set_mines(board.mines().filter(|_| with_total));
    only
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_cited_numbers_force_the_move_and_none_can_be_dropped(board in small_boards()) {
        let Some((solution, all)) = explained(&board) else { return Ok(()) };
        prop_assert_eq!(all.explanations.len(), solution.safe.len() + solution.certain_mines.len());
        for Explanation { cell, is_mine, reason, numbers, .. } in all.explanations {
            let force = |numbers: &[Position]| {
                let (layouts, with_mine) = brute_force(&with_only(&board, numbers, reason == Reason::MineCount));
                with_mine[board.size().index(cell).unwrap()] == if is_mine { layouts } else { 0 }
            };
            prop_assert!(force(&numbers), "{cell}: {reason:?} {numbers:?}");
            for dropped in (0..numbers.len()).filter(|_| reason != Reason::Pattern) {
                prop_assert!(!force(&[&numbers[..dropped], &numbers[dropped + 1..]].concat()), "{cell}");
            }
            // Whatever two numbers can show is shown that way.
            prop_assert!(reason != Reason::Numbers || numbers.len() > 2, "{cell}");
        }
    }
}

fn texts(board: &str) -> Vec<String> {
    let (_, all) = explained(&board.parse().unwrap()).unwrap();
    let certain = all.explanations.iter().map(|each| format!("{}: {}", each.cell, each.text));
    certain.chain(all.guess.map(|guess| format!("{}: {}", guess.cell, guess.text))).collect()
}

#[test]
fn each_kind_of_reason_has_plain_words() {
    assert_eq!(
        texts("5x1/1\n1#1##"),
        [
            "1,0: the 1 at 0,0 needs 1 mine, and has only 1,0 left",
            "3,0: the 1 at 0,0 must have 1 mine at 1,0, and that is all that the 1 at 2,0 needs",
            "4,0: it follows from the total of 1 mine, with the 1 at 2,0",
        ]
    );
    assert!(texts("###\n121").contains(
        &"1,0: the 1 at 0,1; the 2 at 1,1 and the 1 at 2,1 leave no other way (the pattern 1-2-1)".into()
    ));
}

#[test]
fn a_guess_says_why_it_beat_the_safest_cell() {
    let rows = ["#3F#########", "#6F#########", "FFF#########", "############"].join("\n");
    let board: Board = format!("12x4/9\n{rows}").parse().unwrap();
    let mut solver = Solver::new(Level::Strong);
    let solution = solver.solve(&board, Rule::Classic, true).unwrap();
    let guess = solver.explain(&board, &solution, true).guess.unwrap();
    assert_eq!((guess.risk, guess.safest), (0.5, Some(Position::new(3, 0))));
    assert!(
        guess.text.ends_with("taken anyway. Its risk is 50.0%, against 7.7% at 3,0"),
        "{}",
        guess.text
    );
}

#[test]
fn an_impossible_board_names_the_numbers_that_clash_and_no_others() {
    let failure = |text: &str| {
        solve(&text.parse().unwrap(), &SolveOptions::default()).unwrap_err().to_string()
    };
    assert_eq!(failure("#3#"), "no layout of mines explains the 3 at 1,0");
    assert_eq!(
        failure("#####\n13211"),
        "no layout of mines explains the 1 at 0,1 and the 3 at 1,1 together"
    );
    assert_eq!(
        failure("7x1/1\n#1###1#"),
        "no layout of 1 mine explains the 1 at 1,0 and the 1 at 5,0 together"
    );
}
