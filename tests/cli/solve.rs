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

#[test]
fn a_pipe_gets_no_colour_unless_it_is_forced_and_no_color_wins() {
    let user = User::new();
    user.write("board.txt", "4x1/2\n#1##");
    let has_colour = |settings: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_minesight"));
        command.env_clear().envs(settings.iter().map(|name| (name, "1")));
        let output = command.arg("solve").arg(user.file("board.txt")).output().unwrap();
        assert!(output.status.success());
        output.stdout.contains(&0x1B)
    };
    assert!(!has_colour(&[]) && has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn explanations_come_as_words_and_as_json() {
    let user = User::new();
    let said = user.pipe("3x2/2\n#F#\n121", "solve --explain", 0).out;
    assert!(
        said.contains("wrong flags (S!): 1,0") && said.contains("1,0 is safe: the 1 at 0,1"),
        "{said}"
    );
    let answer = user.pipe("4x1/1\n#1##", "solve --explain --json", 0).json();
    let expected = json!([{
        "cell": [3, 0], "is_mine": false, "reason": "mine_count", "numbers": [[1, 0]], "pattern": null,
        "text": "it follows from the total of 1 mine, with the 1 at 1,0",
    }]);
    assert_eq!((&answer["explanations"], &answer["guess"]), (&expected, &Value::Null));
    assert_eq!(user.pipe("4x1/2\n#1##", "solve --explain --json", 0).json()["guess"]["risk"], 0.5);
}

#[test]
fn hints_are_drawn_on_the_closed_cells_of_a_picture_and_nowhere_else() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot.png")
        .run("solve shot.png --annotate hints.png", 0);
    let reading = user.run("read shot.png --json", 0).json();
    let [before, after] =
        ["shot.png", "hints.png"].map(|name| image::open(user.file(name)).unwrap().to_rgb8());
    let [left, top] = [0, 1].map(|at| reading["grid"][at].as_u64().unwrap() as u32);
    let scale = after.width() / before.width();
    for (row, cells) in (0..).zip(reading["board"].as_array().unwrap()) {
        for (column, cell) in (0..).zip(cells.as_str().unwrap().chars()) {
            let (x, y) = (left + 16 * column + 3, top + 16 * row + 8);
            let is_changed = before.get_pixel(x, y) != after.get_pixel(x * scale, y * scale);
            assert_eq!(is_changed, "#F?".contains(cell), "{column},{row}");
        }
    }
    user.pipe("#1#", "solve --annotate text.png", 2).says("this is none");
}

#[test]
fn a_saved_mine_file_opens_as_the_same_position() {
    let user = User::new();
    let first = user.pipe("4x2/2\n.1F?\n.1##", "solve --json --save out.mine", 0).out;
    assert_eq!(std::fs::read_to_string(user.file("out.mine")).unwrap(), "4x2x2\n01FH\n01HH\n");
    assert_eq!(user.run("solve --json out.mine", 0).out, first);
    user.pipe("#1#", "solve --save none.mine", 2).says("needs the total");
}

#[test]
#[cfg(unix)]
fn a_link_and_a_pipe_are_written_through() {
    use std::io::Read;

    const SAVED: &str = "2x1x1\n1H\n";
    let user = User::new();
    let [file, link, pipe] = ["file", "link", "pipe"].map(|name| user.file(name));
    user.write("file", "1x1x0\nH\n");
    std::os::unix::fs::symlink(&file, &link).unwrap();
    user.pipe("2x1/1\n1#", "solve --save link", 0);
    assert_eq!((std::fs::read_to_string(file).unwrap().as_str(), link.is_symlink()), (SAVED, true));

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let ends = std::fs::File::options().read(true).write(true).open(&pipe).unwrap();
    user.pipe("2x1/1\n1#", "solve --save pipe", 0);
    assert!(!pipe.is_file());
    assert_eq!(std::io::read_to_string(ends.take(SAVED.len() as u64)).unwrap(), SAVED);
}

#[test]
fn rules_make_the_basic_level_stronger_and_an_unsound_one_is_refused() {
    let user = User::new();
    let wins = |rules: &str| {
        let score =
            user.run(&format!("simulate --json --level basic --games 500 {rules}"), 0).json();
        score["wins"].as_u64().unwrap()
    };
    assert!(wins("--rules well-known") > 4 * wins(""));
    user.write("bad.toml", "format = 1\n[[rule]]\nname = 'hope'\npattern = 'S1'");
    user.pipe("#1#", "solve --rules bad.toml", 2)
        .says("bad.toml: line 4: the rule `hope`: it is unsound");
}

#[test]
fn a_style_adds_the_clicks_to_make() {
    let user = User::new();
    let request =
        |style: &str| format!(r##"{{"board": ["#1#", "#F#", "111"], "mines": 1{style}}}"##);
    let answer = |style| user.pipe(request(style), "solve --stream", 0).json();
    let chord = serde_json::json!([{"action": "chord", "cell": [1, 0]}]);
    assert_eq!(answer(r#", "style": "efficient""#)["moves"], chord);
    assert_eq!(answer(r#", "style": "open""#)["moves"].as_array().unwrap().len(), 4);
    assert!(answer("").get("moves").is_none());
    assert!(answer(r#", "style": "quick""#)["error"].as_str().unwrap().contains("efficient"));
    let text = user.pipe("3x3/1\n#1#\n###\n111", "solve --style efficient", 0).out;
    assert!(text.contains("moves: flag 1,1; chord 1,0"), "{text}");
}

#[test]
fn the_json_of_read_is_solved_like_its_picture() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot");
    let json = user.run("read shot --json", 0).out;
    assert_eq!(user.run("solve shot --json", 0).out, user.pipe(json, "solve --json", 0).out);
}

#[test]
fn a_title_is_named_and_a_mistyped_first_row_is_refused() {
    let user = User::new();
    user.pipe(b"Caf\xE9 game\n#1#", "solve", 0).says("line 1 was passed over as a title");
    user.pipe("l1122\n#1###\n#1###", "solve", 2).says("line 1, column 1: 'l' is not a cell");
}
