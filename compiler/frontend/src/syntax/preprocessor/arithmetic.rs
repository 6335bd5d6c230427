//! The expressions and conditions of directives.

use super::{Directive, Preprocessor};
use crate::diagnostics::Code;
use crate::source::SourceMap;
use crate::syntax::token::Token;
use crate::syntax::{Refused, depth, literal};
use smallpearl_grammar::{Kind, generated as g};

enum Fault {
    Malformed,
    NoMacro(Token),
    DivisionByZero(Token),
    Overflow(Token),
    /// It uses a macro whose definition had a mistake.
    Reported,
}

impl Preprocessor<'_> {
    /// The value of an expression or a condition, or `None` after a mistake.
    pub(super) fn evaluate(
        &mut self,
        directive: &Directive,
        written: &[Token],
        is_condition: bool,
    ) -> Result<Option<i64>, Refused> {
        let mut tokens = Vec::new();
        for &token in written {
            self.macros.expand(token, &mut tokens, self.sources, self.errors)?;
        }
        depth::check(&tokens, self.errors)?;
        let mut evaluator = Evaluator { rest: &tokens, sources: self.sources };
        let result = if is_condition { evaluator.condition() } else { evaluator.sum() };
        match result {
            Ok(value) if evaluator.rest.is_empty() => return Ok(Some(value)),
            Ok(_) | Err(Fault::Malformed) => {
                let start = if is_condition {
                    "one expression or a comparison of two"
                } else {
                    "`#DEFINE name = expression`"
                };
                self.malformed(
                    directive,
                    &format!("{start}, made of integers, macros, parentheses and `+ - * //`"),
                );
            }
            Err(Fault::NoMacro(name)) => {
                let text = format!("`{}` is no macro", name.text(self.sources));
                self.errors
                    .error(Code::UnknownMacro, name.span, text)
                    .help("define it with `#DEFINE` or `-D`, or ask whether it exists with `#IFDEF`");
            }
            Err(Fault::DivisionByZero(operator)) => {
                self.errors.error(Code::DirectiveArithmetic, operator.span, "division by zero");
            }
            Err(Fault::Overflow(token)) => {
                self.errors.error(Code::DirectiveArithmetic, token.span, "this value is outside `FIXED(63)`");
            }
            Err(Fault::Reported) => {}
        }
        self.lost_text = true;
        Ok(None)
    }
}

struct Evaluator<'a> {
    rest: &'a [Token],
    sources: &'a SourceMap,
}

impl Evaluator<'_> {
    fn take(&mut self, kinds: &[Kind]) -> Option<Token> {
        self.rest.first().filter(|token| kinds.contains(&token.kind))?;
        self.rest.split_off_first().copied()
    }

    fn condition(&mut self) -> Result<i64, Fault> {
        use g::{EQUAL, EQUALS_SIGN, GREATER, GREATER_EQUAL, LESS, LESS_EQUAL, NOT_EQUAL};
        let left = self.sum()?;
        let comparisons = [LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, EQUAL, EQUALS_SIGN, NOT_EQUAL];
        let Some(operator) = self.take(&comparisons) else { return Ok(left) };
        let right = self.sum()?;
        Ok(i64::from(match operator.kind {
            LESS => left < right,
            LESS_EQUAL => left <= right,
            GREATER => left > right,
            GREATER_EQUAL => left >= right,
            NOT_EQUAL => left != right,
            _ => left == right,
        }))
    }

    fn sum(&mut self) -> Result<i64, Fault> {
        let mut value = self.product()?;
        while let Some(operator) = self.take(&[g::PLUS, g::MINUS]) {
            value = apply(operator, value, self.product()?)?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<i64, Fault> {
        let mut value = self.factor()?;
        while let Some(operator) = self.take(&[g::STAR, g::QUOTIENT]) {
            value = apply(operator, value, self.factor()?)?;
        }
        Ok(value)
    }

    fn factor(&mut self) -> Result<i64, Fault> {
        let token = *self.rest.split_off_first().ok_or(Fault::Malformed)?;
        match token.kind {
            g::PLUS | g::MINUS => apply(token, 0, self.factor()?),
            g::INTEGER | g::BINARY => {
                literal::integer(&token.text(self.sources)).ok_or(Fault::Overflow(token))
            }
            g::LEFT_PAREN => {
                let value = self.sum()?;
                self.take(&[g::RIGHT_PAREN]).map(|_| value).ok_or(Fault::Malformed)
            }
            g::ID => Err(Fault::NoMacro(token)),
            g::BROKEN => Err(Fault::Reported),
            _ => Err(Fault::Malformed),
        }
    }
}

fn apply(operator: Token, left: i64, right: i64) -> Result<i64, Fault> {
    let result = match operator.kind {
        g::PLUS => left.checked_add(right),
        g::MINUS => left.checked_sub(right),
        g::STAR => left.checked_mul(right),
        _ if right == 0 => return Err(Fault::DivisionByZero(operator)),
        _ => left.checked_div(right),
    };
    result.ok_or(Fault::Overflow(operator))
}
