//! Whatever the checks accept, the C++ compiler must compile. Each run test is changed word by word, keeping every
//! change that leaves it without errors, and is then built.
//!
//! `SMALLPEARL_SEEDS=0..500 cargo test --release --test accepted_programs` tries more than the usual few.

mod in_memory;
mod mutation;
mod seeds;

use frontend::diagnostics::has_errors;
use frontend::link::Extent;
use smallpearl::driver::{Builder, Program, Settings, with_large_stack};
use std::path::{Path, PathBuf};

const ATTEMPTS: usize = 300;

fn accepted(path: &Path, text: &[u8]) -> Option<Program> {
    let (program, messages) = in_memory::load(path, text, Default::default(), Extent::Whole);
    (!has_errors(&messages)).then_some(program)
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
                let changed = mutation::mutate(&text, &mut random);
                text = if accepted(path, &changed).is_some() { changed } else { text };
            }
            assert_ne!(&text, original);
            let built = builder.executable(&accepted(path, &text).unwrap(), &folder.path().join("program"));
            let remarks = built.map_or_else(|error| format!("{error:?}"), |built| built.remarks);
            assert!(remarks.is_empty(), "seed {seed}: {remarks}\n{}", String::from_utf8_lossy(&text));
        }
    });
}
