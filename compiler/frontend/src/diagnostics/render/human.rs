//! Messages with the source lines that they are about.

use super::{printable, visible};
use crate::diagnostics::wording::count;
use crate::diagnostics::{Code, Diagnostic, Severity};
use crate::source::{FileId, SourceMap, Span, characters};
use codespan_reporting::diagnostic::{self as report, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Config, Styles, StylesWriter, termcolor};
use std::io::{self, Write};
use std::ops::Range;

/// The characters of a line that are shown. A longer line is cut around the marked place.
const LINE_WIDTH: usize = 200;

pub fn write(
    out: &mut dyn Write,
    colour: bool,
    sources: &SourceMap,
    diagnostics: &[&Diagnostic],
    omission: Option<&str>,
) -> io::Result<()> {
    let config = Config { tab_width: 8, ..Config::default() };
    let styles = Styles::default();
    for it in diagnostics {
        let mut excerpt = Excerpt { sources, text: String::new(), lines: Vec::new() };
        let report = excerpt.report(it);
        let mut buffer = if colour { termcolor::Buffer::ansi() } else { termcolor::Buffer::no_color() };
        term::emit_to_write_style(&mut StylesWriter::new(&mut buffer, &styles), &config, &excerpt, &report)
            .map_err(io::Error::other)?;
        out.write_all(buffer.as_slice())?;
    }
    if let Some(text) = omission {
        writeln!(out, "note: {text}")?;
    }
    let mut errors = diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let Some(first) = errors.next() else { return Ok(()) };
    let errors = count(1 + errors.count(), "error");
    writeln!(out, "{errors}; to learn more, run `smallpearl explain {}`", first.code.name())
}

/// The few lines that one message shows, as printable UTF-8.
struct Excerpt<'a> {
    sources: &'a SourceMap,
    text: String,
    lines: Vec<Line>,
}

struct Line {
    file: FileId,
    number: usize,
    /// The characters that are cut off at its start.
    skipped: usize,
    /// Where it lies in the excerpt's text.
    range: Range<usize>,
}

impl Excerpt<'_> {
    fn report(&mut self, it: &Diagnostic) -> report::Diagnostic<FileId> {
        let severity = match it.severity {
            Severity::Error => report::Severity::Error,
            Severity::Warning => report::Severity::Warning,
            Severity::Note => report::Severity::Note,
        };
        let head = report::Diagnostic::new(severity).with_code(it.code.name());
        let helps = it.helps.iter().map(|help| format!("help: {}", help.text));
        // A file that is no program has no line worth showing.
        if let (Code::NotAProgram, Some(span)) = (it.code, it.span) {
            let text = format!("{}: {}", self.sources.file(span.file).path().display(), it.text);
            return head.with_message(printable(&text)).with_notes(helps.collect());
        }
        let mut labels = Vec::from_iter(it.span.map(|span| Label::primary(span.file, self.mark(span))));
        for note in &it.notes {
            labels.push(
                Label::secondary(note.span.file, self.mark(note.span)).with_message(printable(&note.text)),
            );
        }
        // A single line between two marked ones is shown too.
        for (file, number) in self.lines.iter().map(|line| (line.file, line.number + 1)).collect::<Vec<_>>() {
            if number <= self.sources.file(file).line_count() {
                self.line(file, number, 0);
            }
        }
        let includes = it.span.iter().flat_map(|span| self.sources.include_chain(span.file));
        let footer = includes
            .map(|directive| format!("included from {}", self.sources.place(directive)))
            .chain(helps)
            .map(|text| printable(&text).into_owned());
        head.with_message(printable(&it.text)).with_labels(labels).with_notes(footer.collect())
    }

    /// Where the part of `span` on its first line lies in the excerpt.
    fn mark(&mut self, span: Span) -> Range<usize> {
        let (start, end) = (self.sources.position(span), self.sources.position(span.after()));
        let index = self.line(span.file, start.line, start.column);
        let line = &self.lines[index];
        let offset = |column: usize| {
            let found =
                self.text[line.range.clone()].char_indices().nth(column.saturating_sub(line.skipped + 1));
            found.map_or(line.range.end, |(offset, _)| line.range.start + offset)
        };
        offset(start.column)..if end.line == start.line { offset(end.column) } else { line.range.end }
    }

    /// Adds a line unless it is there, keeping `column` in view, and gives its index.
    fn line(&mut self, file: FileId, number: usize, column: usize) -> usize {
        if let Some(index) = self.lines.iter().position(|line| (line.file, line.number) == (file, number)) {
            return index;
        }
        let source = self.sources.file(file);
        let skipped = if column < LINE_WIDTH { 0 } else { column - LINE_WIDTH / 2 };
        let mut rest = characters(&source.bytes()[source.line_range(number)]).skip(skipped).map(visible);
        let start = self.text.len();
        if skipped > 0 {
            self.text.extend(rest.next().map(|_| '…'));
        }
        self.text.extend(rest.by_ref().take(LINE_WIDTH));
        self.text.extend(rest.next().map(|_| '…'));
        self.lines.push(Line { file, number, skipped, range: start..self.text.len() });
        self.text.push('\n');
        self.lines.len() - 1
    }

    fn find(&self, wanted: impl Fn(&Line) -> bool) -> Result<&Line, Error> {
        self.lines.iter().find(|line| wanted(line)).ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for Excerpt<'_> {
    type FileId = FileId;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, file: FileId) -> Result<String, Error> {
        Ok(printable(&self.sources.file(file).path().to_string_lossy()).into_owned())
    }

    fn source(&'a self, _: FileId) -> Result<&'a str, Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, _: FileId, offset: usize) -> Result<usize, Error> {
        self.find(|line| offset <= line.range.end).map(|line| line.number - 1)
    }

    fn line_range(&'a self, file: FileId, index: usize) -> Result<Range<usize>, Error> {
        let line = self.find(|line| (line.file, line.number) == (file, index + 1))?;
        Ok(line.range.start..line.range.end + 1)
    }

    fn column_number(&'a self, _: FileId, _: usize, offset: usize) -> Result<usize, Error> {
        let line = self.find(|line| offset <= line.range.end)?;
        Ok(line.skipped + self.text[line.range.start..offset].chars().count() + 1)
    }
}
