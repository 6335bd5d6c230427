//! Divides the tokens of a file into modules (2.1), and finds the contextual keyword `FORMAT` (1.2).

use super::token::{Token, starts_entry};
use crate::diagnostics::{Code, ErrorStack};
use crate::source::SourceMap;
use smallpearl_grammar::generated as g;

/// The tokens of each module, none of them empty. Text after the last module is reported and left out.
pub fn split<'a>(tokens: &'a [Token], errors: &mut ErrorStack) -> Vec<&'a [Token]> {
    let mut modules = Vec::new();
    let mut rest = tokens;
    while !rest.is_empty() {
        let (module, after) = rest.split_at(length(rest));
        modules.push(module);
        rest = after;
        if let Some(first) = rest.first().filter(|first| first.kind != g::MODULE) {
            errors
                .warning(Code::TrailingText, first.span, "the text after `MODEND;` is ignored")
                .help("move it before `MODEND;`, or make it a comment");
            break;
        }
    }
    modules
}

/// A module ends with `MODEND;` or, if that is missing, where the next begins.
fn length(tokens: &[Token]) -> usize {
    let (mut has_header, mut has_body) = (false, false);
    for (at, pair) in tokens.windows(2).enumerate() {
        // Before the header, such a word may be a part of a title.
        has_header |= pair[0].kind == g::MODULE;
        has_body |= matches!(pair[0].kind, g::SYSTEM | g::PROBLEM | g::MODEND) && has_header;
        match (pair[0].kind, pair[1].kind) {
            (g::MODEND, g::SEMICOLON) => return at + 2,
            (g::SEMICOLON | g::MODEND, g::MODULE) if has_body => return at + 1,
            _ => {}
        }
    }
    tokens.len()
}

/// Gives the `FORMAT` of each `name: FORMAT(` its own kind, unless that is a labelled use of a name `FORMAT`.
pub fn mark_formats(tokens: &mut [Token], sources: &SourceMap) {
    let is_format = |token: &Token| token.kind == g::ID && *token.bytes(sources) == *b"FORMAT";
    let kind = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map(|token| token.kind);
    let (mut heads, names): (Vec<_>, Vec<_>) =
        (0..tokens.len()).filter(|&at| is_format(&tokens[at])).partition(|&at| {
            kind(at.checked_sub(2)) == Some(g::ID)
                && kind(at.checked_sub(1)) == Some(g::COLON)
                && kind(Some(at + 1)) == Some(g::LEFT_PAREN)
        });
    if !names.is_empty() {
        // Formats and positions are reserved words, which no list of indices or arguments can hold.
        heads.retain(|&at| {
            let mut list = tokens[at + 1..].iter().take_while(|it| it.kind != g::SEMICOLON && !is_format(it));
            list.any(|token| starts_entry(token.kind))
        });
    }
    heads.into_iter().for_each(|at| tokens[at].kind = g::FORMAT);
}
