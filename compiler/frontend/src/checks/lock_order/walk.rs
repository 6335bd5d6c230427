//! Follows each task through its calls, and notes which lock it asks for while it holds which.

use crate::attributes::Context;
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Dyadic, Expr, ExprKind, Statement, StatementKind, Synchronization, TaskOperation};
use crate::syntax::visit::{Visitor, walk_expr, walk_statement, walk_statements};
use crate::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// With calls unfolded, the walk gives up beyond this effort, this depth, or so many locks held at once.
const MOST_EFFORT: usize = 500_000;
const DEEPEST_CALL: usize = 16;
const MOST_HELD: usize = 16;

/// A SEMA or BOLT. An array without indices stands for any of its elements.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lock {
    pub object: SymbolId,
    pub indices: Vec<i64>,
}

/// One REQUEST, ENTER or RESERVE of one lock.
#[derive(Clone)]
pub struct Taking {
    pub lock: Lock,
    pub operation: Synchronization,
    pub span: Span,
    /// The calls that lead from the task to here.
    pub calls: Vec<(Span, SymbolId)>,
}

impl Taking {
    pub fn excludes(&self, other: &Taking) -> bool {
        self.lock == other.lock
            && (self.operation, other.operation) != (Synchronization::Enter, Synchronization::Enter)
    }
}

/// A task waits for one lock while it holds another.
pub struct Nesting {
    pub task: SymbolId,
    pub held: Taking,
    pub wanted: Taking,
    /// All that it holds.
    pub guards: Vec<Taking>,
}

/// How the tasks of a module use its SEMAs and BOLTs.
pub struct Uses {
    pub nestings: Vec<Nesting>,
    /// Those that a task releases without having taken them.
    pub signals: FxHashSet<Lock>,
}

/// `None` if the module is too large to follow.
pub fn tasks(cx: &Context) -> Option<Uses> {
    let mut uses = Uses { nestings: Vec::new(), signals: FxHashSet::default() };
    let is_assigned = assigned_names(cx);
    let mut effort = 0;
    for (&task, routine) in cx.index.routine_of.iter().filter(|(_, it)| it.is_task()) {
        let mut walk = Walk {
            cx,
            is_assigned: &is_assigned,
            task,
            uses: &mut uses,
            effort: &mut effort,
            held: Some(Vec::new()),
            taken: FxHashSet::default(),
            frame: Frame::default(),
            calls: Vec::new(),
        };
        walk_statements(&mut walk, &routine.body.statements);
    }
    (effort <= MOST_EFFORT).then_some(uses)
}

/// The variables whose value a statement may change.
fn assigned_names(cx: &Context) -> FxHashSet<SymbolId> {
    let mut changed: Vec<&Expr> = Vec::new();
    for placed in &cx.index.statements {
        match &placed.statement.kind {
            StatementKind::Assign { target, .. } => changed.push(target),
            StatementKind::Transfer(it) if it.operation.is_input() => changed.extend(&it.items),
            _ => {}
        }
    }
    for (_, procedure, arguments) in cx.index.exprs.iter().filter_map(|it| cx.call(it)) {
        changed
            .extend(arguments.iter().zip(&procedure.parameters).filter(|(_, it)| it.by_ident).map(|it| it.0));
    }
    changed.into_iter().filter_map(|it| cx.symbols.root(it)).collect()
}

/// What is known of one activation.
#[derive(Default)]
struct Frame {
    locks: FxHashMap<SymbolId, Lock>,
    numbers: FxHashMap<SymbolId, i64>,
    /// What is held at each RETURN so far.
    returned: Held,
}

/// The locks that are held on every way to a place; `None` if none leads there.
type Held = Option<Vec<Taking>>;

fn join(one: Held, other: Held) -> Held {
    match (one, other) {
        (Some(mut one), Some(other)) => {
            one.retain(|it| other.iter().any(|also| also.lock == it.lock));
            Some(one)
        }
        (one, other) => one.or(other),
    }
}

struct Walk<'a, 'w> {
    cx: &'w Context<'a>,
    is_assigned: &'w FxHashSet<SymbolId>,
    task: SymbolId,
    uses: &'w mut Uses,
    effort: &'w mut usize,
    held: Held,
    /// What the task has taken on some way.
    taken: FxHashSet<Lock>,
    frame: Frame,
    calls: Vec<(Span, SymbolId)>,
}

