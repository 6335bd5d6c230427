//! Finds where one routine stores and returns references, and to which objects.

use crate::attributes::Context;
use crate::checks::lifetime::breach_of_rule;
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::*;
use crate::types::{ParameterType, ProcType, Type};
use crate::visit::{Visitor, walk_declaration, walk_expr, walk_statement};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// An object, as seen from inside one routine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    /// One that lasts for the whole run, or none.
    Lasting,
    Local(SymbolId),
    /// What the argument at this place is or designates.
    Argument(usize),
    /// Whatever can be reached from there.
    Behind(usize),
}

pub type Objects = BTreeSet<Object>;

/// What a routine does with references.
#[derive(Default)]
pub struct Summary {
    /// What the references in each object may designate.
    holds: BTreeMap<Object, Objects>,
    result: Objects,
}

/// A place where references to `objects` go into `holders`, or into the result if there are none.
pub struct Flow {
    pub span: Span,
    pub holders: Option<Objects>,
    pub objects: Objects,
    /// Whether the statement itself stores them, and not a callee.
    pub is_direct: bool,
}

impl Summary {
    /// Tells whether that is news.
    fn add(&mut self, flow: &Flow) -> bool {
        let grow = |set: &mut Objects| {
            flow.objects.iter().fold(false, |is_new, object| set.insert(*object) | is_new)
        };
        match &flow.holders {
            Some(holders) => holders
                .iter()
                .fold(false, |is_new, holder| grow(self.holds.entry(*holder).or_default()) | is_new),
            None => grow(&mut self.result),
        }
    }
}

/// The outcome of one walk through a routine.
#[derive(Default)]
pub struct Traced {
    pub flows: Vec<Flow>,
    /// The routines that it names.
    pub callees: Vec<SymbolId>,
    /// Whether the walk has added to the routine's summary.
    pub has_grown: bool,
}

/// Walks the routine `own` with what `summaries` know so far, and adds to its own.
pub fn routine(cx: &Context, own: SymbolId, summaries: &mut FxHashMap<SymbolId, Summary>) -> Traced {
    let routine = cx.index.routine_of[&own];
    let parameters = routine.parameters().map(|name| cx.symbols.id_of(name)).collect();
    let mut tracer =
        Tracer { cx, summaries, own, parameters, aliases: FxHashMap::default(), traced: Traced::default() };
    tracer.visit_body(&routine.body);
    tracer.traced
}

struct Tracer<'a> {
    cx: &'a Context<'a>,
    summaries: &'a mut FxHashMap<SymbolId, Summary>,
    own: SymbolId,
    parameters: Vec<Option<SymbolId>>,
    /// What each alias in the routine names.
    aliases: FxHashMap<SymbolId, Objects>,
    traced: Traced,
}

/// What an expression is: these objects themselves, or a value with references to them.
enum Meaning {
    Place(Objects),
    Value(Objects),
}

