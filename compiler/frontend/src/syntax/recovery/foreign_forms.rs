//! Habits from other languages that take more than an exchange of a few words: brackets and the order of a phrase.

use super::error;
use super::habits::supplied;
use super::phrase::is_declarative;
use super::reader::Reader;
use super::repair::Repair;
use crate::diagnostics::{Code, Edit};
use crate::source::Span;
use crate::syntax::token::Token;
use smallpearl_grammar::generated as g;

/// How many tokens are searched for the end of an operand.
const MAX_OPERAND: usize = 200;

impl Reader<'_, '_> {
    /// The repairs for the forms that begin at `at`.
    pub fn foreign_forms(&mut self, at: usize) -> Vec<Repair> {
        let forms =
            [self.square_brackets(at), self.bare_operand(at), self.bare_choices(at), self.foreign_header(at)];
        forms.into_iter().flatten().collect()
    }

    /// `ALT 1, 2:` and `ALT 'a'`
    fn bare_choices(&mut self, at: usize) -> Option<Repair> {
        if self.before(at).kind != g::ALT {
            return None;
        }
        let is_choice = |at| matches!(self.kind(at), g::INTEGER | g::CHAR_LITERAL);
        let mut last = Some(at).filter(|&at| is_choice(at))?;
        while matches!(self.kind(last + 1), g::COMMA | g::COLON) && is_choice(last + 2) {
            last += 2;
        }
        let end = last + 1 + usize::from(self.kind(last + 1) == g::COLON);
        let (statement, next) = (self.recovery.automaton.start(g::RULE_STATEMENT), self.kind(end));
        if !self.recovery.automaton.allows(statement, next) {
            return None;
        }
        let (opener, closer) =
            (self.token(at).span.before(), self.token(last).span.after().to(self.token(end - 1).span));
        let mut message =
            error(Code::ForeignSyntax, self.token(at).span, "the choices of an `ALT` stand in parentheses");
        let edits =
            [(opener, "("), (closer, ")")].map(|(span, text)| Edit { span, replacement: text.into() });
        message.fix_all("write them as in `ALT (1, 3:5)`", edits.into());
        let tokens = [supplied("(", opener), self.tokens(at..last + 1), supplied(")", closer)].concat();
        Some(Repair::trusted(at..end, tokens, message))
    }

    /// `a[i]`
    fn square_brackets(&self, at: usize) -> Option<Repair> {
        if self.kind(at) != g::LEFT_BRACKET || self.before(at).kind != g::ID {
            return None;
        }
        let mut depth = 0;
        let close = (at..at + MAX_OPERAND).take_while(|&at| self.kind(at) != g::SEMICOLON).find(|&at| {
            depth +=
                i32::from(self.kind(at) == g::LEFT_BRACKET) - i32::from(self.kind(at) == g::RIGHT_BRACKET);
            depth == 0
        })?;
        let (mut tokens, mut edits) = (self.tokens(at..close + 1), Vec::new());
        for token in tokens.iter_mut().filter(|it| matches!(it.kind, g::LEFT_BRACKET | g::RIGHT_BRACKET)) {
            let (kind, text) =
                if token.kind == g::LEFT_BRACKET { (g::LEFT_PAREN, "(") } else { (g::RIGHT_PAREN, ")") };
            *token = Token::supplied(kind, token.span);
            edits.push(Edit { span: token.span, replacement: text.into() });
        }
        let text = "indices and bounds stand in parentheses, not in square brackets";
        let mut message = error(Code::ForeignSyntax, self.token(at).span, text);
        message.fix_all(format!("write `{}(...)`", self.text(at - 1)), edits);
        Some(Repair::trusted(at..close + 1, tokens, message))
    }

