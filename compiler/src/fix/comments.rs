//! No edit turns code into comment or comment into code, and none changes a comment or swallows a directive.

use super::draft::Draft;
use frontend::diagnostics::Edit;
use frontend::source::SourceMap;
use frontend::syntax;
use smallpearl_grammar::generated as g;

/// Whether `edit` keeps the comments, as far as the tokens that it touches and their two neighbours show.
pub fn are_kept_by(edit: &Edit, draft: &Draft) -> bool {
    let (span, tokens) = (edit.span, draft.tokens(edit.span.file));
    let text = draft.sources.file(span.file).bytes();
    let first = tokens.partition_point(|it| it.span.end <= span.start);
    let last = tokens.partition_point(|it| it.span.start < span.end);
    if tokens[first..last].iter().any(|it| it.kind == g::DIRECTIVE && it.span != span) {
        return false;
    }
    let (before, behind) = (tokens[..first].last(), tokens.get(last));
    let start = before.map_or(0, |it| it.span.start as usize);
    let end = behind.map_or(text.len(), |it| it.span.end as usize);
    let new = [&text[start..span.range().start], edit.replacement.as_bytes(), &text[span.range().end..end]];
    are_same(&text[start..end], &new.concat())
}

/// Whether two texts have the same comments.
pub fn are_same(old: &[u8], new: &[u8]) -> bool {
    comments(old) == comments(new)
}

fn comments(text: &[u8]) -> Vec<Vec<u8>> {
    let mut sources = SourceMap::default();
    let file = sources.add(Default::default(), text.into());
    let tokens = syntax::scan(&sources, file).into_iter();
    let comments =
        tokens.filter(|it| it.is_comment() || matches!(it.kind, g::UNCLOSED_COMMENT | g::IGNORED_LINE));
    comments.map(|it| sources.text(it.span).into()).collect()
}
