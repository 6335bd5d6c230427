//! What the caller decides about reading a source file.

use crate::limits;
use crate::source::identity;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The variant of the language (2.10).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Standard {
    #[default]
    OpenPearl,
    Pearl90,
}

/// The settings of the preprocessor.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    /// The folders of `-I`, in order.
    pub include_folders: Vec<PathBuf>,
    /// The `-D` and `-U` options, in order.
    pub macros: Vec<MacroOption>,
    /// Whether to leave the preprocessor out. A directive is then an error.
    pub no_preprocessor: bool,
    /// Whether each syntax error gets its own message, also one that may follow from another. That is for tools.
    pub reports_all: bool,
    pub reader: FileReader,
}

impl ParseOptions {
    /// The paths to try for an `#INCLUDE` of `name` in the file `includer`, in order.
    pub fn include_candidates(&self, name: &str, includer: &Path) -> Vec<PathBuf> {
        let folders = self.include_folders.iter().map(PathBuf::as_path).chain(includer.parent());
        let mut paths: Vec<_> = folders.chain([Path::new("")]).map(|folder| folder.join(name)).collect();
        paths.dedup();
        paths
    }
}

/// One `-D` or `-U`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME` or `NAME=VALUE`
    Define(String),
    Undefine(String),
}

/// Texts that count in place of what is on disk, by the [`identity`] of their files.
pub type Texts = BTreeMap<PathBuf, Arc<[u8]>>;

type ReadFile = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// Supplies the bytes of included files. The default reads them from disk.
#[derive(Clone)]
pub struct FileReader(Arc<ReadFile>);

impl FileReader {
    pub fn new(read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self(Arc::new(read))
    }

    /// A reader that prefers `texts`.
    pub fn with_texts(self, texts: Texts) -> Self {
        Self::new(move |path| {
            texts.get(&identity(path)).map_or_else(|| self.read(path), |it| Ok(it.to_vec()))
        })
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0(path)
    }
}

impl Default for FileReader {
    /// Stops reading once a file is sure to be past the limit on size, in any encoding.
    fn default() -> Self {
        Self::new(|path| {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(2 * limits::SOURCE_BYTES as u64 + 4).read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }
}

impl std::fmt::Debug for FileReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FileReader")
    }
}
