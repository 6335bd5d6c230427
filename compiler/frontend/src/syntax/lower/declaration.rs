//! Lowers declarations and specifications.

use super::types::sized_kind;
use super::{Lowering, list};
use crate::diagnostics::Code;
use crate::syntax::ast::*;
use smallpearl_grammar::{Node, Rule, generated as g};

impl Lowering<'_> {
    /// Appends what `node` declares: one declaration for each item of a `DCL` or an `SPC`.
    pub(super) fn declaration(&mut self, node: Node, declarations: &mut Vec<Declaration>) {
        let declaration = match node.rule() {
            g::RULE_DECLARATION | g::RULE_DEFINITION | g::RULE_DCL | g::RULE_SPC => {
                return node.nodes().for_each(|inner| self.declaration(inner, declarations));
            }
            g::RULE_DCL_ITEM => Declaration::Object(self.object(node)),
            g::RULE_SPC_ITEM => self.specification(node),
            g::RULE_LENGTH_DEFINITION => {
                let (word, digits) = (self.tokens[node.first() + 1], node.first() + 3);
                let parameter = self.integer(digits);
                Declaration::Length(Length { kind: sized_kind(word.kind), kind_span: word.span, parameter })
            }
            g::RULE_TYPE_DEFINITION => Declaration::Type(TypeDefinition {
                name: self.ident(node.first() + 1),
                ty: self.type_in(node.inner()),
            }),
            g::RULE_FORMAT_DEFINITION => {
                let name = self.ident(node.first());
                Declaration::Format(FormatDefinition { name, entries: self.entries(node.inner()) })
            }
            g::RULE_ROUTINE => Declaration::Routine(self.routine(node)),
            g::RULE_CPP => Declaration::Cpp(self.cpp(node)),
            _ => Declaration::Error(self.idents(node)),
        };
        declarations.push(declaration);
    }

    fn object(&mut self, node: Node) -> Object {
        Object {
            typed: self.typed(node),
            global: self.global(node),
            init: self.values(node, g::RULE_INIT),
            preset: self.values(node, g::RULE_PRESET),
            created: node.find(g::RULE_CREATED).and_then(|created| self.find_ident(created)),
            alias: node.find(g::RULE_ALIAS).map(|alias| self.name(alias.inner())),
        }
    }

    /// The grammar has one rule for all forms of a specification. This refuses the mixtures.
    fn specification(&mut self, node: Node) -> Declaration {
        let object = self.object(node);
        let Typed { names, dimensions, ty, .. } = &object.typed;
        let is_routine = matches!(ty.kind, TypeKind::Proc(_) | TypeKind::Task);
        let is_event = matches!(ty.kind, TypeKind::Interrupt | TypeKind::Signal);
        let mistake = match (node.find(g::RULE_ALIAS), dimensions) {
            (Some(alias), _) if names.len() > 1 => {
                Some((self.span(alias), "`IDENT` gives an object one new name, not several"))
            }
            (Some(alias), _) if is_routine => {
                Some((self.span(alias), "a procedure or task cannot get a second name"))
            }
            (Some(_), _) => None,
            (None, Some(it)) if is_routine || is_event => {
                Some((it.span, "there are no arrays of procedures, tasks, interrupts or signals"))
            }
            (None, _) if node.find(g::RULE_VALUE_TYPE).is_some() => None,
            (None, _) => {
                self.span_of(node, g::INV).map(|inv| (inv, "only an object with a value can be `INV`"))
            }
        };
        let Some((span, text)) = mistake else { return Declaration::Specification(object) };
        self.errors.error(Code::UnexpectedToken, span, text);
        Declaration::Error(object.typed.names)
    }

    fn global(&mut self, parent: Node) -> Option<Global> {
        parent
            .find(g::RULE_LINKAGE)
            .map(|node| Global { span: self.span(node), module: self.find_ident(node) })
    }

    fn values(&mut self, parent: Node, rule: Rule) -> Option<Vec<Expr>> {
        parent.find(rule).map(|node| list(node.nodes().map(|value| self.constant(value))))
    }

    fn routine(&mut self, node: Node) -> Routine {
        let head = node.inner();
        let name = self.ident(head.first());
        let kind = if let Some(signature) = head.find(g::RULE_SIGNATURE) {
            RoutineKind::Procedure(self.signature(signature))
        } else if let Some(broken) = head.find(g::RULE_BROKEN) {
            RoutineKind::Error(self.idents(broken))
        } else {
            RoutineKind::Task { priority: self.priority(head), is_main: head.has(g::MAIN) }
        };
        let global = self.global(head);
        Routine { name, span: self.span(node), kind, global, body: self.body(node) }
    }
}
