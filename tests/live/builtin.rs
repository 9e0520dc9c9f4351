//! The built-in game, through real capture and real clicks.

use crate::desktop::{Desktop, MINESIGHT, eventually, middle_of};

#[test]
fn the_demo_wins_without_a_display() {
    let said = Desktop::none().minesight("demo --games 2").says("the game itself confirms 2 wins");
    assert_eq!(said.wins_of(2), 2);
}

#[test]
fn the_demo_plays_its_own_game_and_leaves_a_larger_one_alone() {
    let mut desktop = Desktop::new();
    let other = desktop.start_game("minesight game --board 40x30/100");
    let said = desktop.minesight("demo --board 9x9/10").says("confirms 1 win");
    assert_eq!((said.wins_of(1), desktop.board()), (1, other));
}

#[test]
fn each_style_wins_and_the_game_counts_the_same_clicks() {
    let mut desktop = Desktop::new();
    desktop.start_game("minesight game --json --no-guess --rule modern --seed 1");
    for (game, style) in ["open", "flag", "chord"].into_iter().enumerate() {
        let said = desktop.minesight(&format!("play --mines 99 --style {style}")).says("MIT-SHM");
        let verdict = &desktop.verdicts(game + 1)[game];
        assert_eq!((said.wins_of(1), &verdict["result"]), (1, &"won".into()));
        assert_eq!(said.lines[0]["clicks"], verdict["clicks"], "{style}");
    }
}

#[test]
fn without_shared_memory_it_falls_back_to_xcap() {
    let desktop = Desktop::with_server_options("-extension MIT-SHM");
    assert_eq!(
        desktop.minesight("demo --board 16x16/40").says("capturing with xcap").wins_of(1),
        1
    );
}

#[test]
fn both_geometries_have_the_classic_client_area_and_are_told_apart() {
    for (options, profile, client) in [
        ("--skin xp", "winxp", "500x320"),
        ("--skin 98", "win98", "504x324"),
        ("--skin 98 --scale 2", "win98", "1008x648"),
    ] {
        let mut desktop = Desktop::new();
        let board = desktop.start_game(&format!("minesight game {options}"));
        assert_eq!(
            (&board["profile"], &board["board"][15]),
            (&profile.into(), &"#".repeat(30).into())
        );
        assert!(desktop.run("xdotool search --class minesight getwindowgeometry").contains(client));
        desktop.minesight("play --mines 99").says(&format!("`{profile}`")).wins_of(1);
    }
}

#[test]
fn a_person_can_mark_lose_and_start_anew_with_the_face() {
    let mut desktop = Desktop::new();
    let board = desktop.start_game("minesight game --json --board 9x9/79 --seed 1");
    let click = |column, row, button| {
        desktop.run(&format!(
            "xdotool mousemove {} click {button} sleep 0.1",
            middle_of(&board, column, row)
        ))
    };
    let shows = |row: usize, start: &str| {
        eventually(start, || {
            desktop.board()["board"][row].as_str().unwrap().starts_with(start).then_some(())
        });
    };
    for (column, button) in [(0, 3), (1, 3), (1, 3)] {
        click(column, 8, button);
    }
    shows(8, "F?#");
    click(0, 0, 1);
    click(1, 0, 1);
    shows(0, "3!*");
    assert_eq!(
        (&desktop.verdicts(1)[0]["result"], &desktop.verdicts(1)[0]["clicks"]),
        (&"lost".into(), &5.into())
    );
    click(4, -2, 1);
    shows(0, "#########");
}

#[test]
fn a_minimised_game_is_restored() {
    let mut desktop = Desktop::new();
    desktop.start_game("minesight game --no-guess --board 9x9/10");
    desktop.run("xdotool search --class minesight windowminimize --sync");
    eventually("the window to go", || (desktop.minesight("read").code == Some(1)).then_some(()));
    assert_eq!(desktop.minesight("play --mines 10").wins_of(1), 1);
}

#[test]
fn a_game_that_needs_a_guess_is_stuck_without_a_terminal() {
    let launch = format!(
        "play --headless --no-guess --mines 60 --launch '{MINESIGHT} game --board 9x9/60 --seed 1'"
    );
    assert_eq!(Desktop::none().minesight(&launch).exits(1).lines[0]["result"], "stuck");
}

#[test]
fn what_the_desktop_lacks_is_named() {
    let nowhere = Desktop::none();
    for command in ["play", "read", "game"] {
        nowhere.minesight(command).exits(3).says("DISPLAY");
    }
    nowhere
        .minesight("play --headless --launch no-such-game")
        .exits(3)
        .says("`no-such-game` was not found");
    nowhere
        .minesight("play --headless --launch false")
        .exits(3)
        .says("ended before it showed a board");
    nowhere.minesight("play --headless").exits(2).says("need --launch");
    Desktop::new().minesight("play").exits(1).says("no Minesweeper board");
}

#[test]
fn a_launch_command_goes_through_no_shell() {
    let desktop = Desktop::none();
    desktop
        .minesight("play --headless --launch 'false; touch made'")
        .exits(3)
        .says("starting: 'false;' touch made");
    assert!(!desktop.file("made").exists());
}

#[test]
fn the_game_deals_the_layout_of_an_mbf_file() {
    let mut desktop = Desktop::new();
    desktop.write("two.mbf", [9, 8, 0, 2, 8, 0, 3, 7]);
    desktop.start_game("minesight game --json --layout two.mbf");
    assert_eq!(desktop.minesight("play").wins_of(1), 1);
    let board = &desktop.board()["board"];
    assert_eq!((&board[0], &board[7]), (&".......1F".into(), &"..1F1....".into()));
}

#[test]
fn with_no_arguments_and_no_desktop_it_prints_the_help() {
    let said = Desktop::none().line("minesight").output().unwrap();
    assert!(String::from_utf8_lossy(&said.stderr).contains("Usage: minesight"));
}
