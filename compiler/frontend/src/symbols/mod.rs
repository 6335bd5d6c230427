//! The symbol table: scopes, what each name stands for, and where it is defined.

mod declare;
mod resolve;
mod undeclared;

use crate::diagnostics::ErrorStack;
use crate::source::Span;
use crate::syntax::Standard;
use crate::syntax::ast::{Expr, Ident, Module, NodeId};
use crate::syntax::node_map::NodeMap;
use rustc_hash::FxHashMap;

/// Names one [`Symbol`] of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u32);

/// Names one [`Scope`] of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

/// How a name was introduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// By `DCL`.
    Object,
    /// By `SPC`, with no declaration in this module.
    Import,
    Alias,
    Parameter {
        by_ident: bool,
    },
    LoopVariable,
    Type,
    Procedure,
    Task,
    Format,
    Label,
    Block,
    Predefined(Predefined),
    /// By a declaration with a syntax error. Nothing is said about its uses.
    Unknown,
}

/// The functions that need no declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predefined {
    Now,
    Date,
}

impl Predefined {
    pub const ALL: [(&str, Predefined); 2] = [("NOW", Predefined::Now), ("DATE", Predefined::Date)];
}

impl SymbolKind {
    /// The kind as a message names it.
    pub fn description(self) -> &'static str {
        match self {
            SymbolKind::Object | SymbolKind::Import => "a variable",
            SymbolKind::Alias => "an alias",
            SymbolKind::Parameter { .. } => "a parameter",
            SymbolKind::LoopVariable => "a control variable",
            SymbolKind::Type => "a type",
            SymbolKind::Procedure | SymbolKind::Predefined(_) => "a procedure",
            SymbolKind::Task => "a task",
            SymbolKind::Format => "a format",
            SymbolKind::Label => "a label",
            SymbolKind::Block => "the name of a block or loop",
            SymbolKind::Unknown => "a name",
        }
    }
}

/// What a name stands for.
#[derive(Debug)]
pub struct Symbol {
    pub name: Box<str>,
    pub kind: SymbolKind,
    pub scope: ScopeId,
    /// The identifier that defines it. A predefined name has none.
    pub definition: Option<(NodeId, Span)>,
    /// For an export or import, the name of the module that it belongs to.
    pub global_in: Option<Box<str>>,
    /// Whether an enclosing scope has a symbol of the same name.
    pub hides: bool,
}

impl Symbol {
    /// Where its name is defined.
    pub fn span(&self) -> Option<Span> {
        self.definition.map(|(_, span)| span)
    }
}

/// The module, a routine, a block or a loop.
#[derive(Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// 0 for the module.
    pub depth: u32,
    /// In the order of their introduction.
    pub symbols: Vec<SymbolId>,
    by_name: FxHashMap<Box<str>, SymbolId>,
}

/// The side table of names.
#[derive(Debug, Default)]
pub struct SymbolTable {
    scopes: Vec<Scope>,
    symbols: Vec<Symbol>,
    of_ident: NodeMap<SymbolId>,
    scope_of_body: NodeMap<ScopeId>,
    exit_targets: NodeMap<NodeId>,
    alias_heads: FxHashMap<SymbolId, SymbolId>,
}

/// Builds the scopes of `module` and resolves every name in it.
pub fn resolve(module: &Module, standard: Standard, errors: &mut ErrorStack) -> SymbolTable {
    resolve::Resolver::new(module, standard, errors).run()
}

impl SymbolTable {
    pub const MODULE_SCOPE: ScopeId = ScopeId(0);

    /// The symbol that `ident` defines or uses, unless a mistake has been reported for it.
    pub fn id_of(&self, ident: &Ident) -> Option<SymbolId> {
        self.of_ident.get(ident.id).copied()
    }

    pub fn of(&self, ident: &Ident) -> Option<&Symbol> {
        self.id_of(ident).map(|id| &self[id])
    }

    /// Whether `ident` is the place where its symbol is defined.
    pub fn defines(&self, ident: &Ident) -> bool {
        self.of(ident).and_then(|symbol| symbol.definition).is_some_and(|(id, _)| id == ident.id)
    }

    /// Whether what `ident` names is declared earlier in the text.
    pub fn is_defined_before(&self, ident: &Ident) -> bool {
        self.of(ident).and_then(|symbol| symbol.definition).is_some_and(|(defined, _)| defined < ident.id)
    }

    /// The variable that a name starts with. An alias counts as its target.
    pub fn root(&self, name: &Expr) -> Option<SymbolId> {
        let head = self.id_of(name.head()?)?;
        Some(self.alias_heads.get(&head).copied().unwrap_or(head))
    }

    pub fn scope_of(&self, body: NodeId) -> Option<ScopeId> {
        self.scope_of_body.get(body).copied()
    }

    /// The body that an EXIT statement leaves.
    pub fn exit_target(&self, statement: NodeId) -> Option<NodeId> {
        self.exit_targets.get(statement).copied()
    }

    pub fn depth(&self, symbol: SymbolId) -> u32 {
        self[self[symbol].scope].depth
    }

    pub fn iter(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (SymbolId(index as u32), symbol))
    }

    /// All scopes, each before those inside it.
    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.iter()
    }

    /// `scope` and the scopes around it, from the inside out.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self[scope]), |inner| inner.parent.map(|parent| &self[parent]))
    }

    /// The symbols called `name` in and around `scope`, from the inside out.
    pub fn lookup(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = SymbolId> {
        self.enclosing(scope).filter_map(move |scope| scope.by_name.get(name).copied())
    }
}

impl std::ops::Index<SymbolId> for SymbolTable {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }
}

impl std::ops::Index<ScopeId> for SymbolTable {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}
