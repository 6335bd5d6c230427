//! Walks the module and binds each use of a name to its symbol (2.4).

use super::{ScopeId, SymbolId, SymbolKind, SymbolTable};
use crate::diagnostics::{Code, ErrorStack};
use crate::source::Span;
use crate::syntax::Standard;
use crate::syntax::ast::*;
use crate::syntax::visit::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The state of the walk. `declare` and `undeclared` hold more of its methods.
pub(super) struct Resolver<'a> {
    pub module: &'a Module,
    pub module_name: &'a str,
    pub standard: Standard,
    pub errors: &'a mut ErrorStack,
    pub table: SymbolTable,
    pub scope: ScopeId,
    /// By symbol: whether the walk has passed its declaration.
    pub is_introduced: Vec<bool>,
    /// The symbols whose name is declared twice.
    pub ambiguous: FxHashSet<SymbolId>,
    pub routine_names: FxHashSet<&'a str>,
    /// The scope of each broken declaration that has lost its name.
    pub nameless: Vec<ScopeId>,
    /// The undeclared names that are taken for those lost ones.
    pub lost_names: FxHashSet<Box<str>>,
    /// For a word, how many symbols it has been compared with, and whether it resembles one.
    pub resemblances: FxHashMap<String, (usize, bool)>,
    /// Whether the walk is in a place that sees earlier names only.
    sees_only_earlier: bool,
    /// The blocks and loops around the walk.
    blocks: Vec<&'a Block>,
    routine_has_holes: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(module: &'a Module, standard: Standard, errors: &'a mut ErrorStack) -> Self {
        Resolver {
            module,
            module_name: module.name_text(),
            standard,
            errors,
            table: SymbolTable::default(),
            scope: SymbolTable::MODULE_SCOPE,
            is_introduced: Vec::new(),
            ambiguous: FxHashSet::default(),
            routine_names: module.routines().map(|routine| &*routine.name.text).collect(),
            nameless: Vec::new(),
            lost_names: FxHashSet::default(),
            resemblances: FxHashMap::default(),
            sees_only_earlier: true,
            blocks: Vec::new(),
            routine_has_holes: false,
        }
    }

    pub fn run(mut self) -> SymbolTable {
        self.open_scope(None);
        self.declare_module();
        let module = self.module;
        walk_module(&mut self, module);
        self.table
    }

    fn seeing(&mut self, only_earlier: bool, walk: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.sees_only_earlier, only_earlier);
        walk(self);
        self.sees_only_earlier = before;
    }

    fn introduce<'n>(&mut self, names: impl IntoIterator<Item = &'n Ident>) {
        for id in names.into_iter().filter_map(|name| self.table.id_of(name)) {
            self.is_introduced[id.0 as usize] = true;
        }
    }

    fn find(&self, name: &Ident) -> Option<SymbolId> {
        let mut candidates = self.table.lookup(self.scope, &name.text);
        candidates.find(|id| !self.sees_only_earlier || self.is_introduced[id.0 as usize])
    }

    fn use_name(&mut self, name: &Ident) {
        self.use_name_at(name, name.span);
    }

    /// `blame` is where a missing declaration is reported.
    fn use_name_at(&mut self, name: &Ident, blame: Span) {
        match self.find(name) {
            Some(id) if self.ambiguous.contains(&id) => {}
            Some(id) => self.table.of_ident.insert(name.id, id),
            None => self.report_undeclared(name, blame),
        }
    }

    fn in_scope(&mut self, body: &'a Body, declare: impl FnOnce(&mut Self), condition: Option<&'a Expr>) {
        let outer = self.scope;
        self.open_scope(Some(body.id));
        declare(self);
        // WHILE is evaluated before the body's variables exist, so it sees only the control variable of that scope.
        walk_exprs(self, condition);
        self.declare_body(body);
        self.seeing(false, |resolver| walk_body(resolver, body));
        self.scope = outer;
    }

    fn block(&mut self, block: &'a Block, variable: Option<&Ident>, condition: Option<&'a Expr>) {
        self.blocks.push(block);
        let declare = |resolver: &mut Self| {
            if variable.is_some_and(Ident::is_made_up) {
                resolver.nameless.push(resolver.scope);
            }
            resolver.declare_at_once(variable, SymbolKind::LoopVariable)
        };
        self.in_scope(&block.body, declare, condition);
        self.blocks.pop();
    }

    fn declare_at_once<'n>(&mut self, names: impl IntoIterator<Item = &'n Ident>, kind: SymbolKind) {
        for name in names {
            self.declare(name, kind, None);
            self.introduce([name]);
        }
    }

    fn routine(&mut self, routine: &'a Routine) {
        match &routine.kind {
            RoutineKind::Procedure(signature) => {
                signature.parameters.iter().for_each(|parameter| self.untyped_parameter(parameter));
                walk_signature(self, signature);
            }
            RoutineKind::Task { priority, .. } => {
                self.seeing(false, |resolver| walk_exprs(resolver, priority))
            }
            RoutineKind::Error(_) => {}
        }
        self.introduce([&routine.name]);
        let outer_blocks = std::mem::take(&mut self.blocks);
        let outer_has_holes = std::mem::replace(&mut self.routine_has_holes, routine.body.has_holes);
        let declare = |resolver: &mut Self| match &routine.kind {
            RoutineKind::Procedure(signature) => {
                for Parameter { typed, by_ident } in &signature.parameters {
                    resolver.declare_at_once(&typed.names, SymbolKind::Parameter { by_ident: *by_ident });
                }
            }
            RoutineKind::Error(names) => resolver.declare_at_once(names, SymbolKind::Unknown),
            RoutineKind::Task { .. } => {}
        };
        self.in_scope(&routine.body, declare, None);
        (self.blocks, self.routine_has_holes) = (outer_blocks, outer_has_holes);
    }

    /// In `(a, b FIXED)` the grammar takes `a` for a type. If it is none, it was meant as a name.
    fn untyped_parameter(&mut self, Parameter { typed, .. }: &Parameter) {
        if let ([], TypeKind::Named(name)) = (&typed.names[..], &typed.ty.kind)
            && self.find(name).is_none()
        {
            let text = &name.text;
            self.errors
                .error(Code::InvalidParameter, typed.span, format!("the parameter `{text}` has no type"))
                .help(format!(
                    "write `{text} FIXED`; names that share a type stand in parentheses: `(a, b) FIXED`"
                ));
            self.lost_names.insert(text.clone());
        }
    }

    fn object(&mut self, object: &'a Object) {
        self.visit_typed(&object.typed);
        walk_exprs(self, &object.alias);
        if let (Some(target), Some(name)) = (&object.alias, object.typed.names.first())
            && let (Some(root), Some(alias)) = (self.table.root(target), self.table.id_of(name))
        {
            self.table.alias_heads.insert(alias, root);
        }
        self.introduce(&object.typed.names);
        walk_exprs(self, object.init.iter().chain(&object.preset).flatten());
        if let Some(device) = &object.created {
            self.seeing(false, |resolver| {
                resolver.use_name_at(device, object.typed.names.first().map_or(device.span, |it| it.span))
            });
        }
    }

    fn exit(&mut self, statement: &Statement, name: Option<&Ident>) {
        let is_meant = |block: &&&Block| {
            name.is_none_or(|name| block.name.as_ref().is_some_and(|it| it.text == name.text))
        };
        if let Some(block) = self.blocks.iter().rev().find(is_meant) {
            self.table.exit_targets.insert(statement.id, block.body.id);
            if let Some((name, id)) = name.zip(block.name.as_ref().and_then(|it| self.table.id_of(it))) {
                self.table.of_ident.insert(name.id, id);
            }
        } else if self.routine_has_holes {
            // A syntax error may have cost the block.
        } else if let Some(name) = name {
            let text = format!("no enclosing block or loop is named `{}`", name.text);
            self.errors
                .error(Code::ExitWithoutBlock, statement.span, text)
                .help(format!("the name of a block or loop follows its end: `END {};`", name.text));
        } else {
            self.errors
                .error(Code::ExitWithoutBlock, statement.span, "`EXIT` outside any block or loop")
                .help("leave a procedure with `RETURN`, and a task with `TERMINATE`");
        }
    }

    fn goto(&mut self, span: Span, label: &Ident) {
        let text = &label.text;
        match self.find(label).map(|id| (id, self.table[id].kind)) {
            Some((id, _)) if self.ambiguous.contains(&id) => {}
            Some((id, SymbolKind::Label | SymbolKind::Unknown)) => self.table.of_ident.insert(label.id, id),
            Some((_, kind)) => {
                self.errors.error(
                    Code::UnknownLabel,
                    span,
                    format!("`{text}` is {}, not a label", kind.description()),
                );
            }
            None if self.routine_has_holes => {}
            None => {
                let near = self.near_name(text, |kind| kind == SymbolKind::Label);
                self.errors
                    .error(Code::UnknownLabel, span, format!("no label `{text}` is visible here"))
                    .help(match near {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => "`GOTO` can leave a block or loop, but not enter one or another routine"
                            .to_owned(),
                    });
            }
        }
    }
}

