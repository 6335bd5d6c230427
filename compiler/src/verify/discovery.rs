//! Finds the tests in files and folders.

use super::document::Document;
use crate::driver::{Error, Result, pearl_files_in};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The tests in `paths`, each once and in the order of their names.
///
/// A file that another one names after `with` is only a part of that test, unless it has a `with` line itself or
/// states something about a run, which nothing else would check.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = pearl_files_in(path)?;
        if found.is_empty() {
            let text = format!("`{}` holds no test", path.display());
            return Err(Error::new(text, "a test is a file whose name ends in `.prl`"));
        }
        files.extend(found.into_iter().map(Candidate::read));
    }
    let parts: FxHashSet<_> = files.iter().flat_map(|it| it.companions.clone()).collect();
    let tests = files
        .into_iter()
        .filter(|it| it.is_run_test || !it.companions.is_empty() || !parts.contains(&it.identity));
    Ok(tests.unique_by(|it| it.identity.clone()).map(|it| it.path).collect())
}

/// A file that may be a test.
struct Candidate {
    path: PathBuf,
    identity: PathBuf,
    /// The files that it names after `with`.
    companions: Vec<PathBuf>,
    is_run_test: bool,
}

impl Candidate {
    /// If the file cannot be read, its test says so.
    fn read(path: PathBuf) -> Candidate {
        let document = Document::read(&path);
        let names = document.iter().flat_map(Document::companions);
        Candidate {
            identity: identity(&path),
            companions: names.map(|(_, name)| identity(&path.with_file_name(name))).collect(),
            is_run_test: document.as_ref().is_some_and(|it| it.run_mark().is_some()),
            path,
        }
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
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
