//! `smallpearl check --fix`

use super::arguments::Analysis;
use crate::driver::{Error, Result, read_source};
use crate::fix::{self, Change};
use frontend::diagnostics::render::{MessageFormat, printable};
use frontend::source::{SourceMap, rewrite};
use std::io::{self, Write};
use std::path::PathBuf;

/// Applies the safe remedies to `files` and to what they include, and says so on stderr.
pub fn apply(files: &[PathBuf], analysis: &Analysis) -> Result<()> {
    for change in fix::mend(files, &analysis.language.options(), &analysis.messages.policy)? {
        save(&change)?;
        if matches!(analysis.messages.message_format, MessageFormat::Human | MessageFormat::Short) {
            change.applied.iter().for_each(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
        }
    }
    Ok(())
}

fn save(Change { path, old, new, .. }: &Change) -> Result<()> {
    let raw = read_source(path)?;
    let mut sources = SourceMap::default();
    let file = sources.add(path.clone(), raw.clone());
    // A file with two names has been changed through the first one.
    if sources.file(file).bytes() == new {
        return Ok(());
    }
    let encoded = |text| rewrite::encoded_like(&raw, text);
    encoded(old).and_then(|old| rewrite::save(path, &old, &encoded(new)?)).map_err(Error::io("fix", path))
}
