//! Games that do what the rules of Minesweeper say nothing of. Each is played with no profile,
//! and then again with the profile from that.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Log, games, profile_of};
use crate::board::{Board, Cell, Position, Rule, Setup, State};
use crate::bot::fake::{Ending, FakeDesktop, FakeGame, Quirk, RandomSkin, Restart};
use crate::bot::{Certainty, PlayOptions, Search, StuckReason};
use crate::game::Layout;
use crate::input::KeyStroke;
use crate::profile::{Behaviour, FirstClick};
use crate::solver::Style;

pub(super) const WORDS: [&str; 3] = ["You win!", "You lose", "Close"];

pub(super) fn f2() -> Restart {
    Restart::Key(KeyStroke::named("F2"))
}

pub(super) fn desktop(
    seed: u64,
    restart: &Restart,
    ending: &Ending,
    quirks: &[Quirk],
) -> FakeDesktop {
    let mut game = FakeGame::seeded(seed);
    let behaviour = &mut game.behaviour;
    (behaviour.restart, behaviour.ending, behaviour.quirks) =
        (restart.clone(), ending.clone(), quirks.to_vec());
    let never_needs_flags = [
        Quirk::ContextMenu,
        Quirk::LateMenu,
        Quirk::WinsEarly,
        Quirk::WinsAtHalf,
        Quirk::RightClickOpens,
    ];
    behaviour.win_needs_flags &= !never_needs_flags.iter().any(|quirk| quirks.contains(quirk));
    // The third board is so crowded that its games are lost, while the others are mostly won.
    behaviour.setup.mines = behaviour.setup.size.area() / if seed == 3 { 4 } else { 8 };
    FakeDesktop::new(game)
}

/// Plays such a game in three skins, and returns what was found of its behaviour in each.
pub(super) fn played(restart: &Restart, ending: &Ending, quirks: &[Quirk]) -> Vec<Behaviour> {
    let play = |seed| {
        let (desktop, context) = (
            desktop(seed, restart, ending, quirks),
            format!("seed {seed}, {restart:?}, {ending:?}, {quirks:?}"),
        );
        let style = if seed == 1 { Style::Chord } else { Style::Open };
        let log = Log::new(&desktop).play(None, &PlayOptions { style, ..games(4) });
        log.check().expect(&context);
        let (profile, results) =
            (profile_of(log.calibration()), desktop.game.borrow().results.clone());
        Log::new(&desktop).play(Some(&profile), &games(2)).check().expect(&context);
        (profile.behaviour, results)
    };
    let (found, results): (Vec<_>, Vec<_>) = (1..4).into_par_iter().map(play).unzip();
    assert!([State::Won, State::Lost].iter().all(|state| results.concat().contains(state)));
    found
}

/// Plays `count` such games in each of three skins, with no second run.
pub(super) fn played_without_profile(quirks: &[Quirk], count: usize) {
    (1..4).into_par_iter().for_each(|seed| {
        let log =
            Log::new(&desktop(seed, &f2(), &Ending::Nothing, quirks)).play(None, &games(count));
        assert_eq!(log.check(), Ok(()), "seed {seed}, {quirks:?}");
    });
}

#[test]
fn an_overlay_that_comes_late_is_not_taken_for_the_next_games() {
    for found in played(&f2(), &Ending::Overlay(WORDS), &[Quirk::LateEnding]) {
        assert!(found.ending_ms > 0);
    }
}

#[test]
fn a_message_that_comes_two_seconds_after_a_loss_is_waited_for() {
    let desktop = desktop(3, &f2(), &Ending::Overlay(WORDS), &[Quirk::VeryLateEnding]);
    let log = Log::new(&desktop).play(None, &games(3));
    assert_eq!(log.check(), Ok(()));
    assert!(log.calibration().behaviour.ending_ms > 1500);
}

#[test]
fn an_overlay_with_unknown_words_is_judged_by_the_rules() {
    played(
        &Restart::Key(KeyStroke::named("Alt+G")),
        &Ending::Overlay(["Hurra", "Ojoj", "Play again"]),
        &[],
    );
}

