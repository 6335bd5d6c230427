//! Asks the C++ compiler what a source takes from headers, so that the cache sees when that changes.

use super::cache::Key;
use super::toolchain::Toolchain;
use super::{Result, dependencies};
use memchr::memmem;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// The assembler reads the files that these name, and no dependency output shows them.
const ASSEMBLER_INCLUDES: [&str; 2] = [".incbin", ".include"];

/// What one source would be compiled from now.
pub struct Reading {
    /// The headers that are not the system's.
    pub headers: Vec<PathBuf>,
    /// False if the assembler reads further files, so that only compiling can tell what the source yields.
    pub is_complete: bool,
    /// Covers the system's headers too, and the outcome of each search for a header.
    preprocessed: Key,
    /// Covers the headers' lines too, which a debugger shows.
    contents: String,
}

impl Reading {
    /// Preprocesses `source` into `draft`. Gives nothing if that fails.
    pub fn of(
        toolchain: &Toolchain,
        arguments: &[OsString],
        source: &Path,
        draft: &Path,
    ) -> Result<Option<Self>> {
        let mut command = toolchain.command();
        command.args(arguments).args(["-E", "-P", "-dD", "-w"]).arg(source).arg("-o").arg(draft);
        if !toolchain.run(command.args(listing_arguments(draft)))?.has_succeeded {
            return Ok(None);
        }
        Ok(fs::read(draft).ok().map(|text| {
            let headers = listed_for(draft);
            Reading {
                is_complete: ASSEMBLER_INCLUDES.iter().all(|it| !has_directive(&text, it)),
                preprocessed: Key::default().add_bytes(&text).clone(),
                contents: contents(&headers),
                headers,
            }
        }))
    }

    pub fn add_to(&self, key: &mut Key) {
        key.add(self.preprocessed.name()).add(&self.contents);
    }

    /// Whether no header has been edited since.
    pub fn still_holds(&self) -> bool {
        contents(&self.headers) == self.contents
    }
}

fn has_directive(text: &[u8], name: &str) -> bool {
    memmem::find_iter(text, name).any(|at| matches!(text.get(at + name.len()), Some(b' ' | b'\t' | b'\\')))
}

fn contents(headers: &[PathBuf]) -> String {
    let mut key = Key::default();
    for header in headers {
        key.add(header).add_bytes(&fs::read(header).unwrap_or_default());
    }
    key.name()
}

/// What makes the compiler that writes `output` list its headers for [`listed_for`].
pub fn listing_arguments(output: &Path) -> [OsString; 5] {
    ["-MMD".into(), "-MT".into(), "object".into(), "-MF".into(), output.with_extension("d").into()]
}

pub fn listed_for(output: &Path) -> Vec<PathBuf> {
    dependencies::headers_in(&fs::read(output.with_extension("d")).unwrap_or_default())
}
