//! Real clones, learned by playing with no shipped profile and nobody to answer.
//! `scripts/soak-learning` runs the same on expert boards, with more games.

use std::fs;
use std::time::Instant;

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, Rectangle};

use crate::click_log::ClickLog;
use crate::clones::{by_length, soak_games, start_kmines, start_winemine};
use crate::desktop::{Desktop, MINESIGHT, eventually};

const ALONE: &str = "--no-builtin-profiles";

/// Learns the game that has been started, checks `[game]` against `facts`, and plays with the
/// profile. Prints a row of the table. The game has this many labelled `buttons` that may be pressed.
fn learn_and_play(desktop: &Desktop, clone: &str, buttons: usize, facts: &str) {
    let (clicks, start) = (ClickLog::start(desktop), Instant::now());
    let said = desktop.minesight(&format!("calibrate --out own.toml --yes {ALONE}")).exits(0);
    let seconds = start.elapsed().as_secs_f64();
    clicks.assert_all_on_grid_or_buttons(
        desktop.first_grid.unwrap(),
        1,
        2 * said.messages.matches("game ").count(),
        buttons,
    );
    let profile: toml::Table =
        fs::read_to_string(desktop.file("own.toml")).unwrap().parse().unwrap();
    let has_won = said.messages.contains(": won");
    for (key, fact) in facts.parse::<toml::Table>().unwrap() {
        let learned = profile["game"].get(&key);
        assert!(
            learned == Some(&fact) || (key == "win_needs_flags" && !has_won),
            "{key}: {learned:?}\n{}",
            said.messages
        );
    }
    for tile in ["covered", "empty", "1", "2", "flag"] {
        assert!(
            said.lines[0]["tiles"].as_array().unwrap().contains(&json!(tile)),
            "{}",
            said.lines[0]
        );
    }
    let games = soak_games().unwrap_or(3);
    let played = desktop.minesight(&format!("play --profile own.toml --games {games} {ALONE}"));
    let wins = played.wins_of(games);
    println!(
        "| {clone} | {} | {seconds:.0} s | {wins} of {games} |",
        played.lines[0]["board_size"].as_str().unwrap()
    );
}

#[test]
fn sgt_mines_is_learned() {
    let mut desktop = Desktop::new();
    desktop.start_game(by_length("sgt-mines 16x16n40", "sgt-mines 30x16n99"));
    learn_and_play(
        &desktop,
        "sgt-mines",
        0,
        "chord = ['middle', 'both', 'left']\nnew_game = 'n'\nwin_needs_flags = false",
    );
}

#[test]
fn winemine_is_learned() {
    let mut desktop = Desktop::new();
    start_winemine(&mut desktop);
    learn_and_play(&desktop, "winemine", 1, "chord = ['middle', 'both']\nwin_needs_flags = false");
}

#[test]
fn pygame_minesweeper_is_learned() {
    let mut desktop = Desktop::new();
    desktop.start_game(by_length("minesweeper intermediate", "minesweeper expert"));
    learn_and_play(&desktop, "pygame-minesweeper", 0, "chord = []\nwin_needs_flags = false");
}

#[test]
fn gnome_mines_is_learned() {
    let mut desktop = Desktop::new();
    desktop.run("gsettings set org.gnome.Mines window-width 1100");
    desktop.run("gsettings set org.gnome.Mines window-height 600");
    desktop.start_game(&format!("dbus-run-session gnome-mines {}", by_length("--medium", "--big")));
    learn_and_play(
        &desktop,
        "gnome-mines",
        2,
        "chord = ['left']\nnew_game_steps = [{ button = 'play again' }]\nhover = true\nwin_needs_flags = false",
    );
}

#[test]
fn kmines_is_learned() {
    let mut desktop = Desktop::new();
    start_kmines(&mut desktop, "Easy");
    // It has "New" on its toolbar and in its Game menu, and either will do.
    learn_and_play(&desktop, "kmines", 3, "chord = ['middle', 'both']\nwin_needs_flags = false");
}

/// Its digits are a few pixels on a sign, and its empty cells have a sign too.
#[test]
fn kmines_is_learned_in_a_theme_that_no_shipped_profile_knows() {
    let desktop = Desktop::none();
    desktop.write(
        ".config/kminesrc",
        "[KgDifficulty]\nLevel=Medium\n[KgTheme]\nTheme=themes/green.desktop\n",
    );
    let line = format!("play --launch 'dbus-run-session kmines' --headless --games 4 {ALONE}");
    desktop.minesight(&line).says("learning the 16x16").wins_of(4);
}

