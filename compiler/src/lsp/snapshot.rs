//! The analysis of one file at one moment.

use super::places;
use frontend::analysis::Options;
use frontend::analysis::{Unit, analyze_file};
use frontend::diagnostics::{Code, Diagnostic, ErrorStack};
use frontend::link::{self, Extent, Interface};
use frontend::source::{FileId, SourceMap, Span, identity};
use frontend::syntax::Standard;
use itertools::Itertools;
use lsp_types::{Location, Range, Uri};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// One file with what it includes, and the modules that it imports from.
pub struct Snapshot {
    pub sources: SourceMap,
    /// The file that holds the modules.
    pub root: FileId,
    /// The file that was asked for: the root, or one that it includes.
    pub file: FileId,
    pub units: Vec<Unit>,
    pub providers: Vec<Unit>,
    pub diagnostics: Vec<Diagnostic>,
    pub uris: FxHashMap<FileId, Uri>,
    /// Whether a change to a file that is not among the sources can matter.
    pub needs_others: bool,
}

impl Snapshot {
    /// The file at `path` by itself, if it can be read.
    pub fn new(path: &Path, options: &Options) -> Option<Snapshot> {
        let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
        let root = sources.add(path.to_owned(), options.parse.reader.read(path).ok()?);
        let units = analyze_file(&mut sources, root, options, &mut errors);
        let (diagnostics, providers, uris) = (errors.into_sorted(), Vec::new(), FxHashMap::default());
        Some(Snapshot { sources, root, file: root, units, providers, diagnostics, uris, needs_others: false })
    }

    /// Adds the files at `providers` and the messages of linking, but none that needs the whole program.
    pub fn link(&mut self, providers: &[PathBuf], options: &Options) {
        for path in providers {
            if let Ok(bytes) = options.parse.reader.read(path) {
                let file = self.sources.add(path.clone(), bytes);
                self.providers.extend(analyze_file(
                    &mut self.sources,
                    file,
                    options,
                    &mut ErrorStack::default(),
                ));
            }
        }
        let mut errors = ErrorStack::default();
        link::check(
            &self.all_units().map(|it| it.interface.clone()).collect_vec(),
            Extent::Partial,
            &mut errors,
        );
        self.diagnostics.extend(errors.into_sorted().into_iter().filter(|it| it.code != Code::UnusedExport));
    }

    pub fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().chain(&self.providers)
    }

    /// The root and all that it includes.
    pub fn own_files(&self) -> impl Iterator<Item = FileId> {
        let files = self.sources.files().map(|(file, _)| file);
        files.filter(|&file| self.sources.root(file) == self.root)
    }

    pub fn root_path(&self) -> &Path {
        self.sources.file(self.root).path()
    }

    pub fn file_at(&self, path: &Path) -> Option<FileId> {
        self.sources.files().find(|(_, file)| identity(file.path()) == path).map(|(id, _)| id)
    }

    /// The same analysis, for requests about the included file at `path`.
    pub fn seen_from(self, path: &Path) -> Option<Snapshot> {
        Some(Snapshot { file: self.file_at(path)?, ..self })
    }

    pub fn is_fragment(&self) -> bool {
        memchr::memmem::find(self.sources.file(self.root).bytes(), b"MODULE").is_none()
    }

    pub fn lacks_text(&self) -> bool {
        self.units.iter().any(|it| it.module.lacks_text)
    }

    /// The module and the name of each import that the file does not serve itself.
    pub fn open_imports(&self) -> Vec<(String, String)> {
        let imports = self.units.iter().flat_map(|it| &it.interface.imports);
        let open = imports
            .filter(|it| !self.units.iter().any(|unit| exports(&unit.interface, &it.module, &it.name)));
        open.map(|it| (it.module.clone(), it.name.clone())).collect()
    }

    pub fn range(&self, span: Span) -> Range {
        places::range(self.sources.file(span.file), span.range())
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uris[&span.file].clone(), self.range(span))
    }
}

/// Whether `interface` is where an import of `name` from `module` leads.
pub fn exports(interface: &Interface, module: &str, name: &str) -> bool {
    (interface.standard == Standard::Pearl90 || interface.module == module)
        && (interface.exports.iter().any(|it| it.name == name) || interface.system.find(name).is_some())
}

/// Whether the cursor stands in `span` or at one of its ends.
pub fn touches(span: Span, cursor: Span) -> bool {
    span.file == cursor.file && (span.start..=span.end).contains(&cursor.start)
}
