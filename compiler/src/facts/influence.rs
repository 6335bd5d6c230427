//! What each task can do to others, so that `explore` can tell a deadlock among some tasks while the rest run on.

use super::calls::{Callee, Calls};
use crate::attributes::Context;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Expr, StatementKind, Synchronization};
use crate::types::Type;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A routine that acts on more objects than this counts as acting on all, which keeps the tables small.
const MOST_OBJECTS: usize = 64;

/// The SEMAs and BOLTs that a routine may give back and the tasks that it may act on; `None` if they are not known.
type Objects = Option<BTreeSet<SymbolId>>;

/// The tasks whose influence is known, each with the declared objects that it or its callees may act on.
pub fn of_tasks(cx: &Context, calls: &Calls) -> Vec<(SymbolId, BTreeSet<SymbolId>)> {
    let mut own: FxHashMap<SymbolId, Objects> = FxHashMap::default();
    let mut add = |routine, objects: Objects| {
        let entry = own.entry(routine).or_insert_with(|| Some(BTreeSet::new()));
        *entry = union([entry.take(), objects]);
    };
    let of_calls = |place| (!calls.made_by(place).contains(&Callee::Unknown)).then(BTreeSet::new);
    for (&id, routine) in &cx.index.routine_of {
        add(id, of_calls(routine.name.id));
    }
    for placed in &cx.index.statements {
        let objects = union([of_calls(placed.statement.id), of_statement(cx, &placed.statement.kind)]);
        if let Some(routine) = cx.symbols.id_of(&placed.routine.name) {
            add(routine, objects);
        }
    }
    // The callees of a group come before it, or belong to it.
    for group in &calls.groups {
        let involved = group.iter().flat_map(|&routine| calls.callees(routine).chain([routine]));
        let objects = union(involved.map(|routine| own[&routine].clone()));
        own.extend(group.iter().map(|&routine| (routine, objects.clone())));
    }
    let tasks = cx.index.routine_of.iter().filter(|(_, it)| it.is_task()).map(|(&id, _)| id);
    tasks.filter_map(|task| Some((task, own.remove(&task)??))).collect()
}

fn of_statement(cx: &Context, statement: &StatementKind) -> Objects {
    use Synchronization::{Free, Leave, Release};
    match statement {
        StatementKind::Synchronize { operation: Release | Leave | Free, operands } => {
            operands.iter().map(|operand| declared(cx, operand)).collect()
        }
        StatementKind::Tasking(it) => it.task.iter().map(|task| declared(cx, task)).collect(),
        StatementKind::Cpp(_) => None,
        _ => Some(BTreeSet::new()),
    }
}

/// The object of this module that `operand` is, or is an element of.
fn declared(cx: &Context, operand: &Expr) -> Option<SymbolId> {
    cx.symbols.root(operand).filter(|&id| {
        matches!(cx.symbols[id].kind, SymbolKind::Object | SymbolKind::Task)
            && matches!(cx.types.of_symbol(id).ty.element(), Type::Sema | Type::Bolt | Type::Task)
    })
}

fn union(parts: impl IntoIterator<Item = Objects>) -> Objects {
    parts.into_iter().try_fold(BTreeSet::new(), |mut all, part| {
        all.extend(part?);
        (all.len() <= MOST_OBJECTS).then_some(all)
    })
}
