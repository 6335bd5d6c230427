//! Words for the heads and ends of blocks that do not pair off, and for empty branches.

use super::closers::Part;
use super::error;
use super::nesting::{Fault, Item};
use super::phrase::Phrase;
use crate::diagnostics::{Code, Diagnostic, Edit};
use crate::source::{Span, characters};
use crate::syntax::token::Token;
use smallpearl_grammar::generated as g;
use std::ops::Range;

/// A line that stands a single column further in is more often ragged than nested.
const LEAST_INDENT: usize = 2;

impl Part<'_, '_> {
    /// The first word of an item, in backticks.
    fn word(&self, item: usize) -> String {
        format!("`{}`", self.written(item)[0].text(self.recovery.sources))
    }

    /// What the block that `opener` starts is called.
    fn block_name(&self, opener: usize) -> String {
        match self.items[opener].phrase {
            Phrase::Routine if self.written(opener)[2].kind == g::TASK => {
                format!("task {}", self.word(opener))
            }
            Phrase::Routine => format!("procedure {}", self.word(opener)),
            Phrase::Loop => "loop".into(),
            Phrase::If => "`IF`".into(),
            Phrase::Case => "`CASE`".into(),
            _ => "block".into(),
        }
    }

    /// The numbers in `fault` count from the start of `region`.
    pub fn explain(&self, fault: Fault, region: &Range<usize>) -> Diagnostic {
        let at = region.start + fault.at();
        let (span, word) = (self.span(at), self.word(at));
        match fault {
            Fault::Unclosed { opener, .. } => self.explain_unclosed(region.start + opener, at..region.end),
            Fault::Mistaken { opener, right, .. } => {
                let (name, right) =
                    (self.block_name(region.start + opener), format!("{right:?}").to_uppercase());
                let verb = if right == "OUT" { "gets its last branch from" } else { "is closed by" };
                let mut message =
                    error(Code::UnmatchedCloser, span, format!("the {name} {verb} `{right}`, not {word}"));
                message.note(self.span(region.start + opener), format!("the {name} starts here"));
                message.fix(format!("write `{right}`"), span, right);
                message
            }
            Fault::Stray { .. } | Fault::Headless { .. } => {
                let (text, help) = match self.items[at].phrase {
                    Phrase::End => (
                        "has no block, loop, procedure or task to close",
                        "remove it, or add the `BEGIN` or the head that it belongs to",
                    ),
                    Phrase::Fin => (
                        "has no `IF` or `CASE` to close",
                        "remove it, or add the `IF ... THEN` that it belongs to",
                    ),
                    Phrase::Else => (
                        "belongs to no `IF`",
                        "an `IF` has at most one `ELSE`, which stands before its `FIN`",
                    ),
                    _ => (
                        "belongs to no `CASE`",
                        "a `CASE` has its `ALT` branches, then at most one `OUT`, then `FIN`",
                    ),
                };
                let mut message = error(Code::UnmatchedCloser, span, format!("this {word} {text}"));
                message.help(help);
                message
            }
            Fault::Outside { .. } | Fault::OutsideEnds { .. } => self.explain_outside(at),
        }
    }

    fn explain_outside(&self, at: usize) -> Diagnostic {
        let span = self.span(at);
        let (text, help) = match self.written(at)[0].kind {
            g::SEMICOLON => ("this `;` ends no declaration".into(), "remove it"),
            _ if self.items[at].phrase == Phrase::Label => (
                format!("expected `TASK` or `PROC` after the name {}", self.word(at)),
                "labels and statements can stand only inside a task or procedure",
            ),
            _ => (
                "a statement can stand only inside a task or procedure".into(),
                "put it between `start: TASK MAIN;` and `END;`, or look for an `END` too many above",
            ),
        };
        let mut message = error(Code::MisplacedStatement, span, text);
        message.help(help);
        message
    }

