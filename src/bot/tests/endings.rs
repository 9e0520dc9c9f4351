//! Ends of games that are easily mistaken.

use super::quirks::{WORDS, desktop, f2};
use super::{Log, games, profile_of};
use crate::board::{Board, Cell, Setup, State};
use crate::bot::Outcome;
use crate::bot::fake::{Ending, FakeDesktop, FakeGame, Quirk, RandomSkin, Restart, flood};
use crate::game::Layout;
use crate::input::{Button, KeyStroke};

/// One of `a` and `b` is a mine, and the other a 5 that no number can tell from it.
pub(super) const FIELD: [&str; 9] = [
    "..*ab*...",
    "..****...",
    ".........",
    ".........",
    ".*....*..",
    ".........",
    "...*...*.",
    ".*.......",
    ".....*...",
];

/// Five mines, which the numbers prove one by one.
const SPARSE_FIELD: [&str; 9] = [
    ".........",
    "..*...*..",
    ".........",
    ".........",
    ".*....*..",
    ".........",
    ".........",
    "....*....",
    ".........",
];

pub(super) fn places_in(field: [&str; 9], signs: &[char]) -> Vec<usize> {
    field.concat().match_indices(signs).map(|(cell, _)| cell).collect()
}

/// Makes `game` one on `field` in which only `a`, `b` and the cells of `covered` are left to open.
pub(super) fn resume_on(game: &mut FakeGame, field: [&str; 9], mine: char, covered: &[usize]) {
    let mines = places_in(field, &['*', mine]);
    let setup = Setup { mines: mines.len(), .."9x9/10".parse().unwrap() };
    (game.behaviour.setup, game.behaviour.win_needs_flags) = (setup, false);
    let (truth, mut board) = (Layout::new(setup.size, &mines), Board::covered(setup.size, None));
    for cell in places_in(field, &['.']) {
        flood(&mut board, &truth, cell);
    }
    for &cell in covered {
        board.set(cell, Cell::Covered);
    }
    game.resume(truth, board);
}

/// Plays the last guess on a skin whose 5 is no digit to look at. Returns how the game ended, what
/// the bot said of it, and whether it took the guessed cell for a mine that was hit.
fn last_guess(
    mut game: FakeGame,
    field: [&str; 9],
    mine: char,
    win_shows_flags: bool,
) -> (State, Outcome, bool) {
    let pair = places_in(field, &['a', 'b']);
    game.skin.scrawled = Some(5);
    game.behaviour.ending =
        if win_shows_flags { Ending::Dialog(KeyStroke::named("Escape")) } else { Ending::Nothing };
    resume_on(&mut game, field, mine, &[]);

    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
    let calibration = log.calibration();
    let mut hits = calibration.samples.iter().filter(|sample| sample.cell.shows_loss());
    let is_hit = hits.any(|hit| {
        pair.iter()
            .any(|&cell| calibration.grid.cell(cell).contains(hit.look.pixels.area().centre()))
    });
    (log.desktop.game.borrow().results[0], log.reports[0].outcome, is_hit)
}

#[test]
fn a_last_guess_that_turns_plain_red_has_lost_although_the_board_darkens_or_the_game_goes_on() {
    for quirk in [Quirk::DarkLoss, Quirk::GoesOnAfterLoss] {
        let outcomes = ['a', 'b'].map(|mine| {
            let mut game = FakeGame::seeded(1);
            (game.behaviour.ending, game.behaviour.quirks) =
                (Ending::Nothing, vec![quirk, Quirk::OneMine, Quirk::RedMines]);
            resume_on(&mut game, FIELD, mine, &[36]);
            let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
            assert_eq!(log.check(), Ok(()), "{quirk:?}");
            log.reports[0].outcome
        });
        assert!(outcomes.contains(&Outcome::Lost));
    }
}

#[test]
fn a_game_whose_title_tells_of_its_win_gets_no_further_click() {
    let mut game = FakeGame::seeded(1);
    (game.behaviour.ending, game.behaviour.quirks) = (Ending::Nothing, vec![Quirk::WinInTitle]);
    // Without the pair, no guess is left.
    resume_on(
        &mut game,
        FIELD.map(|row| if row.contains('a') { "..**.*..." } else { row }),
        'a',
        &[36],
    );
    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
    log.check().unwrap();
    assert_eq!((log.reports[0].outcome, log.desktop.game.borrow().restarts), (Outcome::Won, 0));
}

