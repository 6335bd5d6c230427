//! Who calls whom.

use frontend::attributes::Context;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use frontend::syntax::visit::*;
use frontend::types::Type;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// The target of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A procedure of this module.
    Own(SymbolId),
    Import(SymbolId),
    /// Whatever a reference designates.
    Referenced,
}

impl Callee {
    /// The procedure that `expr` yields after `steps` implicit steps, unless it is a predefined one.
    pub(super) fn named_by(cx: &Context, expr: &Expr, steps: usize) -> Option<Callee> {
        let symbol = match &expr.kind {
            ExprKind::Name(name) if steps == 0 => cx.symbols.id_of(name),
            _ => None,
        };
        match symbol.map(|id| (id, cx.symbols[id].kind)) {
            Some((_, SymbolKind::Predefined(_))) => None,
            Some((id, SymbolKind::Procedure)) => Some(Callee::Own(id)),
            Some((id, SymbolKind::Import)) => Some(Callee::Import(id)),
            _ => Some(Callee::Referenced),
        }
    }
}

/// The side table of calls.
#[derive(Default)]
pub struct Calls {
    /// By statement, without the calls of statements inside it. Those of a routine's declarations go by its name.
    made_by: FxHashMap<NodeId, Vec<Callee>>,
    graph: DiGraphMap<SymbolId, ()>,
    /// The routines in groups that call each other, each group after those that it calls.
    pub(super) groups: Vec<Vec<SymbolId>>,
    /// The procedures, own and imported, that are bound to a reference.
    pub bound: FxHashSet<SymbolId>,
}

impl Calls {
    pub(super) fn find(cx: &Context) -> Calls {
        let mut calls = Calls::default();
        let mut called = FxHashSet::default();
        for (&id, routine) in &cx.index.routine_of {
            calls.graph.add_node(id);
            Finder { cx, calls: &mut calls, called: &mut called, routine: id, place: routine.name.id }
                .visit_body(&routine.body);
        }
        let names = cx.index.exprs.iter().filter(|expr| !called.contains(&expr.id)).filter_map(|expr| {
            match &expr.kind {
                ExprKind::Name(name) => cx.symbols.id_of(name),
                _ => None,
            }
        });
        calls.bound = names
            .filter(|&id| matches!(cx.symbols[id].kind, SymbolKind::Procedure | SymbolKind::Import))
            .filter(|&id| matches!(cx.types.of_symbol(id).ty, Type::Proc(_)))
            .collect();
        calls.groups = petgraph::algo::tarjan_scc(&calls.graph);
        calls
    }

    pub(super) fn made_by(&self, place: NodeId) -> &[Callee] {
        self.made_by.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The procedures of this module that `routine` calls by name.
    pub fn callees(&self, routine: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.graph.neighbors(routine)
    }
}

struct Finder<'a> {
    cx: &'a Context<'a>,
    calls: &'a mut Calls,
    /// The expressions that name a procedure in order to call it.
    called: &'a mut FxHashSet<NodeId>,
    routine: SymbolId,
    place: NodeId,
}

impl Finder<'_> {
    /// Notes a call of what `expr` yields after `steps` implicit steps.
    fn note(&mut self, expr: &Expr, steps: usize) {
        let Some(callee) = Callee::named_by(self.cx, expr, steps) else { return };
        self.called.insert(expr.id);
        if let Callee::Own(id) = callee {
            self.calls.graph.add_edge(self.routine, id, ());
        }
        self.calls.made_by.entry(self.place).or_default().push(callee);
    }

    fn note_explicit(&mut self, callee: &Expr) {
        if let Type::Proc(_) = self.cx.ty(callee) {
            self.note(callee, self.cx.types.steps(callee).len());
        }
    }
}

impl<'a> Visitor<'a> for Finder<'a> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        if !matches!(declaration, Declaration::Format(_)) {
            walk_declaration(self, declaration);
        }
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        let outer = std::mem::replace(&mut self.place, statement.id);
        if let StatementKind::Call(callee) = &statement.kind {
            self.note_explicit(callee);
        }
        walk_statement(self, statement);
        self.place = outer;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Apply { base, .. } = &expr.kind {
            self.note_explicit(base);
        }
        for (steps, _) in
            self.cx.types.steps(expr).iter().enumerate().filter(|(_, it)| matches!(it.ty, Type::Proc(_)))
        {
            self.note(expr, steps);
        }
        walk_expr(self, expr);
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        walk_entry(self, entry);
        self.cx.remote_entries(entry).iter().for_each(|inner| self.visit_entry(inner));
    }
}
