//! Whatever the checks accept, the C++ compiler must compile. Each run test is changed word by word, keeping every
//! change that leaves it without errors, and is then built.
//!
//! `SMALLPEARL_SEEDS=0..500 cargo test --release --test accepted_programs` tries more than the usual few.

mod seeds;

use smallpearl::analysis::analyze;
use smallpearl::diagnostics::ErrorStack;
use smallpearl::driver::{Builder, Program, Settings, with_large_stack};
use smallpearl::link::Extent;
use smallpearl::source::SourceMap;
use smallpearl::syntax;
use std::path::{Path, PathBuf};

const ATTEMPTS: usize = 300;

/// Runs of tokens that may take the place of any other, beside those of the program itself.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "NIL", "0", "-1", "2147483647", "9223372036854775807", "1.5", "1.5(52)", "'x'", "'long text'", "'1'B", "'ABC'B4", "1 SEC",
    "1:2:3", "FIXED(7)", "FIXED(63)", "FLOAT(52)", "BIT(9)", "CHAR(3)", "REF FIXED", "REF CHAR()", "INV FIXED", "TASK", "PRIO",
    "NOW", "DATE", "IS", "CAT", "FIT", "**", "UPB", "CONT", "TOFIXED", "SIZEOF", "ABS", "IDENT", "GLOBAL",
];

fn accepted(path: &Path, text: &[u8]) -> Option<Program> {
    let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
    let file = sources.add(path.into(), text.to_vec());
    let units = analyze(&mut sources, &[file], &Default::default(), Extent::Whole, &mut errors);
    (!errors.has_errors()).then(|| Program::new(sources, units))
}

fn mutate(text: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut sources = SourceMap::default();
    let file = sources.add(PathBuf::new(), text.to_vec());
    let spans: Vec<_> =
        syntax::scan(&sources, file).iter().filter(|it| !it.is_comment()).map(|it| it.span).collect();
    let mut run = || {
        let (first, length) = (random.usize(..spans.len()), [1, 1, 1, 1, 2, 3, 4, 6][random.usize(..8)]);
        spans[first].to(spans[(first + length - 1).min(spans.len() - 1)]).range()
    };
    let (old, other) = (run(), run());
    let new = match random.usize(..8) {
        0 | 1 => PHRASES[random.usize(..PHRASES.len())].into(),
        2 => [b"(", &text[old.clone()], b")"].concat(),
        3 => [PHRASES[random.usize(..PHRASES.len())].as_bytes(), b" ", &text[old.clone()]].concat(),
        _ => text[other].to_vec(),
    };
    [&text[..old.start], b" ", &new, b" ", &text[old.end..]].concat()
}

#[test]
fn changed_programs_that_pass_the_checks_can_be_built() {
    let testsuite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../testsuite");
    let files = walkdir::WalkDir::new(testsuite)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let is_run_test = |path: &PathBuf| {
        path.parent().is_some_and(|it| it.ends_with("run")) && path.extension().is_some_and(|it| it == "prl")
    };
    let mut programs: Vec<_> =
        files.filter(is_run_test).map(|path| (std::fs::read(&path).unwrap(), path)).collect();
    // Inserted C++ is the user's to keep right.
    programs.retain(|(text, _)| memchr::memmem::find(text, b"__cpp").is_none());
    let builder = Builder::new(Settings::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    with_large_stack(|| {
        for seed in seeds::range(0..6) {
            let mut random = fastrand::Rng::with_seed(seed);
            let (original, path) = &programs[random.usize(..programs.len())];
            let mut text = original.clone();
            for _ in 0..ATTEMPTS {
                let changed = mutate(&text, &mut random);
                text = if accepted(path, &changed).is_some() { changed } else { text };
            }
            assert_ne!(&text, original);
            let built = builder.executable(&accepted(path, &text).unwrap(), &folder.path().join("program"));
            let remarks = built.map_or_else(|error| format!("{error:?}"), |built| built.remarks);
            assert!(remarks.is_empty(), "seed {seed}: {remarks}\n{}", String::from_utf8_lossy(&text));
        }
    });
}
