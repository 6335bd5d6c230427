//! The values that each FIXED variable, array, parameter and function can ever hold.
//!
//! The range covers everything that the module stores there, in whatever order. So it stays true however tasks
//! interleave and wherever a signal cuts a statement short. Only what nothing outside can reach has a range.

use super::ranges::{counter, evaluate, source_of};
use super::{Calls, Interval};
use frontend::attributes::Context;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use frontend::syntax::visit::{Visitor, walk_body, walk_expr, walk_statement};
use frontend::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A range that has grown so often is rounded outwards from then on, so that the search ends soon.
const EXACT_STEPS: u32 = 12;

/// Where a stored value comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Zero,
    Value(&'a Expr),
    Counter(&'a Loop),
}

struct Cell {
    range: Interval,
    precision: u8,
    steps: u32,
    /// The stores whose value depends on it.
    readers: Vec<usize>,
}

/// The side table of stored values.
pub(super) struct Variables {
    cells: FxHashMap<SymbolId, Cell>,
}

impl Variables {
    pub fn solve(cx: &Context, escaping: &FxHashSet<SymbolId>, calls: &Calls) -> Variables {
        let mut variables = Variables { cells: cells(cx, escaping, calls) };
        let mut stores = stores(cx);
        stores.retain(|(target, _)| variables.cells.contains_key(target));
        let mut waiting: VecDeque<usize> = (0..stores.len()).collect();
        let (mut is_waiting, mut is_new) = (vec![true; stores.len()], vec![true; stores.len()]);
        while let Some(place) = waiting.pop_front() {
            is_waiting[place] = false;
            let (target, source) = stores[place];
            let reader = std::mem::take(&mut is_new[place]).then_some(place);
            let value = match source {
                Source::Zero => Interval::new(0, 0),
                Source::Value(expr) => variables.value(cx, expr, reader),
                Source::Counter(it) => counter(it, &mut |operand| variables.value(cx, operand, reader)),
            };
            if let Some(cell) = variables.cells.get_mut(&target)
                && cell.grow(value)
            {
                waiting.extend(
                    cell.readers.iter().filter(|reader| !std::mem::replace(&mut is_waiting[**reader], true)),
                );
            }
        }
        variables
    }

    pub fn range(&self, symbol: SymbolId) -> Option<Interval> {
        self.cells.get(&symbol).map(|cell| cell.range)
    }

    /// The range of `expr` so far. `reader` is noted with each cell that it depends on.
    fn value(&mut self, cx: &Context, expr: &Expr, reader: Option<usize>) -> Interval {
        let stored = source_of(cx, expr).and_then(|symbol| self.cells.get_mut(&symbol)).map(|cell| {
            cell.readers.extend(reader);
            cell.range
        });
        evaluate(cx, expr, &mut |operand| self.value(cx, operand, reader), &mut |_| stored).0
    }
}

impl Cell {
    /// Takes in `values`, and tells whether the range has grown.
    fn grow(&mut self, values: Interval) -> bool {
        let mut range = self.range.hull(values.checked(self.precision));
        if range == self.range {
            return false;
        }
        self.steps += 1;
        if self.steps > EXACT_STEPS {
            let outwards = |bound: i128| {
                if bound == 0 { 0 } else { bound.signum() << (bound.abs().ilog2() + 1).next_multiple_of(8) }
            };
            range.low = if range.low < self.range.low { outwards(range.low.min(0)) } else { range.low };
            range.high = if range.high > self.range.high { outwards(range.high.max(0)) } else { range.high };
        }
        self.range = range.checked(self.precision);
        true
    }
}

fn cells(cx: &Context, escaping: &FxHashSet<SymbolId>, calls: &Calls) -> FxHashMap<SymbolId, Cell> {
    let has_unknown_callers = |routine: &&Routine| {
        routine.global.is_some()
            || cx.symbols.id_of(&routine.name).is_some_and(|id| calls.bound.contains(&id))
    };
    let open_parameters: FxHashSet<_> = cx
        .module
        .routines()
        .filter(has_unknown_callers)
        .flat_map(|routine| routine.parameters())
        .filter_map(|name| cx.symbols.id_of(name))
        .collect();
    // Inserted C++ may hold a `return` of its own.
    let has_insertions = cx.insertions().next().is_some();
    let cell = |(id, symbol): (SymbolId, &frontend::symbols::Symbol)| {
        let ty = match (symbol.kind, &cx.types.of_symbol(id).ty) {
            (SymbolKind::Procedure, Type::Proc(procedure)) if !has_insertions => procedure.result.as_ref()?,
            _ if symbol.global_in.is_some() || escaping.contains(&id) || open_parameters.contains(&id) => {
                return None;
            }
            (SymbolKind::Object | SymbolKind::LoopVariable, ty) => ty.element(),
            (SymbolKind::Parameter { by_ident: false }, ty) => ty,
            _ => return None,
        };
        let Type::Fixed(precision) = *ty else { return None };
        Some((id, Cell { range: Interval::EMPTY, precision, steps: 0, readers: Vec::new() }))
    };
    cx.symbols.iter().filter_map(cell).collect()
}

/// Everything that the module stores, with the symbol that receives it.
fn stores<'a>(cx: &Context<'a>) -> Vec<(SymbolId, Source<'a>)> {
    let mut stores = Vec::new();
    let mut store = |target: Option<SymbolId>, source| stores.extend(target.map(|target| (target, source)));
    let overwritten = overwritten_at_once(cx);
    for (object, _) in cx.index.objects() {
        for (place, name) in object.typed.names.iter().enumerate() {
            let id = cx.symbols.id_of(name).filter(|id| {
                !overwritten.contains(id) && matches!(cx.types.of_symbol(*id).ty.element(), Type::Fixed(_))
            });
            match cx.initial_values(object, place) {
                [] => store(id, Source::Zero),
                values => values.iter().for_each(|value| store(id, Source::Value(value))),
            }
        }
    }
    for placed in &cx.index.statements {
        match &placed.statement.kind {
            StatementKind::Assign { target, value } => store(source_of(cx, target), Source::Value(value)),
            StatementKind::Return(Some(value)) => {
                store(cx.symbols.id_of(&placed.routine.name), Source::Value(value))
            }
            StatementKind::Loop(it) => {
                store(it.variable.as_ref().and_then(|name| cx.symbols.id_of(name)), Source::Counter(it))
            }
            _ => {}
        }
    }
    for (callee, _, arguments) in cx.index.exprs.iter().filter_map(|expr| cx.call(expr)) {
        if let (ExprKind::Name(name), []) = (&callee.kind, cx.types.steps(callee))
            && let Some(routine) = cx.symbols.id_of(name).and_then(|id| cx.index.routine_of.get(&id))
        {
            routine.parameters().zip(arguments).for_each(|(parameter, argument)| {
                store(cx.symbols.id_of(parameter), Source::Value(argument))
            });
        }
    }
    stores
}

