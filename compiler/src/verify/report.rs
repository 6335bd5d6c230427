//! Tells what became of the tests: as text, and as JUnit XML.

use super::Verdict;
use anstyle::{AnsiColor, Style};
use frontend::diagnostics::render::printable;
use frontend::diagnostics::wording::count;
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};

const BAD: Style = AnsiColor::Red.on_default();
const GOOD: Style = AnsiColor::Green.on_default();

/// The changes and the failures of one test. The stream must pass or strip colours, as those of `anstream` do.
pub fn details(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    for (path, diff) in &verdict.changes {
        let name = path.to_string_lossy();
        writeln!(out, "--- {0}\n+++ {0} (blessed)", printable(&name))?;
        for line in diff.split(['\r', '\n']).filter(|line| !line.is_empty()) {
            let style = match line.as_bytes()[0] {
                b'-' => BAD,
                b'+' => GOOD,
                _ => Style::new(),
            };
            writeln!(out, "{style}{}{style:#}", printable(line))?;
        }
    }
    for failure in &verdict.failures {
        let (text, bold) = (failure.to_string(), BAD.bold());
        let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        writeln!(out, "{bold}{first}{bold:#}{rest}")?;
    }
    Ok(())
}

/// The failures by kind, and a last line with the totals.
pub fn summary(out: &mut impl Write, verdicts: &[Verdict]) -> io::Result<()> {
    let kinds = verdicts.iter().flat_map(|it| it.failures.iter().map(|failure| (failure.kind, &it.path)));
    let by_kind = kinds.into_group_map();
    if !by_kind.is_empty() {
        writeln!(out)?;
    }
    for (kind, paths) in by_kind.into_iter().sorted() {
        writeln!(
            out,
            "{:>6}  {} (in {})",
            paths.len(),
            kind.name(),
            count(paths.iter().dedup().count(), "test")
        )?;
    }
    let failed = verdicts.iter().filter(|it| !it.failures.is_empty()).count();
    let known = verdicts.iter().filter(|it| it.known_failure.is_some()).count();
    let blessed: usize = verdicts.iter().map(|it| it.changes.len()).sum();
    let mut totals = vec![format!("{} passed", verdicts.len() - failed - known), format!("{failed} failed")];
    totals.extend((known > 0).then(|| count(known, "known failure")));
    totals.extend((blessed > 0).then(|| format!("{} blessed", count(blessed, "file"))));
    let style = if failed > 0 { BAD } else { GOOD };
    writeln!(out, "{style}{}{style:#}", totals.join(", "))
}

/// A JUnit report with a suite for each folder. A known failure counts as skipped.
pub fn junit(verdicts: &[Verdict]) -> io::Result<String> {
    let folder = |it: &Verdict| match it.path.parent().map(|folder| folder.to_string_lossy()) {
        Some(folder) if !folder.is_empty() => folder.into_owned(),
        _ => ".".to_owned(),
    };
    let mut report = Report::new("smallpearl verify");
    for (folder, verdicts) in
        verdicts.iter().into_group_map_by(|it| folder(it)).into_iter().sorted_by(|a, b| a.0.cmp(&b.0))
    {
        let mut suite = TestSuite::new(&folder);
        suite.add_test_cases(verdicts.into_iter().map(|verdict| test_case(&folder, verdict)));
        report.add_test_suite(suite);
    }
    // The library drops the control characters, but not the other two that XML 1.0 forbids.
    Ok(report.to_string().map_err(io::Error::other)?.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn test_case(folder: &str, verdict: &Verdict) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(first) = verdict.failures.first() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(first.kind.name());
        status.set_message(first.to_string().lines().next().unwrap_or_default());
        status.set_description(verdict.failures.iter().join("\n"));
    } else if let Some(reason) = &verdict.known_failure {
        status = TestCaseStatus::skipped();
        status.set_message(format!("known failure: {reason}"));
    }
    let mut case =
        TestCase::new(verdict.path.file_name().unwrap_or_default().to_string_lossy().into_owned(), status);
    case.set_classname(folder).set_time(verdict.time);
    case
}
