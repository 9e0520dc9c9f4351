//! The assistant's window beside a real clone.

use x11rb::protocol::xproto::{ImageFormat, get_image};

use crate::click_log::ClickLog;
use crate::clones::start_kmines;
use crate::desktop::{Desktop, eventually, middle_of};
use crate::monitors::{move_game, set_xft_dpi};

pub(crate) const ASSISTANT: &str = "xdotool search --onlyvisible --class ^minesight-assist$";
const SAFE_BLUE: [u8; 3] = [200, 90, 0];

/// What a command of xdotool prints, or nothing if it finds no window.
fn ask(desktop: &Desktop, line: &str) -> String {
    String::from_utf8(desktop.line(line).output().unwrap().stdout).unwrap()
}

#[track_caller]
pub(crate) fn wait_for_headline(desktop: &Desktop, wanted: &str) {
    let title = || ask(desktop, &format!("{ASSISTANT} getwindowname"));
    eventually(wanted, || title().contains(wanted).then_some(()));
}

/// The client area of the window of `class`: left, top, right and bottom.
fn area_of(desktop: &Desktop, class: &str) -> [i16; 4] {
    let id = ask(desktop, &format!("xdotool search --onlyvisible --class ^{class}$"));
    let (id, (connection, root)) = (id.trim().parse().unwrap(), desktop.connect());
    let size = x11rb::protocol::xproto::get_geometry(&connection, id).unwrap().reply().unwrap();
    let place = x11rb::protocol::xproto::translate_coordinates(&connection, id, root, 0, 0);
    let place = place.unwrap().reply().unwrap();
    [place.dst_x, place.dst_y, place.dst_x + size.width as i16, place.dst_y + size.height as i16]
}

fn is_beside(desktop: &Desktop, class: &str) -> bool {
    let (ours, game) = (area_of(desktop, "minesight-assist"), area_of(desktop, class));
    let is_on_screen = ours[0] >= 0 && ours[1] >= 0 && ours[2] <= 1600 && ours[3] <= 1000;
    is_on_screen && (0..2).any(|axis| ours[axis] >= game[axis + 2] || ours[axis + 2] <= game[axis])
}

fn pixels_that_say_safe(desktop: &Desktop) -> usize {
    let ([left, top, right, bottom], (connection, root)) =
        (area_of(desktop, "minesight-assist"), desktop.connect());
    let (width, height) = ((right - left) as u16, (bottom - top) as u16);
    let image = get_image(&connection, ImageFormat::Z_PIXMAP, root, left, top, width, height, !0);
    image.unwrap().reply().unwrap().data.chunks(4).filter(|pixel| pixel[..3] == SAFE_BLUE).count()
}

/// Clicks one of the five buttons, and returns the place.
fn press(desktop: &Desktop, nth: i16, scale: i16) -> String {
    let [left, _, right, bottom] = area_of(desktop, "minesight-assist");
    let (x, y) = (left + (right - left) * (2 * nth + 1) / 10, bottom - 54 * scale);
    desktop.run(&format!("xdotool mousemove {x} {y} sleep 0.1 click 1"));
    format!("x:{x} y:{y} ")
}

fn covered_cells(desktop: &Desktop) -> usize {
    desktop.board()["board"].to_string().matches('#').count()
}

