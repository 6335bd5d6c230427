//! The items of a transfer are data, variables for input, and of the dation's type (8.2, 8.5).

use super::assignment::check_changeable;
use super::conversion::accepts;
use super::transfers::suitable_dation;
use crate::attributes::Context;
use crate::diagnostics::wording::with_article;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::Standard;
use crate::syntax::ast::{Expr, ExprKind, Transfer, TransferOperation};
use crate::syntax::subject;
use crate::types::{Category, Class, StructId, Type};
use rustc_hash::FxHashSet;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (_, transfer) in cx.index.transfers() {
        use TransferOperation::*;
        let operation = transfer.operation;
        for item in transfer.items.iter().filter(|item| !cx.ty(item).is_error()) {
            if matches!(item.kind, ExprKind::Slice { .. })
                && cx.standard == Standard::Pearl90
                && !matches!(operation, Put | Get | Write | Read)
            {
                errors.warning(
                    Code::NotPearl90,
                    item.span,
                    format!("PEARL90 has no slices in `{operation}`"),
                );
            }
            if let Some(fault) = item_fault(cx, transfer, item) {
                errors.error(
                    Code::InvalidItem,
                    item.span,
                    format!("`{operation}` cannot transfer {}, {fault}", subject(item)),
                );
            } else if !operation.is_input() || check_changeable(cx, errors, item, item.span) {
                check_element_type(cx, errors, transfer, item);
            }
        }
    }
}

/// Why `item` can be transferred under no format and on no dation.
pub fn item_fault(cx: &Context, transfer: &Transfer, item: &Expr) -> Option<String> {
    let operand = cx.types.of(item);
    if matches!(operand.ty, Type::Ref(_)) {
        Some("which is a reference; `CONT` before it reads into its object".to_owned())
    } else if operand.ty.is_opaque() || matches!(operand.ty, Type::Nil) {
        Some(format!("which is {} and has no value", with_article(operand.ty.element().keyword())))
    } else if cx.types.contains_reference(&operand.ty) {
        Some("which holds references".to_owned())
    } else if transfer.operation.is_input() && matches!(operand.category, Category::Selection { .. }) {
        Some("since input needs a whole variable, element or component".to_owned())
    } else if transfer.operation.is_input() && matches!(item.kind, ExprKind::Literal(_)) {
        Some("since input needs a variable; a prompt takes a `PUT` of its own".to_owned())
    } else {
        None
    }
}

fn check_element_type(cx: &Context, errors: &mut ErrorStack, transfer: &Transfer, item: &Expr) {
    let Some(dation) = suitable_dation(cx, transfer) else { return };
    let Class::Typed(element) = &dation.class else { return };
    let (ty, is_input) = (cx.ty(item), transfer.operation.is_input());
    let suits = match ty {
        Type::Array(_) if dation.is_basic => true,
        Type::Struct(_) if dation.is_basic => cx.types.same(element, ty),
        _ => consists_of(cx, element, ty, is_input, &mut FxHashSet::default()),
    };
    if !suits {
        let text = format!(
            "{} transfers `{}`, but {} is `{}`",
            subject(&transfer.partner),
            cx.types.show(element),
            subject(item),
            cx.show(item)
        );
        errors.error(Code::InvalidItem, item.span, text);
    }
}

/// An array stands for its elements, and a structure for its components unless it is itself an element.
/// A structure may be a part of `ty` in very many ways, so each is `searched` once.
fn consists_of(
    cx: &Context,
    element: &Type,
    ty: &Type,
    must_be_exact: bool,
    searched: &mut FxHashSet<StructId>,
) -> bool {
    match ty {
        _ if cx.types.same(element, ty) => true,
        Type::Array(array) => consists_of(cx, element, &array.element, must_be_exact, searched),
        Type::Struct(id) if !searched.insert(*id) => true,
        Type::Struct(id) => cx.types[*id]
            .components
            .iter()
            .all(|it| consists_of(cx, element, &it.ty, must_be_exact, searched)),
        _ => !must_be_exact && accepts(cx.types, element, ty),
    }
}
