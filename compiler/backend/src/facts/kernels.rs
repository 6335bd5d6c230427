//! Finds the small innermost loops that are worth a second, faster version.
//!
//! One test before a run of passes shows that no index and no simple FIXED operation in them can fail. FLOAT
//! results can be tested after the run, if the run can be undone: should that test fail, the ordinary version
//! repeats the passes and induces the signal at the right place.

use super::{Facts, Polling};
use frontend::attributes::Context;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use frontend::syntax::visit::{Visitor, walk_expr, walk_statement, walk_statements};
use frontend::types::Type;
use rustc_hash::FxHashSet;

/// The expression nodes of the largest loop that gets two versions.
const LARGEST_KERNEL: usize = 160;

/// Something to test at the first and the last pass of a run. It is linear in the counter, so that is enough.
pub enum Condition<'a> {
    /// The operation stays within its working precision.
    Fits(&'a Expr),
    /// The index lies within the bounds of this dimension of the array.
    InBounds { array: &'a Expr, dimension: usize, index: &'a Expr },
}

/// How the FLOAT tests of a kernel can wait until the end of a run.
pub enum Deferral<'a> {
    /// The body only assigns these private variables, and anything infinite stays in one of the accumulators.
    Reduction { assigned: Vec<SymbolId>, accumulators: Vec<SymbolId> },
    /// The body is one assignment to an element. Results are stored only once all have passed, which is right
    /// unless the target is one of the arrays in `rivals`.
    Map { target: &'a Expr, value: &'a Expr, rivals: Vec<&'a Expr> },
}

/// A loop that gets a faster version.
pub struct Kernel<'a> {
    pub counter: SymbolId,
    /// Each after those of its operands.
    pub conditions: Vec<Condition<'a>>,
    pub deferral: Option<Deferral<'a>>,
}

impl<'a> Kernel<'a> {
    pub fn of(cx: &'a Context<'a>, facts: &Facts, statement: &Statement, it: &'a Loop) -> Option<Kernel<'a>> {
        let counter = cx.symbols.id_of(it.variable.as_ref()?).filter(|id| !facts.escaping.contains(id))?;
        let (range, step, body) = (facts.ranges.counter(it), facts.ranges.or_one(&it.by), &it.block.body);
        let is_plain = it.to.is_some() && it.condition.is_none() && body.declarations.is_empty();
        let precision = cx.types.of_symbol(counter).working.min(31);
        if !is_plain
            || !range.fits(precision)
            || !step.fits(31)
            || step.contains(0)
            || facts.effort.polling(statement) == Polling::EveryPass
        {
            return None;
        }
        let mut survey = Survey { cx, exprs: Vec::new(), assigned: FxHashSet::default(), is_simple: true };
        walk_statements(&mut survey, &body.statements);
        if !survey.is_simple || survey.exprs.len() > LARGEST_KERNEL {
            return None;
        }
        let finder = Finder { cx, facts, counter, assigned: &survey.assigned };
        let conditions: Vec<_> = survey.exprs.iter().flat_map(|expr| finder.conditions(expr)).collect();
        let deferral = finder.deferral(&body.statements, &survey.exprs);
        (!conditions.is_empty() || deferral.is_some()).then_some(Kernel { counter, conditions, deferral })
    }
}

/// Lists what a body evaluates, operands first, and sees whether it only computes.
struct Survey<'a, 'c> {
    cx: &'c Context<'a>,
    exprs: Vec<&'a Expr>,
    assigned: FxHashSet<SymbolId>,
    is_simple: bool,
}

impl<'a> Visitor<'a> for Survey<'a, '_> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        use StatementKind::*;
        self.is_simple &= statement.labels.is_empty()
            && matches!(statement.kind, Assign { .. } | If(_) | Case(_) | Exit(_) | Return(_) | Empty);
        if let Assign { target, .. } = &statement.kind {
            self.assigned.extend(self.cx.symbols.root(target));
        }
        if self.is_simple {
            walk_statement(self, statement);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let mut stages = self.cx.types.steps(expr).iter().chain([self.cx.types.of(expr)]);
        self.is_simple &= !stages.any(|it| matches!(it.ty, Type::Proc(_) | Type::Sema));
        if self.cx.types.of(expr).constant.is_none() {
            walk_expr(self, expr);
            self.exprs.push(expr);
        }
    }
}

