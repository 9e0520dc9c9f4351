//! A scripted player beside the assistant: hints on an unknown clone, and the review of each game.

use std::fs::{self, File};
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::assist::{ASSISTANT, wait_for_headline};
use crate::click_log::ClickLog;
use crate::desktop::{Desktop, Running, eventually, middle_of};

/// The width and the total of `games/seeded_clone.py`.
const SIDE: i64 = 8;
const MINES: usize = 7;

/// A person at the clone, who knows where its mines are.
struct Player<'a> {
    desktop: &'a Desktop,
    clicks: usize,
}

/// Starts the clone with Debian's own Python, which is the one that has Tk.
fn start_clone(desktop: &Desktop) -> Running {
    desktop.write("game.py", include_str!("games/seeded_clone.py"));
    let clone = Running::start(&mut desktop.line("/usr/bin/python3 game.py"));
    desktop.run("xdotool search --sync --onlyvisible --name 'Flat Minesweeper'");
    clone
}

fn counted(count: usize, what: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
}

impl Player<'_> {
    /// What the clone itself says that it shows.
    fn state(&self) -> Value {
        let text = eventually("the clone", || fs::read(self.desktop.file("state.json")).ok());
        serde_json::from_slice(&text).unwrap()
    }

    fn signs(&self) -> Vec<char> {
        let state = self.state();
        state["board"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row.as_str().unwrap().chars())
            .collect()
    }

    fn click(&mut self, cell: i64, button: u8) {
        let (before, place) = (self.signs(), middle_of(&self.state(), cell % SIDE, cell / SIDE));
        self.desktop.run(&format!("xdotool mousemove {place} click {button}"));
        eventually("the click", || (self.signs() != before).then_some(()));
        self.clicks += 1;
    }

    fn new_game(&self) {
        self.desktop.run(
            "xdotool search --name 'Flat Minesweeper' windowactivate --sync key --window 0 F2",
        );
        eventually("a new game", || self.signs().iter().all(|&sign| sign == '#').then_some(()));
    }

    /// The safe cells and the mines without a flag, worked out from the clone's own account.
    fn certain_cells(&self) -> [Vec<i64>; 2] {
        let signs = self.signs();
        let rows: Vec<String> = signs.chunks(SIDE as usize).map(String::from_iter).collect();
        self.desktop.write("board.txt", format!("{SIDE}x{SIDE}/{MINES}\n{}", rows.join("\n")));
        let solution = self.desktop.minesight("solve board.txt").exits(0).lines.remove(0);
        ["safe", "certain_mines"].map(|key| {
            let cells = solution[key].as_array().unwrap().iter();
            let cells =
                cells.map(|cell| cell[1].as_i64().unwrap() * SIDE + cell[0].as_i64().unwrap());
            cells.filter(|&cell| signs[cell as usize] == '#').collect()
        })
    }

    /// Plays one game from its opening on, and calls `check` with the headline that is right for
    /// each board. It flags one mine, and if it `loses`, clicks on the next that is proven.
    fn play(&mut self, loses: bool, check: impl Fn(&str)) {
        let ended = self.state()["results"].as_array().unwrap().len();
        self.click(3 * SIDE + 3, 1);
        while self.state()["results"].as_array().unwrap().len() == ended {
            let ([safe, mines], signs) = (self.certain_cells(), self.signs());
            let counts = [counted(safe.len(), "safe cell"), counted(mines.len(), "new mine")];
            let headline = counts.into_iter().flatten().collect::<Vec<_>>().join(", ");
            check(&if safe.is_empty() { "Best guess".into() } else { format!("{headline} - ") });
            let truth = self.state()["mines"].clone();
            let is_safe = |&cell: &i64| {
                signs[cell as usize] == '#' && !truth.as_array().unwrap().contains(&json!(cell))
            };
            match mines.first() {
                Some(&mine) if !signs.contains(&'F') => self.click(mine, 3),
                Some(&mine) if loses => self.click(mine, 1),
                _ => self.click(safe.into_iter().chain(0..SIDE * SIDE).find(is_safe).unwrap(), 1),
            }
        }
    }
}

