//! Estimates the bytes of a routine's variables, and of the copies of strings and structures that its statements make.
//!
//! Too low an estimate lets a frame reach beyond the stack. Too high a one induces `StackOverflowSignal` for a call
//! that would fit.

use frontend::attributes::Context;
use frontend::symbols::SymbolKind;
use frontend::syntax::ast::*;
use frontend::syntax::visit::*;
use frontend::types::{LONGEST_STRING, Type};

/// The copies of different statements share their memory, except in some unoptimised builds. For the sake of those
/// they are added up, but no further than this.
const MOST_ADDED_COPIES: u64 = 2 << 20;

/// With `is_explored`, a structure is also copied whenever it is read.
pub(super) fn bytes(cx: &Context, routine: &Routine, is_explored: bool) -> u64 {
    let mut frame = Frame { cx, is_explored, variables: 0, all_copies: 0, of_statement: 0, most_at_once: 0 };
    routine.signature().iter().for_each(|signature| walk_signature(&mut frame, signature));
    frame.visit_body(&routine.body);
    frame.variables + frame.all_copies.min(MOST_ADDED_COPIES).max(frame.most_at_once)
}

struct Frame<'a> {
    cx: &'a Context<'a>,
    is_explored: bool,
    variables: u64,
    all_copies: u64,
    of_statement: u64,
    most_at_once: u64,
}

impl Frame<'_> {
    fn copy(&mut self, bytes: u64) {
        self.all_copies += bytes;
        self.of_statement += bytes;
        self.most_at_once = self.most_at_once.max(self.of_statement);
    }

    fn copy_if_structure(&mut self, ty: &Type) {
        if let Type::Struct(_) = ty {
            self.copy(self.cx.types.storage_of(ty));
        }
    }
}

impl<'a> Visitor<'a> for Frame<'a> {
    fn visit_typed(&mut self, typed: &'a Typed) {
        for id in typed.names.iter().filter_map(|name| self.cx.symbols.id_of(name)) {
            if matches!(
                self.cx.symbols[id].kind,
                SymbolKind::Object | SymbolKind::Parameter { by_ident: false }
            ) {
                self.variables += self.cx.types.storage_of(&self.cx.types.of_symbol(id).ty);
            }
        }
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        self.of_statement = 0;
        match &statement.kind {
            StatementKind::Transfer(it) if !it.operation.is_input() => {
                it.items.iter().for_each(|item| self.copy_if_structure(self.cx.ty(item)))
            }
            StatementKind::Assign { value, .. } | StatementKind::Return(Some(value)) if self.is_explored => {
                self.copy_if_structure(self.cx.ty(value))
            }
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let types = self.cx.types;
        // Strings are small enough to assume that each one is copied, and padded for its receiver.
        for ty in [Some(self.cx.ty(expr)), types.receiver(expr)].into_iter().flatten() {
            match ty {
                Type::Char(length) => self.copy(u64::from(*length)),
                Type::AnyChar => self.copy(u64::from(LONGEST_STRING)),
                _ => {}
            }
        }
        let implicit = types.steps(expr).iter().filter_map(|before| match &before.ty {
            Type::Proc(procedure) => Some(&**procedure),
            _ => None,
        });
        for procedure in implicit.chain(self.cx.call(expr).map(|(_, procedure, _)| procedure)) {
            // An argument may wait in a temporary until the later ones are known.
            let by_value = procedure.parameters.iter().filter(|it| !it.by_ident).flat_map(|it| [&it.ty; 2]);
            by_value.chain(&procedure.result).for_each(|ty| self.copy_if_structure(ty));
        }
        walk_expr(self, expr);
    }
}