/// What the bot says of two games whose last guess an overlay hides, with these words for a loss and
/// on its button. One of them is won and the other lost, in both orders.
fn hidden_last_guesses(
    [loss, button]: [&'static str; 2],
    win_needs_flags: bool,
) -> [Vec<Outcome>; 2] {
    [['a', 'b'], ['b', 'a']].map(|[first, second]| {
        let mut game = FakeGame::seeded(1);
        game.behaviour.ending = Ending::Overlay(["Uzvara!", loss, button]);
        game.behaviour.quirks = vec![Quirk::OpaqueOverlay];
        resume_on(&mut game, FIELD, first, &[36]);
        game.behaviour.win_needs_flags = win_needs_flags;
        game.next_truth = Some(Layout::new(game.board.size(), &places_in(FIELD, &['*', second])));
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(2));
        log.reports.iter().map(|report| report.outcome).collect()
    })
}

#[test]
fn a_last_guess_under_unknown_words_has_won_if_a_loss_has_been_announced_before() {
    for button in ["Restart", "Play again"] {
        let outcomes = hidden_last_guesses(["You lose", button], false);
        for expected in [[Outcome::Lost, Outcome::Won], [Outcome::Stuck, Outcome::Lost]] {
            assert!(outcomes.contains(&expected.into()), "{button}: {outcomes:?}");
        }
    }
}

#[test]
fn a_last_guess_under_unknown_words_has_lost_if_a_win_has_waited_for_flags_before() {
    let outcomes = hidden_last_guesses(["Zaudejums", "Restart"], true);
    for expected in [[Outcome::Won, Outcome::Lost], [Outcome::Stuck, Outcome::Won]] {
        assert!(outcomes.contains(&expected.into()), "{outcomes:?}");
    }
}

#[test]
fn a_last_cell_that_is_safe_by_the_total_of_an_earlier_win_has_won_unless_the_game_says_over() {
    // Three mines wall the last cell in, so that only the total shows it to be safe.
    let outcomes = [&[24, 56, 70, 71, 79][..], &[24, 56, 70, 71, 79, 80]].map(|mines| {
        let mut game = FakeGame::seeded(1);
        game.behaviour.ending = Ending::Overlay(["Uzvara!", "Game over", "Restart"]);
        game.behaviour.quirks = vec![Quirk::OpaqueOverlay];
        resume_on(&mut game, SPARSE_FIELD, '*', &[36]);
        game.next_truth = Some(Layout::new(game.board.size(), mines));
        Log::new(&FakeDesktop::new(game)).play(None, &games(2)).reports[1].outcome
    });
    assert_eq!(outcomes, [Outcome::Won, Outcome::Stuck]);
}

#[test]
fn a_last_guess_that_the_game_ignores_is_no_win() {
    let outcomes = ['a', 'b'].map(|mine| {
        let mut game = FakeGame::seeded(1);
        (game.behaviour.ending, game.behaviour.quirks) =
            (Ending::Nothing, vec![Quirk::IgnoresMines]);
        // One safe cell is left, whose click shows the bot that the game is running.
        resume_on(&mut game, FIELD, mine, &[36]);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        (log.desktop.game.borrow().state, log.reports[0].outcome)
    });
    for expected in [(State::Won, Outcome::Won), (State::Playing, Outcome::Stuck)] {
        assert!(outcomes.contains(&expected), "{outcomes:?}");
    }
}

#[test]
fn a_guess_that_only_moves_a_cursor_is_no_loss() {
    let mut game = FakeGame::seeded(1);
    (game.behaviour.ending, game.behaviour.quirks) =
        (Ending::Nothing, vec![Quirk::IgnoresMines, Quirk::Cursor]);
    game.behaviour.setup = "9x9/10".parse().unwrap();
    let size = game.behaviour.setup.size;
    // Nearly every cell away from the first click is a mine, so the game ignores the next guess.
    let mines: Vec<usize> = (2..size.area()).filter(|cell| ![9, 10, 80].contains(cell)).collect();
    game.resume(Layout::new(size, &mines), Board::covered(size, None));
    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
    assert_eq!(
        (log.desktop.game.borrow().state, log.reports[0].outcome),
        (State::Playing, Outcome::Stuck)
    );
}

