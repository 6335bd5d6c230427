//! Flat lists of a module's nodes, so that a check can be a plain loop.
//!
//! They borrow from the tree, so each user of a [`Unit`](crate::analysis::Unit) makes them anew, in one walk.

use crate::symbols::{SymbolId, SymbolTable};
use crate::syntax::ast::*;
use crate::syntax::visit::*;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A statement and what surrounds it.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub statement: &'a Statement,
    pub routine: &'a Routine,
    /// Inside a block or loop.
    pub in_block: bool,
    pub in_reaction: bool,
}

/// The nodes of one module, each list in the order of the text.
#[derive(Default)]
pub struct Index<'a> {
    /// Each with the routine that it stands in, if any.
    pub declarations: Vec<(&'a Declaration, Option<&'a Routine>)>,
    pub statements: Vec<Placed<'a>>,
    pub exprs: Vec<&'a Expr>,
    pub types: Vec<&'a TypeExpr>,
    pub entries: Vec<&'a Entry>,
    pub formats: FxHashMap<SymbolId, &'a FormatDefinition>,
    /// The tasks and procedures at module level.
    pub routine_of: IndexMap<SymbolId, &'a Routine, FxBuildHasher>,
    /// The routines, by the node of their name, that have an ON without a reaction and so go on after a failure.
    pub resuming: FxHashSet<NodeId>,
    routine: Option<&'a Routine>,
    in_block: bool,
    in_reaction: bool,
}

impl<'a> Index<'a> {
    pub fn new(module: &'a Module, symbols: &SymbolTable) -> Self {
        let mut index = Index::default();
        walk_module(&mut index, module);
        for (declaration, _) in &index.declarations {
            if let Declaration::Format(format) = declaration {
                index.formats.extend(symbols.id_of(&format.name).map(|id| (id, format)));
            }
        }
        index.routine_of.extend(module.routines().filter_map(|it| Some((symbols.id_of(&it.name)?, it))));
        index
    }

    /// The items of all `DCL`s, each with the routine that it stands in.
    pub fn objects(&self) -> impl Iterator<Item = (&'a Object, Option<&'a Routine>)> {
        self.declarations.iter().filter_map(|(declaration, routine)| match declaration {
            Declaration::Object(object) => Some((object, *routine)),
            _ => None,
        })
    }

    /// The items of all `SPC`s, aliases included, each with the routine that it stands in.
    pub fn specifications(&self) -> impl Iterator<Item = (&'a Object, Option<&'a Routine>)> {
        self.declarations.iter().filter_map(|(declaration, routine)| match declaration {
            Declaration::Specification(object) => Some((object, *routine)),
            _ => None,
        })
    }

    /// All tasks and procedures, misplaced ones too.
    pub fn routines(&self) -> impl Iterator<Item = &'a Routine> {
        self.declarations.iter().filter_map(|(declaration, _)| match declaration {
            Declaration::Routine(routine) => Some(routine),
            _ => None,
        })
    }

    pub fn transfers(&self) -> impl Iterator<Item = (&'a Statement, &'a Transfer)> {
        self.statements.iter().filter_map(|placed| match &placed.statement.kind {
            StatementKind::Transfer(transfer) => Some((placed.statement, &**transfer)),
            _ => None,
        })
    }
}

impl<'a> Visitor<'a> for Index<'a> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        self.declarations.push((declaration, self.routine));
        let outer = (self.routine, self.in_block, self.in_reaction);
        if let Declaration::Routine(routine) = declaration {
            (self.routine, self.in_block, self.in_reaction) = (Some(routine), false, false);
        }
        walk_declaration(self, declaration);
        (self.routine, self.in_block, self.in_reaction) = outer;
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        let (in_block, in_reaction) = (self.in_block, self.in_reaction);
        self.statements.extend(self.routine.map(|routine| Placed {
            statement,
            routine,
            in_block,
            in_reaction,
        }));
        if matches!(&statement.kind, StatementKind::On(on) if on.reaction.is_none()) {
            self.resuming.extend(self.routine.map(|routine| routine.name.id));
        }
        self.in_block |= matches!(statement.kind, StatementKind::Loop(_) | StatementKind::Block(_));
        self.in_reaction |= matches!(statement.kind, StatementKind::On(_));
        walk_statement(self, statement);
        (self.in_block, self.in_reaction) = (in_block, in_reaction);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.exprs.push(expr);
        walk_expr(self, expr);
    }

    fn visit_type(&mut self, ty: &'a TypeExpr) {
        self.types.push(ty);
        walk_type(self, ty);
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        self.entries.push(entry);
        walk_entry(self, entry);
    }
}
