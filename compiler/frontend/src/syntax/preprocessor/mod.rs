//! The preprocessor (1.6): from the tokens of a file to the tokens that the parser reads.

mod arithmetic;
mod groups;
mod include;
mod macros;

use super::options::ParseOptions;
use super::scanner::scan;
use super::token::Token;
use super::{Refused, refuse};
use crate::diagnostics::{Code, Edit, ErrorStack, Severity, is_one_slip, nearest};
use crate::limits;
use crate::source::{FileId, SourceMap, Span};
use groups::Groups;
use macros::Macros;
use smallpearl_grammar::generated as g;

const DIRECTIVES: [&str; 12] =
    ["INCLUDE", "DEFINE", "UNDEF", "IF", "IFDEF", "IFUDEF", "ELSE", "FIN", "ENDIF", "ERROR", "WARN", "INFO"];

/// The tokens of `file` with includes and macros resolved, and without comments and directives.
pub fn preprocess(
    sources: &mut SourceMap,
    file: FileId,
    options: &ParseOptions,
    errors: &mut ErrorStack,
) -> Result<Vec<Token>, Refused> {
    let mut preprocessor = Preprocessor {
        sources,
        options,
        errors,
        macros: Macros::default(),
        output: Vec::new(),
        bytes_read: 0,
        inclusions: 0,
        lost_text: false,
    };
    if let Some(command_line) = preprocessor.command_line() {
        preprocessor.file(command_line)?;
    }
    preprocessor.file(file)?;
    if preprocessor.output.is_empty() && preprocessor.lost_text {
        Err(Refused)
    } else {
        Ok(preprocessor.output)
    }
}

struct Preprocessor<'a> {
    sources: &'a mut SourceMap,
    options: &'a ParseOptions,
    errors: &'a mut ErrorStack,
    macros: Macros,
    output: Vec<Token>,
    bytes_read: usize,
    inclusions: usize,
    /// Whether a mistake has cost text since the last token of the output.
    lost_text: bool,
}

/// One directive.
struct Directive<'a> {
    /// Without the `#`.
    name: &'a str,
    /// Of the `#` and the name.
    span: Span,
    operands: &'a [Token],
}

