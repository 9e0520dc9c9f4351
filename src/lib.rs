//! A Minesweeper bot that plays by sight.
//!
//! The library reads a board from a picture with [`read`], solves a board with [`solve`], and
//! checks labelled pictures and recordings with [`replay`].
//! Playing on a desktop is the job of the `minesight` command.
//!
//! ```
//! use minesight::{Board, Position, SolveOptions, solve};
//!
//! let board: Board = "4x2/2\n####\n1221".parse()?;
//! let solution = solve(&board, &SolveOptions::default())?;
//! assert_eq!(solution.certain_mines, [Position::new(1, 0), Position::new(2, 0)]);
//! # Ok::<(), minesight::Error>(())
//! ```

// Without a desktop, nothing but tests drives the bot and the built-in game's table.
#![cfg_attr(not(feature = "desktop"), allow(dead_code, unused_imports))]

mod board;
mod bot;
mod calibration;
mod capture;
mod classifier;
mod cli;
mod debug;
mod desktop;
mod error;
mod files;
mod frame;
mod game;
mod hints;
mod input;
mod learning;
mod profile;
mod recording;
mod simulation;
mod solver;
#[cfg(test)]
mod testing;
#[cfg(feature = "desktop")]
mod ui;

pub use board::{Board, Cell, Position, Rule, State};
pub use calibration::{Reading, read};
#[doc(hidden)]
pub use cli::run_command_line;
pub use error::{Error, ErrorKind, Result};
pub use frame::{Frame, Rect};
pub use profile::Profiles;
pub use recording::{Replayed, replay};
pub use simulation::{SimulateOptions, Simulated, simulate};
pub use solver::{
    Explanation, Explanations, GuessExplanation, Level, Reason, Solution, SolveOptions, Style,
    explain, solve,
};
