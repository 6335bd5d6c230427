//! From files to programs: reads the inputs, runs the C++ compiler, keeps the cache and writes the outputs.
//!
//! [`Program::load`] gives the messages, and a [`Builder`] the executable. One builder serves any number of threads.
//! Whatever analyses, translates or drops a [`Program`] must run under [`with_large_stack`].

mod arguments;
mod builder;
mod cache;
mod compilation;
mod dependencies;
mod error;
mod flags;
mod headers;
mod input;
mod linker;
mod output;
mod program;
mod record;
mod runtime;
mod settings;
mod threads;
mod toolchain;

pub use arguments::{Language, Libraries};
pub use builder::{Builder, Built};
pub use cache::{Cache, Usage};
pub use dependencies::write_dependencies;
pub use error::{Error, Result};
pub use input::{
    InputKind, has_pearl_extension, is_written_by_hand, pearl_files_in, read_source, require_pearl,
};
pub use output::{Permissions, check_output, write_output};
pub use program::Program;
pub use settings::{Settings, Target};
pub use threads::{STACK_BYTES, side_by_side, with_large_stack};
pub use toolchain::{shell_words, words_in};
