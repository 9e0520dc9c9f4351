//! Native games on headless sway.

use crate::desktop::{Desktop, eventually, grid_of};

/// A home whose programs look for their compositor there.
pub(crate) fn wayland_home() -> Desktop {
    let mut desktop = Desktop::unprivileged();
    let home = desktop.file("").display().to_string();
    desktop.variables.push(("XDG_RUNTIME_DIR", home));
    desktop
}

/// Waits for the `variables` that the compositor has written to a file, and takes them on.
pub(crate) fn enter(desktop: &mut Desktop, variables: &[&'static str]) {
    let written =
        eventually("the compositor", || std::fs::read_to_string(desktop.file("ready")).ok());
    for &name in variables {
        let value = written.lines().find_map(|line| line.strip_prefix(&format!("{name}=")));
        desktop.variables.extend(value.map(|value| (name, value.to_owned())));
    }
}

/// `outputs` has the settings of each. There is no Xwayland unless `settings` turns it on.
fn sway(outputs: &[&str], settings: &str) -> Desktop {
    let mut desktop = wayland_home();
    let lines = (1..).zip(outputs).map(|(n, output)| format!("output HEADLESS-{n} {output}\n"));
    let start = "swaybg_command -\nswaynag_command -\nfor_window [title=\".*\"] floating enable\n\
                 exec env > variables && mv variables ready";
    let outputs_set = lines.collect::<Vec<_>>().concat();
    desktop.write("config", format!("xwayland disable\n{settings}\n{outputs_set}{start}\n"));
    desktop.start(&format!(
        "env WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_HEADLESS_OUTPUTS={} sway --config config",
        outputs.len()
    ));
    enter(&mut desktop, &["WAYLAND_DISPLAY", "SWAYSOCK", "DISPLAY"]);
    // In the middle of the screen, the pointer would hide a cell.
    desktop.run("swaymsg seat - cursor set 1 1");
    desktop
}

fn wins_sgt_mines(desktop: &Desktop, style: &str) {
    let said = desktop.minesight(&format!("play --games 2 --style {style}"));
    let said = said.says("wlr-screencopy; to stop, hide the board").says("`sgt-mines`");
    assert_eq!(said.wins_of(2), 2);
}

#[test]
fn native_sgt_mines_is_won_at_scale_1_and_2() {
    for (output, pitch) in [("mode 1280x800", 20), ("mode 1920x1200 scale 2", 40)] {
        let mut desktop = sway(&[output], "");
        let board = desktop.start_game("sgt-mines 30x16n99");
        assert_eq!(board["grid"][2], 30 * pitch);
        wins_sgt_mines(&desktop, "open");
        wins_sgt_mines(&desktop, "chord");
    }
}

#[test]
fn a_game_is_won_on_each_of_two_unlike_outputs() {
    let turned = "mode 900x1200 transform 90 position -1200 50";
    let desktop = sway(&["mode 1600x1200 scale 2 position 0 0", turned], "");
    // sgt-mines draws itself too large on an output whose scale is not the highest.
    for (output, game, place) in
        [(1, "sgt-mines 16x16n40", "at 4"), (2, "dbus-run-session gnome-mines --small", "at -")]
    {
        desktop.run(&format!("swaymsg focus output HEADLESS-{output}, seat - cursor set 1 1"));
        let said = desktop.minesight(&format!("play --games 6 --style flag --launch '{game}'"));
        assert!(said.says(place).wins_of(6) > 0);
    }
}

#[test]
fn the_dialogs_of_a_game_do_not_pass_for_the_users_stop() {
    let desktop = sway(&["mode 1600x1000"], "xwayland force");
    assert!(desktop.minesight("play --games 6 --launch 'dbus-run-session kmines'").wins_of(6) > 0);
}

#[test]
fn the_assistant_is_tiled_beside_the_game() {
    let mut desktop = sway(&["mode 1600x1000"], "xwayland force");
    desktop.run("swaymsg for_window [title=.+] floating disable");
    desktop.start_game("sgt-mines 9x9n10");
    desktop.start("minesight assist");
    let shows = |title: &str| desktop.run("swaymsg -t get_tree").contains(title).then_some(());
    eventually("hints", || shows("New game"));
    eventually("the game to make room", || {
        let [x, _, width, _] = grid_of(&desktop.board());
        (x + width < 800).then_some(())
    });
    eventually("hints again", || shows("New game"));
    desktop.run("swaymsg seat - cursor set 400 500, seat - cursor press button1, seat - cursor release button1, seat - cursor set 1 1");
    eventually("new hints", || shows("safe cell").or_else(|| shows("Won")));
}

#[test]
fn a_launched_game_is_won_at_a_fractional_scale_and_closed() {
    let desktop = sway(&["mode 1920x1080 scale 1.5"], "");
    let said = desktop.minesight("play --launch 'sgt-mines 16x16n40' --mines 40");
    assert_eq!(said.wins_of(1), 1);
    assert!(!desktop.run("swaymsg -t get_tree").contains("sgt-mines"));
}

#[test]
fn each_click_arrives_once_though_xwayland_is_there_too() {
    let mut desktop = sway(&["mode 1280x800"], "xwayland force");
    let report = desktop.minesight("doctor").exits(0).lines[0].to_string();
    assert!(report.contains("Wayland (wlroots)") && report.contains("won it"), "{report}");
    desktop.start_game("minesight game --json --no-guess --rule modern --seed 1");
    let said = desktop.minesight("play --style chord");
    assert_eq!((said.wins_of(1), &said.lines[0]["clicks"]), (1, &desktop.verdicts(1)[0]["clicks"]));
    desktop.minesight("demo").exits(3).says("does not tell them apart");
}

#[test]
fn hiding_the_board_stops_the_bot_and_what_comes_up_gets_no_click() {
    let mut desktop = sway(&["mode 1280x800"], "xwayland force");
    desktop.run("swaymsg workspace 2");
    let bystander = desktop.start_game("minesight game --board 40x30/100");
    desktop.run("swaymsg workspace 1");
    desktop.start("sgt-mines 30x16n99");
    eventually("the game", || (desktop.board()["profile"] == "sgt-mines").then_some(()));
    let bot = desktop.start_bot("play --profile sgt-mines --delay 300");
    let is_begun = |said: crate::desktop::Said| said.lines[0]["board"].to_string().contains('1');
    eventually("a click", || is_begun(desktop.minesight("read")).then_some(()));
    desktop.run("swaymsg workspace 2");
    assert_eq!(
        bot.said().exits(130).says("the board went out of view").lines[0]["result"],
        "stopped"
    );
    desktop.run("swaymsg seat - cursor set 1 1");
    assert_eq!(desktop.board(), bystander);
}

#[test]
fn what_needs_xwayland_says_so() {
    let desktop = sway(&["mode 800x600"], "");
    for command in ["game", "assist", "play --nested --launch sgt-mines"] {
        desktop.minesight(command).exits(3).says("needs Xwayland");
    }
    assert_eq!(desktop.minesight("demo --board 9x9/10").says("playing headless").wins_of(1), 1);
}

#[test]
fn an_unknown_game_is_learned_though_the_pointer_shows() {
    let mut desktop = sway(&["mode 1280x800"], "");
    desktop.start_game("sgt-mines 16x16n40");
    let said = desktop.minesight("play --no-builtin-profiles --yes --games 2 --style flag");
    assert_eq!(said.wins_of(2), 2);
    let saved = std::fs::read_to_string(desktop.file(".config/minesight/profiles/learned.toml"));
    let profile: toml::Table = saved.unwrap().parse().unwrap();
    assert_eq!(profile["game"]["new_game"].as_str(), Some("n"));
    assert_eq!(profile["game"]["marks"].as_bool(), Some(true));
}