impl<'a> Walk<'a, '_> {
    fn number(&self, expr: &Expr) -> Option<i64> {
        self.cx.types.fixed(expr).or_else(|| match &expr.unparenthesized().kind {
            ExprKind::Name(name) => self.frame.numbers.get(&self.cx.symbols.id_of(name)?).copied(),
            ExprKind::Dyadic { operator, left, right, .. } => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                match operator {
                    Dyadic::Add => left.checked_add(right),
                    Dyadic::Subtract => left.checked_sub(right),
                    Dyadic::Multiply => left.checked_mul(right),
                    Dyadic::Rem => left.checked_rem(right),
                    Dyadic::Less => Some((left < right).into()),
                    Dyadic::LessEqual => Some((left <= right).into()),
                    Dyadic::Greater => Some((left > right).into()),
                    Dyadic::GreaterEqual => Some((left >= right).into()),
                    Dyadic::Equal => Some((left == right).into()),
                    Dyadic::NotEqual => Some((left != right).into()),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn lock(&self, expr: &Expr) -> Option<Lock> {
        match &expr.unparenthesized().kind {
            ExprKind::Name(name) => {
                let object = self.cx.symbols.id_of(name)?;
                let is_lock = matches!(self.cx.types.of_symbol(object).ty.element(), Type::Sema | Type::Bolt);
                match self.cx.symbols[object].kind {
                    SymbolKind::Object | SymbolKind::Import if is_lock => {
                        Some(Lock { object, indices: Vec::new() })
                    }
                    _ => self.frame.locks.get(&object).cloned(),
                }
            }
            ExprKind::Apply { base, arguments } => {
                let indices: Option<Vec<_>> = arguments.iter().map(|it| self.number(it)).collect();
                Some(Lock { indices: indices.unwrap_or_default(), ..self.lock(base)? })
            }
            _ => None,
        }
    }

    fn is_one_lock(&self, lock: &Lock) -> bool {
        match &self.cx.types.of_symbol(lock.object).ty {
            Type::Array(array) => {
                let bounds = array.bounds.iter().flatten();
                lock.indices.len() == array.rank
                    && bounds.zip(&lock.indices).all(|(it, index)| it.contains(*index))
            }
            _ => true,
        }
    }

    fn take(&mut self, operation: Synchronization, operands: &[Expr]) {
        let named = operands.iter().filter_map(|it| Some((self.lock(it)?, it.span)));
        let wanted: Vec<_> =
            named.map(|(lock, span)| Taking { lock, operation, span, calls: self.calls.clone() }).collect();
        self.taken.extend(wanted.iter().map(|it| it.lock.clone()));
        let wanted: Vec<_> =
            wanted.into_iter().filter(|it| self.is_one_lock(&it.lock)).take(MOST_HELD).collect();
        let Some(guards) = &mut self.held else { return };
        for (held, wanted) in itertools::iproduct!(guards.iter(), &wanted).filter(|(a, b)| a.lock != b.lock) {
            *self.effort += guards.len();
            self.uses.nestings.push(Nesting {
                task: self.task,
                held: held.clone(),
                wanted: wanted.clone(),
                guards: guards.clone(),
            });
        }
        guards.extend(wanted);
        guards.truncate(MOST_HELD);
    }

    fn give_up(&mut self, operand: &Expr) {
        let lock = self.lock(operand);
        let is_known = lock.as_ref().is_some_and(|it| self.is_one_lock(it));
        if let Some(held) = &mut self.held {
            // What cannot be told may be any element of its array, or any lock at all.
            held.retain(|it| {
                lock.as_ref()
                    .is_some_and(|lock| it.lock != *lock && (is_known || it.lock.object != lock.object))
            });
        }
        self.uses.signals.extend(lock.filter(|it| !self.taken.contains(it)));
    }

    fn call(&mut self, call: &Expr, callee: &Expr, arguments: &[Expr]) {
        let ExprKind::Name(name) = &callee.kind else { return };
        let Some((&id, routine)) =
            self.cx.symbols.id_of(name).and_then(|id| self.cx.index.routine_of.get_key_value(&id))
        else {
            return;
        };
        if routine.is_task() || self.calls.len() >= DEEPEST_CALL || self.calls.iter().any(|it| it.1 == id) {
            return;
        }
        let mut frame = Frame::default();
        for (parameter, argument) in routine.parameters().zip(arguments) {
            let Some(parameter) = self.cx.symbols.id_of(parameter) else { continue };
            let is_constant = !self.is_assigned.contains(&parameter);
            let is_lock = matches!(self.cx.types.of_symbol(parameter).ty.element(), Type::Sema | Type::Bolt);
            frame
                .locks
                .extend(self.lock(argument).filter(|_| is_constant || is_lock).map(|it| (parameter, it)));
            frame.numbers.extend(self.number(argument).filter(|_| is_constant).map(|it| (parameter, it)));
        }
        let caller = std::mem::replace(&mut self.frame, frame);
        self.calls.push((call.span, id));
        walk_statements(self, &routine.body.statements);
        self.calls.pop();
        let frame = std::mem::replace(&mut self.frame, caller);
        self.held = join(self.held.take(), frame.returned);
    }

    /// Walks `branches`, of which one is taken or, unless they are `exhaustive`, none.
    fn choose(&mut self, branches: impl Iterator<Item = &'a [Statement]>, is_exhaustive: bool) {
        let before = self.held.clone();
        let mut after = before.clone().filter(|_| !is_exhaustive);
        for branch in branches {
            self.held = before.clone();
            walk_statements(self, branch);
            after = join(after, self.held.take());
        }
        self.held = after;
    }
}

impl<'a> Visitor<'a> for Walk<'a, '_> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        *self.effort += 1;
        if *self.effort > MOST_EFFORT {
            return;
        }
        if !statement.labels.is_empty() {
            self.held.get_or_insert_default();
        }
        match &statement.kind {
            StatementKind::Synchronize { operation, operands } => match operation {
                Synchronization::Request | Synchronization::Enter | Synchronization::Reserve => {
                    self.take(*operation, operands)
                }
                Synchronization::Release | Synchronization::Leave | Synchronization::Free => {
                    operands.iter().for_each(|it| self.give_up(it));
                }
            },
            StatementKind::If(it) => {
                self.visit_expr(&it.condition);
                match self.number(&it.condition) {
                    Some(0) => walk_statements(self, it.otherwise.iter().flatten()),
                    Some(_) => walk_statements(self, &it.then),
                    None => self.choose(statement.branches(), it.otherwise.is_some()),
                }
            }
            StatementKind::Case(case) => {
                self.visit_expr(&case.selector);
                self.choose(statement.branches(), case.otherwise.is_some());
            }
            StatementKind::Loop(_) | StatementKind::On(_) => {
                let before = self.held.clone();
                walk_statement(self, statement);
                self.held = if let StatementKind::On(_) = statement.kind {
                    before
                } else {
                    join(before, self.held.take())
                };
            }
            StatementKind::Block(_) => {
                walk_statement(self, statement);
                self.held.get_or_insert_default();
            }
            StatementKind::Call(call @ Expr { kind: ExprKind::Name(_), .. }) => self.call(call, call, &[]),
            StatementKind::Return(_) => {
                walk_statement(self, statement);
                self.frame.returned = join(self.frame.returned.take(), self.held.take());
            }
            StatementKind::Goto(_) | StatementKind::Exit(_) => self.held = None,
            StatementKind::Tasking(it) if it.operation == TaskOperation::Terminate && it.task.is_none() => {
                self.held = None
            }
            _ => walk_statement(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
        match &expr.kind {
            ExprKind::Try(semas) => {
                self.taken.extend(semas.iter().filter_map(|it| self.lock(it)).collect::<Vec<_>>())
            }
            ExprKind::Name(_) if !self.cx.types.steps(expr).is_empty() => self.call(expr, expr, &[]),
            _ => {
                if let Some((callee, _, arguments)) = self.cx.call(expr) {
                    self.call(expr, callee, arguments);
                }
            }
        }
    }
}
