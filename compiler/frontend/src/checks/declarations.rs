//! Where a declaration may stand, and which attributes go with DCL and SPC (2.3, 2.5).

use crate::attributes::Context;
use crate::diagnostics::wording::with_article;
use crate::diagnostics::{Code, ErrorStack};
use crate::limits;
use crate::symbols::SymbolKind;
use crate::syntax::Standard;
use crate::syntax::ast::{Declaration, Global, Ident, Object, TypeKind};
use crate::types::Type;
use rustc_hash::FxHashMap;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    check_total_size(cx, errors);
    for (declaration, routine) in &cx.index.declarations {
        let is_local = routine.is_some();
        match declaration {
            Declaration::Object(object) => check_object(cx, errors, object, is_local),
            Declaration::Specification(object) => check_specification(cx, errors, object, is_local),
            Declaration::Routine(inner) if is_local => {
                let text = format!("`{}` is declared inside a task or procedure", inner.name.text);
                errors
                    .error(Code::MisplacedDeclaration, inner.name.span, text)
                    .help("declare it at module level");
            }
            Declaration::Routine(routine) => check_export(cx, errors, &routine.name, routine.global.as_ref()),
            _ => {}
        }
    }
}

/// Code reaches the variables of a module, and those of one routine, by offsets of 32 bits.
fn check_total_size(cx: &Context, errors: &mut ErrorStack) {
    let mut totals = FxHashMap::default();
    for (object, routine) in cx.index.objects() {
        let total: &mut u64 = totals.entry(routine.map(|routine| routine.name.id)).or_default();
        for name in &object.typed.names {
            let before = std::mem::replace(
                total,
                total.saturating_add(cx.types.storage_of(&cx.types.stated(name).ty)),
            );
            if (before..*total).contains(&limits::OBJECT_BYTES) {
                let text = format!(
                    "with `{}`, the variables declared here take more than {} MiB",
                    name.text,
                    limits::OBJECT_BYTES >> 20
                );
                errors.error(Code::ObjectTooLarge, name.span, text);
            }
        }
    }
}

fn check_export(cx: &Context, errors: &mut ErrorStack, name: &Ident, global: Option<&Global>) {
    if let Some(Global { span, module: Some(module) }) = global {
        errors
            .error(
                Code::InvalidGlobal,
                name.span,
                format!("the declaration of `{}` cannot name a module after `GLOBAL`", name.text),
            )
            .fix("a declaration is exported by its own module", *span, "GLOBAL")
            .or_else(*module.text != *cx.module.name_text(), "it is meant as an `SPC`");
    }
}

fn check_object(cx: &Context, errors: &mut ErrorStack, object: &Object, is_local: bool) {
    let written = &object.typed.ty;
    let ty = cx.types.of_type(written);
    let keyword = ty.keyword();
    if is_local && ty.is_opaque() {
        errors.error(
            Code::MisplacedDeclaration,
            written.span,
            format!("a `{keyword}` can only be declared at module level"),
        );
        return;
    }
    for name in &object.typed.names {
        if is_local && object.global.is_some() {
            let text =
                format!("`{}` is declared inside a task or procedure, so it cannot be `GLOBAL`", name.text);
            errors.error(Code::InvalidGlobal, name.span, text);
        } else {
            check_export(cx, errors, name, object.global.as_ref());
        }
    }
}

fn check_specification(cx: &Context, errors: &mut ErrorStack, object: &Object, is_local: bool) {
    let written = &object.typed.ty;
    let ty = cx.types.of_type(written);
    if object.init.is_some() || object.preset.is_some() {
        errors
            .error(Code::InvalidAttribute, written.span, "a specification takes no `INIT` or `PRESET`")
            .help("the declaration gives the initial value");
        return;
    } else if ty.is_opaque() && object.typed.is_inv {
        errors.error(
            Code::InvalidAttribute,
            written.span,
            format!("{} cannot be `INV`", with_article(ty.keyword())),
        );
    } else if object.created.is_some() && !matches!(ty, Type::Dation(_) | Type::Error) {
        errors.error(Code::InvalidAttribute, written.span, "only a `DATION` takes `CREATED`");
    }
    if object.alias.is_some() {
        return;
    }
    for name in &object.typed.names {
        let text = &name.text;
        let is_predefined =
            cx.symbols.of(name).is_some_and(|symbol| matches!(symbol.kind, SymbolKind::Predefined(_)));
        if is_local {
            let text = format!(
                "`{text}` is specified inside a task or procedure, where `SPC` can only make an alias"
            );
            errors.error(Code::MisplacedDeclaration, name.span, text).help("specify it at module level");
        } else if is_predefined || cx.system.find(text).is_some() {
            // These need no `GLOBAL`.
        } else if object.global.is_none() {
            let is_device =
                matches!(written.kind, TypeKind::Dation(_) | TypeKind::Interrupt | TypeKind::Signal);
            if is_device && cx.module.has_holes {
                continue;
            }
            errors
                .error(
                    Code::InvalidGlobal,
                    name.span,
                    format!("the specification of `{text}` lacks `GLOBAL`"),
                )
                .help(match is_device {
                    true => format!("define `{text}` in the SYSTEM part, or import it with `GLOBAL(module)`"),
                    false => "`SPC` imports with `GLOBAL(module)`; what this module declares needs no `SPC`"
                        .to_owned(),
                });
        } else if cx.standard == Standard::OpenPearl
            && object.global.as_ref().is_some_and(|it| it.module.is_none())
        {
            errors
                .warning(
                    Code::BareGlobal,
                    name.span,
                    format!("`GLOBAL` names no module, so `{text}` is sought in `{}`", cx.module.name_text()),
                )
                .help("write `GLOBAL(module)`");
        }
    }
}
