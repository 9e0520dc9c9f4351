//! Recording real games, and replaying them.

use rustix::process::Signal;

use crate::desktop::{Desktop, eventually};

#[test]
fn a_recording_holds_only_the_game_and_is_not_replaced_unasked() {
    let desktop = Desktop::none();
    desktop.minesight("demo --board 16x16/40 --style chord --record games").wins_of(1);
    assert_eq!(
        image::image_dimensions(desktop.file("games/game-0001-step-0001.png")).unwrap(),
        (276, 320)
    );
    desktop.minesight("replay games").exits(0);
    desktop.minesight("demo --record games").exits(2).says("--force");

    desktop.write("games/notes.txt", "mine");
    desktop.minesight("demo --board 9x9/1 --record games --force").wins_of(1);
    assert!(
        desktop.file("games/notes.txt").exists()
            && !desktop.file("games/game-0001-step-0005.png").exists()
    );
    desktop.minesight("replay games").exits(0);
}

#[test]
fn a_recording_replays_after_a_kill() {
    let desktop = Desktop::none();
    let bot = desktop.start_bot("demo --games 1000 --record games");
    eventually("a second game", || {
        desktop.file("games/game-0002-step-0003.png").exists().then_some(())
    });
    bot.signal(Signal::KILL);
    assert_eq!(bot.said().code, None);
    desktop.minesight("replay games").exits(0);
}

#[test]
fn a_recording_keeps_the_rules_that_it_was_played_with() {
    let desktop = Desktop::none();
    desktop.minesight("demo --seed 1 --level basic --rules well-known --record games").wins_of(1);
    desktop.minesight("replay games").exits(0);
    let journal = std::fs::read_to_string(desktop.file("games/recording.jsonl")).unwrap();
    desktop.write("games/recording.jsonl", journal.split_once('\n').unwrap().1);
    desktop.minesight("replay games").exits(1);
}
