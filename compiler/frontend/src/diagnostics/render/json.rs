//! One JSON object for each message. docs/diagnostics.md lists the fields.

use crate::diagnostics::{Diagnostic, Edit, Help, Note};
use crate::source::{SourceMap, Span};
use itertools::Itertools;
use serde_json::{Value, json};
use std::io::{self, Write};

pub fn write(
    out: &mut dyn Write,
    sources: &SourceMap,
    diagnostics: &[&Diagnostic],
    omission: Option<&str>,
) -> io::Result<()> {
    let place = |span| location(sources, span);
    let note = |it: &Note| json!({ "message": it.text, "location": place(it.span) });
    let edit = |it: &Edit| json!({ "location": place(it.span), "replacement": it.replacement });
    let help = |it: &Help| json!({ "message": it.text, "edits": it.edits.iter().map(edit).collect_vec() });
    for it in diagnostics {
        let includes = it.span.iter().flat_map(|span| sources.include_chain(span.file));
        let object = json!({
            "severity": it.severity.name(),
            "code": it.code.name(),
            "message": it.text,
            "location": it.span.map(place),
            "included_from": includes.map(place).collect_vec(),
            "notes": it.notes.iter().map(note).collect_vec(),
            "helps": it.helps.iter().map(help).collect_vec(),
        });
        writeln!(out, "{object}")?;
    }
    let Some(text) = omission else { return Ok(()) };
    let object = json!({
        "severity": "note", "code": null, "message": text, "location": null,
        "included_from": [], "notes": [], "helps": [],
    });
    writeln!(out, "{object}")
}

fn location(sources: &SourceMap, span: Span) -> Value {
    let (start, end) = (sources.position(span), sources.position(span.after()));
    json!({
        "file": sources.file(span.file).path().to_string_lossy(),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
    })
}
