//! `--launch` closes what it started, and nothing else.

use crate::browser::chromium;
use crate::desktop::{Desktop, eventually};

#[test]
fn a_browser_that_was_open_before_the_launch_is_open_after_it() {
    let mut desktop = Desktop::new();
    desktop.write("notes.html", "<title>my notes</title>");
    desktop.write("game.html", include_str!("browser.html"));
    desktop.write("tiles.png", include_bytes!("tiles.png"));
    let [notes, game] = ["notes.html", "game.html"]
        .map(|page| format!("{} file://{}", chromium(), desktop.file(page).display()));
    desktop.start(&notes);
    eventually("the user's page", || desktop.active_title().contains("my notes").then_some(()));

    // The running browser takes the page over, and shows it in a tab of the user's window.
    desktop.minesight(&format!("play --mines 40 --launch '{game}'")).wins_of(1);

    // Keys come after any request to close, so a window that answers them has had none.
    desktop.run("xdotool key ctrl+1");
    eventually("the user's page again", || {
        desktop.active_title().contains("my notes").then_some(())
    });
}
