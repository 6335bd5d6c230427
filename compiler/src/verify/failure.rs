//! The ways in which a test fails.

use frontend::diagnostics::render::printable;
use itertools::Itertools;
use std::fmt;
use std::path::{Path, PathBuf};

/// The lines of one diff that a failure shows.
const DIFF_LINES: usize = 200;

/// What is wrong with a test, in the order of the harness's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    FileError,
    NoAnnotation,
    MalformedAnnotation,
    WrongPosition,
    DifferentText,
    UnmatchedAnnotation,
    UnexpectedMessage,
    BuildFailure,
    WrongStdout,
    WrongStderr,
    WrongStatus,
    WrongVerdict,
    Crash,
    TimeLimit,
    UnexpectedPass,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::FileError => "file error",
            Kind::NoAnnotation => "no annotation",
            Kind::MalformedAnnotation => "malformed annotation",
            Kind::WrongPosition => "wrong position",
            Kind::DifferentText => "different text",
            Kind::UnmatchedAnnotation => "unmatched annotation",
            Kind::UnexpectedMessage => "unexpected message",
            Kind::BuildFailure => "build failure",
            Kind::WrongStdout => "wrong stdout",
            Kind::WrongStderr => "wrong stderr",
            Kind::WrongStatus => "wrong status",
            Kind::WrongVerdict => "wrong verdict",
            Kind::Crash => "crash",
            Kind::TimeLimit => "time limit",
            Kind::UnexpectedPass => "unexpected pass",
        }
    }

    /// Whether the test itself is at fault, so that `known-failure` is no excuse.
    pub fn is_fault_of_test(self) -> bool {
        self <= Kind::MalformedAnnotation
    }
}

/// The kind and the detail of a failure whose place is not known yet.
pub type Obstacle = (Kind, String);

/// One reason why a test fails.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    pub file: PathBuf,
    pub line: usize,
    pub kind: Kind,
    /// One line, which further lines may follow.
    pub detail: String,
}

impl Failure {
    pub fn new(kind: Kind, file: &Path, line: usize, detail: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line, kind, detail: detail.into() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let detail = self.detail.split_terminator('\n').map(printable).join("\n    ");
        write!(f, "{}:{}: {}: {detail}", printable(&self.file.to_string_lossy()), self.line, self.kind.name())
    }
}

/// The start of a text that may be huge.
pub fn abridged(text: &str) -> String {
    let mut lines = text.split_terminator('\n').map(|line| match line.char_indices().nth(1000) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.to_owned(),
    });
    let start = lines.by_ref().take(DIFF_LINES).join("\n");
    match lines.count() {
        0 => start,
        more => format!("{start}\n… and {more} more"),
    }
}
