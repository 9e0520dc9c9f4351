//! Learning from pictures, with no shipped profile in use.

use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use crate::labels::grid_of;
use crate::user::{User, sample};

const ALONE: &str = "--no-builtin-profiles";

fn user_with(pictures: &[(&str, &str)]) -> User {
    let user = User::new();
    for (from, name) in pictures {
        for kind in ["png", "json"] {
            user.take(&format!("pictures/{from}.{kind}"), &format!("shots/{name}.{kind}"));
        }
    }
    user
}

fn labels(picture: &str) -> Value {
    serde_json::from_slice(&std::fs::read(sample(&format!("pictures/{picture}.json"))).unwrap())
        .unwrap()
}

fn rows(board: &Value) -> Vec<String> {
    serde_json::from_value(board["board"].clone()).unwrap()
}

fn text(user: &User, name: &str) -> String {
    std::fs::read_to_string(user.file(name)).unwrap()
}

#[test]
fn a_picture_gives_a_profile_that_replays_it_and_a_sheet() {
    for picture in ["xdemineur/playing", "kmines/playing", "xbomb/playing", "winemine/playing"] {
        let user = user_with(&[(picture, "a")]);
        let said =
            user.run(&format!("calibrate --out own.toml shots/a.png --json {ALONE}"), 0).json();
        assert!(said["missing_tiles"].as_array().unwrap().contains(&json!("mine")), "{said}");
        assert!(image::open(user.file("own.tiles.png")).is_ok());
        assert!(text(&user, "own.toml").lines().count() < 80);
        user.run("profiles check own.toml", 0);
        user.run(&format!("replay shots --profile own.toml {ALONE}"), 0);
    }
}

#[test]
fn tiles_drawn_pixel_for_pixel_get_signatures_that_read_without_the_patches() {
    let user = user_with(&[("xdemineur/playing", "a")]);
    user.run("calibrate --out own.toml shots/a.png", 0);
    user.write("bare.toml", text(&user, "own.toml").split("[skin.patches]").next().unwrap());
    user.run(&format!("replay shots --profile bare.toml {ALONE}"), 0);
}

#[test]
fn read_learns_on_the_spot_and_saves_nothing() {
    let user = user_with(&[("kmines/playing", "a")]);
    let said =
        user.run(&format!("read shots/a.png --json {ALONE}"), 0).says("learned from this picture");
    assert_eq!(rows(&said.json()), rows(&labels("kmines/playing")));
    assert!(!user.file(".config").exists());
    user.run(&format!("read shots/a.png --no-learn {ALONE}"), 1);
}

/// `picture` with each cell that `edit` names drawn as it says.
fn redrawn(user: &User, picture: &str, name: &str, edit: impl Fn(char, &mut RgbImage)) {
    let (labels, mut image) = (
        labels(picture),
        image::open(sample(&format!("pictures/{picture}.png"))).unwrap().into_rgb8(),
    );
    let [left, top, width, _] = grid_of(&labels).map(|pixels| pixels as u32);
    let side = width.div_ceil(rows(&labels)[0].len() as u32);
    for (y, row) in (top..).step_by(side as usize).zip(rows(&labels)) {
        for (x, cell) in (left..).step_by(side as usize).zip(row.chars()) {
            let mut tile = imageops::crop_imm(&image, x, y, side, side).to_image();
            edit(cell, &mut tile);
            imageops::replace(&mut image, &tile, x.into(), y.into());
        }
    }
    image.save(user.file(name)).unwrap();
}

/// Paints a square whose colour alone tells which digit it is.
fn as_colour(cell: char, tile: &mut RgbImage) {
    let Some(digit) = cell.to_digit(10) else { return };
    let colour = Rgb([digit & 1, digit >> 1 & 1, digit >> 2 & 1].map(|bit| bit as u8 * 255));
    let (side, ground) = (tile.width(), *tile.get_pixel(2, 2));
    for (x, y) in itertools::iproduct!(2..side - 1, 2..side - 1) {
        let is_bar = (4..side - 3).contains(&x) && (7..side - 6).contains(&y);
        tile.put_pixel(x, y, if is_bar { colour } else { ground });
    }
}

#[test]
fn two_namings_are_reported_and_a_text_board_settles_them() {
    const PICTURE: &str = "sgt-mines/every-tile";
    let user = User::new();
    redrawn(&user, PICTURE, "bars.png", as_colour);
    let truth = rows(&labels(PICTURE)).join("\n");
    let said = user
        .run("calibrate --out own.toml bars.png --json", 1)
        .says("may be any of")
        .says("--labels");
    assert!(!said.json()["doubts"].as_array().unwrap().is_empty());
    let read = || user.run("read bars.png --json --no-learn --profile own.toml", 0).json();
    user.write("labels.txt", &truth)
        .run("calibrate --out own.toml bars.png --labels labels.txt", 0);
    assert_eq!(rows(&read()).join("\n"), truth);
}

