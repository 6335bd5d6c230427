//! The command lines of `smallpearl` and `prl`. Each command is one file of `commands/`.

pub(crate) mod arguments;
mod commands;
mod fix;
pub mod prl;
mod report;

use clap::Parser;
use std::process::ExitCode;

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
    CommandLine::parse().command.run().unwrap_or_else(|error| {
        report::failure(&error);
        ExitCode::from(error.status())
    })
}
