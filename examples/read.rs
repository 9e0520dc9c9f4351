//! Reads the board in a picture: `cargo run --release --example read -- PICTURE`.

use minesight::{Frame, Profiles, Result, read};

fn main() -> Result<()> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/winemine/playing.png");
    let path = std::env::args_os().nth(1).unwrap_or_else(|| sample.into());
    let reading = read(&Frame::open(path)?, &Profiles::builtin())?;
    // A reading may hold cells that could not be read. This refuses those.
    reading.check()?;
    println!("{} at {}", reading.profile(), reading.grid());
    println!("{}", reading.board());
    Ok(())
}