#[test]
fn an_alert_that_comes_before_the_board_is_painted_ends_the_game() {
    played(&Restart::Face, &Ending::Alert, &[Quirk::Browser, Quirk::Unprotected]);
    played(&f2(), &Ending::Alert, &[Quirk::Browser, Quirk::Unprotected, Quirk::SlowPaint]);
}

#[test]
fn a_board_that_a_first_click_has_lost_under_a_dimming_alert_is_no_new_game() {
    let quirks = [Quirk::Unprotected, Quirk::OneMine, Quirk::AlertDims, Quirk::Titled];
    let desktop = desktop(3, &f2(), &Ending::Alert, &quirks);
    let log = Log::new(&desktop).play(None, &games(8));
    assert_eq!(log.check(), Ok(()));
    assert!(log.reports[..7].iter().any(|game| game.clicks == 1));
}

#[test]
fn tips_lit_cells_fading_cells_and_slow_painting_are_no_tiles() {
    for quirk in [Quirk::Tip, Quirk::Hover, Quirk::Fades] {
        played(&f2(), &Ending::Nothing, &[quirk]);
    }
    assert!(
        played(&f2(), &Ending::Nothing, &[Quirk::SlowPaint])
            .iter()
            .all(|found| found.paint_ms >= 150)
    );
}

#[test]
fn only_a_game_that_asks_for_the_pointer_late_gets_slow_clicks() {
    let paces = |quirks| played(&f2(), &Ending::Nothing, quirks).into_iter().map(|it| it.click_ms);
    assert!(paces(&[Quirk::LatePointer]).all(|pace| pace == 20));
    assert!(paces(&[]).all(|pace| pace == 0));
}

#[test]
fn the_pointer_stays_on_a_cell_until_a_slow_game_has_asked_for_it() {
    assert!(
        played(&f2(), &Ending::Nothing, &[Quirk::VeryLatePointer])
            .iter()
            .all(|found| found.click_ms == 20)
    );
}

#[test]
fn a_game_that_misses_quick_clicks_gets_slower_ones() {
    for found in played(&f2(), &Ending::Nothing, &[Quirk::MissesQuickClicks]) {
        assert!(found.click_ms > 0);
    }
}

#[test]
fn a_cell_that_the_game_covers_again_is_opened_again() {
    played(&f2(), &Ending::Nothing, &[Quirk::DropsMoves]);
}

#[test]
fn a_marker_that_hides_another_number_in_each_game_is_no_digit() {
    played_without_profile(&[Quirk::StartMarker], 5);
}

#[test]
fn a_lost_first_click_is_a_guess_and_a_lone_mine_is_no_digit() {
    for found in played(&f2(), &Ending::Nothing, &[Quirk::Unprotected]) {
        assert_eq!(found.first_click, FirstClick::Unprotected);
    }
    played(&f2(), &Ending::Nothing, &[Quirk::OneMine]);
}

#[test]
fn a_hit_that_shows_a_number_on_red_is_a_loss() {
    for first in [Quirk::Unprotected, Quirk::OneMine] {
        let quirks = [first, Quirk::OneMine, Quirk::NumberOnHit];
        played(&f2(), &Ending::Nothing, &quirks);
    }
}

#[test]
fn a_hit_that_resembles_a_digit_among_plain_red_mines_is_a_loss() {
    let quirks =
        [Quirk::Titled, Quirk::Unprotected, Quirk::DarkLoss, Quirk::RedMines, Quirk::BoxOnHit];
    let desktop = desktop(1, &f2(), &Ending::Nothing, &quirks);
    assert_eq!(Log::new(&desktop).play(None, &games(1)).check(), Ok(()));
}

#[test]
fn a_board_that_the_page_moves_is_followed() {
    played(&f2(), &Ending::Nothing, &[Quirk::Shifts]);
}

