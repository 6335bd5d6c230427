//! The command lines of `smallpearl` and `prl`. Each command is one file of `commands/`.

pub(crate) mod arguments;
mod child;
mod commands;
mod fix;
pub mod prl;
mod report;

use crate::driver::{Error, has_pearl_extension, shell_words};
use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A compiler for the real-time language PEARL
#[derive(Parser)]
#[command(name = "smallpearl", version, after_help = AFTER_HELP, max_term_width = 110)]
struct CommandLine {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
The exit status is 0 for success, 1 for mistakes in the source, and 2 for a wrong call or a failure of the surroundings.
To begin: smallpearl new demo && smallpearl run demo/demo.prl";

/// Runs `smallpearl`. The thread needs a large stack.
pub fn main() -> ExitCode {
    // With a handler, a write beyond the limit on file sizes fails like any other, and is cleared up after.
    _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
    let outcome = CommandLine::try_parse().map_err(wrong_call).and_then(|line| line.command.run());
    outcome.unwrap_or_else(|error| {
        report::failure(&error);
        ExitCode::from(error.status())
    })
}

/// Lets clap end the process, unless a source stands in place of the command.
fn wrong_call(error: clap::Error) -> Error {
    match error.get(ContextKind::InvalidSubcommand) {
        Some(ContextValue::String(word)) if has_pearl_extension(Path::new(word)) => Error::new(
            format!("a command must stand before `{word}`"),
            format!("to build and start the program, write `smallpearl run {}`", shell_words([word])),
        ),
        _ => error.exit(),
    }
}
