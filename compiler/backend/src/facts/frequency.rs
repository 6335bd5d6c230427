//! Bounds how often code can run. What runs only a few times in the whole life of the program is cold: its
//! speed cannot matter, so it is translated in the way that g++ compiles fastest.

use super::calls::Callee;
use super::{Calls, Effort, Ranges};
use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::*;
use frontend::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// Even at a few nanoseconds more for each, so many runs of a statement cost less than compiling it does.
const MOST_COLD_RUNS: u64 = 10_000;

/// The side table of frequencies.
#[derive(Default)]
pub struct Frequency {
    starts: FxHashMap<SymbolId, u64>,
    activations: FxHashMap<SymbolId, u64>,
    /// The bodies that may run often.
    hot: FxHashSet<NodeId>,
    /// The routines that have such a body, their own or an inner one.
    with_hot_part: FxHashSet<SymbolId>,
}

impl Frequency {
    pub(super) fn bound(cx: &Context, calls: &Calls, ranges: &Ranges, effort: &Effort) -> Frequency {
        // The first round takes every task that is named to start without end, and so bounds how often each ACTIVATE runs.
        let mut starts = Frequency::count(cx, calls, ranges, effort, None).activations;
        let operands: FxHashSet<_> = (cx.index.statements.iter())
            .filter_map(|placed| match &placed.statement.kind {
                StatementKind::Tasking(it) => it.task.as_ref().map(|task| task.id),
                _ => None,
            })
            .collect();
        let bound = cx
            .index
            .exprs
            .iter()
            .filter(|expr| matches!(cx.ty(expr), Type::Task) && !operands.contains(&expr.id));
        starts.extend(bound.filter_map(|expr| cx.symbols.root(expr)).map(|task| (task, u64::MAX)));
        Frequency::count(cx, calls, ranges, effort, Some(&starts))
    }

    fn count(
        cx: &Context,
        calls: &Calls,
        ranges: &Ranges,
        effort: &Effort,
        activations: Option<&FxHashMap<SymbolId, u64>>,
    ) -> Frequency {
        let jumping: FxHashSet<_> = cx
            .index
            .statements
            .iter()
            .filter(|it| !it.statement.labels.is_empty())
            .map(|it| it.routine.name.id)
            .collect();
        let named: FxHashSet<_> = cx
            .index
            .exprs
            .iter()
            .filter(|it| matches!(cx.ty(it), Type::Task))
            .filter_map(|it| cx.symbols.root(it))
            .collect();
        let mut frequency = Frequency::default();
        // Callers come last among the groups.
        for (id, routine) in
            calls.groups.iter().rev().flatten().filter_map(|id| Some((*id, cx.index.routine_of.get(id)?)))
        {
            let is_unbounded =
                routine.global.is_some() || calls.bound.contains(&id) || effort.is_recursive(id);
            let starts = frequency.starts.entry(id).or_default();
            *starts = match activations {
                _ if is_unbounded => u64::MAX,
                _ if !routine.is_task() => (*starts).max(1),
                Some(activations) => activations.get(&id).map_or(1, |count| count.saturating_add(1)),
                None if named.contains(&id) => u64::MAX,
                None => 1,
            };
            let runs = if jumping.contains(&routine.name.id) { u64::MAX } else { *starts };
            let mut counter = Counter { cx, calls, ranges, frequency: &mut frequency, routine: id };
            counter.calls_at(routine.name.id, runs);
            counter.body(&routine.body, runs);
        }
        frequency
    }

    pub fn is_hot(&self, body: NodeId) -> bool {
        self.hot.contains(&body)
    }

    pub fn has_hot_part(&self, routine: SymbolId) -> bool {
        self.with_hot_part.contains(&routine)
    }

    pub fn is_called_often(&self, routine: SymbolId) -> bool {
        self.starts.get(&routine).is_some_and(|starts| *starts > MOST_COLD_RUNS)
    }
}

struct Counter<'a> {
    cx: &'a Context<'a>,
    calls: &'a Calls,
    ranges: &'a Ranges,
    frequency: &'a mut Frequency,
    routine: SymbolId,
}

impl Counter<'_> {
    fn body(&mut self, body: &Body, runs: u64) {
        if runs > MOST_COLD_RUNS {
            self.frequency.hot.insert(body.id);
            self.frequency.with_hot_part.insert(self.routine);
        }
        self.statements(&body.statements, runs);
    }

    fn statements(&mut self, statements: &[Statement], runs: u64) {
        for statement in statements {
            let mut runs = runs;
            match &statement.kind {
                StatementKind::Loop(it) => {
                    runs = runs.saturating_mul(self.ranges.most_passes(it));
                    self.body(&it.block.body, runs);
                }
                StatementKind::Block(block) => self.body(&block.body, runs),
                StatementKind::Tasking(it) if it.operation == TaskOperation::Activate => {
                    self.activation(it, runs)
                }
                StatementKind::On(on) => self.statements(on.reaction.as_slice(), runs),
                _ => statement.branches().for_each(|branch| self.statements(branch, runs)),
            }
            self.calls_at(statement.id, runs);
        }
    }

    fn activation(&mut self, it: &Tasking, runs: u64) {
        if let Some(task) = it.task.as_ref().and_then(|task| self.cx.symbols.root(task)) {
            let is_recurring = it.schedule.all.is_some() || it.schedule.when.is_some();
            let count = self.frequency.activations.entry(task).or_default();
            *count = count.saturating_add(if is_recurring { u64::MAX } else { runs });
        }
    }

    fn calls_at(&mut self, place: NodeId, runs: u64) {
        for callee in self.calls.made_by(place) {
            if let Callee::Own(id) = callee {
                let starts = self.frequency.starts.entry(*id).or_default();
                *starts = starts.saturating_add(runs);
            }
        }
    }
}
