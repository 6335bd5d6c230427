//! Mistakes that mislead the lexer: foreign comments and quotes, `!` as an operator, and stray characters.

use super::error;
use super::habits::supplied;
use super::reader::Reader;
use super::repair::Repair;
use crate::diagnostics::{Code, Diagnostic};
use crate::source::{Span, characters, sized_characters};
use crate::syntax::scanner::scan;
use crate::syntax::token::Token;
use smallpearl_grammar::generated as g;

const TYPOGRAPHIC_QUOTES: [char; 12] = ['‘', '’', '‚', '‛', '“', '”', '„', '«', '»', '´', '`', '′'];

/// How many tokens are searched for the end of a foreign comment.
const MAX_COMMENT: usize = 2000;

impl Reader<'_, '_> {
    pub fn quoting(&mut self) -> Vec<Repair> {
        let here = self.here();
        let mut repairs = vec![self.exclamation_mark(), self.wrong_quotes(), self.typographic_quotes()];
        // `x := 1 // note` is refused only after the `//`, which is an operator.
        for at in (here.saturating_sub(3)..=here).rev() {
            repairs.push(self.foreign_comment(at));
            if self.token(at).starts_line {
                break;
            }
        }
        repairs.into_iter().flatten().collect()
    }

    /// The rest of the line that holds the end of `span`.
    fn rest_of_line(&self, span: Span) -> Span {
        let file = self.recovery.sources.file(span.file);
        Span { end: (file.line_range(file.line(span.end)).end as u32).max(span.end), ..span.after() }
    }

    /// The tokens behind `span` on its line, read afresh.
    fn tokens_behind(&self, span: Span) -> Vec<Token> {
        let tokens = scan(self.recovery.sources, self.rest_of_line(span)).tokens.into_iter();
        let is_kept = |it: &Token| !it.is_comment() && it.kind != g::UNCLOSED_COMMENT;
        tokens.filter(is_kept).map(|token| Token { starts_line: false, ..token }).collect()
    }

    /// `a != b` and `!done`, where `!` has made a comment of the rest of the line.
    fn exclamation_mark(&mut self) -> Option<Repair> {
        let here = self.here();
        let mut places = (here.saturating_sub(2).max(1)..=here).rev();
        let (at, mark, text) = places.find_map(|at| {
            let rest = self.rest_of_line(self.before(at).span);
            let text = self.recovery.sources.text(rest).trim_ascii_start();
            let is_gap =
                self.before(at).is_verbatim() && (self.token(at).starts_line || self.kind(at) == g::EOF);
            (is_gap && text.starts_with(b"!"))
                .then(|| (at, Span { start: rest.end - text.len() as u32, ..rest }, text))
        })?;
        let (length, pearl) = match text.get(1)? {
            b'=' => (2, "/="),
            next if next.is_ascii_alphabetic() || *next == b'(' => (1, "NOT"),
            _ => return None,
        };
        let span = Span { end: mark.start + length, ..mark };
        let written = if length == 2 { "`!=` is no operator of PEARL" } else { "`!` does not negate" };
        let mut message = error(Code::ForeignSyntax, span, format!("{written}: `!` starts a comment"));
        message.fix(format!("write `{pearl}`"), span, self.set_apart(pearl, span));
        let rest = self.tokens_behind(span);
        let is_code =
            length == 2 || rest.iter().any(|it| matches!(it.kind, g::THEN | g::REPEAT | g::SEMICOLON));
        is_code.then(|| Repair::doubtful(at..at, [supplied(pearl, span), rest].concat(), message))
    }

