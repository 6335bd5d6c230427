//! Constant expressions (3.7) and the values of INIT (3.8).

use super::fold::{self, Failure};
use super::operators::folded;
use super::typer::Typer;
use super::*;
use crate::diagnostics::Code;
use crate::syntax::ast::{Dyadic, ExprKind, Monadic};
use crate::syntax::subject;

impl Typer<'_> {
    /// The value of a `const`, unless it has a mistake.
    pub(super) fn fixed_constant(&mut self, expr: &Expr) -> Option<i64> {
        let operand = self.constant(expr);
        if operand.fixed().is_none() && !operand.ty.is_error() {
            let text = format!(
                "a `FIXED` constant is needed here, but {} is `{}`",
                subject(expr),
                self.types.show(&operand.ty)
            );
            let refused = self.refuse(Code::NotConstant, expr.span, text);
            self.record(expr, refused);
        }
        operand.fixed()
    }

    /// Types a `const`, or a literal or named constant of any type. Unless it has a mistake, it has a value.
    pub(super) fn constant(&mut self, expr: &Expr) -> Operand {
        let operand = self.evaluate(expr).unwrap_or(Operand::value(Type::Error));
        self.record(expr, operand)
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Operand> {
        let value = match &expr.kind {
            ExprKind::Error => return None,
            ExprKind::Literal(_) | ExprKind::Nil => return Some(self.written(expr)),
            ExprKind::Parenthesized(inner) => return Some(self.constant(inner)),
            ExprKind::Monadic { operator: sign @ (Monadic::Plus | Monadic::Minus), operand } => {
                if let ExprKind::Literal(_) = operand.kind {
                    return Some(self.monadic(expr, *sign, operand));
                }
                let inner = self.constant(operand);
                if inner.fixed().is_none() && !inner.ty.is_error() {
                    let signed = self.monadic(expr, *sign, operand);
                    return self.with_value(expr, signed);
                }
                self.outcome(expr, fold::monadic(*sign, inner.fixed()?)?)?
            }
            ExprKind::Monadic { operator: Monadic::ToFixed, operand } => self.code_of(operand)?,
            ExprKind::Dyadic { operator: Dyadic::Fit, operator_span, left, right } => {
                let (value, precision) = (self.fixed_constant(left), self.fixed_constant(right));
                let text = match (value?, precision?) {
                    (value, precision @ 0..=63) if fixed_range(precision as u8).contains(&value) => {
                        return Some(folded(Operand::value(Type::Fixed(precision as u8)), value));
                    }
                    (value, precision @ 0..=63) => format!("{value} lies outside `FIXED({precision})`"),
                    (_, precision) => format!("the precision after `FIT` must be 0 to 63, not {precision}"),
                };
                return Some(self.refuse(Code::ConstantOutOfRange, *operator_span, text));
            }
            ExprKind::Dyadic { operator, left, right, .. }
                if matches!(
                    operator,
                    Dyadic::Add | Dyadic::Subtract | Dyadic::Multiply | Dyadic::Quotient | Dyadic::Rem
                ) =>
            {
                let left = self.fixed_constant(left);
                // One mistake is enough where neither operand is FIXED, as in `1.0 + 2.0`.
                let right = if left.is_some() { self.fixed_constant(right) } else { None };
                self.outcome(expr, fold::dyadic(*operator, left?, right?)?)?
            }
            _ => {
                let mut operand = self.written(expr);
                operand.constant.take_if(|_| !matches!(expr.kind, ExprKind::Name(_)));
                return self.with_value(expr, operand);
            }
        };
        Some(folded(Operand::value(Type::Fixed(precision_for(value).max(1))), value))
    }

    fn with_value(&mut self, expr: &Expr, operand: Operand) -> Option<Operand> {
        if operand.constant.is_none() && !operand.ty.is_error() {
            let error =
                self.error(Code::NotConstant, expr.span, format!("{} is not a constant", subject(expr)));
            error.help(match expr.head() {
                Some(_) => "a named constant is a scalar that this module declares with `INV` and `INIT`",
                None => {
                    "a constant is a literal, a named constant, or `FIXED` ones joined by `+ - * // REM FIT`"
                }
            });
        }
        operand.constant.is_some().then_some(operand)
    }

    fn code_of(&mut self, operand: &Expr) -> Option<i64> {
        let inner = self.constant(operand);
        match (&inner.ty, &inner.constant) {
            (Type::Char(1), _) => return inner.ordinal(),
            (Type::Bit(length @ ..=63), Some(Constant::Bit(bits))) => {
                return Some((bits >> (64 - length)) as i64);
            }
            (Type::Error, _) => {}
            (other, _) => {
                let text = format!(
                    "`TOFIXED` takes one character or up to 63 bits, not `{}`",
                    self.types.show(other)
                );
                self.error(Code::NotConstant, operand.span, text);
            }
        }
        None
    }

    fn outcome(&mut self, expr: &Expr, outcome: Result<i64, Failure>) -> Option<i64> {
        match outcome {
            Ok(value) => return Some(value),
            Err(Failure::DivisionByZero) => self.error(Code::DivisionByZero, expr.span, "division by zero"),
            Err(Failure::Overflow) => {
                self.error(Code::ConstantOutOfRange, expr.span, "this constant lies outside `FIXED(63)`")
            }
        };
        None
    }
}