#[test]
fn xbomb_is_learned() {
    let _turn = crate::clones::XBOMB_TURN.lock();
    let mut desktop = Desktop::new();
    desktop.start_game(&format!("xbomb -square -{}", by_length(2, 3)));
    learn_and_play(
        &desktop,
        "xbomb",
        1,
        "chord = ['middle', 'both', 'left']\nnew_game_steps = [{ button = 'restart' }]\nwin_needs_flags = true",
    );
}

#[test]
fn xdemineur_is_learned() {
    let mut desktop = Desktop::new();
    desktop.start_game(&format!("xdemineur -geometry {}", by_length("16x16 -m 30", "30x16 -m 99")));
    learn_and_play(
        &desktop,
        "xdemineur",
        0,
        "chord = ['middle']\nfirst_click = 'automatic'\nwin_needs_flags = true",
    );
}

#[test]
fn play_learns_a_launched_game_and_finds_its_profile_the_next_time() {
    let desktop = Desktop::none();
    let play = || {
        desktop.minesight(&format!("play --launch 'sgt-mines 9x9n10' --headless --games 2 {ALONE}"))
    };
    let saved = desktop.file(".config/minesight/profiles/sgt-mines-learned.toml");
    assert_eq!(play().says(&format!("saved the profile in {}", saved.display())).wins_of(2), 2);
    let again = play().says("board of `sgt-mines-learned`");
    assert!(!again.messages.contains("learning the"), "{}", again.messages);
    assert_eq!(again.wins_of(2), 2);
}

#[test]
fn play_saves_a_tile_that_its_profile_lacked() {
    let mut desktop = Desktop::new();
    desktop.start_game("sgt-mines 16x16n40");
    desktop.write("own.toml", "format = 1\nextends = 'sgt-mines'\n[skin]\nslack = 0.04\nsignatures.3 = []\npatches.3 = []\n");
    let said =
        desktop.minesight("play --profile own.toml --games 3").says("learned a new look of: 3");
    assert_eq!(said.says("saved the new tiles in").wins_of(3), 3);
    assert_eq!(desktop.minesight("play --profile own --no-learn --games 2").wins_of(2), 2);
}

#[test]
fn an_unknown_grid_gets_no_click_unless_it_is_named_or_allowed_and_then_only_one() {
    let desktop = Desktop::new();
    // Squared paper, drawn on the desktop itself.
    let (connection, root) = desktop.connect();
    let pen = connection.generate_id().unwrap();
    connection.create_gc(pen, root, &CreateGCAux::new().foreground(0x00E0_E0E0)).unwrap();
    let square = |(column, row): (i16, i16)| Rectangle {
        x: 300 + 30 * column,
        y: 200 + 30 * row,
        width: 28,
        height: 28,
    };
    let squares: Vec<_> = itertools::iproduct!(0..10, 0..10).map(square).collect();
    connection.poly_fill_rectangle(root, pen, &squares).unwrap().check().unwrap();
    let clicks = ClickLog::start(&desktop);
    eventually("the grid", || {
        desktop.minesight("play").messages.contains("add --yes or --region").then_some(())
    });
    desktop.minesight("calibrate --out own.toml").exits(1).says("may not be Minesweeper");
    desktop.minesight("play --yes --no-learn").exits(1);
    assert_eq!(clicks.presses(), []);
    desktop
        .minesight("play --region 0,0,1600,1000")
        .exits(1)
        .says("does not behave like Minesweeper");
    assert_eq!(clicks.presses().len(), 1);
    for (keys, presses, outcome) in [
        ("\n", 0, "may not be Minesweeper"),
        ("no\n", 0, "may not be Minesweeper"),
        ("\x04", 0, "may not be Minesweeper"),
        ("Y\n", 1, "does not behave like Minesweeper"),
    ] {
        desktop.write("keys", keys);
        let mut terminal = desktop.line("script --quiet --return /dev/null --command");
        terminal.arg("\"$MINESIGHT\" play").env("MINESIGHT", MINESIGHT);
        let said = terminal.stdin(fs::File::open(desktop.file("keys")).unwrap()).output().unwrap();
        let shown = String::from_utf8_lossy(&said.stdout);
        assert!(shown.contains("Click on it") && shown.contains(outcome), "{shown}");
        assert_eq!((said.status.code(), clicks.presses().len()), (Some(1), presses), "{shown}");
    }
    assert!(!desktop.file(".config/minesight").exists());
}
