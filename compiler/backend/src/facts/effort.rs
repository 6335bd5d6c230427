//! Estimates the time and the stack that code needs, to place polls and stack tests only where they matter.
//!
//! Between two polls a task does a bounded amount of work, and between two stack tests it uses a bounded amount
//! of stack, which the runtime keeps in reserve.

use super::calls::{Callee, Calls};
use super::frames;
use super::last_calls::{LastCalls, Recursion};
use super::ranges::Ranges;
use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::*;
use frontend::syntax::visit::*;
use frontend::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// The work, in expression nodes, that a loop or a callee may do without a poll: a few microseconds.
const MOST_WORK: u64 = 4_096;
/// A pass that does more work than this hardly notices a poll.
const LIGHT_PASS: u64 = 512;
/// The work of one call into the runtime.
const RUNTIME_CALL: u64 = 128;
/// The stack that a chain of calls may use without a test.
const MOST_UNTESTED_BYTES: u64 = 16 << 10;

/// On a routine with more nodes than this, more in one statement, or more loops inside each other, the optimiser
/// of g++ needs minutes.
const LARGEST_ROUTINE: u64 = 24_000;
const LARGEST_STATEMENT: u64 = 1_500;
const DEEPEST_LOOP: u32 = 24;
/// Each label that a GOTO jumps back to may start a loop, and all of those may lie inside each other.
const MOST_LOOPING_LABELS: usize = 256;

/// How a loop lets other tasks in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polling {
    /// It ends soon enough.
    Never,
    EveryPass,
    /// After so many passes, which leaves an inner loop without a call.
    Every(u64),
}

#[derive(Clone, Copy, Default)]
struct Cost {
    work: u64,
    /// The bytes of its own frame and of the untested calls below it.
    stack: u64,
    /// Its expression nodes and statements.
    size: u64,
    tests_own_frame: bool,
    is_unwieldy: bool,
    is_tangled: bool,
    last_calls: LastCalls,
}

/// The side table of polls and stack tests.
#[derive(Default)]
pub struct Effort {
    of_routine: FxHashMap<SymbolId, Cost>,
    of_loop: FxHashMap<NodeId, Polling>,
    tested_statements: FxHashSet<NodeId>,
    recursive: FxHashSet<SymbolId>,
}

impl Effort {
    pub(super) fn estimate(cx: &Context, calls: &Calls, ranges: &Ranges, is_explored: bool) -> Effort {
        let with_handlers: FxHashSet<_> = cx
            .index
            .statements
            .iter()
            .filter(|it| matches!(it.statement.kind, StatementKind::On(_)))
            .map(|it| it.routine.name.id)
            .collect();
        let mut effort = Effort::default();
        for group in &calls.groups {
            let mut costs = Vec::new();
            for (id, routine) in group.iter().filter_map(|id| Some((*id, cx.index.routine_of.get(id)?))) {
                let has_handlers = with_handlers.contains(&routine.name.id);
                let mut estimate = Estimate {
                    cx,
                    calls,
                    ranges,
                    effort: &mut effort,
                    routine: id,
                    has_handlers,
                    state: State::default(),
                };
                costs.push((id, estimate.routine(routine, frames::bytes(cx, routine, is_explored))));
            }
            effort.of_routine.extend(costs);
        }
        effort
    }

    pub fn polling(&self, repetition: &Statement) -> Polling {
        self.of_loop.get(&repetition.id).copied().unwrap_or(Polling::EveryPass)
    }

    /// Whether a test of the stack, which also polls, must come before the calls of `statement`.
    pub fn needs_test(&self, statement: &Statement) -> bool {
        self.tested_statements.contains(&statement.id)
    }

    /// The bytes of stack that a routine needs until the next test.
    pub fn stack(&self, routine: SymbolId) -> u64 {
        self.cost(routine).stack
    }

    /// Whether a procedure must test the stack before its frame exists.
    pub fn tests_own_frame(&self, routine: SymbolId) -> bool {
        self.cost(routine).tests_own_frame
    }

    /// A measure of how much C++ a routine becomes.
    pub fn size(&self, routine: SymbolId) -> u64 {
        self.cost(routine).size
    }