#[test]
fn a_board_that_the_page_moves_by_about_a_row_is_followed() {
    let mut game = FakeGame::restyled(1, RandomSkin::on_bare_page);
    (game.behaviour.quirks, game.behaviour.rule) = (vec![Quirk::ShiftsByRow], Rule::Modern);
    assert_eq!(Log::new(&FakeDesktop::new(game)).play(None, &games(1)).check(), Ok(()));
}

#[test]
fn columns_that_widen_as_their_cells_are_opened_are_followed() {
    played_without_profile(&[Quirk::WideningColumns], 3);
}

#[test]
fn columns_that_are_stretched_as_their_cells_are_opened_are_followed() {
    played_without_profile(&[Quirk::StretchedColumns], 3);
}

#[test]
fn columns_that_shrink_once_they_are_open_are_followed() {
    played_without_profile(&[Quirk::ShrinkingColumns], 3);
}

#[test]
fn the_ring_of_the_focus_is_no_number_wherever_it_goes() {
    played_without_profile(&[Quirk::FocusRing], 3);
}

#[test]
fn a_game_whose_empty_cells_open_no_others_is_played_cell_by_cell() {
    played(&f2(), &Ending::Nothing, &[Quirk::NoOpenings]);
}

#[test]
fn a_cell_whose_number_comes_late_is_not_empty_although_the_game_makes_no_openings() {
    played_without_profile(&[Quirk::NoOpenings, Quirk::LateNumbers], 2);
}

#[test]
fn an_opening_that_goes_on_at_the_opposite_edge_is_no_loss() {
    played(&f2(), &Ending::Nothing, &[Quirk::OpeningsWrap]);
}

#[test]
fn a_win_is_seen_under_confetti_that_never_keeps_still() {
    played(&f2(), &Ending::Nothing, &[Quirk::Confetti]);
}

#[test]
fn a_board_is_read_under_a_light_that_never_stops() {
    played(&f2(), &Ending::Nothing, &[Quirk::RunningLight]);
}

#[test]
fn a_game_that_is_won_with_a_safe_cell_left_is_reported_as_won() {
    played(&f2(), &Ending::Overlay(WORDS), &[Quirk::WinsEarly]);
    played(&f2(), &Ending::Nothing, &[Quirk::WinsEarly]);
}

#[test]
fn a_page_in_the_colour_of_the_empty_tile_is_no_part_of_the_board() {
    let desktop = FakeDesktop::new(FakeGame::restyled(1, RandomSkin::on_bare_page));
    let log = Log::new(&desktop).probe(&games(1));
    Log::new(&desktop).play(Some(&profile_of(log.calibration())), &games(3)).check().unwrap();
}

#[test]
fn small_digits_in_the_corners_of_their_cells_are_read() {
    let desktop = FakeDesktop::new(FakeGame::restyled(1, RandomSkin::with_digits_in_corner));
    Log::new(&desktop).play(None, &games(3)).check().unwrap();
}

#[test]
fn a_guess_that_opens_every_cell_has_lost_whatever_the_mines_look_like() {
    let desktop = desktop(3, &f2(), &Ending::Nothing, &[Quirk::LossOpensAll]);
    desktop.game.borrow_mut().resize("9x9/28".parse().unwrap());
    assert_eq!(Log::new(&desktop).play(None, &games(4)).check(), Ok(()));
    assert!(desktop.game.borrow().results.contains(&State::Lost));
}

#[test]
fn a_dot_on_the_empty_cells_is_no_number() {
    played_without_profile(&[Quirk::DottedEmpties], 2);
}

#[test]
fn graph_paper_on_a_page_is_not_taken_for_its_board() {
    let quirks = [Quirk::Browser, Quirk::GraphPaper];
    let log = Log::new(&desktop(1, &f2(), &Ending::Nothing, &quirks)).play(None, &games(1));
    log.check().unwrap();
}

#[test]
fn a_picture_that_shows_between_the_tiles_is_no_part_of_them() {
    let desktop = FakeDesktop::new(FakeGame::restyled(2, RandomSkin::with_discs_on_picture));
    let log = Log::new(&desktop).play(None, &games(2));
    log.check().unwrap();
    Log::new(&desktop).play(Some(&profile_of(log.calibration())), &games(2)).check().unwrap();
}

