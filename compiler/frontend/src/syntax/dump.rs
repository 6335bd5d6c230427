//! The stages of the syntax step as text, for people to read.

use super::ast::Module;
use super::token::Token;
use crate::source::{SourceMap, Span};
use smallpearl_grammar::kind_name;

/// One line for each token: its position, kind and text.
pub fn dump_tokens(tokens: &[Token], sources: &SourceMap) -> String {
    let mut dump = String::new();
    let mut file = None;
    for token in tokens {
        if file.replace(token.span.file) != Some(token.span.file) {
            dump += &format!("{}:\n", sources.file(token.span.file).path().display());
        }
        let position = sources.position(token.span);
        let place = format!("{}:{}", position.line, position.column);
        dump += &format!("{place:>9}  {:<14} {}\n", kind_name(token.kind), token.text(sources));
    }
    dump
}

/// The tree, one field a line, without ids and empty fields. Spans appear as `line:column`.
pub fn dump_tree(modules: &[Module], sources: &SourceMap) -> String {
    let files: Vec<_> = sources.files().map(|(id, _)| id).collect();
    let mut dump = String::new();
    for module in modules {
        let debug = format!("{module:#?}");
        let mut lines = debug.lines();
        while let Some(line) = lines.next() {
            let text = line.trim().trim_end_matches([',', '(', '{', '[', ' ']);
            let indent = " ".repeat((line.len() - line.trim_start().len()) / 4);
            if text.ends_with("NodeId") {
                lines.nth(1);
            } else if let Some(field) = text.strip_suffix("Span") {
                let fields =
                    lines.by_ref().take(6).map(|it| it.trim_matches(|it: char| !it.is_ascii_digit()));
                if let [file, start, end] = fields.filter_map(|it| it.parse().ok()).collect::<Vec<u32>>()[..]
                {
                    let position = sources.position(Span { file: files[file as usize], start, end });
                    dump += &format!("{indent}{field}{}:{}\n", position.line, position.column);
                }
            } else if !(text.len() == 1 && ")]}".contains(text)
                || text.ends_with(": None")
                || text.ends_with(": []"))
            {
                dump += &format!("{indent}{text}\n");
            }
        }
    }
    dump
}

/// Preprocessed tokens as source text, with the lines and the blanks that they were written with.
pub fn preprocessed_text(tokens: &[Token], sources: &SourceMap) -> Vec<u8> {
    let mut text = Vec::new();
    let mut previous: Option<&Token> = None;
    for token in tokens {
        if token.starts_line {
            text.extend(previous.map(|_| b'\n'));
            text.extend(sources.file(token.span.file).margin(token.span.start));
        } else if previous.is_some_and(|it| {
            it.span.after() != token.span.before() || !it.is_verbatim() || !token.is_verbatim()
        }) {
            text.push(b' ');
        }
        text.extend(token.bytes(sources).iter());
        previous = Some(token);
    }
    text.extend(previous.map(|_| b'\n'));
    text
}
