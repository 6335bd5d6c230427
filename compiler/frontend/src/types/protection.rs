//! Whether an INV is kept when a value or an object passes between two types that are the same (3.7).
//!
//! Sameness leaves out the INV of components and of the targets of references, so one type may protect what the
//! other would let a program change.

use super::*;
use crate::diagnostics::{Code, Diagnostic};
use crate::source::Span;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// How the receiving type gets at what it is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passing {
    /// It gets a value of its own.
    Copy,
    /// It is a second name for the object, through which that can be changed unless `is_inv`.
    Name { is_inv: bool },
}

/// Where the components of structures are looked up.
pub trait Structures {
    /// The name and type of a component, and whether it is INV. `None` behind the last.
    fn component(&self, id: StructId, index: usize) -> Option<(&str, &Type, bool)>;
}

impl Structures for Types {
    fn component(&self, id: StructId, index: usize) -> Option<(&str, &Type, bool)> {
        self[id].components.get(index).map(|it| (&*it.name, &it.ty, it.is_inv))
    }
}

/// Some structures of a module as plain data, for its interface.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StructTable(BTreeMap<StructId, Vec<(Box<str>, Type, bool)>>);

impl StructTable {
    /// Adds every structure that can be reached from `ty`.
    pub fn add(&mut self, types: &Types, ty: &Type) {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            match ty.element() {
                Type::Struct(id) if !self.0.contains_key(id) => {
                    let all = &types[*id].components;
                    self.0.insert(
                        *id,
                        all.iter().map(|it| (it.name.clone(), it.ty.clone(), it.is_inv)).collect(),
                    );
                    pending.extend(all.iter().map(|it| &it.ty));
                }
                Type::Ref(it) => pending.push(&it.target),
                Type::Proc(it) => pending.extend(it.parameters.iter().map(|it| &it.ty).chain(&it.result)),
                _ => {}
            }
        }
    }
}

impl Structures for StructTable {
    fn component(&self, id: StructId, index: usize) -> Option<(&str, &Type, bool)> {
        self.0.get(&id)?.get(index).map(|(name, ty, is_inv)| (&**name, ty, *is_inv))
    }
}

/// A place at which one type has an INV that the other would let a program get around.
pub struct DroppedInv {
    /// In the names of the type that has the INV, as in "the component `a.b` of parameter 1".
    pub place: String,
    /// Whether it is the INV of a reference's target, and not that of a component.
    pub is_of_target: bool,
    /// Whether the receiving type is the one that has it. Values reach the giving side through the parameters of
    /// a procedure, and through a second name that is assigned.
    pub is_in_receiver: bool,
}

/// The nearest INV that is lost when `giver` is passed to `receiver`, a type that is the same.
pub fn dropped_inv<'a>(
    receiver: (&'a Type, &'a dyn Structures),
    giver: (&'a Type, &'a dyn Structures),
    passing: Passing,
) -> Option<DroppedInv> {
    let mut search = Search {
        receivers: receiver.1,
        givers: giver.1,
        pending: VecDeque::new(),
        seen: FxHashSet::default(),
        steps: Vec::new(),
    };
    search.add(Flow { from: giver.0, to: receiver.0, passing, is_backwards: false, last_step: None });
    while let Some(flow) = search.pending.pop_front() {
        if let Some(dropped) = search.follow(flow) {
            return Some(dropped);
        }
    }
    None
}

/// Something passes from a part of one type to the same part of the other.
#[derive(Clone, Copy)]
struct Flow<'a> {
    from: &'a Type,
    to: &'a Type,
    passing: Passing,
    /// Whether `from` is a part of the receiver.
    is_backwards: bool,
    /// How the part is reached, as an index of [`Search::steps`].
    last_step: Option<usize>,
}

impl Flow<'_> {
    fn reversed(self) -> Self {
        Flow { from: self.to, to: self.from, is_backwards: !self.is_backwards, ..self }
    }
}

/// From a type to one of its parts.
#[derive(Clone, Copy)]
enum Step<'a> {
    Component { of_giver: &'a str, of_receiver: &'a str },
    Parameter(usize),
    Result,
}

struct Search<'a> {
    receivers: &'a dyn Structures,
    givers: &'a dyn Structures,
    pending: VecDeque<Flow<'a>>,
    /// Types may be recursive, and a part may be reached in very many ways, so each flow is followed once.
    seen: FxHashSet<(*const Type, *const Type, Passing, bool)>,
    /// Each with the index of the step before it.
    steps: Vec<(Step<'a>, Option<usize>)>,
}

impl<'a> Search<'a> {
    fn add(&mut self, flow: Flow<'a>) {
        if !flow.from.is_simple() && self.seen.insert((flow.from, flow.to, flow.passing, flow.is_backwards)) {
            self.pending.push_back(flow);
        }
    }

    fn step(&mut self, flow: Flow, step: Step<'a>) -> Option<usize> {
        self.steps.push((step, flow.last_step));
        Some(self.steps.len() - 1)
    }

