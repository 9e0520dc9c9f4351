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

/// Whether some layout satisfies `numbers` with `cell` as `is_mine` says. A plain search, which
/// shares nothing with the solver.
fn is_possible(
    rows: &[String],
    numbers: &[[usize; 2]],
    total: Option<usize>,
    cell: [usize; 2],
    is_mine: bool,
) -> bool {
    fn search(
        needs: &[(Vec<usize>, usize)],
        layout: &mut [Option<bool>],
        total: Option<usize>,
    ) -> bool {
        let count =
            |cells: &[usize], state| cells.iter().filter(|&&cell| layout[cell] == state).count();
        let fits = |(cells, due): &(Vec<usize>, usize)| {
            (count(cells, Some(true))..=cells.len() - count(cells, Some(false))).contains(due)
        };
        let all = total.map(|total| ((0..layout.len()).collect(), total));
        if !needs.iter().chain(&all).all(fits) {
            return false;
        }
        let open = needs.iter().filter(|(cells, _)| count(cells, None) > 0);
        let Some((cells, _)) = open.min_by_key(|(cells, _)| count(cells, None)) else {
            return true;
        };
        let next = *cells.iter().find(|&&cell| layout[cell].is_none()).unwrap();
        let found = [false, true].into_iter().any(|is_mine| {
            layout[next] = Some(is_mine);
            search(needs, layout, total)
        });
        layout[next] = None;
        found
    }
    let symbol = |[x, y]: [usize; 2]| char::from(rows[y].as_bytes()[x]);
    let places = itertools::iproduct!(0..rows[0].len(), 0..rows.len()).map(<[usize; 2]>::from);
    let closed: Vec<[usize; 2]> = places.filter(|&place| "#F?".contains(symbol(place))).collect();
    let need = |&[x, y]: &[usize; 2]| {
        let is_near =
            |&at: &usize| closed[at][0].abs_diff(x) <= 1 && closed[at][1].abs_diff(y) <= 1;
        (
            (0..closed.len()).filter(is_near).collect(),
            symbol([x, y]).to_digit(9).unwrap_or(0) as usize,
        )
    };
    let mut layout: Vec<_> =
        closed.iter().map(|&place| (place == cell).then_some(is_mine)).collect();
    search(&numbers.iter().map(need).collect::<Vec<_>>(), &mut layout, total)
}

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn every_certain_move_is_forced_by_the_numbers_that_its_explanation_cites() {
    let mut checked = 0;
    for line in fs::read_to_string(reference("positions.jsonl")).unwrap().lines() {
        let position: Value = serde_json::from_str(line).unwrap();
        let (rows, mines) = (rows(&position), position["mines"].as_u64().unwrap() as usize);
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_minesight"));
        command.args(["solve", "--json", "--explain", "--mines", &mines.to_string()]);
        let answer = command.write_stdin(rows.join("\n")).output().unwrap().stdout;
        let answer: Value = serde_json::from_slice(&answer).unwrap();
        let count = |key: &str| answer[key].as_array().unwrap().len();
        assert_eq!(count("explanations"), count("safe") + count("certain_mines"));
        for each in answer["explanations"].as_array().unwrap() {
            let numbers: Vec<[usize; 2]> = serde_json::from_value(each["numbers"].clone()).unwrap();
            let cell = serde_json::from_value(each["cell"].clone()).unwrap();
            let total = (each["reason"] == "mine_count").then_some(mines);
            let possible =
                [true, false].map(|is_mine| is_possible(&rows, &numbers, total, cell, is_mine));
            assert_eq!(
                possible,
                [each["is_mine"] == true, each["is_mine"] == false],
                "{}: {each}",
                position["id"]
            );
            checked += 1;
        }
    }
    println!("{checked} explanations");
    assert!(checked > 1000);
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

/// Whether `minesight read` passes on a picture, in an empty home, and what it prints.
fn run_read(path: &std::path::Path, options: &[&str]) -> (bool, Value) {
    let home = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_minesight"));
    command.env("HOME", home.path()).env_remove("XDG_CONFIG_HOME");
    let said = command.args(["read", "--json"]).args(options).arg(path).output().unwrap();
    (said.status.success(), serde_json::from_slice(&said.stdout).unwrap())
}

fn is_open(cell: char) -> bool {
    cell == '.' || cell.is_ascii_digit()
}

/// The cells that differ, as labelled and as read. `None` if the grid is wrong or missing.
fn misses(labels: &Value, found: &Value) -> Option<Vec<(char, char)>> {
    let (truth, cells) = (rows(labels), found["error"].is_null().then(|| rows(found))?);
    let quarter_cell = grid_of(labels)[2] / truth[0].len() as i64 / 4;
    let has_grid = (cells.len(), cells[0].len()) == (truth.len(), truth[0].len())
        && grid_of(found).iter().zip(grid_of(labels)).all(|(a, b)| (a - b).abs() <= quarter_cell);
    let (truth, cells) = (truth.concat(), cells.concat());
    has_grid.then(|| truth.chars().zip(cells.chars()).filter(|(is, read)| is != read).collect())
}

/// Whether the grid, the numbers, the total and the state are right. A closed cell may have
/// another mark, since a strange one is guessed.
fn is_sound(labels: &Value, found: &Value) -> bool {
    misses(labels, found)
        .is_some_and(|all| all.iter().all(|&(is, read)| !is_open(is) && !is_open(read)))
        && (found["mines"].is_null() || found["mines"] == labels["mines"])
        && (found["state"] == "lost") == (labels["state"] == "lost")
}

/// The pictures of other games that are not read in full, and those whose total is not found.
const WILD_WITH_FAULTS: &[&str] = &[];
const WILD_WITHOUT_TOTAL: &[&str] = &[
    "antimine/light",
    "antimine-classic/dark",
    "antimine-old/flags",
    "guile/won",
    "oltmann-mines/playing",
    "pages/navid079",
    "pages/nectarboy",
    "pages/sennafx",
    "secuso/normal",
    "store-classic-light/20x20",
    "store-classic-light/no-header",
];

#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn pictures_of_other_games_are_read_and_never_wrong_in_silence() {
    let pictures = labelled_pictures(&reference("wild"));
    assert!(pictures.len() >= 36);
    let (mut with_faults, mut without_total) = (Vec::new(), Vec::new());
    for picture in pictures {
        let (labels, (has_passed, found)) = (&picture.labels, run_read(&picture.path, &[]));
        let name = picture.path.strip_prefix(reference("wild")).unwrap().with_extension("");
        let name = name.display().to_string();
        let misses = misses(labels, &found);
        assert!(!has_passed || is_sound(labels, &found), "{name} was misread: {found}");
        let allowed = labels["unreadable_allowed"].as_u64().unwrap_or(0) as usize;
        if !misses.is_some_and(|all| all.len() <= allowed && all.iter().all(|miss| miss.1 == '~')) {
            with_faults.push(name.clone());
        }
        if found["mines"] != labels["mines"] {
            without_total.push(name);
        }
    }
    assert_eq!(with_faults, WILD_WITH_FAULTS);
    assert_eq!(without_total, WILD_WITHOUT_TOTAL);
}

/// Runs the command, since the library does not learn. Prints the figures.
#[test]
#[ignore = "needs MINESIGHT_REFERENCE"]
fn screenshots_are_read_with_no_profile_and_never_wrong_in_silence() {
    let read_alone = |path: &std::path::Path| run_read(path, &["--no-builtin-profiles"]);

    let (mut telling, mut right, mut exact) = (0, 0, 0);
    for picture in labelled_pictures(&reference("screenshots")) {
        let (labels, (has_passed, found)) = (&picture.labels, read_alone(&picture.path));
        let truth = rows(labels).concat();
        let misses = misses(labels, &found);
        let is_exact = misses.as_ref().is_some_and(Vec::is_empty);
        assert!(
            !has_passed || is_sound(labels, &found),
            "{} was misread: {found}",
            picture.path.display()
        );
        if truth.chars().filter(|&cell| is_open(cell)).count() >= 50 {
            telling += 1;
            right +=
                usize::from(misses.is_some_and(|all| {
                    all.iter().all(|&(is, read)| !is_open(is) && !is_open(read))
                }));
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
