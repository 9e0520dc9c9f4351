//! Windows for people. No logic of their own.

mod game_window;

pub(crate) use game_window::{KEYS_HELP, MAX_SCALE, show_game};
