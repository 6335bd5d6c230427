//! From a name to its definition, and to its uses in all modules.

use super::occurrences::{self, Occurrence};
use super::snapshot::{Snapshot, touches};
use super::workspace::Workspace;
use frontend::source::{Origin, Span, identity};
use frontend::syntax;
use itertools::Itertools;
use lsp_types::Location;
use smallpearl_grammar::generated as g;
use std::path::PathBuf;
use std::rc::Rc;

pub fn definition(snapshot: &Snapshot, cursor: Span) -> Option<Location> {
    let name = occurrences::at(snapshot, cursor).filter(|it| !it.name.is_from_macro);
    let span = name.and_then(|it| it.definition(snapshot));
    span.or_else(|| included_file(snapshot, cursor))
        .or_else(|| macro_definition(snapshot, cursor))
        .map(|it| snapshot.location(it))
}

fn included_file(snapshot: &Snapshot, cursor: Span) -> Option<Span> {
    let line = |span: Span| (span.file, snapshot.sources.file(span.file).line(span.start));
    let mut files = snapshot.sources.files();
    let (file, _) =
        files.find(|(_, it)| matches!(it.origin(), Origin::Included(at) if line(at) == line(cursor)))?;
    Some(Span { file, start: 0, end: 0 })
}

/// The first `#DEFINE` of the word at the cursor.
fn macro_definition(snapshot: &Snapshot, cursor: Span) -> Option<Span> {
    let sources = &snapshot.sources;
    let word = syntax::scan(sources, cursor.file)
        .into_iter()
        .find(|it| it.kind == g::ID && touches(it.span, cursor))?;
    let tokens = snapshot.own_files().flat_map(|file| syntax::scan(sources, file));
    let mut pairs = tokens.map(|it| it.span).tuple_windows();
    pairs
        .find(|&(a, b)| sources.text(a) == b"#DEFINE" && sources.text(b) == sources.text(word.span))
        .map(|it| it.1)
}

/// A defining name, in a form that holds across snapshots.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub offset: u32,
    pub name: String,
}

impl Target {
    pub fn at(snapshot: &Snapshot, cursor: Span) -> Option<Target> {
        let occurrence = occurrences::at(snapshot, cursor)?;
        let span = occurrence.definition(snapshot)?;
        let path = identity(snapshot.sources.file(span.file).path());
        Some(Target { path, offset: span.start, name: occurrence.name.text.to_string() })
    }

    pub fn is(&self, snapshot: &Snapshot, span: Span) -> bool {
        span.start == self.offset && identity(snapshot.sources.file(span.file).path()) == self.path
    }

    /// Its definition and its uses, as far as they lie in the snapshot's own modules.
    pub fn occurrences<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = Occurrence<'a>> {
        let named = occurrences::all(snapshot).filter(|it| *it.name.text == *self.name);
        named.filter(|it| it.definition(snapshot).is_some_and(|span| self.is(snapshot, span)))
    }

    /// The analysis of each file in which it occurs. It was found in `origin`.
    pub fn users(&self, workspace: &mut Workspace, origin: &Snapshot) -> Vec<Rc<Snapshot>> {
        let paths = std::iter::once(origin.root_path().to_owned()).chain(workspace.possible_users(
            origin.root_path(),
            &self.path,
            &self.name,
        ));
        let snapshots = paths.unique().filter_map(|path| workspace.snapshot(&path));
        snapshots.filter(|it| self.occurrences(it).next().is_some()).collect()
    }
}

pub fn references(
    workspace: &mut Workspace,
    origin: &Snapshot,
    cursor: Span,
    with_definition: bool,
) -> Vec<Location> {
    let Some(target) = Target::at(origin, cursor) else { return Vec::new() };
    let mut locations = Vec::new();
    for snapshot in target.users(workspace, origin) {
        let spans = target.occurrences(&snapshot).map(|it| it.name.span);
        locations.extend(
            spans.filter(|&it| with_definition || !target.is(&snapshot, it)).map(|it| snapshot.location(it)),
        );
    }
    in_order(locations)
}

/// Each location once. Modules that include one file each find the names in it.
pub fn in_order(mut locations: Vec<Location>) -> Vec<Location> {
    locations.sort_by(|a, b| (&a.uri, a.range.start).cmp(&(&b.uri, b.range.start)));
    locations.dedup();
    locations
}
