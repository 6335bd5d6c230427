//! The examples of `explain` do what they claim, and docs/messages.md shows them.

use itertools::Itertools;
use smallpearl::analysis::analyze;
use smallpearl::diagnostics::explanations::{self, EXPLANATIONS, Explanation};
use smallpearl::diagnostics::{Code, Diagnostic, ErrorStack};
use smallpearl::driver::with_large_stack;
use smallpearl::link::Extent;
use smallpearl::options::{Options, Standard};
use smallpearl::source::SourceMap;

fn messages(entry: &Explanation, example: &str) -> Vec<Diagnostic> {
    let (mut sources, mut errors) = (SourceMap::default(), ErrorStack::default());
    let file = sources.add("example.prl".into(), entry.completed(example).into());
    let standard = if entry.frame == "pearl90" { Standard::Pearl90 } else { Standard::OpenPearl };
    let extent = if matches!(entry.frame, "file" | "pearl90") { Extent::Partial } else { Extent::Whole };
    analyze(&mut sources, &[file], &Options { standard, ..Options::default() }, extent, &mut errors);
    let mut messages = errors.into_sorted();
    // An example of a SYSTEM element leaves out its specification.
    messages.retain(|it| entry.frame != "system" || it.code != Code::UnusedExport);
    messages
}

#[test]
fn every_code_has_one_entry() {
    assert_eq!(EXPLANATIONS.iter().map(|it| it.code).sorted().collect_vec(), Code::ALL);
}

#[test]
fn a_wrong_example_gives_its_code_and_a_right_one_nothing() {
    let fault = |entry: &Explanation| {
        let (wrong, right) = (messages(entry, &entry.wrong), messages(entry, &entry.right));
        let holds =
            wrong.iter().map(|it| it.code).all_equal_value().ok() == Some(entry.code) && right.is_empty();
        let show =
            |all: &[Diagnostic]| all.iter().map(|it| format!("{} [{}]", it.text, it.code.name())).join("; ");
        (!holds)
            .then(|| format!("{}\n  wrong: {}\n  right: {}", entry.code.name(), show(&wrong), show(&right)))
    };
    let faults = with_large_stack(|| EXPLANATIONS.iter().filter_map(fault).join("\n"));
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_page_is_up_to_date() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/messages.md")).unwrap();
    assert!(page == explanations::page(), "run `cargo run -- explain --markdown > docs/messages.md`");
}
