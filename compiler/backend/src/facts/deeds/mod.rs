//! What each routine may do to SEMAs, BOLTs and other tasks. From these deeds of all modules the runtime can tell
//! that some tasks wait for ever while the rest run on; `<pearl/deeds.hpp>` defines the terms.

mod sections;

use super::calls::{Callee, Calls};
use frontend::attributes::Context;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use frontend::syntax::visit::*;
use frontend::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// What a deed acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    Task(SymbolId),
    /// A SEMA or BOLT, or any element of an array of them.
    Declared(SymbolId),
    /// The element at this offset in an array of this module.
    Element(SymbolId, i64),
    /// The IDENT parameter at this place.
    Parameter(usize),
    /// Whatever a reference is bound to.
    Referenced,
    Everything,
}

/// What a deed does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Take,
    Give,
    Borrow,
    Preset,
    Activate,
    Continue,
    Stop,
    Bind,
    Anything,
}

/// All that one doer may do.
#[derive(Default)]
pub struct Doings {
    pub verbs: BTreeMap<Object, BTreeSet<Verb>>,
    /// Objects that are handed to a procedure, each with the place of the argument.
    pub arguments: BTreeSet<(Object, SymbolId, usize)>,
    /// The procedures that it calls and that may have deeds. `None` stands for a call through a reference.
    pub callees: BTreeSet<Option<SymbolId>>,
}

impl Doings {
    fn add(&mut self, object: Object, verb: Verb) {
        self.verbs.entry(object).or_default().insert(verb);
    }

    fn is_empty(&self) -> bool {
        self.verbs.is_empty() && self.arguments.is_empty() && self.callees.is_empty()
    }
}

/// The side table of deeds.
#[derive(Default)]
pub struct Deeds {
    /// By routine. `None` calls the procedures that are bound to references, and binds the declared objects.
    pub by_doer: BTreeMap<Option<SymbolId>, Doings>,
    /// The operands at which a section begins or ends in which a task can wait.
    pub section_ends: FxHashSet<NodeId>,
}

impl Deeds {
    pub(super) fn find(cx: &Context, calls: &Calls, escaping: &FxHashSet<SymbolId>) -> Deeds {
        let mut deeds = Deeds::default();
        let mut operands = FxHashSet::default();
        let (mut idle, mut never_waiting) = (FxHashSet::default(), FxHashSet::default());
        // Callees come first. One that is not known yet, as in a recursion, counts as one that has deeds and waits.
        for &id in calls.groups.iter().flatten() {
            let routine = cx.index.routine_of[&id];
            let mut finder = Finder { cx, routine, doings: Doings::default(), operands: &mut operands };
            finder.visit_body(&routine.body);
            let found = sections::find(cx, calls, escaping, &never_waiting, routine);
            for (operand, verb) in found.verbs {
                finder.act(operand, verb);
            }
            deeds.section_ends.extend(found.ends);
            if !found.can_wait {
                never_waiting.insert(id);
            }
            let mut doings = finder.doings;
            doings.callees.extend(found.callees.into_iter().filter_map(|callee| match callee {
                Callee::Own(id) | Callee::Import(id) => (!idle.contains(&id)).then_some(Some(id)),
                Callee::Referenced => Some(None),
            }));
            if doings.is_empty() {
                idle.insert(id);
            }
            deeds.by_doer.insert(Some(id), doings);
        }
        let bound = calls.bound.iter().filter(|id| !idle.contains(id));
        deeds.by_doer.entry(None).or_default().callees.extend(bound.map(|&id| Some(id)));
        deeds.add_bindings(cx, &operands);
        deeds
    }

    /// Every mention of an object that is none of the `operands` counts as binding a reference to it.
    fn add_bindings(&mut self, cx: &Context, operands: &FxHashSet<NodeId>) {
        let parameters = cx.index.routine_of.iter().flat_map(|(&id, routine)| {
            routine.parameters().filter_map(move |name| Some((cx.symbols.id_of(name)?, id)))
        });
        let owners: FxHashMap<SymbolId, SymbolId> = parameters.collect();
        for expr in &cx.index.exprs {
            match &expr.kind {
                ExprKind::Task(None) => {
                    self.by_doer.entry(None).or_default().add(Object::Everything, Verb::Bind)
                }
                ExprKind::Name(name) if !operands.contains(&name.id) => {
                    let owner = cx.symbols.root(expr).and_then(|root| owners.get(&root).copied());
                    let object = object_of(cx, owner.map(|id| cx.index.routine_of[&id]), expr);
                    if object != Object::Referenced {
                        self.by_doer.entry(owner).or_default().add(object, Verb::Bind);
                    }
                }
                _ => {}
            }
        }
    }
}