#[test]
fn a_game_whose_clicks_open_the_safe_cells_around_them_is_followed() {
    played(&f2(), &Ending::Nothing, &[Quirk::OpensNeighbours]);
    played_without_profile(&[Quirk::OpensNeighbours, Quirk::OpensFurther], 1);
}

#[test]
fn a_loss_is_seen_by_its_scattered_mines_whatever_they_look_like() {
    let desktop = desktop(3, &f2(), &Ending::Nothing, &[Quirk::MottledMines]);
    Log::new(&desktop).play(None, &games(1)).check().unwrap();
    assert_eq!(desktop.game.borrow().results, [State::Lost]);
}

#[test]
fn mines_that_look_like_empty_cells_are_a_loss_and_no_breach_of_the_rules() {
    played_without_profile(&[Quirk::EmptyMines], 4);
    played_without_profile(&[Quirk::EmptyMines, Quirk::Unprotected], 4);
}

#[test]
fn a_cell_that_an_opening_has_taken_in_gets_no_click_although_it_is_not_painted_yet() {
    played_without_profile(&[Quirk::ChordsAnyway], 6);
}

#[test]
fn a_cell_that_is_still_lit_in_a_new_game_stays_covered_when_its_light_goes_out() {
    played_without_profile(&[Quirk::StaleHover], 4);
}

#[test]
fn a_board_that_each_ending_pushes_away_is_followed_back() {
    played_without_profile(&[Quirk::EndingPushesBoard], 4);
}

#[test]
fn a_fresh_board_is_followed_back_although_it_looks_fresh_in_the_old_place_too() {
    // In these skins a covered tile that is cut in the wrong place still passes for one.
    [7, 18, 19].into_par_iter().for_each(|seed| {
        let mut game = FakeGame::seeded(seed);
        let behaviour = &mut game.behaviour;
        (behaviour.restart, behaviour.ending) = (Restart::Button("Reset"), Ending::Nothing);
        behaviour.quirks = vec![Quirk::EndingNudgesBoard, Quirk::Titled];
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(3));
        assert_eq!(log.check(), Ok(()), "seed {seed}");
    });
}

#[test]
fn mines_that_a_win_has_turned_green_are_not_the_covered_tile() {
    played(&Restart::ClickOnBoard, &Ending::Nothing, &[Quirk::GreenWin]);
}

#[test]
fn a_banner_that_passes_for_empty_cells_is_no_breach_of_the_rules() {
    played_without_profile(&[Quirk::BannerOverLastRow], 4);
}

#[test]
fn a_game_that_miscounts_is_said_to_break_the_rules() {
    for seed in 1..4 {
        let log = Log::new(&desktop(seed, &f2(), &Ending::Nothing, &[Quirk::Miscounts]))
            .play(None, &games(9));
        assert!(
            log.failure().starts_with("the game broke the rules") && log.failure().contains(" at "),
            "{seed}: {}",
            log.failure()
        );
        assert_eq!(log.reports.last().unwrap().reason, Some(StuckReason::RulesBroken));
    }
}

#[test]
fn a_board_whose_last_column_reaches_under_the_frame_of_its_window_is_played() {
    played_without_profile(&[Quirk::TightWindow], 1);
}

#[test]
fn a_game_that_crashes_is_said_to_have_closed_its_window() {
    let log =
        Log::new(&desktop(1, &f2(), &Ending::Nothing, &[Quirk::Crashes])).play(None, &games(1));
    assert_eq!(log.failure(), "the game's window has been closed");
}

