//! Games that no profile knows, played at the first try.

use std::fs;

use crate::browser::chromium;
use crate::desktop::{Desktop, eventually, json_lines};

/// Debian's own Python, which is the one that has Tk.
const PYTHON: &str = "/usr/bin/python3";

fn wait_for_grid(desktop: &Desktop) {
    eventually("a grid", || {
        desktop.minesight("play").messages.contains("may not be Minesweeper").then_some(())
    });
}

fn play_page(query: &str, options: &str) {
    let mut desktop = Desktop::new();
    desktop.write("game.html", include_str!("games/modern.html"));
    desktop.start(&format!(
        "{} 'file://{}{query}'",
        chromium(),
        desktop.file("game.html").display()
    ));
    wait_for_grid(&desktop);
    let first = desktop
        .minesight(&format!("play --yes --games 4 --record games {options}"))
        .says("saved the profile");
    // The profile is this page's own, so the second run needs no consent and learns no skin.
    let second = desktop.minesight("play --games 2").says("board of `minesweeper");
    let wins = first.wins_of(4) + second.wins_of(2);
    assert!((1..6).contains(&wins));
    let title = format!("Minesweeper {wins}:{}", 6 - wins);
    eventually(&title, || {
        desktop.run("xdotool getactivewindow getwindowname").contains(&title).then_some(())
    });
    desktop.minesight("replay games").exits(0);
}

#[test]
fn a_page_with_an_overlay_a_button_and_a_context_menu_is_played() {
    play_page("", "--style flag");
}

#[test]
fn a_page_that_ends_in_an_alert_is_played() {
    play_page("?ending=alert", "");
}

fn start_tk(desktop: &mut Desktop, source: &str, arguments: &str) {
    desktop.write("game.py", source);
    desktop.start(&format!("env {PYTHON} game.py {arguments}"));
    wait_for_grid(desktop);
}

#[test]
fn a_tk_game_that_asks_to_play_again_is_played_with_the_results_that_it_prints() {
    let mut desktop = Desktop::new();
    start_tk(&mut desktop, include_str!("games/tutorial_clone.py"), "");
    let said = desktop.minesight("play --yes --games 5");
    said.wins_of(5);
    let reported: Vec<&str> =
        said.lines.iter().map(|game| game["result"].as_str().unwrap()).collect();
    assert_eq!(
        fs::read_to_string(desktop.file("env.out")).unwrap().lines().collect::<Vec<_>>(),
        reported
    );
    // Its grid fills the window, so the learned profile must not expect a frame around it.
    desktop.minesight("play").says("board of `tk-learned`").wins_of(1);
}

#[test]
fn a_game_whose_grid_fills_its_window_is_played_headless() {
    let desktop = Desktop::none();
    desktop.write("game.py", include_str!("games/tutorial_clone.py"));
    desktop.minesight(&format!("play --launch '{PYTHON} game.py' --headless --games 2")).wins_of(2);
}

#[test]
fn a_game_that_miscounts_is_said_to_break_the_rules_and_the_picture_is_kept() {
    let mut desktop = Desktop::new();
    start_tk(&mut desktop, include_str!("games/tutorial_clone.py"), "--miscount");
    let said = desktop
        .minesight("play --yes --games 20 --record games")
        .exits(1)
        .says("the game broke the rules");
    assert_eq!(said.lines.last().unwrap()["reason"], "rules_broken");
    let journal = json_lines(&fs::read(desktop.file("games/recording.jsonl")).unwrap());
    let kept = journal.iter().find(|line| line["shows"] == "failure").unwrap();
    assert!(desktop.file("games").join(kept["picture"].as_str().unwrap()).is_file());
}

#[test]
fn an_empty_table_gets_no_click_and_a_real_game_beside_it_is_preferred() {
    let mut desktop = Desktop::new();
    start_tk(&mut desktop, include_str!("games/empty_table.py"), "");
    desktop.start("sgt-mines 9x9n10");
    desktop.run("xdotool search --sync --onlyvisible --class sgt-mines windowmove --sync 900 200");
    assert_eq!(desktop.minesight("play").says("`sgt-mines`").wins_of(1), 1);
    assert_eq!(fs::read_to_string(desktop.file("env.out")).unwrap(), "");
}