    /// `// ...`, `-- ...` and `(* ... *)`.
    pub fn foreign_comment(&mut self, at: usize) -> Option<Repair> {
        let (first, second) = (self.token(at), self.token(at + 1));
        let is_pair = first.span.after() == second.span.before();
        let is_between_phrases =
            self.allows(at, g::MODEND) || self.allows(at, g::MODULE) || self.allows(at, g::EOF);
        let opener = match (first.kind, second.kind) {
            (g::QUOTIENT, _) if is_between_phrases || self.is_prose(at + 1) => first.span,
            (g::CONNECTION, _) if is_between_phrases => first.span,
            (g::MINUS, g::MINUS) if is_pair && is_between_phrases => first.span.to(second.span),
            (g::LEFT_PAREN, g::STAR | g::POWER) if is_pair && is_between_phrases => {
                let is_end = |&it: &usize| {
                    self.kind(it) == g::RIGHT_PAREN && matches!(self.kind(it - 1), g::STAR | g::POWER)
                };
                let end =
                    (at + 2..at + MAX_COMMENT).find(is_end).map_or_else(|| self.line_end(at), |it| it + 1);
                let mut message =
                    error(Code::ForeignSyntax, first.span.to(second.span), "`(*` starts no comment in PEARL");
                message.help("write `/* ... */`, or `!` for a comment to the end of the line");
                return Some(Repair::trusted(at..end, Vec::new(), message));
            }
            _ => return None,
        };
        let text = match first.kind {
            g::QUOTIENT => "`//` divides whole numbers, and starts no comment",
            _ => "`--` starts no comment in PEARL",
        };
        let mut message = error(Code::ForeignSyntax, opener, text);
        message.fix("a comment to the end of the line starts with `!`", opener, "!");
        Some(Repair::trusted(at..self.line_end(at), Vec::new(), message))
    }

    /// Whether the line goes on from `at` with two words and no `;`.
    fn is_prose(&self, at: usize) -> bool {
        let end = self.line_end(at - 1);
        let is_word = |at| matches!(self.kind(at), g::ID | g::FOREIGN_WORD);
        end >= at + 2 && is_word(at) && is_word(at + 1) && self.kind(end - 1) != g::SEMICOLON
    }

    /// `"text"` for `'text'`, and the reverse in `__cpp__`.
    fn wrong_quotes(&mut self) -> Option<Repair> {
        let here = self.here();
        let token = self.token(here);
        let text = self.text(here);
        let (kind, complaint) = match token.kind {
            g::CPP_STRING => (g::CHAR_LITERAL, "text stands in apostrophes, not in double quotes"),
            g::CHAR_LITERAL => (g::CPP_STRING, "the C++ text of `__cpp__` stands in double quotes"),
            _ => return None,
        };
        let inner = &text[1..text.len() - 1];
        let mut message = error(Code::ForeignSyntax, token.span, complaint);
        let is_plain = !inner.is_empty() && !inner.contains(['\'', '\\', '\u{fffd}']);
        let requoted = match kind {
            g::CHAR_LITERAL => format!("'{inner}'"),
            _ => format!("\"{}\"", inner.replace('"', "\\\"")),
        };
        match kind {
            _ if is_plain => message.fix(format!("write `{requoted}`"), token.span, requoted),
            g::CHAR_LITERAL => {
                message.help("write `'text'`; an apostrophe inside is doubled, and `SKIP` ends a line")
            }
            _ => message.help("write `\"text\"`, with `\\\"` for a double quote inside"),
        };
        Some(Repair {
            is_trusted: is_plain && kind == g::CHAR_LITERAL,
            ..Repair::trusted(here..here + 1, vec![Token { kind, ..token }], message)
        })
    }

