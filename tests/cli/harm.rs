//! No command loses a user's file, or lets a file's text drive the terminal.

use std::fs;

use crate::user::User;

#[test]
fn no_output_replaces_an_input_or_another_kind_of_file_without_force() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot.png").write("notes.txt", "my notes");
    user.write("board.mine", "2x1x1\n1H\n").write("pages/minesight.1", "my notes");
    let recording = crate::user::sample("formats/v1/recording");
    let files = ["shot.png", "notes.txt", "board.mine", "pages/minesight.1"];
    let contents = || files.map(|name| fs::read(user.file(name)).unwrap());
    let before = contents();
    for command in [
        "read shot.png --annotate ./shot.png",
        "read shot.png --annotate notes.txt",
        "solve shot.png --annotate shot.png",
        "solve shot.png --mines 10 --save shot.png",
        "solve board.mine --save board.mine",
        "solve board.mine --save notes.txt",
        "calibrate shot.png --out new.toml --sheet notes.txt",
        "calibrate shot.png --out new.toml --sheet shot.png",
        "calibrate shot.png --out notes.txt",
        &format!("replay {} --gif shot.png", recording.display()),
        "man --out pages",
        "tune book notes.txt",
    ] {
        user.run(command, 2).says("--force");
        assert!(contents() == before, "{command}");
    }
    user.run("solve shot.png --annotate both --save both --force", 2).says("named twice");
    for _ in 0..2 {
        user.run("solve shot.png --mines 10 --annotate hints.png --save hints.mine", 0);
    }
    user.run("solve board.mine --save notes.txt --force", 0);
    assert_eq!(fs::read(user.file("notes.txt")).unwrap(), before[2]);
}

#[test]
fn control_characters_from_files_are_shown_escaped() {
    let user = User::new();
    user.write(
        ".config/minesight/profiles/loud.toml",
        "format = 1\nextends = 'winemine'\ndescription = \"hi \\u001b[31m\\u009b\\nfake\"",
    );
    assert!(user.run("profiles", 0).out.contains(r"hi \u001b[31m\u009b\nfake"));
    let listed = user.run("profiles --json", 0);
    assert_eq!(listed.json()["profiles"][0]["description"], "hi \x1B[31m\u{9B}\nfake");
    assert!(listed.out.is_ascii());
    user.pipe("Some title \x1B]0;owned\x07\n#1#", "solve", 0).says(r"title \u001b]0;owned\u0007");
    user.write("keys.toml", "format = 1\n\"a\\u001bb\\nc\" = 1");
    user.run("profiles check keys.toml", 2).says(r"a\u001bb\nc");
}

#[test]
fn a_profile_may_be_named_learned() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot.png");
    user.write(".config/minesight/profiles/learned.toml", "format = 1\nextends = 'winemine'");
    let said = user.run("read shot.png --json", 0);
    assert_eq!((said.json()["profile"].as_str(), said.messages.as_str()), (Some("learned"), ""));
}

#[test]
fn only_a_circle_of_profiles_is_called_one() {
    let user = User::new();
    for link in 0..40 {
        user.write(&format!("{link}.toml"), format!("format = 1\nextends = '{}.toml'", link + 1));
    }
    user.write("40.toml", "format = 1\nextends = 'winemine'").run("profiles check 0.toml", 0);
    user.write("2.toml", "format = 1\nextends = './0.toml'");
    user.run("profiles check 0.toml", 2).says("in a circle: 0, 1, 2");
}
