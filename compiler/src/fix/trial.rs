//! Applies remedies in memory, analyses the program again, and tells which of them have worked.

use super::Remedy;
use super::draft::Draft;
use crate::driver::Result;
use frontend::diagnostics::{Diagnostic, Edit, Severity};
use frontend::source::rewrite::{Replacement, replaced};
use frontend::source::{FileId, SourceFile, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallpearl_grammar::generated as g;
use std::collections::{BTreeMap, BTreeSet};

/// An offset in a file.
type Point = (FileId, u32);

/// The outcome of some remedies, which are known by their index.
pub struct Trial<'a> {
    old: &'a Draft,
    pub result: Draft,
    remedies: Vec<Remedy<'a>>,
    /// For each old file, its edits in order: the span of each, and the offsets of its text in the result.
    moves: BTreeMap<FileId, Vec<(Span, std::ops::Range<u32>)>>,
    /// For each remedy, the text that its edits have put in, without blanks around it. Its file is the old one.
    written: Vec<Vec<Span>>,
    /// Where the statements of the result end. The head of a block counts as a statement.
    ends: BTreeSet<Point>,
    /// Where a line of the result begins within a statement.
    breaks: BTreeSet<Point>,
    errors: BTreeSet<Point>,
    /// The places of the errors that are new, of their notes, and of the messages that should have gone.
    news: BTreeSet<Point>,
    /// The files of modules that still have a syntax error.
    unread: FxHashSet<FileId>,
}

