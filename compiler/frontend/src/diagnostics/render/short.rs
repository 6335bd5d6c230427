//! One line for each message, note and remedy.

use super::printable;
use crate::diagnostics::Diagnostic;
use crate::source::{SourceMap, Span};
use std::io::{self, Write};

pub fn write(
    out: &mut dyn Write,
    sources: &SourceMap,
    diagnostics: &[&Diagnostic],
    omission: Option<&str>,
) -> io::Result<()> {
    let mut line = |span: Option<Span>, severity: &str, text: &str| {
        let place = span.map_or_else(|| "smallpearl".to_owned(), |span| sources.place(span));
        writeln!(out, "{}: {severity}: {}", printable(&place), printable(text))
    };
    for it in diagnostics {
        line(it.span, it.severity.name(), &it.text)?;
        for directive in it.span.iter().flat_map(|span| sources.include_chain(span.file)) {
            line(Some(directive), "note", "in the file that is included here")?;
        }
        for note in &it.notes {
            line(Some(note.span), "note", &note.text)?;
        }
        for help in &it.helps {
            line(it.span, "help", &help.text)?;
        }
    }
    omission.map_or(Ok(()), |text| line(None, "note", text))
}
