//! Tokens, and the classes of tokens that several steps ask for.

use crate::source::{SourceMap, Span};
use smallpearl_grammar::{Kind, generated as g, spelling};
use std::borrow::Cow;

/// A word, symbol, literal or comment.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Where the token is reported. For a token from a macro that is the macro's use.
    pub span: Span,
    pub spelling: Spelling,
    /// Whether only blanks and comments stand before it on its line.
    pub starts_line: bool,
    /// Whether a mistake cost text at this token, or made the nesting a guess.
    pub marks_hole: bool,
}

/// Where the text of a [`Token`] is found.
#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    Source(Span),
    /// A number that the compiler worked out.
    Number(u64),
    /// The compiler supplied the token, so it is spelt as in the grammar.
    Supplied,
}

impl Token {
    /// A token that is not in the source.
    pub(super) fn supplied(kind: Kind, span: Span) -> Token {
        Token { kind, span, spelling: Spelling::Supplied, starts_line: false, marks_hole: false }
    }

    /// A supplied token that stands for lost text or for a guess.
    pub(super) fn hole(kind: Kind, span: Span) -> Token {
        Token { marks_hole: true, ..Token::supplied(kind, span) }
    }

    pub fn bytes<'a>(&self, sources: &'a SourceMap) -> Cow<'a, [u8]> {
        match self.spelling {
            Spelling::Source(span) => sources.text(span).into(),
            Spelling::Number(number) => number.to_string().into_bytes().into(),
            Spelling::Supplied => spelling(self.kind).unwrap_or_default().as_bytes().into(),
        }
    }

    pub fn text<'a>(&self, sources: &'a SourceMap) -> Cow<'a, str> {
        match self.bytes(sources) {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// Whether the token is written where it is reported: neither a macro nor the compiler supplied it.
    pub fn is_verbatim(&self) -> bool {
        matches!(self.spelling, Spelling::Source(span) if span == self.span)
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, g::LINE_COMMENT | g::BLOCK_COMMENT)
    }
}

/// Whether `kind` is a format or a position (8.2).
pub fn starts_entry(kind: Kind) -> bool {
    use g::*;
    matches!(kind, F | E | E3 | A | B | B1 | B2 | B3 | B4 | T | D | LIST | R | S)
        || matches!(kind, RST | EOF_WORD | X | SKIP_WORD | PAGE | COL | LINE | POS | ADV | SOP)
}