#[test]
fn a_board_of_four_by_four_is_played_only_where_a_title_or_a_heading_names_the_game() {
    let logs = [&[Quirk::Titled][..], &[Quirk::Heading], &[Quirk::Hover]].map(|quirks| {
        let desktop = desktop(1, &f2(), &Ending::Nothing, quirks);
        desktop.game.borrow_mut().resize("4x4/2".parse().unwrap());
        Log::new(&desktop).play(None, &games(3))
    });
    assert_eq!([logs[0].check(), logs[1].check()], [Ok(()), Ok(())]);
    assert_eq!(logs[2].failure(), "no Minesweeper board was found");
}

#[test]
fn empty_cells_that_look_covered_are_found_by_the_numbers_around_them() {
    played(&f2(), &Ending::Nothing, &[Quirk::UnpaintedEmpties, Quirk::Titled]);
}

#[test]
fn empty_cells_that_gain_no_more_than_a_speck_are_found_in_the_same_way() {
    played_without_profile(&[Quirk::UnpaintedEmpties, Quirk::SpeckOnEmpties, Quirk::Titled], 2);
}

#[test]
fn a_heading_vouches_for_a_grid_on_a_web_page_and_not_in_another_window() {
    let certainties = [&[Quirk::Heading, Quirk::Browser][..], &[Quirk::Heading]].map(|quirks| {
        let mut devices = desktop(1, &f2(), &Ending::Nothing, quirks).devices();
        Search { any_skin: true, ..Search::among(&[]) }.look(&mut devices).unwrap().certainty
    });
    assert_eq!(certainties, [Certainty::Named, Certainty::Unproven]);
}

#[test]
fn an_opening_that_is_drawn_cell_by_cell_is_waited_for() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::SlowOpenings, Quirk::Titled]);
    {
        let (mut game, setup) = (desktop.game.borrow_mut(), "12x12/10".parse::<Setup>().unwrap());
        game.resize(setup);
        let truth = Layout::new(setup.size, &[20, 28, 47, 61, 66, 93, 100, 109, 127, 142]);
        game.resume(truth, Board::covered(setup.size, None));
    }
    let log = Log::new(&desktop).play(None, &games(1));
    assert_eq!(log.check(), Ok(()));
}

#[test]
fn no_tile_is_learned_from_an_overlay() {
    let log = Log::new(&desktop(3, &f2(), &Ending::Overlay(WORDS), &[])).play(None, &games(6));
    assert!(log.desktop.game.borrow().results.contains(&State::Lost));
    assert!(log.calibration().samples.iter().all(|sample| sample.cell == Cell::Covered
        || sample.cell.is_open()
        || sample.cell == Cell::Flag));
}

#[test]
fn a_game_that_needs_no_guess_is_begun_in_the_middle() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[]);
    let mut profile = profile_of(Log::new(&desktop).play(None, &games(2)).calibration());
    let first_clicks = [false, true].map(|no_guess| {
        profile.behaviour.no_guess = no_guess;
        Log::new(&desktop).play(Some(&profile), &games(1)).check().unwrap();
        let game = desktop.game.borrow();
        game.board.size().position(game.clicked[0].0)
    });
    let size = desktop.game.borrow().board.size();
    assert_eq!(first_clicks, [Position::new(0, 0), Position::new(size.width / 2, size.height / 2)]);
}

#[test]
fn a_click_that_is_repeated_on_a_page_makes_no_double_click() {
    let desktop =
        desktop(2, &f2(), &Ending::Nothing, &[Quirk::Browser, Quirk::Titled, Quirk::SelectsText]);
    assert_eq!(Log::new(&desktop).play(None, &games(1)).check(), Ok(()));
}

#[test]
fn a_counter_that_has_proved_wrong_is_not_believed_in_the_next_game() {
    let desktop = desktop(1, &f2(), &Ending::Nothing, &[Quirk::WrongCounter]);
    desktop.game.borrow_mut().resize("9x9/12".parse().unwrap());
    let log = Log::new(&desktop).play(None, &games(6));
    assert_eq!(log.check(), Ok(()));
    assert!(log.notes.iter().any(|note| note.contains("seems to give 5")), "{:?}", log.notes);
    assert!(log.notes.iter().any(|note| note.contains("the usual 12")), "{:?}", log.notes);
}
