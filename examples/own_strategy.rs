//! Plays the built-in game in memory with a strategy of its own: `cargo run --example own_strategy`.

use minesight::{
    Action, Board, Bot, Event, MemoryGame, Move, PlayOptions, Position, Profiles, Result,
    SolveOptions, solve,
};

/// Opens every safe cell, and otherwise the cell with the lowest risk. The solver's own guess also
/// weighs what a cell would reveal.
fn safest_first(board: &Board) -> Result<Vec<Move>> {
    let solution = solve(board, &SolveOptions::default())?;
    if !solution.safe.is_empty() {
        return Ok(solution.safe.iter().map(|&cell| Move::new(Action::Open, cell)).collect());
    }
    let risks = solution.probabilities.iter().enumerate().flat_map(|(row, risks)| {
        let at = move |(column, risk): (usize, &Option<f64>)| {
            Some(((*risk)?, Position::new(column, row)))
        };
        risks.iter().enumerate().filter_map(at)
    });
    let safest = risks.min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(safest.map(|(_, cell)| Move::new(Action::Guess, cell)).into_iter().collect())
}

fn main() -> Result<()> {
    let game = MemoryGame::new("intermediate", 1)?;
    let print_result = |event: Event| {
        if let Event::GameOver(report) = event {
            println!("{:?} after {} clicks", report.outcome, report.clicks);
        }
        Ok(())
    };
    let mut options = PlayOptions::default();
    options.games = 5;
    let mut bot = Bot::new(game.clone(), game.clone())?
        .with_strategy(safest_first)
        .with_observer(print_result);
    bot.play(&Profiles::builtin(), &options)?;
    println!("the game itself says: {:?}", game.results());
    Ok(())
}
