//! A compiler from the real-time language PEARL to C++. ARCHITECTURE.md shows how the parts fit together.

// What every step shares.
pub mod diagnostics;
pub mod limits;
pub mod node_map;
pub mod options;
pub mod source;
pub mod visit;
mod wording;

// The steps of the front end, and what they hand on.
pub mod analysis;
pub mod attributes;
pub mod checks;
pub mod format_list;
pub mod index;
pub mod link;
pub mod symbols;
pub mod syntax;
pub mod system;
pub mod types;

// The back end.
pub mod codegen;
pub mod facts;

// Support for editing.
pub mod fix;
pub mod formatter;
pub mod lsp;

// The edge: files, processes and commands.
pub mod cli;
mod diff;
pub mod driver;
pub mod explore;
pub mod timeline;
pub mod verify;
