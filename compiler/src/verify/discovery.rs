//! Finds the tests in files and folders.

use super::document::Document;
use crate::driver::{Error, Result};
use crate::syntax::FileReader;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use walkdir::WalkDir;

/// The tests in `paths`, each once and in the order of their names.
///
/// A file that another one names after `with` is only a part of that test, unless it has a `with` line itself.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = files_in(path)?;
        if found.is_empty() {
            let text = format!("`{}` holds no test", path.display());
            return Err(Error::new(text, "a test is a file whose name ends in `.prl`"));
        }
        files.extend(found.into_iter().map(|file| (identity(&file), companions(&file), file)));
    }
    let parts: FxHashSet<_> = files.iter().flat_map(|(_, companions, _)| companions.clone()).collect();
    let tests = files
        .into_iter()
        .filter(|(identity, companions, _)| !companions.is_empty() || !parts.contains(identity));
    Ok(tests.unique_by(|(identity, ..)| identity.clone()).map(|(.., file)| file).collect())
}

/// The `.prl` files in and below `path`, in the order of their names.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    let is_pearl = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("prl"));
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() == 0 || is_pearl(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let place = error.path().unwrap_or(path).to_owned();
                // A link in a circle leads to files that are found anyway. A broken link fails as a test.
                if error.depth() > 0
                    && place.is_symlink()
                    && (error.loop_ancestor().is_some() || !place.exists())
                {
                    files.extend(is_pearl(&place).then_some(place));
                } else {
                    return Err(error.into_io_error().map_or_else(
                        || Error::plain(format!("cannot read `{}`", place.display())),
                        Error::io("read", &place),
                    ));
                }
            }
        }
    }
    Ok(files)
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The files that `path` names after `with`. If it cannot be read, its test says so.
fn companions(path: &Path) -> Vec<PathBuf> {
    let raw = path.is_file().then(|| FileReader::default().read(path).ok()).flatten();
    let document = Document::new(path, raw.unwrap_or_default());
    document.companions().map(|(_, name)| identity(&path.with_file_name(name))).collect()
}

/// One of several equal shares of the tests.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub fn select<T>(self, tests: Vec<T>) -> Vec<T> {
        tests.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
            _ => Err("write `I/N` with I from 1 to N, as in `2/4`"),
        }
    }
}
