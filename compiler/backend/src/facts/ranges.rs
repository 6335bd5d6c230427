//! The range of values that each FIXED expression can have.

use super::Interval;
use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Dyadic, Expr, ExprKind, Loop, Monadic};
use frontend::syntax::node_map::NodeMap;
use frontend::types::Type;

/// The side table of ranges.
#[derive(Default)]
pub struct Ranges {
    /// The values that an expression can yield, and whether its operation cannot fail.
    of_expr: NodeMap<(i64, i64, bool)>,
}

impl Ranges {
    /// `stored_in` gives the range of what a variable or array holds, or a function returns.
    pub(super) fn compute(cx: &Context, stored_in: impl Fn(SymbolId) -> Option<Interval>) -> Ranges {
        let mut ranges = Ranges::default();
        // The index lists each expression before its operands.
        for expr in cx.index.exprs.iter().rev().filter(|expr| matches!(cx.ty(expr), Type::Fixed(_))) {
            let stored = |symbol| stored_in(symbol).filter(|range| *range != Interval::EMPTY);
            let (range, is_safe) = evaluate(cx, expr, &mut |operand| ranges.of(operand), &mut { stored });
            ranges.of_expr.insert(expr.id, (range.low as i64, range.high as i64, is_safe));
        }
        ranges
    }

    pub(super) fn of_constants(cx: &Context) -> Ranges {
        let mut ranges = Ranges::default();
        for (expr, value) in cx.index.exprs.iter().filter_map(|expr| Some((expr, cx.types.fixed(expr)?))) {
            ranges.of_expr.insert(expr.id, (value, value, true));
        }
        ranges
    }

    /// The values that `expr` can yield.
    pub fn of(&self, expr: &Expr) -> Interval {
        self.of_expr
            .get(expr.id)
            .map_or(Interval::of_precision(63), |(low, high, _)| Interval::new(*low, *high))
    }

    /// Whether the operation `expr` always has a result, and within its working precision.
    pub fn cannot_fail(&self, expr: &Expr) -> bool {
        self.of_expr.get(expr.id).is_some_and(|(_, _, is_safe)| *is_safe)
    }

    /// The range of FROM or BY, which default to 1.
    pub fn or_one(&self, operand: &Option<Expr>) -> Interval {
        operand.as_ref().map_or(Interval::new(1, 1), |operand| self.of(operand))
    }

    /// The values that the counter of a loop has in its passes, before they are checked against its precision.
    pub fn counter(&self, it: &Loop) -> Interval {
        counter(it, &mut |operand| self.of(operand))
    }

    pub fn most_passes(&self, it: &Loop) -> u64 {
        let (counter, by) = (self.counter(it), self.or_one(&it.by));
        let least_step = if by.contains(0) { 1 } else { by.low.abs().min(by.high.abs()) };
        u64::try_from((counter.high - counter.low) / least_step + 1)
            .ok()
            .filter(|_| it.to.is_some())
            .unwrap_or(u64::MAX)
    }
}

pub(super) fn counter(it: &Loop, of: &mut impl FnMut(&Expr) -> Interval) -> Interval {
    let [from, by] = [&it.from, &it.by].map(|operand| operand.as_ref().map_or(Interval::new(1, 1), &mut *of));
    let to = it.to.as_ref().map_or(Interval::of_precision(63), of);
    if [from, by, to].contains(&Interval::EMPTY) {
        return Interval::EMPTY;
    }
    match (by.low >= 0, by.high <= 0) {
        (true, _) if it.to.is_some() => Interval::new(from.low, to.high.max(from.low)),
        (_, true) if it.to.is_some() => Interval::new(to.low.min(from.high), from.high),
        (true, _) => Interval::new(from.low, to.high),
        (_, true) => Interval::new(to.low, from.high),
        _ => from.hull(to),
    }
}

