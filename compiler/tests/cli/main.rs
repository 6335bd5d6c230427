//! Runs `smallpearl` and `prl` as a user would.
//!
//! The tests in `tools` need programs beyond Rust and g++, and run with `--ignored`.

mod bless;
mod build;
mod cache;
mod clock;
mod commands;
mod files;
mod fmt;
mod large;
mod messages;
mod objects;
mod prl;
mod support;
mod tools;
mod verify;
