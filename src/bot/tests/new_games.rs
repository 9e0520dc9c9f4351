//! The ways in which games start anew, and what a new board may be like.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::quirks::{WORDS, desktop, f2, played, played_without_profile};
use super::{Log, games};
use crate::board::Rule;
use crate::bot::fake::{Ending, FakeDesktop, FakeGame, Quirk, RandomSkin, Restart};
use crate::bot::{Outcome, PlayOptions};
use crate::game::Layout;
use crate::input::KeyStroke;
use crate::profile::RestartStep;

fn button(words: &str) -> RestartStep {
    RestartStep::Button(words.into())
}

#[test]
fn a_labelled_button_is_pressed_and_its_neighbours_are_not() {
    for found in played(&Restart::Button("New Game"), &Ending::Nothing, &[]) {
        assert_eq!(found.restart_steps(), [button("new game")]);
    }
}

#[test]
fn a_round_arrow_a_click_on_the_board_and_a_menu_each_start_a_game() {
    played(&Restart::RoundArrow, &Ending::Nothing, &[]);
    played(&Restart::ClickOnBoard, &Ending::Nothing, &[]);
    for found in played(&Restart::Menu, &Ending::Nothing, &[]) {
        assert_eq!(found.restart_steps(), [button("game"), button("new")]);
    }
}

#[test]
fn a_button_in_cyrillic_letters_starts_a_game() {
    for label in ["Новая игра", "ЗАНОВО"] {
        let desktop = desktop(1, &Restart::Button(label), &Ending::Nothing, &[]);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "{label}");
    }
}

#[test]
fn a_button_that_shows_the_result_is_pressed_if_it_has_started_games_before_that() {
    let results = ["Reset", "Hint"].map(|label| {
        let desktop =
            desktop(1, &Restart::Button(label), &Ending::Nothing, &[Quirk::ResultOnButton]);
        Log::new(&desktop).play(None, &games(2)).check().is_ok()
    });
    assert_eq!(results, [true, false]);
}

#[test]
fn a_button_with_its_words_on_two_lines_starts_a_game() {
    let desktop = desktop(1, &Restart::Button("Try\nagain"), &Ending::Nothing, &[]);
    let log = Log::new(&desktop).play(None, &games(2));
    log.check().unwrap();
    assert_eq!(log.calibration().behaviour.restart_steps(), [button("try again")]);
}

#[test]
fn prompts_for_the_size_get_that_of_the_last_board() {
    let desktop = desktop(1, &Restart::Button("Restart"), &Ending::Nothing, &[Quirk::AsksForSize]);
    desktop.game.borrow_mut().resize("10x8/10".parse().unwrap());
    Log::new(&FakeDesktop::sharing(&desktop)).play(None, &games(3)).check().unwrap();
}

#[test]
fn a_form_gets_the_size_of_the_last_board_and_nothing_in_its_other_fields() {
    for (button, quirk) in [("Restart", Quirk::SizeForm), ("Start", Quirk::FormBesideBoard)] {
        let desktop = desktop(1, &Restart::Button(button), &Ending::Nothing, &[quirk]);
        desktop.game.borrow_mut().resize("10x8/10".parse().unwrap());
        let log = Log::new(&FakeDesktop::sharing(&desktop)).play(None, &games(3));
        assert_eq!(log.check(), Ok(()), "{quirk:?}");
    }
}

#[test]
fn submit_is_pressed_only_on_a_form_that_asks_for_nothing_but_settings() {
    let quirks = [Quirk::SizeForm, Quirk::SubmitsForm, Quirk::NamelessForm];
    let restarts = [&quirks[..], &quirks[..2]].map(|quirks| {
        let desktop = desktop(1, &Restart::Button("Restart"), &Ending::Nothing, quirks);
        desktop.game.borrow_mut().resize("10x8/10".parse().unwrap());
        let log = Log::new(&FakeDesktop::sharing(&desktop)).play(None, &games(3));
        (log.check().is_ok(), desktop.game.borrow().restarts)
    });
    assert_eq!(restarts, [(true, 2), (false, 0)]);
}

