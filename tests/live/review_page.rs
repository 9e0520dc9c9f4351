//! The page of `review --html`, in Chromium, driven by real keys.

use crate::browser::chromium;
use crate::desktop::{Desktop, eventually};
use crate::rawvf::PLANTED;

#[test]
fn the_page_shows_each_move_and_keeps_a_name_as_text() {
    let mut desktop = Desktop::new();
    desktop.write("game.rawvf", PLANTED);
    desktop.minesight("review game.rawvf --html page.html").exits(0);
    let address = format!("file://{}", desktop.file("page.html").display());

    // The page opens at the fatal click. Only the elements that its script has made are searched.
    let page = desktop.run(&format!("{} --headless --dump-dom {address}", chromium()));
    let (_, body) = page.split_once("<body>").unwrap();
    let (body, _) = body.split_once("<script").unwrap();
    for shown in
        ["Known mine, fatal", "3,0 is a mine", "&lt;/script&gt;&lt;img src=x", "/* DATA */"]
    {
        assert!(body.contains(shown), "{shown} is not in {body}");
    }
    assert!(!body.contains("<img"));
    let count = |class: &str| body.matches(class).count();
    assert_eq!([count("proven-mine clicked"), count(" marked"), count("open n1")], [1, 3, 4]);

    desktop.start(&format!("{} --app={address}", chromium()));
    let shows = |title: &str| desktop.active_title().contains(title).then_some(());
    eventually("the page", || shows("Move 5 of 5: open 3,0"));
    // The page has its title before it takes keys, and this key may be pressed any number of times.
    eventually("the first key", || {
        desktop.run("xdotool key End");
        shows("End of the game")
    });
    for (key, title) in [
        ("p", "Move 5 of 5: open 3,0"),
        ("p", "Move 4 of 5: open 5,1"),
        ("Left", "Move 3 of 5"),
        ("End", "End of the game"),
        ("Home", "Move 1 of 5"),
        ("Right", "Move 2 of 5"),
        ("n", "Move 3 of 5"),
    ] {
        desktop.run(&format!("xdotool key {key}"));
        eventually(title, || shows(title));
    }
}