impl<'a> Visitor<'a> for Resolver<'a> {
    fn visit_declaration(&mut self, declaration: &'a Declaration) {
        self.seeing(!matches!(declaration, Declaration::Format(_)), |resolver| match declaration {
            Declaration::Type(TypeDefinition { name, .. })
            | Declaration::Format(FormatDefinition { name, .. }) => {
                resolver.introduce([name]);
                walk_declaration(resolver, declaration);
            }
            Declaration::Object(object) | Declaration::Specification(object) => resolver.object(object),
            Declaration::Routine(routine) => resolver.routine(routine),
            Declaration::Error(names) => resolver.introduce(names),
            Declaration::Length(_) | Declaration::Cpp(_) => walk_declaration(resolver, declaration),
        });
    }

    fn visit_statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Loop(it) => {
                walk_exprs(self, [&it.from, &it.by, &it.to].into_iter().flatten());
                self.block(&it.block, it.variable.as_ref(), it.condition.as_ref());
            }
            StatementKind::Block(block) => self.block(block, None, None),
            StatementKind::Exit(name) => self.exit(statement, name.as_ref()),
            StatementKind::Goto(label) => self.goto(statement.span, label),
            _ => walk_statement(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.use_name(name),
            _ => walk_expr(self, expr),
        }
    }

    fn visit_type(&mut self, ty: &'a TypeExpr) {
        self.seeing(true, |resolver| match &ty.kind {
            TypeKind::Named(name) => resolver.use_name(name),
            _ => walk_type(resolver, ty),
        });
    }

    fn visit_entry(&mut self, entry: &'a Entry) {
        walk_entry(self, entry);
        if let EntryKind::Remote(name) = &entry.kind {
            self.use_name(name);
        }
    }
}