#[test]
fn a_game_that_ends_only_with_a_loss_is_given_up_once_it_is_cleared() {
    let restart = Restart::Key(KeyStroke::named("q"));
    let desktop = desktop(1, &restart, &Ending::Question, &[Quirk::IgnoresWin, Quirk::ContextMenu]);
    let log = Log::new(&desktop).play(None, &games(3));
    let game = desktop.game.borrow();
    assert!(log.result.is_ok() && game.input.harm.is_empty(), "{:?}", log.result);
    assert_eq!((log.reports[0].outcome, log.reports.len()), (Outcome::Won, 3));
    let steps = log.calibration().behaviour.restart_steps();
    assert!(steps.iter().all(|step| !matches!(step, RestartStep::Click(_))), "{steps:?}");
}

#[test]
fn a_face_in_letters_starts_a_game() {
    let desktop = desktop(1, &Restart::Button(":-)"), &Ending::Nothing, &[]);
    Log::new(&desktop).play(None, &games(2)).check().unwrap();
}

#[test]
fn a_level_in_a_menu_starts_a_game() {
    for level in ["easy", "9x9"] {
        let desktop = desktop(1, &Restart::LevelInMenu(level), &Ending::Nothing, &[]);
        let log = Log::new(&desktop).play(None, &games(2));
        log.check().unwrap();
        assert_eq!(log.calibration().behaviour.restart_steps(), [button("game"), button(level)]);
    }
}

#[test]
fn a_level_in_a_submenu_starts_a_game() {
    for entry in ["New Game", "Difficulty"] {
        let desktop = desktop(1, &Restart::Submenu(entry), &Ending::Nothing, &[]);
        assert_eq!(Log::new(&desktop).play(None, &games(3)).check(), Ok(()), "{entry}");
    }
}

#[test]
fn a_dialog_whose_only_way_on_is_the_menu_gets_that_button() {
    let desktop = desktop(1, &f2(), &Ending::Question, &[Quirk::MenuInDialog]);
    assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()));
}

#[test]
fn a_level_starts_a_game_in_a_dialog_and_in_a_menu_that_is_drawn_into_the_window() {
    let games_with = [
        (f2(), Ending::Question, Quirk::LevelInDialog),
        (Restart::LevelInMenu("easy"), Ending::Nothing, Quirk::LowMenu),
        (Restart::LevelInMenu("easy"), Ending::Nothing, Quirk::DrawnMenu),
        (Restart::Button("New game"), Ending::Nothing, Quirk::DrawnMenu),
    ];
    for (restart, ending, quirk) in games_with {
        let desktop = desktop(1, &restart, &ending, &[quirk]);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "{quirk:?}");
    }
}

#[test]
fn close_is_not_chosen_in_a_menu() {
    for quirks in [&[Quirk::ClosesInMenu][..], &[Quirk::ClosesInMenu, Quirk::DrawnMenu]] {
        let desktop = desktop(1, &Restart::LevelInMenu("easy"), &Ending::Nothing, quirks);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "{quirks:?}");
    }
}

#[test]
fn a_submenu_with_no_known_entry_is_closed_and_so_is_its_menu() {
    let restart = Restart::Submenu("Difficulty");
    let desktop = desktop(1, &restart, &Ending::Nothing, &[Quirk::ForeignSubmenu]);
    let log = Log::new(&desktop).play(None, &games(2));
    assert_eq!(log.check(), Err("no way to start a new game was found".into()));
    let game = desktop.game.borrow();
    assert_eq!([game.menu, game.submenu], [None; 2]);
}

#[test]
fn a_button_whose_boards_take_no_click_gives_way_to_a_reload() {
    let quirks = [Quirk::Browser, Quirk::NeedsReload];
    let desktop = desktop(1, &Restart::Button("Restart"), &Ending::Nothing, &quirks);
    let log = Log::new(&desktop).play(None, &PlayOptions { has_consent: true, ..games(3) });
    log.check().unwrap();
    let reload = RestartStep::Key(KeyStroke::reload());
    assert_eq!(log.calibration().behaviour.restart_steps(), [reload]);
}

#[test]
fn a_first_board_that_takes_no_click_gives_way_to_one_that_looks_just_like_it() {
    let desktop = desktop(1, &Restart::Menu, &Ending::Nothing, &[Quirk::DeadFirstBoard]);
    Log::new(&desktop).play(None, &games(2)).check().unwrap();
}

