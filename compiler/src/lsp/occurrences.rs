//! Every name that is written in a module, with what it stands for.

use super::snapshot::{Snapshot, exports, touches};
use frontend::analysis::Unit;
use frontend::source::Span;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::*;
use frontend::syntax::visit::*;
use frontend::types::{Component, Type};

/// What kind of thing a name stands for.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Symbol(SymbolId),
    Component(&'a Component),
    Module,
    /// A user name or a system name in the SYSTEM part.
    System,
    /// A name that nothing can refer to, such as that of a parameter in an `SPC`.
    Idle,
}

/// One name in the text.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    pub unit: &'a Unit,
    pub name: &'a Ident,
    pub meaning: Meaning<'a>,
}

/// The names in the snapshot's own modules.
pub fn all(snapshot: &Snapshot) -> impl Iterator<Item = Occurrence<'_>> {
    snapshot.units.iter().flat_map(|unit| {
        let mut collector = Collector { unit, found: Vec::new() };
        collector.module();
        collector.found
    })
}

pub fn at(snapshot: &Snapshot, cursor: Span) -> Option<Occurrence<'_>> {
    all(snapshot).find(|it| touches(it.name.span, cursor))
}

impl Occurrence<'_> {
    /// The name that defines it. For an import that is the export if its module is at hand, and else the `SPC`.
    pub fn definition(&self, snapshot: &Snapshot) -> Option<Span> {
        let text = &*self.name.text;
        match self.meaning {
            Meaning::Symbol(id) => {
                let symbol = &self.unit.attributes.symbols[id];
                let module = symbol.global_in.as_deref().filter(|_| symbol.kind == SymbolKind::Import);
                let home = module
                    .and_then(|it| snapshot.all_units().find(|unit| exports(&unit.interface, it, text)));
                let export = home.and_then(|home| {
                    let object = home.interface.exports.iter().find(|it| it.name == text);
                    object.map(|it| it.span).or_else(|| user_name(home, text))
                });
                export.or(symbol.span())
            }
            Meaning::Component(component) => Some(component.span),
            Meaning::Module => {
                let mut names = snapshot.all_units().filter_map(|unit| unit.module.name.as_ref());
                names.find(|it| *it.text == *text).map(|it| it.span)
            }
            Meaning::System => user_name(self.unit, text),
            Meaning::Idle => Some(self.name.span),
        }
    }
}

fn user_name(unit: &Unit, text: &str) -> Option<Span> {
    let mut names = unit.module.system.iter().filter_map(|element| element.user_name.as_ref());
    names.find(|it| *it.text == *text).map(|it| it.span)
}

struct Collector<'a> {
    unit: &'a Unit,
    found: Vec<Occurrence<'a>>,
}

impl<'a> Collector<'a> {
    fn add(&mut self, names: impl IntoIterator<Item = &'a Ident>, meaning: Meaning<'a>) {
        self.found.extend(names.into_iter().map(|name| Occurrence { unit: self.unit, name, meaning }));
    }

    fn symbols(&mut self, names: impl IntoIterator<Item = &'a Ident>) {
        for name in names {
            if let Some(id) = self.unit.attributes.symbols.id_of(name) {
                self.add([name], Meaning::Symbol(id));
            }
        }
    }

    fn component(&mut self, structure: &Type, name: &'a Ident) {
        let Type::Struct(id) = structure else { return };
        let structure = &self.unit.attributes.types[*id];
        if let Some(index) = structure.index_of(&name.text) {
            self.add([name], Meaning::Component(&structure.components[index]));
        }
    }

    /// The components that `written` declares.
    fn components(&mut self, written: &'a TypeExpr, structure: &Type) {
        if let TypeKind::Struct(components) = &written.kind {
            components.iter().flat_map(|it| &it.names).for_each(|name| self.component(structure, name));
        }
    }

    fn module(&mut self) {
        let module = &self.unit.module;
        self.add(&module.name, Meaning::Module);
        for element in &module.system {
            self.add(
                element.user_name.iter().chain(element.devices.iter().map(|it| &it.name)),
                Meaning::System,
            );
        }
        walk_module(self, module);
    }

    fn global(&mut self, global: &'a Option<Global>) {
        self.add(global.iter().flat_map(|it| &it.module), Meaning::Module);
    }
}

impl<'a> Visitor<'a> for Collector<'a> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Type(TypeDefinition { name, ty }) => {
                self.symbols([name]);
                self.components(ty, &self.unit.attributes.types.stated(name).ty);
            }
            Declaration::Format(format) => self.symbols([&format.name]),
            Declaration::Object(object) | Declaration::Specification(object) => {
                self.symbols(&object.created);
                self.global(&object.global);
            }
            Declaration::Routine(routine) => {
                self.symbols([&routine.name]);
                self.global(&routine.global);
            }
            Declaration::Error(names) => self.symbols(names),
            Declaration::Length(_) | Declaration::Cpp(_) => {}
        }
        walk_declaration(self, declaration);
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        self.symbols(&statement.labels);
        match &statement.kind {
            StatementKind::Loop(it) => self.symbols(it.variable.iter().chain(&it.block.name)),
            StatementKind::Block(block) => self.symbols(&block.name),
            StatementKind::Exit(name) => self.symbols(name),
            StatementKind::Goto(label) => self.symbols([label]),
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.symbols([name]),
            ExprKind::Component { base, name } => {
                self.component(&self.unit.attributes.types.of(base).ty, name)
            }
            _ => {}
        }
        walk_expr(self, expr);
    }

    fn visit_typed(&mut self, typed: &'a Typed) {
        self.symbols(&typed.names);
        walk_typed(self, typed);
    }

    fn visit_type(&mut self, ty: &'a TypeExpr) {
        match &ty.kind {
            TypeKind::Named(name) => self.symbols([name]),
            TypeKind::Proc(it) => {
                self.add(it.parameters.iter().flat_map(|it| &it.typed.names), Meaning::Idle)
            }
            TypeKind::Struct(_) => self.components(ty, self.unit.attributes.types.of_type(ty)),
            _ => {}
        }
        walk_type(self, ty);
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        if let EntryKind::Remote(name) = &entry.kind {
            self.symbols([name]);
        }
        walk_entry(self, entry);
    }
}