    /// `rest` runs from the item before which the closer belongs to the end of the region.
    fn explain_unclosed(&self, opener: usize, rest: Range<usize>) -> Diagnostic {
        let mut depth = 0;
        let in_its_place = rest.clone().find(|&at| {
            let phrase = self.items[at].phrase;
            depth += i32::from(phrase.closer().is_some()) - i32::from(phrase.is_closer());
            depth < 0 || depth == 0 && phrase.is_divider()
        });
        let in_its_place = in_its_place.unwrap_or(rest.end);
        let name = self.block_name(opener);
        let closer = if self.items[opener].phrase.closer() == Some(Phrase::Fin) { "FIN" } else { "END" };
        let mut message = error(
            Code::MissingCloser,
            self.span(in_its_place),
            format!("missing `{closer};` to close the {name}"),
        );
        message.note(self.span(opener), format!("the {name} starts here"));
        if in_its_place != rest.start {
            message
                .note(self.span(rest.start), format!("by the indentation, `{closer};` belongs before this"));
        }
        let is_chained = self.items.get(opener + 1..rest.start).is_some_and(|inside| {
            inside
                .windows(2)
                .any(|it| it[0].phrase == Phrase::Else && it[1].phrase == Phrase::If && !it[1].starts_line)
        });
        let remedy = match is_chained && closer == "FIN" {
            true => "each `IF` needs its own `FIN;`, also one that follows `ELSE`".to_owned(),
            false => format!("add `{closer};`"),
        };
        message
            .fix_all(remedy, Vec::from_iter(self.closing_line(opener, rest.start, closer)))
            .or_else(!self.is_outlined(opener, rest.start), "the block ends elsewhere");
        message
    }

    /// Whether the indentation leaves no doubt that the block of `opener` ends before the item `at`.
    fn is_outlined(&self, opener: usize, at: usize) -> bool {
        let Item { starts_line, indentation, .. } = self.items[opener];
        let lies_inside = |inner: usize| {
            let item = self.items[inner];
            // In a chain of `ELSE IF`, the `FIN` of the inner one stands below the outer one.
            let may_be_level = item.phrase.is_divider() || item.phrase == Phrase::Fin && inner == at - 1;
            !item.starts_line || item.indentation >= indentation + if may_be_level { 0 } else { LEAST_INDENT }
        };
        let lies_outside = |next: &Item| match next.phrase.is_closer() || next.phrase.is_divider() {
            true => next.indentation <= indentation,
            false => next.indentation == indentation,
        };
        starts_line
            && (opener + 1..at).any(|inner| self.items[inner].starts_line)
            && (opener + 1..at).all(lies_inside)
            && self.written(at)[0].starts_line
            && self.items.get(at).is_none_or(lies_outside)
            && !(opener..=at).any(|item| self.is_doubtful(item))
    }

    /// The line with `closer` for the block of `opener`, before the item `at`, if there is a place for a line.
    fn closing_line(&self, opener: usize, at: usize, closer: &str) -> Option<Edit> {
        let (head, last, next) = (self.span(opener), self.written(at - 1).last()?.span, self.span(at));
        if [last.file, next.file] != [head.file; 2] {
            return None;
        }
        let file = self.recovery.sources.file(head.file);
        let line_end = file.line_range(file.line(last.end)).end;
        // The new line must not end up in a group of `#IF`, or in a comment.
        let block = file.bytes().get(head.start as usize..next.start as usize)?;
        let behind = file.bytes().get(last.end as usize..line_end)?.trim_ascii();
        let margin = String::from_iter(characters(file.margin(head.start)));
        (!block.contains(&b'#') && (behind.is_empty() || behind.starts_with(b"!"))).then(|| Edit {
            span: Span { start: line_end as u32, end: line_end as u32, ..head },
            replacement: format!("{}{margin}{closer};", file.line_end()),
        })
    }

    /// The item `at` follows `previous`, a label or the start of a branch, with no statement between them.
    pub fn explain_empty(&self, previous: Phrase, at: usize) -> Diagnostic {
        let what = if previous == Phrase::Label { "a label" } else { "a branch" };
        let text = format!("{what} needs a statement, but {} follows", self.word(at));
        let mut message = error(Code::EmptyBranch, self.span(at), text);
        let shares_next =
            matches!(previous, Phrase::Case | Phrase::Alt) && self.items[at].phrase.is_divider();
        if let Some(Token { span: end, .. }) = self.written(at - 1).last() {
            message
                .note(*end, "the statement belongs behind this")
                .fix("the empty statement `;` will do", end.after(), " ;")
                .or_else(shares_next, "it is to share the statements of the next branch");
        }
        message
    }
}

/// `END name;` closes a routine.
pub fn named_end(end: Token, name: Token) -> Diagnostic {
    let mut message =
        error(Code::UnexpectedToken, name.span, "no name follows the `END` of a procedure or task");
    message.fix("remove it; only blocks and loops are named there", end.span.after().to(name.span), "");
    message
}
