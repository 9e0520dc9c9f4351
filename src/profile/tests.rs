use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::board::{Rule, Setup, Size};
use crate::frame::Frame;
use crate::game::{Look, Table, TableOptions};

static PICTURE: LazyLock<Frame> = LazyLock::new(|| {
    let (setup, rule, look) = (Setup::BEGINNER, Rule::Classic, Look::WindowsXp);
    Table::new(TableOptions { setup, rule, seed: 1, look, filter: None })
        .draw(std::time::Duration::ZERO)
});

/// Loads `name` with a user's folder that holds `files`.
fn load(files: &[(&str, &str)], name: &str, system: &str) -> Result<Profile, String> {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in files {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let shelf = Shelf { user_folder: Some(folder.path().into()), offers_shipped: true };
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    shelf
        .source(Path::new(name))
        .and_then(|source| shelf.resolve(source, system))
        .map_err(|error| error.to_string().replace(&prefix, ""))
}

fn mistake(lines: &str) -> String {
    let text = format!("format = 1\nextends = \"classic\"\n{lines}");
    load(&[("mine.toml", &text)], "mine", "linux").unwrap_err()
}

#[test]
fn every_file_in_the_profiles_folder_is_shipped_and_loads_on_every_system() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles")).unwrap();
    let names =
        files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned());
    let shipped = library::SHIPPED.iter().map(|(name, _)| *name);
    assert_eq!(names.sorted().collect_vec(), shipped.clone().sorted().collect_vec());
    for (name, system) in shipped.cartesian_product(["linux", "macos", "windows"]) {
        assert_eq!(load(&[], name, system).unwrap().name, name);
    }
}

#[test]
fn a_client_area_gives_the_board_and_tells_xp_from_98() {
    let board = |name, width, height| {
        load(&[], name, "linux").unwrap().geometry.board_in_client(width, height, 16)
    };
    let expert = Some(Size { width: 30, height: 16 });
    assert_eq!((board("winxp", 500, 320), board("winxp", 504, 324)), (expert, None));
    assert_eq!((board("win98", 504, 324), board("win98", 500, 320)), (expert, None));
}

#[test]
fn a_system_sees_only_its_own_overrides_and_they_are_inherited() {
    assert_eq!(load(&[], "win98", "windows").unwrap().behaviour.launch, ["winmine.exe"]);
    assert!(load(&[], "win98", "linux").unwrap().behaviour.launch.is_empty());
}

#[test]
fn a_users_profile_wins_over_and_can_extend_the_shipped_one_of_its_name() {
    let text = "format = 1\nextends = \"winxp\"\n[game]\nchord = [\"middle\"]";
    let profile = load(&[("winxp.toml", text)], "winxp", "linux").unwrap();
    assert_eq!(profile.behaviour.chord(), Some(Chord::Middle));
    assert_eq!(profile.skin.signatures.unwrap().known.len(), 16);
}

#[test]
fn a_mistake_gets_its_file_line_and_cause() {
    for (lines, expected) in [
        ("[skin]\ncels = 16", "mine.toml: line 4: unknown field `cels`"),
        ("[skin]\npalette = [\"red\"]", "mine.toml: line 4: \"red\" is not a colour"),
        ("[skin]\nrows = [16]", "mine.toml: line 4: skin.rows: give at least one row"),
        ("[skin.signatures]\n9 = \"0\"", "mine.toml: line 4: \"9\" is not a tile"),
        (
            "[skin.signatures]\n\n3 = \"788\"",
            "mine.toml: line 5: skin.signatures.3: \"788\" is not 1 line(s) of 16",
        ),
        (
            "[skin.signatures]\n2 = \"7888888CCC888888\"",
            "line 4: skin.signatures.2: the tile `1` has the same",
        ),
        ("[os.windows.game]\nnew_game = \"F13\"", "mine.toml: line 4: \"F13\" is not a key"),
        (
            "[geometry]\nmargins = { left = 1 }",
            "mine.toml: line 4: geometry.margins: give left, top",
        ),
        ("[game\n", "mine.toml: line 3: "),
    ] {
        assert!(mistake(lines).contains(expected), "{}", mistake(lines));
    }
}

#[test]
fn a_newer_format_is_named_before_its_unknown_keys() {
    let error = load(&[("mine.toml", "format = 3\n[future]")], "mine", "linux").unwrap_err();
    assert_eq!(
        error,
        "mine.toml: line 1: format 3 is newer than format 2, which this version reads"
    );
}

#[test]
fn profiles_that_extend_each_other_are_refused() {
    let files =
        [("a.toml", "format = 1\nextends = \"b\""), ("b.toml", "format = 1\nextends = \"a.toml\"")];
    assert!(load(&files, "a", "linux").unwrap_err().contains("in a circle"));
}

#[test]
fn the_version_of_windows_puts_its_own_game_first() {
    let order = |version: &str| {
        let [xp, old] =
            ["winxp", "win98"].map(|name| Profiles::of(load(&[], name, "windows").unwrap()));
        let both = xp.and(old).preferring(version);
        (both.all()[0].name.clone(), both.native_to(version).is_some())
    };
    let expected =
        [("winxp", true), ("win98", true), ("win98", true), ("winxp", false), ("winxp", false)];
    assert_eq!(
        ["5.1.2600", "5.2.3790", "4.10.2222", "10.0.19045", "5.21.0"].map(order),
        expected.map(|(name, is_native)| (name.to_owned(), is_native))
    );
}

/// Values at and past every limit, and of the wrong kinds.
const ODD_VALUES: [&str; 16] = [
    "0",
    "1",
    "-1",
    "33",
    "255",
    "65536",
    "nan",
    "-inf",
    "1e30",
    "\"\"",
    "\"é\"",
    "[]",
    "[0, 255]",
    "[\"\"]",
    "[nan, 1e30, -1e30, 0]",
    "{}",
];

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn a_damaged_profile_reads_a_picture_or_is_refused_by_name(
        shipped in 0..library::SHIPPED.len(),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..6), 1..4),
    ) {
        let mut lines = library::SHIPPED[shipped].1.lines().map(str::to_owned).collect_vec();
        for (line, choice, kind) in edits {
            let keyed = lines.iter().positions(|line| !line.starts_with(' ')).collect_vec();
            let line = &mut lines[*line.get(&keyed)];
            let place = line.floor_char_boundary(choice.index(line.len() + 1));
            match (kind, line.split_once('=')) {
                (0, _) => line.clear(),
                (1, _) => line.truncate(place),
                (2, _) | (_, None) => line.insert(place, *choice.get(&['F', ' ', '9', 'é', '"'])),
                (_, Some((key, _))) => *line = format!("{key}= {}", choice.get(&ODD_VALUES)),
            }
        }
        match load(&[("mine.toml", &lines.join("\n"))], "mine", "windows") {
            Ok(profile) => drop(crate::read(&PICTURE, &Profiles::of(profile))),
            Err(error) => prop_assert!(error.starts_with("mine.toml: "), "{}", error),
        }
    }
}
