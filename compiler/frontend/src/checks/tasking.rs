//! Constant priorities and delays are usable (chapter 7).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::Standard;
use crate::syntax::ast::{Expr, ExprKind, RoutineKind, Schedule, StatementKind};
use crate::types::Constant;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for routine in cx.index.routines() {
        if let RoutineKind::Task { priority: Some(priority), .. } = &routine.kind {
            check_priority(cx, errors, priority);
        }
    }
    for placed in &cx.index.statements {
        let StatementKind::Tasking(tasking) = &placed.statement.kind else { continue };
        tasking.priority.iter().for_each(|priority| check_priority(cx, errors, priority));
        let Schedule { after, all, during, .. } = &tasking.schedule;
        for (word, operand) in [("AFTER", after), ("ALL", all), ("DURING", during)] {
            if let Some(operand) =
                operand.as_ref().filter(|it| matches!(cx.types.of(it).constant, Some(Constant::Time(..0))))
            {
                errors.error(
                    Code::NegativeDuration,
                    operand.span,
                    format!("`{word}` needs a duration that is not negative"),
                );
            }
        }
    }
    for expr in cx.index.exprs.iter().filter(|_| cx.standard == Standard::Pearl90) {
        if matches!(&expr.kind, ExprKind::Try(semas) if semas.len() > 1) {
            errors.error(Code::NotPearl90, expr.span, "in PEARL90, `TRY` takes one semaphore only");
        }
    }
}

fn check_priority(cx: &Context, errors: &mut ErrorStack, priority: &Expr) {
    if let Some(value) = cx.types.fixed(priority).filter(|value| !(1..=255).contains(value)) {
        errors.error(
            Code::InvalidPriority,
            priority.span,
            format!("a priority must be 1 (most urgent) to 255, not {value}"),
        );
    }
}