    /// Tests the outermost level of the two types, and adds the flows within them.
    fn follow(&mut self, flow: Flow<'a>) -> Option<DroppedInv> {
        match (flow.from.element(), flow.to.element()) {
            (Type::Struct(from), Type::Struct(to)) => return self.follow_components(flow, *from, *to),
            (Type::Ref(from), Type::Ref(to)) => {
                if from.is_inv && !to.is_inv {
                    return Some(self.dropped(flow, true));
                }
                let passing = Passing::Name { is_inv: to.is_inv };
                self.add(Flow { from: &from.target, to: &to.target, passing, ..flow });
                // What is stored under the second name comes out under the first. A `REF CHAR()` takes the INV of
                // its string along, and tests it at run time.
                if flow.passing == (Passing::Name { is_inv: false })
                    && !flow.to.element().is_string_reference()
                {
                    self.add(Flow { passing: Passing::Copy, ..flow.reversed() });
                }
            }
            (Type::Proc(from), Type::Proc(to)) => {
                for (index, (from, to)) in from.parameters.iter().zip(&to.parameters).enumerate() {
                    let passing =
                        if to.by_ident { Passing::Name { is_inv: to.is_inv } } else { Passing::Copy };
                    let last_step = self.step(flow, Step::Parameter(index + 1));
                    self.add(Flow { from: &from.ty, to: &to.ty, passing, last_step, ..flow }.reversed());
                }
                if let (Some(from), Some(to)) = (&from.result, &to.result) {
                    let last_step = self.step(flow, Step::Result);
                    self.add(Flow { from, to, passing: Passing::Copy, last_step, ..flow });
                }
            }
            _ => {}
        }
        None
    }

    fn follow_components(&mut self, flow: Flow<'a>, from: StructId, to: StructId) -> Option<DroppedInv> {
        if from == to && std::ptr::addr_eq(self.givers, self.receivers) {
            return None;
        }
        let (sources, targets) =
            if flow.is_backwards { (self.receivers, self.givers) } else { (self.givers, self.receivers) };
        let pairs = (0..).map_while(|index| sources.component(from, index).zip(targets.component(to, index)));
        for ((from_name, from, from_is_inv), (to_name, to, to_is_inv)) in pairs {
            let (of_giver, of_receiver) =
                if flow.is_backwards { (to_name, from_name) } else { (from_name, to_name) };
            let last_step = self.step(flow, Step::Component { of_giver, of_receiver });
            let passing = match flow.passing {
                Passing::Copy => Passing::Copy,
                Passing::Name { is_inv } => Passing::Name { is_inv: is_inv || to_is_inv },
            };
            let inner = Flow { from, to, passing, last_step, ..flow };
            if from_is_inv && passing == (Passing::Name { is_inv: false }) {
                return Some(self.dropped(inner, false));
            }
            self.add(inner);
        }
        None
    }

    fn dropped(&self, flow: Flow, is_of_target: bool) -> DroppedInv {
        let indices = std::iter::successors(flow.last_step, |index| self.steps[*index].1);
        let inside_out: Vec<_> = indices.map(|index| self.steps[index].0).collect();
        let name = |step: &Step<'a>| match *step {
            Step::Component { of_receiver, .. } if flow.is_backwards => Some(of_receiver),
            Step::Component { of_giver, .. } => Some(of_giver),
            Step::Parameter(_) | Step::Result => None,
        };
        let phrase = |steps: &[Step<'a>]| match steps[0] {
            Step::Component { .. } => {
                format!(
                    "the component `{}`",
                    steps.iter().rev().filter_map(name).collect::<Vec<_>>().join(".")
                )
            }
            Step::Parameter(number) => format!("parameter {number}"),
            Step::Result => "the result".to_owned(),
        };
        let phrases: Vec<_> =
            inside_out.chunk_by(|a, b| name(a).and(name(b)).is_some()).map(phrase).collect();
        let place = if phrases.is_empty() { "the reference".to_owned() } else { phrases.join(" of ") };
        DroppedInv { place, is_of_target, is_in_receiver: flow.is_backwards }
    }
}

impl DroppedInv {
    /// Reports it at `blame`. `receiver` and `giver` name the two sides.
    pub fn report<'e>(
        &self,
        errors: &'e mut ErrorStack,
        blame: Span,
        receiver: &str,
        giver: &str,
    ) -> &'e mut Diagnostic {
        let (with, without) = if self.is_in_receiver { (receiver, giver) } else { (giver, receiver) };
        let inv = if self.is_of_target { "a `REF INV`" } else { "`INV`" };
        let text = format!("this drops an `INV`: {} is {inv} in {with}, but not in {without}", self.place);
        errors.error(Code::DroppedInv, blame, text).help(match self.is_in_receiver {
            true => format!(
                "{receiver} could hand a constant back to {giver}; write `INV` in both types or in neither"
            ),
            false => {
                "a constant could be changed this way; write `INV` in both types or in neither".to_owned()
            }
        })
    }
}
