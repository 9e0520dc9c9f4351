//! Real clones. `scripts/soak` runs these same tests with more games.

use std::fs;
use std::sync::Mutex;

use serde_json::Value;

use crate::click_log::ClickLog;
use crate::desktop::{Desktop, Said, eventually, json_lines, middle_of};
use crate::window_log::WindowLog;

pub(crate) fn soak_games() -> Option<usize> {
    std::env::var("MINESIGHT_SOAK_GAMES")
        .ok()
        .map(|games| games.parse().expect("a number of games"))
}

/// `short` in an ordinary run, and `expert` in a soak.
pub(crate) fn by_length<T>(short: T, expert: T) -> T {
    if soak_games().is_some() { expert } else { short }
}

/// Leaves the game as a careless player would: begun, with flags and question marks at random.
fn make_a_mess(desktop: &Desktop) {
    let click = |board: &Value, (column, row), button| {
        let place = middle_of(board, column, row);
        // Slowly, since some games take two quick clicks for one double click.
        desktop
            .run(&format!("xdotool mousemove {place} click {button} sleep 0.3 mousemove 1599 999"));
    };
    let cells = |board: &Value, wanted: &str| -> Vec<(i64, i64)> {
        let rows = (0..).zip(board["board"].as_array().unwrap());
        let cells = rows.flat_map(|(y, row)| {
            (0..).zip(row.as_str().unwrap().chars()).map(move |(x, c)| (x, y, c))
        });
        cells.filter(|&(.., cell)| wanted.contains(cell)).map(|(x, y, _)| (x, y)).collect()
    };
    if cells(&desktop.board(), ".12345678").is_empty() {
        click(&desktop.board(), (3, 3), 1);
    }
    let board = desktop.board();
    let covered = cells(&board, "#");
    for (nth, &cell) in covered.iter().step_by(covered.len().div_ceil(6)).enumerate() {
        (0..=nth % 2).for_each(|_| click(&board, cell, 3));
    }
    assert!(!cells(&desktop.board(), "F").is_empty());
}

