//! Follows references through copies, components, parameters and results, to find one that is stored where it
//! outlives its object. The order of statements plays no part, and an import is taken to keep nothing.

mod trace;

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack, Severity};
use crate::symbols::SymbolId;
use crate::syntax::ast::TypeKind;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use trace::{Flow, Object, Summary};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    if !cx.index.types.iter().any(|ty| matches!(ty.kind, TypeKind::Ref(_))) {
        return;
    }
    let mut summaries: FxHashMap<SymbolId, Summary> = FxHashMap::default();
    let mut callers: FxHashMap<SymbolId, IndexSet<SymbolId>> = FxHashMap::default();
    let mut flows = IndexMap::new();
    // A routine is traced again whenever its own summary or that of a callee has grown.
    let sound = cx.index.routine_of.iter().filter(|(_, routine)| !routine.body.has_holes);
    let mut waiting: IndexSet<SymbolId> = sound.map(|(&id, _)| id).collect();
    while let Some(id) = waiting.pop() {
        let traced = trace::routine(cx, id, &mut summaries);
        for callee in traced.callees {
            callers.entry(callee).or_default().insert(id);
        }
        if traced.has_grown {
            waiting.extend(callers.get(&id).into_iter().flatten());
            waiting.insert(id);
        }
        flows.insert(id, traced.flows);
    }
    for (id, flows) in &flows {
        let stores = flows.iter().filter_map(|flow| flow.holders.as_ref()).counts();
        for flow in flows {
            let may_be_replaced = flow.holders.as_ref().is_some_and(|holders| stores[holders] > 1);
            judge(cx, errors, flow, cx.index.routine_of[id].is_task(), may_be_replaced);
        }
    }
}

/// `may_be_replaced` tells that the routine stores something else in the same place too.
fn judge(cx: &Context, errors: &mut ErrorStack, flow: &Flow, is_in_task: bool, may_be_replaced: bool) {
    let depth = |object: &Object| if let Object::Local(id) = object { cx.symbols.depth(*id) } else { 0 };
    let holder_depths = || flow.holders.iter().flatten().map(depth);
    let Some(outermost) = holder_depths().min().or(flow.holders.is_none().then_some(0)) else { return };
    let Some(&Object::Local(local)) = flow.objects.iter().find(|object| depth(object) > outermost) else {
        return;
    };
    let innermost = holder_depths().max().unwrap_or(0);
    // A task need never end, and its outermost variables with it.
    let is_certain = flow.is_direct
        && !may_be_replaced
        && flow.objects.iter().all(|object| depth(object) > innermost.max(u32::from(is_in_task)));
    let (severity, verb) =
        if is_certain { (Severity::Error, "outlives") } else { (Severity::Warning, "may outlive") };
    let symbol = &cx.symbols[local];
    let what = if flow.holders.is_some() {
        "the reference that is stored here"
    } else {
        "the reference that is returned here"
    };
    let message = errors.report(
        severity,
        Code::DanglingReference,
        Some(flow.span),
        format!("{what} {verb} its object `{}`", symbol.name),
    );
    message.help(format!("declare `{}` where it lasts as long, such as at module level", symbol.name));
    message.declared_at(symbol.span());
}
