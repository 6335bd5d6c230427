//! The kinds of phrases, and the placeholders that stand for broken ones.

use crate::source::Span;
use crate::syntax::token::{Spelling, Token};
use smallpearl_grammar::{Kind, generated as g};

/// What a phrase of the grammar's rule `outline` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrase {
    /// `MODULE ...;`, `SYSTEM;`, `PROBLEM;` or `MODEND;`
    Frame,
    Declaration,
    Cpp,
    Label,
    Statement,
    Routine,
    Loop,
    Begin,
    End,
    If,
    Else,
    /// Up to and including the first `ALT`.
    Case,
    Alt,
    Out,
    Fin,
}

impl Phrase {
    /// Also makes the best of tokens that the grammar does not accept.
    pub fn of(tokens: &[Token]) -> Phrase {
        let kind = |at: usize| tokens.get(at).map_or(g::EOF, |token| token.kind);
        let last = kind(tokens.len().saturating_sub(1));
        match (kind(0), kind(1), kind(2)) {
            (g::MODULE | g::SYSTEM | g::PROBLEM | g::MODEND, ..) => Phrase::Frame,
            (g::DCL | g::SPC | g::TYPE | g::LENGTH, ..) | (_, g::COLON, g::FORMAT) => Phrase::Declaration,
            (g::ID, g::COLON, g::EOF) => Phrase::Label,
            (g::PROC | g::TASK, ..)
            | (g::ID, g::PROC | g::TASK, _)
            | (_, g::COLON, g::PROC | g::ENTRY | g::TASK) => Phrase::Routine,
            (g::CPP, ..) => Phrase::Cpp,
            (g::IF, ..) => Phrase::If,
            (g::ELSE, ..) => Phrase::Else,
            (g::CASE, ..) => Phrase::Case,
            (g::ALT, ..) => Phrase::Alt,
            (g::OUT, ..) => Phrase::Out,
            (g::FIN, ..) => Phrase::Fin,
            (g::END, ..) => Phrase::End,
            (g::FOR | g::WHILE, ..) => Phrase::Loop,
            _ if last == g::REPEAT => Phrase::Loop,
            _ if last == g::THEN => Phrase::If,
            _ if last == g::BEGIN => Phrase::Begin,
            _ => Phrase::Statement,
        }
    }

