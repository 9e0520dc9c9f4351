//! The bot against real windows. Each test starts its own display, and fails if it cannot.
#![cfg(target_os = "linux")]

mod benchmarks;
mod browser;
mod builtin;
mod click_log;
mod clones;
mod desktop;
#[path = "../common/labels.rs"]
mod labels;
mod learning;
mod obstacles;
mod recording;
mod stopping;
mod window_log;
