//! The selector and the choices of a CASE (5.2).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::syntax::ast::{Case, Expr, Range, StatementKind};
use crate::syntax::subject;
use crate::types::{Type, fixed_range};
use std::collections::BTreeMap;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for placed in &cx.index.statements {
        if let StatementKind::Case(case) = &placed.statement.kind {
            check_case(cx, errors, case);
        }
    }
}

fn check_case(cx: &Context, errors: &mut ErrorStack, case: &Case) {
    let choices: Vec<&Range> =
        case.alternatives.iter().flat_map(|alternative| &alternative.choices).collect();
    let selector = cx.ty(&case.selector);
    match selector {
        Type::Fixed(_) => {}
        Type::Char(1) | Type::AnyChar if !choices.is_empty() => {}
        Type::Error => return,
        _ => {
            let wanted = if choices.is_empty() {
                "without choices needs a `FIXED`"
            } else {
                "needs a `FIXED` or `CHAR(1)`"
            };
            let text =
                format!("`CASE` {wanted}, but {} is `{}`", subject(&case.selector), cx.show(&case.selector));
            errors.error(Code::WrongOperandType, case.selector.span, text);
            return;
        }
    }
    // The ranges so far, which do not overlap, by their first value.
    let mut taken: BTreeMap<i64, (i64, Span)> = BTreeMap::new();
    for choice in choices {
        let Some(first) = value_of(cx, errors, selector, choice.first()) else { continue };
        let Some(last) = value_of(cx, errors, selector, &choice.upper) else { continue };
        if first > last {
            errors.error(Code::InvalidChoice, choice.span, "this range is reversed");
        } else if let Some((_, (_, earlier))) =
            taken.range(..=last).next_back().filter(|(_, (end, _))| *end >= first)
        {
            errors
                .error(Code::DuplicateChoice, choice.span, "this choice repeats a value")
                .note(*earlier, "first chosen here");
        } else {
            taken.insert(first, (last, choice.span));
        }
    }
}

fn value_of(cx: &Context, errors: &mut ErrorStack, selector: &Type, choice: &Expr) -> Option<i64> {
    let value = cx.types.of(choice).ordinal();
    match (selector, cx.ty(choice)) {
        (Type::Fixed(precision), Type::Fixed(_)) if !fixed_range(*precision).contains(&value?) => {
            let text = format!("the selector is `FIXED({precision})`, so it is never {}", value?);
            errors.warning(Code::ImpossibleChoice, choice.span, text);
        }
        (Type::Fixed(_), Type::Fixed(_))
        | (Type::Char(_) | Type::AnyChar, Type::Char(1))
        | (_, Type::Error) => {}
        _ => {
            let text = format!(
                "the selector is `{}`, but this choice is `{}`",
                cx.types.show(selector),
                cx.show(choice)
            );
            errors.error(Code::InvalidChoice, choice.span, text);
            return None;
        }
    }
    value
}
