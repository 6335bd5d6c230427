//! What the user decides about warnings.

use super::{Code, Diagnostic, Severity};

/// The options `-Werror` and `--allow`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct WarningPolicy {
    /// Treat warnings as errors (`-Werror`), or drop those of one code (`-Wno-CODE`)
    #[arg(short = 'W', value_name = "error|no-CODE", value_parser = WarningFlag::parse)]
    pub flags: Vec<WarningFlag>,

    /// Drop the warnings that have this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    pub allow: Vec<Code>,
}

/// One `-W` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningFlag {
    Error,
    Allow(Code),
}

impl WarningFlag {
    fn parse(text: &str) -> Result<Self, String> {
        match text.strip_prefix("no-") {
            Some(code) => code.parse().map(Self::Allow),
            None if text == "error" => Ok(Self::Error),
            None => Err("write `-Werror` or `-Wno-CODE`; all warnings are on already".to_owned()),
        }
    }
}

impl WarningPolicy {
    /// Whether `message` is an allowed warning.
    pub fn drops(&self, message: &Diagnostic) -> bool {
        message.severity != Severity::Error
            && (self.allow.contains(&message.code) || self.flags.contains(&WarningFlag::Allow(message.code)))
    }

    /// Drops the allowed warnings and, under `-Werror`, turns the others into errors. No error is dropped.
    pub fn apply(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain(|it| !self.drops(it));
        if self.flags.contains(&WarningFlag::Error) {
            for warning in diagnostics.iter_mut().filter(|it| it.severity == Severity::Warning) {
                warning.severity = Severity::Error;
                warning.help("this is a warning, which `-Werror` turns into an error");
            }
        }
        diagnostics
    }
}