#[test]
fn a_win_on_a_strange_digit_is_not_learned_as_a_loss() {
    for win_shows_flags in [true, false] {
        let mut ends =
            ['a', 'b'].map(|mine| last_guess(FakeGame::seeded(1), FIELD, mine, win_shows_flags));
        ends.sort_by_key(|end| end.0 == State::Lost);
        // Without flags the one new look leaves the result in doubt.
        let said = if win_shows_flags { Outcome::Won } else { Outcome::Stuck };
        assert_eq!(ends, [(State::Won, said, false), (State::Lost, Outcome::Lost, true)]);
    }
}

#[test]
fn a_last_guess_on_a_strange_digit_that_is_open_elsewhere_is_a_plain_win() {
    let game = || FakeGame::restyled(1, RandomSkin::on_bare_page);
    // The bot opens `c`, which is a 5 too, before it has to guess.
    let mut field = FIELD;
    field[6..].copy_from_slice(&["***....*.", "*c*......", ".....*..."]);
    let mut ends = ['a', 'b'].map(|mine| last_guess(game(), field, mine, false));
    ends.sort_by_key(|end| end.0 == State::Lost);
    assert_eq!(ends, [(State::Won, Outcome::Won, false), (State::Lost, Outcome::Lost, true)]);
}

#[test]
fn a_small_opening_in_a_corner_is_not_taken_for_a_few_covered_cells() {
    let mut game = FakeGame::seeded(1);
    game.behaviour.setup = "12x12/6".parse().unwrap();
    let size = game.behaviour.setup.size;
    // With the names of the two blank tiles swapped, a mine at 1,1 would explain the same numbers.
    let truth = Layout::new(size, &[15, 36, 77, 90, 100, 130]);
    let mut board = Board::covered(size, None);
    flood(&mut board, &truth, 0);
    game.resume(truth, board);
    Log::new(&FakeDesktop::new(game)).play(None, &games(1)).check().unwrap();
}

#[test]
fn the_empty_cell_of_an_opening_with_three_numbers_is_not_taken_for_a_covered_one() {
    let mut game = FakeGame::seeded(1);
    game.behaviour.setup = "12x12/10".parse().unwrap();
    let size = game.behaviour.setup.size;
    let truth = Layout::new(size, &[2, 24, 41, 56, 77, 90, 100, 111, 130, 139]);
    let mut board = Board::covered(size, None);
    flood(&mut board, &truth, 0);
    game.resume(truth, board);
    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
    log.check().unwrap();
    let first_cell = log.calibration().grid.cell(0);
    let covered = log.calibration().samples.iter().filter(|sample| sample.cell == Cell::Covered);
    let mut places = covered.map(|sample| sample.look.pixels.area().centre());
    assert!(!places.any(|place| first_cell.contains(place)));
}

#[test]
fn a_first_click_that_opens_an_empty_corner_shows_a_game_before_its_numbers_are_named() {
    let mut game = FakeGame::seeded(1);
    (game.behaviour.setup, game.skin.scrawled) = ("9x9/10".parse().unwrap(), Some(2));
    let size = game.behaviour.setup.size;
    let truth = Layout::new(size, &[2, 11, 18, 19, 41, 47, 56, 61, 70, 77]);
    game.resume(truth, Board::covered(size, None));
    assert_eq!(Log::new(&FakeDesktop::new(game)).play(None, &games(1)).check(), Ok(()));
}

#[test]
fn an_early_loss_with_no_way_to_a_new_game_is_named_as_the_cause() {
    let mut game = FakeGame::seeded(1);
    (game.behaviour.setup, game.behaviour.restart) =
        ("9x9/10".parse().unwrap(), Restart::Key(KeyStroke::named("Alt+G")));
    let size = game.behaviour.setup.size;
    let mines: Vec<usize> = (0..10).map(|nth| nth * 8).collect();
    game.resume(Layout::new(size, &mines), Board::covered(size, None));
    let failure = Log::new(&FakeDesktop::new(game)).probe(&games(1)).failure();
    assert!(failure.contains("no new one could be started"), "{failure}");
}

