//! Checks against reference data that is kept outside the project, in `MINESIGHT_REFERENCE`.

use std::fs;
use std::path::PathBuf;

use minesight::{Board, Frame, Profiles, SolveOptions, State, read, solve};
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
fn every_screenshot_reads_as_labelled() {
    let files = ["winmine", "winemine", "sgt-mines"]
        .map(|game| fs::read_dir(reference("screenshots").join(game)).unwrap());
    let sidecars = files.into_iter().flatten().map(|file| file.unwrap().path());
    for path in sidecars.filter(|path| path.extension().unwrap() == "json") {
        let label: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let reading =
            read(&Frame::open(path.with_extension("png")).unwrap(), &Profiles::builtin()).unwrap();
        let (found, expected) = (reading.board().rows().concat(), rows(&label).concat());
        let differing: String =
            found.chars().zip(expected.chars()).filter(|(a, b)| a != b).map(|(a, _)| a).collect();
        assert_eq!(serde_json::json!(reading.grid()), label["grid"], "{}", path.display());
        assert!(differing.chars().all(|cell| cell == '~'), "{}", path.display());
        assert!(
            differing.len() as u64 <= label["unreadable_allowed"].as_u64().unwrap_or(0),
            "{}",
            path.display()
        );
        assert_eq!(reading.state() == State::Lost, label["state"] == "lost", "{}", path.display());
    }
}