    /// Whether a routine is too large to be optimised in a time that grows no faster than it does.
    pub fn is_unwieldy(&self, routine: SymbolId) -> bool {
        self.cost(routine).is_unwieldy
    }

    /// Whether the GOTOs of a routine may make more loops than g++ can list in good time, even without optimising.
    pub fn is_tangled(&self, routine: SymbolId) -> bool {
        self.cost(routine).is_tangled
    }

    pub fn last_calls(&self, routine: SymbolId) -> LastCalls {
        self.cost(routine).last_calls
    }

    pub fn is_recursive(&self, routine: SymbolId) -> bool {
        self.recursive.contains(&routine)
    }

    fn cost(&self, routine: SymbolId) -> Cost {
        self.of_routine.get(&routine).copied().unwrap_or_default()
    }
}

#[derive(Default)]
struct State {
    cost: Cost,
    deepest_callee: u64,
    /// The polls and insertions so far. A loop that holds one is not cut into runs of passes: an inserted `break`
    /// would end only a run.
    interruptions: u64,
    /// The statements so far that can leave a loop.
    jumps: u64,
    loops_around: u32,
    /// The size at the start of the latest statement.
    size_before: u64,
    /// Whether every path to here has passed a stack test.
    is_tested: bool,
    looping_labels: FxHashSet<SymbolId>,
    recursion: Recursion,
}

struct Estimate<'a> {
    cx: &'a Context<'a>,
    calls: &'a Calls,
    ranges: &'a Ranges,
    effort: &'a mut Effort,
    routine: SymbolId,
    has_handlers: bool,
    state: State,
}

impl<'a> Estimate<'a> {
    fn routine(&mut self, routine: &'a Routine, frame: u64) -> Cost {
        routine.signature().iter().for_each(|signature| walk_signature(self, signature));
        let declarations_call = self.note_calls(routine.name.id);
        self.visit_body(&routine.body);
        let Cost { work, size, is_unwieldy, .. } = self.state.cost;
        let stack = frame + 24 * size + 64 + self.state.deepest_callee;
        let is_tangled = self.state.looping_labels.len() > MOST_LOOPING_LABELS;
        let is_unwieldy = is_unwieldy || is_tangled || size > LARGEST_ROUTINE;
        let tests_own_frame = stack > MOST_UNTESTED_BYTES || declarations_call;
        let has_unknown_callers = routine.global.is_some() || self.calls.bound.contains(&self.routine);
        // The function that tests a frame stays on the stack itself.
        let last_calls = match routine.is_task() || tests_own_frame {
            true => LastCalls::Free,
            false => self.state.recursion.last_calls(has_unknown_callers),
        };
        Cost { work, stack, size, tests_own_frame, is_unwieldy, is_tangled, last_calls }
    }

    /// Accounts for the calls at `place`, and tells whether they need a test before them.
    fn note_calls(&mut self, place: NodeId) -> bool {
        let mut needs_test = false;
        for callee in self.calls.made_by(place) {
            let Callee::Own(id) = callee else {
                // Nothing bounds the work of such a call, so each one polls.
                needs_test = true;
                self.state.recursion.note_foreign_call();
                continue;
            };
            // A callee without a cost yet belongs to the group being estimated.
            let Some(cost) = self.effort.of_routine.get(id) else {
                self.effort.recursive.insert(*id);
                needs_test |= !self.state.is_tested;
                if *id == self.routine {
                    self.state.recursion.note_own_call();
                } else {
                    self.state.recursion.note_foreign_call();
                }
                continue;
            };
            needs_test |= cost.work > MOST_WORK;
            self.state.cost.work += if cost.work > MOST_WORK { 0 } else { cost.work };
            self.state.deepest_callee =
                self.state.deepest_callee.max(if cost.tests_own_frame { 0 } else { cost.stack });
        }
        needs_test
    }

