//! The files that a command line names.

use super::{Error, Result};
use backend::codegen::GENERATED_START;
use frontend::syntax::FileReader;
use object::Object;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What a file holds, by its extension in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// Whatever is none of the others.
    Pearl,
    Cpp,
    C,
    Object,
    Library,
}

impl InputKind {
    pub fn of(path: &Path) -> InputKind {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cpp" | "cc" | "cxx" | "c++") => InputKind::Cpp,
            Some("c") => InputKind::C,
            Some("o") => InputKind::Object,
            Some("a" | "so") => InputKind::Library,
            _ => InputKind::Pearl,
        }
    }
}

/// Whether the name ends in `.prl`, in either case.
pub fn has_pearl_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("prl"))
}

/// The `.prl` files in and below `path`, in the order of their names.
pub fn pearl_files_in(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() == 0 || has_pearl_extension(entry.path()) => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => {
                let place = error.path().unwrap_or(path).to_owned();
                // A link in a circle leads to files that are found anyway. A broken link fails as a test.
                if error.depth() > 0
                    && place.is_symlink()
                    && (error.loop_ancestor().is_some() || !place.exists())
                {
                    files.extend(has_pearl_extension(&place).then_some(place));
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

/// Refuses a file whose name says that it is no PEARL source.
pub fn require_pearl(path: &Path) -> Result<()> {
    match InputKind::of(path) {
        InputKind::Pearl => Ok(()),
        _ => Err(Error::new(format!("`{}` is not a PEARL source", path.display()), "name a `.prl` file")),
    }
}

/// Whether `path` is a file that holds something else than generated C++.
pub fn is_written_by_hand(path: &Path) -> bool {
    path.is_file() && !read_source(path).is_ok_and(|bytes| bytes.starts_with(GENERATED_START.as_bytes()))
}

/// The bytes of a PEARL source that the user has named.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    FileReader::default().read(path).map_err(|error| unreadable(path, error))
}

pub(super) fn unreadable(path: &Path, error: std::io::Error) -> Error {
    let with_extension = path.with_added_extension("prl");
    let help = match error.kind() {
        ErrorKind::IsADirectory => {
            return Error::new(
                format!("`{}` is a folder, not a source file", path.display()),
                format!("name the files in it, as in `{}`", path.join("*.prl").display()),
            );
        }
        ErrorKind::NotFound if with_extension.is_file() => {
            format!("did you mean `{}`?", with_extension.display())
        }
        ErrorKind::NotFound => "check the name, and the folder that you are in".to_owned(),
        _ => return Error::io("read", path)(error),
    };
    Error::new(Error::io("read", path)(error).to_string(), help)
}

/// The machine that an ELF file is made for.
pub(super) fn architecture(bytes: &[u8]) -> Option<object::Architecture> {
    object::File::parse(bytes).ok().map(|file| file.architecture())
}
