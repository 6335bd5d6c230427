//! Follows references through copies, components, parameters and results, to find one that is stored where it
//! outlives its object. The order of statements plays no part, and an import is taken to keep nothing.

mod sites;
mod trace;

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack, Severity};
use crate::syntax::ast::TypeKind;
use itertools::Itertools;
use sites::{Site, SiteKind};
use trace::{Flow, Object};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    if !cx.index.types.iter().any(|ty| matches!(ty.kind, TypeKind::Ref(_))) {
        return;
    }
    let sites = sites::all(cx);
    let flows = trace::flows(cx, &sites);
    let all =
        || sites.iter().zip(&flows).flat_map(|(site, flows)| flows.iter().map(move |flow| (site, flow)));
    let stores = all().map(|(site, flow)| (site.routine, &flow.holders)).counts();
    for (site, flow) in all() {
        let may_be_replaced = flow.holders.is_some() && stores[&(site.routine, &flow.holders)] > 1;
        judge(cx, errors, site, flow, may_be_replaced);
    }
}

/// `may_be_replaced` tells that the routine stores something else in the same place too.
fn judge(cx: &Context, errors: &mut ErrorStack, site: &Site, flow: &Flow, may_be_replaced: bool) {
    let depth = |object: &Object| if let Object::Local(id) = object { cx.symbols.depth(*id) } else { 0 };
    let holder_depths = || flow.holders.iter().flatten().map(depth);
    let Some(outermost) = holder_depths().min().or(flow.holders.is_none().then_some(0)) else { return };
    let Some(&Object::Local(local)) = flow.objects.iter().find(|object| depth(object) > outermost) else {
        return;
    };
    let innermost = holder_depths().max().unwrap_or(0);
    // A task need never end, and its outermost variables with it.
    let is_in_task = cx.index.routine_of[&site.routine].is_task();
    let is_certain = !matches!(site.kind, SiteKind::Call(_))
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
        Some(site.span),
        format!("{what} {verb} its object `{}`", symbol.name),
    );
    message.help(format!("declare `{}` where it lasts as long, such as at module level", symbol.name));
    message.declared_at(symbol.span());
}
