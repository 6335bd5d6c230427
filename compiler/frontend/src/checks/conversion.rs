//! What a receiver accepts (4.8) and what a reference can be bound to (3.6). Several checks ask this.

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::syntax::ast::{Dyadic, Expr, ExprKind, Monadic};
use crate::syntax::subject;
use crate::types::{Passing, RefType, Type, Types, dropped_inv, fixed_range};

/// Whether a value of type `source` can be stored in a `receiver` that is no reference.
pub fn accepts(types: &Types, receiver: &Type, source: &Type) -> bool {
    match (receiver, source) {
        (Type::Fixed(p), Type::Fixed(q))
        | (Type::Float(p), Type::Fixed(q) | Type::Float(q))
        | (Type::Bit(p), Type::Bit(q)) => q <= p,
        (Type::Char(n), Type::Char(m)) => m <= n,
        (Type::Char(_), Type::AnyChar) | (Type::AnyChar, Type::Char(_)) => true,
        _ => types.same(receiver, source),
    }
}

/// Reports at `blame` if an INV within `source` is lost when that is passed to `receiver`, which `place` names.
pub fn check_inv_is_kept(
    cx: &Context,
    errors: &mut ErrorStack,
    (receiver, passing): (&Type, Passing),
    source: &Expr,
    blame: Span,
    place: &dyn Fn() -> String,
) {
    let given = cx.ty(source);
    let (receiver, passing) = match receiver {
        // A reference that is bound to an object is a second name for it.
        Type::Ref(it) if !matches!(given, Type::Ref(_)) => (&it.target, Passing::Name { is_inv: it.is_inv }),
        _ => (receiver, passing),
    };
    if let Some(dropped) = dropped_inv((receiver, cx.types), (given, cx.types), passing) {
        let giver = if source.head().is_some() { subject(source) } else { "the value".to_owned() };
        dropped.report(errors, blame, &place(), &giver);
    }
}

/// Whether `expr` is a literal, perhaps signed: such a value can stand for an INV object.
pub fn is_literal(expr: &Expr) -> bool {
    match &expr.unparenthesized().kind {
        ExprKind::Monadic { operator: Monadic::Plus | Monadic::Minus, operand } => {
            matches!(operand.kind, ExprKind::Literal(_))
        }
        other => matches!(other, ExprKind::Literal(_)),
    }
}

/// Reports at `blame` unless `receiver` takes `source`. `place` names the receiver.
pub fn check_received(
    cx: &Context,
    errors: &mut ErrorStack,
    receiver: &Type,
    source: &Expr,
    blame: Span,
    place: &dyn Fn() -> String,
) {
    let given = cx.ty(source);
    if let Type::Ref(reference) = receiver {
        if !check_bound(cx, errors, reference, source, blame) {
            return;
        }
    } else if !accepts(cx.types, receiver, given) {
        let text = format!(
            "{} is `{}` and cannot take a value of type `{}`",
            place(),
            cx.types.show(receiver),
            cx.show(source)
        );
        let error = errors.error(Code::TypeMismatch, blame, text);
        if let Some(remedy) = remedy(receiver, given, source) {
            error.help(remedy);
        }
        if let (Type::Float(23), Type::Float(_), Some(operand)) =
            (receiver, given, wide_fixed_operand(cx, source))
        {
            error.help(format!(
                "the result is `FLOAT(52)` since {} is `{}`",
                subject(operand),
                cx.show(operand)
            ));
        }
        return;
    } else if let (Type::Fixed(precision), Some(value)) = (receiver, cx.types.fixed(source))
        && !fixed_range(*precision).contains(&value)
    {
        errors.warning(
            Code::SureFailure,
            source.span,
            format!("this always fails: {value} lies outside `FIXED({precision})`"),
        );
    }
    check_inv_is_kept(cx, errors, (receiver, Passing::Copy), source, blame, place);
}

/// A FIXED operand in `expr` that has more digits than a `FLOAT(23)` (4.4).
fn wide_fixed_operand<'e>(cx: &Context, expr: &'e Expr) -> Option<&'e Expr> {
    match &expr.kind {
        ExprKind::Dyadic { operator: Dyadic::Power, left: operand, .. }
        | ExprKind::Monadic { operand, .. }
        | ExprKind::Parenthesized(operand) => wide_fixed_operand(cx, operand),
        ExprKind::Dyadic { left, right, .. } => {
            wide_fixed_operand(cx, left).or_else(|| wide_fixed_operand(cx, right))
        }
        _ => (expr.head().is_some() && matches!(cx.ty(expr), Type::Fixed(24..))).then_some(expr),
    }
}

