//! Checks against reference data that is kept outside the project, in `MINESIGHT_REFERENCE`.

#[path = "sight/changes.rs"]
mod changes;
#[path = "common/labels.rs"]
mod labels;

use std::fs;
use std::path::PathBuf;

use changes::{Change, labelled_pictures, share_read_exactly};
use labels::grid_of;
use minesight::{Board, ErrorKind, Frame, Profiles, SolveOptions, read, replay, solve};
use serde_json::Value;

fn reference(name: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("MINESIGHT_REFERENCE").expect("MINESIGHT_REFERENCE names the data"),
    )
    .join(name)
}

fn rows(value: &Value) -> Vec<String> {
    serde_json::from_value(value["board"].clone()).unwrap()
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn every_position_has_the_reference_probabilities() {
    let text = fs::read_to_string(reference("positions.jsonl")).unwrap();
    assert!(text.lines().count() >= 160);
    for line in text.lines() {
        let position: Value = serde_json::from_str(line).unwrap();
        let mut board = Board::from_rows(&rows(&position)).unwrap();
        board.set_mines(position["mines"].as_u64().map(|mines| mines as usize));
        let solution = solve(&board, &SolveOptions::default()).unwrap();
        let expected: Vec<Vec<Option<f64>>> =
            serde_json::from_value(position["probabilities"].clone()).unwrap();
        assert!(solution.exact, "{}", position["id"]);
        for (found, expected) in solution.probabilities.concat().into_iter().zip(expected.concat())
        {
            let error = (found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs();
            assert!(error < 1e-6, "{}: {found:?} for {expected:?}", position["id"]);
        }
    }
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn best_wins_the_optimal_number_of_layouts_on_boards_up_to_4x4() {
    let table = fs::read_to_string(reference("small-boards.tsv")).unwrap();
    let rows: Vec<&str> = table.lines().filter(|row| row.starts_with(['3', '4'])).collect();
    assert!(rows.len() >= 69);
    for row in rows {
        let [board, rule, column, line, wins, layouts] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_minesight"))
            .args(["simulate", "--json", "--all-layouts", "--level", "best", "--board", board])
            .args(["--rule", rule, "--first", &format!("{column},{line}")])
            .output()
            .unwrap();
        let score: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            [score["wins"].to_string(), score["games"].to_string()],
            [wins, layouts],
            "{row}"
        );
    }
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn every_screenshot_replays() {
    let cases = replay(reference("screenshots"), &Profiles::builtin()).unwrap();
    assert!(cases.len() >= 54);
    for case in cases {
        assert!(case.passed(), "{case}");
    }
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn changed_screenshots_read_exactly_and_are_never_wrong_in_silence() {
    let scalings = [1.25, 1.5, 1.75, 2.0]
        .into_iter()
        .flat_map(|scale| [Change::Smooth(scale), Change::Blocky(scale)]);
    let changes: Vec<Change> =
        scalings.chain([Change::Jpeg(85), Change::Tint(0.9, 0.75)]).collect();
    let pictures = labelled_pictures(&reference("screenshots"));
    let share = share_read_exactly(&itertools::iproduct!(&pictures, changes).collect::<Vec<_>>());
    assert!(share >= 0.98, "{share}");
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn no_obstacle_is_read_as_a_whole_board() {
    for file in fs::read_dir(reference("obstacles")).unwrap() {
        let path = file.unwrap().path();
        let reading = read(&Frame::open(&path).unwrap(), &Profiles::builtin());
        let error = reading.and_then(|reading| reading.check()).unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::NoBoard | ErrorKind::Unreadable),
            "{}",
            path.display()
        );
    }
}

/// Runs the command, since the library does not learn. Prints the figures.
#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn screenshots_are_read_with_no_profile_and_never_wrong_in_silence() {
    let home = tempfile::tempdir().unwrap();
    let read_alone = |path: &std::path::Path| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_minesight"));
        command.env("HOME", home.path()).env_remove("XDG_CONFIG_HOME");
        let said =
            command.args(["read", "--no-builtin-profiles", "--json"]).arg(path).output().unwrap();
        (said.status.success(), serde_json::from_slice::<Value>(&said.stdout).unwrap())
    };
    let is_open = |cell: char| cell == '.' || cell.is_ascii_digit();
    let (mut telling, mut right, mut exact) = (0, 0, 0);
    for picture in labelled_pictures(&reference("screenshots")) {
        let (labels, (has_passed, found)) = (&picture.labels, read_alone(&picture.path));
        let truth = rows(labels).concat();
        let cells = if found["error"].is_null() { rows(&found).concat() } else { String::new() };
        let quarter_cell = grid_of(labels)[2] / rows(labels)[0].len() as i64 / 4;
        let has_grid = cells.len() == truth.len()
            && grid_of(&found)
                .iter()
                .zip(grid_of(labels))
                .all(|(a, b)| (a - b).abs() <= quarter_cell);
        let misses: Vec<_> =
            truth.chars().zip(cells.chars()).filter(|(is, read)| is != read).collect();
        let is_exact = has_grid && misses.is_empty();
        assert!(is_exact || !has_passed, "{} was misread: {found}", picture.path.display());
        if truth.chars().filter(|&cell| is_open(cell)).count() >= 50 {
            telling += 1;
            right += usize::from(
                has_grid && misses.iter().all(|&(is, read)| !is_open(is) && read == '~'),
            );
            exact += usize::from(is_exact);
        }
    }
    println!("of {telling} pictures, {right} are right and {exact} exact");
    assert!(telling >= 43 && right * 43 >= telling * 38, "{right} of {telling}");
    for file in fs::read_dir(reference("obstacles")).unwrap() {
        let path = file.unwrap().path();
        assert!(!read_alone(&path).0, "{}", path.display());
    }
}
