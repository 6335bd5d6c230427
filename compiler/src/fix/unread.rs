//! What seems to be missing may stand in text that the compiler does not read as its writer meant it.

use super::draft::Draft;
use frontend::diagnostics::Edit;
use frontend::syntax::Token;
use itertools::Itertools;
use smallpearl_grammar::generated as g;

/// The tokens of a line that are looked at.
const LONGEST_LINE: usize = 200;

/// Whether `edit` inserts something that such text may hold already, or makes needless.
pub fn may_hold(edit: &Edit, draft: &Draft) -> bool {
    let place = edit.span;
    if place.start != place.end {
        return false;
    }
    let (tokens, text) = (draft.tokens(place.file), |token: &Token| draft.sources.text(token.span));
    let (before, behind) = tokens.split_at(tokens.partition_point(|it| it.span.start < place.start));
    let is_no_code =
        |token: &&Token| token.is_comment() || matches!(token.kind, g::IGNORED_LINE | g::DIRECTIVE);
    let mut gap = behind.iter().take_while(is_no_code);
    if edit.adds_line() {
        // A closer may stand in a branch that is dropped now, and an annotation must stay below its line.
        return draft.has_conditions(place.file) || gap.any(|it| text(it).starts_with(b"/*$"));
    }
    // `a != b` and `n!` go on in a comment, and `16#FF#` in an ignored line.
    let goes_on = |token: &Token| match token.kind {
        g::LINE_COMMENT => {
            token.span.start == place.start || text(token)[1..].trim_ascii_start().starts_with(b"=")
        }
        kind => kind != g::BLOCK_COMMENT,
    };
    // The line may have ended at the comment sign of another language.
    let mut neighbours = last_line_backwards(before).tuple_windows();
    let is_comment_sign = |(next, token): (&Token, &Token)| {
        text(token) == b"//"
            || token.kind == g::MINUS && next.kind == g::MINUS && token.span.end == next.span.start
    };
    gap.any(goes_on) || neighbours.any(is_comment_sign)
}

/// Whether `edit` ends a statement that may go on in the manner of another language, as `EXIT IF done` does.
pub fn may_cut_short(edit: &Edit, draft: &Draft) -> bool {
    let tokens = draft.tokens(edit.span.file);
    let (before, behind) = tokens.split_at(tokens.partition_point(|it| it.span.start < edit.span.end));
    let Some(next) = behind.iter().find(|it| !it.is_comment()).filter(|_| edit.replacement == ";") else {
        return false;
    };
    let mut line = last_line_backwards(before);
    match next.kind {
        g::IF | g::WHILE | g::WHEN | g::FOR if !next.starts_line => true,
        g::ALL | g::AFTER | g::AT | g::WHEN => line.any(|it| matches!(it.kind, g::ACTIVATE | g::CONTINUE)),
        _ => false,
    }
}

fn last_line_backwards(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.iter().rev().take_while_inclusive(|it| !it.starts_line).take(LONGEST_LINE)
}
