//! The faster version of a small innermost loop. [`crate::facts::Kernel`] says why it is right.

use super::Generator;
use super::code::{Code, Effect, Form};
use super::run::{BUFFERED_PASSES, Run};
use crate::facts::{Condition, Deferral, Kernel};
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Expr, ExprKind, Loop, StatementKind};
use itertools::Itertools;

impl Generator<'_> {
    /// Writes the passes of `run` without their checks. Whatever passes it leaves are for the ordinary version.
    pub(super) fn kernel(&mut self, kernel: &Kernel, it: &Loop, run: &Run) {
        let mut tests = Vec::new();
        for condition in &kernel.conditions {
            tests.extend(
                [&run.counter, &run.last].map(|end| self.condition_at(condition, kernel.counter, end)),
            );
            match condition {
                Condition::Fits(expr) => self.routine.safe_operations.insert(expr.id),
                Condition::InBounds { index, .. } => self.routine.safe_indices.insert(index.id),
            };
        }
        // A deferred test is right only if nothing else in the body can fail.
        let deferred =
            kernel.deferral.as_ref().and_then(|deferral| Some((deferral, self.untested_body(deferral, it)?)));
        if let Some((Deferral::Map { target, rivals, .. }, _)) = &deferred {
            tests.extend(rivals.iter().filter_map(|rival| self.is_another_array(target, rival)));
        }
        if !tests.is_empty() || deferred.is_some() {
            let tests = tests.iter().unique().join(" && ");
            self.out.open(&if tests.is_empty() { tests } else { format!("if ({tests})") });
            match deferred {
                Some((Deferral::Reduction { assigned, accumulators }, body)) => {
                    self.reduction(it, run, body, assigned, accumulators)
                }
                Some((Deferral::Map { target, .. }, mut body)) => self.map(it, run, target, body.remove(0)),
                None => {
                    self.open_passes(it, run, "");
                    self.statements(&it.block.body.statements);
                    self.out.close(it.block.body.end);
                }
            }
            self.out.close(it.block.body.end);
        }
        self.routine.safe_operations.clear();
        self.routine.safe_indices.clear();
    }

    fn condition_at(&mut self, condition: &Condition, counter: SymbolId, end: &str) -> String {
        match condition {
            Condition::Fits(expr) => {
                format!("rt::fits<{}>({})", self.cx.types.of(expr).working, self.linear(expr, counter, end))
            }
            Condition::InBounds { array, dimension, index } => {
                let bounds = self.storage(array).1[*dimension].bounds();
                format!("rt::holds({bounds}, {})", self.linear(index, counter, end))
            }
        }
    }

    /// The exact value of `expr` in the pass whose counter is `end`.
    fn linear(&mut self, expr: &Expr, counter: SymbolId, end: &str) -> String {
        match &expr.unparenthesized().kind {
            ExprKind::Dyadic { operator, left, right, .. } if self.cx.types.fixed(expr).is_none() => {
                format!(
                    "(int64_t({}) {operator} {})",
                    self.linear(left, counter, end),
                    self.linear(right, counter, end)
                )
            }
            ExprKind::Name(name) if self.symbol(name) == counter => end.to_owned(),
            _ => self.value(expr).to_string(),
        }
    }

    /// For a reduction its assignments, for a map its value; without FLOAT tests.
    fn untested_body(&mut self, deferral: &Deferral, it: &Loop) -> Option<Vec<Code>> {
        let mut codes = Vec::new();
        for statement in &it.block.body.statements {
            let StatementKind::Assign { target, value } = &statement.kind else { return None };
            let (place, value) = (self.place(target), self.without_tests(value, self.cx.ty(target)));
            if place.total_effect().max(value.total_effect()) >= Effect::Fails {
                return None;
            }
            codes.push(match deferral {
                Deferral::Map { .. } => value,
                Deferral::Reduction { .. } => {
                    value.map(Effect::Stable, |value| format!("{place} = {value:#}"))
                }
            });
        }
        Some(codes)
    }

    /// Two arrays of FLOAT are the same or do not overlap. Two declared ones are never the same.
    fn is_another_array(&mut self, target: &Expr, rival: &Expr) -> Option<String> {
        let ExprKind::Apply { base, .. } = &target.kind else { return None };
        let (a, b) = (self.storage(base).0, self.storage(rival).0);
        let is_declared = |array: &Expr, code: &Code| {
            code.form == Form::Place
                && array.head().is_some_and(|name| self.cx.symbols.root(array) == Some(self.symbol(name)))
        };
        (!is_declared(base, &a) || !is_declared(rival, &b)).then(|| format!("!rt::same({a:#}, {b:#})"))
    }

    fn reduction(
        &mut self,
        it: &Loop,
        run: &Run,
        body: Vec<Code>,
        assigned: &[SymbolId],
        accumulators: &[SymbolId],
    ) {
        let variables = assigned.iter().map(|id| self.name(*id)).chain([run.counter.clone()]).collect_vec();
        let saved = variables.into_iter().map(|variable| (variable, self.temporary("old"))).collect_vec();
        self.out
            .line(&saved.iter().map(|(variable, old)| format!("const auto {old} = {variable};")).join(" "));
        self.open_passes(it, run, "");
        for (statement, code) in it.block.body.statements.iter().zip(body) {
            self.out.at(statement.span);
            self.simple(code);
        }
        self.out.close(it.block.body.end);
        let failed = accumulators.iter().map(|id| format!("!rt::isFinite({})", self.name(*id))).join(" || ");
        self.out.line(&format!(
            "if ({failed}) {{ {} }}",
            saved.iter().map(|(variable, old)| format!("{variable} = {old};")).join(" ")
        ));
    }

    fn map(&mut self, it: &Loop, run: &Run, target: &Expr, value: Code) {
        let (results, first, element) =
            (self.temporary("results"), self.temporary("first"), self.cpp_type(self.cx.ty(target)));
        let Run { counter, .. } = run;
        self.out.line(&format!("{element} buffer_[{BUFFERED_PASSES}]; rt::Results {results}(buffer_); const auto {first} = {counter};"));
        self.open_passes(it, run, "");
        self.out.at(target.span);
        self.simple(value.map(Effect::Stable, |value| format!("{results}.add({value:#})")));
        self.out.close(it.block.body.end);
        // For a long copy of known length g++ picks string instructions, which are slower than the C library.
        let is_long = self.facts.ranges.most_passes(it) > 16;
        self.out.line(&if is_long {
            format!("{counter} = rt::opaque({first});")
        } else {
            format!("{counter} = {first};")
        });
        self.open_passes(it, run, &format!("if ({results}.rewind()) "));
        self.out.at(target.span);
        let store = self.place(target).map(Effect::Stable, |place| format!("{place} = {results}.next()"));
        self.simple(store);
        self.out.close(it.block.body.end);
    }
}
