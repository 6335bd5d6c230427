//! `smallpearl run`

use crate::cli::arguments::Linking;
use crate::cli::report;
use crate::driver::{Builder, Error, Result};
use crate::link::Extent;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;

/// Build a program and start it
#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    linking: Linking,

    /// Options for the program, such as `--virtual-time`
    #[arg(last = true, value_name = "OPTION", help_heading = None::<&str>)]
    options: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Result<ExitCode> {
        let files = &self.linking.files;
        let Some(program) = self.linking.analysis.load(files, Extent::Whole)? else {
            return Ok(ExitCode::FAILURE);
        };
        let builder = Builder::new(self.linking.settings())?;
        let built = builder.cached_executable(program)?;
        report::remarks(&built);
        // The program takes this process over, so that signals reach it and its status is the command's.
        let error =
            builder.command_for(&built.path)?.arg0(files[0].with_extension("")).args(self.options).exec();
        Err(Error::io("start", &built.path)(error))
    }
}
