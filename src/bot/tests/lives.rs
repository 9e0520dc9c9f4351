//! Games that go on after a mine, and those that only seem to.

use super::endings::{FIELD, resume_on};
use super::quirks::{WORDS, f2};
use super::{Log, games};
use crate::bot::Outcome;
use crate::bot::fake::{Ending, FakeDesktop, FakeGame, Quirk, RandomSkin, Restart};

#[test]
fn a_last_guess_whose_cell_says_bomb_has_lost_although_the_game_goes_on() {
    let outcomes = ['a', 'b'].map(|mine| {
        let mut game = FakeGame::restyled(1, RandomSkin::with_large_cells);
        game.behaviour.ending = Ending::Nothing;
        game.behaviour.quirks = vec![Quirk::GoesOnAfterLoss, Quirk::OneMine, Quirk::WordOnHit];
        resume_on(&mut game, FIELD, mine, &[36]);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!(log.check(), Ok(()));
        log.reports[0].outcome
    });
    assert!(outcomes.contains(&Outcome::Lost));
}

/// Asserts that the game is won whichever of two cells is the mine, and that only one costs a life.
fn assert_survives_wrong_guess(ending: &Ending, quirks: &[Quirk]) {
    let lives_lost = ['a', 'b'].map(|mine| {
        let mut game = FakeGame::seeded(1);
        game.behaviour.ending = ending.clone();
        game.behaviour.quirks = [quirks, &[Quirk::Lives]].concat();
        resume_on(&mut game, FIELD, mine, &[36]);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!((log.check(), log.reports[0].outcome), (Ok(()), Outcome::Won), "{quirks:?}");
        log.desktop.game.borrow().survived.len()
    });
    assert_eq!(lives_lost.iter().sum::<usize>(), 1, "{quirks:?}");
}

#[test]
fn a_guess_that_costs_a_life_is_no_loss_and_its_mine_gets_no_second_click() {
    assert_survives_wrong_guess(&Ending::Nothing, &[]);
    assert_survives_wrong_guess(&Ending::Nothing, &[Quirk::HidesSurvivedMines]);
}

#[test]
fn a_game_whose_lives_cannot_be_counted_is_played_on_if_it_takes_another_click() {
    assert_survives_wrong_guess(&Ending::Alert, &[Quirk::PlainLives]);
    assert_survives_wrong_guess(&Ending::Alert, &[Quirk::PlainLives, Quirk::AlertsOfLostLife]);
}

#[test]
fn a_single_mine_is_a_loss_if_the_next_click_does_nothing_or_starts_another_game() {
    let cases = [
        (f2(), vec![]),
        (Restart::ClickOnBoard, vec![]),
        (Restart::ClickOnBoard, vec![Quirk::OpensOnRestart]),
    ];
    for (restart, quirks) in cases {
        let outcomes = ['a', 'b'].map(|mine| {
            let mut game = FakeGame::seeded(1);
            (game.behaviour.ending, game.behaviour.restart) = (Ending::Nothing, restart.clone());
            game.behaviour.quirks = [&quirks[..], &[Quirk::OneMine]].concat();
            resume_on(&mut game, FIELD, mine, &[36]);
            let log = Log::new(&FakeDesktop::new(game)).play(None, &games(2));
            assert_eq!(log.check(), Ok(()), "{restart:?}, {quirks:?}");
            log.reports[0].outcome
        });
        assert!(outcomes.contains(&Outcome::Lost));
    }
}

#[test]
fn a_late_message_about_a_single_mine_is_timed_although_the_bot_has_waited_for_lives() {
    let delays = ['a', 'b'].map(|mine| {
        let mut game = FakeGame::seeded(1);
        game.behaviour.ending = Ending::Overlay(WORDS);
        game.behaviour.quirks = vec![Quirk::OneMine, Quirk::VeryLateEnding];
        resume_on(&mut game, FIELD, mine, &[36]);
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(1));
        assert_eq!(log.check(), Ok(()));
        (log.reports[0].outcome, log.calibration().behaviour.ending_ms > 1000)
    });
    assert!(delays.contains(&(Outcome::Lost, true)), "{delays:?}");
}

#[test]
fn a_game_with_lives_is_lost_with_the_last_of_them() {
    for (ending, quirks) in [
        (Ending::Nothing, vec![Quirk::Lives]),
        (Ending::Nothing, vec![Quirk::Lives, Quirk::TellsOfLostLife]),
        (Ending::Nothing, vec![Quirk::Lives, Quirk::PlainLives]),
        (Ending::Alert, vec![Quirk::Lives, Quirk::PlainLives]),
        (Ending::Nothing, vec![Quirk::Lives, Quirk::LifeWithoutHeart]),
    ] {
        let mut game = FakeGame::seeded(3);
        (game.behaviour.ending, game.behaviour.quirks) = (ending, quirks.clone());
        game.resize("9x9/32".parse().unwrap());
        let log = Log::new(&FakeDesktop::new(game)).play(None, &games(4));
        assert_eq!(log.check(), Ok(()), "{quirks:?}");
        assert!(log.reports.iter().any(|game| game.outcome == Outcome::Lost));
    }
}
