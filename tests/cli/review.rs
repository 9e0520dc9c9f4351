//! `minesight review`, and `solve --explain` on a lost board.

use serde_json::{Value, json};

use crate::rawvf::PLANTED;
use crate::user::{User, sample};

fn verdicts(game: &Value) -> Vec<&str> {
    game["moves"].as_array().unwrap().iter().map(|made| made["verdict"].as_str().unwrap()).collect()
}

#[test]
fn each_planted_mistake_gets_its_verdict() {
    let user = User::new();
    let mut game = user.write("game.rawvf", PLANTED).run("review game.rawvf --json", 0).json();
    assert_eq!(verdicts(&game), ["safe", "wasted", "forced_guess", "needless_guess", "known_mine"]);
    let fatal = game["moves"][4].take();
    assert_eq!(
        [&fatal["cell"], &fatal["action"], &fatal["risk"]],
        [&json!([3, 0]), &json!("open"), &json!(1.0)]
    );
    let figures =
        ["board_size", "mines", "result", "seconds", "three_bv", "clicks", "wasted_clicks"];
    assert_eq!(json!(figures.map(|key| &game[key])), json!(["6x2", 2, "lost", 4.5, 5, 5, 1]));
    let text = user.run("review game.rawvf", 0).out;
    assert!(
        text.contains("move 5, open 3,0: known mine, which lost the game\n    3,0 is a mine"),
        "{text}"
    );
    assert!(text.contains(r"\u001b[2J") && !text.contains("move 2"), "{text}");
    assert!(user.run("review game.rawvf --all", 0).out.contains("move 2, open 0,0: wasted"));
}

#[test]
fn a_recording_of_format_1_is_reviewed_click_by_click() {
    let folder = sample("formats/v1/recording");
    let game = User::new().run(&format!("review {} --json", folder.display()), 0).json();
    assert!(verdicts(&game).iter().all(|&verdict| verdict == "safe"), "{game}");
    assert_eq!(json!([game["result"], game["three_bv"], game["clicks"]]), json!(["won", 27, 28]));
    let journal = folder.join("recording.jsonl");
    assert_eq!(User::new().run(&format!("review {} --json", journal.display()), 0).json(), game);
}

#[test]
fn a_recording_gives_a_line_for_each_game_even_without_a_last_picture() {
    let step = |game, board: [&str; 2], cells: &[[usize; 2]]| {
        let moves: Vec<_> =
            cells.iter().map(|cell| json!({"action": "guess", "cell": cell})).collect();
        json!({
            "kind": "step", "format": 1, "game": game, "picture": "a.png", "grid": [0, 0, 48, 32],
            "board": board, "mines": null, "state": "playing", "solved_with": 1, "level": "fast",
            "rule": "classic", "style": "open", "moves": moves,
        })
    };
    let lost = |game| json!({"kind": "end", "format": 1, "game": game, "result": "lost"});
    let lines = [
        step(1, ["###", "###"], &[[0, 0]]),
        step(1, [".1#", ".1#"], &[[2, 0]]),
        step(1, [".1!", ".1#"], &[]),
        json!({"kind": "end", "format": 1, "game": 1, "result": "lost", "seconds": 2.5, "clicks": 3}),
        step(2, ["1##", "###"], &[[1, 1]]),
        lost(2),
        step(3, [".1#", ".1#"], &[[2, 0]]),
        // The fatal click was not seen, so the guess before it is not to blame.
        step(4, ["1##", "###"], &[[1, 1]]),
        step(4, ["1##", "#1#"], &[]),
        step(4, ["1!#", "#1#"], &[]),
        lost(4),
    ];
    let user = User::new();
    user.write("games/recording.jsonl", lines.map(|line| format!("{line}\n")).concat());
    let said = user.run("review games --json", 0).out;
    let games: Vec<Value> = said.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected: [&[&str]; 4] =
        [&["safe", "forced_guess"], &["needless_guess"], &[], &["needless_guess"]];
    assert_eq!(games.iter().map(verdicts).collect::<Vec<_>>(), expected);
    assert_eq!(
        json!(["seconds", "clicks", "wasted_clicks"].map(|key| &games[0][key])),
        json!([2.5, 3, 1])
    );
    let end = |game: &Value| {
        let is_blamed = game["moves"].as_array().unwrap().iter().any(|made| made["fatal"] == true);
        json!([game["result"], game["three_bv"], is_blamed, game["unseen_moves"]])
    };
    let ends = json!([
        ["lost", 2, true, 0],
        ["lost", null, true, 0],
        ["unfinished", null, false, 0],
        ["lost", 5, false, 1]
    ]);
    assert_eq!(games.iter().map(end).collect::<Value>(), ends);
}

#[test]
fn a_cut_oversized_or_foreign_file_is_refused_with_its_cause() {
    let user = User::new();
    user.write("cut", &PLANTED[..PLANTED.len() - 5]).run("review cut", 2).says("cut off");
    user.write("large", vec![b'*'; 9 << 20]).run("review large", 2).says("8 MiB");
    user.write("empty", "").run("review empty", 2).says("empty");
    user.take("pictures/winemine/playing.png", "shot.avf")
        .run("review shot.avf", 2)
        .says("RAWVF, AVF, EVF or RMV");
    user.run("review .", 2).says("holds no recording");
}

#[test]
fn a_page_replaces_only_an_earlier_page() {
    let user = User::new();
    user.write("game", PLANTED).write("index.html", "<!doctype html><p>mine");
    for out in ["game", "index.html"] {
        user.run(&format!("review game --html {out}"), 2).says("--force");
    }
    for _ in 0..2 {
        user.run("review game --html page.html", 0).says("wrote page.html");
    }
}

#[test]
fn solve_explains_the_fatal_click_of_a_lost_board() {
    let user = User::new();
    let click =
        |board: &str| user.pipe(board, "solve --explain --json", 0).json()["fatal_click"].take();
    assert_eq!(click("3x2/1\n.1!\n.1#")["verdict"], "forced_guess");
    assert_eq!(click("3x2/1\n1!#\n###")["verdict"], "needless_guess");
    assert_eq!(click("4x2/2\n.2!#\n.2*#")["verdict"], "known_mine");
    // With every safe cell open the game would have been won, so the game itself has opened some.
    assert_eq!(click("3x2/2\n.2!\n.2*")["verdict"], Value::Null);
    assert_eq!(click("3x2/1\n.1#\n.1#"), Value::Null);
    user.take("pictures/pygame-minesweeper/lost.png", "lost.png");
    assert!(user.run("solve lost.png --explain", 0).out.contains("the fatal click, on "));
}
