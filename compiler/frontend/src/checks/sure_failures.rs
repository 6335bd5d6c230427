//! Operations on constants that must fail when they run (chapter 4).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Dyadic, Expr, ExprKind, Monadic, StatementKind};
use crate::types::{Constant, Operand, Type, fixed_range};
use rustc_hash::FxHashMap;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    let assigned: FxHashMap<_, _> = (cx.index.statements.iter())
        .filter_map(|placed| match &placed.statement.kind {
            StatementKind::Assign { target, .. } => Some((target.selection()?.dot, placed.statement.span)),
            _ => None,
        })
        .collect();
    for expr in cx.index.exprs.iter().filter(|expr| !cx.ty(expr).is_error()) {
        if let Some(cause) = cause_of_failure(cx, expr) {
            errors.warning(Code::SureFailure, expr.span, format!("this operation always fails: {cause}"));
        }
        let ExprKind::Selection(selection) = &expr.kind else { continue };
        let length = match cx.ty(&selection.base) {
            Type::Bit(length) => i64::from(*length),
            Type::Char(length) => i64::from(*length),
            _ => i64::MAX,
        };
        if let Some(position) = cx
            .types
            .fixed(&selection.first)
            .filter(|it| selection.last.is_none() && !(1..=length).contains(it))
        {
            let text = format!("position {position} lies outside `{}`", cx.show(&selection.base));
            match assigned.get(&selection.dot) {
                Some(&statement) => errors.error(Code::InvalidSelection, statement, text),
                None => {
                    errors.warning(Code::SureFailure, selection.dot, format!("this always fails: {text}"))
                }
            }
            .help("positions count from 1 at the left");
        }
    }
}

fn number(operand: &Operand) -> Option<f64> {
    match operand.constant {
        Some(Constant::Fixed(value) | Constant::Time(value)) => Some(value as f64),
        Some(Constant::Float(value)) => Some(value),
        _ => None,
    }
}

fn cause_of_failure(cx: &Context, expr: &Expr) -> Option<String> {
    let result = cx.types.of(expr);
    let outside = |value: i64| format!("{value} lies outside `FIXED({})`", result.working);
    match &expr.kind {
        ExprKind::Monadic { operator, operand } => {
            let operand = cx.types.of(operand);
            match (operator, operand.fixed(), number(operand)?) {
                (Monadic::Sqrt, _, value) if value < 0.0 => {
                    Some("the operand of `SQRT` is negative".to_owned())
                }
                (Monadic::Ln, _, value) if value <= 0.0 => {
                    Some("the operand of `LN` is not above zero".to_owned())
                }
                (Monadic::ToChar, Some(value), _) if i8::try_from(value).is_err() => {
                    Some(format!("{value} lies outside -128 to 127"))
                }
                (Monadic::ToBit, Some(value), _)
                    if value < 0 || matches!(result.ty, Type::Bit(length) if value >> length != 0) =>
                {
                    Some(format!("`{}` cannot hold {value}", cx.show(expr)))
                }
                (Monadic::Entier | Monadic::Round, _, value)
                    if value.abs() > 2f64.powi(result.working.into()) + 1.0 =>
                {
                    Some(format!("its result lies outside `FIXED({})`", result.working))
                }
                _ => None,
            }
        }
        ExprKind::Dyadic { operator, left, right, .. } if result.constant.is_none() => {
            let (left, right) = (cx.types.of(left), cx.types.of(right));
            match operator {
                Dyadic::Fit => {
                    left.fixed().filter(|value| !fixed_range(result.working).contains(value)).map(outside)
                }
                // Folding has reported a FIXED constant divided by zero.
                Dyadic::Quotient | Dyadic::Rem if left.constant.is_some() => None,
                Dyadic::Divide | Dyadic::Quotient | Dyadic::Rem if number(right)? == 0.0 => {
                    Some("it divides by zero".to_owned())
                }
                _ => None,
            }
        }
        _ => None,
    }
}
