//! Windows that move, change size or get covered in mid-game.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, EventMask, WindowClass};
use x11rb::wrapper::ConnectionExt as _;

use crate::click_log::ClickLog;
use crate::desktop::{Desktop, Running, eventually, grid_of};

/// A bot that has made some clicks in a game that it can win.
fn in_mid_game(desktop: &Desktop) -> Running {
    let log = ClickLog::start(desktop);
    let bot = desktop.start_bot("play --mines 99 --delay 15");
    let mut clicks = 0;
    eventually("some clicks", || {
        clicks += log.presses().len();
        (clicks >= 10).then_some(())
    });
    bot
}

#[test]
fn a_window_raised_over_the_board_gets_no_click() {
    // One that shows, and one that takes clicks without showing.
    for class in [WindowClass::INPUT_OUTPUT, WindowClass::INPUT_ONLY] {
        let mut desktop = Desktop::new();
        let [x, y, width, height] =
            grid_of(&desktop.start_game("minesight game --no-guess --rule modern --seed 2"));
        let bot = in_mid_game(&desktop);
        let (connection, root) = desktop.connect();
        let cover = connection.generate_id().unwrap();
        let mut attributes =
            CreateWindowAux::new().override_redirect(1).event_mask(EventMask::BUTTON_PRESS);
        if class == WindowClass::INPUT_OUTPUT {
            attributes = attributes.background_pixel(0x00C0_C0C0);
        }
        connection
            .create_window(
                0,
                cover,
                root,
                x as i16,
                y as i16,
                width as u16,
                height as u16,
                0,
                class,
                0,
                &attributes,
            )
            .unwrap();
        connection.map_window(cover).unwrap();
        let presses = |pause_ms| {
            std::thread::sleep(std::time::Duration::from_millis(pause_ms));
            connection.sync().unwrap();
            let events = std::iter::from_fn(|| connection.poll_for_event().unwrap());
            events.filter(|event| matches!(event, Event::ButtonPress(_))).count()
        };
        connection.sync().unwrap();
        // A click that was on its way as the window appeared cannot be called back.
        assert!(presses(400) <= 1);
        assert_eq!(presses(1000), 0);
        connection.destroy_window(cover).unwrap().check().unwrap();
        assert_eq!(bot.said().wins_of(1), 1);
    }
}

#[test]
fn a_game_that_is_moved_and_resized_is_found_again() {
    let mut desktop = Desktop::new();
    desktop.start_game("sgt-mines 30x16n99");
    let bot = in_mid_game(&desktop);
    desktop.run("xdotool search --onlyvisible --class sgt-mines windowmove 60 80 sleep 0.6 windowsize 900 600");
    let said = bot.said();
    assert_eq!(said.wins_of(1), 1);
    assert!(said.messages.matches("found a 30x16 board").count() >= 2, "{}", said.messages);
}

#[test]
fn a_nested_display_leaves_the_users_pointer_alone() {
    let desktop = Desktop::new();
    let pointer =
        || desktop.run("xdotool getmouselocation").split(" screen").next().unwrap().to_owned();
    let before = pointer();
    assert_eq!(desktop.minesight("demo --nested --board 9x9/10").wins_of(1), 1);
    assert_eq!(pointer(), before);
}

#[test]
fn a_pointer_that_crosses_the_nested_display_does_not_stop_the_bot() {
    let desktop = Desktop::new();
    let mut bot = desktop.start_bot("demo --nested --board 9x9/10 --delay 50");
    // These are inside the nested display wherever its window is.
    let mut places = ["400 300", "700 500", "1100 700"].into_iter().cycle();
    eventually("the game's end", || {
        desktop.run(&format!("xdotool mousemove {}", places.next().unwrap()));
        bot.0.try_wait().unwrap()
    });
    assert_eq!(bot.said().wins_of(1), 1);
}

#[test]
fn a_region_picks_the_game_and_a_dry_run_leaves_it_as_it_is() {
    let mut desktop = Desktop::new();
    desktop.start_game("sgt-mines 9x9n10");
    desktop.run("xdotool search --onlyvisible --class sgt-mines windowmove --sync 20 40");
    desktop.start("minesight game");
    eventually("both games", || {
        desktop.minesight("read").messages.contains("--region").then_some(())
    });
    let log = ClickLog::start(&desktop);
    let plan =
        desktop.minesight("play --dry-run --region 0,0,400,400").exits(0).says("`sgt-mines`");
    assert_eq!(plan.lines[0]["planned"], serde_json::json!([{"action": "guess", "cell": [4, 4]}]));
    assert_eq!(log.presses(), []);
    assert_eq!(desktop.minesight("play --region 0,0,400,400").says("9x9").wins_of(1), 1);
}
