//! Finds a name in text that the analysis cannot follow: inserted C++, macros and dropped branches of `#IF`.

use super::occurrences;
use super::snapshot::Snapshot;
use frontend::source::{FileId, SourceMap, Span, identity};
use frontend::syntax::{self, ParseOptions};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallpearl_grammar::generated as g;
use std::path::{Path, PathBuf};

const IN_CPP: &str = "inserted C++";
pub const IN_PREPROCESSOR: &str = "a macro or in a dropped branch of `#IF`, or undeclared";

/// The first of `names` that stands in such a text of the snapshot's own modules, and the kind of that text.
pub fn find<'a>(
    snapshot: &Snapshot,
    names: &[&'a str],
    options: &ParseOptions,
) -> Option<(&'a str, &'static str)> {
    let seen: FxHashSet<Span> = occurrences::all(snapshot).map(|it| it.name.span).collect();
    let mut own = snapshot.own_files();
    own.find_map(|file| mention(&snapshot.sources, file, names, &seen)).or_else(|| {
        let reachable = reachable(snapshot.root_path(), options);
        let mut dropped =
            reachable.files().filter(|(_, it)| snapshot.file_at(&identity(it.path())).is_none());
        dropped.find_map(|(file, _)| mention(&reachable, file, names, &FxHashSet::default()))
    })
}

/// Whether the file at `path`, or one that it may include, holds one of `names` anywhere. That needs no analysis.
pub fn may_hold(path: &Path, names: &[&str], options: &ParseOptions) -> bool {
    let holds = |text| names.iter().any(|name| memchr::memmem::find(text, name.as_bytes()).is_some());
    let sources = reachable(path, options);
    sources.files().any(|(_, file)| holds(file.bytes()))
}

/// The file at `path`, and all that it would include if no branch were dropped.
fn reachable(path: &Path, options: &ParseOptions) -> SourceMap {
    let (mut sources, mut known) = (SourceMap::default(), FxHashSet::default());
    let mut wanted: Vec<Vec<PathBuf>> = vec![vec![path.to_owned()]];
    while let Some(candidates) = wanted.pop() {
        let found = candidates.into_iter().find_map(|path| Some((options.reader.read(&path).ok()?, path)));
        let Some((bytes, path)) = found.filter(|(_, path)| known.insert(identity(path))) else { continue };
        let file = sources.add(path.clone(), bytes);
        for (directive, operand) in
            syntax::scan(&sources, file).iter().filter(|it| !it.is_comment()).tuple_windows()
        {
            if sources.text(directive.span) == b"#INCLUDE" {
                wanted.push(options.include_candidates(operand.text(&sources).trim_matches('\''), &path));
            }
        }
    }
    sources
}

fn mention<'a>(
    sources: &SourceMap,
    file: FileId,
    names: &[&'a str],
    seen: &FxHashSet<Span>,
) -> Option<(&'a str, &'static str)> {
    let tokens = syntax::scan(sources, file).into_iter();
    tokens.cartesian_product(names).find_map(|(token, &name)| {
        let text = sources.text(token.span);
        match token.kind {
            g::ID if text == name.as_bytes() && !seen.contains(&token.span) => Some((name, IN_PREPROCESSOR)),
            g::CPP_STRING if is_in_cpp(text, name) => Some((name, IN_CPP)),
            _ => None,
        }
    })
}

/// C++ knows a PEARL name by itself, or behind a prefix that ends with `_`.
fn is_in_cpp(text: &[u8], name: &str) -> bool {
    let words = text.split(|it| !it.is_ascii_alphanumeric() && *it != b'_');
    words.filter_map(|word| word.strip_suffix(name.as_bytes())).any(|it| matches!(it, [] | [.., b'_']))
}
