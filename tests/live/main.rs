//! The bot against real windows. Each test starts its own display, and fails if it cannot.
#![cfg(target_os = "linux")]

mod builtin;
mod clones;
mod desktop;
mod stopping;
