use serde_json::{Value, json};

use crate::user::User;

#[test]
fn the_json_has_the_documented_shape() {
    let answer = User::new().pipe("3x2/2\n###\n121\n", "solve - --json", 0).json();
    let expected = json!({
        "exact": true, "safe": [[1, 0]], "certain_mines": [[0, 0], [2, 0]], "best": [1, 0],
        "probabilities": [[1.0, 0.0, 1.0], [null, null, null]],
    });
    assert_eq!(answer, expected);
}

#[test]
fn the_option_overrides_the_header_and_no_total_is_not_exact() {
    let user = User::new();
    assert_eq!(user.pipe("4x1/1\n#1##", "solve --json", 0).json()["safe"], json!([[3, 0]]));
    assert_eq!(
        user.pipe("4x1/1\n#1##", "solve --json --mines 2", 0).json()["certain_mines"],
        json!([[3, 0]])
    );
    assert_eq!(user.pipe("#1##", "solve --json", 0).json()["exact"], false);
    assert!(
        user.pipe("4x1/2\n#1##", "solve", 0).out.contains("best: 0,0, a guess with a 50.0% chance")
    );
}

#[test]
fn a_picture_is_solved_like_its_text() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot");
    let text = user.run("read shot", 0).out;
    assert_eq!(user.run("solve shot --json", 0).out, user.pipe(text, "solve --json", 0).out);
}

#[test]
fn bad_boards_get_their_exit_codes_and_causes() {
    let user = User::new();
    user.write("ragged.txt", "###\n##").run("solve ragged.txt", 2).says("ragged.txt: line 2");
    user.run("solve missing.txt", 2).says("missing.txt");
    user.pipe("#~1", "solve", 1).says("the cell at 1,0 could not be read");
    user.pipe("#3#", "solve", 1).says("the 3 at 1,0");
    user.pipe("#1#", "solve --mines 3", 1).says("3 mines");
    assert!(user.pipe("", "solve --json", 2).json()["error"].is_string());
    assert!(
        user.run("solve --json --level genius", 2).json()["error"]
            .as_str()
            .unwrap()
            .contains("genius")
    );
}

#[test]
fn a_stream_answers_each_line_and_survives_bad_ones() {
    let fresh = json!({"board": vec!["#".repeat(30); 16], "mines": 99, "rule": "modern", "probabilities": false});
    let input =
        format!("not json\n{{\"board\": [\"#1#\", \"#\"]}}\n\n{}\n{fresh}\n", "x".repeat(5 << 20));
    let said = User::new().pipe(input, "solve --stream", 0);
    let answers: Vec<Value> =
        said.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(answers[..3].iter().all(|answer| answer["error"].is_string()));
    assert_eq!(
        answers[3..],
        [json!({"exact": true, "safe": [], "certain_mines": [], "best": [3, 3]})]
    );
}
