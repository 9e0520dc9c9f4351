//! A display that goes away in the middle of a game.

use std::io::{BufRead, BufReader};

use crate::desktop::Desktop;

#[test]
fn a_display_that_goes_away_is_named_as_the_cause() {
    let desktop = Desktop::none();
    let mut bot = desktop.start_bot("demo --headless --board beginner --games 100000");
    let mut results = BufReader::with_capacity(1, bot.0.stdout.as_mut().unwrap());
    results.read_line(&mut String::new()).unwrap();
    let server = desktop.run(&format!("pgrep -x Xvfb -P {}", bot.0.id()));
    desktop.run(&format!("kill {server}"));
    let said = bot.said().exits(3).says("the X server stopped answering");
    assert!(!said.messages.contains("{e:?}") && !said.messages.contains("XTEST"));
}
