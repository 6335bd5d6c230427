//! Finds the critical sections of a routine.
//!
//! A routine *borrows* a SEMA or BOLT if every statement by which it gives that back can be reached only through one
//! that has taken it. Such a routine cannot free a lock that another task has left taken.

use super::Verb;
use crate::facts::calls::{Callee, Calls};
use frontend::attributes::Context;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// No more sections than this are followed at once, which keeps the walk linear.
const MOST_HELD: usize = 16;

/// What the statements of one routine do, in the light of their order.
#[derive(Default)]
pub struct Sections<'a> {
    /// Each operand of a synchronising statement, with a verb that applies to it.
    pub verbs: Vec<(&'a Expr, Verb)>,
    /// The operands at which a section begins or ends in which a task can wait.
    pub ends: Vec<NodeId>,
    pub callees: Vec<Callee>,
    pub can_wait: bool,
}

pub fn find<'a>(
    cx: &'a Context<'a>,
    calls: &Calls,
    escaping: &FxHashSet<SymbolId>,
    never_waiting: &FxHashSet<SymbolId>,
    routine: &'a Routine,
) -> Sections<'a> {
    let (uses, found) = Default::default();
    let skips_failures = cx.index.resuming.contains(&routine.name.id);
    let mut walk = Walk {
        cx,
        calls,
        escaping,
        never_waiting,
        skips_failures,
        has_insertion: false,
        uses,
        found,
        held: Vec::new(),
        outer: 0,
    };
    walk.note_calls(routine.name.id);
    walk.inner(&routine.body.statements);
    let Walk { mut uses, mut found, has_insertion, .. } = walk;
    // Inserted C++ can skip or repeat any of the statements.
    uses.values_mut().for_each(|it| it.is_unpaired |= has_insertion);
    uses.values().for_each(|it| it.conclude(&mut found));
    if let RoutineKind::Task { is_main: true, .. } = routine.kind {
        let outermost: FxHashSet<NodeId> = routine.body.statements.iter().map(|it| it.id).collect();
        let gives = uses.values().filter(|it| !it.is_borrowed()).flat_map(|it| &it.operations);
        let presets =
            gives.filter(|it| it.kind == Synchronization::Release && outermost.contains(&it.statement));
        found.verbs.extend(presets.map(|it| (it.operand, Verb::Preset)));
    }
    found
}

/// The SEMAs of a TRY that is the condition of an IF, and the branch in which it has taken them.
#[derive(Clone, Copy)]
struct Tried<'a> {
    semas: &'a [Expr],
    branch: usize,
}

fn tried(condition: &Expr) -> Option<Tried<'_>> {
    match &condition.kind {
        ExprKind::Try(semas) => Some(Tried { semas, branch: 0 }),
        ExprKind::Parenthesized(inner) => tried(inner),
        ExprKind::Monadic { operator: Monadic::Not, operand } => {
            tried(operand).map(|it| Tried { branch: 1 - it.branch, ..it })
        }
        _ => None,
    }
}

/// Operands that are spelt alike.
#[derive(PartialEq, Eq, Hash)]
enum Spelling {
    Name(SymbolId, Vec<Index>),
    /// One operand that may designate another object each time.
    Changing(NodeId),
}

#[derive(PartialEq, Eq, Hash)]
enum Index {
    Constant(i64),
    Local(SymbolId),
}

/// One operand of one statement.
struct Operation<'a> {
    statement: NodeId,
    kind: Synchronization,
    operand: &'a Expr,
}

/// All that a routine does with one spelling.
#[derive(Default)]
struct Uses<'a> {
    operations: Vec<Operation<'a>>,
    /// Whether it may be given back without having been taken.
    is_unpaired: bool,
    /// Whether some path goes on without giving it back.
    is_kept: bool,
    is_held_in_wait: bool,
}

impl<'a> Uses<'a> {
    fn is_borrowed(&self) -> bool {
        !self.is_unpaired && self.operations.iter().any(|it| !it.kind.takes())
    }

