//! The examples of `explain` do what they claim, and docs/messages.md shows them.

mod in_memory;

use frontend::analysis::Options;
use frontend::diagnostics::explanations::{self, EXPLANATIONS, Explanation};
use frontend::diagnostics::{Code, Diagnostic};
use frontend::link::Extent;
use frontend::syntax::Standard;
use itertools::Itertools;
use smallpearl::driver::with_large_stack;

fn messages(entry: &Explanation, example: &str) -> Vec<Diagnostic> {
    let standard = if entry.frame == "pearl90" { Standard::Pearl90 } else { Standard::OpenPearl };
    let extent = if matches!(entry.frame, "file" | "pearl90") { Extent::Partial } else { Extent::Whole };
    let (text, options) = (entry.completed(example), Options { standard, ..Options::default() });
    let (_, mut messages) = in_memory::load("example.prl".as_ref(), text.as_bytes(), options, extent);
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
