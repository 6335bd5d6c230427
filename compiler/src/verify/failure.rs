//! The ways in which a test fails.

use crate::diagnostics::render::printable;
use crate::source::characters;
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The lines of one diff that a failure shows.
const DIFF_LINES: usize = 200;

/// The time after which a diff is no longer made as short as possible.
const DIFF_EFFORT: Duration = Duration::from_secs(1);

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

/// `expected` turned into `actual`, word by word, as in `a [-old-]{+new+} text`.
pub fn word_diff(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_EFFORT).diff_words(expected, actual);
    let runs = diff.iter_all_changes().chunk_by(|change| change.tag());
    let marked = runs.into_iter().map(|(tag, changes)| {
        let words: String = changes.map(|change| change.value()).collect();
        match tag {
            ChangeTag::Equal => words,
            ChangeTag::Delete => format!("[-{words}-]"),
            ChangeTag::Insert => format!("{{+{words}+}}"),
        }
    });
    marked.collect()
}

/// A unified diff without its header.
pub fn line_diff(old: &[u8], new: &[u8]) -> String {
    let (old, new): (String, String) = (characters(old).collect(), characters(new).collect());
    TextDiff::configure().timeout(DIFF_EFFORT).diff_lines(&old, &new).unified_diff().to_string()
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
