use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::board::{Rule, Size};
use crate::game::{Dealer, Game};
use crate::testing::seeded;

/// Plays `moves` on the built-in game's rules.
fn played(
    setup: Setup,
    layout: Layout,
    moves: impl IntoIterator<Item = (Action, usize)>,
) -> PlayedGame {
    let (mut game, mut turns) = (Game::on(setup, layout), Vec::new());
    for (action, cell) in moves {
        if game.state() != State::Playing {
            break;
        }
        turns.push(Turn { before: game.seen().clone(), action, cell: setup.size.position(cell) });
        match action {
            Action::Open | Action::Guess => game.open(cell),
            Action::Flag | Action::Unmark => game.mark(cell, false),
            Action::Chord => game.chord(cell),
        }
    }
    PlayedGame::watched(turns, game.seen().clone(), game.state())
}

/// Reviews `moves` on a board that is 5 cells wide and 2 high.
fn reviewed(mines: &[usize], moves: &[(Action, usize)]) -> Review {
    let setup = Setup { size: Size { width: 5, height: 2 }, mines: mines.len() };
    review(&played(setup, Layout::new(setup.size, mines), moves.iter().copied())).unwrap()
}

/// Every set of mines that explains `board`, found without the solver.
fn all_layouts(board: &Board) -> Vec<Vec<usize>> {
    let explains = |mines: &Vec<usize>| {
        board.indices(Cell::is_open).all(|number| {
            let around = board.size().neighbours(number).filter(|cell| mines.contains(cell));
            board.at(number) == Cell::Open(around.count() as u8)
        })
    };
    board
        .indices(|cell| !cell.is_open())
        .combinations(board.mines().unwrap())
        .filter(explains)
        .collect()
}

/// The verdict and the risk of a left click or a chord, by counting layouts.
fn by_brute_force(turn: &Turn) -> (Verdict, f64) {
    let (board, cell) = (&turn.before, turn.before.size().index(turn.cell).unwrap());
    let around = board.size().neighbours(cell);
    let flags = around.clone().filter(|&cell| board.at(cell) == Cell::Flag).count();
    let mut opened = match turn.action {
        Action::Chord if board.at(cell) == Cell::Open(flags as u8) => around.collect(),
        Action::Chord => Vec::new(),
        _ => vec![cell],
    };
    opened.retain(|&cell| board.at(cell) == Cell::Covered);
    let layouts = all_layouts(board);
    let fatal =
        layouts.iter().filter(|mines| opened.iter().any(|cell| mines.contains(cell))).count();
    let is_safe = |cell: usize| layouts.iter().all(|mines| !mines.contains(&cell));
    let verdict = match fatal {
        _ if opened.is_empty() => Verdict::Wasted,
        0 => Verdict::Safe,
        _ if fatal == layouts.len() => Verdict::KnownMine,
        _ if board.indices(|cell| !cell.is_open()).any(is_safe) => Verdict::NeedlessGuess,
        _ => Verdict::ForcedGuess,
    };
    (verdict, fatal as f64 / layouts.len() as f64)
}

