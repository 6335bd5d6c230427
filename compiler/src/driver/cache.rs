//! The user's cache of runtimes, objects and programs.
//!
//! An entry appears by one `rename`, so it is whole or absent. Every build holds a shared lock; entries are removed
//! only under the exclusive one, so none vanishes while it is in use.

use super::{Error, Result};
use std::env;
use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{self, Path, PathBuf};
use std::sync::Once;
use std::time::SystemTime;
use tempfile::TempDir;

const DEFAULT_LIMIT_MEGABYTES: u64 = 500;
/// The file `growth` gets one byte for so many that are stored. This spares a build from measuring the cache.
const GROWTH_UNIT: u64 = 4096;

const RUNTIMES: &str = "runtimes";
const FILES: &str = "files";
const SCRATCH: &str = "scratch";

/// Gathers all that an entry depends on.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn add(&mut self, part: impl AsRef<OsStr>) -> &mut Self {
        self.add_bytes(part.as_ref().as_encoded_bytes())
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&bytes.len().to_le_bytes()).update(bytes);
        self
    }

    pub fn add_all(&mut self, parts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        parts.into_iter().fold(self, |key, part| key.add(part)).add("")
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

/// An open cache. Its entries stay until it is dropped.
pub struct Cache {
    folder: PathBuf,
    limit: u64,
    lock: File,
}

/// What a cache holds.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub runtimes: usize,
    pub files: usize,
    pub bytes: u64,
}

struct Entry {
    path: PathBuf,
    last_use: SystemTime,
    bytes: u64,
}

