//! The compiler's messages, and their remedies as quick fixes.

use super::snapshot::Snapshot;
use frontend::diagnostics::{Diagnostic, Severity};
use frontend::limits;
use frontend::source::{Origin, Span};
use itertools::Itertools;
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Range, TextEdit,
};
use serde_json::{Value, json};

/// The other readings of one remedy that are offered. A gap between two names has one for each operator.
const RIVALS_SHOWN: usize = 3;

pub fn diagnostics(snapshot: &Snapshot) -> Vec<lsp_types::Diagnostic> {
    shown(snapshot).map(|(_, shown)| shown).collect()
}

/// The readings with edits, of the messages on the lines of `range`. One without a rival is preferred.
pub fn quick_fixes(snapshot: &Snapshot, range: Range) -> Vec<Value> {
    let mut actions = Vec::new();
    for (message, shown) in shown(snapshot) {
        if shown.range.start.line > range.end.line || shown.range.end.line < range.start.line {
            continue;
        }
        let first = message.helps.iter().map(|help| (help, help.rivals.is_empty()));
        let rivals = message
            .helps
            .iter()
            .flat_map(|help| help.rivals.iter().take(RIVALS_SHOWN))
            .map(|rival| (rival, false));
        for (help, is_preferred) in first.chain(rivals).filter(|(help, _)| !help.edits.is_empty()) {
            let edit =
                workspace_edit(help.edits.iter().map(|it| (snapshot.location(it.span), &*it.replacement)));
            actions.push(json!({
                "title": help.text, "kind": "quickfix", "isPreferred": is_preferred, "diagnostics": [shown], "edit": edit,
            }));
        }
    }
    actions
}

/// A `WorkspaceEdit` that puts each text in its place.
pub fn workspace_edit<'a>(edits: impl Iterator<Item = (Location, &'a str)>) -> Value {
    let edits =
        edits.map(|(it, text)| (it.uri.as_str().to_owned(), TextEdit::new(it.range, text.to_owned())));
    json!({ "changes": edits.into_group_map() })
}

fn shown(snapshot: &Snapshot) -> impl Iterator<Item = (&Diagnostic, lsp_types::Diagnostic)> {
    snapshot.diagnostics.iter().filter_map(|it| Some((it, show(snapshot, it)?))).take(limits::MESSAGES)
}

/// The message as the file shows it. One about an included file stands at the directive.
fn show(snapshot: &Snapshot, message: &Diagnostic) -> Option<lsp_types::Diagnostic> {
    let is_on_disk = |span: &Span| snapshot.sources.file(span.file).origin() != Origin::CommandLine;
    let span = message.span.filter(is_on_disk).unwrap_or(Span { file: snapshot.root, start: 0, end: 0 });
    let mut places = std::iter::once(span).chain(snapshot.sources.include_chain(span.file));
    let place = places.find(|it| it.file == snapshot.file)?;
    let included = (place != span).then_some((span, "in the included file, here"));
    let notes = included.into_iter().chain(message.notes.iter().map(|it| (it.span, &*it.text)));
    let related = notes.filter(|(span, _)| is_on_disk(span)).map(|(span, text)| {
        DiagnosticRelatedInformation { location: snapshot.location(span), message: text.to_owned() }
    });
    Some(lsp_types::Diagnostic {
        range: snapshot.range(place),
        severity: Some(match message.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(message.code.name().to_owned())),
        source: Some("smallpearl".to_owned()),
        message: std::iter::once(&message.text)
            .chain(message.helps.iter().map(|it| &it.text))
            .join("\nhelp: "),
        related_information: Some(related.collect()),
        ..Default::default()
    })
}
