//! Each file of `testsuite/` and `examples/` as a test, judged by the harness of `smallpearl verify`.

use frontend::diagnostics::Code;
use itertools::Itertools;
use libtest_mimic::{Arguments, Failed, Trial};
use smallpearl::driver::Settings;
use smallpearl::verify::{self, Harness};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

fn main() -> ExitCode {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let folders =
        ["testsuite", "examples"].map(PathBuf::from).into_iter().filter(|it| it.exists()).collect_vec();
    let files = verify::discover(&folders).unwrap();
    let harness = Arc::new(Harness::new(Settings::default()));
    let trial = |path: &PathBuf| {
        let (harness, path) = (Arc::clone(&harness), path.clone());
        Trial::test(path.display().to_string(), move || passes(&harness, &path))
    };
    let mut trials = files.iter().map(trial).collect_vec();
    trials.push(Trial::test("every_code_is_produced", move || every_code_is_produced(&harness, &files)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn passes(harness: &Harness, path: &Path) -> Result<(), Failed> {
    let failures = harness.verify(path).failures;
    if failures.is_empty() { Ok(()) } else { Err(failures.iter().join("\n").into()) }
}

fn every_code_is_produced(harness: &Harness, files: &[PathBuf]) -> Result<(), Failed> {
    let produced = files.iter().flat_map(|path| harness.codes(path)).unique().collect_vec();
    let missing = Code::ALL.iter().filter(|code| !produced.contains(code)).map(|code| code.name()).join(", ");
    if missing.is_empty() { Ok(()) } else { Err(format!("no file produces: {missing}").into()) }
}
