//! The options that both a command line and the `options` line of a test can give.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, FromArgMatches, ValueHint};
use frontend::analysis::Options;
use frontend::syntax::{MacroOption, ParseOptions, Standard};
use itertools::Itertools;
use std::ffi::OsString;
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
