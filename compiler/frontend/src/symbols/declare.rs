//! Enters the names of a scope, all at once, and reports those that clash or hide others.

use super::resolve::Resolver;
use super::{Predefined, Scope, ScopeId, Symbol, SymbolId, SymbolKind};
use crate::diagnostics::Code;
use crate::syntax::Standard;
use crate::syntax::ast::*;

impl Resolver<'_> {
    pub(super) fn open_scope(&mut self, body: Option<NodeId>) {
        let id = ScopeId(self.table.scopes.len() as u32);
        let parent = body.map(|_| self.scope);
        let depth = parent.map_or(0, |parent| self.table[parent].depth + 1);
        self.table.scopes.push(Scope { parent, depth, symbols: Vec::new(), by_name: Default::default() });
        if let Some(body) = body {
            self.table.scope_of_body.insert(body, id);
        }
        self.scope = id;
    }

    pub(super) fn declare_module(&mut self) {
        self.module.problem.iter().for_each(|declaration| self.declare_all(declaration));
        for (name, function) in Predefined::ALL {
            if self.table.lookup(self.scope, name).next().is_none() {
                self.add(name, SymbolKind::Predefined(function), None, None);
            }
        }
    }

    pub(super) fn declare_body(&mut self, body: &Body) {
        body.declarations.iter().for_each(|declaration| self.declare_all(declaration));
        self.declare_labels(&body.statements);
    }

    fn declare_all(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Type(definition) => self.declare(&definition.name, SymbolKind::Type, None),
            Declaration::Format(definition) => self.declare(&definition.name, SymbolKind::Format, None),
            Declaration::Object(object) => {
                for name in &object.typed.names {
                    self.declare(name, SymbolKind::Object, object.global.as_ref().map(|_| self.module_name));
                }
            }
            Declaration::Specification(object) => {
                object.typed.names.iter().for_each(|name| self.specify(name, object))
            }
            Declaration::Routine(routine) => {
                if routine.name.is_made_up() {
                    self.nameless.push(self.scope);
                }
                let kind = match routine.kind {
                    RoutineKind::Procedure(_) => SymbolKind::Procedure,
                    RoutineKind::Task { .. } => SymbolKind::Task,
                    RoutineKind::Error(_) => SymbolKind::Unknown,
                };
                self.declare(&routine.name, kind, routine.global.as_ref().map(|_| self.module_name));
            }
            Declaration::Error(names) => {
                if names.is_empty() || names.iter().any(Ident::is_made_up) {
                    self.nameless.push(self.scope);
                }
                names.iter().for_each(|name| self.declare(name, SymbolKind::Unknown, None))
            }
            Declaration::Length(_) | Declaration::Cpp(_) => {}
        }
    }

    fn specify(&mut self, name: &Ident, object: &Object) {
        if object.alias.is_some() {
            return self.declare(name, SymbolKind::Alias, None);
        }
        let from = object.global.as_ref().and_then(|global| global.module.as_ref());
        let kind = match restated_function(name, object) {
            Some(function) if !self.declares_itself(name) => SymbolKind::Predefined(function),
            _ => SymbolKind::Import,
        };
        let is_user_name =
            || self.module.system.iter().flat_map(|it| &it.user_name).any(|it| it.text == name.text);
        if object.global.is_none() && self.declares_itself(name) && !is_user_name() {
            // The missing GLOBAL is the one mistake here; a clash with the declaration would only follow from it.
            return;
        }
        let module =
            from.filter(|_| self.standard == Standard::OpenPearl).map_or(self.module_name, |from| &from.text);
        self.declare(name, kind, Some(module));
    }

    fn declares_itself(&self, name: &Ident) -> bool {
        self.routine_names.contains(&*name.text)
    }

    /// Labels and block names belong to the innermost scope, which the branches of IF and CASE are not.
    fn declare_labels(&mut self, statements: &[Statement]) {
        for statement in statements {
            for label in &statement.labels {
                match statement.kind {
                    // In `n : n + 1;` or `n : FIXED;` no label was meant.
                    StatementKind::Error if self.table.lookup(self.scope, &label.text).next().is_some() => {}
                    StatementKind::Error => self.declare(label, SymbolKind::Unknown, None),
                    _ => self.declare(label, SymbolKind::Label, None),
                }
            }
            let block = match &statement.kind {
                StatementKind::Loop(it) => Some(&it.block),
                StatementKind::Block(block) => Some(&**block),
                _ => None,
            };
            if let Some(name) = block.and_then(|block| block.name.as_ref()) {
                self.declare(name, SymbolKind::Block, None);
            }
            statement.branches().for_each(|branch| self.declare_labels(branch));
            if let StatementKind::On(on) = &statement.kind {
                self.declare_labels(on.reaction.as_slice());
            }
        }
    }

    pub(super) fn declare(&mut self, name: &Ident, kind: SymbolKind, global_in: Option<&str>) {
        let id = match self.table[self.scope].by_name.get(&name.text).copied() {
            Some(_) if name.is_made_up() => None,
            Some(first) => self.declare_again(first, name, kind, global_in),
            None => {
                self.warn_of_hiding(name, kind);
                Some(self.add(&name.text, kind, Some(name), global_in))
            }
        };
        if let Some(id) = id {
            self.table.of_ident.insert(name.id, id);
        }
    }

    fn declare_again(
        &mut self,
        id: SymbolId,
        name: &Ident,
        kind: SymbolKind,
        global_in: Option<&str>,
    ) -> Option<SymbolId> {
        let first = &mut self.table.symbols[id.0 as usize];
        let only_specifies = |kind| matches!(kind, SymbolKind::Import | SymbolKind::Predefined(_));
        let is_one_object = global_in.is_some() && first.global_in.as_deref() == global_in;
        if kind == SymbolKind::Unknown || is_one_object && only_specifies(kind) {
            return Some(id);
        }
        if first.kind == SymbolKind::Unknown || is_one_object && only_specifies(first.kind) {
            (first.kind, first.definition) = (kind, Some((name.id, name.span)));
            first.global_in = global_in.map(Box::from);
            return Some(id);
        }
        let error =
            self.errors.error(Code::DuplicateName, name.span, format!("`{}` is declared twice", name.text));
        if let Some(span) = first.span() {
            error.note(span, "first declared here");
        }
        // Each use may mean either of the two, so none can be judged.
        self.ambiguous.insert(id);
        None
    }

    fn warn_of_hiding(&mut self, name: &Ident, kind: SymbolKind) {
        use SymbolKind::{Block, Label, LoopVariable, Unknown};
        if matches!(kind, LoopVariable | Label | Block | Unknown) || name.is_made_up() {
            return;
        }
        let earlier = self.table.lookup(self.scope, &name.text).map(|id| &self.table[id]).find_map(|outer| {
            outer.definition.filter(|(id, _)| *id < name.id && outer.kind != SymbolKind::Unknown)
        });
        if let Some((_, span)) = earlier {
            self.errors
                .warning(Code::HiddenName, name.span, format!("`{}` hides an outer name", name.text))
                .note(span, "the hidden name is declared here");
        }
    }

    fn add(
        &mut self,
        name: &str,
        kind: SymbolKind,
        ident: Option<&Ident>,
        global_in: Option<&str>,
    ) -> SymbolId {
        let id = SymbolId(self.table.symbols.len() as u32);
        let hides = self.table.lookup(self.scope, name).next().is_some();
        self.table.symbols.push(Symbol {
            name: name.into(),
            kind,
            scope: self.scope,
            definition: ident.map(|ident| (ident.id, ident.span)),
            global_in: global_in.map(Box::from),
            hides,
        });
        self.is_introduced.push(ident.is_none());
        let scope = &mut self.table.scopes[self.scope.0 as usize];
        scope.symbols.push(id);
        scope.by_name.insert(name.into(), id);
        id
    }
}

/// The predefined function that a specification merely states again (2.8).
fn restated_function(name: &Ident, object: &Object) -> Option<Predefined> {
    let (_, function) = Predefined::ALL.into_iter().find(|(text, _)| *text == &*name.text)?;
    let TypeKind::Proc(signature) = &object.typed.ty.kind else { return None };
    let has_its_result = match (function, &signature.result.as_ref()?.kind) {
        (Predefined::Now, TypeKind::Clock) => true,
        (Predefined::Date, TypeKind::Sized(SizedKind::Char, Some(length))) => {
            matches!(length.kind, ExprKind::Literal(Literal::Fixed { value: 10, .. }))
        }
        _ => false,
    };
    (has_its_result && signature.parameters.is_empty() && object.global.as_ref()?.module.is_none())
        .then_some(function)
}
