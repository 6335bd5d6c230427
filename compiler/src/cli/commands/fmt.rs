//! `smallpearl fmt`

use crate::cli::report;
use crate::driver::Language;
use crate::driver::{Error, Result, pearl_files_in, read_source, require_pearl};
use crate::formatter::{self, Refusal};
use crate::verify::diff::line_diff;
use frontend::diagnostics::render::{self, MessageFormat, printable};
use frontend::source::{SourceMap, rewrite};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Lay out sources in the one style, in place; only white space changes
#[derive(clap::Args)]
pub struct Fmt {
    /// PEARL sources, and folders to search for `.prl` files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing; show the differences, and end with status 1 if there are any
    #[arg(long)]
    check: bool,

    /// How to print syntax errors
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,

    #[command(flatten)]
    language: Language,
}

impl Fmt {
    /// One file that fails does not keep the others from being formatted.
    pub fn run(self) -> Result<ExitCode> {
        let mut status = 0;
        for path in &self.paths {
            let files = if path.is_dir() { pearl_files_in(path)? } else { vec![path.clone()] };
            if files.is_empty() {
                return Err(Error::plain(format!("`{}` holds no `.prl` file", path.display())));
            }
            for file in files {
                status = status.max(match self.format(&file) {
                    Ok(is_sound) => u8::from(!is_sound),
                    Err(error) => {
                        report::failure(&error);
                        error.status()
                    }
                });
            }
        }
        Ok(ExitCode::from(status))
    }

    /// Whether the file is in the style afterwards.
    fn format(&self, path: &Path) -> Result<bool> {
        require_pearl(path)?;
        let raw = read_source(path)?;
        let mut sources = SourceMap::default();
        let file = sources.add(path.to_owned(), raw.clone());
        let file = sources.file(file);
        match formatter::format(file, &self.language.options().parse) {
            Ok(text) if text == file.bytes() => Ok(true),
            Ok(text) if self.check => {
                let name = path.to_string_lossy();
                let name = printable(&name);
                report::print(format!("--- {name}\n+++ {name}\n{}", line_diff(file.bytes(), &text)))
                    .map(|()| false)
            }
            Ok(text) => rewrite::encoded_like(&raw, &text)
                .and_then(|new| rewrite::save(path, &raw, &new))
                .map(|()| true)
                .map_err(Error::io("format", path)),
            Err(Refusal::Syntax(sources, errors)) => {
                report::printed(render::emit(self.message_format, &sources, &errors)).map(|()| false)
            }
            Err(Refusal::ChangesTokens) => Err(Error::Bug {
                text: format!("cannot format `{}` without changing its tokens", path.display()),
                output: String::new(),
            }),
        }
    }
}
