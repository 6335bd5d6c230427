//! No optimisation may change a result, or which signal is induced where: random programs must print the same
//! when optimised, when built without any analysis at `-O0`, when built for `explore`, and in an independent evaluator.
//!
//! `SMALLPEARL_SEEDS=0..2000 cargo test --release --test random_programs` tries more than the usual few.

mod evaluate;
mod generate;
mod program;
#[path = "../seeds/mod.rs"]
mod seeds;

use frontend::diagnostics::{ErrorStack, Severity};
use frontend::link::Extent;
use itertools::Itertools;
use smallpearl::driver::{Builder, Program, Settings, with_large_stack};
use std::path::Path;
use std::process::Command;

const PROCEDURES: usize = 10;

/// The lines that the program prints, in the evaluator's spelling.
fn output_of(builder: &Builder, program: &Program, executable: &Path) -> Vec<String> {
    let built = builder.executable(program, executable).unwrap_or_else(|error| panic!("{error:?}"));
    assert_eq!(built.remarks, "");
    // A program that is built for `explore` then makes one run, with no delays.
    let one_run = [("PEARL_EXPLORE_REPLAY", "t"), ("PEARL_EXPLORE_STEPS", "4000000000")];
    // With an end in sight, a loop that never ends meets the compute limit.
    let output =
        Command::new(executable).args(["--virtual-time", "--stop-after=1"]).envs(one_run).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let word = |word: &str| match word.parse::<f64>() {
        Ok(value) if word.contains('E') => format!("{:E}", value + 0.0),
        _ => word.to_owned(),
    };
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| line.split_whitespace().map(word).join(" "))
        .collect()
}

fn check(seed: u64, builders: &[Builder; 2]) {
    let model = generate::generate(seed, PROCEDURES);
    // The folder stays if the test fails.
    let folder = tempfile::tempdir().unwrap().keep();
    let source = folder.join("random.prl");
    std::fs::write(&source, model.text().unwrap()).unwrap();
    let mut errors = ErrorStack::default();
    let mut program =
        Program::load(std::slice::from_ref(&source), &Default::default(), Extent::Whole, &mut errors)
            .unwrap();
    let mistake = errors.into_sorted().into_iter().find(|it| it.severity == Severity::Error);
    assert_eq!(mistake, None, "seed {seed}: {}", source.display());
    let expected = evaluate::run(&model);
    for (builder, name) in [(&builders[0], "optimized"), (&builders[1], "plain"), (&builders[1], "explored")]
    {
        program.is_explored = name == "explored";
        let actual = output_of(builder, &program, &folder.join(name));
        let difference = actual
            .iter()
            .zip_longest(&expected)
            .enumerate()
            .find(|(_, it)| (*it).both().is_none_or(|(a, b)| a != b));
        assert_eq!(
            difference,
            None,
            "seed {seed}: (line, actual, expected) of {}",
            folder.join(name).display()
        );
    }
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn optimized_plain_and_evaluated_programs_agree() {
    let builders =
        [true, false].map(|optimize| Builder::new(Settings { optimize, ..Settings::default() }).unwrap());
    with_large_stack(|| seeds::range(0..8).for_each(|seed| check(seed, &builders)));
}
