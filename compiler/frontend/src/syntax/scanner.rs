//! Cuts a file into tokens: the generated lexer, and the few corrections that the grammar marks with `(*)`.

use super::token::{Spelling, Token};
use crate::source::{SourceMap, Span, is_line_end, sized_characters};
use smallpearl_grammar::{Kind, generated as g, lex};
use std::collections::HashSet;
use std::ops::Range;

/// In the ASCII copy: a byte of a letter outside ASCII.
const FOREIGN_LETTER: u8 = 0x01;
/// In the ASCII copy: the first and the later bytes of any other character outside ASCII.
const FOREIGN_SIGN: u8 = 0x02;
const FOREIGN_SIGN_REST: u8 = 0x03;

/// The tokens of a text before preprocessing, comments and directives included. Only blanks lie between them.
pub struct Scanned {
    pub tokens: Vec<Token>,
    /// The `/*` of each comment that closes only if nesting is ignored.
    pub unbalanced_comments: Vec<Span>,
}

/// Scans the text of `span`. Mistakes become tokens of their own kinds, which later steps report.
pub fn scan(sources: &SourceMap, span: Span) -> Scanned {
    let text = ascii_copy(sources.text(span));
    let mut scanner = Scanner {
        text: text.as_bytes(),
        whole: span,
        scanned: Scanned { tokens: Vec::new(), unbalanced_comments: Vec::new() },
        previous_end: 0,
        at_line_start: true,
        never_closed: HashSet::new(),
    };
    lex(&text, &mut |kind, range| scanner.receive(kind, range));
    scanner.scanned
}

/// A copy of equal length that the lexer can read. A byte that is not UTF-8 counts as Latin-1.
fn ascii_copy(bytes: &[u8]) -> String {
    let mut copy = String::with_capacity(bytes.len());
    for (character, length) in sized_characters(bytes) {
        let (first, rest) = match character {
            '\u{1}'..='\u{3}' => (FOREIGN_SIGN, 0),
            _ if character.is_ascii() => (character as u8, 0),
            '\u{a0}' => (b' ', b' '),
            _ if character.is_alphabetic() => (FOREIGN_LETTER, FOREIGN_LETTER),
            _ => (FOREIGN_SIGN, FOREIGN_SIGN_REST),
        };
        copy.push(first.into());
        copy.extend(std::iter::repeat_n(char::from(rest), length - 1));
    }
    copy
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0c)
}

struct Scanner<'a> {
    text: &'a [u8],
    whole: Span,
    scanned: Scanned,
    previous_end: usize,
    at_line_start: bool,
    /// The offsets of `/*` that are known to stay open when nesting is counted.
    never_closed: HashSet<usize>,
}

