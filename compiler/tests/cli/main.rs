//! Runs `smallpearl` and `prl` as a user would.
//!
//! The tests in `tools`, and some in `timing` and `debugging`, need programs beyond Rust and g++, and run with `--ignored`.

mod bless;
mod build;
mod cache;
mod clock;
mod commands;
mod debugging;
mod every_order;
mod files;
mod fix;
mod fmt;
mod large;
mod messages;
mod objects;
mod other_processes;
mod prl;
#[path = "../seeds/mod.rs"]
mod seeds;
mod stalls;
mod stored;
mod support;
mod timing;
mod tools;
mod verify;
