//! Literals and operators: their types, working precisions and folded values (4.3 to 4.7).

use super::fold::{self, Failure};
use super::typer::Typer;
use super::*;
use crate::diagnostics::Code;
use crate::diagnostics::wording::count;
use crate::source::Span;
use crate::syntax::ast::{Dyadic, ExprKind, Literal, Monadic};
use crate::syntax::subject;

/// The precision of the FLOAT that goes with a precision of either kind of number.
pub fn float_precision(precision: u8) -> u8 {
    if precision <= 23 { 23 } else { 52 }
}

fn constant(ty: Type, constant: Constant) -> Operand {
    Operand { constant: Some(constant), ..Operand::value(ty) }
}

/// A folded constant counts as at least wide enough for its value.
pub(super) fn folded(result: Operand, value: i64) -> Operand {
    Operand {
        constant: Some(Constant::Fixed(value)),
        working: result.working.max(precision_for(value)),
        ..result
    }
}

impl Typer<'_> {
    /// `is_negated` tells that a minus sign stands directly before the literal.
    pub(super) fn literal(&mut self, span: Span, literal: &Literal, is_negated: bool) -> Operand {
        match literal {
            Literal::Fixed { value, precision } => {
                let signed = if is_negated { -value } else { *value };
                match precision {
                    Some(precision) if !fixed_range(*precision).contains(&signed) => self.refuse(
                        Code::LiteralOutOfRange,
                        span,
                        format!("{signed} lies outside `FIXED({precision})`"),
                    ),
                    _ => constant(
                        Type::Fixed(precision.unwrap_or(precision_for(*value).max(1))),
                        Constant::Fixed(*value),
                    ),
                }
            }
            Literal::Float { digits, precision } => {
                let precision = precision.unwrap_or(self.lengths.float_literals);
                let value =
                    if precision == 23 { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
                match value {
                    Ok(value) if value.is_finite() => {
                        constant(Type::Float(precision), Constant::Float(value))
                    }
                    _ => self.refuse(
                        Code::LiteralOutOfRange,
                        span,
                        format!("`{digits}` is too large for `FLOAT({precision})`"),
                    ),
                }
            }
            Literal::Bit { bits, length } => constant(Type::Bit(*length), Constant::Bit(*bits)),
            Literal::Char(bytes) => {
                constant(Type::Char(bytes.len() as u16), Constant::Char(bytes.as_slice().into()))
            }
            Literal::Clock(time) => constant(Type::Clock, Constant::Time(*time)),
            Literal::Duration(time) => constant(Type::Duration, Constant::Time(*time)),
        }
    }

    pub(super) fn monadic(&mut self, expr: &Expr, operator: Monadic, inner: &Expr) -> Operand {
        let operand = match &inner.kind {
            ExprKind::Literal(literal) => {
                let literal = self.literal(inner.span, literal, operator == Monadic::Minus);
                self.record(inner, literal)
            }
            _ => self.value(inner),
        };
        match (operator, &operand.ty) {
            (_, Type::Error) => return operand,
            (Monadic::Lwb | Monadic::Upb, Type::Array(_)) => return Operand::value(Type::Fixed(31)),
            (Monadic::Upb, Type::Char(_) | Type::AnyChar) => return Operand::value(Type::Fixed(15)),
            _ => {}
        }
        let Some(ty) = table::monadic(operator, &operand.ty) else {
            use Monadic::*;
            let is_function = matches!(operator, Sqrt | Sin | Cos | Tan | Atan | Tanh | Exp | Ln);
            let text = format!("`{operator}` cannot be applied to `{}`", self.types.show(&operand.ty));
            let error = self.error(
                Code::OperatorMismatch,
                if is_function { inner.unparenthesized().span } else { expr.span },
                text,
            );
            if let Some(remedy) = table::monadic_remedy(operator, &operand.ty) {
                error.help(remedy);
            }
            return Operand::value(Type::Error);
        };
        let mut result = Operand::value(ty);
        match (operator, &operand.ty) {
            (Monadic::Plus | Monadic::Minus | Monadic::Abs, _) => result.working = operand.working,
            (Monadic::Entier | Monadic::Round, Type::Float(precision)) => {
                result.working = if *precision == 23 { 31 } else { 63 }
            }
            _ => {}
        }
        match (operator, &operand.constant) {
            (_, Some(Constant::Fixed(value))) => self.fold(expr, result, fold::monadic(operator, *value)),
            (Monadic::Plus, Some(value)) => constant(result.ty, value.clone()),
            (Monadic::Minus, Some(Constant::Float(value))) => constant(result.ty, Constant::Float(-value)),
            (Monadic::Minus, Some(Constant::Time(value))) => constant(result.ty, Constant::Time(-value)),
            _ => result,
        }
    }

    fn fold(&mut self, expr: &Expr, result: Operand, outcome: Option<Result<i64, Failure>>) -> Operand {
        let cause = match outcome {
            None => return result,
            Some(Ok(value)) => return folded(result, value),
            Some(Err(Failure::DivisionByZero)) => "it divides by zero",
            Some(Err(Failure::Overflow)) => "its result lies outside `FIXED(63)`",
        };
        self.errors.warning(Code::SureFailure, expr.span, format!("this operation always fails: {cause}"));
        result
    }

    pub(super) fn dyadic(
        &mut self,
        expr: &Expr,
        operator: Dyadic,
        left_expr: &Expr,
        right_expr: &Expr,
    ) -> Operand {
        match operator {
            Dyadic::Is | Dyadic::Isnt => return self.identity(expr, operator, left_expr, right_expr),
            Dyadic::Lwb | Dyadic::Upb => return self.bound(expr, operator, left_expr, right_expr),
            _ => {}
        }
        let (left, right) = (self.value(left_expr), self.value(right_expr));
        if left.ty.is_error() || right.ty.is_error() {
            return Operand::value(Type::Error);
        }
        let Some(ty) = table::dyadic(operator, &left.ty, &right.ty) else {
            return self.refuse_operands(expr, operator, &left.ty, &right.ty);
        };
        let is_variable_selection = |expr: &Expr, operand: &Operand| {
            matches!((&expr.unparenthesized().kind, &operand.ty), (ExprKind::Selection(_), Type::AnyChar))
        };
        if operator == Dyadic::Cat
            && (is_variable_selection(left_expr, &left) || is_variable_selection(right_expr, &right))
        {
            self.error(Code::OperatorMismatch, expr.span, "`CAT` cannot take a selection of variable length")
                .help("assign the selection to a variable first");
            return Operand::value(Type::Error);
        }
        let mut result = Operand::value(ty);
        if let Type::Fixed(_) = result.ty {
            result.working = match operator {
                Dyadic::Power => left.working,
                Dyadic::Fit => right.working,
                _ => left.working.max(right.working),
            };
        }
        match (operator, left.fixed(), right.fixed()) {
            (Dyadic::Divide | Dyadic::Quotient, Some(_), Some(0)) => {
                self.refuse(Code::DivisionByZero, right_expr.span, "division by zero")
            }
            (_, Some(a), Some(b)) => self.fold(expr, result, fold::dyadic(operator, a, b)),
            _ => result,
        }
    }

    fn refuse_operands(&mut self, expr: &Expr, operator: Dyadic, left: &Type, right: &Type) -> Operand {
        let text = format!(
            "`{operator}` cannot be applied to `{}` and `{}`",
            self.types.show(left),
            self.types.show(right)
        );
        let error = self.error(Code::OperatorMismatch, expr.span, text);
        if let Some(remedy) = table::dyadic_remedy(operator, left, right) {
            error.help(remedy);
        }
        Operand::value(Type::Error)
    }

    fn identity(&mut self, expr: &Expr, operator: Dyadic, left: &Expr, right: &Expr) -> Operand {
        let asks_for_task =
            [left, right].iter().any(|it| matches!(it.unparenthesized().kind, ExprKind::Task(_)));
        let left = self.reference(left, None);
        let left_target = if let Type::Ref(reference) = &left.ty { Some(&reference.target) } else { None };
        let right = self.reference(right, left_target);
        let compares = |reference: &Operand, other: &Operand| match (&reference.ty, &other.ty) {
            (Type::Error, _) | (Type::Ref(_), Type::Nil) => true,
            (Type::Ref(a), Type::Ref(b)) => self.types.same(&a.target, &b.target),
            (Type::Ref(a), _) => other.is_object() && self.types.designates(&a.target, &other.ty),
            (Type::Task, Type::Task) => asks_for_task,
            _ => false,
        };
        if !compares(&left, &right) && !compares(&right, &left) {
            let text = format!(
                "`{operator}` cannot be applied to `{}` and `{}`",
                self.types.show(&left.ty),
                self.types.show(&right.ty)
            );
            self.error(Code::OperatorMismatch, expr.span, text)
                .help("it compares a reference with `NIL`, a like reference or an object of its type; `==` compares values");
        }
        Operand::value(Type::Bit(1))
    }

    fn bound(&mut self, expr: &Expr, operator: Dyadic, dimension: &Expr, array: &Expr) -> Operand {
        let (left, right) = (self.value(dimension), self.value(array));
        match (&left.ty, &right.ty) {
            (Type::Error, _) | (_, Type::Error) => {}
            (Type::Fixed(_), Type::Array(ty)) => {
                if let Some(number) = left.fixed().filter(|number| !(1..=ty.rank as i64).contains(number)) {
                    let text = format!(
                        "{} has {}, so none has the number {number}",
                        subject(array),
                        count(ty.rank, "dimension")
                    );
                    self.error(Code::IndexCount, expr.span, text);
                }
            }
            _ => return self.refuse_operands(expr, operator, &left.ty, &right.ty),
        }
        Operand::value(Type::Fixed(31))
    }
}
