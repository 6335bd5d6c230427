//! A label that no GOTO names is probably a slip (5.6).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Routine, StatementKind};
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
    let is_certain = |routine: &Routine| !routine.body.has_holes && !uncertain.contains(&routine.name.id);
    let statements = cx.index.statements.iter().filter(|placed| is_certain(placed.routine));
    for label in statements.flat_map(|placed| &placed.statement.labels) {
        if cx.symbols.id_of(label).is_some_and(|id| !named.contains(&id)) {
            let text = format!("no `GOTO` names the label `{}`", label.text);
            let warning = errors.warning(Code::UnusedLabel, label.span, text);
            if ["default", "otherwise", "others"].iter().any(|word| word.eq_ignore_ascii_case(&label.text)) {
                warning.help("the branch of a `CASE` for all other values begins with `OUT`");
            }
        }
    }
}
