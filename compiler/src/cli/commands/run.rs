//! `smallpearl run`

use crate::cli::arguments::Linking;
use crate::cli::{child, report};
use crate::driver::{Builder, Error, Permissions, Program, Result, check_output, write_output};
use crate::timeline::{Axis, Trace};
use frontend::link::Extent;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Build a program and start it
#[derive(clap::Args)]
pub struct Run {
    /// Draw the schedule as a web page, once the program has ended
    #[arg(long, value_name = "FILE.html")]
    timeline: Option<PathBuf>,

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
        self.timeline.iter().try_for_each(|page| check_output(page, program.files()))?;
        let builder = Builder::new(self.linking.settings())?;
        let built = builder.cached_executable(program)?;
        report::remarks(&built);
        let mut command = builder.command_for(&built.path)?;
        command.arg0(files[0].with_extension("")).args(&self.options);
        match &self.timeline {
            Some(page) => self.draw(command, program, page),
            // The program takes this process over, so that signals reach it and its status is the command's.
            None => Err(Error::io("start", &built.path)(command.exec())),
        }
    }

    fn draw(&self, mut command: Command, program: &Program, page: &Path) -> Result<ExitCode> {
        if self.options.iter().any(|it| it.as_encoded_bytes().starts_with(b"--trace")) {
            return Err(Error::new(
                "`--timeline` needs the program's `--trace` for itself",
                "leave one of them out",
            ));
        }
        let scratch = tempfile::tempdir().map_err(Error::io("write to", &std::env::temp_dir()))?;
        let trace = scratch.path().join("trace.json");
        let status = child::wait_for(command.arg("--trace").arg(&trace))?;
        // Otherwise no task has run, and the program has said why.
        if trace.exists() {
            let title = self.linking.files[0].display().to_string();
            let html = Trace::read(&trace)?.to_html(&title, &program.sources, Axis::Time);
            write_output(page, html.as_bytes(), Permissions::Data)?;
        }
        Ok(child::exit_code(status))
    }
}
