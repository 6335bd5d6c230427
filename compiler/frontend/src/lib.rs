//! The front end of smallpearl: from the bytes of a source to a checked tree with its side tables, and the messages.
//!
//! [`analysis::analyze_file`] runs all steps on one file, and [`link::check`] compares the modules of a program.

// What every step shares.
pub mod diagnostics;
pub mod limits;
pub mod source;

// The steps, and what they hand on.
pub mod analysis;
pub mod attributes;
pub mod checks;
pub mod link;
pub mod symbols;
pub mod syntax;
pub mod system;
pub mod types;