    fn conclude(&self, found: &mut Sections<'a>) {
        let is_borrowed = self.is_borrowed();
        for &Operation { kind, operand, .. } in &self.operations {
            let verbs: &[Verb] = match kind {
                _ if is_borrowed && self.is_kept => &[Verb::Borrow, Verb::Take],
                _ if is_borrowed => &[Verb::Borrow],
                Synchronization::Request | Synchronization::Enter => &[Verb::Take],
                // A RESERVE holds ENTERs up merely by waiting, and lets them go when it stops.
                Synchronization::Reserve => &[Verb::Take, Verb::Give],
                Synchronization::Release | Synchronization::Leave | Synchronization::Free => &[Verb::Give],
            };
            found.verbs.extend(verbs.iter().map(|&verb| (operand, verb)));
            if is_borrowed && self.is_held_in_wait {
                found.ends.push(operand.id);
            }
        }
    }
}

struct Walk<'a, 'w> {
    cx: &'a Context<'a>,
    calls: &'w Calls,
    escaping: &'w FxHashSet<SymbolId>,
    never_waiting: &'w FxHashSet<SymbolId>,
    skips_failures: bool,
    has_insertion: bool,
    uses: IndexMap<Spelling, Uses<'a>>,
    found: Sections<'a>,
    /// What has been taken on every path to this point, as places in `uses`.
    held: Vec<usize>,
    /// How many of `held` were taken outside the innermost block, loop or reaction. A section ends on its own level.
    outer: usize,
}