    fn repetition(&mut self, statement: &'a Statement, it: &'a Loop, before: (u64, u64)) {
        let jumps = self.state.jumps;
        self.state.loops_around += 1;
        self.state.cost.is_unwieldy |= self.state.loops_around > DEEPEST_LOOP;
        walk_statement(self, statement);
        self.state.loops_around -= 1;
        let (work, interruptions) = before;
        let pass = self.state.cost.work - work;
        let (counter, by) = (self.ranges.counter(it), self.ranges.or_one(&it.by));
        let passes = self.ranges.most_passes(it);
        let polling = match &it.to {
            Some(_) if passes.saturating_mul(pass) <= MOST_WORK => Polling::Never,
            Some(_)
                if pass <= LIGHT_PASS
                    && interruptions == self.state.interruptions
                    && !by.contains(0)
                    && by.fits(31)
                    && counter.fits(62) =>
            {
                Polling::Every(MOST_WORK / pass)
            }
            _ => Polling::EveryPass,
        };
        match polling {
            Polling::Never => self.state.cost.work = work + passes * pass,
            // A loop that ends early does not come to the poll behind its last run of passes.
            Polling::Every(run) if it.condition.is_some() || self.state.jumps != jumps => {
                self.state.cost.work = work + run * pass;
                self.state.interruptions += 1;
            }
            Polling::Every(_) | Polling::EveryPass => self.state.interruptions += 1,
        }
        self.effort.of_loop.insert(statement.id, polling);
    }

    /// The work of setting or copying a value of this type.
    fn add_copy(&mut self, ty: &Type) {
        self.state.cost.work += self.cx.types.storage_of(ty) / 16;
    }
}

impl<'a> Visitor<'a> for Estimate<'a> {
    fn visit_typed(&mut self, typed: &'a Typed) {
        for ty in typed
            .names
            .iter()
            .filter_map(|name| self.cx.symbols.id_of(name))
            .map(|id| &self.cx.types.of_symbol(id).ty)
        {
            self.state.cost.size += 2;
            self.add_copy(ty);
        }
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        let before = (self.state.cost.work, self.state.interruptions);
        // A jump, or a handler that resumes, can pass a test by.
        self.state.is_tested &= statement.labels.is_empty() && !self.has_handlers;
        if self.note_calls(statement.id) {
            self.effort.tested_statements.insert(statement.id);
            self.state.is_tested = true;
            self.state.interruptions += 1;
        }
        self.state.interruptions += u64::from(matches!(statement.kind, StatementKind::Cpp(_)));
        self.state.jumps += u64::from(matches!(
            statement.kind,
            StatementKind::Exit(_) | StatementKind::Goto(_) | StatementKind::Return(_)
        ));
        if let StatementKind::Goto(label) = &statement.kind
            && self.cx.symbols.is_defined_before(label)
        {
            self.state.looping_labels.extend(self.cx.symbols.id_of(label));
        }
        self.state.cost.size += 2;
        self.state.size_before = self.state.cost.size;
        self.state.cost.work += match statement.kind {
            StatementKind::Transfer(_)
            | StatementKind::OpenClose(_)
            | StatementKind::Tasking(_)
            | StatementKind::Cpp(_) => RUNTIME_CALL,
            _ => 1,
        };
        let is_tested = self.state.is_tested;
        match &statement.kind {
            StatementKind::Loop(it) => self.repetition(statement, it, before),
            StatementKind::If(it) => self.visit_expr(&it.condition),
            StatementKind::Case(case) => self.visit_expr(&case.selector),
            _ => walk_statement(self, statement),
        }
        let is_simple = !matches!(statement.kind, StatementKind::Loop(_) | StatementKind::Block(_));
        self.state.cost.is_unwieldy |=
            is_simple && self.state.cost.size - self.state.size_before > LARGEST_STATEMENT;
        let mut stays_tested = is_tested;
        for branch in statement.branches() {
            self.state.is_tested = is_tested;
            walk_statements(self, branch);
            stays_tested &= self.state.is_tested;
        }
        self.state.is_tested = stays_tested;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.state.cost.size += 1;
        self.state.cost.work += 1;
        if let ty @ (Type::Char(_) | Type::Struct(_)) = self.cx.ty(expr) {
            self.add_copy(ty);
        }
        if let Some(ty @ Type::Char(_)) = self.cx.types.receiver(expr) {
            self.add_copy(ty);
        }
        self.state.recursion.note_operation(self.cx, self.ranges, self.routine, expr);
        match &expr.kind {
            // Only the part is copied, not the variable that holds it.
            ExprKind::Component { base, .. } if self.cx.types.of(base).is_object() => walk_expr(self, base),
            _ => walk_expr(self, expr),
        }
    }
}
