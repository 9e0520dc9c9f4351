//! Games whose right click does something else than set and clear a plain flag.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::quirks::{WORDS, desktop, f2, played, played_without_profile};
use super::{Log, games, profile_of};
use crate::board::{Cell, State};
use crate::bot::fake::{Ending, Quirk};
use crate::input::KeyStroke;

#[test]
fn a_menu_on_the_right_button_is_closed_and_the_game_played_without_flags() {
    assert_eq!(
        played(&f2(), &Ending::Nothing, &[Quirk::ContextMenu, Quirk::Browser])[0].marks,
        Some(false)
    );
}

#[test]
fn a_right_click_that_opens_its_cell_is_found_out_on_a_safe_one() {
    for found in played(&f2(), &Ending::Nothing, &[Quirk::RightClickOpens]) {
        assert_eq!(found.marks, Some(false));
    }
}

#[test]
fn a_flag_that_looks_like_a_digit_is_taken_off_its_safe_cell_again() {
    played_without_profile(&[Quirk::FlagLikeDigit], 2);
}

#[test]
fn a_safe_cell_whose_flag_does_not_come_off_is_opened_all_the_same() {
    played_without_profile(&[Quirk::FlagsStay], 2);
}

#[test]
fn a_game_that_the_trial_flag_has_spoiled_is_given_up_and_not_counted() {
    (1..4).into_par_iter().for_each(|seed| {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::FlagsBlock]);
        let log = Log::new(&desktop).play(None, &games(3));
        assert_eq!((log.check(), log.reports.len()), (Ok(()), 3), "seed {seed}");
        // The crowded third board may be lost before it offers a cell for the trial.
        assert!(seed == 3 || desktop.game.borrow().restarts == 3, "seed {seed}");
    });
}

#[test]
fn rows_that_the_trial_flag_has_pushed_out_of_place_are_no_lost_game() {
    (1..4).into_par_iter().for_each(|seed| {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::TallFlags]);
        desktop.game.borrow_mut().behaviour.win_needs_flags = false;
        let log = Log::new(&desktop).play(None, &games(3));
        assert_eq!((log.check(), log.reports.len()), (Ok(()), 3), "seed {seed}");
    });
}

#[test]
fn a_menu_that_opens_after_its_flag_has_been_painted_is_closed() {
    (1..3).into_par_iter().for_each(|seed| {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::LateMenu, Quirk::Browser]);
        assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()), "seed {seed}");
        assert!(desktop.game.borrow().input.keys.contains(&KeyStroke::named("Escape")));
    });
}

#[test]
fn the_flags_that_a_win_needs_are_set_although_each_opens_a_menu() {
    let plays = [Ending::Overlay(WORDS), Ending::Nothing].map(|ending| {
        let desktop = desktop(2, &f2(), &ending, &[Quirk::LateMenu, Quirk::Browser]);
        desktop.game.borrow_mut().behaviour.win_needs_flags = true;
        let log = Log::new(&desktop).play(None, &games(1));
        assert_eq!(log.check(), Ok(()));
        assert_eq!(desktop.game.borrow().results, [State::Won]);
        (profile_of(log.calibration()), desktop)
    });
    let found = plays.each_ref().map(|(it, _)| (it.behaviour.marks, it.behaviour.win_needs_flags));
    assert_eq!(found, [(Some(false), true), (Some(false), false)]);
    let (profile, desktop) = &plays[0];
    assert_eq!(Log::new(desktop).play(Some(profile), &games(2)).check(), Ok(()));
}

#[test]
fn the_browsers_menu_that_an_alert_has_held_back_is_closed_and_not_chosen_from() {
    let desktop = desktop(2, &f2(), &Ending::Alert, &[Quirk::MenuWaitsForAlert, Quirk::Browser]);
    desktop.game.borrow_mut().behaviour.win_needs_flags = true;
    assert_eq!(Log::new(&desktop).play(None, &games(2)).check(), Ok(()));
    assert!(desktop.game.borrow().input.keys.contains(&KeyStroke::named("Escape")));
}

#[test]
fn a_safe_cell_that_looks_different_once_its_flag_is_off_is_opened() {
    played_without_profile(&[Quirk::FlagsLeaveSpot], 2);
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::FlagsLeaveLine]);
    desktop.game.borrow_mut().behaviour.has_question_marks = false;
    let log = Log::new(&desktop).play(None, &games(1));
    log.check().unwrap();
    assert!(log.calibration().samples.iter().all(|sample| sample.cell != Cell::Question));
}

#[test]
fn a_safe_cell_that_looks_empty_once_its_flag_is_off_is_opened() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::FlagsLeaveEmptyCell]);
    desktop.game.borrow_mut().behaviour.has_question_marks = false;
    assert_eq!(Log::new(&desktop).play(None, &games(1)).check(), Ok(()));
}

#[test]
fn a_menu_that_opens_only_on_a_won_game_does_not_rule_flags_out() {
    let desktop = desktop(2, &f2(), &Ending::Nothing, &[Quirk::Browser, Quirk::MenuAfterEnd]);
    desktop.game.borrow_mut().behaviour.win_needs_flags = false;
    let log = Log::new(&desktop).play(None, &games(2));
    assert_eq!((log.check(), log.calibration().behaviour.marks), (Ok(()), Some(true)));
}

#[test]
fn a_question_mark_whose_picture_loads_late_is_no_number() {
    (1..3).into_par_iter().for_each(|seed| {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::LateQuestionMark]);
        desktop.game.borrow_mut().behaviour.has_question_marks = true;
        assert_eq!(Log::new(&desktop).play(None, &games(1)).check(), Ok(()), "seed {seed}");
    });
}

#[test]
fn marks_that_never_become_flags_are_not_clicked_without_end() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::OnlyQuestionMarks]);
    desktop.game.borrow_mut().behaviour.win_needs_flags = true;
    let log = Log::new(&desktop).play(None, &games(1));
    assert!(log.reports[0].clicks < 1000, "{:?}", log.reports);
}

#[test]
fn a_game_whose_flag_looks_like_an_empty_cell_has_not_broken_the_rules() {
    let marks = [1, 2, 4, 5].map(|seed| {
        let desktop = desktop(seed, &f2(), &Ending::Nothing, &[Quirk::EmptyFlags]);
        desktop.game.borrow_mut().behaviour.win_needs_flags = false;
        let log = Log::new(&desktop).play(None, &games(2));
        assert_eq!(log.check(), Ok(()), "seed {seed}");
        log.calibration().behaviour.marks
    });
    assert!(marks.contains(&Some(false)), "{marks:?}");
}