/// Plays `short` games, or those of a soak. Prints a row of the table, and counts the wins.
fn play(desktop: &Desktop, clone: &str, options: &str, short: usize) -> (usize, usize) {
    // One style of each clone is soaked in full.
    let is_extra = options.contains("--style flag") || options.contains("--style chord");
    let games = soak_games().map_or(short, |games| if is_extra { games.min(20) } else { games });
    // A later style finds the game over.
    if !is_extra {
        make_a_mess(desktop);
    }
    let clicks = ClickLog::start(desktop);
    let grid = desktop.first_grid.expect("a game was started");
    let said: Said =
        desktop.minesight(&format!("play --games {games} {options}")).says(&format!("`{clone}`"));
    let wins = said.wins_of(games);
    clicks.assert_none_strayed(grid, &said);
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
fn the_gtk_and_kde_games_are_launched_on_a_private_display() {
    for profile in ["gnome-mines", "kmines"] {
        Desktop::none()
            .minesight(&format!("play --profile {profile} --launch --headless --games 2 --yes"))
            .wins_of(2);
    }
}

pub(crate) const WINEMINE_KEY: &str = r"'HKCU\Software\Microsoft\WinMine'";

/// Returns its level, from 0, and its mines.
pub(crate) fn start_winemine(desktop: &mut Desktop) -> (u32, u32) {
    desktop.run("wineboot --init");
    let (level, width, height, mines) = by_length((0, 9, 9, 10), (2, 30, 16, 99));
    for (name, value) in
        [("Difficulty", level), ("Width", width), ("Height", height), ("Mines", mines)]
    {
        desktop.run(&format!("wine reg add {WINEMINE_KEY} /v {name} /t REG_DWORD /d {value} /f"));
    }
    desktop.start_game("wine winemine");
    (level, mines)
}

#[test]
fn winemine_is_won_in_each_style_and_keeps_the_record() {
    let mut desktop = Desktop::new();
    let (level, mines) = start_winemine(&mut desktop);
    for style in ["open", "flag", "chord"] {
        // Nine beginner games in ten are won, so seven losses in a row are a fault.
        let (wins, _) = play(&desktop, "winemine", &format!("--mines {mines} --style {style}"), 7);
        assert!(wins > 0, "{style}");
    }
    let record = desktop.run(&format!("wine reg query {WINEMINE_KEY} /v Time{}", level + 1));
    let seconds = u32::from_str_radix(record.trim().rsplit_once("0x").unwrap().1, 16).unwrap();
    assert!(seconds < 999, "{record}");
}

#[test]
fn pygame_minesweeper_records_every_win() {
    let mut desktop = Desktop::new();
    let (level, mines) = by_length(("basic", 10), ("expert", 99));
    desktop.start_game(&format!("minesweeper {level}"));
    let (wins, _) = play(&desktop, "pygame-minesweeper", "--record games", 6);
    let scores = fs::read(desktop.file(".local/share/pygame-minesweeper/high-score.json")).unwrap();
    let mut times =
        serde_json::from_slice::<Value>(&scores).unwrap()[level].as_array().unwrap().clone();
    // It records a win again for a click that was on its way as the game ended.
    times.dedup();
    // It also counts a hit mine as an opened cell, and so records a loss on the last cell as a win.
    let journal = json_lines(&fs::read(desktop.file("games/recording.jsonl")).unwrap());
    let unopened =
        |step: &Value| step["board"].to_string().matches(['#', 'F', '?', 'X', '*', '!']).count();
    let lost: Vec<_> = journal.iter().filter(|step| step["state"] == "lost").collect();
    let lost_on_last_cell = lost.iter().filter(|step| unopened(step) == mines + 1);
    assert_eq!(times.len(), wins + lost_on_last_cell.count(), "{times:?} with {lost:?}");
}

#[test]
fn gnome_mines_records_every_win() {
    let mut desktop = Desktop::new();
    let (level, scores) = by_length(("--small", "8-8-10"), ("--big", "30-16-99"));
    if soak_games().is_some() {
        desktop.run("gsettings set org.gnome.Mines window-width 1100");
        desktop.run("gsettings set org.gnome.Mines window-height 600");
    }
    desktop.start_game(&format!("dbus-run-session gnome-mines {level}"));
    let (wins, _) = play(&desktop, "gnome-mines", "", 6);
    let scores =
        fs::read_to_string(desktop.file(".local/share/gnome-mines/scores").join(scores)).unwrap();
    assert_eq!(scores.lines().count(), wins);
}

#[test]
fn gnome_mines_is_not_played_while_its_board_is_scrolled() {
    let mut desktop = Desktop::new();
    desktop.start("dbus-run-session gnome-mines --big");
    eventually("a part of the board", || {
        desktop.minesight("read").messages.contains("found a").then_some(())
    });
    assert!(
        desktop.minesight("play").exits(1).says("enlarge its window").lines[0]["error"].is_string()
    );
}

/// At the level `short`, unless this is a soak.
pub(crate) fn start_kmines(desktop: &mut Desktop, short: &str) {
    let level = by_length(short, "Hard");
    desktop.write(".config/kminesrc", format!("[KgDifficulty]\nLevel={level}\n"));
    desktop.start_game("dbus-run-session kmines");
}

#[test]
fn kmines_is_played_past_its_dialogs() {
    let mut desktop = Desktop::new();
    start_kmines(&mut desktop, "Medium");
    let windows = WindowLog::start(&desktop);
    let (wins, _) = play(&desktop, "kmines", "", 8);
    // The game confirms each win with its score dialog.
    let titles = windows.titles();
    let scores = titles.iter().flatten().filter(|title| title.contains("High Scores")).count();
    let missed = titles.iter().filter(|title| title.is_none()).count();
    assert!(wins > 0 && (scores..=scores + missed).contains(&wins), "{wins} wins, {titles:?}");
    println!("kmines showed {scores} score dialogs, and {missed} went before they could be named");
}

/// xbomb keeps one top ten of each level for the whole machine, so its tests take turns.
pub(crate) static XBOMB_TURN: Mutex<()> = Mutex::new(());

#[test]
fn xbomb_gets_the_flags_that_a_win_needs() {
    let _turn = XBOMB_TURN.lock();
    let mut desktop = Desktop::new();
    let level = by_length(2, 3);
    desktop.start_game(&format!("xbomb -square -{level}"));
    let recorded = || {
        let tables = desktop.run("xbomb -square -hiscore");
        let table = tables.split("level (").nth(level).unwrap();
        table.lines().filter(|line| line.contains(" = ") && !line.contains("nobody")).count()
    };
    let before = recorded();
    let (wins, _) = play(&desktop, "xbomb", "", 8);
    assert!(wins > 0);
    println!("xbomb had {before} scores");
    eventually("a score for each win", || (recorded() == (before + wins).min(10)).then_some(()));
}

#[test]
fn xdemineur_is_played_from_its_own_opening() {
    let mut desktop = Desktop::new();
    desktop.start_game(&format!("xdemineur -geometry {}", by_length("16x16 -m 30", "30x16 -m 99")));
    assert!(play(&desktop, "xdemineur", "", 6).0 > 0);
}