    /// `RETURN x;`, `INIT 0;` and their like.
    fn bare_operand(&self, at: usize) -> Option<Repair> {
        let word = self.before(at);
        let is_assigned =
            matches!(self.kind(at), g::ASSIGN | g::EQUALS_SIGN) && self.kind(self.start_before(at)) == g::DCL;
        let needs_parentheses =
            matches!(word.kind, g::RETURN | g::RETURNS | g::INIT | g::PRESET | g::CREATED);
        let start = at + usize::from(is_assigned);
        let end = (start..at + MAX_OPERAND)
            .find(|&it| self.kind(it) == g::SEMICOLON || self.token(it).starts_line)?;
        let operand = self.tokens(start..end);
        let is_plain = operand.iter().all(|it| !matches!(it.kind, g::ASSIGN | g::EQUALS_SIGN))
            && operand.iter().filter(|it| it.kind == g::LEFT_PAREN).count()
                == operand.iter().filter(|it| it.kind == g::RIGHT_PAREN).count();
        if !(is_assigned || needs_parentheses && at == self.here()) || operand.is_empty() || !is_plain {
            return None;
        }
        let (first, last) = (operand[0].span, operand[operand.len() - 1].span);
        let (text, opening) = if is_assigned {
            ("an initial value follows `INIT`, in parentheses".into(), "INIT(")
        } else {
            (format!("what follows {} stands in parentheses", self.found(at - 1)), "(")
        };
        let mut message = error(Code::ForeignSyntax, self.token(at).span, text);
        let keyword = if is_assigned { "INIT".into() } else { self.text(at - 1) };
        let gap = Span { start: word.span.end.min(first.start), ..first.before() };
        let edits = vec![
            Edit { span: gap, replacement: if is_assigned { " INIT(" } else { "(" }.into() },
            Edit { span: last.after(), replacement: ")".into() },
        ];
        message.fix_all(format!("write `{keyword}(...)`"), edits);
        let tokens = [supplied(opening, first.before()), operand, supplied(")", last.after())].concat();
        Some(Repair::trusted(at..end, tokens, message))
    }

    /// `PROC name` for `name: PROC`, `FIXED name` for `DCL name FIXED`, and `name: FIXED` for `name FIXED`.
    fn foreign_header(&mut self, at: usize) -> Option<Repair> {
        let (first, second) = (self.token(at), self.token(at + 1));
        let word = self.text(at).to_ascii_uppercase();
        let span = first.span.to(second.span);
        if first.kind == g::COLON
            && is_declarative(second.kind)
            && !self.allows(at.saturating_sub(1), g::MODEND)
        {
            let mut message =
                error(Code::ForeignSyntax, first.span, "no `:` stands between a name and its type");
            message.fix("remove the `:`", Span { end: second.span.start.max(span.start), ..span }, " ");
            return Some(Repair::trusted(at..at + 1, Vec::new(), message));
        }
        if second.kind != g::ID || second.starts_line || self.before(at).kind == g::COLON {
            return None;
        }
        let name = self.text(at + 1);
        let ty = match word.as_str() {
            "PROC" | "PROCEDURE" | "TASK" | "FUNCTION" | "DEF" | "VOID" => {
                let keyword = if word == "TASK" { "TASK" } else { "PROC" };
                let mut message = error(
                    Code::ForeignSyntax,
                    first.span,
                    "the name of a procedure or task comes first, with a `:`",
                );
                message.fix(format!("write `{name}: {keyword}`"), span, format!("{name}: {keyword}"));
                return Some(Repair::trusted(
                    at..at + 2,
                    [vec![second], supplied(&format!(":{keyword}"), first.span)].concat(),
                    message,
                ));
            }
            "FIXED" | "INT" | "INTEGER" | "LONG" | "SHORT" => "FIXED",
            "FLOAT" | "DOUBLE" | "REAL" => "FLOAT",
            "BIT" | "BOOL" | "BOOLEAN" => "BIT",
            "CHAR" | "CLOCK" | "DURATION" | "SEMA" | "BOLT" => &word,
            _ => return None,
        };
        let dcl = if self.allows(at, g::DCL) { "DCL " } else { "" };
        let mut message =
            error(Code::ForeignSyntax, first.span, "the type follows the name that is declared");
        message.help(format!("write `{dcl}{name} {ty}`"));
        Some(Repair::doubtful(
            at..at + 2,
            [supplied(dcl, first.span), vec![second], supplied(ty, first.span)].concat(),
            message,
        ))
    }
}
