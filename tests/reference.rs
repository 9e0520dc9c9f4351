//! Checks against reference data that is kept outside the project, in `MINESIGHT_REFERENCE`.

#[path = "sight/changes.rs"]
mod changes;

use std::fs;
use std::path::PathBuf;

use changes::{Change, labelled_pictures, share_read_exactly};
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
