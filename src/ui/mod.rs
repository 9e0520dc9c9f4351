//! Windows for people. No logic of their own.

mod assist;
mod canvas;
mod game_window;

pub(crate) use assist::{ASSIST_KEYS_HELP, Line, News, show_assistant};
pub(crate) use game_window::{KEYS_HELP, MAX_SCALE, show_game};
