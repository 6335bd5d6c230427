//! Finds the C++ compiler and runs it.

use super::cache::Key;
use super::error::reason;
use super::{Error, Result, Settings};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Programs that stand before a compiler and do not change what it makes.
const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// The C++ compiler, with the flags that the environment adds.
pub struct Toolchain {
    /// The program and its first arguments. Never empty.
    words: Vec<OsString>,
    pub compile_flags: Vec<OsString>,
    pub link_flags: Vec<OsString>,
    verbose: bool,
}

/// How a tool has ended, and all that it has printed.
pub struct Outcome {
    pub has_succeeded: bool,
    pub output: String,
}

impl Outcome {
    pub fn is_flawless(&self) -> bool {
        self.has_succeeded && self.output.is_empty()
    }
}

impl Toolchain {
    pub fn find(settings: &Settings) -> Result<Self> {
        let prefix = settings.foreign_target().map(|it| it.triple() + "-").unwrap_or_default();
        let words = command_in("CXX", &format!("{prefix}g++"))?;
        let toolchain = Toolchain {
            words,
            compile_flags: words_in("CXXFLAGS")?,
            link_flags: words_in("LDFLAGS")?,
            verbose: settings.verbose,
        };
        let programs = &toolchain.words[..=toolchain.launchers()];
        if let Some(missing) = programs.iter().find(|name| which::which(name).is_err()) {
            let package = format!("g++-{}", prefix.replace('_', "-"));
            return Err(Error::new(
                format!("cannot find the C++ compiler `{}`", missing.display()),
                format!(
                    "install one (on Debian: `apt install {}`), or name it in the variable `CXX`",
                    package.trim_end_matches('-')
                ),
            ));
        }
        Ok(toolchain)
    }

    fn launchers(&self) -> usize {
        let is_launcher = |word| LAUNCHERS.iter().any(|it| Path::new(word).ends_with(it));
        self.words.iter().tuple_windows().take_while(|(word, _)| is_launcher(*word)).count()
    }

    /// Adds to `key` what tells this compiler from any other, without running it.
    pub fn identify(&self, key: &mut Key) {
        for word in &self.words[self.launchers()..] {
            identify_program(key.add(word), word);
        }
        key.add_all(&self.compile_flags);
    }

    /// Whether the compiler gets any argument from the environment.
    pub fn has_arguments(&self) -> bool {
        !self.compile_flags.is_empty() || self.words.len() > self.launchers() + 1
    }

    /// What the environment adds when a program is linked.
    pub fn user_flags(&self) -> impl Iterator<Item = &OsString> {
        self.compile_flags.iter().chain(&self.link_flags)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// The archiver, which takes the objects of any machine.
    pub fn archiver(&self) -> Result<Command> {
        let words = command_in("AR", "ar")?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        Ok(command)
    }

    pub fn run(&self, command: &mut Command) -> Result<Outcome> {
        let name = command.get_program().display().to_string();
        if self.verbose {
            eprintln!("{name} {}", shell_words(command.get_args()));
        }
        // Failures are told apart by their English words.
        let ended = command.env("LANGUAGE", "C").stdin(Stdio::null()).output();
        let ended =
            ended.map_err(|error| Error::plain(format!("cannot run `{name}`: {}", reason(&error))))?;
        let output = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
        // The compiler's driver reports the death of the compiler proper, and a full disc, with an ordinary status.
        let was_stopped = ended.status.code().is_none()
            || ["signal terminated program", "No space left on device"].iter().any(|it| output.contains(it));
        if was_stopped && !ended.status.success() {
            let text = format!("`{name}` could not finish ({})\n{output}", ended.status);
            return Err(Error::new(text.trim_end(), "see that there is memory and disc space enough"));
        }
        Ok(Outcome { has_succeeded: ended.status.success(), output })
    }
}

/// Adds every program of this name on the PATH, since the first may only forward to a later one.
pub fn identify_program(key: &mut Key, name: impl AsRef<OsStr>) {
    let found = which::which_all(name).into_iter().flatten().filter_map(|path| fs::metadata(path).ok());
    for stamp in found.map(|it| (it.len(), it.mtime(), it.mtime_nsec())).unique() {
        key.add(format!("{stamp:?}"));
    }
}

/// `words` as a shell reads them back, quoted only where that is needed.
pub fn shell_words(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "+,-./:=@_".contains(letter);
    let quote = |word: &str| match shlex::try_quote(word) {
        Ok(quoted) if !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    };
    words.into_iter().map(|word| quote(&word.as_ref().to_string_lossy())).join(" ")
}

/// The words of an environment variable, split as a shell would.
pub fn words_in(variable: &str) -> Result<Vec<OsString>> {
    let words = shlex::bytes::split(env::var_os(variable).unwrap_or_default().as_encoded_bytes());
    let words =
        words.ok_or_else(|| Error::plain(format!("a quote in the variable `{variable}` is not closed")))?;
    Ok(words.into_iter().map(OsString::from_vec).collect())
}

/// The command that a variable names. A path may hold blanks without quotes.
pub fn command_in(variable: &str, default: &str) -> Result<Vec<OsString>> {
    match env::var_os(variable) {
        Some(path) if Path::new(&path).is_file() => Ok(vec![path]),
        _ => words_in(variable).map(|words| if words.is_empty() { vec![default.into()] } else { words }),
    }
}

/// `path` in a form that a tool cannot take for an option or a file of options.
pub fn operand(path: &Path) -> PathBuf {
    let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@' | b'=', ..]);
    if is_ambiguous { Path::new(".").join(path) } else { path.to_owned() }
}
