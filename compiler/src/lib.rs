//! The tools and commands of smallpearl, a compiler from the real-time language PEARL to C++.
//!
//! They stand on the crates `frontend` and `backend`. ARCHITECTURE.md shows how the parts fit together.

// Files and processes.
pub mod driver;

// Tools that run programs.
pub mod annotation;
pub mod explore;
pub mod timeline;
pub mod verify;

// Tools that edit sources.
pub mod fix;
pub mod formatter;
pub mod lsp;

// The commands, which nothing else uses.
pub mod cli;
