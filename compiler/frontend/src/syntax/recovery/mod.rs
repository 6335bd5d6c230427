//! Finds, explains and mends syntax errors, so that all the text around them can still be checked.
//!
//! First the `reader` follows the grammar's rule `outline`, which sees a module as a flat row of phrases:
//! declarations, simple statements, and the heads and ends of blocks. Where it gets stuck it tries the `habits` of
//! other languages, the usual `slips` and every change of one token, and takes the `repair` that carries it furthest.
//! Unless that repair is trusted, a placeholder takes the place of the phrase. Then `nesting` matches the heads and
//! ends of blocks; `closers` mends those that do not pair off, and `unpaired` words their messages.

mod advice;
mod closers;
mod explain;
mod foreign_forms;
mod habits;
mod nesting;
mod phrase;
mod quoting;
mod reader;
mod repair;
mod slips;
mod unpaired;

use super::token::Token;
use super::{Refused, refuse};
use crate::diagnostics::{Code, Diagnostic, ErrorStack, Severity};
use crate::limits;
use crate::source::{FileId, SourceMap, Span};
use smallpearl_grammar::{Automaton, generated as g};
use std::collections::{HashMap, HashSet};

/// The tokens of a module that the grammar accepts.
pub struct Mended {
    pub tokens: Vec<Token>,
    /// Places between the declarations of the PROBLEM part, from its start to its end.
    pub cuts: Vec<usize>,
    /// Whether a directive has failed to supply its text.
    pub lacks_text: bool,
}

/// Mends the modules of one file.
pub struct Recovery<'a> {
    sources: &'a SourceMap,
    automaton: Automaton,
    reports_all: bool,
    messages: Vec<Diagnostic>,
    /// The index of the one message of each line that has a syntax error.
    lines: HashMap<(FileId, usize), usize>,
    repairs: usize,
    /// The end of a module of which an unclosed comment has swallowed the rest.
    lost_end: Option<Span>,
    /// Whether a directive of the current module has failed to supply its text.
    lacks_text: bool,
    /// Where the broken phrases start that have surely hidden no head or end of a block.
    plain_wrecks: HashSet<Span>,
}

/// A line gets one message, but may need many repairs.
const REPAIRS_PER_ERROR: usize = 10;

impl<'a> Recovery<'a> {
    pub fn new(sources: &'a SourceMap, reports_all: bool) -> Self {
        Recovery {
            sources,
            automaton: Automaton::default(),
            reports_all,
            messages: Vec::new(),
            lines: HashMap::new(),
            repairs: 0,
            lost_end: None,
            lacks_text: false,
            plain_wrecks: HashSet::new(),
        }
    }

    /// `tokens` must not be empty.
    pub fn mend(&mut self, tokens: &[Token], errors: &mut ErrorStack) -> Result<Mended, Refused> {
        self.lacks_text = tokens.iter().any(|token| token.marks_hole);
        let mut tokens = std::borrow::Cow::from(tokens);
        let mut end = tokens[tokens.len() - 1].span.after();
        while let Some(at) = tokens.iter().position(|token| token.kind == g::UNCLOSED_COMMENT) {
            let comment = tokens.to_mut().remove(at).span;
            errors
                .error(
                    Code::UnclosedComment,
                    Span { end: comment.start + 2, ..comment },
                    "this comment is never closed",
                )
                .help("end it with `*/`");
            end = tokens.last().map_or(comment.before(), |last| last.span.after());
            self.lost_end = Some(end);
        }
        let mended = reader::read(self, &tokens, end).and_then(|outline| closers::pair_off(self, outline));
        self.repairs += self.messages.len() * REPAIRS_PER_ERROR;
        self.lines.clear();
        for message in self.messages.drain(..) {
            errors.push(message);
        }
        mended.or_else(|excess| match excess {
            Excess::Errors(span) => refuse(
                errors,
                span,
                "too many syntax errors; the rest is not read".into(),
                "mend the first ones",
            ),
            Excess::Nesting(span) => {
                let text = format!("blocks are nested more than {} deep", limits::NESTING);
                refuse(errors, span, text, "move the inner ones into a procedure")
            }
        })
    }

    /// Keeps `message` if it is the first of its line. Of a later one only the remedies with edits are kept.
    fn report(&mut self, message: Diagnostic) {
        let Some(span) = message.span.filter(|&span| Some(span) != self.lost_end) else { return };
        let first = *self.lines.entry((span.file, self.line(span))).or_insert(self.messages.len());
        let Some(first) = self.messages.get_mut(first).filter(|_| !self.reports_all) else {
            return self.messages.push(message);
        };
        for help in message.helps {
            if help.edits.iter().any(|edit| !first.helps.iter().any(|help| help.edits.contains(edit))) {
                first.add(help);
            }
        }
    }

    /// Counts one more repair, at `span`, against the limit.
    fn spend(&mut self, span: Span) -> Result<(), Excess> {
        self.repairs += 1;
        let spent = self.messages.len() + self.repairs / REPAIRS_PER_ERROR;
        let limit = if self.reports_all { limits::SYNTAX_ERRORS_TO_FIX } else { limits::SYNTAX_ERRORS };
        if spent < limit { Ok(()) } else { Err(Excess::Errors(span)) }
    }

    fn line(&self, span: Span) -> usize {
        self.sources.file(span.file).line(span.start)
    }
}

/// A limit that was passed, and where.
enum Excess {
    Errors(Span),
    Nesting(Span),
}

/// An error that is not reported yet.
fn error(code: Code, span: Span, text: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Error, code, Some(span), text)
}
