//! Why a build fails, other than by a mistake in PEARL source.

use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// A failure that has no place in a PEARL source.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A wrong call, or something that the machine lacks.
    #[error("{text}{}", help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default())]
    Surroundings { text: String, help: Option<String> },
    /// The C++ compiler or the linker has refused what the user wrote.
    #[error("{text}\n{}", output.trim_end())]
    Rejected { text: String, output: String },
    /// smallpearl is at fault, as when the C++ compiler refuses what it wrote.
    #[error(
        "{}\nhelp: this is a bug in smallpearl, not in your program; please report it with the source",
        format!("{text}\n{output}").trim_end()
    )]
    Bug { text: String, output: String },
}

impl Error {
    pub fn new(text: impl Into<String>, help: impl Into<String>) -> Self {
        Error::Surroundings { text: text.into(), help: Some(help.into()) }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Error::Surroundings { text: text.into(), help: None }
    }

    /// For `map_err`: "cannot `verb` `path`", with the system's reason.
    pub fn io(verb: &str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |error| Error::plain(format!("cannot {verb} `{}`: {}", path.display(), reason(&error)))
    }

    /// The exit status of a command that ends with this failure.
    pub fn status(&self) -> u8 {
        match self {
            Error::Rejected { .. } => 1,
            Error::Surroundings { .. } | Error::Bug { .. } => 2,
        }
    }
}

/// The system's text in the voice of the other messages.
pub(super) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}
