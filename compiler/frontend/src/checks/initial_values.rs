//! The values of INIT and PRESET fill their slots and suit them (3.8).

use super::aliases::has_fixed_address;
use super::conversion::{accepts, check_received};
use crate::attributes::Context;
use crate::diagnostics::wording::count;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Expr, ExprKind, Literal, Monadic, Object};
use crate::types::{Type, fixed_range};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (object, routine) in cx.index.objects() {
        let Some(first) = object.typed.names.first() else { continue };
        let ty = &cx.types.stated(first).ty;
        let slots = cx.types.slot_count(ty).saturating_mul(object.typed.names.len() as u64);
        match (&object.init, &object.preset) {
            _ if ty.is_error() => {}
            (_, Some(values)) if matches!(ty.element(), Type::Sema) => {
                check_preset(cx, errors, object, values, slots)
            }
            _ if ty.is_opaque() => {}
            (Some(values), _) => {
                check_number(errors, object, ty, values, slots);
                values.iter().for_each(|value| check_value(cx, errors, value, routine.is_none()));
            }
            (None, _) => {
                for name in object.typed.names.iter().filter(|_| object.typed.is_inv) {
                    errors
                        .error(
                            Code::MissingInitialValue,
                            name.span,
                            format!("the constant `{}` has no value", name.text),
                        )
                        .help("add `INIT(...)`");
                }
            }
        }
    }
}

fn check_number(errors: &mut ErrorStack, object: &Object, ty: &Type, values: &[Expr], slots: u64) {
    let text = format!("`INIT` has {} for {}", count(values.len(), "value"), count(slots, "place"));
    if let Some(extra) = values.get(slots as usize) {
        errors.error(Code::InitialValueCount, extra.span, text);
    } else if (values.len() as u64) < slots && ty.is_simple() {
        errors
            .error(Code::InitialValueCount, object.typed.names[values.len()].span, text)
            .help("each name needs a value of its own");
    } else if (values.len() as u64) < slots && matches!(ty.element(), Type::Struct(_)) {
        errors
            .error(Code::InitialValueCount, object.typed.span, text)
            .help("each component needs a value of its own");
    }
}

fn check_value(cx: &Context, errors: &mut ErrorStack, value: &Expr, at_module_level: bool) {
    let Some(slot) = cx.types.receiver(value) else { return };
    let given = cx.types.of(value);
    let wanted = cx.types.show(slot);
    let text = match (slot, &given.ty, given.fixed()) {
        (Type::Error, ..) | (_, Type::Error, _) => return,
        (Type::Ref(_), ..) if at_module_level && given.is_object() && !has_fixed_address(cx, value) => {
            "at module level, the initial value of a reference must have constant indices and hold no call"
                .to_owned()
        }
        (Type::Ref(_), ..) if cx.call(value).is_some() => "a call cannot be an initial value".to_owned(),
        (Type::Ref(_), ..) => {
            return check_received(cx, errors, slot, value, value.span, &|| format!("`{wanted}`"));
        }
        (Type::Fixed(p) | Type::Float(p), _, Some(_))
            if written_precision(value).is_some_and(|written| written > *p) =>
        {
            format!("initializer must be of type {wanted} -- but is of type {}", cx.show(value))
        }
        (Type::Fixed(p), _, Some(number)) if !fixed_range(*p).contains(&number) => {
            format!("{number} lies outside `{wanted}`")
        }
        (Type::Float(p), _, Some(number)) if number.unsigned_abs() >> p != 0 => {
            format!("{number} has too many digits for `{wanted}`; write it as a `FLOAT`")
        }
        (Type::Fixed(_) | Type::Float(_), _, Some(_)) => return,
        (_, other, _) if accepts(cx.types, slot, other) => return,
        (_, other, _) if slot.keyword() == other.keyword() => {
            format!("initializer must be of type {wanted} -- but is of type {}", cx.show(value))
        }
        (_, other, _) => {
            format!("initializer must be of type {} -- but is of type {}", slot.keyword(), other.keyword())
        }
    };
    let error = errors.error(Code::InvalidInitialValue, value.span, text);
    match (slot, &given.ty) {
        (Type::Duration, Type::Fixed(_) | Type::Float(_)) => error.help("add a unit, as in `5 SEC`"),
        (Type::Char(_), Type::Char(length)) => error.help(format!("declare it as `CHAR({length})`")),
        (Type::Bit(_), Type::Fixed(_)) => error.help("bit strings are written like `'1'B`"),
        (Type::Fixed(_), Type::Float(_)) => error.help("write a whole number, or declare it as `FLOAT`"),
        _ => error,
    };
}

/// The precision that a lone FIXED literal states.
fn written_precision(value: &Expr) -> Option<u8> {
    match &value.kind {
        ExprKind::Literal(Literal::Fixed { precision, .. }) => *precision,
        ExprKind::Monadic { operator: Monadic::Plus | Monadic::Minus, operand } => written_precision(operand),
        _ => None,
    }
}

fn check_preset(cx: &Context, errors: &mut ErrorStack, object: &Object, values: &[Expr], semas: u64) {
    if values.len() as u64 > semas {
        let text = format!("`PRESET` has {} for {}", count(values.len(), "value"), count(semas, "semaphore"));
        errors.error(Code::InitialValueCount, object.typed.ty.span, text);
    }
    for value in values {
        if let Some(number) = cx.types.fixed(value).filter(|number| u32::try_from(*number).is_err()) {
            errors.error(
                Code::InvalidInitialValue,
                value.span,
                format!("a `SEMA` counts from 0 to {}, not {number}", u32::MAX),
            );
        }
    }
}
