//! No input may make the passes, the messages or the generator panic or hang.
#![no_main]

#[path = "../../compiler/tests/in_memory/mod.rs"]
mod in_memory;
#[path = "../../compiler/tests/mutation/mod.rs"]
mod mutation;

use frontend::analysis::Options;
use frontend::diagnostics::{has_errors, render};
use frontend::link::Extent;
use frontend::syntax::FileReader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    // Whatever path an input names, it gets the file that the run tests include.
    options.parse.reader = FileReader::new(|_| Ok(include_bytes!("../../testsuite/kit.inc").to_vec()));
    let (program, messages) = in_memory::load("fuzzed.prl".as_ref(), bytes, options, Extent::Partial);
    if !has_errors(&messages) {
        program.to_cpp_with_interface(true);
    }
    render::to_string(render::MessageFormat::Human, &program.sources, &messages);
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
