//! Applies the remedies that are certain.

use super::{Diagnostic, Edit};
use crate::source::rewrite::{Replacement, replaced};
use crate::source::{Origin, SourceMap};
use std::collections::BTreeMap;
use std::path::Path;

/// One round of remedies.
#[derive(Default)]
pub struct Fixes<'a> {
    /// A line for each remedy, with its place and its text.
    pub applied: Vec<String>,
    /// The new text of each file that changes.
    pub texts: BTreeMap<&'a Path, Vec<u8>>,
}

/// Applies each certain remedy. One that overlaps an earlier one waits for the next round.
pub fn apply<'a>(sources: &'a SourceMap, diagnostics: &[Diagnostic]) -> Fixes<'a> {
    let mut fixes = Fixes::default();
    // By path, since a file that is included twice has each message twice.
    let mut chosen: BTreeMap<&Path, BTreeMap<(u32, u32), &Edit>> = BTreeMap::new();
    for help in diagnostics.iter().flat_map(|it| &it.helps).filter(|help| !help.edits.is_empty()) {
        let is_free = |edit: &Edit| {
            let file = sources.file(edit.span.file);
            let last = chosen
                .get(file.path())
                .and_then(|edits| edits.range(..=(edit.span.end, u32::MAX)).next_back());
            file.origin() != Origin::CommandLine && last.is_none_or(|(&(_, end), _)| end < edit.span.start)
        };
        if help.edits.iter().all(is_free) {
            for edit in &help.edits {
                let edits = chosen.entry(sources.file(edit.span.file).path()).or_default();
                edits.insert((edit.span.start, edit.span.end), edit);
            }
            let place = sources.place(help.edits[0].span);
            fixes.applied.push(format!("{place}: fixed: {}", help.text));
        }
    }
    for (path, edits) in chosen {
        let Some(first) = edits.values().next() else { continue };
        let replacement =
            |edit: &&Edit| Replacement { range: edit.span.range(), bytes: edit.replacement.clone().into() };
        let text = replaced(sources.file(first.span.file).bytes(), edits.values().map(replacement).collect());
        fixes.texts.insert(path, text);
    }
    fixes
}
