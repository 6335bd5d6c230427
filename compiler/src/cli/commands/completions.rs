//! `smallpearl completions`

use crate::cli::{CommandLine, report};
use crate::driver::Result;
use clap::CommandFactory;
use std::process::ExitCode;

/// Print the script with which a shell completes these commands
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut CommandLine::command(), "smallpearl", &mut script);
        report::print(script).map(|()| ExitCode::SUCCESS)
    }
}
