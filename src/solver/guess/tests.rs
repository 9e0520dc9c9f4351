use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;

use super::network::Network;
use crate::board::{Board, Cell, Position, Rule, Setup, Size};
use crate::game::{Dealer, Layout};
use crate::solver::tests::showing;
use crate::solver::{Level, Player, Solver, Step};
use crate::testing::seeded;

/// The layouts that are still possible after `cell` is opened, by the number that it shows.
fn outcomes(layouts: &[Layout], cell: usize) -> impl Iterator<Item = Vec<Layout>> {
    let mut by_number = BTreeMap::<u8, Vec<Layout>>::new();
    for layout in layouts {
        if let Some(number) = layout.count(cell) {
            by_number.entry(number).or_default().push(layout.clone());
        }
    }
    by_number.into_values()
}

/// The most layouts that any order of clicks wins, with no cleverness at all.
fn most_wins(layouts: &[Layout], area: usize) -> usize {
    let narrows = |&cell: &usize| !layouts.iter().map(|layout| layout.count(cell)).all_equal();
    (0..area).filter(narrows).map(|cell| wins_after(layouts, area, cell)).max().unwrap_or(1)
}

fn wins_after(layouts: &[Layout], area: usize, cell: usize) -> usize {
    outcomes(layouts, cell).map(|layouts| most_wins(&layouts, area)).sum()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_endgame_move_wins_as_many_layouts_as_any(
        width in 2..=6usize, height in 2..=4usize, [a, b, c, d]: [u32; 4],
    ) {
        let size = Size { width, height };
        let board = showing(size, |i| (a & (b | d)) >> i & 1 == 1, |i| (c | d) >> i & 1 == 1);
        let closed = board.indices(Cell::is_closed).collect_vec();
        let fits = |layout: &Layout| {
            board.indices(Cell::is_open).all(|cell| layout.count(cell).map(Cell::Open) == Some(board.at(cell)))
        };
        let layouts = closed.iter().copied().combinations(board.mines().unwrap());
        let layouts = layouts.map(|mines| Layout::new(size, &mines)).filter(fits).collect_vec();
        if (2..=14).contains(&layouts.len()) && closed.len() < size.area() {
            let best = Solver::new(Level::Fast).solve(&board, Rule::Classic, false).unwrap().best;
            let wins = wins_after(&layouts, size.area(), size.index(best.unwrap()).unwrap());
            prop_assert_eq!(wins, most_wins(&layouts, size.area()), "{}", board);
        }
    }
}

/// `corner` at the top left of an otherwise covered expert board. Its flags are trusted.
fn best_on_expert(corner: &[&str]) -> (usize, usize) {
    let rows = (0..16).map(|row| format!("{:#<30}", corner.get(row).unwrap_or(&"")));
    let board = format!("30x16/99\n{}", rows.format("\n")).parse().unwrap();
    let solution = Solver::new(Level::Strong).solve(&board, Rule::Classic, true).unwrap();
    assert_eq!(solution.safe, []);
    solution.best.map(|best| (best.column, best.row)).unwrap()
}

#[test]
fn a_pair_that_nothing_can_resolve_is_guessed_before_far_safer_cells() {
    assert!(matches!(best_on_expert(&["#3F", "#6F", "FFF"]), (0, 0 | 1)));
}

#[test]
fn so_is_a_box_of_two_mines() {
    assert!(matches!(best_on_expert(&["F3##3F", "F5##5F", "FF55FF", "#FFFF#"]), (2 | 3, 0 | 1)));
}

#[test]
fn a_pair_that_a_safe_cell_can_still_resolve_is_left_for_later() {
    // The two cells below the 3 can be told apart from further down.
    assert!(!matches!(best_on_expert(&["FFF", "36F", "##F"]), (0 | 1, 2)));
}

#[test]
fn a_player_that_keeps_its_proofs_guesses_as_one_that_starts_afresh() {
    let (setup, mut solver, mut guesses) = (Setup::EXPERT, Solver::new(Level::Strong), 0);
    for game in 0..60 {
        let layout = Dealer::new(9, game).deal(setup, Rule::Classic, 0);
        let mut player = Player::new(&mut solver, setup);
        let (mut board, mut cell) = (Board::covered(setup.size, Some(setup.mines)), 0);
        while let Some(number) = layout.count(cell) {
            player.see(cell, number);
            board.set(cell, Cell::Open(number));
            cell = match player.next().unwrap() {
                Step::Safe(safe) => safe,
                Step::Guess(guess) => {
                    let afresh = Solver::new(Level::Strong).solve(&board, Rule::Classic, false);
                    assert_eq!(afresh.unwrap().best, Some(setup.size.position(guess.cell)));
                    guesses += 1;
                    guess.cell
                }
                Step::Finished => break,
            };
        }
    }
    assert!(guesses > 100);
}

#[test]
fn the_file_has_a_number_for_every_weight() {
    let text = include_str!("weights.txt").lines().skip(1).flat_map(str::split_whitespace);
    let in_file: Vec<f32> = text.map(|number| number.parse().unwrap()).collect();
    assert_eq!(in_file, { *Network::shipped() }.weights_mut().map(|weight| *weight).collect_vec());
}

#[test]
fn every_line_of_the_book_is_a_guess_that_is_played() {
    let position = |text: &str| {
        let (column, row) = text.split_once(',').unwrap();
        Position::new(column.parse().unwrap(), row.parse().unwrap())
    };
    let lines = include_str!("book.txt").lines().skip(1).collect_vec();
    assert!(lines.len() > 50);
    for line in lines {
        let (name, cell) = line.split_once(" -> ").unwrap();
        let mut words = name.split(' ');
        let setup: Setup = words.next().unwrap().parse().unwrap();
        let mut board = Board::covered(setup.size, Some(setup.mines));
        for (place, number) in words.map(|word| word.split_once('=').unwrap()) {
            board.set(
                setup.size.index(position(place)).unwrap(),
                Cell::Open(number.parse().unwrap()),
            );
        }
        let solution = Solver::new(Level::Fast).solve(&board, Rule::Classic, false).unwrap();
        assert_eq!((solution.safe, solution.best), (vec![], Some(position(cell))), "{line}");
    }
}
