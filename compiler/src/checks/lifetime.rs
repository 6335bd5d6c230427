//! A reference is not bound to an object that ends before it does (3.6).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Expr, StatementKind};
use crate::types::Type;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for statement in cx.index.statements.iter().map(|placed| placed.statement) {
        let (object, blame, text) = match &statement.kind {
            StatementKind::Assign { target, value } => {
                let (Some(object), Some(holder)) = (bound_object(cx, value), cx.symbols.root(target)) else {
                    continue;
                };
                if matches!(cx.symbols[holder].kind, SymbolKind::Parameter { .. })
                    || cx.symbols.depth(object) <= cx.symbols.depth(holder)
                {
                    continue;
                }
                (
                    object,
                    statement.span,
                    format!(
                        "`{}` outlives `{}`, so it cannot designate it",
                        cx.symbols[holder].name, cx.symbols[object].name
                    ),
                )
            }
            StatementKind::Return(Some(value)) => {
                let Some(object) = bound_object(cx, value) else { continue };
                if cx.symbols.depth(object) == 0
                    || cx.symbols[object].kind == (SymbolKind::Parameter { by_ident: true })
                {
                    continue;
                }
                (
                    object,
                    value.span,
                    format!(
                        "the result cannot designate `{}`, which ends with this call",
                        cx.symbols[object].name
                    ),
                )
            }
            _ => continue,
        };
        let error = errors.error(Code::DanglingReference, blame, text);
        if let Some((_, span)) = cx.symbols[object].definition {
            error.note(span, "declared here");
        }
    }
}

/// The variable that a reference gets bound to, whole or in part, by receiving `source`.
pub fn bound_object(cx: &Context, source: &Expr) -> Option<SymbolId> {
    let Some(Type::Ref(reference)) = cx.types.receiver(source) else { return None };
    let given = cx.types.of(source);
    let binds =
        given.is_object() && !given.ty.is_error() && cx.types.designates(&reference.target, &given.ty);
    (binds && !cx.is_through_reference(source)).then(|| cx.symbols.root(source))?
}
