//! Who chooses the moves: the user's own program, or the efficient style.

use crate::click_log::ClickLog;
use crate::desktop::{Desktop, MINESIGHT};

fn with_game() -> Desktop {
    let mut desktop = Desktop::new();
    desktop.start_game("minesight game --json --board 9x9/10 --no-guess --rule modern --seed 1");
    desktop
}

#[test]
fn the_python_example_and_the_solvers_own_stream_each_play() {
    let desktop = with_game();
    let own = desktop.minesight(&format!(
        "play --strategy '{MINESIGHT} solve --stream' --style chord --games 2"
    ));
    desktop.write("strategy.py", include_str!("../../examples/strategy.py"));
    let example = desktop.minesight("play --strategy 'python3 strategy.py' --games 3");
    let wins = own.wins_of(2) + example.wins_of(3);
    assert_eq!(desktop.verdicts(5).iter().filter(|game| game["result"] == "won").count(), wins);
    assert!(wins >= 2);
}

#[test]
fn a_strategy_that_hangs_dies_or_is_wrong_gets_a_clear_error_and_no_click() {
    let desktop = with_game();
    let log = ClickLog::start(&desktop);
    desktop.write(
        "off.json",
        r#"{"moves": [{"action": "open", "cell": [0, 0]}, {"action": "open", "cell": [9, 0]}]}"#,
    );
    for (command, cause) in [
        ("sleep 100", "gave no answer within 10 s"),
        ("false", "ended without an answer"),
        ("echo nonsense", "gave a bad answer"),
        ("cat off.json", "9,0, which is off this 9x9 board"),
        ("no-such-program", "could not be started"),
    ] {
        desktop.minesight(&format!("play --strategy '{command}'")).exits(2).says(cause);
    }
    assert_eq!(log.presses(), []);
}

/// Checks the reported efficiency against the clicks that the X server saw. `chord_buttons` is how
/// many presses the game's chord takes.
fn assert_efficiency_is_that_of_the_clicks(desktop: &Desktop, games: usize, chord_buttons: usize) {
    let log = ClickLog::start(desktop);
    let said = desktop.minesight(&format!("play --style efficient --games {games}"));
    assert!(said.wins_of(games) > 0);
    let count = |game: &serde_json::Value, key| game[key].as_f64().unwrap();
    let reported: f64 = said.lines.iter().map(|game| count(game, "clicks")).sum();
    let clicks = log.clicks();
    assert_eq!(clicks.len(), reported as usize);
    assert!(
        clicks
            .iter()
            .any(|buttons| buttons.len() == chord_buttons && *buttons != [1] && *buttons != [3])
    );
    for game in said.lines.iter().filter(|game| game["result"] == "won") {
        let efficiency = count(game, "three_bv") / count(game, "clicks");
        assert!((count(game, "efficiency") - efficiency).abs() < 0.001, "{game}");
    }
}

#[test]
fn the_efficiency_on_the_built_in_game_is_that_of_the_clicks_sent() {
    let mut desktop = Desktop::new();
    desktop.start_game("minesight game --board 16x16/40 --no-guess --seed 1");
    assert_efficiency_is_that_of_the_clicks(&desktop, 3, 2);
}

#[test]
fn the_efficiency_on_winemine_is_that_of_the_clicks_sent() {
    let mut desktop = Desktop::new();
    crate::clones::start_winemine(&mut desktop);
    assert_efficiency_is_that_of_the_clicks(&desktop, 6, 1);
}

#[test]
fn the_users_way_to_a_new_game_overrules_the_profiles() {
    let desktop = with_game();
    // In the built-in game, 2 starts an intermediate game, and F2 another of this size.
    let said = desktop.minesight("play --games 2 --new-game 2");
    said.wins_of(2);
    assert_eq!(said.lines[1]["board_size"], "16x16");
}
