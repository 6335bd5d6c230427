//! Finds the variables whose address is handed on.

use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{EntryKind, Expr, OpenArgument, Position, StatementKind};
use frontend::types::Type;
use rustc_hash::FxHashSet;

pub fn find(cx: &Context) -> FxHashSet<SymbolId> {
    if cx.insertions().next().is_some() {
        return cx.symbols.iter().map(|(id, _)| id).collect();
    }
    let mut handed_on: Vec<&Expr> =
        cx.index.specifications().filter_map(|(object, _)| object.alias.as_ref()).collect();
    for expr in &cx.index.exprs {
        if matches!(cx.types.receiver(expr), Some(Type::Ref(_))) && !matches!(cx.ty(expr), Type::Ref(_)) {
            handed_on.push(expr);
        }
        if let Some((_, procedure, arguments)) = cx.call(expr) {
            handed_on.extend(
                arguments
                    .iter()
                    .zip(&procedure.parameters)
                    .filter(|(_, it)| it.by_ident)
                    .map(|(argument, _)| argument),
            );
        }
    }
    for entry in &cx.index.entries {
        if let EntryKind::Position(Position::Rst | Position::Sop, variables) = &entry.kind {
            handed_on.extend(variables);
        }
    }
    for placed in &cx.index.statements {
        match &placed.statement.kind {
            StatementKind::On(on) => handed_on.extend(&on.rst),
            StatementKind::Transfer(it) if it.operation.is_input() => handed_on.extend(&it.items),
            StatementKind::OpenClose(it) => {
                handed_on.extend(it.arguments.iter().filter_map(|argument| match argument {
                    OpenArgument::Rst(variable) => Some(variable),
                    _ => None,
                }))
            }
            _ => {}
        }
    }
    handed_on.into_iter().filter_map(|expr| cx.symbols.root(expr)).collect()
}
