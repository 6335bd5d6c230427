//! Lays out C++ text: indents it, and keeps its lines tied to those of the source.

use frontend::source::{FileId, SourceMap, Span};
use std::fmt::Write;

/// Indentation stops growing here, so that deep nesting costs no more than its statements.
const DEEPEST_INDENT: usize = 24;

pub(super) struct Writer<'a> {
    pub sources: &'a SourceMap,
    text: String,
    depth: usize,
    /// The position that the C++ compiler will give the next line.
    presumed: Option<(FileId, usize)>,
    /// The position that the next lines belong to.
    wanted: Option<(FileId, usize)>,
}

impl<'a> Writer<'a> {
    pub fn new(sources: &'a SourceMap) -> Self {
        Writer { sources, text: String::new(), depth: 0, presumed: None, wanted: None }
    }

    /// Gives the text so far, and starts afresh.
    pub fn take(&mut self) -> String {
        std::mem::replace(self, Writer::new(self.sources)).text
    }

    /// Lets the following lines belong to the line on which `span` starts.
    pub fn at(&mut self, span: Span) {
        self.wanted = Some((span.file, self.sources.file(span.file).line(span.start)));
    }

    /// `"path:line"`
    pub fn site(&self, span: Span) -> String {
        let file = self.sources.file(span.file);
        string_literal(
            &[file.path().as_os_str().as_encoded_bytes(), format!(":{}", file.line(span.start)).as_bytes()]
                .concat(),
        )
    }

    /// A line whose position matters, to a message or to a debugger.
    pub fn line(&mut self, text: &str) {
        match (self.wanted, self.presumed) {
            (None, _) => {}
            (Some((file, line)), Some((presumed_file, presumed))) if file == presumed_file => {
                match line.checked_sub(presumed) {
                    Some(gap @ 0..=1) => self.text.extend(std::iter::repeat_n('\n', gap)),
                    _ => _ = writeln!(self.text, "#line {line}"),
                }
            }
            (Some((file, line)), _) => {
                let path = string_literal(self.sources.file(file).path().as_os_str().as_encoded_bytes());
                _ = writeln!(self.text, "#line {line} {path}");
            }
        }
        self.presumed = self.wanted;
        self.plain(text);
    }

    /// A line whose position does not matter.
    pub fn plain(&mut self, text: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)));
        self.text.push_str(text);
        self.text.push('\n');
        if let Some((_, line)) = &mut self.presumed {
            *line += 1;
        }
    }

    /// A line that the user wrote, which may hold anything, even a directive.
    pub fn verbatim(&mut self, text: &str) {
        let depth = std::mem::take(&mut self.depth);
        self.line(text);
        self.depth = depth;
        if text.contains('\n') {
            self.presumed = None;
        }
    }

    /// After a conditional directive of the user's, nothing is known about the position.
    pub fn forget_position(&mut self) {
        self.presumed = None;
    }

    /// `head {`
    pub fn open(&mut self, head: &str) {
        self.line(format!("{head} {{").trim_start());
        self.depth += 1;
    }

    /// `} middle {`
    pub fn reopen(&mut self, middle: &str) {
        self.depth -= 1;
        self.plain(&format!("}} {middle} {{"));
        self.depth += 1;
    }

    /// A line one level further out, such as a `case`.
    pub fn label(&mut self, text: &str) {
        self.depth -= 1;
        self.plain(text);
        self.depth += 1;
    }

    /// `}`, on the line of `end`.
    pub fn close(&mut self, end: Span) {
        self.depth -= 1;
        self.at(end);
        self.line("}");
    }
}

/// A C++ literal that holds exactly `bytes`, whatever they are.
pub(super) fn string_literal(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    for &byte in bytes {
        match byte {
            // Two question marks in a row could start a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b'"' | b'\\' => literal.extend(['\\', byte as char]),
            b' '..=b'~' => literal.push(byte as char),
            _ => _ = write!(literal, "\\{byte:03o}"),
        }
    }
    literal + "\""
}