fn remedy(receiver: &Type, given: &Type, source: &Expr) -> Option<String> {
    let divides = matches!(source.unparenthesized().kind, ExprKind::Dyadic { operator: Dyadic::Divide, .. });
    Some(match (receiver, given) {
        (Type::Fixed(_), Type::Float(_)) if divides => {
            "`/` always gives a `FLOAT`; `//` divides whole numbers".into()
        }
        (Type::Fixed(_), Type::Float(_)) => "`ROUND` and `ENTIER` turn a `FLOAT` into a `FIXED`".into(),
        (Type::Fixed(p), Type::Fixed(_)) => {
            format!("nothing narrows by itself: write `(...) FIT 0({p})`, or widen the receiver")
        }
        (Type::Float(p), Type::Float(_)) => {
            format!("nothing narrows by itself: write `(...) FIT 0.0({p})`, or use `FLOAT(52)`")
        }
        (Type::Float(p), Type::Fixed(_)) => {
            format!("digits may be lost: write `TOFLOAT (...) FIT 0.0({p})`, or widen the receiver")
        }
        (Type::Bit(n), Type::Bit(_)) => format!("select the bits to keep, as in `.BIT(1:{n})`"),
        (Type::Char(n), Type::Char(_)) => {
            format!("select the characters to keep, as in `.CHAR(1:{n})`, or lengthen the receiver")
        }
        (Type::Duration, Type::Fixed(_) | Type::Float(_)) => {
            "a duration needs a unit, as in `5 SEC` or `n * 1 SEC`".into()
        }
        (Type::Fixed(_) | Type::Float(_), Type::Duration) => {
            "divide by `1 SEC` to get the seconds as a `FLOAT`".into()
        }
        (Type::Bit(_), Type::Fixed(_)) => {
            "bit strings are written like `'1'B`; `TOBIT` converts a number".into()
        }
        (Type::Fixed(_), Type::Bit(_) | Type::Char(1)) => "`TOFIXED` converts it".into(),
        (Type::Clock, Type::Duration) => "add it to a time of day, as in `NOW + 5 SEC`".into(),
        (Type::Clock, Type::Fixed(_)) => "a time of day is written like `12:30:00`".into(),
        (_, Type::Array(_)) => "pick one element with an index".into(),
        (Type::Bit(_), Type::Char(_)) => "a bit string ends in `B`, as in `'1'B`".into(),
        (Type::Char(_), Type::Fixed(_) | Type::Float(_))
        | (Type::Fixed(_) | Type::Float(_), Type::Char(_)) => {
            "`CONVERT` turns numbers into text and back".into()
        }
        _ => return None,
    })
}

/// Reports at `blame` unless `reference` can be bound to `source`, and tells whether it can.
fn check_bound(
    cx: &Context,
    errors: &mut ErrorStack,
    reference: &RefType,
    source: &Expr,
    blame: Span,
) -> bool {
    let given = cx.types.of(source);
    let (object, is_inv) = match &given.ty {
        Type::Nil | Type::Error => return true,
        Type::Ref(copied) => (&copied.target, copied.is_inv),
        other => (other, given.is_inv() || is_literal(source)),
    };
    let wanted = format!("`REF {}`", cx.types.show_with(&reference.target, reference.is_inv));
    let name = subject(source);
    if !matches!(given.ty, Type::Ref(_)) && !given.is_object() && !is_literal(source) {
        errors
            .error(
                Code::InvalidBinding,
                blame,
                format!("a {wanted} can only designate an object, not a computed value"),
            )
            .help("to store a value through a reference, write `CONT r := ...`");
    } else if !cx.types.designates(&reference.target, object) {
        let text = format!("a {wanted} cannot designate {name}, which is `{}`", cx.show(source));
        errors.error(Code::InvalidBinding, blame, text).help(match is_literal(source) && !reference.is_inv {
            true => "to store a value through a reference, write `CONT r := ...`",
            false => "a reference needs an object of exactly its type",
        });
    } else if is_inv && !reference.is_inv {
        errors
            .error(
                Code::InvalidBinding,
                blame,
                format!("a {wanted} cannot designate {name}, which is constant"),
            )
            .help("only a `REF INV` can; to store a value through a reference, write `CONT r := ...`");
    } else {
        return true;
    }
    false
}
