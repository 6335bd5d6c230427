//! `smallpearl flags`

use crate::cli::arguments::Building;
use crate::cli::report;
use crate::driver::{Builder, Result};
use std::process::ExitCode;

/// Print what the C++ compiler needs to build generated code
#[derive(clap::Args)]
pub struct Flags {
    /// Only what compiling needs
    #[arg(long, conflicts_with = "link")]
    compile: bool,

    /// Only what linking needs
    #[arg(long)]
    link: bool,

    #[command(flatten)]
    building: Building,
}

impl Flags {
    pub fn run(self) -> Result<ExitCode> {
        report::print(Builder::new(self.building.settings())?.flags(!self.link, !self.compile) + "\n")?;
        Ok(ExitCode::SUCCESS)
    }
}