fn can_be_acted_on(ty: &Type) -> bool {
    matches!(ty.element(), Type::Sema | Type::Bolt | Type::Task)
}

/// What `operand` designates in `routine`.
fn object_of(cx: &Context, routine: Option<&Routine>, operand: &Expr) -> Object {
    let Some(root) = cx.symbols.root(operand).filter(|&id| can_be_acted_on(&cx.types.of_symbol(id).ty))
    else {
        return Object::Referenced;
    };
    let mut parameters = routine.into_iter().flat_map(Routine::parameters);
    if let Some(place) = parameters.position(|name| cx.symbols.id_of(name) == Some(root)) {
        Object::Parameter(place)
    } else if matches!(cx.types.of_symbol(root).ty, Type::Task) {
        Object::Task(root)
    } else {
        constant_offset(cx, operand).map_or(Object::Declared(root), |offset| Object::Element(root, offset))
    }
}

/// Where `operand` lies in its array, if this module declares that and the indices are constant.
fn constant_offset(cx: &Context, operand: &Expr) -> Option<i64> {
    let ExprKind::Apply { base, arguments } = &operand.kind else { return None };
    cx.symbols.of(base.head()?).filter(|array| array.kind == SymbolKind::Object)?;
    cx.ty(base).bounds()?.iter().zip(arguments).try_fold(0, |offset, (bounds, index)| {
        let index = cx.types.fixed(index).filter(|index| (bounds.lower..=bounds.upper).contains(index))?;
        Some(offset * (bounds.upper - bounds.lower + 1) + (index - bounds.lower))
    })
}

/// Finds the deeds of one routine that do not depend on the order of its statements.
struct Finder<'a, 'f> {
    cx: &'a Context<'a>,
    routine: &'a Routine,
    doings: Doings,
    /// The names that are accounted for.
    operands: &'f mut FxHashSet<NodeId>,
}

impl<'a> Finder<'a, '_> {
    fn object(&mut self, operand: &Expr) -> Object {
        self.operands.extend(operand.head().map(|name| name.id));
        object_of(self.cx, Some(self.routine), operand)
    }

    fn act(&mut self, operand: &Expr, verb: Verb) {
        let object = self.object(operand);
        self.doings.add(object, verb);
    }

    fn hand_over(&mut self, argument: &Expr, place: usize, callee: &Expr) {
        match Callee::named_by(self.cx, callee, self.cx.types.steps(callee).len()) {
            Some(Callee::Own(procedure) | Callee::Import(procedure)) => {
                let object = self.object(argument);
                self.doings.arguments.insert((object, procedure, place));
            }
            Some(Callee::Referenced) | None => self.act(argument, Verb::Anything),
        }
    }
}

impl<'a> Visitor<'a> for Finder<'a, '_> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        if let StatementKind::Tasking(tasking) = &statement.kind
            && let Some(task) = &tasking.task
        {
            match tasking.operation {
                TaskOperation::Activate => self.act(task, Verb::Activate),
                TaskOperation::Continue => self.act(task, Verb::Continue),
                TaskOperation::Terminate | TaskOperation::Suspend => self.act(task, Verb::Stop),
                TaskOperation::Prevent | TaskOperation::Resume => _ = self.object(task),
            }
        }
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Try(semas) = &expr.kind {
            semas.iter().for_each(|sema| self.act(sema, Verb::Take));
        }
        if let Some((callee, procedure, arguments)) = self.cx.call(expr) {
            for (place, (argument, parameter)) in arguments.iter().zip(&procedure.parameters).enumerate() {
                if can_be_acted_on(&parameter.ty) {
                    self.hand_over(argument, place, callee);
                }
            }
        }
        walk_expr(self, expr);
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        walk_entry(self, entry);
        self.cx.remote_entries(entry).iter().for_each(|inner| self.visit_entry(inner));
    }
}