#[test]
fn a_win_with_the_first_click_is_believed_under_its_message() {
    let mut game = FakeGame::seeded(1);
    let behaviour = &mut game.behaviour;
    (behaviour.restart, behaviour.ending) = (Restart::Button("Restart"), Ending::Question);
    (behaviour.setup, behaviour.win_needs_flags) = ("12x12/22".parse().unwrap(), false);
    let desktop = FakeDesktop::new(game);
    let first = Log::new(&desktop).play(None, &games(2));
    let profile = profile_of(first.calibration());
    {
        let game = &mut *desktop.game.borrow_mut();
        game.behaviour.setup.mines = 2;
        game.start_anew(Some(Layout::new(game.board.size(), &[11, 143])));
    }
    let log = Log::new(&desktop).play(Some(&profile), &games(1));
    assert_eq!((log.check(), log.reports[0].clicks), (Ok(()), 1));
}

#[test]
fn a_flag_that_sets_a_mine_off_is_reported_as_a_loss_and_no_other_is_tried() {
    for (ending, quirk) in [
        (Ending::Overlay(["You win!", "RIP", "Close"]), Quirk::OneMine),
        (Ending::Nothing, Quirk::Unprotected),
    ] {
        let mut game = FakeGame::seeded(1);
        (game.behaviour.ending, game.behaviour.quirks) =
            (ending, vec![Quirk::RightClickOpens, quirk]);
        let mut field = FIELD;
        field[0] = ".........";
        resume_on(&mut game, field, 'a', &[36]);
        game.behaviour.win_needs_flags = true;
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!(log.desktop.game.borrow().results, [State::Lost]);
        assert_eq!((log.reports[0].outcome, log.reports[0].lost_on_guess), (Outcome::Lost, false));
        assert_eq!(log.calibration().behaviour.marks, Some(false));
    }
}

#[test]
fn a_plain_red_hit_is_told_by_a_proven_mine_although_all_mines_lie_together() {
    const FIELD: [&str; 9] = {
        let mut rows = ["........."; 9];
        (rows[0], rows[1]) = ("..*ab*...", "..****...");
        rows
    };
    let results = ['a', 'b'].map(|mine| {
        let mut game = FakeGame::seeded(1);
        (game.behaviour.ending, game.behaviour.quirks) = (Ending::Nothing, vec![Quirk::RedMines]);
        resume_on(&mut game, FIELD, mine, &[18]);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!(log.check(), Ok(()), "the mine is {mine}");
        log.reports[0].outcome
    });
    assert!(results.contains(&Outcome::Lost));
}

#[test]
fn a_lost_board_with_plain_red_mines_is_no_fresh_one() {
    for opened in [&[][..], &[0]] {
        let mut game = FakeGame::seeded(1);
        (game.behaviour.restart, game.behaviour.ending, game.behaviour.quirks) =
            (Restart::Button("New game"), Ending::Nothing, vec![Quirk::RedMines]);
        game.behaviour.setup = "9x9/7".parse().unwrap();
        let (size, mines) = (game.behaviour.setup.size, [4, 20, 28, 43, 58, 72, 80]);
        let (truth, mut board) = (Layout::new(size, &mines), Board::covered(size, None));
        for &cell in opened {
            flood(&mut board, &truth, cell);
        }
        game.resume(truth, board);
        game.click_by_hand(80, crate::input::Button::Left);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(2));
        assert_eq!((log.check(), log.reports.len()), (Ok(()), 2));
    }
}

#[test]
fn a_board_whose_mines_look_covered_is_started_anew_after_a_lost_first_click() {
    for (is_lost_before, restart) in itertools::iproduct!([false, true], [f2(), Restart::Menu]) {
        let mut game = FakeGame::seeded(1);
        (game.behaviour.restart, game.behaviour.ending) = (restart, Ending::Nothing);
        game.behaviour.quirks = vec![Quirk::FaintMines, Quirk::DrawnMenu, Quirk::HighMenu];
        game.behaviour.setup = "9x9/7".parse().unwrap();
        let size = game.behaviour.setup.size;
        game.resume(Layout::new(size, &[0, 20, 24, 43, 58, 72, 80]), Board::covered(size, None));
        if is_lost_before {
            game.click_by_hand(80, crate::input::Button::Left);
        }
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(2));
        assert_eq!((log.check(), log.reports.len()), (Ok(()), 2), "{is_lost_before}");
    }
}

#[test]
fn a_win_that_comes_far_too_early_is_believed_once_its_message_has_stayed() {
    let ending = Ending::Overlay(["You win!", "You lose", "Play again"]);
    let desktop = desktop(2, &f2(), &ending, &[Quirk::WinsAtHalf]);
    assert_eq!(Log::new(&desktop).play(None, &games(3)).check(), Ok(()));
    assert!(desktop.game.borrow().results.contains(&State::Won));
}

