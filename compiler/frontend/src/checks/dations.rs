//! The attributes of dations fit together, and a user dation suits the system dation it is created on (8.1).

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::symbols::SymbolKind;
use crate::syntax::ast::{AccessMode, Direction, Ident, Object, TypeKind};
use crate::types::{Class, DationType, Extent, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for ty in &cx.index.types {
        let TypeKind::Dation(dation) = &ty.kind else { continue };
        if let Some(access) = dation.access.as_ref().filter(|access| access.mode == AccessMode::Forback) {
            errors
                .error(Code::InvalidDation, access.mode_span, "`FORBACK` is not supported")
                .help("`DIRECT` can move in both directions");
        }
        if let Some((tfu, max)) = dation.dim.as_ref().and_then(|dim| dim.tfu.zip(dim.tfu_max)) {
            errors.warning(Code::ObsoleteAttribute, tfu, "`MAX` after `TFU` has no effect").fix(
                "remove it",
                tfu.to(max),
                "TFU",
            );
        }
    }
    let declared =
        cx.index.objects().filter(|(_, routine)| routine.is_none()).map(|(object, _)| (object, true));
    for (object, is_declared) in declared.chain(cx.index.specifications().map(|(object, _)| (object, false)))
    {
        for name in &object.typed.names {
            let Type::Dation(dation) = &cx.types.stated(name).ty else { continue };
            let own_fault = if is_declared {
                declaration_fault(object, dation)
            } else {
                object.created.as_ref().map(|_| "is only specified, so it takes no `CREATED`")
            };
            if let Some(fault) = own_fault.or_else(|| attribute_fault(cx, dation)) {
                errors.error(Code::InvalidDation, name.span, format!("the dation `{}` {fault}", name.text));
            } else if let Some(device) = &object.created {
                check_device(cx, errors, name, dation, device);
            }
        }
    }
}

fn declaration_fault(object: &Object, dation: &DationType) -> Option<&'static str> {
    let states_access =
        matches!(&object.typed.ty.kind, TypeKind::Dation(written) if written.access.is_some());
    Some(match () {
        () if dation.is_system => "is declared, but `SYSTEM` goes only with `SPC`",
        () if object.created.is_none() => "needs `CREATED(...)` with the system dation that it works on",
        () if dation.is_basic && (states_access || !dation.extents.is_empty()) => {
            "is `BASIC`, so it takes no `DIM` and no access"
        }
        () if !dation.is_basic && dation.extents.is_empty() => "needs a `DIM`, such as `DIM(*,80)`",
        () if dation.extents.contains(&Extent::Unstated) => "needs the size of each dimension in its `DIM`",
        () => return None,
    })
}

fn attribute_fault(cx: &Context, dation: &DationType) -> Option<&'static str> {
    Some(match dation.access {
        _ if dation.is_system && !dation.extents.is_empty() => {
            "is a system dation, so it takes no `DIM` or `TFU`"
        }
        _ if dation.has_tfu && dation.extents == [Extent::Unbounded] => {
            "has `TFU`, which needs lines of a fixed length"
        }
        Some(access) if dation.has_tfu && !access.is_nostream => "has `TFU`, which needs `NOSTREAM`",
        Some(access) if access.is_cyclic && dation.extents.contains(&Extent::Unbounded) => {
            "is `CYCLIC`, so its `DIM` cannot have `*`"
        }
        _ if matches!(&dation.class, Class::Typed(element) if cx.types.contains_reference(element)) => {
            "cannot transfer references"
        }
        _ => return None,
    })
}

fn check_device(cx: &Context, errors: &mut ErrorStack, name: &Ident, dation: &DationType, device: &Ident) {
    let Some(id) = cx.symbols.id_of(device) else { return };
    let fault = match &cx.types.of_symbol(id).ty {
        Type::Error => return,
        Type::Dation(system) if system.is_system => {
            let class_suits = match (&dation.class, &system.class) {
                _ if dation.is_basic || system.is_basic => dation.is_basic == system.is_basic,
                (_, Class::All) | (Class::Alphic, Class::Alphic) | (Class::All, Class::Typed(_)) => true,
                (Class::Typed(a), Class::Typed(b)) => cx.types.same(a, b),
                _ => false,
            };
            if !class_suits {
                "is of another class"
            } else if system.direction != Direction::InOut && system.direction != dation.direction {
                "lacks its direction"
            } else {
                return;
            }
        }
        Type::Dation(_)
            if let Some(element) =
                cx.system.find(&device.text).filter(|_| cx.symbols[id].kind == SymbolKind::Import) =>
        {
            match cx.system.elements[element].system_name {
                // Linking reports that the specification does not suit the device.
                Some(_) => return,
                None => "is specified without `SYSTEM`",
            }
        }
        _ => "is no system dation",
    };
    let text = format!("the dation `{}` cannot be created on `{}`, which {fault}", name.text, device.text);
    let error = errors.error(Code::UnsuitableDevice, name.span, text);
    if let Some(span) = cx.symbols[id].span() {
        error.note(span, format!("`{}` is `{}`", device.text, cx.types.show(&cx.types.of_symbol(id).ty)));
    }
}
