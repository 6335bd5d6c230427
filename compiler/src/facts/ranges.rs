//! The range of values that each FIXED expression can have, from constants, precisions and loop headers.

use crate::attributes::Context;
use crate::node_map::NodeMap;
use crate::symbols::SymbolId;
use crate::syntax::ast::{Dyadic, Expr, ExprKind, Loop, Monadic, Statement, StatementKind};
use crate::types::{Type, fixed_range};
use crate::visit::{Visitor, walk_expr, walk_exprs, walk_module, walk_statement};
use rustc_hash::{FxHashMap, FxHashSet};

/// The whole numbers from `low` to `high`. It is wide enough for the exact result of any operation on FIXED(63).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(low: impl Into<i128>, high: impl Into<i128>) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    pub fn of_precision(precision: u8) -> Interval {
        let range = fixed_range(precision);
        Interval::new(*range.start(), *range.end())
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn fits(self, precision: u8) -> bool {
        self.is_within(Interval::of_precision(precision))
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// What is left after a check against `precision`. If nothing is, any answer is true.
    fn checked(self, precision: u8) -> Interval {
        let limit = Interval::of_precision(precision);
        let passed = Interval::new(self.low.max(limit.low), self.high.min(limit.high));
        if passed.low <= passed.high { passed } else { limit }
    }

    fn corners(self, other: Interval, operation: fn(i128, i128) -> i128) -> Interval {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        let all = corners.as_flattened().iter().copied();
        Interval::new(all.clone().fold(i128::MAX, i128::min), all.fold(i128::MIN, i128::max))
    }
}

/// The side table of ranges.
#[derive(Default)]
pub struct Ranges {
    of_expr: NodeMap<Interval>,
    /// For an operation whose result is defined for all its operands, the range before any check.
    unchecked: NodeMap<Interval>,
}

impl Ranges {
    pub(super) fn compute(cx: &Context, escaping: &FxHashSet<SymbolId>) -> Ranges {
        let mut analysis =
            Analysis { cx, escaping, ranges: Ranges::default(), control_variables: FxHashMap::default() };
        walk_module(&mut analysis, cx.module);
        analysis.ranges
    }

    pub(super) fn of_constants(cx: &Context) -> Ranges {
        let mut ranges = Ranges::default();
        for (expr, value) in cx.index.exprs.iter().filter_map(|expr| Some((expr, cx.types.fixed(expr)?))) {
            ranges.of_expr.insert(expr.id, Interval::new(value, value));
        }
        ranges
    }

    /// The values that `expr` can yield.
    pub fn of(&self, expr: &Expr) -> Interval {
        self.of_expr.get(expr.id).copied().unwrap_or(Interval::of_precision(63))
    }

    /// Whether the operation `expr` always gives a result within `precision`.
    pub fn cannot_fail(&self, expr: &Expr, precision: u8) -> bool {
        self.unchecked.get(expr.id).is_some_and(|interval| interval.fits(precision))
    }

    /// The range of FROM or BY, which default to 1.
    pub fn or_one(&self, operand: &Option<Expr>) -> Interval {
        operand.as_ref().map_or(Interval::new(1, 1), |operand| self.of(operand))
    }

    /// The values that the counter of a loop has in its passes, before they are checked against its precision.
    pub fn counter(&self, it: &Loop) -> Interval {
        let (from, by) = (self.or_one(&it.from), self.or_one(&it.by));
        let to = it.to.as_ref().map_or(Interval::of_precision(63), |to| self.of(to));
        let low = if by.low >= 0 { from.low } else { from.low.min(to.low) };
        let high = if by.high <= 0 { from.high } else { from.high.max(to.high) };
        match &it.to {
            Some(_) if by.low > 0 && to.high >= low => Interval::new(low, to.high),
            Some(_) if by.high < 0 && to.low <= high => Interval::new(to.low, high),
            _ => Interval::new(low, high),
        }
    }
}

struct Analysis<'a> {
    cx: &'a Context<'a>,
    escaping: &'a FxHashSet<SymbolId>,
    ranges: Ranges,
    control_variables: FxHashMap<SymbolId, Interval>,
}

