//! Analyses a source that is not on disk, as the commands do. The fuzzer of the front end uses this too.

use smallpearl::diagnostics::{Diagnostic, ErrorStack};
use smallpearl::driver::Program;
use smallpearl::link::Extent;
use smallpearl::options::Options;
use smallpearl::syntax::FileReader;
use std::path::Path;

/// The program and the messages of `text`, which counts as the content of `path`.
pub fn load(path: &Path, text: &[u8], mut options: Options, extent: Extent) -> (Program, Vec<Diagnostic>) {
    let (name, text, others) = (path.to_owned(), text.to_vec(), options.parse.reader);
    options.parse.reader =
        FileReader::new(move |path| if path == name { Ok(text.clone()) } else { others.read(path) });
    let mut errors = ErrorStack::default();
    let program = Program::load(&[path.to_owned()], &options, extent, &mut errors).unwrap();
    (program, errors.into_sorted())
}