struct Finder<'a, 'c> {
    cx: &'c Context<'a>,
    facts: &'c Facts,
    counter: SymbolId,
    assigned: &'c FxHashSet<SymbolId>,
}

impl<'a> Finder<'a, '_> {
    /// The symbol that `expr` names, with no reference followed.
    fn named(&self, expr: &Expr) -> Option<SymbolId> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        self.cx.symbols.id_of(name).filter(|_| self.cx.types.steps(expr).is_empty())
    }

    /// Whether only an assignment to its own name can change the variable.
    fn is_unaliased(&self, id: SymbolId) -> bool {
        let symbol = &self.cx.symbols[id];
        matches!(
            symbol.kind,
            SymbolKind::Object | SymbolKind::LoopVariable | SymbolKind::Parameter { by_ident: false }
        ) && symbol.global_in.is_none()
            && !self.facts.escaping.contains(&id)
    }

    /// 0 if `expr` is the same in all passes, 1 if it is linear in the counter.
    fn degree(&self, expr: &Expr) -> Option<u32> {
        let operand = self.cx.types.of(expr);
        match &expr.kind {
            _ if !matches!(operand.ty, Type::Fixed(_)) || operand.working > 31 => None,
            _ if operand.constant.is_some() => Some(0),
            ExprKind::Name(_) => self
                .named(expr)
                .filter(|id| self.is_unaliased(*id) && !self.assigned.contains(id))
                .map(|id| u32::from(id == self.counter)),
            ExprKind::Parenthesized(inner) => self.degree(inner),
            ExprKind::Dyadic { operator: Dyadic::Add | Dyadic::Subtract, left, right, .. } => {
                Some(self.degree(left)?.max(self.degree(right)?))
            }
            ExprKind::Dyadic { operator: Dyadic::Multiply, left, right, .. } => {
                Some(self.degree(left)? + self.degree(right)?).filter(|degree| *degree <= 1)
            }
            _ => None,
        }
    }

    fn conditions(&self, expr: &'a Expr) -> Vec<Condition<'a>> {
        match &expr.kind {
            ExprKind::Dyadic { .. }
                if !self.facts.ranges.cannot_fail(expr) && self.degree(expr).is_some() =>
            {
                vec![Condition::Fits(expr)]
            }
            ExprKind::Apply { base: array, arguments } if self.is_fixed_array(array) => {
                let bounds = self.cx.ty(array).bounds();
                let is_open = |(dimension, index): &(usize, &Expr)| {
                    self.degree(index).is_some()
                        && !bounds
                            .is_some_and(|all| self.facts.ranges.of(index).is_within(all[*dimension].into()))
                };
                arguments
                    .iter()
                    .enumerate()
                    .filter(is_open)
                    .map(|(dimension, index)| Condition::InBounds { array, dimension, index })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether `array` has the same bounds in all passes, and they can be had without evaluating anything.
    fn is_fixed_array(&self, array: &Expr) -> bool {
        self.cx.ty(array).bounds().is_some()
            || self.named(array).is_some_and(|id| self.cx.symbols[id].kind != SymbolKind::Alias)
    }

    fn deferral(&self, statements: &'a [Statement], exprs: &[&'a Expr]) -> Option<Deferral<'a>> {
        let as_assignment = |statement: &'a Statement| match &statement.kind {
            StatementKind::Assign { target, value } => Some((target, value)),
            _ => None,
        };
        let assignments: Vec<_> = statements.iter().map(as_assignment).collect::<Option<_>>()?;
        let computes = |value: &Expr| {
            matches!(self.cx.ty(value), Type::Float(_)) && !spreading_operands(self.cx, value).is_empty()
        };
        match assignments[..] {
            _ if !assignments.iter().any(|(_, value)| computes(value)) => None,
            [(target @ Expr { kind: ExprKind::Apply { base, arguments }, .. }, value)] => {
                self.map(target, base, arguments, value, exprs)
            }
            _ => self.reduction(&assignments),
        }
    }

    fn reduction(&self, assignments: &[(&Expr, &Expr)]) -> Option<Deferral<'a>> {
        let (mut assigned, mut accumulators) = (Vec::new(), Vec::new());
        for (place, (target, value)) in assignments.iter().enumerate() {
            let id = self.named(target).filter(|id| {
                self.is_unaliased(*id) && self.cx.symbols.depth(*id) > 0 && !assigned.contains(id)
            })?;
            assigned.push(id);
            match self.cx.ty(target) {
                Type::Float(_) if self.spreads_to(id, value) => accumulators.push(id),
                Type::Float(_)
                    if assignments[place + 1..].iter().any(|(_, later)| self.spreads_to(id, later)) => {}
                Type::Fixed(_) => {}
                _ => return None,
            }
        }
        Some(Deferral::Reduction { assigned, accumulators })
    }

    /// Whether `value` is infinite or no number whenever the variable is.
    fn spreads_to(&self, variable: SymbolId, value: &Expr) -> bool {
        self.named(value.unparenthesized()) == Some(variable)
            || spreading_operands(self.cx, value).iter().any(|it| self.spreads_to(variable, it))
    }

    fn map(
        &self,
        target: &'a Expr,
        array: &Expr,
        indices: &[Expr],
        value: &'a Expr,
        exprs: &[&'a Expr],
    ) -> Option<Deferral<'a>> {
        let written = self.named(array)?;
        let is_own_element = |base: &Expr, others: &[Expr]| {
            self.named(base) == Some(written)
                && indices.iter().any(|index| self.named(index) == Some(self.counter))
                && indices
                    .iter()
                    .zip(others)
                    .all(|(a, b)| self.named(a).is_some() && self.named(a) == self.named(b))
        };
        let mut rivals = Vec::new();
        for expr in
            exprs.iter().filter(|expr| expr.id != target.id && matches!(self.cx.ty(expr), Type::Float(_)))
        {
            match &expr.kind {
                ExprKind::Apply { base, arguments } if is_own_element(base, arguments) => {}
                ExprKind::Apply { base, .. } if self.named(base)? != written && self.is_fixed_array(base) => {
                    rivals.push(&**base)
                }
                ExprKind::Name(_)
                    if matches!(
                        self.cx.symbols[self.named(expr)?].kind,
                        SymbolKind::Object | SymbolKind::Parameter { by_ident: false }
                    ) => {}
                ExprKind::Dyadic { .. } | ExprKind::Parenthesized(_)
                    if self.cx.types.steps(expr).is_empty() => {}
                ExprKind::Monadic { operator, .. } if *operator != Monadic::Cont => {}
                _ => return None,
            }
        }
        Some(Deferral::Map { target, value, rivals })
    }
}

/// The operands of a FLOAT operation that make its result infinite or no number whenever they are.
pub fn spreading_operands<'a>(cx: &Context, expr: &'a Expr) -> Vec<&'a Expr> {
    let expr = expr.unparenthesized();
    match &expr.kind {
        _ if !matches!(cx.ty(expr), Type::Float(_)) || cx.types.of(expr).constant.is_some() => Vec::new(),
        ExprKind::Monadic { operator: Monadic::Minus | Monadic::Abs, operand } => vec![operand],
        ExprKind::Dyadic {
            operator: Dyadic::Add | Dyadic::Subtract | Dyadic::Multiply, left, right, ..
        } => vec![left, right],
        ExprKind::Dyadic { operator: Dyadic::Divide, left, .. } if !matches!(cx.ty(left), Type::Duration) => {
            vec![left]
        }
        _ => Vec::new(),
    }
}
