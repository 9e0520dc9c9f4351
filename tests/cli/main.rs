//! The commands that need no display, as a user runs them.

mod calibrate;
mod formats;
mod harm;
#[path = "../common/labels.rs"]
mod labels;
mod library;
mod manual;
mod pictures;
mod profiles;
mod read;
mod released;
mod replay;
mod simulate;
mod solve;
mod user;
