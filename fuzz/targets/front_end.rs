//! No input may make the passes, the messages or the generator panic or hang.
#![no_main]

use smallpearl::diagnostics::{ErrorStack, render};
use smallpearl::link::Extent;
use smallpearl::options::Options;
use smallpearl::source::SourceMap;
use smallpearl::syntax::FileReader;
use smallpearl::{analysis, codegen};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut sources, mut errors, mut options) =
        (SourceMap::default(), ErrorStack::default(), Options::default());
    // Whatever path an input names, it gets the file that the run tests include.
    options.parse.reader = FileReader::new(|_| Ok(include_bytes!("../../testsuite/kit.inc").to_vec()));
    let file = sources.add("fuzzed.prl".into(), bytes.to_vec());
    let units = analysis::analyze(&mut sources, &[file], &options, Extent::Partial, &mut errors);
    if !errors.has_errors() {
        codegen::generate(&units, &sources, codegen::Options::default());
    }
    render::to_string(render::MessageFormat::Human, &sources, &errors.into_sorted());
});
