//! Whether a blank stands between two tokens of one line.

use smallpearl_grammar::{Kind, generated as g};

/// A token's kind and its text.
pub type Word<'a> = (Kind, &'a [u8]);

/// Whether a blank separates `left` from `right`. `earlier` stands before `left`.
pub fn has_blank(earlier: Option<Kind>, left: Word, right: Word, is_in_brackets: bool) -> bool {
    would_merge(left, right)
        || match (left.0, right.0) {
            (g::LEFT_BRACKET, _) => left.1 != b"[",
            (_, g::RIGHT_BRACKET) => right.1 != b"]",
            (_, g::COMMA | g::SEMICOLON | g::RIGHT_PAREN | g::DOT | g::COLON) => false,
            (g::LEFT_PAREN | g::DOT, _) => false,
            (g::COLON, g::PROC) => true,
            // A range, or a CLOCK literal.
            (g::COLON, _) => !is_in_brackets && earlier != Some(g::INTEGER),
            (g::PLUS | g::MINUS, _) => earlier.is_some_and(ends_operand),
            (kind, g::LEFT_PAREN) => !takes_parentheses(kind),
            _ => true,
        }
}

/// Whether the two might be read as other tokens if they touched.
fn would_merge((left, left_text): Word, (right, right_text): Word) -> bool {
    match (left, right) {
        (g::PLUS | g::MINUS, g::PLUS | g::MINUS | g::CONNECTION)
        | (g::FLOAT_LITERAL, g::LEFT_PAREN)
        | (g::INTEGER, g::DOT)
        | (g::COLON, g::EQUALS_SIGN | g::EQUAL) => true,
        (g::DOT, _) => right_text[0].is_ascii_digit(),
        (g::LEFT_PAREN, _) => right_text.starts_with(b"/"),
        (_, g::RIGHT_PAREN) => left_text.ends_with(b"/"),
        _ => false,
    }
}

/// Whether a `+` or `-` after `kind` has two operands.
fn ends_operand(kind: Kind) -> bool {
    use g::*;
    matches!(kind, ID | INTEGER | BINARY | FLOAT_LITERAL | BIT_LITERAL | CHAR_LITERAL | NIL | HRS | MIN | SEC)
        || matches!(kind, RIGHT_PAREN | RIGHT_BRACKET | TASK | PRIO | MAX | LENGTH)
        || matches!(kind, FIXED | FLOAT | BIT | CHAR | CLOCK | DURATION)
}

/// Whether a `(` touches `kind`, as it does the name of a function.
fn takes_parentheses(kind: Kind) -> bool {
    use g::*;
    frontend::syntax::starts_entry(kind)
        || matches!(kind, ID | INTEGER | BINARY | RIGHT_PAREN | MODULE | CPP | FIXED | FLOAT | BIT | CHAR)
        || matches!(kind, INIT | PRESET | CREATED | IDENT | GLOBAL | DIM | CONTROL | IDF)
        || matches!(kind, PROC | ENTRY | RETURNS | RETURN | TASK | PRIO)
        || matches!(kind, ABS | SIGN | ENTIER | ROUND | TOFIXED | TOFLOAT | TOBIT | TOCHAR)
        || matches!(kind, SQRT | SIN | COS | TAN | ATAN | TANH | EXP | LN)
}
