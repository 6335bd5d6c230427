//! Messages as data, and the [`ErrorStack`] that gathers them.

mod code;
pub mod explanations;
mod policy;
pub mod render;
mod suggest;
pub mod wording;

pub use code::Code;
pub use policy::{WarningFlag, WarningPolicy};
pub use suggest::{is_one_slip, near_words, nearest};

use crate::source::Span;

/// Looking for a near name costs time for every candidate, so a flood of mistakes goes without.
const MOST_SEARCHES: usize = 100;

/// How serious a message is. Only an error stops the translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// Whether one of `diagnostics` stops the translation.
pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Another place that matters to a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub text: String,
}

/// A replacement of source text. An empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

impl Edit {
    pub fn adds_line(&self) -> bool {
        self.replacement.contains(['\n', '\r'])
    }
}

/// A remedy, with the edits that apply it if they are known. They are an offer; [`crate::fix`] decides on them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Help {
    pub text: String,
    pub edits: Vec<Edit>,
    /// The other readings of the mistake. One without edits cannot be ruled out.
    pub rivals: Vec<Help>,
}

impl Help {
    pub fn new(text: impl Into<String>, edits: Vec<Edit>) -> Self {
        Help { text: text.into(), edits, rivals: Vec::new() }
    }
}

/// One message with all that belongs to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// `None` for a message about the program as a whole.
    pub span: Option<Span>,
    pub text: String,
    pub notes: Vec<Note>,
    pub helps: Vec<Help>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, span: Option<Span>, text: impl Into<String>) -> Self {
        Diagnostic { code, severity, span, text: text.into(), notes: Vec::new(), helps: Vec::new() }
    }

    pub fn note(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.notes.push(Note { span, text: text.into() });
        self
    }

    /// Points to the declaration of what the message is about, if that has one.
    pub fn declared_at(&mut self, span: Option<Span>) -> &mut Self {
        match span {
            Some(span) => self.note(span, "declared here"),
            None => self,
        }
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.fix_all(text, Vec::new())
    }

    /// Adds a remedy with its one edit.
    pub fn fix(&mut self, text: impl Into<String>, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fix_all(text, vec![Edit { span, replacement: replacement.into() }])
    }

    /// Adds a remedy with edits that belong together.
    pub fn fix_all(&mut self, text: impl Into<String>, edits: Vec<Edit>) -> &mut Self {
        self.add(Help::new(text, edits))
    }

    /// Adds a remedy. One with the words of an earlier one joins that, so that no line stands twice.
    pub fn add(&mut self, help: Help) -> &mut Self {
        match self.helps.iter_mut().find(|it| it.text == help.text) {
            Some(earlier) => {
                earlier.edits.extend(help.edits);
                earlier.rivals.extend(help.rivals);
            }
            None => self.helps.push(help),
        }
        self
    }

    /// Gives the last remedy another reading that no edit expresses, if it `is_plausible`.
    pub fn or_else(&mut self, is_plausible: bool, reading: &str) -> &mut Self {
        if let Some(help) = self.helps.last_mut().filter(|_| is_plausible) {
            help.rivals.push(Help::new(reading, Vec::new()));
        }
        self
    }
}

/// Gathers the messages of all passes.
#[derive(Debug, Default)]
pub struct ErrorStack {
    diagnostics: Vec<Diagnostic>,
    searches: usize,
}

impl ErrorStack {
    pub fn error(&mut self, code: Code, span: Span, text: impl Into<String>) -> &mut Diagnostic {
        self.report(Severity::Error, code, Some(span), text)
    }

    pub fn warning(&mut self, code: Code, span: Span, text: impl Into<String>) -> &mut Diagnostic {
        self.report(Severity::Warning, code, Some(span), text)
    }

    pub fn report(
        &mut self,
        severity: Severity,
        code: Code,
        span: Option<Span>,
        text: impl Into<String>,
    ) -> &mut Diagnostic {
        self.push(Diagnostic::new(severity, code, span, text))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.diagnostics.push_mut(diagnostic)
    }

    /// Whether one more message may search through the program's names for a suggestion.
    pub fn grants_search(&mut self) -> bool {
        self.searches += 1;
        self.searches <= MOST_SEARCHES
    }

    pub fn has_errors(&self) -> bool {
        has_errors(&self.diagnostics)
    }

    /// The messages in the order of the source, whatever order the passes ran in. Each stands once.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        fn key(it: &Diagnostic) -> impl Ord {
            (it.span.is_none(), it.span, it.severity, it.code, &it.text)
        }
        self.diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
        self.diagnostics.dedup();
        self.diagnostics
    }
}
