//! Works out which objects the references of each site may designate.

use super::sites::{Site, SiteKind};
use crate::attributes::Context;
use crate::symbols::{SymbolId, SymbolKind};
use crate::syntax::ast::{Expr, ExprKind, Ident, Monadic};
use crate::types::{ParameterType, ProcType, Type};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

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

/// References to `objects` go into `holders`, or into the result if there are none.
pub struct Flow {
    pub holders: Option<Objects>,
    pub objects: Objects,
}

/// What a routine does with references, as far as its callers notice.
#[derive(Default)]
struct Summary {
    /// What the references in each object may come to designate.
    holds: BTreeMap<Object, Objects>,
    result: Objects,
}

/// All that has been found out so far. It only grows.
#[derive(Default)]
struct Knowledge {
    /// What the references in each local variable may designate.
    locals: FxHashMap<SymbolId, Objects>,
    summaries: FxHashMap<SymbolId, Summary>,
}

impl Knowledge {
    /// Gives the variables about which `flow` is news, and `routine` if it is news to its callers.
    fn add(&mut self, routine: SymbolId, flow: &Flow) -> Vec<SymbolId> {
        let grow = |known: &mut Objects| {
            let before = known.len();
            known.extend(&flow.objects);
            known.len() > before
        };
        let summary = self.summaries.entry(routine).or_default();
        let Some(holders) = &flow.holders else {
            return Vec::from_iter(grow(&mut summary.result).then_some(routine));
        };
        let add_to = |holder: &Object| match *holder {
            Object::Local(variable) => grow(self.locals.entry(variable).or_default()).then_some(variable),
            _ => grow(summary.holds.entry(*holder).or_default()).then_some(routine),
        };
        holders.iter().filter_map(add_to).collect()
    }
}

/// The flows of each of `sites`. A site is traced again whenever there is news about something that it has looked up.
pub fn flows(cx: &Context, sites: &[Site]) -> Vec<Vec<Flow>> {
    // After a mistake, an alias may seem to name itself.
    let aliases = cx.aliases().filter(|(_, target)| !cx.ty(target).is_error());
    let parameters = cx.index.routine_of.values().flat_map(|it| it.parameters().enumerate());
    let parameters = parameters.filter_map(|(place, name)| Some((cx.symbols.id_of(name)?, place)));
    let mut tracer = Tracer {
        cx,
        aliases: aliases.collect(),
        parameters: parameters.collect(),
        known: Knowledge::default(),
        looked_up: RefCell::default(),
    };
    let mut flows: Vec<_> = sites.iter().map(|_| Vec::new()).collect();
    let mut readers: FxHashMap<SymbolId, Vec<usize>> = FxHashMap::default();
    let (mut waiting, mut is_waiting) = (VecDeque::from_iter(0..sites.len()), vec![true; sites.len()]);
    while let Some(at) = waiting.pop_front() {
        is_waiting[at] = false;
        flows[at] = tracer.flows(sites[at].kind);
        tracer.looked_up.take().into_iter().for_each(|id| readers.entry(id).or_default().push(at));
        let news = flows[at].iter().flat_map(|flow| tracer.known.add(sites[at].routine, flow));
        let affected = news.flat_map(|id| readers.remove(&id).unwrap_or_default());
        waiting.extend(affected.filter(|&reader| !std::mem::replace(&mut is_waiting[reader], true)));
    }
    flows
}

struct Tracer<'a> {
    cx: &'a Context<'a>,
    /// The target of each alias.
    aliases: FxHashMap<SymbolId, &'a Expr>,
    /// The place of each parameter in its procedure.
    parameters: FxHashMap<SymbolId, usize>,
    known: Knowledge,
    /// The variables and routines that the current site depends on.
    looked_up: RefCell<BTreeSet<SymbolId>>,
}

/// What an expression is: these objects themselves, or a value with references to them.
enum Meaning {
    Place(Objects),
    Value(Objects),
}

impl Tracer<'_> {
    fn flows(&self, site: SiteKind) -> Vec<Flow> {
        let (holders, value) = match site {
            SiteKind::Initial { variable, value } => (Some([Object::Local(variable)].into()), value),
            SiteKind::Assignment { target, value } => match self.meaning(target) {
                Meaning::Place(holders) => (Some(holders), value),
                Meaning::Value(_) => return Vec::new(),
            },
            SiteKind::Return(value) => (None, value),
            SiteKind::Call(call) => return self.flows_of_call(call).unwrap_or_default(),
        };
        vec![Flow { holders, objects: self.received(value) }]
    }

    fn flows_of_call(&self, call: &Expr) -> Option<Vec<Flow>> {
        let (callee, procedure, arguments) = self.cx.call(call)?;
        let summary = self.summary_of(callee).filter(|summary| !summary.holds.is_empty())?;
        let arguments = self.arguments(procedure, arguments);
        let flow = |(holder, objects): (&Object, &Objects)| Flow {
            holders: Some(self.in_caller([holder], &arguments)),
            objects: self.in_caller(objects, &arguments),
        };
        Some(summary.holds.iter().map(flow).collect())
    }

    /// What the references in `objects` may designate.
    fn contents(&self, objects: &Objects) -> Objects {
        let mut found = Objects::new();
        for object in objects {
            match *object {
                Object::Lasting => found.extend([Object::Lasting]),
                Object::Argument(place) | Object::Behind(place) => found.extend([Object::Behind(place)]),
                Object::Local(id) => {
                    self.looked_up.borrow_mut().insert(id);
                    found.extend(self.known.locals.get(&id).into_iter().flatten());
                    found.extend(self.parameters.get(&id).map(|&place| Object::Argument(place)));
                }
            }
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
            ExprKind::Name(name) => self.named(name),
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

    fn named(&self, name: &Ident) -> Meaning {
        let object = match self.cx.symbols.id_of(name).filter(|id| self.cx.symbols.depth(*id) > 0) {
            Some(id) if let Some(target) = self.aliases.get(&id) => return self.meaning(target),
            Some(id) if self.cx.symbols[id].kind == (SymbolKind::Parameter { by_ident: true }) => {
                self.parameters.get(&id).map_or(Object::Lasting, |&place| Object::Argument(place))
            }
            Some(id) => Object::Local(id),
            None => Object::Lasting,
        };
        Meaning::Place([object].into())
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
        let id = self.cx.symbols.id_of(name)?;
        self.looked_up.borrow_mut().insert(id);
        self.known.summaries.get(&id)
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
}
