//! Renames across modules. The result is analysed first, and refused if any name would change its meaning.

use super::Answer;
use super::messages::workspace_edit;
use super::navigation::{Target, in_order};
use super::snapshot::{Snapshot, exports};
use super::workspace::Workspace;
use super::{occurrences, unfollowed};
use frontend::diagnostics::Severity;
use frontend::source::rewrite::{Replacement, replaced};
use frontend::source::{SourceMap, Span, identity};
use frontend::syntax::{self, ParseOptions, Texts};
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
    let (options, names) = (workspace.options().parse, [&target.name, new_name]);
    let mut others =
        if is_shared(origin, &target) { workspace.files_but(origin.root_path()) } else { Vec::new() };
    others.retain(|path| {
        !users.iter().any(|it| it.root_path() == path) && unfollowed::may_hold(path, &names, &options)
    });
    let others = others.iter().filter_map(|path| workspace.snapshot(path)).collect_vec();
    for snapshot in users.iter().chain(&others) {
        check_all_uses_are_seen(snapshot, &target, new_name, &options)?;
    }
    let (mut locations, mut files) = (Vec::new(), BTreeMap::new());
    for snapshot in &users {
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
    for other in &others {
        if let Some((_, shared)) =
            other.sources.files().find(|(_, it)| texts.contains_key(&identity(it.path())))
        {
            let (other, shared) = (other.root_path().display(), shared.path().display());
            return Err(format!("`{other}` includes `{shared}` too, and has its own `{}`", target.name));
        }
    }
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

/// Refuses if the old or the new name may hide where the analysis does not look.
fn check_all_uses_are_seen(
    snapshot: &Snapshot,
    target: &Target,
    new_name: &str,
    options: &ParseOptions,
) -> Answer<()> {
    let from_macro = target.occurrences(snapshot).any(|it| it.name.is_from_macro);
    let hidden = unfollowed::find(snapshot, &[&target.name, new_name], options)
        .or(from_macro.then_some((&target.name, unfollowed::IN_PREPROCESSOR)));
    let is_concerned = || hidden.is_some() || target.occurrences(snapshot).next().is_some();
    let obstacle = match hidden {
        _ if snapshot.units.iter().any(|it| it.module.has_holes) && is_concerned() => {
            "has a syntax error; mend that first".to_owned()
        }
        Some((name, place)) => format!("has `{name}` in {place}; rename it by hand"),
        None => return Ok(()),
    };
    Err(format!("`{}` {obstacle}", snapshot.root_path().display()))
}

/// Whether modules of other files can reach the target: through `GLOBAL`, or by including a file that names it.
fn is_shared(origin: &Snapshot, target: &Target) -> bool {
    let name = &target.name;
    identity(origin.root_path()) != target.path
        || target.occurrences(origin).any(|it| origin.sources.root(it.name.span.file) != it.name.span.file)
        || origin.units.iter().map(|it| &it.interface).any(|it| {
            it.module == *name
                || exports(it, &it.module, name)
                || it.imports.iter().any(|it| it.name == *name)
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
