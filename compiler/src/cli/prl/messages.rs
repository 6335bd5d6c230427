//! Messages in the form that users of `prl` and their editors know.

use crate::cli::report;
use crate::driver::Result;
use frontend::diagnostics::render::{self, MessageFormat, printable};
use frontend::diagnostics::wording::count;
use frontend::diagnostics::{Diagnostic, Severity};
use frontend::limits;
use frontend::source::{SourceMap, Span};
use itertools::Itertools;
use std::io::{self, Write};

/// A longer source line is not shown.
const LONGEST_LINE: usize = 500;

/// Prints each message with its source line and a caret on stderr, and their numbers on stdout.
pub fn print(sources: &SourceMap, diagnostics: &[Diagnostic]) -> Result<()> {
    let number = |severity| diagnostics.iter().filter(|it| it.severity == severity).count();
    let crowds_errors_out = diagnostics.len() > limits::MESSAGES && number(Severity::Error) > 0;
    let shown = diagnostics.iter().filter(|it| it.severity == Severity::Error || !crowds_errors_out);
    let text = shown.take(limits::MESSAGES).map(|diagnostic| {
        let short = render::to_string(MessageFormat::Short, sources, std::slice::from_ref(diagnostic));
        let excerpt = diagnostic.span.and_then(|span| excerpt(sources, span)).unwrap_or_default();
        short.replacen('\n', &format!("\n{excerpt}"), 1)
    });
    _ = io::stderr().write_all(text.collect::<String>().as_bytes());
    if diagnostics.is_empty() {
        return Ok(());
    }
    report::print(format!(
        "{}, {}\n",
        count(number(Severity::Error), "error"),
        count(number(Severity::Warning), "warning")
    ))
}

fn excerpt(sources: &SourceMap, span: Span) -> Option<String> {
    let file = sources.file(span.file);
    let range = Some(file.line_range(file.line(span.start))).filter(|range| range.len() <= LONGEST_LINE)?;
    let line = String::from_utf8_lossy(&file.bytes()[range]);
    let before = line.chars().take(file.position(span.start).column - 1);
    Some(format!("{}\n{}^\n", printable(&line), before.map(|it| if it == '\t' { it } else { ' ' }).join("")))
}
