//! Every PEARL example of the manual is a test, and its generated tables are fresh. `UPDATE_DOCS=1` renews them.
//!
//! A block marked `pearl` is a whole file. `pearl problem` and `pearl statements` stand in the frame that the
//! language reference shows. A block marked `output` directly below is what the example prints.

use frontend::source::SourceMap;
use itertools::Itertools;
use smallpearl::driver::Settings;
use smallpearl::verify::Harness;
use smallpearl_runtime::signals::SIGNALS;
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The fenced blocks of a page, each with the words behind its fence.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let parts = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    parts.map(|(kind, lines)| (kind.to_owned(), format!("{lines}\n"))).collect()
}

#[test]
fn the_examples_do_what_the_manual_says() {
    let frames = blocks(&root().join("docs/language/README.md"));
    let (_, frame) = frames.iter().find(|(kind, _)| kind == "pearl frame").unwrap();
    let framed = |text: &str| frame.replace("    start: TASK MAIN; END;\n", text);
    let pages =
        walkdir::WalkDir::new(root().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    // The page of messages is generated from examples that have a test of their own.
    let pages =
        pages.filter(|page| page.extension().is_some_and(|it| it == "md") && !page.ends_with("messages.md"));
    let (harness, folder) = (Harness::new(Settings::default()), tempfile::tempdir().unwrap());
    let (mut examples, mut failures) = (0, Vec::new());
    for page in pages.chain([root().join("README.md")]) {
        let blocks = blocks(&page);
        for (place, (kind, text)) in blocks.iter().enumerate() {
            let mut test = match kind.as_str() {
                "pearl" => text.clone(),
                "pearl problem" => framed(text),
                "pearl statements" => framed(&format!("start: TASK MAIN;\n{text}END;\n")),
                _ => continue,
            };
            match blocks.get(place + 1) {
                Some((kind, output)) if kind == "output" => test += &format!("/*$ stdout\n{output}*/\n"),
                _ if test.contains("/*$") => {}
                _ if test.contains("MAIN") => test += "/*$ run */\n",
                _ => test += "/*$ clean */\n",
            }
            let path = folder.path().join("example.prl");
            fs::write(&path, test).unwrap();
            failures.extend(
                harness.verify(&path).failures.iter().map(|it| format!("{}:\n{text}{it}", page.display())),
            );
            examples += 1;
        }
    }
    assert!(failures.is_empty() && examples > 30, "{examples} examples\n{}", failures.join("\n\n"));
}

#[test]
fn the_programs_of_the_tutorial_are_formatted() {
    let programs = blocks(&root().join("docs/tutorial.md")).into_iter().filter(|(kind, _)| kind == "pearl");
    let programs = programs.map(|(_, text)| text).collect_vec();
    assert!(!programs.is_empty());
    for text in programs {
        let mut sources = SourceMap::default();
        let file = sources.add("example.prl".into(), text.clone().into());
        let formatted = smallpearl::formatter::format(sources.file(file), &Default::default()).ok();
        assert_eq!(formatted.map(|it| String::from_utf8(it).unwrap()), Some(text));
    }
}

fn check_generated(page: &str, name: &str, wanted: &str) {
    let (path, opener) = (root().join("docs").join(page), format!("<!-- generated: {name} -->\n"));
    let text = fs::read_to_string(&path).unwrap();
    let (before, rest) = text.split_once(&opener).unwrap();
    let fresh = format!("{before}{opener}{wanted}{}", &rest[rest.find("<!-- end -->").unwrap()..]);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, fresh).unwrap();
    } else {
        assert!(text == fresh, "the {name} in {page} are stale; run the tests with UPDATE_DOCS=1");
    }
}

#[test]
fn the_keywords_are_those_of_the_grammar() {
    let words = frontend::syntax::keywords().sorted().dedup().collect_vec();
    let lines = words.chunks(18).map(|line| line.join(" ")).join("\n");
    check_generated("language/01-lexical.md", "keywords", &format!("```text\n{lines}\n```\n"));
}

#[test]
fn the_signals_are_those_of_the_runtime() {
    let row = |signal: &smallpearl_runtime::signals::Signal| {
        let bold = if signal.is_group() { "**" } else { "" };
        format!("| {bold}{}{bold} | {bold}{}{bold} | {} |\n", signal.number, signal.name, signal.description)
    };
    let rows: String = SIGNALS.iter().map(row).collect();
    check_generated(
        "language/06-signals.md",
        "signals",
        &format!("| No. | System name | Induced when |\n|---|---|---|\n{rows}"),
    );
}

#[test]
fn the_limits_are_those_of_the_compiler() {
    let row = |item: &str| {
        let (comment, definition) = item.split_once("\npub const ")?;
        let value = definition.split_once("= ")?.1.trim().trim_end_matches(';');
        let value = value.replace('_', ",").replace(" << 20", " MiB").replace(" << 30", " GiB");
        Some(format!(
            "| {} | {value} |\n",
            comment.replace("/// ", "").replace('\n', " ").trim_end_matches('.')
        ))
    };
    let rows: String = include_str!("../frontend/src/limits.rs").split("\n\n").filter_map(row).collect();
    check_generated("limits.md", "limits", &format!("| What | At most |\n|---|---|\n{rows}"));
}
