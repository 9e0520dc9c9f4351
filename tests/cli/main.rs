//! The commands that need no display, as a user runs them.

mod formats;
mod profiles;
mod read;
mod replay;
mod simulate;
mod solve;
mod user;
