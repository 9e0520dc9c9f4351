//! The learner by itself, on the pictures of fake games.

use super::endings::{FIELD, places_in, resume_on};
use crate::board::{Board, Cell, Rule, Setup};
use crate::bot::fake::{FakeGame, RandomSkin, Tiles, flood};
use crate::frame::{Colour, Frame};
use crate::game::{Dealer, Layout};
use crate::learning::{AppearanceCache, RevealedMines, Snapshot, TileLearner, Transition};

fn snapshot_of(skin: &RandomSkin, board: &Board) -> Snapshot {
    let frame = skin.draw(&mut Tiles::default(), board);
    Snapshot::new(&mut AppearanceCache::default(), &frame, &skin.grid(board.size()))
}

/// Whether the bot sees mines all over `after`, which the game has dimmed since the click on
/// `clicked`. Before that click, only the two corners on the left were open.
fn sees_mines_under_dimming(seed: u64, after: &str, clicked: usize) -> bool {
    let (skin, after) = (FakeGame::seeded(seed).skin, after.parse::<Board>().unwrap());
    let mut before = Board::covered(after.size(), None);
    for corner in [0, after.size().area() - after.size().width] {
        before.set(corner, after.at(corner));
    }
    let snapshot = |board: &Board, dimming: f32| {
        let frame = skin.draw(&mut Tiles::default(), board);
        let dimmed = frame.pixels().iter().map(|pixel| pixel.mixed(Colour(0), dimming));
        let frame = Frame::from_pixels(frame.area(), dimmed.collect());
        Snapshot::new(&mut AppearanceCache::default(), &frame, &skin.grid(board.size()))
    };
    let (before, after) = (snapshot(&before, 0.0).labelled(&before), snapshot(&after, 0.3));
    RevealedMines { before: &before, after: &after, clicked: &[clicked], proven_mines: &[] }
        .shows_mines_all_over()
}

#[test]
fn mines_that_resemble_a_digit_are_seen_on_a_dimmed_board_and_an_opening_is_not() {
    let mines = "1#######2\n####2####\n#########\n##2####2#\n#########\n1####2###";
    let opening = "1###1....\n####2....\n####1....\n####2121.\n#######21\n1########";
    for seed in 1..4 {
        assert!(sees_mines_under_dimming(seed, mines, 8), "seed {seed}");
        assert!(!sees_mines_under_dimming(seed, opening, 8), "seed {seed}");
    }
}

#[test]
fn a_loss_that_opens_the_whole_board_shows_its_mines_and_not_its_ones() {
    let (skin, setup) = (FakeGame::seeded(1).skin, "9x9/10".parse::<Setup>().unwrap());
    let mines = [2, 14, 21, 28, 29, 36, 42, 45, 57, 70];
    let (truth, before) = (Layout::new(setup.size, &mines), Board::covered(setup.size, None));
    let cells = (0..setup.size.area()).map(|cell| truth.count(cell).map_or(Cell::Mine, Cell::Open));
    let snapshot = |board: &Board| snapshot_of(&skin, board);
    let after = &snapshot(&Board::from_cells(setup.size, cells.collect(), None));
    let before = &snapshot(&before).labelled(&before);
    let revealed = RevealedMines { before, after, clicked: &[2], proven_mines: &[] };
    assert!(revealed.shows_mines_all_over());
}

#[test]
fn new_cells_with_a_strange_digit_that_was_open_before_are_no_mines() {
    let mut skin = FakeGame::seeded(1).skin;
    skin.scrawled = Some(2);
    let snapshot = |board: &Board| snapshot_of(&skin, board);
    let after = snapshot(&"1#2###2##\n#########\n###2###2#\n#########\n2########".parse().unwrap());
    let shows_mines = ["2", "1"].map(|corner| {
        let before = format!("1########\n#########\n#########\n#########\n{corner}########");
        let before: Board = before.parse().unwrap();
        let (before, clicked) = (&snapshot(&before).labelled(&before), &[2, 6, 21, 25]);
        RevealedMines { before, after: &after, clicked, proven_mines: &[] }.shows_mines_all_over()
    });
    assert_eq!(shows_mines, [false, true]);
}

#[test]
fn a_strange_drawing_in_many_places_that_no_click_has_reached_is_the_mines() {
    let mut skin = FakeGame::seeded(1).skin;
    skin.scrawled = Some(2);
    let snapshot = |board: &Board| snapshot_of(&skin, board);
    let after: Board = "1#2###2##\n#########\n###2###2#\n#########\n2########".parse().unwrap();
    let before = Board::covered(after.size(), None);
    let (before, after) = (&snapshot(&before).labelled(&before), &snapshot(&after));
    assert!(
        RevealedMines { before, after, clicked: &[0], proven_mines: &[] }.shows_mines_all_over()
    );
}

