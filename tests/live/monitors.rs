//! X11 with a scale, a second monitor and swapped buttons, and what `doctor` makes of it.

use serde_json::Value;
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, eventually, grid_of};

pub(crate) fn set_xft_dpi(desktop: &Desktop, dpi: u32) {
    let ((connection, root), text) = (desktop.connect(), format!("Xft.dpi:\t{dpi}\n"));
    let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
    let change = connection.change_property8(PropMode::REPLACE, root, name, kind, text.as_bytes());
    change.unwrap().check().unwrap();
}

/// Moves the window of `class`, and returns the place of its grid once that has followed.
pub(crate) fn move_game(desktop: &Desktop, class: &str, x: i64, y: i64) -> [i64; 4] {
    let before = grid_of(&desktop.board());
    desktop.run(&format!("xdotool search --onlyvisible --class ^{class}$ windowmove {x} {y}"));
    eventually("the move", || Some(grid_of(&desktop.board())).filter(|&now| now != before))
}

fn check<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap()
}

#[test]
fn a_game_in_the_far_corner_is_won_under_xft_dpi_192() {
    for (server, method) in [("", "MIT-SHM"), ("-extension MIT-SHM", "xcap")] {
        let mut desktop = Desktop::with_server_options(server);
        set_xft_dpi(&desktop, 192);
        desktop.start_game("minesight game --json --no-guess --board 16x16/40");
        let [x, y, width, height] = move_game(&desktop, "minesight", 1600 - 554, 1000 - 666);
        assert!(width == 16 * 32 && x + width > 1570 && y + height > 970, "{x} {y} {width}");
        let said = desktop.minesight("play --style chord").says(method);
        assert_eq!((said.wins_of(1), &desktop.verdicts(1)[0]["result"]), (1, &"won".into()));
        let report = desktop.minesight("doctor").exits(0).lines.remove(0);
        assert_eq!(check(&report, "monitors")["detail"], "0: 1600x1000 at 0,0, scale 2");
    }
}

#[test]
fn a_game_on_the_second_of_two_monitors_is_won() {
    let mut desktop = Desktop::new();
    desktop.run("xrandr --setmonitor left 800/200x1000/250+0+0 screen");
    desktop.run("xrandr --setmonitor right 800/200x700/175+800+300 none");
    desktop.start_game("sgt-mines 30x16n99");
    assert!(move_game(&desktop, "sgt-mines", 900, 400)[0] > 900);
    desktop.minesight("play --monitor 0").exits(1);
    desktop.minesight("play --monitor 2").exits(2).says("1 at 800,300,800,700");
    assert_eq!(desktop.minesight("play --monitor 1").wins_of(1), 1);
    assert_eq!(desktop.minesight("play").wins_of(1), 1);
}

#[test]
fn a_left_handed_mouse_opens_and_flags_the_right_way_round() {
    let desktop = Desktop::new();
    desktop.run("xmodmap -e 'pointer = 3 2 1'");
    assert_eq!(desktop.minesight("demo --style flag --board 9x9/10").wins_of(1), 1);
}

#[test]
fn doctor_names_each_failure_with_its_remedy() {
    let nowhere = Desktop::none();
    assert_eq!(
        check(&nowhere.minesight("doctor --headless").exits(0).lines[0], "clicks")["status"],
        "ok"
    );
    nowhere.write(".config/minesight/profiles/bad.toml", "format = 1\n[game\n");
    let report = nowhere.minesight("doctor").exits(3).says("2 checks failed").lines.remove(0);
    assert!(check(&report, "profiles")["detail"].as_str().unwrap().contains("bad.toml: line 2"));
    assert!(check(&report, "display")["help"].as_str().unwrap().contains("--headless"));

    let deaf = Desktop::new();
    let (connection, _) = deaf.connect();
    let mut no_right: Vec<u8> = (1..=10).collect();
    no_right[2] = 0;
    x11rb::protocol::xproto::set_pointer_mapping(&connection, &no_right).unwrap().reply().unwrap();
    let report = deaf.minesight("doctor").exits(3).lines.remove(0);
    assert_eq!(
        (&check(&report, "window")["status"], &check(&report, "clicks")["status"]),
        (&"ok".into(), &"fail".into())
    );
}