#[test]
fn a_button_and_a_key_are_held_down_although_the_cells_take_quick_clicks() {
    for restart in [Restart::Button("Restart"), f2()] {
        let desktop = desktop(1, &restart, &Ending::Nothing, &[Quirk::PolledButtons]);
        Log::new(&desktop).play(None, &games(2)).check().unwrap();
    }
}

#[test]
fn a_new_board_that_is_pushed_away_before_its_first_click_is_not_read_in_its_old_place() {
    for seed in 1..7 {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::SettlesLate]);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "seed {seed}");
    }
}

#[test]
fn a_new_board_that_changes_its_colours_before_the_first_click_is_learned_again() {
    for captures in 4..=7 {
        let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::PaleAfter(captures)]);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "{captures}");
    }
}

#[test]
fn a_page_that_moves_after_a_game_needs_one_press_of_its_button() {
    let restart = Restart::Button("New game");
    let desktop = desktop(1, &restart, &Ending::Nothing, &[Quirk::ScoresMovePage]);
    Log::new(&desktop).play(None, &games(4)).check().unwrap();
    assert_eq!(desktop.game.borrow().restarts, 3);
}

#[test]
fn a_window_that_grows_while_keys_are_tried_is_read_again() {
    let desktop =
        desktop(3, &Restart::Button("Play again"), &Ending::Nothing, &[Quirk::ButtonComesLate]);
    Log::new(&desktop).play(None, &games(2)).check().unwrap();
}

#[test]
fn a_lost_board_that_has_covered_a_cell_is_no_new_game_while_it_offers_one() {
    let quirks = [Quirk::ButtonAfterGame, Quirk::LossCoversCell];
    let desktop = desktop(3, &Restart::Button("Try again"), &Ending::Nothing, &quirks);
    let log = Log::new(&desktop).play(None, &games(4));
    log.check().unwrap();
    assert!(log.reports.iter().rev().skip(1).any(|game| game.lost_on_guess && game.clicks > 1));
}

#[test]
fn the_covered_rows_of_a_game_that_has_opened_itself_are_no_smaller_board() {
    let mut game = FakeGame::restyled(1, RandomSkin::on_bare_page);
    (game.behaviour.restart, game.behaviour.ending) = (f2(), Ending::Nothing);
    game.behaviour.quirks = vec![Quirk::OpensLastCell, Quirk::Titled];
    (game.behaviour.setup, game.behaviour.rule) = ("9x9/5".parse().unwrap(), Rule::Modern);
    game.resize(game.behaviour.setup);
    game.next_truth = Some(Layout::new(game.board.size(), &[3, 20, 55, 58, 61]));
    let log = Log::new(&FakeDesktop::new(game)).play(None, &games(2));
    assert_eq!((log.check(), log.reports.len()), (Ok(()), 2));
}

#[test]
fn a_click_that_starts_a_game_may_open_its_cell_too() {
    played(&Restart::ClickOnBoard, &Ending::Nothing, &[Quirk::OpensOnRestart]);
}

#[test]
fn a_click_that_starts_a_game_is_repeated_for_as_long_as_it_loses_that_game() {
    let quirks = [Quirk::OpensOnRestart, Quirk::UnluckyRestarts];
    let desktop = desktop(2, &Restart::ClickOnBoard, &Ending::Nothing, &quirks);
    // Otherwise a flag on the won board would deal the next game.
    desktop.game.borrow_mut().behaviour.win_needs_flags = true;
    let log = Log::new(&desktop).play(None, &games(2));
    log.result.as_ref().unwrap();
    let game = desktop.game.borrow();
    assert_eq!((log.reports.len(), game.results.len(), game.input.harm.len()), (2, 6, 0));
}

