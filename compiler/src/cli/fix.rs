//! `smallpearl check --fix`

use super::arguments::Analysis;
use crate::diagnostics::render::{MessageFormat, printable};
use crate::diagnostics::{ErrorStack, fix};
use crate::driver::{Error, Program, Result, read_source};
use crate::link::Extent;
use crate::source::{SourceMap, rewrite};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// One remedy can bring the next mistake to light, so fixing repeats.
const ROUNDS: usize = 10;

/// Applies the certain remedies to `files` and to what they include, and says so on stderr.
pub fn apply(files: &[PathBuf], analysis: &Analysis) -> Result<()> {
    for _ in 0..ROUNDS {
        let mut errors = ErrorStack::default();
        let program = Program::load(files, &analysis.language.options(), Extent::Partial, &mut errors)?;
        let mut diagnostics = analysis.messages.policy.apply(errors.into_sorted());
        // An object carries the source of its interface, which is not there to be changed.
        let is_read = |path: &Path| program.files().any(|it| it == path);
        diagnostics.retain(|it| it.span.is_some_and(|span| is_read(program.sources.file(span.file).path())));
        let fixes = fix::apply(&program.sources, &diagnostics);
        if fixes.applied.is_empty() {
            break;
        }
        for (path, text) in &fixes.texts {
            save(&program.sources, path, text)?;
        }
        if matches!(analysis.messages.message_format, MessageFormat::Human | MessageFormat::Short) {
            fixes.applied.iter().for_each(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
        }
    }
    Ok(())
}

fn save(sources: &SourceMap, path: &Path, text: &[u8]) -> Result<()> {
    let raw = read_source(path)?;
    let mut now = SourceMap::default();
    let id = now.add(path.to_owned(), raw.clone());
    // A file that is reached by two paths has been changed through the first one. The next round sees to the rest.
    if sources.files().any(|(_, then)| then.path() == path && then.bytes() != now.file(id).bytes()) {
        return Ok(());
    }
    rewrite::encoded_like(&raw, text)
        .and_then(|new| rewrite::save(path, &raw, &new))
        .map_err(Error::io("fix", path))
}
