//! The open documents and the files around them, and which of those belong together.

use super::places::{self, path_of};
use super::snapshot::Snapshot;
use super::summary::Summary;
use crate::driver::has_pearl_extension;
use frontend::analysis::Options;
use frontend::source::{SourceMap, identity};
use frontend::syntax::{FileReader, Texts};
use itertools::Itertools;
use lsp_types::{TextDocumentContentChangeEvent, Uri};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use walkdir::WalkDir;

/// The files and folders of one workspace folder that are searched for modules.
const MOST_ENTRIES: usize = 100_000;

struct Document {
    uri: Uri,
    version: i32,
    /// Whether the file is saved in Latin-1, where a letter outside ASCII takes up one CHAR and not two.
    is_latin1: bool,
    snapshot: Option<Rc<Snapshot>>,
    is_reported: bool,
}

/// What the server knows of the files.
pub struct Workspace {
    roots: Vec<PathBuf>,
    /// The editor's path for each folder that it has named, by the folder's identity. They differ behind a link.
    spellings: BTreeMap<PathBuf, PathBuf>,
    options: Options,
    documents: BTreeMap<PathBuf, Document>,
    texts: Texts,
    /// Every module file in reach. The search for them waits until a file needs another.
    summaries: BTreeMap<PathBuf, Summary>,
    has_searched: bool,
}

impl Workspace {
    pub fn new(options: Options) -> Self {
        let (roots, spellings, documents, texts, summaries) = Default::default();
        Workspace { roots, spellings, options, documents, texts, summaries, has_searched: false }
    }

    pub fn add_root(&mut self, uri: &Uri) {
        self.roots.push(path_of(uri));
        self.learn_spelling(uri);
    }

    /// The first spelling of a folder stays, so that of the workspace comes before that of a document.
    fn learn_spelling(&mut self, uri: &Uri) {
        for path in places::spelt_path(uri).iter().flat_map(|it| it.ancestors()) {
            self.spellings.entry(identity(path)).or_insert_with(|| path.to_owned());
        }
    }

    /// The options, with a reader that sees the editor's texts.
    pub fn options(&self) -> Options {
        self.options_with(Texts::new())
    }

    fn options_with(&self, changed: Texts) -> Options {
        let texts: Texts = self.texts.clone().into_iter().chain(changed).collect();
        let mut options = self.options.clone();
        options.parse.reader = options.parse.reader.with_texts(texts);
        options
    }

    pub fn set_text(&mut self, uri: Uri, version: i32, text: &str) {
        let path = path_of(&uri);
        if !self.documents.contains_key(&path) {
            self.learn_spelling(&uri);
        }
        let is_latin1 = self.documents.get(&path).map_or_else(|| is_latin1(&path), |it| it.is_latin1);
        let latin1 = is_latin1.then(|| text.chars().map(|it| u8::try_from(it).ok()).collect()).flatten();
        self.texts.insert(path.clone(), latin1.unwrap_or_else(|| text.as_bytes().into()));
        self.documents
            .insert(path.clone(), Document { uri, version, is_latin1, snapshot: None, is_reported: false });
        self.forget(&path);
    }

    pub fn edit(&mut self, uri: Uri, version: i32, change: TextDocumentContentChangeEvent) {
        let Some(range) = change.range else { return self.set_text(uri, version, &change.text) };
        let Some(old) = self.texts.get(&path_of(&uri)) else { return };
        let mut sources = SourceMap::default();
        let file = sources.add(PathBuf::new(), old.to_vec());
        let file = sources.file(file);
        let [start, end] = [range.start, range.end].map(|it| places::offset(file, it) as usize);
        let text = |bytes| frontend::source::characters(bytes).collect::<String>();
        let new = text(&file.bytes()[..start]) + &change.text + &text(&file.bytes()[end.max(start)..]);
        self.set_text(uri, version, &new);
    }

    pub fn close(&mut self, path: &Path) {
        self.documents.remove(path);
        self.texts.remove(path);
        self.forget(path);
    }

    /// Drops what was derived from the old text of `path`.
    fn forget(&mut self, path: &Path) {
        self.summaries.values_mut().filter(|it| it.reads(path)).for_each(Summary::expire);
        self.reanalyze(|snapshot| snapshot.needs_others || snapshot.file_at(path).is_some());
    }

    /// Takes note that any file may have changed on disk.
    pub fn distrust_disk(&mut self) {
        self.has_searched = false;
        self.reanalyze(|snapshot| {
            snapshot.needs_others || snapshot.sources.files().count() > 1 || snapshot.lacks_text()
        });
    }

    fn reanalyze(&mut self, is_affected: impl Fn(&Snapshot) -> bool) {
        for document in self.documents.values_mut() {
            if document.snapshot.take_if(|it| is_affected(it)).is_some() {
                document.is_reported = false;
            }
        }
    }

    /// The documents whose messages may have changed, each with its version.
    pub fn take_unreported(&mut self) -> Vec<(Uri, i32)> {
        let unreported = self.documents.values_mut().filter(|it| !it.is_reported);
        unreported.update(|it| it.is_reported = true).map(|it| (it.uri.clone(), it.version)).collect()
    }

    pub fn snapshot(&mut self, path: &Path) -> Option<Rc<Snapshot>> {
        if let Some(snapshot) = self.documents.get(path).and_then(|it| it.snapshot.clone()) {
            return Some(snapshot);
        }
        let snapshot = Rc::new(self.analyze(path)?);
        if let Some(document) = self.documents.get_mut(path) {
            document.snapshot = Some(Rc::clone(&snapshot));
        }
        Some(snapshot)
    }

