//! A Minesweeper bot that plays by sight.
//!
//! | To | Use |
//! |---|---|
//! | Read a picture | [`read`] for a known skin, [`read_any_skin`] for any |
//! | Write a profile from pictures | [`calibrate`] |
//! | Solve a board, with reasons | [`solve`], [`explain`] |
//! | Play, on the desktop or on your own [`Screen`] and [`Mouse`] | [`Bot`], with your own [`Strategy`] and [`Observer`] if you like |
//! | Try that without a display | [`MemoryGame`] |
//! | Measure the solver | [`simulate`] |
//! | Check labelled pictures and recordings | [`replay`] |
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
mod conventions;
mod debug;
mod desktop;
mod error;
mod files;
mod frame;
mod game;
mod hints;
mod input;
mod learning;
mod library;
mod profile;
mod recording;
mod review;
mod simulation;
mod solver;
#[cfg(test)]
mod testing;
mod tracking;
#[cfg(feature = "desktop")]
mod ui;

pub use board::{Board, Cell, Position, Rule, State};
pub use bot::{GameReport, Outcome, PlayOptions, Strategy, StuckReason};
pub use calibration::{Reading, read};
#[doc(hidden)]
pub use cli::run_command_line;
pub use error::{Error, ErrorKind, Result};
pub use frame::{Frame, Rect};
pub use input::Button;
pub use library::{Bot, Event, MemoryGame, Mouse, Observer, Screen, calibrate, read_any_skin};
pub use profile::Profiles;
pub use recording::{Replayed, replay};
pub use simulation::{SimulateOptions, Simulated, simulate};
pub use solver::{
    Action, Explanation, Explanations, GuessExplanation, Level, Move, Reason, Solution,
    SolveOptions, Style, explain, solve,
};
