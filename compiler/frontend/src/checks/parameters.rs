//! The parameters of procedures and procedure types (5.5).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::symbols::SymbolKind;
use crate::syntax::Standard;
use crate::syntax::ast::{Parameter, Signature, TypeKind};
use crate::types::Type;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for signature in cx.index.routines().filter_map(|routine| routine.signature()) {
        check_signature(cx, errors, signature);
        for parameter in signature.parameters.iter().filter(|parameter| parameter.typed.names.is_empty()) {
            // A lone word that names no type has had its message.
            let is_type =
                |name| cx.symbols.id_of(name).is_some_and(|id| cx.symbols[id].kind == SymbolKind::Type);
            if matches!(&parameter.typed.ty.kind, TypeKind::Named(name) if !is_type(name)) {
                continue;
            }
            errors
                .error(Code::InvalidParameter, parameter.typed.span, "this parameter has no name")
                .help("the name comes first, as in `n FIXED`");
        }
    }
    for ty in &cx.index.types {
        if let TypeKind::Proc(signature) = &ty.kind {
            check_signature(cx, errors, signature);
        }
    }
    for (object, _) in cx.index.specifications().filter(|_| cx.standard == Standard::Pearl90) {
        if let TypeKind::Proc(signature) = &object.typed.ty.kind
            && let Some(list) = signature.parameters.iter().find(|parameter| parameter.typed.names.len() > 1)
        {
            errors.warning(
                Code::NotPearl90,
                list.typed.span,
                "PEARL90 has no list of names among the parameters of a specification",
            );
        }
    }
}

fn check_signature(cx: &Context, errors: &mut ErrorStack, signature: &Signature) {
    for Parameter { typed, by_ident } in &signature.parameters {
        let ty = cx.types.of_type(&typed.ty);
        if !by_ident && (ty.is_opaque() || typed.dimensions.is_some()) {
            let what = if typed.dimensions.is_some() {
                "an array".to_owned()
            } else {
                format!("`{}`", ty.keyword())
            };
            let behind = Span { start: typed.span.end, ..typed.span };
            errors
                .error(Code::InvalidParameter, typed.span, format!("{what} can only be passed by `IDENT`"))
                .fix("add `IDENT`", behind, " IDENT")
                .or_else(true, "it is meant to be a `REF`");
        } else if *by_ident
            && !typed.is_inv
            && typed.dimensions.is_none()
            && matches!(ty, Type::Ref(it) if !it.is_inv && ty.is_string_reference())
        {
            errors
                .error(
                    Code::InvalidParameter,
                    typed.span,
                    "a `REF CHAR()` can be passed by `IDENT` only with `INV`",
                )
                .help("leave out `IDENT`; the reference still reaches the caller's string");
        }
    }
}