impl<'a> Trial<'a> {
    /// The edits of `remedies` must not overlap.
    pub fn new(old: &'a Draft, remedies: &[Remedy<'a>]) -> Result<Self> {
        let edits =
            remedies.iter().enumerate().flat_map(|(at, it)| it.help.edits.iter().map(move |it| (at, it)));
        let (mut moves, mut written) = (BTreeMap::new(), vec![Vec::new(); remedies.len()]);
        let mut texts = Vec::new();
        for (file, edits) in &edits.sorted_by_key(|(_, it)| it.span).chunk_by(|(_, it)| it.span.file) {
            let (mut replacements, mut moved, mut old_end, mut end) = (Vec::new(), Vec::new(), 0, 0);
            for (at, edit) in edits {
                let (text, start) = (&edit.replacement, end + edit.span.start - old_end);
                (old_end, end) = (edit.span.end, start + text.len() as u32);
                let first = end - text.trim_start().len() as u32;
                written[at].push(Span { file, start: first, end: first + text.trim().len() as u32 });
                moved.push((edit.span, start..end));
                replacements.push(Replacement { range: edit.span.range(), bytes: text.clone().into() });
            }
            texts.push((file, replaced(old.sources.file(file).bytes(), replacements)));
            moves.insert(file, moved);
        }
        let (result, remedies) = (old.with(texts.into_iter())?, remedies.to_vec());
        let (ends, breaks, errors, news, unread) = Default::default();
        let mut trial = Trial { old, result, remedies, moves, written, ends, breaks, errors, news, unread };
        (trial.ends, trial.breaks) = trial.find_ends_and_breaks();
        trial.errors = trial.result.messages.iter().filter(|it| is_error(it)).filter_map(start).collect();
        trial.news = trial.find_news();
        let syntax_errors =
            trial.result.messages.iter().filter(|it| is_error(it) && it.code.is_about_syntax());
        trial.unread =
            syntax_errors.filter_map(start).map(|(file, _)| trial.result.sources.root(file)).collect();
        Ok(trial)
    }

    fn find_ends_and_breaks(&self) -> (BTreeSet<Point>, BTreeSet<Point>) {
        let (mut ends, mut breaks) = (BTreeSet::new(), BTreeSet::new());
        for file in self.moves.keys().filter_map(|&file| self.result.twin_of(file, self.old)) {
            let (mut is_in_statement, mut is_in_directive) = (false, false);
            for token in self.result.tokens(file).iter().filter(|it| !it.is_comment()) {
                if token.starts_line {
                    is_in_directive = token.kind == g::DIRECTIVE;
                }
                if is_in_directive {
                    continue;
                }
                let begins_branch = matches!(token.kind, g::ALT | g::OUT);
                if is_in_statement && token.starts_line && !begins_branch {
                    breaks.insert((file, token.span.start));
                }
                is_in_statement =
                    !matches!(token.kind, g::SEMICOLON | g::THEN | g::ELSE | g::REPEAT | g::BEGIN);
                if !is_in_statement {
                    ends.insert((file, token.span.end));
                }
            }
        }
        (ends, breaks)
    }

    /// Whether a remedy changes more than the case of a word or the `;` of a statement that has several lines. Its
    /// lines may then be statements of their own, which the remedy would run together.
    fn may_join_lines(&self, remedy: usize, written: &[Span]) -> bool {
        let is_plain = |edit: &Edit| {
            edit.replacement == ";"
                || edit.replacement.as_bytes().eq_ignore_ascii_case(self.old.sources.text(edit.span))
        };
        let has_break = |&span: &Span| {
            let Span { file, start, end } = self.statements(span);
            self.breaks.range((file, start)..(file, end)).next().is_some()
        };
        !self.remedies[remedy].help.edits.iter().all(is_plain) && written.iter().any(has_break)
    }

    fn find_news(&self) -> BTreeSet<Point> {
        let is_remedied: FxHashSet<_> =
            self.remedies.iter().map(|it| std::ptr::from_ref(it.message)).collect();
        let (remedied, others): (Vec<_>, Vec<_>) =
            self.old.messages.iter().partition(|&it| is_remedied.contains(&std::ptr::from_ref(it)));
        let keys = |messages: Vec<&Diagnostic>| -> FxHashSet<_> {
            messages.into_iter().filter_map(|it| Some((self.moved(it.span?)?, it.code))).collect()
        };
        let (remedied, others) = (keys(remedied), keys(others));
        let is_new = |it: &&Diagnostic| {
            let key = start(it).map(|start| (start, it.code));
            key.is_some_and(|key| remedied.contains(&key) || is_error(it) && !others.contains(&key))
        };
        let spans = self.result.messages.iter().filter(is_new).flat_map(places);
        spans.map(|it| (it.file, it.start)).collect()
    }

    /// Where the start of an old span lies in the result.
    fn moved(&self, span: Span) -> Option<Point> {
        let moves = self.moves.get(&span.file).map_or(&[][..], Vec::as_slice);
        let offset = match moves[..moves.partition_point(|(old, _)| old.start < span.start)].last() {
            Some((old, new)) => new.end + span.start.saturating_sub(old.end),
            None => span.start,
        };
        Some((self.result.twin_of(span.file, self.old)?, offset))
    }

    /// The statements of the result that `span` touches.
    fn statements(&self, span: Span) -> Span {
        let file = span.file;
        let start = self.ends.range((file, 0)..=(file, span.start)).next_back();
        let end = self.ends.range((file, span.end.max(span.start + 1))..=(file, u32::MAX)).next();
        Span { file, start: start.map_or(0, |it| it.1), end: end.map_or(u32::MAX, |it| it.1) }
    }

    /// The text that a remedy has put in, if its files are still part of a module.
    fn written(&self, remedy: usize) -> Option<Vec<Span>> {
        let in_result = |span: &Span| Some(Span { file: self.result.twin_of(span.file, self.old)?, ..*span });
        self.written[remedy].iter().map(in_result).collect()
    }

    /// The statement that holds the first edit of a remedy.
    pub fn statement_of(&self, remedy: usize) -> Option<Span> {
        Some(self.statements(self.written(remedy)?[0].before()))
    }

    /// Whether a new line or block belongs there follows from the whole module, so that must have no syntax error left.
    fn can_judge(&self, remedy: usize) -> bool {
        let nests =
            self.remedies[remedy].help.edits.iter().any(|it| it.adds_line() || it.replacement == "BEGIN");
        let is_unread = |span: &Span| self.unread.contains(&self.result.sources.root(span.file));
        !(nests && self.written(remedy).iter().flatten().any(is_unread))
    }

    /// Whether a remedy is shown to work.
    pub fn proves(&self, remedy: usize) -> bool {
        self.mends(remedy)
            && self.written(remedy).is_some_and(|written| !self.may_join_lines(remedy, &written))
    }

    /// Whether a remedy is shown not to work. A syntax error that the `usual` remedies leave too shows nothing.
    pub fn refutes(&self, remedy: usize, usual: &Trial) -> bool {
        !self.mends(remedy) && (self.can_judge(remedy) || usual.unread.is_empty())
    }

    /// Whether the message of a remedy is gone, and neither its statements nor the edited ones have a new error.
    ///
    /// On an edited line the statement may have no error at all. An old one can be the edit's fault too, since the
    /// recovery reads on as if its remedy had been applied. Where readings differ, that holds up to the next end of
    /// a statement behind the edit.
    fn mends(&self, remedy: usize) -> bool {
        let Some(written) = self.written(remedy) else { return false };
        if !self.can_judge(remedy) {
            return false;
        }
        let has = |points: &BTreeSet<Point>, it: Span| {
            points.range((it.file, it.start)..(it.file, it.end)).next().is_some()
        };
        let is_faulty = |&span: &Span| {
            let file = self.result.sources.file(span.file);
            let rest = self.statements(span.after()).end.min(file.bytes().len() as u32);
            let span =
                if self.remedies[remedy].help.rivals.is_empty() { span } else { Span { end: rest, ..span } };
            let statements = self.statements(span);
            let start = file.line_range(file.line(span.start)).start as u32;
            let end = file.line_range(file.line(span.end)).end as u32 + 1;
            has(
                &self.errors,
                Span { start: start.max(statements.start), end: end.min(statements.end), ..span },
            )
        };
        let reported = places(self.remedies[remedy].message).filter_map(|it| self.moved(it));
        let mut places =
            reported.map(|(file, start)| Span { file, start, end: start }).chain(written.clone());
        !written.iter().any(is_faulty) && !places.any(|it| has(&self.news, self.statements(it)))
    }

    /// Each edited file, before and after.
    pub fn changed_files(&self) -> impl Iterator<Item = (&SourceFile, &SourceFile)> {
        self.moves.keys().filter_map(|&file| {
            Some((
                self.old.sources.file(file),
                self.result.sources.file(self.result.twin_of(file, self.old)?),
            ))
        })
    }
}

fn is_error(message: &Diagnostic) -> bool {
    message.severity == Severity::Error
}

fn start(message: &Diagnostic) -> Option<Point> {
    message.span.map(|it| (it.file, it.start))
}

/// The spans of a message and of its notes.
fn places(message: &Diagnostic) -> impl Iterator<Item = Span> {
    message.span.into_iter().chain(message.notes.iter().map(|note| note.span))
}
