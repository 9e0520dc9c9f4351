//! The user's ways to stop a bot that owns the mouse.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::Signal;
use x11rb::protocol::xproto::ConnectionExt;

use crate::desktop::{Desktop, Running, eventually, json_lines};

/// Starts a play without end, stops it with `stop` after its first game, and returns the ids of
/// the processes that it had started.
fn stopped_by(desktop: &Desktop, command: &str, stop: impl FnOnce(&Running)) -> Vec<String> {
    let mut command =
        desktop.line(&format!("minesight {command} --json --games 100000 --style chord"));
    let mut bot = Running::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut output = BufReader::new(bot.0.stdout.take().unwrap());
    let mut printed = String::new();
    output.read_line(&mut printed).unwrap();
    let children = desktop.run(&format!("pgrep -P {}", bot.0.id()));
    stop(&bot);
    output.read_to_string(&mut printed).unwrap();
    assert_eq!(bot.0.wait().unwrap().code(), Some(130));
    assert!(json_lines(printed.as_bytes()).iter().all(|game| game["result"] != "stuck"));
    children.lines().map(str::to_owned).collect()
}

fn assert_nothing_is_left(desktop: &Desktop, children: &[String]) {
    assert!(
        children.iter().all(|id| !std::path::Path::new("/proc").join(id).exists()),
        "{children:?}"
    );
    if desktop.display.is_some() {
        let (connection, root) = desktop.connect();
        let pointer = connection.query_pointer(root).unwrap().reply().unwrap();
        assert_eq!(u16::from(pointer.mask), 0, "a button or key is held");
    }
}

#[test]
fn ctrl_c_leaves_no_button_held() {
    let desktop = Desktop::new();
    for pause in 0..10 {
        let children = stopped_by(&desktop, "demo --board 16x16/40", |bot| {
            std::thread::sleep(std::time::Duration::from_millis(pause * 7));
            bot.signal(Signal::INT);
        });
        assert_nothing_is_left(&desktop, &children);
    }
}

#[test]
fn ctrl_c_ends_the_private_display_and_the_game() {
    let desktop = Desktop::none();
    let children = stopped_by(&desktop, "demo --headless", |bot| bot.signal(Signal::INT));
    assert_eq!(children.len(), 3, "the display, its bus and the game");
    assert_nothing_is_left(&desktop, &children);
}

#[test]
fn escape_and_a_hand_on_the_mouse_each_stop_it() {
    let desktop = Desktop::new();
    // A hand moves a mouse many times. One lone move could fall between the bot's check and its own.
    for user in [
        "xdotool key Escape".to_owned(),
        format!("xdotool {}", "mousemove_relative 9 9 sleep 0.008 ".repeat(8)),
    ] {
        let children = stopped_by(&desktop, "demo", |_| drop(desktop.run(&user)));
        assert_nothing_is_left(&desktop, &children);
    }
}

#[test]
fn ctrl_z_never_leaves_a_button_held_and_the_play_goes_on_afterwards() {
    let mut desktop = Desktop::new();
    desktop.start_game("minesight game --no-guess --rule modern");
    let log = crate::click_log::ClickLog::start(&desktop);
    let bot = desktop.start_bot("play --games 100000 --style chord");
    let (connection, root) = desktop.connect();
    let is_suspended = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", bot.0.id())).unwrap();
        status.contains("T (stopped)")
    };
    for _ in 0..30 {
        log.presses();
        eventually("further clicks", || (!log.presses().is_empty()).then_some(()));
        bot.signal(Signal::TSTP);
        eventually("the suspension", || is_suspended().then_some(()));
        assert_eq!(u16::from(connection.query_pointer(root).unwrap().reply().unwrap().mask), 0);
        // The mouse is the user's meanwhile.
        desktop.run("xdotool mousemove 1500 900");
        bot.signal(Signal::CONT);
    }
    bot.signal(Signal::INT);
    let said = bot.said().exits(130);
    assert!(said.lines.iter().all(|game| game["result"] != "stuck"), "{}", said.messages);
}
