//! What users have stored must open for good. The files in `formats/` are frozen: add, never edit.

use serde_json::json;

use crate::user::{User, sample};

#[test]
fn boards_of_format_1_open() {
    for name in ["board.txt", "board.mine"] {
        let answer = User::new()
            .take(&format!("formats/v1/{name}"), name)
            .run(&format!("solve {name} --json"), 0)
            .json();
        assert_eq!(
            (&answer["exact"], &answer["certain_mines"]),
            (&json!(true), &json!([[1, 0], [2, 0]]))
        );
    }
}

#[test]
fn a_profile_of_format_1_reads_its_picture() {
    let user = User::new();
    for name in ["profile.toml", "picture.png", "picture.json"] {
        user.take(&format!("formats/v1/{name}"), name);
    }
    let sidecar: serde_json::Value =
        serde_json::from_slice(&std::fs::read(user.file("picture.json")).unwrap()).unwrap();
    assert_eq!(
        user.run("read picture.png --json --profile profile.toml", 0).json()["board"],
        sidecar["board"]
    );
}

#[test]
fn a_sidecar_and_a_recording_of_format_1_replay() {
    let cases = minesight::replay(sample("formats/v1"), &minesight::Profiles::builtin()).unwrap();
    assert_eq!(cases.iter().map(minesight::Replayed::passed).collect::<Vec<_>>(), [true; 3]);
}

#[test]
fn a_profile_of_format_1_with_patches_and_a_counter_reads_its_picture() {
    let user = User::new();
    user.take("formats/v1/patches.toml", "patches.toml")
        .take("pictures/xbomb/playing.png", "shot.png");
    assert_eq!(
        user.run("read shot.png --json --profile patches.toml", 0).json()["state"],
        "playing"
    );
}

#[test]
fn a_learned_profile_of_format_1_reads_its_picture() {
    let profiles = minesight::Profiles::load(sample("formats/v1/learned.toml")).unwrap();
    let cases = minesight::replay(sample("pictures/xdemineur"), &profiles).unwrap();
    assert_eq!(cases.iter().map(minesight::Replayed::passed).collect::<Vec<_>>(), [true]);
}

#[test]
fn rules_of_format_1_prove_their_cells() {
    let user = User::new();
    user.take("formats/v1/rules.toml", "rules.toml");
    let answer =
        user.pipe("###\n121", "solve --json --explain --level basic --rules rules.toml", 0).json();
    assert_eq!(answer["safe"], json!([[1, 0]]));
    assert_eq!(answer["explanations"][0]["pattern"], "wall");
}

#[test]
fn an_mbf_layout_is_played_as_it_is() {
    let user = User::new();
    user.take("formats/v1/layout.mbf", "layout.mbf");
    let play = |first: &str| {
        user.run(&format!("simulate --json --layout layout.mbf --first {first}"), 0).json()
    };
    assert_eq!((&play("0,0")["wins"], &play("0,0")["board"]), (&json!(1), &json!("4x3/2")));
    assert_eq!(play("3,2")["wins"], 0);
    user.write("other.mbf", [2, 2, 0, 0])
        .run("simulate --layout layout.mbf other.mbf", 2)
        .says("other.mbf: this board is 2x2/0");
}

#[test]
fn a_profile_of_format_2_reads_its_picture() {
    let profiles = minesight::Profiles::load(sample("formats/v2/look-alike.toml")).unwrap();
    let cases = minesight::replay(sample("pictures/winemine"), &profiles).unwrap();
    assert_eq!(cases.iter().map(minesight::Replayed::passed).collect::<Vec<_>>(), [true]);
}
