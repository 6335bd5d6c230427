//! RETURN stands in a procedure, and gives a value exactly if that is a function (5.5).

use super::conversion::check_received;
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{RoutineKind, StatementKind};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for placed in &cx.index.statements {
        let StatementKind::Return(value) = &placed.statement.kind else { continue };
        let name = &placed.routine.name.text;
        let (text, remedy) = match (&placed.routine.kind, value) {
            (RoutineKind::Error(_), _) => continue,
            (RoutineKind::Task { .. }, _) => {
                ("`RETURN` in a task".to_owned(), "a task ends early with `TERMINATE;`")
            }
            (RoutineKind::Procedure(signature), _) => match (&signature.result, value) {
                (None, None) => continue,
                (Some(result), Some(value)) => {
                    let place = || format!("the result of `{name}`");
                    check_received(cx, errors, cx.types.of_type(result), value, value.span, &place);
                    continue;
                }
                (None, Some(_)) => (
                    format!("`{name}` has no result, but `RETURN` gives one"),
                    "add `RETURNS(type)` to its header",
                ),
                (Some(_), None) => {
                    (format!("`{name}` is a function, but `RETURN` gives no value"), "write `RETURN(value);`")
                }
            },
        };
        errors.error(Code::InvalidReturn, placed.statement.span, text).help(remedy);
    }
}
