//! The words of a `prl` command line. Its long flags have one dash, which clap cannot read.

use crate::driver::Settings;
use frontend::analysis::Options;
use frontend::syntax::MacroOption;
use frontend::syntax::Standard;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub const USAGE: &str = "\
usage: prl [flag | file]...
Compiles and links PEARL sources (.prl), and the files that -cc (.cc) and -c (.o) have made.

  -o FILE          the name of the result; else d/x for one input d/x.prl, and a.out for several
  -c               stop at x.o and x.xml
  -cc              stop at x.cc and x.xml
  -r               run the program after linking
  -E               only preprocess, to stdout
  -std=OpenPEARL   the variant of the language; or -std=PEARL90
  -I FOLDER        search this folder for included files
  -D NAME[=VALUE]  define a macro
  -U NAME          undefine a macro
  -nopp            skip the preprocessor
  -noimc           skip the checks between modules
  -MD              write the files that were read as a rule for make, to x.d
  -l NAME, -L DIR  link a library, and search a folder for it
  -g               add information for a debugger
  -b linux         the platform
  -keep            keep x.cc
  -v               print each command before it runs
  -version         print the version, and go on
  -h               print this text
  -noSDD, -nosys, -i DEVICE  have no effect

The variable PRLFLAGS holds flags that are read first.
";

/// How far to go.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Goal {
    Preprocessed,
    Cpp,
    Object,
    #[default]
    Executable,
    Run,
}

/// What a command line asks for.
#[derive(Default)]
pub struct Flags {
    pub goal: Goal,
    pub files: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub options: Options,
    pub settings: Settings,
    pub skips_link_checks: bool,
    pub keeps_cpp: bool,
    pub writes_rule: bool,
    pub shows_version: bool,
    pub shows_usage: bool,
}

impl Flags {
    /// `platform` is the default for `-b`.
    pub fn parse(words: impl IntoIterator<Item = OsString>, mut platform: OsString) -> Result<Flags, String> {
        let mut flags = Flags::default();
        let mut goals = Vec::new();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.as_bytes() {
                b"-c" => goals.push(Goal::Object),
                b"-cc" => goals.push(Goal::Cpp),
                b"-r" => goals.push(Goal::Run),
                b"-E" => flags.goal = Goal::Preprocessed,
                b"-nopp" => flags.options.parse.no_preprocessor = true,
                b"-noimc" => flags.skips_link_checks = true,
                b"-keep" => flags.keeps_cpp = true,
                b"-MD" | b"-MMD" => flags.writes_rule = true,
                b"-g" => (flags.settings.debug_info, flags.settings.optimize) = (true, false),
                b"-v" => flags.settings.verbose = true,
                b"-version" | b"--version" => flags.shows_version = true,
                b"-h" | b"--help" => flags.shows_usage = true,
                b"-noSDD" | b"-nosys" | b"-MP" => {}
                b"--" => flags.files.extend(words.by_ref().map(PathBuf::from)),
                flag if flag.eq_ignore_ascii_case(b"-std=OpenPEARL") => {
                    flags.options.standard = Standard::OpenPearl
                }
                flag if flag.eq_ignore_ascii_case(b"-std=PEARL90") => {
                    flags.options.standard = Standard::Pearl90
                }
                [b'-', letter @ (b'o' | b'b' | b'i')]
                | [b'-', letter @ (b'I' | b'D' | b'U' | b'l' | b'L')] => {
                    let operand =
                        words.next().ok_or_else(|| format!("`{}` needs an operand", word.display()))?;
                    flags.take(*letter, operand, &mut platform);
                }
                [b'-', ..] if PathBuf::from(&word).is_file() => flags.files.push(word.into()),
                [b'-', letter @ (b'I' | b'D' | b'U' | b'l' | b'L'), operand @ ..] => {
                    flags.take(*letter, OsStr::from_bytes(operand).into(), &mut platform);
                }
                [b'-', ..] => return Err(format!("unknown flag `{}`", word.display())),
                _ => flags.files.push(word.into()),
            }
        }
        goals.dedup();
        match goals[..] {
            [_, _, ..] => return Err("`-c`, `-cc` and `-r` exclude each other".to_owned()),
            [goal] if flags.goal != Goal::Preprocessed => flags.goal = goal,
            _ => {}
        }
        if !platform.is_empty() && platform != "linux" {
            return Err(format!("unknown platform `{}`: there is only `linux`", platform.display()));
        }
        flags.settings.include_folders = flags.options.parse.include_folders.clone();
        Ok(flags)
    }

    fn take(&mut self, letter: u8, operand: OsString, platform: &mut OsString) {
        let parse = &mut self.options.parse;
        match letter {
            b'o' => self.output = Some(operand.into()),
            b'b' => *platform = operand,
            b'I' => parse.include_folders.push(operand.into()),
            b'D' => parse.macros.push(MacroOption::Define(operand.to_string_lossy().into())),
            b'U' => parse.macros.push(MacroOption::Undefine(operand.to_string_lossy().into())),
            b'l' | b'L' => {
                self.settings.link_arguments.extend([format!("-{}", letter as char).into(), operand])
            }
            _ => {}
        }
    }
}
