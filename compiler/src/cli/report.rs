//! What the commands print.

use crate::driver::{Built, Error, Result};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub fn failure(error: &Error) {
    _ = writeln!(io::stderr(), "error: {error}");
}

/// Passes on the warnings of the C++ compiler.
pub fn remarks(built: &Built) {
    _ = io::stderr().write_all(built.remarks.as_bytes());
}

/// Writes a command's result to stdout.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    printed(stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()))
}

/// A reader such as `head` may leave early; any other loss of output is a failure.
pub fn printed(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("stdout"))(error))
        }
        _ => Ok(()),
    }
}