/// Runs minesight on a terminal, and types what `answer` makes of each question. Returns the exit
/// code and all that the terminal showed.
#[cfg(target_os = "linux")]
fn in_terminal(
    user: &User,
    arguments: &str,
    mut answer: impl FnMut(&str) -> String,
) -> (Option<i32>, String) {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let line = format!("\"$MINESIGHT\" {arguments}");
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    script.env_clear().env("MINESIGHT", env!("CARGO_BIN_EXE_minesight"));
    script.env("HOME", user.file("")).current_dir(user.file(""));
    let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keys, screen) = (script.stdin.take().unwrap(), script.stdout.take().unwrap());
    let mut shown: Vec<String> = Vec::new();
    for line in BufReader::new(screen).lines().map(Result::unwrap) {
        if line.starts_with("Its name") {
            write!(keys, "{}", answer(shown.last().unwrap())).unwrap();
        }
        shown.push(line);
        assert!(shown.len() < 200, "the questions do not end: {shown:#?}");
    }
    (script.wait().unwrap().code(), shown.join("\n"))
}

#[test]
#[cfg(target_os = "linux")]
fn two_namings_are_settled_by_answers_in_a_terminal() {
    const PICTURE: &str = "sgt-mines/every-tile";
    const CALIBRATE: &str = "calibrate --out own.toml bars.png --force";
    let (user, truth) = (User::new(), rows(&labels(PICTURE)));
    redrawn(&user, PICTURE, "bars.png", as_colour);
    // No name for any tile, and then Ctrl-D.
    for keys in ["\n", "\x04"] {
        let (code, shown) = in_terminal(&user, CALIBRATE, |_| keys.into());
        assert!(
            code == Some(1) && shown.contains("Its name") && shown.contains("left out"),
            "{shown}"
        );
    }
    // Another try that falls short replaces nothing, not even with --force.
    let kept = "format = 1\nextends = 'winxp'";
    user.write("own.toml", kept).run(CALIBRATE, 1).says("own.toml was left as it is");
    assert_eq!(std::fs::read_to_string(user.file("own.toml")).unwrap(), kept);
    let mut slips = ["seven\n", "empty\n"].into_iter();
    let (code, shown) = in_terminal(&user, CALIBRATE, |question| {
        let place = question.split(' ').find_map(|word| word.split_once(',')).unwrap();
        let [column, row] = [place.0, place.1].map(|at| at.parse::<usize>().unwrap());
        slips.next().map_or_else(|| format!("{}\n", &truth[row][column..=column]), Into::into)
    });
    assert_eq!(code, Some(0), "{shown}");
    // Each question comes with a picture of its tile, which has a line above and one below.
    assert_eq!(shown.matches("+------").count(), 2 * shown.matches("Its name").count(), "{shown}");
    assert!(shown.contains("is not a tile") && shown.contains("does not fit"), "{shown}");
    let read = user.run("read bars.png --json --no-learn --profile own.toml", 0).json();
    assert_eq!(rows(&read), truth);
}

#[test]
fn calibrating_again_adds_tiles_and_keeps_every_line() {
    let user = user_with(&[("pygame-minesweeper/lost", "a")]);
    let early = rows(&labels("pygame-minesweeper/lost")).join("\n").replace(['*', '!', 'X'], "#");
    let covered = std::cell::OnceCell::new();
    redrawn(&user, "pygame-minesweeper/lost", "early.png", |cell, tile| {
        let _ = (cell == '#').then(|| covered.set(tile.clone()));
    });
    redrawn(&user, "pygame-minesweeper/lost", "early.png", |cell, tile| {
        if "*!X".contains(cell) {
            tile.clone_from(covered.get().unwrap());
        }
    });
    user.write("early.txt", early).run("calibrate --out own.toml early.png --labels early.txt", 0);
    let edited = text(&user, "own.toml")
        + "\n# Found out by hand.\n[game]\nnew_game = \"F2\" # or the face\n";
    user.write("own.toml", &edited).run(&format!("replay shots --profile own.toml {ALONE}"), 1);

    user.write("lost.txt", rows(&labels("pygame-minesweeper/lost")).join("\n"));
    user.run("calibrate --out own.toml shots/a.png --labels lost.txt", 0);
    user.run(&format!("replay shots --profile own.toml {ALONE}"), 0);
    let extended = text(&user, "own.toml");
    for line in edited.lines().filter(|line| !line.starts_with("anchors")) {
        assert!(extended.contains(line), "{line}");
    }
}

