//! Shows how two texts differ.

use frontend::source::characters;
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};
use std::time::Duration;

/// The time after which a diff is no longer made as short as possible.
const DIFF_EFFORT: Duration = Duration::from_secs(1);

/// `expected` turned into `actual`, word by word, as in `a [-old-]{+new+} text`.
pub fn word_diff(expected: &str, actual: &str) -> String {
    let diff = TextDiff::configure().timeout(DIFF_EFFORT).diff_words(expected, actual);
    let runs = diff.iter_all_changes().chunk_by(|change| change.tag());
    let marked = runs.into_iter().map(|(tag, changes)| {
        let words: String = changes.map(|change| change.value()).collect();
        match tag {
            ChangeTag::Equal => words,
            ChangeTag::Delete => format!("[-{words}-]"),
            ChangeTag::Insert => format!("{{+{words}+}}"),
        }
    });
    marked.collect()
}

/// A unified diff without its header.
pub fn line_diff(old: &[u8], new: &[u8]) -> String {
    let (old, new): (String, String) = (characters(old).collect(), characters(new).collect());
    TextDiff::configure().timeout(DIFF_EFFORT).diff_lines(&old, &new).unified_diff().to_string()
}
