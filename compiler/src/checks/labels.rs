//! A label that no GOTO names is probably a slip (5.6).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::StatementKind;
use rustc_hash::FxHashSet;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    let mut named = FxHashSet::default();
    // A GOTO that failed may have meant any label of its routine.
    let mut uncertain = FxHashSet::default();
    for placed in &cx.index.statements {
        if let StatementKind::Goto(label) = &placed.statement.kind {
            match cx.symbols.id_of(label) {
                Some(id) => named.insert(id),
                None => uncertain.insert(placed.routine.name.id),
            };
        }
    }
    for placed in cx
        .index
        .statements
        .iter()
        .filter(|it| !it.routine.body.has_holes && !uncertain.contains(&it.routine.name.id))
    {
        for label in placed
            .statement
            .labels
            .iter()
            .filter(|label| cx.symbols.id_of(label).is_some_and(|id| !named.contains(&id)))
        {
            errors.warning(
                Code::UnusedLabel,
                label.span,
                format!("no `GOTO` names the label `{}`", label.text),
            );
        }
    }
}