impl Tracer<'_> {
    fn add(&mut self, flow: Flow) {
        self.traced.has_grown |= self.summaries.entry(self.own).or_default().add(&flow);
        self.traced.flows.push(flow);
    }

    fn place_of_parameter(&self, id: SymbolId) -> Option<usize> {
        self.parameters.iter().position(|parameter| *parameter == Some(id))
    }

    /// What the references in `objects` may designate.
    fn contents(&self, objects: &Objects) -> Objects {
        let mut found = Objects::new();
        for object in objects {
            match *object {
                Object::Lasting => found.insert(Object::Lasting),
                Object::Argument(place) | Object::Behind(place) => found.insert(Object::Behind(place)),
                Object::Local(id) => {
                    let held = self.summaries.get(&self.own).and_then(|summary| summary.holds.get(object));
                    found.extend(held.into_iter().flatten());
                    self.place_of_parameter(id).is_some_and(|place| found.insert(Object::Argument(place)))
                }
            };
        }
        found
    }

    fn value(&self, meaning: Meaning) -> Objects {
        match meaning {
            Meaning::Place(objects) => self.contents(&objects),
            Meaning::Value(objects) => objects,
        }
    }

    /// What the receiver of `expr` comes to designate.
    fn received(&self, expr: &Expr) -> Objects {
        let binds = !matches!(self.cx.ty(expr), Type::Ref(_))
            && !matches!(self.cx.types.receiver(expr), Some(Type::Struct(_)));
        match self.meaning(expr) {
            Meaning::Place(objects) if binds => objects,
            meaning => self.value(meaning),
        }
    }

    fn meaning(&self, expr: &Expr) -> Meaning {
        let written = match &expr.kind {
            _ if let Some((callee, procedure, arguments)) = self.cx.call(expr) => {
                Meaning::Value(self.result(callee, &self.arguments(procedure, arguments)))
            }
            ExprKind::Name(name) => Meaning::Place(self.named(name)),
            ExprKind::Apply { base, .. }
            | ExprKind::Component { base, .. }
            | ExprKind::Parenthesized(base) => self.meaning(base),
            ExprKind::Monadic { operator: Monadic::Cont, operand } => {
                Meaning::Place(self.value(self.meaning(operand)))
            }
            _ => Meaning::Value([Object::Lasting].into()),
        };
        self.cx.types.steps(expr).iter().fold(written, |meaning, before| match before.ty {
            Type::Ref(_) => Meaning::Place(self.value(meaning)),
            _ => Meaning::Value(self.result(expr, &[])),
        })
    }

    fn named(&self, name: &Ident) -> Objects {
        let object = match self.cx.symbols.id_of(name).filter(|id| self.cx.symbols.depth(*id) > 0) {
            Some(id) if let Some(objects) = self.aliases.get(&id) => return objects.clone(),
            Some(id) if self.cx.symbols[id].kind == (SymbolKind::Parameter { by_ident: true }) => {
                self.place_of_parameter(id).map_or(Object::Lasting, Object::Argument)
            }
            Some(id) => Object::Local(id),
            None => Object::Lasting,
        };
        [object].into()
    }

    fn arguments(&self, procedure: &ProcType, arguments: &[Expr]) -> Vec<Objects> {
        let argument = |(argument, parameter): (&Expr, &ParameterType)| match parameter.by_ident {
            true if let Meaning::Place(objects) = self.meaning(argument) => objects,
            false if self.cx.types.contains_reference(&parameter.ty) => self.received(argument),
            _ => Objects::new(),
        };
        arguments.iter().zip(&procedure.parameters).map(argument).collect()
    }

    fn summary_of(&self, callee: &Expr) -> Option<&Summary> {
        let ExprKind::Name(name) = &callee.kind else { return None };
        self.summaries.get(&self.cx.symbols.id_of(name)?)
    }

    fn result(&self, callee: &Expr, arguments: &[Objects]) -> Objects {
        let is_own = callee
            .head()
            .and_then(|name| self.cx.symbols.of(name))
            .is_some_and(|it| it.kind == SymbolKind::Procedure);
        match self.summary_of(callee) {
            Some(summary) => self.in_caller(&summary.result, arguments),
            None if is_own => Objects::new(),
            None => [Object::Lasting].into(),
        }
    }

    /// A callee's objects in the caller's terms. Its own locals have been reported there.
    fn in_caller<'o>(&self, objects: impl IntoIterator<Item = &'o Object>, arguments: &[Objects]) -> Objects {
        let argument = |place: usize| arguments.get(place).cloned().unwrap_or_default();
        let translate = |object: &Object| match *object {
            Object::Lasting => [Object::Lasting].into(),
            Object::Local(_) => Objects::new(),
            Object::Argument(place) => argument(place),
            Object::Behind(place) => {
                let mut reached = self.contents(&argument(place));
                while let further = self.contents(&reached)
                    && !further.is_subset(&reached)
                {
                    reached.extend(further);
                }
                reached
            }
        };
        objects.into_iter().flat_map(translate).collect()
    }

    fn store(&mut self, span: Span, holders: Option<Objects>, value: &Expr) {
        let (types, given) = (self.cx.types, self.cx.ty(value));
        // A value that its receiver does not accept has been reported.
        let is_accepted = |receiver: &Type| match receiver {
            Type::Ref(it) => matches!(given, Type::Nil | Type::Ref(_)) || types.designates(&it.target, given),
            _ => types.same(receiver, given) && types.contains_reference(receiver),
        };
        if types.receiver(value).is_some_and(is_accepted) && !given.is_error() {
            self.add(Flow { span, holders, objects: self.received(value), is_direct: true });
        }
    }
}

impl<'a> Visitor<'a> for Tracer<'a> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Object(object) => {
                for (place, name) in object.typed.names.iter().enumerate() {
                    let Some(id) = self.cx.symbols.id_of(name) else { continue };
                    for value in self.cx.initial_values(object, place) {
                        self.store(value.span, Some([Object::Local(id)].into()), value);
                    }
                }
            }
            Declaration::Specification(crate::syntax::ast::Object { typed, alias: Some(target), .. }) => {
                if let (Some(id), Meaning::Place(objects)) =
                    (self.cx.symbols.id_of(&typed.names[0]), self.meaning(target))
                {
                    self.aliases.insert(id, objects);
                }
            }
            _ => {}
        }
        walk_declaration(self, declaration);
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            _ if breach_of_rule(self.cx, statement).is_some() => {}
            StatementKind::Assign { target, value }
                if self.cx.types.contains_reference(self.cx.ty(target)) =>
            {
                if let Meaning::Place(holders) = self.meaning(target) {
                    self.store(statement.span, Some(holders), value);
                }
            }
            StatementKind::Return(Some(value)) => self.store(value.span, None, value),
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Name(name) = &expr.kind {
            self.traced
                .callees
                .extend(self.cx.symbols.id_of(name).filter(|id| self.cx.index.routine_of.contains_key(id)));
        }
        if let Some((callee, procedure, arguments)) = self.cx.call(expr)
            && let Some(summary) = self.summary_of(callee).filter(|summary| !summary.holds.is_empty())
        {
            let arguments = self.arguments(procedure, arguments);
            let flow = |(holder, objects): (&Object, &Objects)| Flow {
                span: expr.span,
                holders: Some(self.in_caller([holder], &arguments)),
                objects: self.in_caller(objects, &arguments),
                is_direct: false,
            };
            let flows: Vec<_> = summary.holds.iter().map(flow).collect();
            flows.into_iter().for_each(|flow| self.add(flow));
        }
        walk_expr(self, expr);
    }
}