impl<'a> Walk<'a, '_> {
    /// Tells whether their end can be reached.
    fn statements(&mut self, statements: &'a [Statement]) -> bool {
        statements.iter().fold(true, |is_reached, statement| {
            let has_label = !statement.labels.is_empty();
            if has_label {
                self.forget_inner();
            }
            self.statement(statement) && (is_reached || has_label)
        })
    }

    /// Tells whether the next statement can follow.
    fn statement(&mut self, statement: &'a Statement) -> bool {
        self.note_calls(statement.id);
        match &statement.kind {
            StatementKind::Synchronize { operation, operands } => {
                if operation.takes() {
                    self.wait();
                }
                self.synchronize(statement.id, *operation, operands)
            }
            StatementKind::Assign { target, .. } => self.assign(target),
            StatementKind::If(it) => {
                return self.branches(statement, it.otherwise.is_some(), tried(&it.condition));
            }
            StatementKind::Case(it) => return self.branches(statement, it.otherwise.is_some(), None),
            StatementKind::Loop(it) => self.inner(&it.block.body.statements),
            StatementKind::Block(block) => self.inner(&block.body.statements),
            StatementKind::On(on) => self.inner(on.reaction.as_slice()),
            StatementKind::Exit(_) => return self.leave(self.outer),
            StatementKind::Goto(_) | StatementKind::Return(_) => return self.leave(0),
            StatementKind::Tasking(it) if it.operation == TaskOperation::Terminate && it.task.is_none() => {
                return false;
            }
            StatementKind::Tasking(it) if it.operation != TaskOperation::Resume => {}
            StatementKind::Tasking(_) | StatementKind::OpenClose(_) | StatementKind::Transfer(_) => {
                self.wait()
            }
            StatementKind::Cpp(_) => self.has_insertion = true,
            StatementKind::Empty
            | StatementKind::Call(_)
            | StatementKind::Induce(_)
            | StatementKind::Interrupt { .. }
            | StatementKind::Error => {}
        }
        true
    }

    fn branches(&mut self, statement: &'a Statement, is_exhaustive: bool, tried: Option<Tried<'a>>) -> bool {
        let before = self.held.clone();
        let mut ends = Vec::new();
        for (place, branch) in statement.branches().chain((!is_exhaustive).then_some(&[][..])).enumerate() {
            if let Some(Tried { semas, .. }) = tried.filter(|it| it.branch == place) {
                self.synchronize(statement.id, Synchronization::Request, semas);
            }
            if self.statements(branch) {
                ends.push(self.held.clone());
            }
            self.held.clone_from(&before);
        }
        let Some(first) = ends.first() else { return false };
        self.held = first.iter().copied().filter(|it| ends.iter().all(|end| end.contains(it))).collect();
        for &place in ends.iter().flatten().filter(|it| !self.held.contains(it)) {
            self.uses[place].is_kept = true;
        }
        true
    }

    fn inner(&mut self, statements: &'a [Statement]) {
        let outer = std::mem::replace(&mut self.outer, self.held.len());
        if self.statements(statements) {
            self.forget_inner();
        }
        self.held.truncate(std::mem::replace(&mut self.outer, outer));
    }

    /// Notes a jump that takes along what is held from this place on. Nothing follows it.
    fn leave(&mut self, first: usize) -> bool {
        self.held[first..].iter().for_each(|&place| self.uses[place].is_kept = true);
        false
    }

    fn forget_inner(&mut self) {
        self.leave(self.outer);
        self.held.truncate(self.outer);
    }

    fn synchronize(&mut self, statement: NodeId, kind: Synchronization, operands: &'a [Expr]) {
        for operand in operands {
            let entry = self.uses.entry(self.spelling(operand).unwrap_or(Spelling::Changing(operand.id)));
            let (place, uses) = (entry.index(), entry.or_default());
            uses.operations.push(Operation { statement, kind, operand });
            let held_at = self.held.iter().position(|&it| it == place);
            if kind.takes() {
                // One faulty operand lets the whole list fail. A single one fails again where it is given back.
                let is_sure = operands.len() == 1 || !self.skips_failures;
                if is_sure && held_at.is_none() && self.held.len() < MOST_HELD {
                    self.held.push(place);
                } else {
                    uses.is_kept = true;
                }
            } else if let Some(position) = held_at.filter(|&position| position >= self.outer) {
                self.held.remove(position);
            } else {
                uses.is_unpaired = true;
            }
        }
    }

    /// Nothing if the same text may come to designate another object without an assignment in this routine.
    fn spelling(&self, operand: &Expr) -> Option<Spelling> {
        let (name, indices) = match &operand.kind {
            ExprKind::Apply { base, arguments } => (&**base, arguments.as_slice()),
            _ => (operand, &[][..]),
        };
        let object =
            self.named(name).filter(|&id| super::can_be_acted_on(&self.cx.types.of_symbol(id).ty))?;
        let indices = indices.iter().map(|index| match self.cx.types.fixed(index) {
            Some(value) => Some(Index::Constant(value)),
            None => self.named(index).filter(|&id| self.is_private_number(id)).map(Index::Local),
        });
        Some(Spelling::Name(object, indices.collect::<Option<_>>()?))
    }

    fn named(&self, expr: &Expr) -> Option<SymbolId> {
        if let ExprKind::Name(name) = &expr.kind { self.cx.symbols.id_of(name) } else { None }
    }

    fn is_private_number(&self, id: SymbolId) -> bool {
        use SymbolKind::{LoopVariable, Object, Parameter};
        matches!(self.cx.symbols[id].kind, Object | LoopVariable | Parameter { by_ident: false })
            && self.cx.symbols.depth(id) > 0
            && self.cx.types.of_symbol(id).ty.is_simple()
            && !self.escaping.contains(&id)
    }

    fn assign(&mut self, target: &Expr) {
        let Some(variable) = self.cx.symbols.root(target) else { return };
        for &place in &self.held {
            if let Some((Spelling::Name(_, indices), uses)) = self.uses.get_index_mut(place) {
                uses.is_unpaired |= indices.contains(&Index::Local(variable));
            }
        }
    }

    fn note_calls(&mut self, place: NodeId) {
        for &callee in self.calls.made_by(place) {
            self.found.callees.push(callee);
            if !matches!(callee, Callee::Own(id) if self.never_waiting.contains(&id)) {
                self.wait();
            }
        }
    }

    fn wait(&mut self) {
        self.found.can_wait = true;
        self.held.iter().for_each(|&place| self.uses[place].is_held_in_wait = true);
    }
}
