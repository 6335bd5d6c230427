//! An alias names an existing object of the same type (2.6).

use super::conversion::check_inv_is_kept;
use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::syntax::ast::{Expr, ExprKind, Monadic};
use crate::syntax::subject;
use crate::types::{Passing, Type};

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    for (object, routine) in cx.index.specifications() {
        let (Some(target), Some(name)) = (&object.alias, object.typed.names.first()) else { continue };
        let (alias, given) = (cx.types.stated(name), cx.types.of(target));
        let fault = if given.ty.is_error() || alias.ty.is_error() {
            continue;
        } else if !given.is_object() || matches!(given.ty, Type::Proc(_) | Type::Task) {
            "is not a variable".to_owned()
        } else if !cx.types.same(&alias.ty, &given.ty) {
            format!("is `{}`, not `{}`", cx.show(target), cx.types.show(&alias.ty))
        } else if given.is_inv() && !alias.is_inv() {
            "is `INV`, which an alias must keep".to_owned()
        } else if routine.is_none() && !has_fixed_address(cx, target) {
            "must have constant indices and hold no call at module level".to_owned()
        } else {
            let receiver = (&alias.ty, Passing::Name { is_inv: alias.is_inv() });
            check_inv_is_kept(cx, errors, receiver, target, target.span, &|| format!("`{}`", name.text));
            continue;
        };
        errors.error(
            Code::InvalidAlias,
            target.span,
            format!("`{}` cannot be an alias: {} {fault}", name.text, subject(target)),
        );
    }
}

/// Whether the place of `name` depends on no call and no variable index.
pub fn has_fixed_address(cx: &Context, name: &Expr) -> bool {
    let is_constant = |index: &Expr| cx.types.fixed(index).is_some() || cx.ty(index).is_error();
    let is_fixed = |base: &Expr| has_fixed_address(cx, base);
    cx.types.steps(name).iter().all(|before| matches!(before.ty, Type::Ref(_)))
        && match &name.kind {
            ExprKind::Apply { base, arguments } => {
                !matches!(cx.ty(base), Type::Proc(_)) && arguments.iter().all(is_constant) && is_fixed(base)
            }
            ExprKind::Component { base, .. } | ExprKind::Parenthesized(base) => is_fixed(base),
            ExprKind::Monadic { operator: Monadic::Cont, operand } => is_fixed(operand),
            ExprKind::Name(_) => true,
            _ => false,
        }
}
