//! Checks the grammar's tokens for the faults of which the generator says nothing.

use smallpearl_grammar::{Kind, generated as g, keyword, keywords, kind_name, kinds, lex, spelling};

/// The tokens that never reach the parser, or only as mistakes.
const NOT_FOR_THE_PARSER: [Kind; 10] = [
    g::BLANKS,
    g::LINE_COMMENT,
    g::BLOCK_COMMENT,
    g::DIRECTIVE,
    g::DIRECTIVE_TEXT,
    g::IGNORED_LINE,
    g::UNCLOSED_LITERAL,
    g::UNCLOSED_COMMENT,
    g::FOREIGN_WORD,
    g::STRAY,
];

fn lexed(text: &str) -> Vec<Kind> {
    let mut kinds = Vec::new();
    lex(text, &mut |kind, range| {
        kinds.push(kind);
        range.end
    });
    kinds
}

fn is_used(kind: Kind) -> bool {
    let atn = g::parser_atn();
    atn.states().flat_map(|state| state.transitions()).any(|it| it.matches(kind, 1, atn.max_token_type()))
}

#[test]
fn each_token_is_used_by_a_rule() {
    for kind in kinds() {
        let effective = spelling(kind).map_or(kind, |text| lexed(text)[0]);
        assert_eq!(is_used(effective), !NOT_FOR_THE_PARSER.contains(&effective), "{}", kind_name(kind));
    }
}

#[test]
fn no_word_or_symbol_is_shadowed() {
    for kind in kinds().filter(|&kind| is_used(kind)) {
        assert!(spelling(kind).is_none_or(|text| lexed(text) == [kind]), "{}", kind_name(kind));
    }
    assert!(keywords().all(|word| keyword(word) != Some(g::ID)));
}

/// The generator invents such a token for a literal that no lexer rule defines.
#[test]
fn each_token_has_a_name() {
    assert_eq!(kinds().last(), Some(g::parser_atn().max_token_type()));
    assert!(kinds().all(|kind| !kind_name(kind).starts_with("T__")));
}

#[test]
fn second_spellings_are_keywords_of_the_first_kind() {
    assert_eq!(keyword("DECLARE"), Some(g::DCL));
    assert_eq!(keyword("LT"), Some(g::LESS));
    assert_eq!(keyword("__cpp"), Some(g::CPP));
    assert_eq!(keyword("FORMAT"), None);
}
