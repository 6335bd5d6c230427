//! Turns messages into text, in one of four formats.

mod human;
mod json;
mod sarif;
mod short;

pub use sarif::uri_of;

use super::{Diagnostic, Severity};
use crate::diagnostics::wording::count;
use crate::limits;
use crate::source::SourceMap;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

/// The values of `--message-format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// With the source lines, on stderr
    #[default]
    Human,
    /// `path:line:column: severity: text`, on stderr
    Short,
    /// One JSON object a line, on stdout
    Json,
    /// One SARIF 2.1.0 log, on stdout
    Sarif,
}

/// Prints all messages of a run on the stream that belongs to `format`. Call it once, even without a message.
pub fn emit(format: MessageFormat, sources: &SourceMap, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let (stream, colour): (Box<dyn Write>, bool) = match format {
        MessageFormat::Human | MessageFormat::Short => {
            let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
            (Box::new(io::stderr().lock()), colour)
        }
        MessageFormat::Json | MessageFormat::Sarif => (Box::new(io::stdout().lock()), false),
    };
    let mut out = BufWriter::new(stream);
    write(&mut out, format, colour, sources, diagnostics)?;
    out.flush()
}

/// The messages as text without colour.
pub fn to_string(format: MessageFormat, sources: &SourceMap, diagnostics: &[Diagnostic]) -> String {
    let mut out = Vec::new();
    write(&mut out, format, false, sources, diagnostics).expect("writing to memory cannot fail");
    String::from_utf8(out).expect("every format is UTF-8")
}

fn write(
    out: &mut dyn Write,
    format: MessageFormat,
    colour: bool,
    sources: &SourceMap,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let shown = within_limit(diagnostics);
    let omission = (shown.len() < diagnostics.len()).then(|| {
        let omitted = count(diagnostics.len() - shown.len(), "more message");
        format!("{omitted} left out, as one run shows at most {}", limits::MESSAGES)
    });
    let omission = omission.as_deref();
    match format {
        MessageFormat::Human => human::write(out, colour, sources, &shown, omission),
        MessageFormat::Short => short::write(out, sources, &shown, omission),
        MessageFormat::Json => json::write(out, sources, &shown, omission),
        MessageFormat::Sarif => sarif::write(out, sources, &shown, omission),
    }
}

/// The first messages, up to the limit. Warnings give way to errors.
fn within_limit(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let errors = diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    let (room_for_others, mut others) = (limits::MESSAGES.saturating_sub(errors), 0);
    let has_room = |it: &&Diagnostic| {
        others += usize::from(it.severity != Severity::Error);
        it.severity == Severity::Error || others <= room_for_others
    };
    diagnostics.iter().filter(has_room).take(limits::MESSAGES).collect()
}

/// `text` without characters that would steer a terminal or break the line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) { text.chars().map(visible).collect() } else { text.into() }
}

fn visible(character: char) -> char {
    if character.is_control() && character != '\t' { char::REPLACEMENT_CHARACTER } else { character }
}
