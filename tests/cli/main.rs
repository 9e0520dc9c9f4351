//! The commands that need no display, as a user runs them.

mod calibrate;
mod formats;
#[path = "../common/labels.rs"]
mod labels;
mod manual;
mod profiles;
mod read;
mod replay;
mod simulate;
mod solve;
mod user;
