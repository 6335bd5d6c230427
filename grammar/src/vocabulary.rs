//! The names and spellings of the tokens, as the grammar gives them.

use crate::generated_lexer::METADATA;
use crate::{Kind, lex};
use antlr4_runtime::Vocabulary;
use std::collections::HashMap;
use std::sync::LazyLock;

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| METADATA.vocabulary());

/// Every kind of token, second spellings included.
pub fn kinds() -> impl Iterator<Item = Kind> {
    (1..).take_while(|&kind| VOCABULARY.symbolic_name(kind).is_some())
}

/// The name of the kind in the grammar, such as `LEFT_PAREN`.
pub fn kind_name(kind: Kind) -> &'static str {
    VOCABULARY.symbolic_name(kind).unwrap_or("EOF")
}

/// How a word or a symbol is written. Names and literals have no fixed spelling.
pub fn spelling(kind: Kind) -> Option<&'static str> {
    VOCABULARY.literal_name(kind).map(|quoted| quoted.trim_matches('\''))
}

/// Every reserved word, in all its spellings.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    kinds().filter_map(spelling).filter(|text| text.contains(|it: char| it.is_ascii_alphabetic()))
}

/// The kind that the lexer gives `word`, if that is reserved. `DECLARE` has the kind `DCL`.
pub fn keyword(word: &str) -> Option<Kind> {
    static KINDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
        let words: Vec<_> = keywords().collect();
        let mut kinds = Vec::new();
        lex(&words.join(" "), &mut |kind, range| {
            kinds.push(kind);
            range.end
        });
        words.into_iter().zip(kinds).collect()
    });
    KINDS.get(word).copied()
}
