//! The options that several commands share.

use super::report;
use crate::driver::{Language, Libraries, Program, Result, Settings, Target};
use clap::Args;
use frontend::diagnostics::render::{self, MessageFormat};
use frontend::diagnostics::{ErrorStack, Severity, WarningPolicy};
use frontend::link::Extent;
use frontend::source::SourceMap;
use std::num::NonZero;
use std::path::PathBuf;

/// How to report mistakes.
#[derive(Args)]
#[command(next_help_heading = "Messages")]
pub struct Messages {
    /// How to print messages
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,

    #[command(flatten)]
    pub policy: WarningPolicy,
}

impl Messages {
    /// Prints the messages, and tells whether they are free of errors.
    pub fn report(&self, sources: &SourceMap, errors: ErrorStack) -> Result<bool> {
        let diagnostics = self.policy.apply(errors.into_sorted());
        report::printed(render::emit(self.message_format, sources, &diagnostics))?;
        Ok(diagnostics.iter().all(|it| it.severity != Severity::Error))
    }
}

/// The options of every command that analyses a program.
#[derive(Args)]
pub struct Analysis {
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub messages: Messages,
}

impl Analysis {
    /// Prints the messages about `files`, and gives their program if it has no error.
    ///
    /// The program lives until the process ends, which spares the time to take a large tree apart.
    pub fn load(&self, files: &[PathBuf], extent: Extent) -> Result<Option<&'static mut Program>> {
        let mut errors = ErrorStack::default();
        let program =
            Box::leak(Box::new(Program::load(files, &self.language.options(), extent, &mut errors)?));
        Ok(self.messages.report(&program.sources, errors)?.then_some(program))
    }
}

/// Whether to optimise.
#[derive(Args)]
pub struct Optimization {
    /// Do not optimise, which builds faster and is easier to debug; the same as `-O0`
    #[arg(long)]
    no_optimize: bool,

    #[arg(short = 'O', hide = true, overrides_with = "level", value_parser = ["0", "1", "2", "3"])]
    level: Option<String>,
}

impl Optimization {
    pub fn is_on(&self) -> bool {
        !self.no_optimize && self.level.as_deref() != Some("0")
    }
}

/// How to compile the C++.
#[derive(Args)]
#[command(next_help_heading = "Building")]
pub struct Building {
    #[command(flatten)]
    optimization: Optimization,

    /// Add information for a debugger, and do not optimise unless `-O2` is given too
    #[arg(short = 'g')]
    debug_info: bool,

    /// Find memory errors and undefined behaviour at run time, such as a reference to an object that has ended
    #[arg(long)]
    sanitize: bool,

    /// Build for another kind of machine
    #[arg(long)]
    target: Option<Target>,

    /// Run so many jobs at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    /// Print each command before it runs
    #[arg(short, long)]
    verbose: bool,
}

impl Building {
    pub fn settings(&self) -> Settings {
        let default = Settings::default();
        Settings {
            optimize: self.optimization.is_on() && (!self.debug_info || self.optimization.level.is_some()),
            debug_info: self.debug_info,
            sanitize: self.sanitize,
            target: self.target,
            jobs: self.jobs.map_or(default.jobs, usize::from),
            verbose: self.verbose,
            ..default
        }
    }
}

/// The files and options of a command that links a program.
#[derive(Args)]
pub struct Linking {
    /// PEARL sources, objects from `build -c`, C++ and C sources, and libraries
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    libraries: Libraries,
    #[command(flatten)]
    pub analysis: Analysis,
    #[command(flatten)]
    building: Building,
}

impl Linking {
    pub fn settings(&self) -> Settings {
        Settings {
            include_folders: self.analysis.language.include_folders.clone(),
            link_arguments: self.libraries.link_arguments(),
            ..self.building.settings()
        }
    }
}
