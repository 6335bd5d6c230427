//! The commands of `smallpearl`.

mod build;
mod cache;
mod check;
mod compile;
mod completions;
mod debug;
mod dump;
mod explain;
mod explore;
mod flags;
mod fmt;
mod lsp;
mod man;
mod new;
mod run;
mod verify;

use crate::driver::Result;
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::New),
    Check(check::Check),
    Build(build::Build),
    Run(run::Run),
    Verify(verify::Verify),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Explore(explore::Explore),
    Debug(debug::Debug),
    Explain(explain::Explain),
    Compile(compile::Compile),
    Flags(flags::Flags),
    Dump(dump::Dump),
    Cache(cache::Cache),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::New(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Build(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Fmt(command) => command.run(),
            Command::Lsp(command) => command.run(),
            Command::Explore(command) => command.run(),
            Command::Debug(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Compile(command) => command.run(),
            Command::Flags(command) => command.run(),
            Command::Dump(command) => command.run(),
            Command::Cache(command) => command.run(),
            Command::Completions(command) => command.run(),
            Command::Man(command) => command.run(),
        }
    }
}

/// 0, or 1 for mistakes in the source.
fn status(is_sound: bool) -> ExitCode {
    ExitCode::from(u8::from(!is_sound))
}