#[test]
fn such_a_win_is_believed_too_if_closing_its_message_starts_the_next_game() {
    let quirks = [Quirk::WinsAtHalf, Quirk::ClosingRestarts];
    let desktop = desktop(2, &f2(), &Ending::Overlay(WORDS), &quirks);
    desktop.game.borrow_mut().resize("14x14/32".parse().unwrap());
    assert_eq!(Log::new(&desktop).play(None, &games(3)).check(), Ok(()));
    assert!(desktop.game.borrow().results.contains(&State::Won));
}

#[test]
fn such_a_win_is_believed_beside_the_board_too_once_the_game_takes_no_clicks() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::WinsAtHalf, Quirk::WinInTitle]);
    desktop.game.borrow_mut().resize("14x14/32".parse().unwrap());
    assert_eq!(Log::new(&desktop).play(None, &games(4)).check(), Ok(()));
    assert!(desktop.game.borrow().results.contains(&State::Won));
}

#[test]
fn a_game_whose_cells_still_change_after_an_early_win_is_judged_by_its_words() {
    let quirks = [Quirk::WinsEarly, Quirk::WinInTitle, Quirk::MarksAfterEnd];
    let results = (1..5).map(|seed| {
        let log = Log::new(&desktop(seed, &f2(), &Ending::Nothing, &quirks)).play(None, &games(1));
        log.check()
    });
    assert_eq!(results.collect::<Vec<_>>(), vec![Ok(()); 4]);
}

#[test]
fn marks_that_do_not_come_off_the_last_safe_cells_are_no_sign_of_an_early_win() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::FlagsStay]);
    {
        let mut game = desktop.game.borrow_mut();
        game.behaviour.win_needs_flags = false;
        game.click_by_hand(0, Button::Left);
        let safe = |game: &FakeGame| {
            game.board
                .indices(Cell::is_closed)
                .filter(|&cell| !game.is_mine(cell))
                .collect::<Vec<_>>()
        };
        let cells = safe(&game);
        cells[..2].iter().for_each(|&cell| game.click_by_hand(cell, Button::Right));
        cells[3..].iter().for_each(|&cell| game.click_by_hand(cell, Button::Left));
        assert_eq!(game.board.count(|cell| cell == Cell::Flag), 2);
    }
    let log = Log::new(&desktop).play(None, &games(1));
    assert_eq!((log.check(), desktop.game.borrow().restarts), (Ok(()), 0));
}

#[test]
fn a_game_whose_rows_cannot_be_followed_is_not_called_lost() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::SqueezedRows, Quirk::Titled]);
    assert_eq!(Log::new(&desktop).play(None, &games(1)).reports[0].outcome, Outcome::Stuck);
}

#[test]
fn a_page_that_is_said_to_hang_after_a_guess_is_not_called_lost() {
    let ending = Ending::Overlay(["You win!", "Page unresponsive", "Wait"]);
    let desktop = desktop(1, &f2(), &ending, &[Quirk::Unprotected, Quirk::OneMine, Quirk::Titled]);
    let log = Log::new(&desktop).play(None, &games(1));
    assert!(log.failure().contains("hung or crashed"), "{}", log.failure());
    assert_eq!(log.reports[0].outcome, Outcome::Stuck);
}

#[test]
fn a_row_that_takes_no_click_is_no_early_win_while_the_rest_of_the_board_takes_flags() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::DeadLastRow]);
    {
        let mut game = desktop.game.borrow_mut();
        game.behaviour.win_needs_flags = false;
        game.resize("12x12/30".parse().unwrap());
        game.click_by_hand(0, Button::Left);
        let safe: Vec<usize> = (3..132).filter(|&cell| !game.is_mine(cell)).collect();
        safe[8..].iter().for_each(|&cell| game.click_by_hand(cell, Button::Left));
    }
    let log = Log::new(&desktop).play(None, &games(1));
    assert!(log.failure().contains("did not react"), "{:?}", log.reports);
}

