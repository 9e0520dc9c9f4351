//! Native games on a headless GNOME, through its real portal. `scripts/test-gnome` runs these.

mod benchmark;
mod bus_log;
mod dialog;
mod hand;
mod session;

use rustix::process::Signal;

use crate::desktop::{eventually, grid_of};
use bus_log::{BusLog, Sent};
use dialog::Dialog;
use hand::Hand;
use session::Gnome;

const EXPERT: &str = "sgt-mines 30x16n99";
const SUPER_SHIFT_RIGHT: [u32; 3] = [0xFFEB, hand::SHIFT, 0xFF53];

fn wins_five_expert_games(monitor: (u32, u32, f64), grid_width: i64) {
    let mut gnome = Gnome::with_monitors(&[monitor]);
    assert_eq!(grid_of(&gnome.start_game(EXPERT))[2], grid_width);
    let said = gnome.minesight("play --games 5").says("will ask whether to share the screen and");
    assert_eq!(said.says("ScreenCast portal; to stop, move the mouse").wins_of(5), 5);
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn five_expert_games_are_won_at_scale_1() {
    wins_five_expert_games((1280, 800, 1.0), 600);
}

/// The board reaches into the third of the monitor that the portal takes no place in.
#[test]
#[ignore = "scripts/test-gnome runs it"]
fn five_expert_games_are_won_at_scale_1_5() {
    wins_five_expert_games((1440, 900, 1.5), 900);
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn a_game_on_the_second_monitor_is_won_whether_or_not_the_first_is_shared() {
    // The scales are alike, because sgt-mines has faults of its own among unlike ones.
    let mut gnome = Gnome::with_monitors(&[(1440, 900, 1.5); 2]);
    gnome.let_read_see();
    gnome.desktop.start("sgt-mines 9x9n10");
    let hand = Hand::on(&gnome);
    eventually("the game to move", || {
        hand.press(&SUPER_SHIFT_RIGHT);
        gnome.desktop.minesight("read").lines.pop().filter(|board| grid_of(board)[0] > 1440)
    });
    assert_eq!(gnome.minesight("play --style chord").wins_of(1), 1);
    // This one finds a finished game, which gets its key only after a click.
    let (log, bot) = (BusLog::start(&gnome), gnome.desktop.start_bot("play --style flag"));
    Dialog::wait_for(&gnome).share(1..2);
    assert_eq!(bot.said().wins_of(1), 1);
    let first = log.take().0.into_iter().find(|sent| !matches!(sent, Sent::MoveTo(..)));
    assert!(matches!(first, Some(Sent::Button(..))), "{first:?}");
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn each_refusal_has_its_message() {
    let gnome = Gnome::new();
    for command in ["play", "read"] {
        let bot = gnome.desktop.start_bot(command);
        Dialog::wait_for(&gnome).choose("Cancel");
        bot.said().exits(3).says("will ask whether").says("sharing was refused");
    }
    let bot = gnome.desktop.start_bot("play");
    let dialog = Dialog::wait_for(&gnome);
    dialog.select_monitors(0..1);
    dialog.choose("Share");
    bot.said().exits(3).says("shared, but not the mouse").says("Allow remote interaction");

    let bot = gnome.desktop.start_bot("play");
    Dialog::wait_for(&gnome);
    bot.signal(Signal::INT);
    bot.said().exits(130);
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn moving_the_mouse_stops_the_bot_and_no_click_is_repeated() {
    let mut gnome = Gnome::new();
    gnome.start_game(EXPERT);
    let (hand, log) = (Hand::on(&gnome), BusLog::start(&gnome));
    let mut bot = gnome.start_bot("play --games 1000");
    log.wait_for_clicks(20);
    eventually("the bot to stop", || {
        hand.move_by(7, 5);
        bot.0.try_wait().unwrap()
    });
    bot.said().exits(130).says("the mouse was moved");
    let (events, _) = log.take();
    assert!(matches!(
        events.iter().rfind(|sent| matches!(sent, Sent::Button(..))),
        Some(Sent::Button(_, false))
    ));
    let clicked = events.windows(2).filter(|pair| matches!(pair[1], Sent::Button(_, true)));
    let places: Vec<Sent> = clicked.map(|pair| pair[0]).collect();
    assert!((1..places.len()).all(|nth| !places[..nth].contains(&places[nth])), "{places:?}");
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn ending_the_share_on_the_desktop_stops_the_bot() {
    let mut gnome = Gnome::new();
    gnome.start_game(EXPERT);
    let log = BusLog::start(&gnome);
    let bot = gnome.start_bot("play --games 1000");
    log.wait_for_clicks(20);
    gnome.set_scales(&[1.25]);
    let said = bot.said().exits(130).says("the desktop has ended the sharing");
    assert_eq!(said.lines[0]["result"], "stopped");
}

/// The pointer is the user's while the assistant only watches, so it can reach the button.
#[test]
#[ignore = "scripts/test-gnome runs it"]
fn the_assistant_plays_when_asked_and_the_sharing_button_ends_it() {
    let mut gnome = Gnome::new();
    gnome.start_game("sgt-mines 9x9n10");
    let hand = Hand::on(&gnome);
    let mut assistant = gnome.start_bot("assist");
    let window = "xdotool search --onlyvisible --class ^minesight-assist$";
    let ask = |what: &str| {
        let answer = gnome.desktop.line(&format!("{window} {what}")).output().unwrap();
        String::from_utf8(answer.stdout).unwrap()
    };
    eventually("hints", || ask("getwindowname").contains("New game").then_some(()));
    ask("windowactivate --sync");
    hand.press(&['e'.into()]);
    eventually("a win", || ask("getwindowname").contains("Won").then_some(()));
    // The button is in the top bar, to the left of the system menu.
    hand.click_at(1180, 15);
    eventually("the assistant to end", || assistant.0.try_wait().unwrap());
    assistant.said().exits(130).says("the desktop has ended the sharing");
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn doctor_and_demo_play_without_a_nested_display() {
    let gnome = Gnome::new();
    let report = gnome.minesight("doctor").exits(0).lines[0].to_string();
    assert!(report.contains("the ScreenCast portal") && report.contains("won it"), "{report}");
    let said = gnome.minesight("demo --board 9x9/10 --games 2").says("the ScreenCast portal");
    assert_eq!(said.says("confirms 2 wins").wins_of(2), 2);
}

#[test]
#[ignore = "scripts/test-gnome runs it"]
fn calibrate_learns_a_game_that_is_then_won() {
    let mut gnome = Gnome::new();
    gnome.start_game("sgt-mines 16x16n40");
    gnome.minesight("calibrate --no-builtin-profiles --yes --out learned.toml").exits(0);
    assert_eq!(gnome.minesight("play --profile learned.toml").wins_of(1), 1);
}
