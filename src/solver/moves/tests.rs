use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::board::{Rule, Setup, State};
use crate::game::{Dealer, Game};
use crate::solver::{Level, Solver};
use crate::testing::seeded;

fn planned(board: &str, style: Style, rules: ClickRules) -> String {
    let board: Board = board.parse().unwrap();
    let solution = Solver::new(Level::Fast).solve(&board, Rule::Classic, false).unwrap();
    plan(&board, &solution, style, rules).iter().join("; ")
}

#[test]
fn each_style_has_its_own_clicks() {
    let clicks = |style| planned("3x2/2\n###\n121", style, ClickRules::default());
    assert_eq!(clicks(Style::Open), "open 1,0");
    assert_eq!(clicks(Style::Flag), "flag 0,0; flag 2,0; open 1,0");
    assert_eq!(clicks(Style::Chord), "flag 0,0; flag 2,0; chord 0,1");
    assert_eq!(clicks(Style::Efficient), "open 1,0");
}

#[test]
fn the_efficient_style_flags_and_chords_where_that_saves_clicks() {
    // The mine is in the middle. One flag and one chord open four cells that are in no opening.
    let (board, classic) = ("3x3/1\n#1#\n###\n111", ClickRules::default());
    assert_eq!(planned(board, Style::Efficient, classic), "flag 1,1; chord 1,0");
    let no_chord = planned(board, Style::Efficient, ClickRules { has_chord: false, ..classic });
    assert!(no_chord.split("; ").all(|click| click.starts_with("open ")), "{no_chord}");
}

#[test]
fn a_wrong_flag_is_cleared_before_anything_else() {
    for &(_, style) in Style::NAMES {
        assert_eq!(planned("3x2/2\n#F#\n121", style, ClickRules::default()), "unmark 1,0");
    }
}

#[test]
fn a_finished_game_gets_only_the_flags_that_its_win_needs() {
    let needs_flags = ClickRules { win_needs_flags: true, ..ClickRules::default() };
    for &(_, style) in Style::NAMES {
        assert_eq!(planned("3x2/2\nF2#\n121", style, ClickRules::default()), "");
        assert_eq!(planned("3x2/2\nF2#\n121", style, needs_flags), "flag 2,0");
        assert_eq!(planned("3x2/2\n!#*\n121", style, needs_flags), "");
    }
}

#[test]
fn without_chords_the_efficient_style_opens_an_empty_cell_before_the_numbers_around_it() {
    let no_chord = ClickRules { has_chord: false, ..ClickRules::default() };
    assert_eq!(planned("4x1/1\n1###", Style::Efficient, no_chord), "open 3,0");
}

#[test]
fn a_very_large_board_gets_several_efficient_clicks_at_once() {
    let setup: Setup = "100x60/900".parse().unwrap();
    let layout = Dealer::new(1, 0).deal(setup, Rule::Classic, 0);
    let mut game = Game::on(setup, layout.clone());
    setup.size.scattered(300).filter(|&c| layout.count(c).is_some()).for_each(|c| game.open(c));
    let solution = Solver::new(Level::Fast).solve(game.seen(), Rule::Classic, false).unwrap();
    let moves = plan(game.seen(), &solution, Style::Efficient, ClickRules::default());
    assert!((2..=6).contains(&moves.iter().filter(|next| next.action != Action::Flag).count()));
    assert!(moves.iter().map(|next| next.cell).all_unique());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn among_stray_marks_every_style_ends_its_game_and_only_a_guess_loses(
        width in 1..14usize, height in 1..14usize, percent in 0..25usize, seed: u64,
        style in 0..4usize, level in 0..3usize, has_chord: bool, left_click_may_chord: bool,
        knows_total: bool, marks in prop::collection::vec(any::<usize>(), 0..12),
    ) {
        let size = crate::board::Size { width, height };
        let setup = Setup { size, mines: size.area() * percent / 100 };
        let mut game = Game::on(setup, Dealer::new(seed, 0).deal(setup, Rule::Classic, 0));
        let rules = ClickRules { has_chord, left_click_may_chord, win_needs_flags: false };
        let mut solver = Solver::new(Level::NAMES[level].1);
        game.open(0);
        for mark in marks {
            game.mark(mark % size.area(), true);
        }
        while game.state() == State::Playing {
            let mut board = game.seen().clone();
            board.set_mines(knows_total.then_some(setup.mines));
            let solution = solver.solve(&board, Rule::Classic, false).unwrap();
            for next in plan(&board, &solution, Style::NAMES[style].1, rules) {
                let cell = size.index(next.cell).unwrap();
                match next.action {
                    Action::Open | Action::Guess => game.open(cell),
                    Action::Flag | Action::Unmark => game.mark(cell, true),
                    Action::Chord => game.chord(cell),
                }
                prop_assert!(has_chord || next.action != Action::Chord);
                prop_assert!(next.action != Action::Guess || solution.safe.is_empty());
                prop_assert!(next.action == Action::Guess || game.state() != State::Lost);
            }
            prop_assert_ne!(game.seen().cells(), board.cells());
        }
    }
}