    /// The phrase that must close this one, if it opens a block.
    pub fn closer(self) -> Option<Phrase> {
        match self {
            Phrase::Routine | Phrase::Loop | Phrase::Begin => Some(Phrase::End),
            Phrase::If | Phrase::Case => Some(Phrase::Fin),
            _ => None,
        }
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Phrase::End | Phrase::Fin)
    }

    /// Whether this phrase ends one branch and starts the next.
    pub fn is_divider(self) -> bool {
        matches!(self, Phrase::Else | Phrase::Alt | Phrase::Out)
    }

    /// Valid tokens that stand for a phrase of this kind which was `written` with a mistake, around `place`.
    /// They keep the names that it may have introduced.
    pub fn placeholder(self, written: &[Token], place: Span) -> Vec<Token> {
        let (first, last) =
            written.first().zip(written.last()).map_or((place, place), |(a, b)| (a.span, b.span));
        let words = |kinds: &[Kind]| kinds.iter().map(|&kind| Token::hole(kind, first)).collect::<Vec<_>>();
        let mut names: Vec<_> = written.iter().filter(|token| token.kind == g::ID).copied().collect();
        let semicolon = vec![Token::hole(g::SEMICOLON, last)];
        // No identifier is a number, so the stand-in for a lost name clashes with none.
        let nameless = Token { spelling: Spelling::Number(first.start.into()), ..Token::hole(g::ID, first) };
        let mut tokens = match self {
            Phrase::Frame => [words(&[g::MODULE, g::BROKEN]), semicolon].concat(),
            Phrase::Declaration => [words(&[g::DCL, g::BROKEN]), names, semicolon].concat(),
            Phrase::Cpp | Phrase::Label | Phrase::Statement => [words(&[g::BROKEN]), semicolon].concat(),
            Phrase::Routine => {
                let name = if names.is_empty() { nameless } else { names.remove(0) };
                [vec![name], words(&[g::COLON, g::PROC, g::BROKEN]), names, semicolon].concat()
            }
            Phrase::Loop => {
                let variable = match written {
                    [word, next, ..]
                        if word.kind == g::FOR && !matches!(next.kind, g::ID | g::LEFT_PAREN) =>
                    {
                        vec![nameless]
                    }
                    [word, ..] if matches!(word.kind, g::FOR | g::ID) => names.into_iter().take(1).collect(),
                    _ => Vec::new(),
                };
                let variable =
                    if variable.is_empty() { variable } else { [words(&[g::FOR]), variable].concat() };
                [variable, words(&[g::TO, g::BROKEN, g::REPEAT])].concat()
            }
            Phrase::Begin => words(&[g::BEGIN]),
            Phrase::End => [words(&[g::END]), semicolon].concat(),
            Phrase::If => words(&[g::IF, g::BROKEN, g::THEN]),
            Phrase::Else => words(&[g::ELSE]),
            Phrase::Case => words(&[g::CASE, g::BROKEN, g::ALT, g::LEFT_PAREN, g::BROKEN, g::RIGHT_PAREN]),
            Phrase::Alt => words(&[g::ALT, g::LEFT_PAREN, g::BROKEN, g::RIGHT_PAREN]),
            Phrase::Out => words(&[g::OUT]),
            Phrase::Fin => [words(&[g::FIN]), semicolon].concat(),
        };
        tokens.iter_mut().for_each(|token| token.starts_line = false);
        tokens[0].starts_line = written.first().is_some_and(|token| token.starts_line);
        tokens
    }
}

/// Whether `kind` opens, divides or closes a block or a part of the module.
pub fn is_structural(kind: Kind) -> bool {
    use g::*;
    matches!(
        kind,
        IF | THEN | ELSE | FIN | CASE | ALT | OUT | REPEAT | BEGIN | END | PROBLEM | MODULE | MODEND
    )
}

/// Whether a phrase that was `written` with a mistake is plainly one declaration, simple statement or head, and so hides
/// no head or end of a block. `removed` are the tokens that a guess has taken from it.
pub fn is_plain_wreck(written: &[Token], removed: &[Token]) -> bool {
    use g::*;
    let [first, inner @ .., last] = written else { return false };
    let end = match first.kind {
        IF => THEN,
        FOR | WHILE => REPEAT,
        ID if inner.first().is_some_and(|it| it.kind == ASSIGN && it.is_verbatim()) => SEMICOLON,
        DCL | SPC | TYPE | CALL | RETURN | OPEN | CLOSE | PUT | GET | WRITE | READ | SEND | TAKE
        | CONVERT => SEMICOLON,
        ACTIVATE | AFTER | AT | ALL | WHEN | REQUEST | RELEASE => SEMICOLON,
        _ => return false,
    };
    let may_hide = |token: &Token| {
        token.starts_line
            || is_structural(token.kind) && token.kind != OUT
            || matches!(token.kind, SEMICOLON | FOR | WHILE | TASK | PROC | STRAY | UNCLOSED_LITERAL)
    };
    first.is_verbatim()
        && last.kind == end
        && last.is_verbatim()
        && !inner.iter().chain(removed).any(may_hide)
}

/// Whether `kind` starts a type or an attribute, and so betrays a declaration.
pub fn is_declarative(kind: Kind) -> bool {
    use g::*;
    matches!(
        kind,
        FIXED | FLOAT | BIT | CHAR | CLOCK | DURATION | STRUCT | REF | SEMA | BOLT | DATION | INV | INIT
    )
}
