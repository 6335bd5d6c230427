//! The options that several commands share.

use super::report;
use crate::diagnostics::render::{self, MessageFormat};
use crate::diagnostics::{ErrorStack, Severity, WarningPolicy};
use crate::driver::{Program, Result, Settings, Target};
use crate::link::Extent;
use crate::options::{Options, Standard};
use crate::source::SourceMap;
use crate::syntax::{MacroOption, ParseOptions};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, FromArgMatches, ValueHint};
use itertools::Itertools;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{self, Path, PathBuf};

/// How to read PEARL.
#[derive(Args)]
#[command(next_help_heading = "Language")]
pub struct Language {
    /// The variant of the language
    #[arg(long = "std", value_name = "STANDARD", ignore_case = true, default_value = "openpearl")]
    #[arg(value_parser = standard_parser())]
    standard: Standard,

    /// Search this folder for included files
    #[arg(short = 'I', value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub include_folders: Vec<PathBuf>,

    #[command(flatten)]
    macros: Macros,
}

fn standard_parser() -> impl TypedValueParser<Value = Standard> {
    PossibleValuesParser::new(["openpearl", "pearl90"]).map(|name| {
        if name.eq_ignore_ascii_case("pearl90") { Standard::Pearl90 } else { Standard::OpenPearl }
    })
}

impl Language {
    pub fn options(&self) -> Options {
        let (include_folders, macros) = (self.include_folders.clone(), self.macros.0.clone());
        Options {
            standard: self.standard,
            parse: ParseOptions { include_folders, macros, ..ParseOptions::default() },
        }
    }
}

/// `-D` and `-U` in the order of the command line, which derived fields would lose.
struct Macros(Vec<MacroOption>);

impl Args for Macros {
    fn augment_args(command: clap::Command) -> clap::Command {
        let option = |id, letter| clap::Arg::new(id).short(letter).action(clap::ArgAction::Append);
        command
            .arg(option("define", 'D').value_name("NAME[=VALUE]").help("Define a macro"))
            .arg(option("undefine", 'U').value_name("NAME").help("Undefine a macro"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Macros {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = |id, make: fn(String) -> MacroOption| {
            let values = matches.get_many::<String>(id).into_iter().flatten().cloned().map(make);
            matches.indices_of(id).into_iter().flatten().zip(values)
        };
        let all = given("define", MacroOption::Define).chain(given("undefine", MacroOption::Undefine));
        Ok(Macros(all.sorted_by_key(|(place, _)| *place).map(|(_, option)| option).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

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

/// The libraries that the linker searches for.
#[derive(Args)]
pub struct Libraries {
    /// Link this library
    #[arg(short = 'l', value_name = "NAME")]
    libraries: Vec<OsString>,

    /// Search this folder for libraries
    #[arg(short = 'L', value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    library_folders: Vec<PathBuf>,
}

impl Libraries {
    pub fn link_arguments(&self) -> Vec<OsString> {
        let folders = self.library_folders.iter().map(|folder| ["-L".into(), folder.into()]);
        let libraries = self.libraries.iter().map(|name| ["-l".into(), name.clone()]);
        folders.chain(libraries).flatten().collect()
    }

    /// The same for a test: the folders start from `base`, and its program finds shared libraries in them too.
    pub fn link_arguments_of_test(&self, base: &Path) -> Vec<OsString> {
        let absolute = |folder| path::absolute(base.join(folder)).unwrap_or_else(|_| base.join(folder));
        let library_folders = self.library_folders.iter().map(absolute).collect_vec();
        let run_path =
            |folder: &PathBuf| ["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder.into()];
        let run_paths = library_folders.iter().flat_map(run_path).collect();
        [Libraries { libraries: self.libraries.clone(), library_folders }.link_arguments(), run_paths]
            .concat()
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
