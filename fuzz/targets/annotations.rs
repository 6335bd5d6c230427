//! No input may make the reader of annotations panic or hang.
#![no_main]

use frontend::source::SourceMap;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut sources = SourceMap::default();
    let file = sources.add("fuzzed.prl".into(), bytes.to_vec());
    smallpearl::annotation::read(sources.file(file));
});