    /// Text in the quotes of a word processor.
    fn typographic_quotes(&mut self) -> Option<Repair> {
        let here = self.here();
        let opener = self.token(here).span;
        if self.kind(here) != g::STRAY || !self.text(here).starts_with(TYPOGRAPHIC_QUOTES) {
            return None;
        }
        let rest = self.recovery.sources.text(self.rest_of_line(opener)).utf8_chunks().next()?.valid();
        let (length, closer) =
            rest.char_indices().find(|(_, it)| TYPOGRAPHIC_QUOTES.contains(it) || *it == '\'')?;
        let mut span = Span { end: opener.end + (length + closer.len_utf8()) as u32, ..opener };
        let mut message = error(
            Code::StrayCharacter,
            opener,
            format!("`{}` is a typographic quote, not an apostrophe", self.text(here)),
        );
        message.fix(
            format!("write `'{}'`, with plain apostrophes", &rest[..length]),
            span,
            format!("'{}'", &rest[..length]),
        );
        let mut behind = self.tokens_behind(span);
        if behind.first().is_some_and(|it| {
            it.span.start == span.end && matches!(it.kind, g::B | g::B1 | g::B2 | g::B3 | g::B4)
        }) {
            span = span.to(behind.remove(0).span);
        }
        let literal = vec![Token::hole(g::CHAR_LITERAL, span)];
        // The rest of the line is read afresh only if the text has misled the lexer.
        let mut line =
            (here..).take_while(|&at| at == here || !self.token(at).starts_line && self.kind(at) != g::EOF);
        Some(
            match line
                .find(|&at| self.token(at).span.end >= span.end)
                .filter(|&at| self.token(at).span.end == span.end)
            {
                Some(last) => Repair::doubtful(here..last + 1, literal, message),
                None => Repair::doubtful(here..self.line_end(here), [literal, behind].concat(), message),
            },
        )
    }

    /// The message for the refused token, if that is no token of the language at all.
    pub fn lexical_error(&mut self) -> Option<Diagnostic> {
        let here = self.here();
        let token = self.token(here);
        let bytes = token.bytes(self.recovery.sources);
        let (mut message, help) = match token.kind {
            g::UNCLOSED_LITERAL
                if bytes.windows(2).skip(1).any(|pair| pair == b"'\\") && bytes[0] == b'\'' =>
            {
                (
                    error(Code::UnclosedLiteral, token.span, "this literal has a malformed control sequence"),
                    "pairs of hex digits stand between `'\\` and `\\'`, as in `'line'\\0D 0A\\''`",
                )
            }
            g::UNCLOSED_LITERAL if bytes[0] == b'"' && self.allows(here, g::CPP_STRING) => (
                error(Code::UnclosedLiteral, token.span, "this C++ text is not closed on its line"),
                "end it with `\"`",
            ),
            g::UNCLOSED_LITERAL => (
                error(Code::UnclosedLiteral, token.span, "this text is not closed on its line"),
                "text starts and ends with an apostrophe, and an apostrophe inside it is doubled: `'it''s'`",
            ),
            g::FOREIGN_WORD => {
                let offset = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
                let (letter, length) = sized_characters(&bytes[offset..]).next()?;
                let start = token.span.start + offset as u32;
                let span = if token.is_verbatim() {
                    Span { start, end: start + length as u32, ..token.span }
                } else {
                    token.span
                };
                let text = if letter == '_' {
                    "a name cannot start with `_`".into()
                } else {
                    format!("a name cannot hold the letter `{letter}`")
                };
                let help = "a name is a letter from `A` to `z`, then such letters, digits and `_`; write `ae` for an umlaut `ä`";
                (error(Code::StrayCharacter, span, text), help)
            }
            g::STRAY => {
                let character = characters(&bytes).next()?;
                let is_visible =
                    character.is_ascii() && !character.is_control() || character.escape_debug().len() == 1;
                let name = if is_visible {
                    format!("`{character}`")
                } else {
                    format!("the invisible character U+{:04X}", u32::from(character))
                };
                let help = match character {
                    _ if TYPOGRAPHIC_QUOTES.contains(&character) => {
                        "it is a typographic quote; text stands in plain apostrophes"
                    }
                    '?' => "PEARL has no conditional expression; use `IF`",
                    '\\' => "a statement may run over several lines without any mark",
                    _ => "remove it; it may stand only in comments and in text",
                };
                (error(Code::StrayCharacter, token.span, format!("{name} has no meaning in PEARL")), help)
            }
            _ => return None,
        };
        message.help(help);
        Some(message)
    }
}
