//! `#DEFINE`, `#UNDEF`, their command-line forms, and the replacement of macros.

use super::{Directive, Preprocessor};
use crate::diagnostics::{Code, ErrorStack};
use crate::limits;
use crate::source::{FileId, Origin, SourceMap};
use crate::syntax::options::MacroOption;
use crate::syntax::token::{Spelling, Token};
use crate::syntax::{Refused, refuse};
use smallpearl_grammar::generated as g;
use std::collections::HashMap;

/// The macros that are defined.
#[derive(Default)]
pub struct Macros {
    bodies: HashMap<Vec<u8>, Vec<Token>>,
    tokens_yielded: usize,
}

impl Macros {
    pub fn contains(&self, name: &Token, sources: &SourceMap) -> bool {
        self.bodies.contains_key(&*name.bytes(sources))
    }

    /// Appends `token` to `output`, or what it stands for.
    pub fn expand(
        &mut self,
        token: Token,
        output: &mut Vec<Token>,
        sources: &SourceMap,
        errors: &mut ErrorStack,
    ) -> Result<(), Refused> {
        let lookup =
            |it: &Token| (it.kind == g::ID).then(|| self.bodies.get_key_value(&*it.bytes(sources)))?;
        let Some((name, body)) = lookup(&token) else {
            output.push(token);
            return Ok(());
        };
        let mut open = vec![(name, body.iter())];
        let mut starts_line = token.starts_line;
        while let Some((_, rest)) = open.last_mut() {
            let Some(next) = rest.next() else {
                open.pop();
                continue;
            };
            match lookup(next).filter(|(name, _)| !open.iter().any(|(outer, _)| std::ptr::eq(*outer, *name)))
            {
                Some((name, body)) => open.push((name, body.iter())),
                None => output.push(Token {
                    span: token.span,
                    starts_line: std::mem::take(&mut starts_line),
                    ..*next
                }),
            }
            self.tokens_yielded += 1;
            let excess = if open.len() > limits::MACRO_DEPTH {
                format!("macros are nested more than {} deep", limits::MACRO_DEPTH)
            } else if self.tokens_yielded > limits::MACRO_TOKENS {
                format!("macros yield more than {} tokens", limits::MACRO_TOKENS)
            } else {
                continue;
            };
            return refuse(errors, token.span, excess, "`#DEFINE name = expression` stores just the result");
        }
        Ok(())
    }
}

impl Preprocessor<'_> {
    /// A file with a `#DEFINE` for each `-D` that no later `-U` removes.
    pub(super) fn command_line(&mut self) -> Option<FileId> {
        let mut definitions = Vec::new();
        for option in &self.options.macros {
            match option {
                MacroOption::Define(text) => definitions.push(text.split_once('=').unwrap_or((text, "1"))),
                MacroOption::Undefine(name) => definitions.retain(|(defined, _)| defined != name),
            }
        }
        let line = |(name, value)| format!("#DEFINE {name} {value}").replace(['\r', '\n'], " ") + "\n";
        let text: String = definitions.into_iter().map(line).collect();
        (!text.is_empty() && !self.options.no_preprocessor)
            .then(|| self.sources.add_from(Origin::CommandLine, "<command line>".into(), text.as_bytes()))
    }

    /// Reports a reserved word in the place of the directive's macro.
    pub(super) fn refuses_reserved_word(&mut self, directive: &Directive) -> bool {
        let Some(name) = directive.operands.first() else { return false };
        let word = name.text(self.sources);
        if smallpearl_grammar::keyword(&word).is_none() {
            return false;
        }
        let is_option = self.sources.file(name.span.file).origin() == Origin::CommandLine;
        let text = match directive.name {
            "DEFINE" if is_option => {
                format!("the option `-D` cannot make a macro of the reserved word `{word}`")
            }
            "DEFINE" => format!("`#DEFINE` cannot make a macro of the reserved word `{word}`"),
            other => format!("`#{other}` needs the name of a macro, but `{word}` is a reserved word"),
        };
        self.errors.error(Code::InvalidDirective, directive.span, text).help("choose another name");
        self.lost_text = true;
        true
    }

    pub(super) fn define(&mut self, directive: &Directive) -> Result<(), Refused> {
        if self.refuses_reserved_word(directive) {
            return Ok(());
        }
        let Some((name, rest)) = directive.operands.split_first().filter(|(name, _)| name.kind == g::ID)
        else {
            self.malformed(directive, "`#DEFINE name = expression` or `#DEFINE name text`");
            return Ok(());
        };
        let body = match rest {
            [sign, expression @ ..] if sign.kind == g::EQUALS_SIGN => {
                match self.evaluate(directive, expression, false)? {
                    Some(value) => {
                        let spelling = Spelling::Number(value.unsigned_abs());
                        let digits = Token { spelling, ..Token::supplied(g::INTEGER, name.span) };
                        let minus = (value < 0).then_some(Token::supplied(g::MINUS, name.span));
                        minus.into_iter().chain([digits]).collect()
                    }
                    None => vec![Token::hole(g::BROKEN, name.span)],
                }
            }
            _ => rest.to_vec(),
        };
        self.macros.bodies.insert(name.bytes(self.sources).into_owned(), body);
        Ok(())
    }

    pub(super) fn undefine(&mut self, directive: &Directive) {
        if let Some(name) = self.sole_name(directive)
            && self.macros.bodies.remove(&*name.bytes(self.sources)).is_none()
        {
            let text = format!("`#UNDEF` has no effect, since `{}` is no macro", name.text(self.sources));
            self.errors.warning(Code::UnknownMacro, directive.span, text);
        }
    }
}
