//! The places in a module at which references may move.

use crate::attributes::Context;
use crate::checks::lifetime::breach_of_rule;
use crate::source::Span;
use crate::symbols::SymbolId;
use crate::syntax::ast::{Declaration, Expr, Statement, StatementKind};
use crate::syntax::visit::{Visitor, walk_declaration, walk_expr, walk_statement};
use crate::types::Type;

/// One such place, with the routine that it stands in.
pub struct Site<'a> {
    pub routine: SymbolId,
    pub span: Span,
    pub kind: SiteKind<'a>,
}

/// What happens at a [`Site`].
#[derive(Clone, Copy)]
pub enum SiteKind<'a> {
    Initial { variable: SymbolId, value: &'a Expr },
    Assignment { target: &'a Expr, value: &'a Expr },
    Return(&'a Expr),
    Call(&'a Expr),
}

/// The sites of all routines that no syntax error has damaged.
pub fn all<'a>(cx: &'a Context<'a>) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    for (&routine, definition) in cx.index.routine_of.iter().filter(|(_, it)| !it.body.has_holes) {
        Collector { cx, routine, sites: &mut sites }.visit_body(&definition.body);
    }
    sites
}

struct Collector<'a, 's> {
    cx: &'a Context<'a>,
    routine: SymbolId,
    sites: &'s mut Vec<Site<'a>>,
}

impl<'a> Collector<'a, '_> {
    fn add(&mut self, span: Span, kind: SiteKind<'a>) {
        self.sites.push(Site { routine: self.routine, span, kind });
    }

    /// Whether `value` gives its receiver references. One that the receiver does not accept has been reported.
    fn gives_references(&self, value: &Expr) -> bool {
        let (types, given) = (self.cx.types, self.cx.ty(value));
        match types.receiver(value).filter(|_| !given.is_error()) {
            Some(Type::Ref(it)) => {
                matches!(given, Type::Nil | Type::Ref(_)) || types.designates(&it.target, given)
            }
            Some(receiver) => types.same(receiver, given) && types.contains_reference(receiver),
            None => false,
        }
    }
}

impl<'a> Visitor<'a> for Collector<'a, '_> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        if let Declaration::Object(object) = declaration {
            for (place, name) in object.typed.names.iter().enumerate() {
                let Some(variable) = self.cx.symbols.id_of(name) else { continue };
                for value in self.cx.initial_values(object, place) {
                    if self.gives_references(value) {
                        self.add(value.span, SiteKind::Initial { variable, value });
                    }
                }
            }
        }
        walk_declaration(self, declaration);
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            _ if breach_of_rule(self.cx, statement).is_some() => {}
            StatementKind::Assign { target, value } if self.gives_references(value) => {
                self.add(statement.span, SiteKind::Assignment { target, value })
            }
            StatementKind::Return(Some(value)) if self.gives_references(value) => {
                self.add(value.span, SiteKind::Return(value))
            }
            _ => {}
        }
        walk_statement(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.cx.call(expr).is_some() {
            self.add(expr.span, SiteKind::Call(expr));
        }
        walk_expr(self, expr);
    }
}