impl Cache {
    /// Opens the user's cache or, if that cannot be written, a private one among the temporary files, with a warning.
    pub fn open() -> Result<Cache> {
        let limit = limit()?;
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let absolute = |name| variable(name).filter(|path| path.is_absolute());
        let wanted = variable("SMALLPEARL_CACHE")
            .or_else(|| Some(absolute("XDG_CACHE_HOME")?.join("smallpearl")))
            .or_else(|| Some(absolute("HOME")?.join(".cache/smallpearl")));
        let cause = match wanted.map(|folder| (Cache::open_at(&folder, limit), folder)) {
            Some((Ok(cache), _)) => return Ok(cache),
            Some((Err(error), folder)) => Error::io("keep the cache in", &folder)(error).to_string(),
            None => "there is no home folder for the cache".to_owned(),
        };
        let help = "name a folder that you can write in the variable `SMALLPEARL_CACHE`";
        let spare = env::temp_dir().join(format!("smallpearl-{}", rustix::process::geteuid().as_raw()));
        let cache = make_private(&spare).and_then(|()| Cache::open_at(&spare, limit)).map_err(|error| {
            Error::new(format!("{cause}; {}", Error::io("keep it in", &spare)(error)), help)
        })?;
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            _ = writeln!(io::stderr(), "warning: {cause}; using `{}`\nhelp: {help}", spare.display())
        });
        Ok(cache)
    }

    fn open_at(folder: &Path, limit: u64) -> io::Result<Cache> {
        // The entries get a folder of their own, so that no file of the user's is ever taken for one.
        let folder = path::absolute(folder)?.join("smallpearl-1");
        for part in [RUNTIMES, FILES, SCRATCH] {
            DirBuilder::new().recursive(true).mode(0o700).create(folder.join(part))?;
        }
        let cache = Cache { lock: open_lock(&folder)?, folder, limit };
        if cache.lock.try_lock().is_ok() {
            cache.tidy();
        }
        cache.lock.lock_shared()?;
        Ok(cache)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The bytes above which the entries that were used longest ago are removed.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn usage(&self) -> Usage {
        let bytes = self.entries().iter().map(|entry| entry.bytes).sum();
        Usage { runtimes: self.list(RUNTIMES).count(), files: self.list(FILES).count(), bytes }
    }

    /// Waits for running builds, and removes every entry.
    pub fn clear(self) -> Result<()> {
        self.lock.lock().map_err(Error::io("lock", &self.folder))?;
        let mut paths = [RUNTIMES, FILES, SCRATCH].into_iter().flat_map(|part| self.list(part));
        paths.try_for_each(|path| self.remove(&path).map_err(Error::io("remove", &path)))
    }

    /// A folder for unfinished work, on the same file system as the entries.
    pub(super) fn scratch(&self) -> Result<TempDir> {
        TempDir::new_in(self.folder.join(SCRATCH)).map_err(Error::io("write to", &self.folder))
    }

    pub(super) fn runtime_folder(&self, key: &Key) -> PathBuf {
        self.folder.join(RUNTIMES).join(key.name())
    }

    pub(super) fn file(&self, key: &Key, extension: &str) -> PathBuf {
        self.folder.join(FILES).join(key.name()).with_extension(extension)
    }

    /// Whether `entry` exists. If so, it counts as used now.
    pub(super) fn touch(&self, entry: &Path) -> bool {
        let Ok(file) = File::open(entry) else { return false };
        _ = file.set_modified(SystemTime::now());
        // A crash of the machine can leave a renamed file empty.
        file.metadata().is_ok_and(|it| it.is_dir() || it.len() > 0)
    }

    /// Turns the finished file `from` of a scratch folder into `entry`.
    pub(super) fn store(&self, from: &Path, entry: &Path) -> Result<()> {
        let store = || {
            let units = fs::metadata(from)?.len().div_ceil(GROWTH_UNIT);
            let mut growth = File::options().create(true).append(true).open(self.folder.join("growth"))?;
            growth.write_all(&vec![b'.'; units as usize])?;
            fs::rename(from, entry)
        };
        store().map_err(Error::io("write", entry))
    }

    /// Removes what killed builds have left and, after growth by a tenth of the limit, the oldest entries.
    fn tidy(&self) {
        self.list(SCRATCH).for_each(|path| _ = fs::remove_dir_all(path));
        let growth = self.folder.join("growth");
        if fs::metadata(&growth).is_ok_and(|it| it.len() * GROWTH_UNIT > self.limit / 10) {
            let mut entries = self.entries();
            entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_use));
            let mut kept = 0;
            for entry in entries {
                kept += entry.bytes;
                if kept > self.limit / 10 * 9 {
                    _ = self.remove(&entry.path);
                }
            }
            _ = fs::remove_file(growth);
        }
    }

    /// Moves the entry away first, so that a kill cannot leave half of it.
    fn remove(&self, entry: &Path) -> io::Result<()> {
        let bin = TempDir::new_in(self.folder.join(SCRATCH))?;
        fs::rename(entry, bin.path().join("removed"))?;
        bin.close()
    }

    fn list(&self, part: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = fs::read_dir(self.folder.join(part)).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect::<Vec<_>>().into_iter()
    }

    fn entries(&self) -> Vec<Entry> {
        let measure = |path: PathBuf| {
            let files = walkdir::WalkDir::new(&path).into_iter().flatten();
            let bytes = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
            Some(Entry { last_use: path.metadata().ok()?.modified().ok()?, bytes, path })
        };
        self.list(RUNTIMES).chain(self.list(FILES)).filter_map(measure).collect()
    }
}

/// The file by which `folder` is locked. On NFS a shared lock needs it open for reading, an exclusive one for writing.
pub(super) fn open_lock(folder: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(folder.join("lock"))
}

fn limit() -> Result<u64> {
    let Some(text) = env::var_os("SMALLPEARL_CACHE_LIMIT").filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_LIMIT_MEGABYTES * 1_000_000);
    };
    let megabytes = text.to_str().and_then(|text| text.parse::<u64>().ok());
    megabytes.map(|it| it.saturating_mul(1_000_000)).ok_or_else(|| {
        Error::new(format!("`SMALLPEARL_CACHE_LIMIT` is `{}`", text.display()), "give a number of megabytes")
    })
}

/// Makes `folder`, or sees that nobody else can have put code into it.
fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o022 == 0 {
        Ok(())
    } else {
        Err(io::Error::other("other users can write to it"))
    }
}