#[test]
fn it_follows_a_move_by_hand_and_wins_by_its_buttons() {
    for (scale, game) in [(1, "sgt-mines 30x16n99"), (2, "sgt-mines 16x16n40")] {
        let mut desktop = Desktop::new();
        set_xft_dpi(&desktop, 96 * scale as u32);
        desktop.start_game(game);
        move_game(&desktop, "sgt-mines", 10, 40);
        let (board, clicks) = (desktop.board(), ClickLog::start(&desktop));
        desktop.start("minesight");
        wait_for_headline(&desktop, "New game");
        eventually("its place", || is_beside(&desktop, "sgt-mines").then_some(()));
        let before = pixels_that_say_safe(&desktop);
        assert_eq!(clicks.presses().len(), 0);

        desktop.run(&format!("xdotool mousemove {} click 1", middle_of(&board, 8, 8)));
        wait_for_headline(&desktop, "safe cell");
        eventually("new hints", || (pixels_that_say_safe(&desktop) > before).then_some(()));

        let covered = covered_cells(&desktop);
        let place = press(&desktop, 1, scale);
        eventually("a step", || (covered_cells(&desktop) < covered).then_some(()));
        wait_for_headline(&desktop, "safe cell");
        assert!(desktop.run("xdotool getmouselocation").starts_with(&place));
        assert_eq!(clicks.presses().len(), 3);

        press(&desktop, 2, scale);
        wait_for_headline(&desktop, "Won");
        press(&desktop, 0, scale);
        wait_for_headline(&desktop, "New game");
        press(&desktop, 3, scale);
        wait_for_headline(&desktop, "Won");
        // The map of the review is a sound board too, so the game is named by its skin.
        eventually("the won board", || {
            let read = desktop.minesight("read --profile sgt-mines").lines.pop()?;
            (read["state"] == "won").then_some(())
        });
    }
}

#[test]
fn it_waits_for_a_game_keeps_off_it_and_obeys_its_keys() {
    let mut desktop = Desktop::new();
    let assistant = desktop.start_bot("assist --delay 150");
    wait_for_headline(&desktop, "Looking for a game");
    desktop.start_game("minesight game --no-guess --rule modern --seed 1");
    wait_for_headline(&desktop, "New game");
    for (x, y) in [(1080, 600), (20, 60)] {
        move_game(&desktop, "minesight", x, y);
        eventually("its place", || is_beside(&desktop, "minesight").then_some(()));
    }
    let type_key =
        |key| desktop.run(&format!("{ASSISTANT} windowactivate --sync key --window 0 {key}"));
    let clicks = ClickLog::start(&desktop);
    type_key("e");
    eventually("a click", || clicks.presses().pop());
    desktop.run("xdotool key Escape");
    wait_for_headline(&desktop, "safe cell");
    assert_eq!(desktop.board()["state"], "playing");
    type_key("n");
    wait_for_headline(&desktop, "New game");
    type_key("q");
    assistant.said().exits(0);
}

#[test]
fn a_game_that_lights_cells_up_and_pauses_without_the_focus_is_followed_and_played() {
    let mut desktop = Desktop::new();
    let board = desktop.start_game("dbus-run-session gnome-mines --medium");
    desktop.run(&format!("xdotool mousemove {}", middle_of(&board, 4, 4)));
    eventually("the light", || (desktop.minesight("read").code == Some(1)).then_some(()));
    desktop.start("minesight assist");
    wait_for_headline(&desktop, "New game");
    press(&desktop, 1, 1);
    eventually("hints on the paused game", || {
        let title = ask(&desktop, &format!("{ASSISTANT} getwindowname"));
        (title.starts_with("Last seen") && !title.contains("New game")).then_some(())
    });
    press(&desktop, 3, 1);
    eventually("the end", || {
        let title = ask(&desktop, &format!("{ASSISTANT} getwindowname"));
        (title.contains("Won") || title.contains("Lost")).then_some(())
    });
}

#[test]
fn a_new_game_is_started_from_behind_the_score_dialog() {
    let mut desktop = Desktop::new();
    start_kmines(&mut desktop, "Easy");
    desktop.start("minesight assist");
    wait_for_headline(&desktop, "New game");
    // The dialog comes when the user wins, which another bot does here, without answering it.
    desktop.write("deaf.toml", "format = 1\nextends = \"kmines\"\n[game]\ndialog_keys = []");
    eventually("a win", || {
        let said = desktop.minesight("play --profile deaf.toml --no-guess --no-learn");
        let scores = ask(&desktop, "xdotool search --onlyvisible --name Scores");
        if scores.is_empty() && said.lines[0]["result"] == "stuck" {
            desktop.run("xdotool key ctrl+n sleep 0.5 key Return");
        }
        (!scores.is_empty()).then_some(())
    });
    press(&desktop, 0, 1);
    eventually("a new game", || (covered_cells(&desktop) == 81).then_some(()));
}
