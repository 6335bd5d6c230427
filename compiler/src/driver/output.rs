//! Writes the files that the user asks for: whole or not at all, and never over a source.

use super::{Error, Result, has_pearl_extension};
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// What a new file may be used for, as far as the user's umask allows it.
#[derive(Clone, Copy, Debug)]
pub enum Permissions {
    Data = 0o666,
    Executable = 0o777,
}

/// Refuses an output that would replace a source or cannot be written, before any work is spent on it.
pub fn check_output<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let refuse = |text: &str| {
        Err(Error::new(format!("the output `{}` {text}", output.display()), "choose another name with `-o`"))
    };
    let is_output = |input: &Path| input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    if output.is_file() && inputs.into_iter().any(is_output) {
        refuse("would overwrite an input")
    } else if has_pearl_extension(output) {
        refuse("has the name of a PEARL source")
    } else if output.is_dir() {
        refuse("is a folder")
    } else if !folder_of(output).is_dir() {
        refuse("lies in a folder that does not exist")
    } else {
        Ok(())
    }
}

/// Replaces `path` in one step. A link is followed, and a device or a pipe is written to.
pub fn write_output(path: &Path, bytes: &[u8], permissions: Permissions) -> Result<()> {
    let write = || -> io::Result<()> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = tempfile::Builder::new()
            .prefix(".smallpearl")
            .permissions(fs::Permissions::from_mode(permissions as u32))
            .tempfile_in(folder_of(&path))?;
        file.as_file_mut().write_all(bytes)?;
        Ok(file.into_temp_path().persist(path)?)
    };
    write().map_err(Error::io("write", path))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
