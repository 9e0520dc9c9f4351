use std::fs;

use crate::user::{User, sample};

fn user_with_recording() -> User {
    let user = User::new();
    for file in fs::read_dir(sample("formats/v1/recording")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        user.take(&format!("formats/v1/recording/{name}"), &format!("games/{name}"));
    }
    user
}

fn edit(user: &User, name: &str, change: impl FnOnce(String) -> String) {
    user.write(name, change(fs::read_to_string(user.file(name)).unwrap()));
}

#[test]
fn a_picture_and_its_reading_are_a_test_that_names_each_differing_cell() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "deep/er/shot.png");
    user.run("replay deep", 2).says("no labelled picture");
    user.write("deep/er/shot.json", user.run("read deep/er/shot.png --json", 0).out);
    assert!(user.run("replay deep", 0).out.ends_with("1 passed, 0 failed\n"));

    edit(&user, "deep/er/shot.json", |labels| {
        labels.replacen("[\"111", "[\"121", 1).replace("\"mines\":10", "\"mines\":11")
    });
    let differences = &user.run("replay deep --json", 1).json()["cases"][0]["differences"];
    assert_eq!(
        differences,
        &serde_json::json!(["cell 1,0 is 2, but 1 was read", "the total is 11, but 10 was read"])
    );

    edit(&user, "deep/er/shot.json", |labels| labels.replace("\"format\":1", "\"format\":2"));
    user.run("replay deep", 2).says("shot.json: format 2 is newer");
}

#[test]
fn labels_without_their_picture_do_not_pass_in_silence() {
    User::new()
        .take("pictures/winemine/playing.json", "shots/shot.json")
        .run("replay shots", 2)
        .says("no picture");
}

#[test]
fn a_recording_names_a_move_that_is_no_longer_made() {
    let user = user_with_recording();
    edit(&user, "games/recording.jsonl", |journal| {
        journal.replacen("\"action\":\"flag\"", "\"action\":\"open\"", 1)
    });
    let said = user.run("replay games", 1).out;
    assert!(said.contains("`open ") && said.contains("was planned then, and is not now"), "{said}");
}

#[test]
fn a_journal_may_end_in_half_a_line_but_not_hold_one() {
    let user = user_with_recording();
    edit(&user, "games/recording.jsonl", |journal| journal + "{\"kind\":\"st");
    user.run("replay games", 0);
    edit(&user, "games/recording.jsonl", |journal| format!("{{\"kind\n{journal}"));
    user.run("replay games", 2).says("recording.jsonl: line 1");
}

#[test]
fn a_recording_becomes_a_gif_with_a_frame_for_each_step() {
    use image::AnimationDecoder;
    let user = user_with_recording();
    user.run("replay games --gif games.gif", 0);
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(
        fs::read(user.file("games.gif")).unwrap(),
    ));
    assert_eq!(
        gif.unwrap().into_frames().count(),
        fs::read_dir(user.file("games")).unwrap().count() - 1
    );
}