    /// What `old` would be with the `changed` texts.
    pub fn what_if(&self, old: &Snapshot, changed: Texts) -> Option<Snapshot> {
        let options = self.options_with(changed);
        let mut new = Snapshot::new(old.root_path(), &options)?;
        let providers = old.providers.iter().map(|it| old.sources.file(it.file).path().to_owned());
        new.link(&providers.dedup().collect_vec(), &options);
        Some(new)
    }

    /// A fragment is analysed as a part of a file that includes it.
    fn analyze(&mut self, path: &Path) -> Option<Snapshot> {
        let options = self.options();
        let mut snapshot = Snapshot::new(path, &options)?;
        if snapshot.is_fragment() {
            let includer = self.summaries_but(path).filter(|(_, it)| it.reads(path));
            let includer = includer.max_by_key(|(other, _)| nearness(other, path));
            match includer.and_then(|(other, _)| Snapshot::new(other, &options)?.seen_from(path)) {
                Some(whole) => snapshot = whole,
                None if !has_pearl_extension(path) && path.is_absolute() => snapshot.diagnostics.clear(),
                None => {}
            }
            snapshot.needs_others = true;
        }
        let wanted = snapshot.open_imports();
        let providers = wanted
            .iter()
            .map(|(module, name)| self.provider(snapshot.root_path(), module, name))
            .collect_vec();
        snapshot.needs_others |= providers.contains(&None);
        let providers = providers.into_iter().flatten().unique().collect_vec();
        snapshot.link(&providers, &options);
        let uris = snapshot.sources.files().map(|(id, file)| (id, self.uri(&identity(file.path()))));
        snapshot.uris = uris.collect();
        Some(snapshot)
    }

    /// An open document keeps the URI by which the editor knows it, and another file the spelling of its folder.
    fn uri(&self, path: &Path) -> Uri {
        if let Some(document) = self.documents.get(path) {
            return document.uri.clone();
        }
        let respelt = |folder| Some(self.spellings.get(folder)?.join(path.strip_prefix(folder).ok()?));
        places::uri(path.ancestors().skip(1).find_map(respelt).as_deref().unwrap_or(path))
    }

    /// The file nearest to `importer` that exports `name`, or else one beside it that ought to.
    fn provider(&mut self, importer: &Path, module: &str, name: &str) -> Option<PathBuf> {
        let candidates = self.summaries_but(importer).filter_map(|(path, it)| {
            let exports = it.exports(module, name);
            let ought_to = path.parent() == importer.parent() && it.is_library_named(module);
            (exports || ought_to).then(|| ((nearness(path, importer), exports), path))
        });
        candidates.max().map(|(_, path)| path.clone())
    }

    /// The files beside `known` that may use the `name` which `home` defines.
    pub fn possible_users(&mut self, known: &Path, home: &Path, name: &str) -> Vec<PathBuf> {
        self.distrust_disk();
        self.summaries_but(known)
            .filter(|(_, it)| it.reads(home) || it.imports(name))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Every module file in reach but `known`.
    pub fn files_but(&mut self, known: &Path) -> Vec<PathBuf> {
        self.summaries_but(known).map(|(path, _)| path.clone()).collect()
    }

    /// Leaving out the file that is being edited spares a second analysis of it.
    fn summaries_but(&mut self, known: &Path) -> impl Iterator<Item = (&PathBuf, &Summary)> {
        if !std::mem::replace(&mut self.has_searched, true) {
            let mut old = std::mem::take(&mut self.summaries);
            for path in self.search() {
                let summary = old.remove(&path).filter(Summary::is_as_on_disk).unwrap_or_default();
                self.summaries.insert(path, summary);
            }
        }
        let options = self.options();
        for (path, summary) in
            self.summaries.iter_mut().filter(|(path, it)| it.is_expired() && *path != known)
        {
            *summary = Summary::of(path, &options);
        }
        self.summaries.iter().filter(move |(path, _)| *path != known)
    }

    /// The module files in and below the workspace folders, and beside the open documents.
    fn search(&self) -> Vec<PathBuf> {
        let beside = self.documents.keys().filter_map(|path| Some((path.parent()?, 1)));
        let folders = self.roots.iter().map(|root| (root.as_path(), usize::MAX)).chain(beside).unique();
        let entries = folders.flat_map(|(folder, depth)| {
            let is_visible = |it: &walkdir::DirEntry| {
                it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
            };
            WalkDir::new(folder)
                .max_depth(depth)
                .into_iter()
                .filter_entry(is_visible)
                .flatten()
                .take(MOST_ENTRIES)
        });
        let files =
            entries.map(walkdir::DirEntry::into_path).filter(|it| has_pearl_extension(it) && it.is_file());
        files
            .map(|it| identity(&it))
            .chain(self.documents.keys().filter(|it| has_pearl_extension(it)).cloned())
            .unique()
            .collect()
    }
}

fn is_latin1(path: &Path) -> bool {
    let mut sources = SourceMap::default();
    let raw = path.is_file().then(|| FileReader::default().read(path).ok()).flatten();
    let file = sources.add(path.to_owned(), raw.unwrap_or_default());
    str::from_utf8(sources.file(file).bytes()).is_err()
}

/// Greater for files that share more folders, and then for those with fewer others.
fn nearness(path: &Path, to: &Path) -> impl Ord + use<> {
    let shared = path.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    (shared, std::cmp::Reverse(path.components().count()))
}
