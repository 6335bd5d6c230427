//! A reference is not bound to an object that ends before it does (3.6).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::symbols::{Symbol, SymbolId, SymbolKind};
use crate::syntax::ast::{Expr, Statement, StatementKind};
use crate::types::Type;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (object, blame, text) in
        cx.index.statements.iter().filter_map(|placed| breach_of_rule(cx, placed.statement))
    {
        errors.error(Code::DanglingReference, blame, text).declared_at(cx.symbols[object].span());
    }
}

/// The object that `statement` binds against the rule, with the place and the text of the message.
pub fn breach_of_rule(cx: &Context, statement: &Statement) -> Option<(SymbolId, Span, String)> {
    match &statement.kind {
        StatementKind::Assign { target, value } => {
            let (object, holder) = (bound_object(cx, value)?, cx.symbols.root(target)?);
            let is_exempt = matches!(cx.symbols[holder].kind, SymbolKind::Parameter { .. });
            let (outer, inner) = (&cx.symbols[holder].name, &cx.symbols[object].name);
            (!is_exempt && cx.symbols.depth(object) > cx.symbols.depth(holder)).then(|| {
                (object, statement.span, format!("`{outer}` outlives `{inner}`, so it cannot designate it"))
            })
        }
        StatementKind::Return(Some(value)) => {
            let object = bound_object(cx, value)?;
            let Symbol { name, kind, .. } = &cx.symbols[object];
            (cx.symbols.depth(object) > 0 && *kind != SymbolKind::Parameter { by_ident: true }).then(|| {
                (
                    object,
                    value.span,
                    format!("the result cannot designate `{name}`, which ends with this call"),
                )
            })
        }
        _ => None,
    }
}

/// The variable that a reference gets bound to, whole or in part, by receiving `source`.
fn bound_object(cx: &Context, source: &Expr) -> Option<SymbolId> {
    let Some(Type::Ref(reference)) = cx.types.receiver(source) else { return None };
    let given = cx.types.of(source);
    let binds =
        given.is_object() && !given.ty.is_error() && cx.types.designates(&reference.target, &given.ty);
    (binds && !cx.is_through_reference(source)).then(|| cx.symbols.root(source))?
}