impl Analysis<'_> {
    fn unchecked(&self, expr: &Expr) -> Option<Interval> {
        match &expr.kind {
            ExprKind::Name(name) => self.control_variables.get(&self.cx.symbols.id_of(name)?).copied(),
            ExprKind::Parenthesized(inner) => self.ranges.of_expr.get(inner.id).copied(),
            ExprKind::Monadic { operator, operand } => self.monadic(*operator, operand),
            ExprKind::Dyadic { operator, left, right, .. } => self.dyadic(*operator, left, right),
            _ => None,
        }
    }

    fn monadic(&self, operator: Monadic, operand: &Expr) -> Option<Interval> {
        let a = self.ranges.of(operand);
        Some(match (operator, self.cx.ty(operand)) {
            (Monadic::Plus, _) => a,
            (Monadic::Minus, _) => Interval::new(-a.high, -a.low),
            (Monadic::Abs, _) => Interval::new(0, a.magnitude()),
            (Monadic::Sign, _) => Interval::new(-1, 1),
            (Monadic::ToFixed, Type::Bit(length)) => Interval::new(0, (1i128 << length) - 1),
            (Monadic::Upb, Type::Char(length)) => Interval::new(*length, *length),
            (Monadic::Lwb | Monadic::Upb, _) => self.bound(operator == Monadic::Upb, 1, operand)?,
            _ => return None,
        })
    }

    fn bound(&self, is_upper: bool, dimension: i64, array: &Expr) -> Option<Interval> {
        let bounds = self.cx.ty(array).bounds()?.get(dimension as usize - 1)?;
        let bound = if is_upper { bounds.upper } else { bounds.lower };
        Some(Interval::new(bound, bound))
    }

    fn dyadic(&self, operator: Dyadic, left: &Expr, right: &Expr) -> Option<Interval> {
        let (a, b) = (self.ranges.of(left), self.ranges.of(right));
        Some(match operator {
            Dyadic::Add => a.corners(b, |a, b| a + b),
            Dyadic::Subtract => a.corners(b, |a, b| a - b),
            Dyadic::Multiply => a.corners(b, |a, b| a * b),
            Dyadic::Quotient if !b.contains(0) => a.corners(b, |a, b| a / b),
            Dyadic::Rem if !b.contains(0) && !b.contains(-1) => {
                let largest = b.magnitude() - 1;
                Interval::new(a.low.clamp(-largest, 0), a.high.clamp(0, largest))
            }
            Dyadic::Fit => a,
            Dyadic::Lwb | Dyadic::Upb => {
                self.bound(operator == Dyadic::Upb, self.cx.types.fixed(left)?, right)?
            }
            _ => return None,
        })
    }
}

impl<'a> Visitor<'a> for Analysis<'_> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        let StatementKind::Loop(it) = &statement.kind else { return walk_statement(self, statement) };
        walk_exprs(self, [&it.from, &it.by, &it.to].into_iter().flatten());
        if let Some(id) = it
            .variable
            .as_ref()
            .and_then(|name| self.cx.symbols.id_of(name))
            .filter(|id| !self.escaping.contains(id))
        {
            self.control_variables.insert(id, self.ranges.counter(it));
        }
        walk_exprs(self, &it.condition);
        self.visit_body(&it.block.body);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let operand = self.cx.types.of(expr);
        if let Some(value) = operand.fixed() {
            return self.ranges.of_expr.insert(expr.id, Interval::new(value, value));
        }
        walk_expr(self, expr);
        if let Type::Fixed(_) = operand.ty {
            let unchecked = self.unchecked(expr).filter(|_| self.cx.types.steps(expr).is_empty());
            if let Some(unchecked) = unchecked {
                self.ranges.unchecked.insert(expr.id, unchecked);
            }
            self.ranges
                .of_expr
                .insert(expr.id, unchecked.unwrap_or(Interval::of_precision(63)).checked(operand.working));
        }
    }
}