impl Scanner<'_> {
    /// Stores a token and returns where the next may start.
    fn receive(&mut self, kind: Kind, Range { start, end }: Range<usize>) -> usize {
        let next = self.text.get(end).copied().unwrap_or(b' ');
        let (kind, end) = match kind {
            g::LEFT_BRACKET if next == b'*' && self.text[start] == b'(' => (g::LEFT_PAREN, end - 1),
            g::BINARY if next.is_ascii_alphanumeric() || next == b'_' => (g::INTEGER, end - 1),
            g::BIT_LITERAL if next == b'Y' && self.text[end - 1] == b'B' => (g::CHAR_LITERAL, end - 1),
            g::CHAR_LITERAL if next == b'\\' => (g::UNCLOSED_LITERAL, self.line_end(end)),
            g::BLOCK_COMMENT | g::UNCLOSED_COMMENT => self.comment(start),
            g::DIRECTIVE if self.is_first_on_line(start) => return self.directive(start..end),
            g::DIRECTIVE | g::IGNORED_LINE => (g::IGNORED_LINE, self.line_end(end)),
            g::STRAY => (kind, self.find(end, |&byte| byte != FOREIGN_SIGN_REST)),
            _ => (kind, end),
        };
        self.push(kind, start..end)
    }

    fn push(&mut self, kind: Kind, range: Range<usize>) -> usize {
        let span = self.span(range.clone());
        let starts_line =
            self.at_line_start || self.text[self.previous_end..range.start].iter().any(is_line_end);
        let token = Token { kind, span, spelling: Spelling::Source(span), starts_line, marks_hole: false };
        self.at_line_start =
            token.is_comment() && (starts_line || self.text[range.clone()].iter().any(is_line_end));
        self.scanned.tokens.push(token);
        self.previous_end = range.end;
        range.end
    }

    fn span(&self, range: Range<usize>) -> Span {
        let base = self.whole.start;
        Span { file: self.whole.file, start: base + range.start as u32, end: base + range.end as u32 }
    }

    /// The offset of the first byte from `start` on that is `wanted`, or the end of the text.
    fn find(&self, start: usize, wanted: impl FnMut(&u8) -> bool) -> usize {
        self.text[start..].iter().position(wanted).map_or(self.text.len(), |distance| start + distance)
    }

    fn line_end(&self, start: usize) -> usize {
        self.find(start, is_line_end)
    }

    fn is_first_on_line(&self, start: usize) -> bool {
        self.text[..start].iter().rfind(|byte| !is_blank(byte)).is_none_or(is_line_end)
    }

    /// The kind and the end of the comment that opens at `start` (1.1).
    fn comment(&mut self, start: usize) -> (Kind, usize) {
        if let Some(end) = self.nested_comment_end(start) {
            return (g::BLOCK_COMMENT, end);
        }
        match self.text[start + 2..].windows(2).position(|pair| pair == b"*/") {
            Some(distance) => {
                self.scanned.unbalanced_comments.push(self.span(start..start + 2));
                (g::BLOCK_COMMENT, start + distance + 4)
            }
            None => (g::UNCLOSED_COMMENT, self.text.len()),
        }
    }

    fn nested_comment_end(&mut self, start: usize) -> Option<usize> {
        let mut open = Vec::new();
        let mut at = start;
        while let Some(pair) = self.text.get(at..at + 2) {
            match pair {
                b"/*" if self.never_closed.contains(&at) => break,
                b"/*" => open.push(at),
                b"*/" if open.len() == 1 => return Some(at + 2),
                b"*/" => drop(open.pop()),
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 2;
        }
        self.never_closed.extend(open);
        None
    }

    /// Stores a directive's name and, if a path or free text follows, that too.
    fn directive(&mut self, name: Range<usize>) -> usize {
        let is_path = match &self.text[name.clone()] {
            b"#INCLUDE" => true,
            b"#ERROR" | b"#WARN" | b"#INFO" => false,
            _ => return self.push(g::DIRECTIVE, name),
        };
        let mut start = self.push(g::DIRECTIVE, name);
        loop {
            start = self.find(start, |byte| !is_blank(byte));
            if !self.text[start..].starts_with(b"/*") {
                break;
            }
            let (kind, end) = self.comment(start);
            start = self.push(kind, start..end);
        }
        let line = &self.text[start..self.line_end(start)];
        match directive_text_length(line, is_path) {
            length if length == 0 || self.at_line_start => start,
            length => self.push(g::DIRECTIVE_TEXT, start..start + length),
        }
    }
}

/// How much of `line` is the path or the text of a directive.
fn directive_text_length(line: &[u8], is_path: bool) -> usize {
    let mut at = 0;
    while let Some(byte) = line.get(at) {
        match byte {
            b';' | b'!' => break,
            b'\'' => at += line[at + 1..].iter().position(|&it| it == b'\'').map_or(0, |inside| inside + 1),
            _ if is_path && is_blank(byte) => break,
            b'/' if !is_path && line.get(at + 1) == Some(&b'*') => break,
            _ => {}
        }
        at += 1;
        if is_path && line[0] == b'\'' && at > 1 {
            break;
        }
    }
    line[..at].trim_ascii_end().len()
}
