//! No input may make the passes, the messages or the generator panic or hang.
#![no_main]

#[path = "../../compiler/tests/mutation/mod.rs"]
mod mutation;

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

// Changed bytes nearly always break the syntax, and would leave the later passes untried.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.usize(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    let changed = mutation::mutate(&bytes[..size], &mut random);
    let size = changed.len().min(most);
    bytes[..size].copy_from_slice(&changed[..size]);
    size
});
