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
#[path = "../common/rawvf.rs"]
mod rawvf;
mod read;
mod released;
mod replay;
mod review;
mod simulate;
mod solve;
mod user;
