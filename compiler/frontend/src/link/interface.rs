//! What linking needs to know of a module. It is plain data, so that an object file can carry it.

use crate::attributes::Context;
use crate::source::Span;
use crate::symbols::SymbolKind;
use crate::syntax::Standard;
use crate::syntax::ast::{Declaration, Ident, RoutineKind, StatementKind, TaskOperation};
use crate::system::System;
use crate::types::{DationType, StructTable, Type};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// The outside of one module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    pub module: String,
    pub standard: Standard,
    /// Whether a syntax error may have cost it some exports or tasks.
    pub has_holes: bool,
    pub system: System,
    pub exports: Vec<Global>,
    pub imports: Vec<Global>,
    /// The structures within the types of the exports and imports.
    pub structures: StructTable,
    pub dations: Vec<UserDation>,
    pub tasks: Vec<Task>,
    /// The names that follow an ACTIVATE.
    pub activated: Vec<String>,
    pub variables: Option<Variables>,
}

/// The variables that a module declares outside its tasks and procedures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variables {
    pub bytes: u64,
    pub largest: Span,
}

/// An object that is declared or specified as GLOBAL.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    pub module: String,
    pub name: String,
    pub span: Span,
    pub is_inv: bool,
    pub ty: GlobalType,
    /// The type with every INV within it, which `ty` leaves out.
    pub stated: Type,
    /// The type as a message spells it.
    pub shown: String,
}

/// A type in the form in which modules compare it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GlobalType {
    /// As [`Types::key`](crate::types::Types::key) gives it.
    Key(String),
    Dation(DationType<String>),
    Interrupt,
    Signal,
    /// A mistake has been reported for it.
    Unknown,
}

impl GlobalType {
    pub fn agrees(&self, other: &GlobalType) -> bool {
        match (self, other) {
            (GlobalType::Unknown, _) | (_, GlobalType::Unknown) => true,
            (GlobalType::Dation(a), GlobalType::Dation(b)) => a.agrees(b, |a, b| a == b),
            (a, b) => a == b,
        }
    }
}

/// A user dation, which must suit its device in whichever module that is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UserDation {
    pub name: String,
    pub span: Span,
    pub ty: DationType<()>,
    /// The module and the user name after CREATED.
    pub device: (String, String),
}

/// A task of the module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    pub span: Span,
    pub is_main: bool,
}

impl Interface {
    pub fn of(cx: &Context) -> Interface {
        let mut interface = Interface {
            module: cx.module.name_text().to_owned(),
            standard: cx.standard,
            has_holes: cx.module.has_holes,
            system: cx.system.clone(),
            exports: Vec::new(),
            imports: Vec::new(),
            structures: StructTable::default(),
            dations: Vec::new(),
            tasks: Vec::new(),
            activated: activated(cx),
            variables: variables(cx),
        };
        cx.module.problem.iter().for_each(|declaration| interface.add(cx, declaration));
        for global in interface.exports.iter().chain(&interface.imports) {
            interface.structures.add(cx.types, &global.stated);
        }
        interface
    }

    fn add(&mut self, cx: &Context, declaration: &Declaration) {
        match declaration {
            Declaration::Object(object) => {
                for name in &object.typed.names {
                    self.exports.extend(global(cx, name));
                    self.dations
                        .extend(object.created.as_ref().and_then(|device| user_dation(cx, name, device)));
                }
            }
            Declaration::Specification(object) => {
                let is_sound =
                    |name: &&Ident| object.global.is_some() || cx.system.find(&name.text).is_some();
                self.imports
                    .extend(object.typed.names.iter().filter(is_sound).filter_map(|name| global(cx, name)));
            }
            Declaration::Routine(routine) => {
                self.exports.extend(global(cx, &routine.name));
                if let RoutineKind::Task { is_main, .. } = routine.kind {
                    self.tasks.push(Task {
                        name: routine.name.text.to_string(),
                        span: routine.name.span,
                        is_main,
                    });
                }
            }
            _ => {}
        }
    }

    /// Every place that the interface names.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        (self.exports.iter_mut().chain(&mut self.imports).map(|it| &mut it.span))
            .chain(self.system.elements.iter_mut().map(|it| &mut it.span))
            .chain(self.dations.iter_mut().map(|it| &mut it.span))
            .chain(self.tasks.iter_mut().map(|it| &mut it.span))
            .chain(self.variables.iter_mut().map(|it| &mut it.largest))
    }
}

fn global(cx: &Context, name: &Ident) -> Option<Global> {
    let symbol = cx.symbols.of(name).filter(|symbol| !matches!(symbol.kind, SymbolKind::Predefined(_)))?;
    let module = symbol.global_in.as_deref()?.to_owned();
    let stated = cx.types.stated(name);
    let ty = match &stated.ty {
        ty if cx.types.is_partly_unknown(ty) => GlobalType::Unknown,
        Type::Dation(dation) => GlobalType::Dation(dation.map(|element| cx.types.key(element))),
        Type::Interrupt => GlobalType::Interrupt,
        Type::Signal => GlobalType::Signal,
        ty => GlobalType::Key(cx.types.key(ty)),
    };
    let shown = match &stated.ty {
        Type::Struct(id) => cx.types.show_components(*id),
        ty => cx.types.show_with(ty, stated.is_inv()),
    };
    Some(Global {
        module,
        name: name.text.to_string(),
        span: name.span,
        is_inv: stated.is_inv(),
        ty,
        stated: stated.ty.clone(),
        shown,
    })
}

fn user_dation(cx: &Context, name: &Ident, device: &Ident) -> Option<UserDation> {
    let Type::Dation(dation) = &cx.types.stated(name).ty else { return None };
    let device = (cx.symbols.of(device)?.global_in.as_deref()?.to_owned(), device.text.to_string());
    Some(UserDation { name: name.text.to_string(), span: name.span, ty: dation.map(|_| ()), device })
}

fn variables(cx: &Context) -> Option<Variables> {
    let objects = cx.index.objects().filter(|(_, routine)| routine.is_none());
    let names = objects.flat_map(|(object, _)| &object.typed.names);
    let sizes: Vec<_> =
        names.map(|name| (cx.types.storage_of(&cx.types.stated(name).ty), name.span)).collect();
    let &(_, largest) = sizes.iter().max()?;
    Some(Variables { bytes: sizes.iter().map(|(bytes, _)| bytes).sum(), largest })
}

fn activated(cx: &Context) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let names = cx.index.statements.iter().filter_map(|placed| match &placed.statement.kind {
        StatementKind::Tasking(it) if it.operation == TaskOperation::Activate => it.task.as_ref()?.head(),
        _ => None,
    });
    names.filter(|name| seen.insert(&name.text)).map(|name| name.text.to_string()).collect()
}