#[test]
fn a_click_that_starts_a_game_is_seen_to_work_after_a_loss_on_the_very_first_click() {
    for seed in 1..7 {
        let quirks = [Quirk::OpensOnRestart, Quirk::Unprotected];
        let desktop = desktop(seed, &Restart::ClickOnBoard, &Ending::Nothing, &quirks);
        // On a crowded board the click that starts the game opens no other cell.
        let mut game = desktop.game.borrow_mut();
        (game.behaviour.rule, game.behaviour.setup.mines) = (Rule::Classic, 30);
        drop(game);
        Log::new(&desktop)
            .play(None, &PlayOptions { mines: Some(30), ..games(2) })
            .check()
            .unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
}

#[test]
fn a_board_that_a_level_does_not_start_gets_its_start_button() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::WaitsForStart, Quirk::Titled]);
    assert_eq!(Log::new(&desktop).play(None, &games(3)).check(), Ok(()));
}

#[test]
fn a_fresh_board_that_goes_back_to_its_place_is_found_there_each_time() {
    let restart = Restart::Button("Restart");
    let desktop = desktop(1, &restart, &Ending::Overlay(WORDS), &[Quirk::Shifts]);
    assert_eq!(Log::new(&desktop).play(None, &games(5)).check(), Ok(()));
    assert_eq!(desktop.game.borrow().restarts, 4);
}

#[test]
fn the_game_is_chosen_by_its_name_on_a_page_of_games() {
    let desktop = desktop(1, &Restart::Button("Main menu"), &Ending::Nothing, &[Quirk::ListsGames]);
    assert_eq!(Log::new(&desktop).play(None, &games(3)).check(), Ok(()));
}

#[test]
fn the_window_that_a_game_was_started_from_starts_the_next() {
    let quirks = [Quirk::StartPage, Quirk::Launcher, Quirk::NewWindows];
    let desktop = desktop(1, &Restart::Button("Restart"), &Ending::Nothing, &quirks);
    Log::new(&desktop).play(None, &games(3)).check().unwrap();
}

#[test]
fn a_first_click_that_has_lost_is_not_made_again_at_once() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::Unprotected, Quirk::Titled]);
    let first_click = |count| {
        desktop.game.borrow_mut().start_anew(None);
        Log::new(&desktop).play(None, &games(count)).check().unwrap();
        desktop.game.borrow().clicked[0].0
    };
    assert_ne!(first_click(1), first_click(2));
}

#[test]
fn a_fresh_board_that_takes_no_click_is_started_by_the_button_of_a_level() {
    played(&f2(), &Ending::Nothing, &[Quirk::WaitsForLevel]);
}

#[test]
fn a_face_that_changes_with_its_first_click_gets_a_second() {
    played(&Restart::Face, &Ending::Nothing, &[Quirk::TwoClickFace]);
}

#[test]
fn each_game_may_have_another_theme() {
    played_without_profile(&[Quirk::NewThemes], 4);
    let log = Log::new(&desktop(1, &f2(), &Ending::Nothing, &[Quirk::NewThemes])).probe(&games(1));
    assert!(log.result.is_ok() && log.calibration().is_sure);
}

#[test]
fn a_start_page_gets_a_level_when_play_alone_does_not_do() {
    played(&Restart::Button("Restart"), &Ending::Nothing, &[Quirk::StartPage]);
}

#[test]
fn a_start_page_is_read_at_whatever_moment_it_replaces_the_board() {
    // A page that comes between the last look and the click still gets that click, so only the
    // result of the run is checked.
    let fails = |&delay: &usize| {
        let quirks = [Quirk::LateStartPage(delay)];
        let desktop = desktop(1, &Restart::Button("Reset"), &Ending::Overlay(WORDS), &quirks);
        Log::new(&desktop).play(None, &games(2)).result.is_err()
    };
    assert_eq!((1..60).into_par_iter().filter(fails).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn a_window_that_takes_another_size_for_its_start_page_is_followed() {
    played(&Restart::Button("Restart"), &Ending::Nothing, &[Quirk::StartPage, Quirk::PageResizes]);
}

#[test]
fn a_button_that_takes_the_board_away_is_followed_by_start_wherever_that_is() {
    for found in played(&Restart::Button("Reset"), &Ending::Nothing, &[Quirk::FarStart]) {
        let steps = ["reset", "start"].map(|words| RestartStep::Button(words.into()));
        assert_eq!(found.restart_steps(), steps);
    }
}

#[test]
fn an_ok_above_the_place_of_a_board_that_has_gone_is_pressed() {
    let quirks = [Quirk::FarStart, Quirk::StartSaysOk];
    let desktop = desktop(1, &Restart::Button("Reset"), &Ending::Nothing, &quirks);
    Log::new(&desktop).play(None, &games(3)).check().unwrap();
}

#[test]
fn a_larger_board_in_the_place_of_the_last_is_played_whole() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::Grows]);
    let log = Log::new(&desktop).play(None, &games(3));
    log.check().unwrap();
    assert_eq!(log.reports[2].columns, log.reports[0].columns + 4);
}