impl Preprocessor<'_> {
    fn file(&mut self, file: FileId) -> Result<(), Refused> {
        let length = self.sources.file(file).bytes().len();
        self.bytes_read += length;
        if self.bytes_read > limits::SOURCE_BYTES {
            let place = self.sources.include_chain(file).next().unwrap_or(Span { file, start: 0, end: 0 });
            let text = format!("the source is larger than {} MiB", limits::SOURCE_BYTES >> 20);
            return refuse(self.errors, place, text, "split it into several modules");
        }
        let mut scanned = scan(self.sources, Span { file, start: 0, end: length as u32 });
        scanned.tokens.retain(|token| !token.is_comment());
        self.output.reserve(scanned.tokens.len());
        let mut unbalanced = scanned.unbalanced_comments.into_iter().peekable();
        let mut groups = Groups::default();
        let mut rest = &scanned.tokens[..];
        while let [token, after @ ..] = rest {
            rest = after;
            while let Some(comment) = unbalanced.next_if(|comment| comment.start < token.span.start) {
                self.unbalanced_comment(comment, &groups);
            }
            if token.kind == g::DIRECTIVE {
                let ends =
                    |it: &Token| it.starts_line || matches!(it.kind, g::SEMICOLON | g::UNCLOSED_COMMENT);
                let (operands, after) = rest.split_at(rest.iter().position(ends).unwrap_or(rest.len()));
                let has_semicolon =
                    after.first().is_some_and(|it| it.kind == g::SEMICOLON && !it.starts_line);
                rest = &after[usize::from(has_semicolon)..];
                let name = token.text(self.sources).into_owned();
                self.directive(&Directive { name: &name[1..], span: token.span, operands }, &mut groups)?;
            } else if groups.keeps() || token.kind == g::UNCLOSED_COMMENT {
                self.token(*token)?;
            }
        }
        unbalanced.for_each(|comment| self.unbalanced_comment(comment, &groups));
        if scanned.tokens.last().is_none_or(|last| last.kind != g::UNCLOSED_COMMENT) {
            groups.finish(self.errors);
        }
        Ok(())
    }

    fn unbalanced_comment(&mut self, opener: Span, groups: &Groups) {
        if groups.keeps() {
            self.errors
                .warning(Code::UnbalancedComment, opener, "this comment holds a `/*` that is never closed")
                .help("comments nest, so remove the inner `/*` or close it; this one is taken to end at its first `*/`");
        }
    }

    fn token(&mut self, token: Token) -> Result<(), Refused> {
        if token.kind == g::IGNORED_LINE {
            self.errors
                .warning(
                    Code::IgnoredLine,
                    token.span,
                    "the rest of this line is ignored, since it follows a `#`",
                )
                .help(
                    "a comment starts with `!`, and a directive such as `#INCLUDE` stands first on its line",
                );
            return Ok(());
        }
        let first = self.output.len();
        self.macros.expand(token, &mut self.output, self.sources, self.errors)?;
        if let Some(first) = self.output.get_mut(first) {
            first.marks_hole |= std::mem::take(&mut self.lost_text);
        }
        if self.output.len() > limits::TOKENS {
            let text = format!("the source has more than {} tokens", limits::TOKENS);
            return refuse(self.errors, token.span, text, "split it into several modules");
        }
        Ok(())
    }

    fn directive(&mut self, directive: &Directive, groups: &mut Groups) -> Result<(), Refused> {
        if self.options.no_preprocessor {
            let text = format!("`#{}` needs the preprocessor, which is switched off", directive.name);
            self.errors.error(Code::InvalidDirective, directive.span, text);
            self.lost_text = true;
            return Ok(());
        }
        match directive.name {
            "IF" | "IFDEF" | "IFUDEF" | "ELSE" | "FIN" | "ENDIF" => {
                self.group_directive(directive, groups)?
            }
            _ if !groups.keeps() => {}
            "INCLUDE" => self.include(directive)?,
            "DEFINE" => self.define(directive)?,
            "UNDEF" => self.undefine(directive),
            "ERROR" => self.message(Severity::Error, directive),
            "WARN" => self.message(Severity::Warning, directive),
            "INFO" => self.message(Severity::Note, directive),
            _ => return self.unknown_directive(directive, groups),
        }
        Ok(())
    }

    /// Reports the directive, and carries out the one that was surely meant, so that no further errors follow.
    fn unknown_directive(&mut self, directive: &Directive, groups: &mut Groups) -> Result<(), Refused> {
        let meant = match directive.name.to_uppercase().as_str() {
            "IFNDEF" => Some("IFUDEF"),
            "WARNING" => Some("WARN"),
            "ELIF" | "ELSIF" | "ELSEIF" => Some("ELSE IF"),
            _ => nearest(directive.name, DIRECTIVES).filter(|near| is_one_slip(directive.name, near)),
        };
        let text = format!("there is no directive `#{}`", directive.name);
        let error = self.errors.error(Code::InvalidDirective, directive.span, text);
        self.lost_text = true;
        let Some(name) = meant else {
            error.help(format!(
                "the directives are `#{}`; a comment starts with `!`",
                DIRECTIVES.join("`, `#")
            ));
            return Ok(());
        };
        let mut edits = vec![Edit { span: directive.span, replacement: format!("#{name}") }];
        if let ("INCLUDE", [path]) = (name, directive.operands) {
            let replacement = include::in_apostrophes(&path.text(self.sources));
            edits.extend(replacement.map(|replacement| Edit { span: path.span, replacement }));
        }
        error.fix_all(format!("write `#{name}`"), edits);
        match name {
            "INCLUDE" | "ERROR" | "WARN" | "INFO" => Ok(()),
            "ELSE IF" => {
                let operands = &[&[Token::supplied(g::IF, directive.span)], directive.operands].concat();
                self.directive(&Directive { name: "ELSE", span: directive.span, operands }, groups)
            }
            _ => self.directive(&Directive { name, ..*directive }, groups),
        }
    }

    fn malformed(&mut self, directive: &Directive, form: &str) {
        self.errors
            .error(Code::InvalidDirective, directive.span, format!("malformed `#{}`", directive.name))
            .help(format!("its form is {form}"));
        self.lost_text = true;
    }

    /// The one name that follows the directive.
    fn sole_name(&mut self, directive: &Directive) -> Option<Token> {
        match directive.operands {
            [name] if name.kind == g::ID => Some(*name),
            _ if self.refuses_reserved_word(directive) => None,
            _ => {
                self.malformed(directive, &format!("`#{} name`", directive.name));
                None
            }
        }
    }

    fn message(&mut self, severity: Severity, directive: &Directive) {
        let words: Vec<_> = directive.operands.iter().map(|token| token.text(self.sources)).collect();
        let written = words.join(" ");
        let text = match unquoted(&written) {
            "" => format!("`#{}` was reached", directive.name),
            text => text.to_owned(),
        };
        self.errors.report(severity, Code::DirectiveMessage, Some(directive.span), text);
    }
}

/// `text` without its outer apostrophes.
fn unquoted(text: &str) -> &str {
    text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text)
}