#[test]
fn the_mines_of_a_game_that_its_starting_click_has_lost_are_no_new_game() {
    for seed in 1..9 {
        let (skin, setup) = (FakeGame::seeded(seed).skin, Setup::INTERMEDIATE);
        let truth = Dealer::new(seed, 0).deal(setup, Rule::Modern, 0);
        let [fresh, mut played, mut lost] = [(); 3].map(|()| Board::covered(setup.size, None));
        for cell in 0..setup.size.area() {
            match truth.count(cell) {
                Some(_) => flood(&mut played, &truth, cell),
                None => lost.set(cell, Cell::Mine),
            }
        }
        let mut learner = TileLearner::default();
        let [fresh, played, lost] = [fresh, played, lost].map(|board| {
            learner.snapshot(&skin.draw(&mut Tiles::default(), &board), &skin.grid(setup.size))
        });
        learner.observe_first(fresh, None).unwrap();
        learner.observe_first(played, None).unwrap();
        learner.end_game();
        let opened: Vec<usize> = (0..setup.size.area()).collect();
        let naming = learner.observe_new_game(lost, &opened, None);
        assert_eq!(naming.ok().map(|naming| naming.board), None, "seed {seed}");
    }
}

#[test]
fn a_hit_that_resembles_a_digit_is_told_by_the_ground_that_the_mines_have_too() {
    let mut game = FakeGame::seeded(1);
    resume_on(&mut game, FIELD, 'a', &[]);
    let (grid, mines, hit) = (game.grid(), places_in(FIELD, &['*']), places_in(FIELD, &['a']));
    let mut cache = AppearanceCache::default();
    let before = Snapshot::new(&mut cache, &game.shown, &grid).labelled(&game.board);
    let mut lost = game.shown.clone();
    for &mine in mines.iter().chain(&hit) {
        lost.fill(grid.cell(mine).grown(-1), Colour(0x00FF_0000));
    }
    crate::testing::write_in(&mut lost, grid.cell(hit[0]), "8", Colour(0x00FF_FFFF));
    let after = Snapshot::new(&mut cache, &lost, &grid);
    assert!(after.looks[hit[0]].resembles_digit());
    let revealed =
        RevealedMines { before: &before, after: &after, clicked: &hit, proven_mines: &mines };
    assert_eq!(revealed.hit(true), Some(hit[0]));
}

#[test]
fn plain_mines_in_all_covered_cells_are_not_learned_as_covered() {
    let mut game = FakeGame::seeded(1);
    resume_on(&mut game, FIELD, 'a', &[]);
    let (grid, mines, mut learner) =
        (game.grid(), places_in(FIELD, &['*', 'a']), TileLearner::default());
    let before = learner.snapshot(&game.shown, &grid).labelled(&game.board);
    for &mine in &mines {
        game.shown.fill(grid.cell(mine).grown(-1), Colour(0x00FF_0000));
    }
    let (after, clicked) = (&learner.snapshot(&game.shown, &grid), &places_in(FIELD, &['a']));
    learner
        .observe_loss(&RevealedMines { before: &before, after, clicked, proven_mines: &[] }, None);
    assert!(learner.samples().iter().all(|sample| sample.cell != Cell::Covered));
}

#[test]
fn a_board_that_was_believed_while_it_was_erased_is_not_dimmed_once_it_is_painted() {
    let mut game = FakeGame::seeded(1);
    game.resize("9x9/10".parse().unwrap());
    let (grid, fresh, mut learner) = (game.grid(), game.board.clone(), TileLearner::default());
    let first = learner.snapshot(&game.shown, &grid);
    learner.observe_first(first, None).unwrap();
    let erased = Frame::filled(game.shown.area(), Colour(0x0040_1040));
    let before = &learner.snapshot(&erased, &grid).labelled(&fresh);
    resume_on(&mut game, FIELD, 'a', &[]);
    let after = learner.snapshot(&game.shown, &grid);
    let naming = learner.observe(Transition { before, actions: None, after }, None).unwrap();
    assert_eq!(naming.board.count(Cell::is_closed), game.board.count(Cell::is_closed));
}

#[test]
fn a_flag_that_follows_what_was_taken_for_one_is_no_question_mark() {
    let mut game = FakeGame::seeded(1);
    resume_on(&mut game, FIELD, 'a', &[]);
    let (grid, mut learner, mine) = (game.grid(), TileLearner::default(), 2);
    let mut flagged = game.board.clone();
    flagged.set(mine, Cell::Flag);
    let before = &learner.snapshot(&game.shown, &grid).labelled(&flagged);
    let after = learner.snapshot(&game.skin.draw(&mut Tiles::default(), &flagged), &grid);
    let mut actions = vec![None; grid.size().area()];
    actions[mine] = Some(crate::solver::Action::Unmark);
    let naming = learner.observe(Transition { before, actions: Some(&actions), after }, None);
    assert_eq!(naming.unwrap().board.at(mine), Cell::Flag);
}
