//! The side tables of a module, and the read-only view that checks and the generator work on.

pub mod format_list;
mod index;

pub use index::{Index, Placed};

use crate::diagnostics::ErrorStack;
use crate::symbols::{self, SymbolId, SymbolTable};
use crate::syntax::Standard;
use crate::syntax::ast::{Cpp, Declaration, Entry, EntryKind, Expr, ExprKind, Module, Object, StatementKind};
use crate::system::{self, System};
use crate::types::{self, ProcType, Type, Types};

/// All that the passes have found out about one module. Each table has one writer; none changes the tree.
#[derive(Debug)]
pub struct ASTAttributes {
    pub system: System,
    pub symbols: SymbolTable,
    pub types: Types,
}

impl ASTAttributes {
    pub fn compute(module: &Module, standard: Standard, errors: &mut ErrorStack) -> Self {
        let system = system::resolve(module, errors);
        let symbols = symbols::resolve(module, standard, errors);
        let types = types::infer(module, &symbols, errors);
        ASTAttributes { system, symbols, types }
    }
}

/// A module with its side tables.
pub struct Context<'a> {
    pub module: &'a Module,
    pub standard: Standard,
    pub system: &'a System,
    pub symbols: &'a SymbolTable,
    pub types: &'a Types,
    pub index: Index<'a>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, attributes: &'a ASTAttributes, standard: Standard) -> Self {
        let ASTAttributes { system, symbols, types } = attributes;
        Context { module, standard, system, symbols, types, index: Index::new(module, symbols) }
    }

    /// The type of `expr` where it stands.
    pub fn ty(&self, expr: &Expr) -> &'a Type {
        &self.types.of(expr).ty
    }

    /// The type of `expr` as a message spells it.
    pub fn show(&self, expr: &Expr) -> String {
        self.types.show(self.ty(expr))
    }

    /// The callee, its type and the arguments, if `expr` is a call with parentheses and the right number of them.
    pub fn call(&self, expr: &'a Expr) -> Option<(&'a Expr, &'a ProcType, &'a [Expr])> {
        let ExprKind::Apply { base, arguments } = &expr.kind else { return None };
        let Type::Proc(procedure) = self.ty(base) else { return None };
        (arguments.len() == procedure.parameters.len()).then_some((base, procedure, arguments))
    }

    /// The values of INIT or PRESET for the name at `place`. The last value fills all the rest, across names.
    pub fn initial_values(&self, object: &'a Object, place: usize) -> &'a [Expr] {
        let values = object.init.as_deref().or(object.preset.as_deref()).unwrap_or_default();
        let slots = self.types.slot_count(&self.types.stated(&object.typed.names[place]).ty) as usize;
        let rest = &values[place.saturating_mul(slots).min(values.len().saturating_sub(1))..];
        &rest[..rest.len().min(slots)]
    }

    /// Whether the object that `expr` yields is reached by following a reference.
    pub fn is_through_reference(&self, expr: &Expr) -> bool {
        self.types.is_through_reference(self.symbols, expr)
    }

    /// The entries of the FORMAT that `entry` names. Other entries have none.
    pub fn remote_entries(&self, entry: &Entry) -> &'a [Entry] {
        let EntryKind::Remote(name) = &entry.kind else { return &[] };
        self.symbols.id_of(name).and_then(|id| self.index.formats.get(&id)).map_or(&[], |it| &it.entries)
    }

    /// Each alias with its target.
    pub fn aliases(&self) -> impl Iterator<Item = (SymbolId, &'a Expr)> {
        let specifications = self.index.specifications();
        specifications
            .filter_map(|(it, _)| Some((self.symbols.id_of(it.typed.names.first()?)?, it.alias.as_ref()?)))
    }

    /// Every piece of inserted C++.
    pub fn insertions(&self) -> impl Iterator<Item = &'a Cpp> {
        let declared = self.module.problem.iter().filter_map(|declaration| match declaration {
            Declaration::Cpp(cpp) => Some(cpp),
            _ => None,
        });
        let executed = self.index.statements.iter().filter_map(|placed| match &placed.statement.kind {
            StatementKind::Cpp(cpp) => Some(cpp),
            _ => None,
        });
        self.module.prelude.iter().chain(declared).chain(executed)
    }
}
