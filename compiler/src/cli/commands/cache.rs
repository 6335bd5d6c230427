//! `smallpearl cache`

use crate::cli::report;
use crate::driver::{self, Result};
use std::process::ExitCode;

/// Show or clear the cache of runtimes and compiled modules
#[derive(clap::Args)]
pub struct Cache {
    #[arg(default_value = "show")]
    action: Action,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    /// Print where it is and what it holds
    Show,
    /// Wait for running builds, and remove all that it holds
    Clear,
}

impl Cache {
    pub fn run(self) -> Result<ExitCode> {
        let cache = driver::Cache::open()?;
        let usage = cache.usage();
        let megabytes = |bytes: u64| bytes as f64 / 1e6;
        report::print(match self.action {
            Action::Show => format!(
                "folder    {}\nruntimes  {}\nfiles     {}\nsize      {:.1} MB of {} MB\n",
                cache.folder().display(),
                usage.runtimes,
                usage.files,
                megabytes(usage.bytes),
                megabytes(cache.limit()),
            ),
            Action::Clear => cache.clear().map(|()| format!("removed {:.1} MB\n", megabytes(usage.bytes)))?,
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
