//! `smallpearl verify`

use super::status;
use crate::cli::arguments::Building;
use crate::cli::report::printed;
use crate::driver::{Error, Permissions, Result, Settings, check_output, side_by_side, write_output};
use crate::driver::{Language, Libraries};
use crate::verify::{self, Harness, Shard, report};
use frontend::diagnostics::WarningPolicy;
use indicatif::{ProgressBar, ProgressStyle};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// Run annotated tests
#[derive(clap::Args)]
#[command(alias = "verifyAnnotation")]
pub struct Verify {
    /// Test files, and folders to search for `.prl` files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Rewrite the annotations to what the compiler and the program say, and show the changes
    #[arg(long)]
    bless: bool,

    /// Run only the tests whose path holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,

    /// Run only the I-th of N equal shares of the tests
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Write a JUnit report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// The seconds that the analysis of a test may take, and again the run of its program
    #[arg(long, value_name = "SECONDS", default_value_t = verify::TIME_LIMIT_SECONDS)]
    time_limit: NonZero<u32>,

    #[command(flatten)]
    libraries: Libraries,
    #[command(flatten)]
    warnings: WarningPolicy,
    #[command(flatten)]
    language: Language,
    #[command(flatten)]
    building: Building,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let tests = self.tests()?;
        let harness = self.harness()?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} tests").expect("a valid template");
        let progress = ProgressBar::new(tests.len() as u64).with_style(style);
        let verdicts = side_by_side(&tests, self.building.settings().jobs, |test| {
            let verdict = harness.verify(test);
            progress.inc(1);
            Ok::<_, Error>(verdict)
        })?;
        progress.finish_and_clear();

        let mut out = anstream::stdout().lock();
        let details = verdicts.iter().try_for_each(|verdict| report::details(&mut out, verdict));
        printed(details.and_then(|()| report::summary(&mut out, &verdicts)))?;
        if let Some(path) = &self.junit {
            let xml = report::junit(&verdicts).map_err(Error::io("write", path))?;
            write_output(path, xml.as_bytes(), Permissions::Data)?;
        }
        match harness.trouble() {
            Some(error) => Err(error.clone()),
            None => Ok(status(verdicts.iter().all(|verdict| verdict.failures.is_empty()))),
        }
    }

    fn tests(&self) -> Result<Vec<PathBuf>> {
        let mut tests = verify::discover(&self.paths)?;
        if let Some(path) = &self.junit {
            check_output(path, tests.iter().map(PathBuf::as_path))?;
        }
        if !self.filter.is_empty() {
            tests.retain(|path| self.filter.iter().any(|text| path.to_string_lossy().contains(text)));
            if tests.is_empty() {
                let text = format!("no test has `{}` in its path", self.filter.join("` or `"));
                return Err(Error::new(text, "`--filter` takes plain text, not a pattern"));
            }
        }
        Ok(match self.shard {
            Some(shard) => shard.select(tests),
            None => tests,
        })
    }

    fn harness(&self) -> Result<Harness> {
        let mut options = self.language.options();
        // Within a test, a relative path starts from the test's folder.
        let here = std::env::current_dir().map_err(Error::io("read", Path::new(".")))?;
        options.parse.include_folders.iter_mut().for_each(|folder| *folder = here.join(&folder));
        let include_folders = options.parse.include_folders.clone();
        let link_arguments = self.libraries.link_arguments_of_test(&here);
        let mut harness =
            Harness::new(Settings { include_folders, link_arguments, ..self.building.settings() });
        (harness.options, harness.warnings) = (options, self.warnings.clone());
        (harness.bless, harness.time_limit) = (self.bless, Duration::from_secs(self.time_limit.get().into()));
        Ok(harness)
    }
}
