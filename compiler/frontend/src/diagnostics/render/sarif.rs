//! One log in the Static Analysis Results Interchange Format, version 2.1.0.

use crate::diagnostics::{Code, Diagnostic, Edit, Help};
use crate::source::{FileId, Origin, SourceMap, Span};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use std::io::{self, Write};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// All but the separator and the unreserved characters of RFC 3986.
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn write(
    out: &mut dyn Write,
    sources: &SourceMap,
    diagnostics: &[&Diagnostic],
    omission: Option<&str>,
) -> io::Result<()> {
    let codes = diagnostics.iter().map(|it| it.code).sorted().dedup();
    let notifications = omission.map(|text| json!({ "level": "note", "message": message(text) }));
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "smallpearl",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.map(rule).collect_vec(),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications.as_slice(),
            }],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": diagnostics.iter().map(|it| result(sources, it)).collect_vec(),
        }],
    });
    writeln!(out, "{log:#}")
}

fn rule(code: Code) -> Value {
    let entry = code.explanation();
    json!({
        "id": code.name(),
        "shortDescription": message(&entry.first_sentence()),
        "fullDescription": message(&entry.text),
        "help": message(&entry.to_text()),
    })
}

fn result(sources: &SourceMap, it: &Diagnostic) -> Value {
    let includes = it.span.iter().flat_map(|span| sources.include_chain(span.file));
    let related = includes
        .map(|directive| (directive, "in the file that is included here"))
        .chain(it.notes.iter().map(|note| (note.span, note.text.as_str())))
        .enumerate()
        .map(|(id, (span, text))| {
            json!({ "id": id, "physicalLocation": location(sources, span), "message": message(text) })
        });
    let remedies = it.helps.iter().map(|help| format!("\nhelp: {}", help.text)).join("");
    let fixes = it.helps.iter().filter(|help| !help.edits.is_empty()).map(|help| fix(sources, help));
    json!({
        "ruleId": it.code.name(),
        "level": it.severity.name(),
        "message": message(&format!("{}{remedies}", it.text)),
        "locations": [{ "physicalLocation": home(sources, it.span) }],
        "relatedLocations": related.collect_vec(),
        "fixes": fixes.collect_vec(),
    })
}

/// GitHub takes no result without a file. So one about the whole program or an option stands at the start of the first
/// source, or else at the working directory.
fn home(sources: &SourceMap, span: Option<Span>) -> Value {
    let starts = sources.files().map(|(file, _)| Span { file, start: 0, end: 0 });
    match span.into_iter().chain(starts).find(|it| sources.file(it.file).origin() != Origin::CommandLine) {
        Some(span) => location(sources, span),
        None => json!({ "artifactLocation": { "uri": "." }, "region": { "startLine": 1 } }),
    }
}

fn fix(sources: &SourceMap, help: &Help) -> Value {
    let replacement = |edit: &Edit| {
        let inserted = json!({ "text": edit.replacement });
        json!({ "deletedRegion": region(sources, edit.span), "insertedContent": inserted })
    };
    let by_file = help.edits.iter().sorted_by_key(|edit| edit.span).chunk_by(|edit| edit.span.file);
    let changes = by_file.into_iter().map(|(file, edits)| {
        json!({ "artifactLocation": artifact(sources, file), "replacements": edits.map(replacement).collect_vec() })
    });
    json!({ "description": message(&help.text), "artifactChanges": changes.collect_vec() })
}

/// Braces would be placeholders (3.11.5), and `[text](target)` would be a link (3.11.6).
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

fn location(sources: &SourceMap, span: Span) -> Value {
    json!({ "artifactLocation": artifact(sources, span.file), "region": region(sources, span) })
}

fn artifact(sources: &SourceMap, file: FileId) -> Value {
    json!({ "uri": uri_of(sources.file(file).path()) })
}

/// The URI of a file; a relative one for a relative path.
pub fn uri_of(path: &std::path::Path) -> String {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATH))
}

fn region(sources: &SourceMap, span: Span) -> Value {
    let (start, end) = (sources.position(span), sources.position(span.after()));
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}
