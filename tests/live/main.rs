//! The bot against real windows. Each test starts its own display, and fails if it cannot.
#![cfg(target_os = "linux")]

mod assist;
mod benchmarks;
mod browser;
mod builtin;
mod click_log;
mod clones;
mod coach;
mod desktop;
mod gnome;
#[path = "../common/labels.rs"]
mod labels;
mod launching;
mod learning;
mod lost_display;
mod monitors;
mod obstacles;
mod portal;
#[path = "../common/rawvf.rs"]
mod rawvf;
mod recording;
mod review_page;
mod stopping;
mod strategy;
mod unknown_games;
mod wayland;
mod window_log;
mod wine;
