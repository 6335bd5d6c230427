//! Where ON and INDUCE may stand, and what a handler may do (chapter 6).

use super::assignment::check_rst_variable;
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::StatementKind;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for placed in &cx.index.statements {
        let span = placed.statement.span;
        match &placed.statement.kind {
            StatementKind::On(on) => {
                if (placed.in_block || placed.in_reaction) && !placed.routine.body.has_holes {
                    errors
                        .error(Code::MisplacedHandler, span, "`ON` cannot stand in a block, loop or reaction")
                        .help("move it before the block or loop; the handler lasts until the task or procedure ends");
                }
                on.rst.iter().for_each(|variable| check_rst_variable(cx, errors, variable, variable.span));
                match on.reaction.as_ref().map(|reaction| &reaction.kind) {
                    None => {
                        errors.warning(
                            Code::HandlerWithoutReaction,
                            span,
                            "`ON` has no reaction, so failures pass unnoticed unless `RST` is tested",
                        );
                    }
                    Some(StatementKind::Tasking(tasking)) => {
                        if let Some(task) = &tasking.task {
                            errors
                                .error(
                                    Code::InvalidReaction,
                                    task.span,
                                    "a reaction can only be `TERMINATE` without a task name",
                                )
                                .help(
                                    "to end another task, write a block: `BEGIN TERMINATE other; ... END;`",
                                );
                        }
                    }
                    Some(_) => {}
                }
            }
            StatementKind::Induce(None) if !placed.in_reaction && !placed.routine.body.has_holes => {
                errors.error(Code::InvalidReaction, span, "`INDUCE` needs a signal, except in a reaction");
            }
            _ => {}
        }
    }
}
