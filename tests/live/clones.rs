//! Real clones. `scripts/soak` runs these same tests with more games.

use std::fs;

use serde_json::Value;

use crate::desktop::{Desktop, Said};

fn soak_games() -> Option<usize> {
    std::env::var("MINESIGHT_SOAK_GAMES")
        .ok()
        .map(|games| games.parse().expect("a number of games"))
}

/// Plays `short` games, or those of a soak. Prints a row of the table, and counts the wins.
fn play(desktop: &Desktop, clone: &str, options: &str, short: usize) -> (usize, usize) {
    let games = soak_games().unwrap_or(short);
    let said: Said =
        desktop.minesight(&format!("play --games {games} {options}")).says(&format!("`{clone}`"));
    let wins = said.wins_of(games);
    let won = said.lines.iter().filter(|game| game["result"] == "won");
    let mut seconds: Vec<f64> = won.map(|game| game["seconds"].as_f64().unwrap()).collect();
    seconds.sort_by(f64::total_cmp);
    let size = said.lines[0]["board_size"].as_str().unwrap();
    println!(
        "| {clone} {options} | {size} | {wins} of {games} | {:.2} s |",
        seconds.get(wins / 2).unwrap_or(&f64::NAN)
    );
    (wins, games)
}

#[test]
fn sgt_mines_is_won_every_time() {
    let mut desktop = Desktop::new();
    desktop.start_game("sgt-mines 30x16n99");
    for style in ["open", "chord"] {
        let (wins, games) = play(&desktop, "sgt-mines", &format!("--mines 99 --style {style}"), 3);
        assert_eq!(wins, games);
    }
}

#[test]
fn sgt_mines_is_launched_by_its_profile_on_a_private_display() {
    let said = Desktop::none()
        .minesight("play --profile sgt-mines --launch --headless --games 2 --mines 99");
    assert_eq!(said.says("starting: sgt-mines").wins_of(2), 2);
}

#[test]
fn winemine_is_won_in_each_style_and_keeps_the_record() {
    const KEY: &str = r"'HKCU\Software\Microsoft\WinMine'";
    let mut desktop = Desktop::new();
    desktop.run("wineboot --init");
    let (level, width, height, mines) =
        if soak_games().is_some() { (2, 30, 16, 99) } else { (0, 9, 9, 10) };
    for (name, value) in
        [("Difficulty", level), ("Width", width), ("Height", height), ("Mines", mines)]
    {
        desktop.run(&format!("wine reg add {KEY} /v {name} /t REG_DWORD /d {value} /f"));
    }
    desktop.start_game("wine winemine");
    for style in ["open", "flag", "chord"] {
        // Nine beginner games in ten are won, so seven losses in a row are a fault.
        let (wins, _) = play(&desktop, "winemine", &format!("--mines {mines} --style {style}"), 7);
        assert!(wins > 0, "{style}");
    }
    let record = desktop.run(&format!("wine reg query {KEY} /v Time{}", level + 1));
    let seconds = u32::from_str_radix(record.trim().rsplit_once("0x").unwrap().1, 16).unwrap();
    assert!(seconds < 999, "{record}");
}

#[test]
fn pygame_minesweeper_records_every_win() {
    let mut desktop = Desktop::new();
    let (level, mines) = if soak_games().is_some() { ("expert", 99) } else { ("basic", 10) };
    desktop.start_game(&format!("minesweeper {level}"));
    let (wins, _) = play(&desktop, "pygame-minesweeper", &format!("--mines {mines}"), 6);
    let scores = fs::read(desktop.file(".local/share/pygame-minesweeper/high-score.json")).unwrap();
    let mut times =
        serde_json::from_slice::<Value>(&scores).unwrap()[level].as_array().unwrap().clone();
    // It records a win again for a click that was on its way as the game ended.
    times.dedup();
    assert_eq!(times.len(), wins);
}
