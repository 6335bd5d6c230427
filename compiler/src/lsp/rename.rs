//! Renames across modules. The result is analysed first, and refused if any name would change its meaning.

use super::Answer;
use super::messages::workspace_edit;
use super::navigation::{Target, in_order};
use super::occurrences;
use super::places::identity;
use super::snapshot::Snapshot;
use super::workspace::{Texts, Workspace};
use crate::diagnostics::Severity;
use crate::source::rewrite::{Replacement, replaced};
use crate::source::{SourceMap, Span};
use crate::syntax;
use itertools::Itertools;
use lsp_types::Range;
use serde_json::Value;
use smallpearl_grammar::generated as g;
use std::collections::{BTreeMap, BTreeSet};

/// The name at the cursor, if the program defines it.
pub fn prepare(snapshot: &Snapshot, cursor: Span) -> Option<Range> {
    let occurrence = occurrences::at(snapshot, cursor).filter(|it| !it.name.is_from_macro)?;
    occurrence.definition(snapshot).map(|_| snapshot.range(occurrence.name.span))
}

pub fn rename(workspace: &mut Workspace, origin: &Snapshot, cursor: Span, new_name: &str) -> Answer<Value> {
    let target = Target::at(origin, cursor).ok_or("there is no name here that the program defines")?;
    check_name(new_name)?;
    let users = target.users(workspace, origin);
    let (mut locations, mut files) = (Vec::new(), BTreeMap::new());
    for snapshot in &users {
        check_all_uses_are_seen(snapshot, &target)?;
        for span in target.occurrences(snapshot).map(|it| it.name.span) {
            let file = snapshot.sources.file(span.file);
            files
                .entry(identity(file.path()))
                .or_insert((file, BTreeSet::new()))
                .1
                .insert((span.start, span.end));
            locations.push(snapshot.location(span));
        }
    }
    let replacement = |(start, end): (u32, u32)| Replacement {
        range: start as usize..end as usize,
        bytes: new_name.into(),
    };
    let texts: Texts = files
        .into_iter()
        .map(|(path, (file, spans))| {
            (path, replaced(file.bytes(), spans.into_iter().map(replacement).collect()).into())
        })
        .collect();
    for old in &users {
        let new = workspace.what_if(old, texts.clone());
        if new.is_none_or(|new| error_count(&new) > error_count(old) || bindings(&new) != bindings(old)) {
            return Err(format!(
                "`{new_name}` would clash with another name in `{}`",
                old.root_path().display()
            ));
        }
    }
    Ok(workspace_edit(in_order(locations).into_iter().map(|it| (it, new_name))))
}

fn check_name(name: &str) -> Answer<()> {
    let mut sources = SourceMap::default();
    let file = sources.add(Default::default(), name.into());
    match syntax::scan(&sources, file)[..] {
        [token] if token.kind == g::ID && token.span.range().len() == name.len() => Ok(()),
        _ if syntax::keywords().contains(name) => Err(format!("`{name}` is a reserved word")),
        _ => Err(format!("`{name}` is no name: write a letter, and then letters, digits or `_`")),
    }
}

/// Refuses if a use may hide where the analysis does not look, and so would keep the old name.
fn check_all_uses_are_seen(snapshot: &Snapshot, target: &Target) -> Answer<()> {
    let alias = format!("_{}", target.name);
    let mentions = |line: &[u8]| {
        line.split(|it| !it.is_ascii_alphanumeric() && *it != b'_').any(|word| word == alias.as_bytes())
    };
    let obstacle = if snapshot.units.iter().any(|it| it.module.has_holes) {
        "has a syntax error; mend that first"
    } else if is_spelt_outside_the_tree(snapshot, &target.name)
        || target.occurrences(snapshot).any(|it| it.name.is_from_macro)
    {
        "has the name in a macro or in a dropped branch of `#IF`; rename it by hand"
    } else if snapshot
        .units
        .iter()
        .any(|it| it.context().insertions().flat_map(|it| &it.lines).any(|it| mentions(&it.1)))
    {
        "uses the name in inserted C++; rename it by hand"
    } else {
        return Ok(());
    };
    Err(format!("`{}` {obstacle}", snapshot.root_path().display()))
}

fn is_spelt_outside_the_tree(snapshot: &Snapshot, name: &str) -> bool {
    let seen: BTreeSet<Span> = occurrences::all(snapshot).map(|it| it.name.span).collect();
    let mut tokens = snapshot.own_files().flat_map(|file| syntax::scan(&snapshot.sources, file));
    tokens.any(|it| {
        it.kind == g::ID && snapshot.sources.text(it.span) == name.as_bytes() && !seen.contains(&it.span)
    })
}

fn error_count(snapshot: &Snapshot) -> usize {
    snapshot.diagnostics.iter().filter(|it| it.severity == Severity::Error).count()
}

/// For each name in the text, the first one that has the same definition.
fn bindings(snapshot: &Snapshot) -> Vec<usize> {
    let mut first = BTreeMap::new();
    occurrences::all(snapshot)
        .enumerate()
        .map(|(at, it)| *first.entry(it.definition(snapshot)).or_insert(at))
        .collect()
}
