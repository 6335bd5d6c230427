//! Rewrites annotations to what the compiler and the program say.

use super::document::Document;
use super::execution::Output;
use super::matching::{Message, Mismatch, compare};
use super::observation::Observation;
use crate::annotation::{Annotation, CLOSER, Content, NO_LINE_END, OPENER, Stream, Wording};
use frontend::source::rewrite::{Replacement, replaced};
use std::ops::RangeInclusive;

/// For each document of `seen`, its text with annotations that fit. Those that fit already stay as they are.
pub fn blessed(seen: &Observation) -> Vec<Vec<u8>> {
    let mut editors: Vec<_> = seen.documents.iter().map(Editor::new).collect();
    for mismatch in compare(&seen.documents, &seen.messages) {
        match mismatch {
            Mismatch::WrongPosition(claim, message) => {
                editors[claim.document].remove(claim.annotation);
                annotate(&mut editors, message, &message.wording(Some(&claim.expected.wording)));
            }
            Mismatch::DifferentText(claim, message) => {
                let line = claim.annotation.lines.end() - 1;
                let wording = message.wording(Some(&claim.expected.wording));
                editors[claim.document].replace(&(line..=line), format!("{wording}\n").as_bytes());
            }
            Mismatch::Unmatched(claim) => editors[claim.document].remove(claim.annotation),
            Mismatch::Unexpected(message) => annotate(&mut editors, message, &message.wording(None)),
        }
    }
    let (test, editor) = (&seen.documents[0], &mut editors[0]);
    match test.clean() {
        Some(clean) if !seen.messages.is_empty() => editor.remove(clean),
        None if seen.messages.is_empty() && test.run_mark().is_none() => {
            editor.insert_below(0, b"/*$ clean */\n")
        }
        _ => {}
    }
    if let Some(output) = &seen.output {
        editor.state_output(output);
    }
    editors.into_iter().map(Editor::finish).collect()
}

fn annotate(editors: &mut [Editor], message: &Message, wording: &Wording) {
    let text = |place: &str| format!("{OPENER}{place}\n{wording}\n{CLOSER}\n").into_bytes();
    let Some(place) = message.place else { return editors[0].append(&text(" noLocation")) };
    let editor = &mut editors[place.document];
    // A file that holds nothing but annotations has a message in its first line, and no source line above it.
    if place.line == 1 && editor.annotation_at(1).is_some() {
        return editor.insert_below(0, &text(&format!(" line+=1 col={}", place.column)));
    }
    let mut last = place.line;
    while let Some(Annotation { lines, content: Content::Message(_) }) = editor.annotation_at(last + 1) {
        last = *lines.end();
    }
    let caret = match place.shown_column {
        column @ ..=3 => format!("\n{:>column$}", '^'),
        column => format!("{}^", " ".repeat(column - 1 - OPENER.len())),
    };
    editor.insert_below(last, &text(&caret));
}

/// Gathers the changes of one document, which are all of whole lines.
struct Editor<'a> {
    document: &'a Document,
    replacements: Vec<Replacement>,
}

impl<'a> Editor<'a> {
    fn new(document: &'a Document) -> Self {
        Self { document, replacements: Vec::new() }
    }

    fn annotation_at(&self, line: usize) -> Option<&'a Annotation> {
        let annotations = &self.document.annotations;
        annotations.binary_search_by_key(&line, |it| *it.lines.start()).ok().map(|index| &annotations[index])
    }

    fn replace(&mut self, lines: &RangeInclusive<usize>, text: &[u8]) {
        let bytes = text
            .split(|byte| *byte == b'\n')
            .collect::<Vec<_>>()
            .join(self.document.source().line_end().as_bytes());
        self.replacements.push(Replacement { range: self.document.extent(lines), bytes });
    }

    fn remove(&mut self, annotation: &Annotation) {
        self.replace(&annotation.lines, b"");
    }

    fn insert_below(&mut self, line: usize, text: &[u8]) {
        self.replace(&(line + 1..=line), text);
    }

    fn append(&mut self, text: &[u8]) {
        self.insert_below(self.document.source().line_count(), text);
    }

    fn state_output(&mut self, output: &Output) {
        let document = self.document;
        let mut state = |old: Option<&Annotation>, text: &[u8]| match old {
            Some(old) => self.replace(&old.lines, text),
            None => self.append(text),
        };
        for (stream, actual) in [(Stream::Stdout, &output.stdout), (Stream::Stderr, &output.stderr)] {
            let (old, expected) = document.block(stream).unzip();
            if expected.unwrap_or_default() != actual {
                state(old, &block(stream, actual));
            }
        }
        let (old, expected) = document.status().unzip();
        if expected.unwrap_or(0) != output.status {
            state(old, format!("{OPENER} status {} {CLOSER}\n", output.status).as_bytes());
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let (bytes, line_end) =
            (self.document.source().bytes(), self.document.source().line_end().as_bytes());
        let last_line_is_open = bytes.last().is_some_and(|byte| !b"\r\n".contains(byte))
            && !self.replacements.iter().any(|it| it.range.end == bytes.len() && !it.range.is_empty());
        if last_line_is_open
            && let Some(first) = self.replacements.iter_mut().find(|it| it.range.start == bytes.len())
        {
            first.bytes.splice(..0, line_end.iter().copied());
        }
        replaced(bytes, self.replacements)
    }
}

fn block(stream: Stream, content: &[u8]) -> Vec<u8> {
    let is_open = content.last().is_some_and(|byte| *byte != b'\n');
    let mark = if is_open { format!("\n{NO_LINE_END}\n") } else { String::new() };
    [format!("{OPENER} {}\n", stream.name()).as_bytes(), content, format!("{mark}{CLOSER}\n").as_bytes()]
        .concat()
}
