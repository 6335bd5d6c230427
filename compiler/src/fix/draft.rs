//! The program with some texts changed in memory, and the messages about the files that may be edited.

use crate::driver::{Program, Result};
use frontend::analysis::Options;
use frontend::diagnostics::{Diagnostic, ErrorStack};
use frontend::link::Extent;
use frontend::source::{FileId, SourceMap, Span, identity};
use frontend::syntax::{self, Texts, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use smallpearl_grammar::generated as g;
use std::cell::OnceCell;
use std::path::PathBuf;

/// A file that is read several times counts as one: all spans name its first reading.
pub struct Draft {
    pub sources: SourceMap,
    pub messages: Vec<Diagnostic>,
    /// The files that hold a module or are included by one, by their identity.
    ids: FxHashMap<PathBuf, FileId>,
    files: FxHashMap<FileId, File>,
    inputs: Vec<PathBuf>,
    options: Options,
}

struct File {
    identity: PathBuf,
    tokens: OnceCell<Vec<Token>>,
    has_conditions: OnceCell<bool>,
}

impl Draft {
    pub fn new(inputs: &[PathBuf], options: &Options) -> Result<Draft> {
        let (mut options, mut errors) = (options.clone(), ErrorStack::default());
        options.parse.reports_all = true;
        let Program { sources, units, .. } = Program::load(inputs, &options, Extent::Partial, &mut errors)?;
        // The recovery makes a nameless module of any text.
        let has_header = |file| syntax::scan(&sources, file).iter().any(|it| it.kind == g::MODULE);
        let (named, nameless): (Vec<_>, Vec<_>) = units.iter().partition(|it| it.module.name.is_some());
        let nameless: FxHashSet<_> = nameless.iter().map(|it| it.file).collect();
        let roots: FxHashSet<_> =
            named.iter().map(|it| it.file).chain(nameless.into_iter().filter(|&it| has_header(it))).collect();
        let (mut ids, mut files, mut firsts) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for (id, file) in sources.files().filter(|&(id, _)| roots.contains(&sources.root(id))) {
            let identity = identity(file.path());
            let first = *ids.entry(identity.clone()).or_insert(id);
            files.entry(first).or_insert(File {
                identity,
                tokens: OnceCell::new(),
                has_conditions: OnceCell::new(),
            });
            firsts.insert(id, first);
        }
        let mut kept = ErrorStack::default();
        for message in errors.into_sorted().into_iter().filter_map(|it| relocated(it, &firsts)) {
            kept.push(message);
        }
        Ok(Draft { sources, messages: kept.into_sorted(), ids, files, inputs: inputs.into(), options })
    }

    /// The same program with new texts for some of its files.
    pub fn with(&self, texts: impl Iterator<Item = (FileId, Vec<u8>)>) -> Result<Draft> {
        let texts: Texts = texts.map(|(id, text)| (self.files[&id].identity.clone(), text.into())).collect();
        let mut options = self.options.clone();
        options.parse.reader = options.parse.reader.with_texts(texts);
        Draft::new(&self.inputs, &options)
    }

    /// The file that is `file` in `other`, unless it is no longer part of a module.
    pub fn twin_of(&self, file: FileId, other: &Draft) -> Option<FileId> {
        self.ids.get(&other.files[&file].identity).copied()
    }

    /// Whether other macros could make other lines of the file count.
    pub fn has_conditions(&self, file: FileId) -> bool {
        let is_condition =
            |it: &Token| it.kind == g::DIRECTIVE && self.sources.text(it.span).starts_with(b"#IF");
        *self.files[&file].has_conditions.get_or_init(|| self.tokens(file).iter().any(is_condition))
    }

    pub fn tokens(&self, file: FileId) -> &[Token] {
        self.files[&file].tokens.get_or_init(|| syntax::scan(&self.sources, file))
    }
}

/// `message` with its spans in the `firsts` of their files. What lies in other files is dropped.
fn relocated(mut message: Diagnostic, firsts: &FxHashMap<FileId, FileId>) -> Option<Diagnostic> {
    let relocate = |span: &mut Span| firsts.get(&span.file).map(|&first| span.file = first).is_some();
    message.notes.retain_mut(|note| relocate(&mut note.span));
    message.helps.retain_mut(|help| {
        let rivals = help.rivals.iter_mut().flat_map(|rival| &mut rival.edits);
        help.edits.iter_mut().chain(rivals).all(|edit| relocate(&mut edit.span))
    });
    relocate(message.span.as_mut()?).then_some(message)
}
