//! The arguments of OPEN and CLOSE (8.3), and dations that nothing opens.

use super::assignment::check_rst_variable;
use super::transfers::user_dation;
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Expr, ExprKind, OpenArgument, OpenClose, OpenMode, StatementKind};
use crate::types::Type;
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for statement in cx.index.statements.iter().map(|placed| placed.statement) {
        if let StatementKind::OpenClose(it) = &statement.kind {
            user_dation(cx, errors, statement, &it.dation);
            check_arguments(cx, errors, it, statement.span);
        }
    }
    if !cx.module.has_holes {
        check_opened(cx, errors);
    }
}

fn check_arguments(cx: &Context, errors: &mut ErrorStack, it: &OpenClose, span: Span) {
    let (mut modes, mut names, mut rsts) = (Vec::new(), 0, 0);
    for argument in &it.arguments {
        match argument {
            OpenArgument::Mode(mode) => modes.push(*mode),
            OpenArgument::Idf(_) => names += 1,
            OpenArgument::Rst(variable) => {
                check_rst_variable(cx, errors, variable, span);
                rsts += 1;
            }
        }
    }
    let mut error = |text: String| _ = errors.error(Code::OpenArguments, span, text);
    if names > 1 {
        error("`IDF` is given twice".to_owned());
    }
    for rivals in [&[OpenMode::Old, OpenMode::New, OpenMode::Any][..], &[OpenMode::Can, OpenMode::Prm]] {
        let given: Vec<_> = rivals.iter().filter(|mode| modes.contains(mode)).collect();
        if given.len() > 1 {
            error(format!("`{}` contradict each other", given.iter().join("` and `")));
        }
    }
    for mode in modes.iter().filter(|mode| it.is_open && names == 0 && **mode != OpenMode::Any) {
        error(format!("`{mode}` needs a file name: `IDF('name')`"));
    }
    let repeated =
        modes.iter().map(OpenMode::to_string).duplicates().chain((rsts > 1).then(|| "RST".to_owned()));
    for word in repeated {
        errors.warning(Code::RepeatedArgument, span, format!("`{word}` is given more than once"));
    }
}

/// A private dation whose name stands only in transfers and CLOSE can never be open.
fn check_opened(cx: &Context, errors: &mut ErrorStack) {
    let dation_of = |expr: &Expr| -> Option<SymbolId> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        cx.symbols.id_of(name).filter(|&id| matches!(cx.types.of_symbol(id).ty, Type::Dation(_)))
    };
    let mut needs_open = FxHashSet::default();
    for placed in &cx.index.statements {
        match &placed.statement.kind {
            StatementKind::Transfer(transfer) => _ = needs_open.insert(transfer.partner.id),
            // An OPEN with a mistake in its operand may have meant any dation.
            StatementKind::OpenClose(it) if it.is_open && cx.ty(&it.dation).is_error() => return,
            StatementKind::OpenClose(it) if !it.is_open => _ = needs_open.insert(it.dation.id),
            _ => {}
        }
    }
    let mut settled: FxHashSet<_> = cx
        .index
        .exprs
        .iter()
        .filter(|expr| !needs_open.contains(&expr.id))
        .filter_map(|expr| dation_of(expr))
        .collect();
    for (_, transfer) in cx.index.transfers() {
        let Some(id) = dation_of(&transfer.partner) else { continue };
        let symbol = &cx.symbols[id];
        if symbol.kind == SymbolKind::Object && symbol.global_in.is_none() && settled.insert(id) {
            errors
                .warning(
                    Code::NeverOpened,
                    transfer.partner.span,
                    format!("`{}` is used, but never opened", symbol.name),
                )
                .help(format!("`OPEN {};` must come first", symbol.name));
        }
    }
}