#[test]
fn an_unknown_clone_gets_hints_in_its_first_game_and_is_played_after_three() {
    let desktop = Desktop::new();
    let _clone = start_clone(&desktop);
    let (assistant, log) = (desktop.start_bot("assist"), ClickLog::start(&desktop));
    let mut player = Player { desktop: &desktop, clicks: 0 };
    wait_for_headline(&desktop, "Open a few cells");
    for (loses, ending) in
        [(false, "Won after"), (true, "Lost on a known mine"), (false, "Won after")]
    {
        player.play(loses, |headline| wait_for_headline(&desktop, headline));
        wait_for_headline(&desktop, ending);
        player.new_game();
        wait_for_headline(&desktop, "New game");
    }
    assert_eq!(log.presses().len(), player.clicks);
    assistant.signal(Signal::INT);
    assistant.said().exits(130).says("saved what was learned");

    let read = desktop.minesight("read --no-learn").exits(0).lines.remove(0);
    assert_eq!((&read["profile"], &read["mines"]), (&json!("flat-mines-learned"), &json!(MINES)));
    let said = desktop.minesight("play --profile flat-mines-learned --games 20");
    assert!(said.wins_of(20) >= 15);
    let reported: Vec<Value> = said.lines.iter().map(|game| game["result"].clone()).collect();
    assert_eq!(player.state()["results"].as_array().unwrap()[3..], reported);
}

#[test]
fn calibrate_watches_without_a_window_and_saves_at_ctrl_c() {
    let desktop = Desktop::new();
    let _clone = start_clone(&desktop);
    let log = ClickLog::start(&desktop);
    let said = || fs::read_to_string(desktop.file("said.txt")).unwrap();
    let wait_for = |text: &str| eventually(text, || said().contains(text).then_some(()));
    let watch = || {
        let mut command = desktop.line("minesight calibrate --watch --out flat.toml");
        let messages = File::create(desktop.file("said.txt")).unwrap();
        let watcher = Running::start(command.stdout(Stdio::null()).stderr(messages));
        wait_for("no profile knows");
        watcher
    };
    let stop = |mut watcher: Running| {
        watcher.signal(Signal::INT);
        watcher.0.wait().unwrap().code()
    };
    assert_eq!(stop(watch()), Some(1));
    assert!(said().contains("nothing was saved") && !desktop.file("flat.toml").exists());

    let (watcher, mut player) = (watch(), Player { desktop: &desktop, clicks: 0 });
    player.play(false, |_| wait_for("read: "));
    wait_for("game 1: won");
    assert_eq!(stop(watcher), Some(0), "{}", said());
    assert_eq!(log.presses().len(), player.clicks);
    player.new_game();
    let read = desktop.minesight("read --no-learn --profile flat.toml").exits(0).lines.remove(0);
    assert_eq!((&read["board"], &read["mines"]), (&player.state()["board"], &json!(MINES)));
}

#[test]
fn planted_mistakes_get_their_verdicts_in_the_window_and_from_the_recording() {
    let desktop = Desktop::new();
    // After a click on 0,0, the cell 4,8 is safe, 7,2 is a mine, and 8,0 and 8,1 are a 50/50.
    desktop.write("planted.mbf", [9, 9, 0, 4, 8, 0, 7, 2, 8, 2, 4, 7]);
    let assistant = desktop.start_bot("assist --record games");
    let type_key =
        |key| desktop.run(&format!("{ASSISTANT} windowactivate --sync key --window 0 {key}"));
    let opening = ((0, 0), "1 safe cell");
    for clicks in [
        &[opening, ((7, 2), "Lost on a known mine at 7,2")][..],
        &[opening, ((8, 0), "Lost on a needless guess at 8,0")],
        &[opening, ((4, 8), "Best guess"), ((8, 0), "Lost on a forced guess at 8,0")],
    ] {
        // Each game has a window of its own, so the assistant must follow from one to the next.
        let _game = Running::start(
            desktop.line("minesight game --layout planted.mbf").stdout(Stdio::null()),
        );
        wait_for_headline(&desktop, "New game");
        let board = desktop.board();
        for &((column, row), headline) in clicks {
            desktop.run(&format!("xdotool mousemove {} click 1", middle_of(&board, column, row)));
            wait_for_headline(&desktop, headline);
        }
    }
    for (key, headline) in [
        ("Left", "Move 2 of 3: a safe click at 4,8"),
        ("End", "Lost after 3 moves"),
        ("m", "Lost on a forced guess"),
        ("Home", "Move 1 of 3"),
    ] {
        type_key(key);
        wait_for_headline(&desktop, headline);
    }
    type_key("q");
    assistant.said().exits(0);

    let games = desktop.minesight("review games").exits(0).lines;
    let fatal = games.iter().map(|game| {
        let last = game["moves"].as_array().unwrap().last().unwrap();
        json!([game["result"], game["three_bv"], last["verdict"], last["risk"], last["fatal"]])
    });
    let expected = [("known_mine", 1.0), ("needless_guess", 0.5), ("forced_guess", 0.5)];
    assert_eq!(
        fatal.collect::<Vec<_>>(),
        expected.map(|(verdict, risk)| json!(["lost", 3, verdict, risk, true]))
    );
    desktop.minesight("replay games").exits(0);
}
