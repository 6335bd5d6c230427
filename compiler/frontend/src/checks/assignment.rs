//! The target of an assignment is a variable that may change, and it accepts the value (4.8).

use super::conversion::{accepts, check_received};
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::symbols::SymbolKind;
use crate::syntax::ast::{Expr, ExprKind, StatementKind};
use crate::syntax::subject;
use crate::types::{Category, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for statement in cx.index.statements.iter().map(|placed| placed.statement) {
        let StatementKind::Assign { target, value } = &statement.kind else { continue };
        if let Type::Array(_) = cx.ty(target) {
            let text = format!("the array {} cannot be assigned as a whole", subject(target));
            errors.error(Code::NotAssignable, statement.span, text).help("assign its elements in a loop");
        } else if check_changeable(cx, errors, target, statement.span) {
            // A selection accepts what its whole string does.
            let whole = target.selection().map_or(target, |selection| &selection.base);
            let place = || if whole.head().is_some() { subject(whole) } else { "the target".to_owned() };
            check_received(cx, errors, cx.ty(whole), value, statement.span, &place);
            if accepts(cx.types, cx.ty(whole), cx.ty(value))
                && !accepts(cx.types, cx.ty(target), cx.ty(value))
            {
                let text = format!(
                    "this always fails: a `{}` is too long for a selection of `{}`",
                    cx.show(value),
                    cx.show(target)
                );
                errors.warning(Code::SureFailure, value.span, text);
            }
        }
    }
}

/// Reports at `blame` unless `target` is a variable that may be changed, and tells whether it is one.
pub fn check_changeable(cx: &Context, errors: &mut ErrorStack, target: &Expr, blame: Span) -> bool {
    let operand = cx.types.of(target);
    let head = target.head().and_then(|head| cx.symbols.of(head));
    let has_inv_component =
        |ty: &Type| matches!(ty, Type::Struct(id) if cx.types[*id].components.iter().any(|it| it.is_inv));
    let name = subject(target);
    if operand.ty.is_error() {
        return false;
    }
    if operand.category == Category::Value || operand.ty.is_opaque() {
        let error = errors.error(Code::NotAssignable, blame, format!("{name} is not a variable"));
        match operand.ty {
            Type::Proc(_) => error.help("a function gives its result with `RETURN(...)`"),
            Type::Sema => error.help("`PRESET`, `REQUEST` and `RELEASE` set the count of a `SEMA`"),
            _ => error,
        };
    } else if operand.is_inv() {
        let text = if name == "this" {
            "assignment to something constant".to_owned()
        } else {
            format!("assignment to constant {name}")
        };
        let error = errors.error(Code::AssignmentToConstant, blame, text);
        if let (ExprKind::Name(_), Some(span)) = (&target.kind, head.and_then(|symbol| symbol.span())) {
            error.note(span, "declared `INV` here");
        }
    } else if cx.types.contains(&operand.ty, &has_inv_component) {
        errors.error(
            Code::AssignmentToConstant,
            blame,
            format!("{name} has an `INV` component, so it cannot be assigned whole"),
        );
    } else if cx.symbols.root(target).is_some_and(|root| cx.symbols[root].kind == SymbolKind::LoopVariable) {
        errors
            .error(Code::NotAssignable, blame, format!("the control variable {name} cannot be assigned"))
            .help("count with a variable of your own and `WHILE`, or leave the loop with `EXIT`");
    } else {
        return true;
    }
    false
}

/// Reports at `blame` unless `variable` can take the number of a signal.
pub fn check_rst_variable(cx: &Context, errors: &mut ErrorStack, variable: &Expr, blame: Span) {
    match cx.ty(variable) {
        Type::Fixed(15..) | Type::Error => _ = check_changeable(cx, errors, variable, blame),
        _ => {
            let text = format!(
                "`RST` needs a `FIXED` of precision 15 or more, but {} is `{}`",
                subject(variable),
                cx.show(variable)
            );
            errors.error(Code::WrongOperandType, blame, text);
        }
    }
}