/// The local variables whose initial value nothing can read: their first mention is an assignment that every path
/// to any other mention has completed.
fn overwritten_at_once(cx: &Context) -> FxHashSet<SymbolId> {
    let can_skip = |statement: &Statement| {
        !statement.labels.is_empty() || matches!(statement.kind, StatementKind::On(_))
    };
    let irregular: FxHashSet<_> =
        cx.index.statements.iter().filter(|it| can_skip(it.statement)).map(|it| it.routine.name.id).collect();
    let mut finder = FirstMentions { cx, sequences: Vec::new(), assigned_in: FxHashMap::default() };
    cx.module
        .routines()
        .filter(|routine| !irregular.contains(&routine.name.id))
        .for_each(|routine| finder.visit_body(&routine.body));
    finder
        .assigned_in
        .into_iter()
        .filter(|(id, first)| first.is_some() && cx.symbols.depth(*id) > 0)
        .map(|(id, _)| id)
        .collect()
}

struct FirstMentions<'a> {
    cx: &'a Context<'a>,
    /// The bodies and branches around the walk, each by a node of its own.
    sequences: Vec<NodeId>,
    /// The place among `sequences` of a variable's first assignment, until a mention outside that one spoils it.
    assigned_in: FxHashMap<SymbolId, Option<(usize, NodeId)>>,
}

impl<'a> Visitor<'a> for FirstMentions<'_> {
    fn visit_body(&mut self, body: &'a Body) {
        self.sequences.push(body.id);
        walk_body(self, body);
        self.sequences.pop();
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Assign { target: target @ Expr { kind: ExprKind::Name(name), .. }, value } => {
                self.visit_expr(value);
                let here = self.sequences.last().map(|sequence| (self.sequences.len() - 1, *sequence));
                self.cx
                    .symbols
                    .id_of(name)
                    .into_iter()
                    .for_each(|id| _ = self.assigned_in.entry(id).or_insert(here));
                self.visit_expr(target);
            }
            StatementKind::If(it) => self.visit_expr(&it.condition),
            StatementKind::Case(case) => self.visit_expr(&case.selector),
            _ => walk_statement(self, statement),
        }
        for branch in statement.branches().filter(|branch| !branch.is_empty()) {
            self.sequences.push(branch[0].id);
            branch.iter().for_each(|inner| self.visit_statement(inner));
            self.sequences.pop();
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Name(name) = &expr.kind
            && let Some(id) = self.cx.symbols.id_of(name)
        {
            let first = self.assigned_in.entry(id).or_default();
            first.take_if(|(depth, sequence)| self.sequences.get(*depth) != Some(sequence));
        }
        walk_expr(self, expr);
    }
}