#[test]
fn another_skin_replaces_a_profile_only_by_force() {
    let user = user_with(&[("winemine/playing", "a"), ("xbomb/playing", "b")]);
    user.run("calibrate --out own.toml shots/a.png", 0);
    let first = text(&user, "own.toml");
    user.run("calibrate --out own.toml shots/b.png", 2).says("--force");
    assert_eq!(text(&user, "own.toml"), first);
    user.run("calibrate --out own.toml shots/b.png --force", 0);
    user.run("read shots/b.png --no-learn --profile own.toml", 0);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let user = user_with(&[("xbomb/playing", "a")]);
    RgbImage::from_pixel(300, 300, Rgb([200; 3])).save(user.file("plain.png")).unwrap();
    let slip = rows(&labels("xbomb/playing")).join("\n").replacen('#', "F", 1);
    user.write("small.txt", "1#\n##").write("slip.txt", slip).write("notes.toml", "not a profile");
    for (arguments, code, message) in [
        ("--out own.toml plain.png", 1, "plain.png: no grid"),
        ("--out own.toml missing.png", 2, "missing.png"),
        ("--out own.toml shots/a.png --labels small.txt", 2, "its labels are 2x2"),
        ("--out own.toml shots/a.png --labels slip.txt", 2, "look the same, but are labelled"),
        ("--out nowhere/own.toml shots/a.png", 2, "its folder does not exist"),
        ("--out own.toml shots/a.png --sheet shots/a.png", 2, "would be overwritten"),
        ("--out notes.toml shots/a.png", 2, "notes.toml: line 1"),
    ] {
        user.run(&format!("calibrate {arguments}"), code).says(message);
    }
    assert!(!user.file("own.toml").exists());
    assert_eq!(text(&user, "notes.toml"), "not a profile");
}

#[test]
fn check_finds_tiles_that_cannot_be_told_apart() {
    let user = user_with(&[("xbomb/playing", "a")]);
    user.run("calibrate --out own.toml shots/a.png", 0);
    let profile = text(&user, "own.toml");
    let patch = profile.lines().rfind(|line| line.starts_with("1 = ")).unwrap();
    user.write("own.toml", format!("{profile}8{}\n", &patch[1..]));
    let line = profile.lines().count() + 1;
    user.run("profiles check own.toml", 2)
        .says(&format!("line {line}: these tiles cannot be told apart: `1` and `8`"));
    for shipped in user.run("profiles --json", 0).json()["profiles"].as_array().unwrap() {
        user.run(&format!("profiles check {}", shipped["name"].as_str().unwrap()), 0);
    }
}

#[test]
fn a_digit_that_the_profile_lacks_is_learned_by_read_and_never_taken_for_another() {
    let user = user_with(&[("sgt-mines/every-tile", "a")]);
    user.write("all.txt", rows(&labels("sgt-mines/every-tile")).join("\n"));
    user.run("calibrate --out own.toml shots/a.png --labels all.txt", 0);
    let full: toml::Table = text(&user, "own.toml").parse().unwrap();
    let mut lacking = full.clone();
    for table in ["signatures", "patches"] {
        lacking["skin"][table].as_table_mut().unwrap().remove("6");
    }
    user.write("own.toml", lacking.to_string());
    let truth = rows(&labels("sgt-mines/every-tile")).concat();
    let read = |options: &str, code| {
        rows(
            &user
                .run(&format!("read shots/a.png --json --profile own.toml {options}"), code)
                .json(),
        )
        .concat()
    };
    assert_eq!(read("--no-learn", 1), truth.replace('6', "~"));
    assert_eq!(read("", 0), truth);
}

#[test]
fn labels_correct_a_tile_that_the_profile_has_misnamed() {
    for picture in ["xdemineur/playing", "kmines/playing"] {
        let user = user_with(&[(picture, "a")]);
        user.run(&format!("calibrate --out own.toml shots/a.png {ALONE}"), 0);
        user.write("own.toml", text(&user, "own.toml").replace("\n3 = ", "\n7 = "));
        user.run(&format!("replay shots --profile own.toml {ALONE}"), 1);
        user.write("labels.txt", rows(&labels(picture)).join("\n"));
        user.run(&format!("calibrate --out own.toml shots/a.png --labels labels.txt {ALONE}"), 0);
        user.run(&format!("replay shots --profile own.toml {ALONE}"), 0);
        user.run("profiles check own.toml", 0);
    }
}
