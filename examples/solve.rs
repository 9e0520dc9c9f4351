//! Solves a text board: `cargo run --release --example solve`.

use minesight::{Board, Result, SolveOptions, solve};

fn main() -> Result<()> {
    let board: Board = "
        6x4/5
        .1####
        .2####
        .1####
        .1####"
        .parse()?;
    let solution = solve(&board, &SolveOptions::default())?;
    for cell in &solution.safe {
        println!("{cell} is safe");
    }
    for cell in &solution.certain_mines {
        println!("{cell} is a mine");
    }
    if let Some(best) = solution.best {
        let risk = solution.probabilities[best.row][best.column].unwrap_or_default();
        println!("open {best}, at a risk of {:.0}%", risk * 100.0);
    }
    Ok(())
}