#[test]
fn verdicts_and_risks_equal_those_of_counting_every_layout() {
    let mut seen = Vec::new();
    for seed in 0..1200 {
        let mut dealer = Dealer::new(seed, 0);
        let size = Size { width: 3 + dealer.below(3), height: 3 + dealer.below(2) };
        let (setup, first) =
            (Setup { size, mines: 2 + dealer.below(3) }, dealer.below(size.area()));
        let layout = dealer.deal(setup, Rule::Classic, first);
        let actions = [Action::Open, Action::Flag, Action::Chord, Action::Chord];
        let moves = (0..40).map(|_| (actions[dealer.below(4)], dealer.below(size.area())));
        let game = played(setup, layout, [(Action::Open, first)].into_iter().chain(moves));
        let judged = review(&game).unwrap();
        let mut luck = 0.0;
        for (turn, made) in game
            .turns
            .iter()
            .zip(&judged.moves)
            .skip(1)
            .filter(|(turn, _)| turn.action != Action::Flag)
        {
            let (verdict, risk) = by_brute_force(turn);
            assert!(
                made.verdict == verdict && (made.risk - risk).abs() < 1e-9,
                "{made:?}\n{}",
                turn.before
            );
            if matches!(verdict, Verdict::NeedlessGuess) {
                let better = size.index(made.better.unwrap()).unwrap();
                assert!(all_layouts(&turn.before).iter().all(|mines| !mines.contains(&better)));
            }
            luck -= if made.fatal { 0.0 } else { (1.0 - risk).log10() };
            seen.push((turn.action, verdict));
        }
        assert!((judged.luck - luck).abs() < 1e-9);
    }
    // Each of the five verdicts was met, for left clicks and for chords.
    assert_eq!(seen.iter().map(|pair| format!("{pair:?}")).unique().count(), 10);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_lost_board_alone_gets_the_verdict_of_its_last_left_click(seed: u64, cells in prop::collection::vec(0..20_usize, 20)) {
        let setup = Setup { size: Size { width: 5, height: 4 }, mines: 4 };
        let layout = Dealer::new(seed, 0).deal(setup, Rule::Classic, cells[0]);
        let game = played(setup, layout, cells.into_iter().map(|cell| (Action::Open, cell)));
        let mut end = game.end.clone();
        end.set_mines(None);
        let expected = (game.result == State::Lost).then(|| by_brute_force(game.turns.last().unwrap()).0);
        prop_assert_eq!(fatal_click(&end).unwrap().and_then(|click| click.verdict), expected);
    }
}

#[test]
fn a_forced_coin_flip_is_no_mistake_and_counts_as_luck_when_it_is_survived() {
    let won = reviewed(&[4], &[(Action::Open, 0), (Action::Open, 9)]);
    assert_eq!(
        (won.result, won.moves[1].verdict, won.moves[1].risk),
        ("won", Verdict::ForcedGuess, 0.5)
    );
    assert_eq!((won.three_bv, won.efficiency, won.efficient_clicks), (Some(2), Some(1.0), Some(2)));
    assert!((won.survival() - 0.5).abs() < 1e-9);
    let lost = reviewed(&[4], &[(Action::Open, 0), (Action::Open, 4)]);
    assert_eq!(
        (lost.moves[1].verdict, lost.moves[1].fatal, lost.luck),
        (Verdict::ForcedGuess, true, 0.0)
    );
    assert_eq!((lost.three_bv, lost.efficiency), (Some(2), None));
}

#[test]
fn a_mistake_names_what_was_safe_and_why() {
    let needless = &reviewed(&[3], &[(Action::Open, 0), (Action::Open, 8)]).moves[1];
    assert_eq!(
        (needless.verdict, needless.better),
        (Verdict::NeedlessGuess, Some(Position::new(4, 0)))
    );
    assert!(needless.text.contains("4,0 is safe: it follows from the total"), "{}", needless.text);
    let blunder = &reviewed(&[3, 8], &[(Action::Open, 0), (Action::Open, 3)]).moves[1];
    assert_eq!((blunder.verdict, blunder.risk), (Verdict::KnownMine, 1.0));
    assert!(
        blunder.text.starts_with("3,0 is a mine: the 2 at 2,0 needs 2 mines"),
        "{}",
        blunder.text
    );
}

#[test]
fn a_mark_is_wasted_unless_it_stays_on_a_possible_mine() {
    let moves = [
        (Action::Open, 0),
        (Action::Flag, 8),
        (Action::Unmark, 8),
        (Action::Flag, 4),
        (Action::Flag, 0),
        (Action::Flag, 3),
    ];
    let judged = reviewed(&[3], &moves);
    let wasted = judged.moves.iter().map(|made| made.verdict == Verdict::Wasted).collect_vec();
    assert_eq!(wasted, [false, true, true, true, true, false]);
    assert_eq!(
        (judged.result, judged.clicks, judged.wasted_clicks, judged.three_bv),
        ("unfinished", 6, 4, None)
    );
}

#[test]
fn a_lost_board_says_what_it_cannot_tell() {
    let text = |board: &str| fatal_click(&board.parse().unwrap()).unwrap().unwrap().text;
    assert!(text("2*\n2*").contains("does not show which mine was hit"));
    assert!(text("1!#\n1##").contains("The total of mines is unknown"));
    assert!(text("2x2/1\n1!\n1X").contains("A chord on 0,0"));
}
