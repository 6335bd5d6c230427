//! Bounds how often code can run. What runs only a few times in the whole life of the program is cold: its
//! speed cannot matter, so it is translated in the way that g++ compiles fastest.

use super::calls::Callee;
use super::{Calls, Effort, Ranges};
use crate::attributes::Context;
use crate::symbols::SymbolId;
use crate::syntax::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Even at a few nanoseconds more for each, so many runs of a statement cost less than compiling it does.
const MOST_COLD_RUNS: u64 = 10_000;

/// The side table of frequencies.
#[derive(Default)]
pub struct Frequency {
    starts: FxHashMap<SymbolId, u64>,
    /// The bodies that may run often.
    hot: FxHashSet<NodeId>,
    /// The routines that have such a body, their own or an inner one.
    with_hot_part: FxHashSet<SymbolId>,
}

impl Frequency {
    pub(super) fn bound(cx: &Context, calls: &Calls, ranges: &Ranges, effort: &Effort) -> Frequency {
        let routines: FxHashMap<_, _> =
            cx.module.routines().filter_map(|it| Some((cx.symbols.id_of(&it.name)?, it))).collect();
        let jumping: FxHashSet<_> = cx
            .index
            .statements
            .iter()
            .filter(|it| !it.statement.labels.is_empty())
            .map(|it| it.routine.name.id)
            .collect();
        let mut frequency = Frequency::default();
        // Callers come last among the groups.
        for (id, routine) in
            calls.groups.iter().rev().flatten().filter_map(|id| Some((*id, routines.get(id)?)))
        {
            let is_unbounded =
                routine.global.is_some() || calls.bound.contains(&id) || effort.is_recursive(id);
            let starts = frequency.starts.entry(id).or_default();
            *starts = if is_unbounded { u64::MAX } else { (*starts).max(1) };
            let runs = if jumping.contains(&routine.name.id) { u64::MAX } else { *starts };
            let mut counter = Counter { calls, ranges, frequency: &mut frequency, routine: id };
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
                StatementKind::On(on) => self.statements(on.reaction.as_slice(), runs),
                _ => statement.branches().for_each(|branch| self.statements(branch, runs)),
            }
            self.calls_at(statement.id, runs);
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
