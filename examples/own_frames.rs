//! Gives the bot frames from a source of its own: `cargo run --example own_frames`.
//!
//! The source stands in for a remote desktop or an emulator. It shows the built-in game as a
//! negative, which no profile knows, so the bot learns the skin as it plays.

use minesight::{Bot, Frame, MemoryGame, PlayOptions, Profiles, Result, Screen};

struct Negative(MemoryGame);

impl Screen for Negative {
    fn capture(&mut self) -> Result<Frame> {
        let frame = self.0.capture()?;
        let bytes: Vec<u8> = frame.to_rgba().iter().map(|byte| 255 - byte).collect();
        Frame::from_rgba(frame.width(), frame.height(), &bytes)
    }
}

fn main() -> Result<()> {
    let game = MemoryGame::new("beginner", 1)?;
    let mut options = PlayOptions::default();
    options.games = 3;
    // A fresh board in an unknown skin could be any table, so a click on it needs consent.
    options.has_consent = true;
    let reports =
        Bot::new(Negative(game.clone()), game.clone())?.play(&Profiles::builtin(), &options)?;
    for (report, result) in reports.iter().zip(game.results()) {
        println!("the bot says {:?}, and the game {result:?}", report.outcome);
    }
    Ok(())
}