/// The range of a FIXED expression and whether its operation cannot fail, given those `of` its operands and of
/// what is `stored` in a variable or array or returned by a function.
pub(super) fn evaluate(
    cx: &Context,
    expr: &Expr,
    of: &mut impl FnMut(&Expr) -> Interval,
    stored: &mut impl FnMut(SymbolId) -> Option<Interval>,
) -> (Interval, bool) {
    let operand = cx.types.of(expr);
    let exact = match &expr.kind {
        _ if let Some(value) = operand.fixed() => Some((Interval::new(value, value), true)),
        _ if let Some(symbol) = source_of(cx, expr) => stored(symbol).map(|range| (range, false)),
        ExprKind::Parenthesized(inner) if matches!(cx.ty(inner), Type::Fixed(_)) => Some((of(inner), false)),
        ExprKind::Monadic { operator, operand } => {
            monadic(cx, *operator, operand, of).map(|range| (range, true))
        }
        ExprKind::Dyadic { operator: operator @ (Dyadic::Lwb | Dyadic::Upb), left, right, .. } => cx
            .types
            .fixed(left)
            .and_then(|number| bound(cx, *operator == Dyadic::Upb, number, right))
            .map(|range| (range, true)),
        ExprKind::Dyadic { operator, left, right, .. } => dyadic(*operator, of(left), of(right)),
        _ => None,
    };
    let (range, is_total) = exact.unwrap_or((Interval::of_precision(63), false));
    (range.checked(operand.working), is_total && range.fits(operand.working))
}

/// The variable, array or function whose value `expr` is, if it names one directly.
pub(super) fn source_of(cx: &Context, expr: &Expr) -> Option<SymbolId> {
    let (name, calls) = match &expr.kind {
        ExprKind::Apply { base, .. } if cx.types.steps(expr).is_empty() => (&**base, 0),
        _ => (expr, usize::from(matches!(cx.types.written(expr).ty, Type::Proc(_)))),
    };
    let ExprKind::Name(ident) = &name.kind else { return None };
    cx.symbols.id_of(ident).filter(|_| cx.types.steps(name).len() == calls)
}

fn monadic(
    cx: &Context,
    operator: Monadic,
    operand: &Expr,
    of: &mut impl FnMut(&Expr) -> Interval,
) -> Option<Interval> {
    Some(match (operator, cx.ty(operand)) {
        (Monadic::Plus | Monadic::Minus | Monadic::Abs, _) => match (operator, of(operand)) {
            (_, Interval::EMPTY) => Interval::EMPTY,
            (Monadic::Minus, a) => Interval::new(-a.high, -a.low),
            (Monadic::Abs, a) => Interval::new(0, a.magnitude()),
            (_, a) => a,
        },
        (Monadic::Sign, _) => Interval::new(-1, 1),
        (Monadic::ToFixed, Type::Bit(length)) => Interval::new(0, (1i128 << length) - 1),
        (Monadic::Upb, Type::Char(length)) => Interval::new(*length, *length),
        (Monadic::Upb, Type::AnyChar) => Interval::new(0, frontend::types::LONGEST_STRING),
        (Monadic::Lwb | Monadic::Upb, _) => bound(cx, operator == Monadic::Upb, 1, operand)?,
        _ => return None,
    })
}

fn bound(cx: &Context, is_upper: bool, dimension: i64, array: &Expr) -> Option<Interval> {
    let bounds = cx.ty(array).bounds()?.get(dimension as usize - 1)?;
    let bound = if is_upper { bounds.upper } else { bounds.lower };
    Some(Interval::new(bound, bound))
}

/// The exact results, and whether there is one for all operands.
fn dyadic(operator: Dyadic, a: Interval, b: Interval) -> Option<(Interval, bool)> {
    Some(match operator {
        _ if a == Interval::EMPTY || b == Interval::EMPTY => (Interval::EMPTY, false),
        Dyadic::Add => (a.corners(b, |a, b| a + b), true),
        Dyadic::Subtract => (a.corners(b, |a, b| a - b), true),
        Dyadic::Multiply => (a.corners(b, |a, b| a * b), true),
        Dyadic::Quotient if !b.contains(0) => (a.corners(b, |a, b| a / b), true),
        Dyadic::Quotient => {
            (Interval::new(if a.low.min(b.low) < 0 { -a.magnitude() } else { 0 }, a.magnitude()), false)
        }
        Dyadic::Rem => {
            let largest = (b.magnitude() - 1).max(0);
            // C++ leaves the remainder of the least number by -1 undefined.
            (
                Interval::new(a.low.clamp(-largest, 0), a.high.clamp(0, largest)),
                !b.contains(0) && !b.contains(-1),
            )
        }
        Dyadic::Fit => (a, true),
        _ => return None,
    })
}