#[test]
fn two_plain_red_mines_side_by_side_show_that_the_first_click_has_lost() {
    let mut game = FakeGame::seeded(1);
    (game.behaviour.ending, game.behaviour.quirks) =
        (Ending::Nothing, vec![Quirk::RedMines, Quirk::Titled]);
    game.resize("6x6/4".parse().unwrap());
    let size = game.behaviour.setup.size;
    game.resume(Layout::new(size, &[0, 7, 32, 33]), Board::covered(size, None));
    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
    assert_eq!((log.check(), log.reports[0].outcome), (Ok(()), Outcome::Lost));
}

#[test]
fn a_hit_that_is_read_as_a_digit_is_the_lost_guess_once_the_game_says_so_and_takes_no_click() {
    let quirks = [Quirk::HitLikeOne, Quirk::OneMine, Quirk::ResultOnButton, Quirk::Titled];
    let desktop = desktop(1, &Restart::Button("New game"), &Ending::Nothing, &quirks);
    {
        let mut game = desktop.game.borrow_mut();
        game.resize("9x9/10".parse().unwrap());
        // The first corner shows a 1, and the next guess is at one of the other three.
        let (size, mines) = (game.behaviour.setup.size, [1, 8, 72, 80, 30, 32, 40, 48, 50, 41]);
        game.resume(Layout::new(size, &mines), Board::covered(size, None));
    }
    let log = Log::new(&desktop).play(None, &games(1));
    let report = log.reports[0];
    assert_eq!((report.outcome, report.lost_on_guess), (Outcome::Lost, true), "{:?}", log.result);
}

#[test]
fn a_banner_after_a_lost_first_click_is_not_learned_as_an_opening() {
    for seed in 1..7 {
        let mut game = FakeGame::seeded(seed);
        let ending = Ending::Overlay(["You win!", "You lost", "Try it"]);
        (game.behaviour.restart, game.behaviour.ending) = (f2(), ending);
        game.behaviour.quirks = vec![Quirk::Banner, Quirk::OneMine, Quirk::Titled];
        game.resize("5x5/4".parse().unwrap());
        let size = game.behaviour.setup.size;
        game.resume(Layout::new(size, &[0, 4, 20, 24]), Board::covered(size, None));
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!((log.check(), log.reports[0].clicks), (Ok(()), 1), "seed {seed}");
    }
}

/// A fresh game in the first skin, with these `mines` and `quirks`.
fn fresh_game(mines: &[usize], ending: Ending, quirks: &[Quirk]) -> FakeDesktop {
    let mut game = FakeGame::seeded(1);
    let setup = Setup { mines: mines.len(), .."9x9/10".parse().unwrap() };
    (game.behaviour.setup, game.behaviour.win_needs_flags) = (setup, false);
    (game.behaviour.ending, game.behaviour.quirks) = (ending, [quirks, &[Quirk::Titled]].concat());
    game.resume(Layout::new(setup.size, mines), Board::covered(setup.size, None));
    FakeDesktop::new(game)
}

#[test]
fn a_first_click_that_clears_the_board_has_won_although_the_game_only_flags_its_mines() {
    let desktop = fresh_game(&[24, 56], Ending::Nothing, &[Quirk::FlagsOnWin]);
    let log = Log::new(&desktop).play(None, &games(1));
    assert_eq!((log.check(), log.reports[0].outcome), (Ok(()), Outcome::Won));
}

#[test]
fn a_board_that_is_cleared_after_a_strange_mine_on_the_first_click_is_lost() {
    let mines = [&[0][..], &places_in(SPARSE_FIELD, &['*'])].concat();
    let quirks = [Quirk::GoesOnAfterLoss, Quirk::OneMine, Quirk::StarOnHit];
    let log = Log::new(&fresh_game(&mines, Ending::Nothing, &quirks)).play(None, &games(1));
    assert_eq!((log.check(), log.reports[0].outcome), (Ok(()), Outcome::Lost));
}

#[test]
fn an_overlay_in_the_colour_of_the_covered_cells_ends_a_game_by_its_button() {
    let ending = Ending::Overlay(["Pergale", "Pralaimejai", "Start"]);
    // The first click shows a 1, and the next guess is one of these mines.
    let mines: Vec<usize> = (1..81).filter(|&cell| ![9, 10].contains(&cell)).collect();
    let log =
        Log::new(&fresh_game(&mines, ending, &[Quirk::CoverColouredOverlay])).play(None, &games(1));
    assert_eq!((log.check(), log.reports[0].outcome), (Ok(()), Outcome::Lost));
}
