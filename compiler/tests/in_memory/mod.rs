//! Analyses a source that is not on disk, as the commands do. The fuzzer of the front end uses this too.

use frontend::analysis::Options;
use frontend::diagnostics::{Diagnostic, ErrorStack};
use frontend::link::Extent;
use frontend::source::identity;
use smallpearl::driver::Program;
use std::path::Path;

/// `options` with a reader for which `text` is the content of `path`.
pub fn with_text(path: &Path, text: &[u8], mut options: Options) -> Options {
    options.parse.reader = options.parse.reader.with_texts([(identity(path), text.into())].into());
    options
}

/// The program and the messages of `text`, which counts as the content of `path`.
pub fn load(path: &Path, text: &[u8], options: Options, extent: Extent) -> (Program, Vec<Diagnostic>) {
    let options = with_text(path, text, options);
    let mut errors = ErrorStack::default();
    let program = Program::load(&[path.to_owned()], &options, extent, &mut errors).unwrap();
    (program, errors.into_sorted())
}
