//! `smallpearl check`

use super::status;
use crate::cli::arguments::Analysis;
use crate::cli::fix;
use crate::driver::Result;
use frontend::link::Extent;
use std::path::PathBuf;
use std::process::ExitCode;

/// Report the mistakes in and between modules, without building
#[derive(clap::Args)]
pub struct Check {
    /// PEARL sources, and objects from `build -c`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Change the files in place where a remedy proves safe, then report what is left
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    analysis: Analysis,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        if self.fix {
            fix::apply(&self.files, &self.analysis)?;
        }
        Ok(status(self.analysis.load(&self.files, Extent::Partial)?.is_some()))
    }
}
