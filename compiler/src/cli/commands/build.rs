//! `smallpearl build`

use super::status;
use crate::cli::arguments::Linking;
use crate::cli::report;
use crate::driver::{Builder, Built, Error, Program, Result, check_output, write_dependencies};
use frontend::diagnostics::render::MessageFormat;
use frontend::link::Extent;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Check, compile and link a program
#[derive(clap::Args)]
pub struct Build {
    /// Where to write the result [default: the first file's name, without its extension or with `.o`]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Do not link: write an object file for each source
    #[arg(short = 'c')]
    only_compile: bool,

    /// `-MD` writes the files that were read as a rule for make or ninja, to the result's name with `.d`
    #[arg(short = 'M', value_name = "D", value_parser = ["D", "MD", "P"], hide_possible_values = true)]
    make_options: Vec<String>,

    /// Write that rule to this file
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,

    #[command(flatten)]
    linking: Linking,
}

impl Build {
    pub fn run(self) -> Result<ExitCode> {
        let files = &self.linking.files;
        if !self.only_compile {
            return self.build(files, "", Extent::Whole, Builder::executable).map(status);
        }
        let is_one_log = self.linking.analysis.messages.message_format == MessageFormat::Sarif;
        if files.len() > 1 && (self.output.is_some() || self.depfile.is_some() || is_one_log) {
            return Err(Error::new(
                "`-c` with `-o`, `--depfile` or SARIF takes one file",
                "compile each file with a command of its own",
            ));
        }
        let objects = files.chunks(1).map(|file| self.build(file, "o", Extent::Separate, Builder::object));
        Ok(status(!objects.collect::<Result<Vec<_>>>()?.contains(&false)))
    }

    /// Makes one output, and tells whether its sources are free of errors.
    fn build(
        &self,
        files: &[PathBuf],
        extension: &str,
        extent: Extent,
        make: fn(&Builder, &Program, &Path) -> Result<Built>,
    ) -> Result<bool> {
        let Some(program) = self.linking.analysis.load(files, extent)? else { return Ok(false) };
        let output = self.output.clone().unwrap_or_else(|| files[0].with_extension(extension));
        let rule = self.depfile.clone().or(self.make_options.first().map(|_| output.with_extension("d")));
        rule.iter().chain([&output]).try_for_each(|path| check_output(path, program.files()))?;
        let built = make(&Builder::new(self.linking.settings())?, program, &output)?;
        report::remarks(&built);
        rule.map_or(Ok(()), |rule| write_dependencies(&rule, program, &built))?;
        Ok(true)
    }
}
