//! `smallpearl man`

use crate::cli::{CommandLine, report};
use crate::driver::{Error, Result};
use clap::CommandFactory;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
pub struct Man {
    /// Write all pages to this folder, such as `~/.local/share/man/man1`
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<ExitCode> {
        let command = CommandLine::command().disable_help_subcommand(true);
        match self.folder {
            Some(folder) => fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .map_err(Error::io("write to", &folder))?,
            None => report::printed(clap_mangen::Man::new(command).render(&mut std::io::stdout()))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