#[test]
fn a_tiny_new_board_is_played_and_not_the_page_around_it() {
    for (seed, label) in [(1, "Easy"), (2, "Restart")] {
        let quirks = [Quirk::Shrinks, Quirk::Titled];
        let desktop = desktop(seed, &Restart::Button(label), &Ending::Nothing, &quirks);
        let log = Log::new(&desktop).play(None, &games(2));
        assert_eq!((log.check(), log.reports.last().unwrap().columns), (Ok(()), 4), "seed {seed}");
    }
}

#[test]
fn a_click_on_the_picture_of_a_level_is_no_lost_game() {
    // The counter stands above the board, and so comes up anew with the real one.
    for counter in [None, Some(Quirk::WrongCounter)] {
        let quirks: Vec<_> = [Quirk::Grows, Quirk::Preview].into_iter().chain(counter).collect();
        let desktop = desktop(2, &f2(), &Ending::Nothing, &quirks);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "{counter:?}");
    }
}

#[test]
fn a_browser_is_reloaded_only_with_the_users_word() {
    for has_consent in [false, true] {
        let desktop = desktop(
            1,
            &Restart::Key(KeyStroke::named("Ctrl+N")),
            &Ending::Nothing,
            &[Quirk::Browser],
        );
        let log = Log::new(&desktop).play(None, &PlayOptions { has_consent, ..games(2) });
        let game = desktop.game.borrow();
        assert_eq!(
            (log.check().is_ok(), game.input.keys.contains(&KeyStroke::named("F5"))),
            (has_consent, has_consent)
        );
        assert_eq!(game.input.harm, [""; 0]);
    }
}

#[test]
fn a_button_with_unknown_words_is_pressed_only_after_the_user_has_shown_it() {
    let restart = Restart::Button("Sakt");
    let alone = Log::new(&desktop(1, &restart, &Ending::Nothing, &[])).play(None, &games(4));
    assert!(alone.failure().contains("no way to start a new game"));
    let log = Log {
        shown_button: Some("Sakt"),
        ..Log::new(&desktop(1, &restart, &Ending::Nothing, &[]))
    }
    .play(None, &games(4));
    log.check().unwrap();
    assert_eq!(
        (log.requests, log.calibration().behaviour.restart_steps()),
        (1, vec![button("sakt")])
    );
}

#[test]
fn a_fresh_board_is_found_although_the_last_ending_has_left_the_grid_out_of_place() {
    for seed in [7, 14, 23] {
        let mut game = FakeGame::seeded(seed);
        let behaviour = &mut game.behaviour;
        (behaviour.restart, behaviour.ending) = (Restart::Button("Reset"), Ending::Nothing);
        behaviour.quirks = vec![Quirk::EndingNudgesBoard, Quirk::Titled, Quirk::MottledMines];
        behaviour.setup.mines = behaviour.setup.size.area() / 4;
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(3));
        assert_eq!(log.check(), Ok(()), "{seed}");
    }
}

#[test]
fn a_window_beside_the_board_starts_the_next_game_only_if_it_is_plainly_the_games() {
    let restarts = [&[Quirk::NewWindows, Quirk::Titled][..], &[Quirk::NewWindows]].map(|quirks| {
        let desktop = desktop(1, &Restart::Launcher, &Ending::Nothing, quirks);
        let log = Log::new(&desktop).play(None, &games(3));
        (log.check().is_ok(), desktop.game.borrow().restarts)
    });
    assert_eq!(restarts, [(true, 2), (false, 0)]);
}

#[test]
fn a_mine_in_the_place_of_the_face_starts_the_next_game() {
    let desktop = desktop(1, &Restart::Mine, &Ending::Nothing, &[]);
    Log::new(&desktop).play(None, &games(3)).check().unwrap();
}
