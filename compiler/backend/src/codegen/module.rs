//! A whole module as one or several translation units.

use super::objects::Variable;
use super::parts::Share;
use super::places::bounds_initializer;
use super::tables::Start;
use super::{GENERATED_START, Generator, Part};
use frontend::symbols::{SymbolId, SymbolKind, SymbolTable};
use frontend::syntax::ast::{Declaration, Expr, Ident, Object};
use frontend::types::{ArrayType, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// g++ walks through all names of the enclosing namespace for each use of a template, so very many variables
/// are spread over inner ones.
const VARIABLES_PER_NAMESPACE: usize = 1_000;

/// What stands at namespace scope.
#[derive(Default)]
struct Globals {
    is_split: bool,
    variables: usize,
    /// What every part needs.
    declarations: String,
    /// What the first part holds.
    definitions: String,
    start: Start,
}

impl Globals {
    /// Defines a variable, which other modules see if it has a `label`.
    fn define(&mut self, declarator: &str, label: Option<String>, initializer: Option<&str>) {
        let place = |text: String| match self.variables / VARIABLES_PER_NAMESPACE {
            0 => text + "\n",
            number => format!("inline namespace more{number}_ {{ {text} }}\n"),
        };
        let is_external = self.is_split || label.is_some();
        if is_external {
            self.declarations += &place(format!("extern {declarator}{};", label.unwrap_or_default()));
        }
        let (storage, value) =
            (if is_external { "" } else { "static " }, initializer.map(|value| format!(" = {value}")));
        self.definitions += &place(format!("{storage}{declarator}{};", value.unwrap_or_default()));
        self.variables += 1;
    }
}

impl Generator<'_> {
    pub(super) fn translation_units(&mut self, namespace: &str, shares: &[Share]) -> Vec<Part> {
        let mut globals = Globals { is_split: shares.len() > 1, ..Globals::default() };
        self.globals(namespace, &mut globals);
        self.cx.module.prelude.iter().for_each(|cpp| self.insert(cpp));
        let prelude = self.out.take();
        let insertions = self.module_insertions(namespace);
        let bodies: FxHashMap<SymbolId, String> =
            self.cx.module.routines().map(|it| (self.symbol(&it.name), self.routine(it))).collect();
        self.registration(globals.start);
        self.debug_scripts(namespace);
        let tables = self.out.take();

        let inserted_header =
            if self.inserted_names.is_some() { "#include <pearl/inserted.hpp>\n" } else { "" };
        let explore_header = if self.options.explore { "#include <pearl/explore.hpp>\n" } else { "" };
        let head = format!(
            "#include <pearl/generated.hpp>\n{explore_header}{inserted_header}\n{}{}{prelude}\nnamespace {namespace} {{\n\n{}",
            self.take_definitions(),
            self.factories(),
            globals.declarations,
        );
        let mut units = Vec::new();
        for (number, Share { routines, is_cold }) in shares.iter().enumerate() {
            let (definitions, tables) =
                if number == 0 { (globals.definitions.as_str(), tables.as_str()) } else { ("", "") };
            let routines = routines.iter().map(|id| &bodies[id]).join("\n");
            let title =
                format!("{GENERATED_START} {}, translated by smallpearl.\n", self.cx.module.name_text());
            let mode = if *is_cold || (self.options.debug && !self.options.optimize) {
                "#define PEARL_COLD\n"
            } else {
                ""
            };
            let text = format!(
                "{title}{mode}{head}{definitions}{insertions}\n{routines}\n{tables}\n}} // namespace {namespace}\n"
            );
            units.push(Part { text, is_cold: *is_cold, has_insertions: self.inserted_names.is_some() });
        }
        units
    }

    fn globals(&mut self, namespace: &str, globals: &mut Globals) {
        for (index, element) in self.cx.system.elements.iter().enumerate() {
            let label =
                element.user_name.as_ref().map(|name| self.link_label(self.cx.module.name_text(), name));
            let number = element.signal().map(|signal| format!("rt::sig::{}", signal.name));
            let declared = if number.is_some() { "rt::SignalNumber" } else { "rt::Element" };
            globals.define(&format!("{declared} {}", self.element_name(index)), label, number.as_deref());
        }
        for &id in &self.cx.symbols[SymbolTable::MODULE_SCOPE].symbols {
            match self.cx.symbols[id].kind {
                SymbolKind::Import if self.own_element(id).is_none() => {
                    globals.declarations += &self.import(id);
                    globals.definitions.extend(self.debug_import(id));
                }
                SymbolKind::Procedure => {
                    let label = self.debug_label(id).or(self.link_label_of(id));
                    globals.declarations += &self.prototype(id, label, namespace, globals.is_split)
                }
                SymbolKind::Task => {
                    globals.declarations += &self.prototype(id, None, namespace, globals.is_split);
                    globals.define(
                        &format!("rt::Task {}", self.object_name(id)),
                        self.link_label_of(id),
                        None,
                    );
                }
                _ => {}
            }
        }
        for declaration in &self.cx.module.problem {
            match declaration {
                Declaration::Object(object) => self.define_object(object, globals),
                Declaration::Specification(Object { typed, alias: Some(target), .. }) => {
                    typed.names.iter().for_each(|name| self.define_alias(name, target, globals))
                }
                _ => {}
            }
        }
    }

    fn import(&mut self, id: SymbolId) -> String {
        let (name, label) = (self.object_name(id), self.link_label_of(id).unwrap_or_default());
        match &self.cx.types.of_symbol(id).ty {
            Type::Proc(_) => format!("{}{label};\n", self.signature(id, &name, &[])),
            _ => format!("extern {}{label};\n", self.exported_declarator(id, &name)),
        }
    }

    /// Declares `name` as other modules see the object `id`.
    ///
    /// A module's C++ depends on that module alone, so an array is exported together with its bounds.
    pub(super) fn exported_declarator(&mut self, id: SymbolId, name: &str) -> String {
        match &self.cx.types.of_symbol(id).ty {
            Type::Array(array) => {
                let view = Type::Array(
                    ArrayType { element: array.element.clone(), rank: array.rank, bounds: None }.into(),
                );
                format!("const {}", self.declarator(&view, name))
            }
            ty => self.declarator(ty, name),
        }
    }

    fn prototype(&mut self, id: SymbolId, label: Option<String>, namespace: &str, is_split: bool) -> String {
        // Checks make a procedure look too large to g++, unless it is `inline`. That also unfolds a recursion.
        let storage = match label {
            Some(_) => "",
            None if self.is_copied_into_parts(id) => "static inline ",
            None if is_split => "",
            None if self.facts.effort.is_recursive(id) => "static inline ",
            None => "static ",
        };
        let label = label.or_else(|| self.numbered_routine_label(id, namespace));
        format!("{storage}{}{};\n", self.signature(id, &self.name(id), &[]), label.unwrap_or_default())
    }

    /// How many of `values` may read a reference of another module.
    fn count_borrowed<'e>(&self, values: impl IntoIterator<Item = &'e Expr>) -> usize {
        let sources = values.into_iter().filter_map(|value| self.cx.symbols.root(value));
        sources
            .filter(|&id| self.cx.symbols[id].kind == SymbolKind::Import)
            .filter(|&id| self.cx.types.contains_reference(&self.cx.types.of_symbol(id).ty))
            .count()
    }

    /// The target is found once, at the start. One that no reference leads to needs no pointer.
    fn define_alias(&mut self, name: &Ident, target: &Expr, globals: &mut Globals) {
        let id = self.symbol(name);
        if !self.cx.is_through_reference(target) {
            return;
        }
        let (declarator, binding) = self.alias_pointer(id, target);
        globals.define(&declarator, None, None);
        globals.start.borrowed += self.count_borrowed([target]);
        globals.start.bindings.push((name.span, binding));
    }

    fn define_object(&mut self, object: &Object, globals: &mut Globals) {
        globals.start.borrowed += self.count_borrowed(object.init.iter().flatten());
        for Variable { id, declarator, initializer, steps } in self.variables(object, true) {
            let ty = &self.cx.types.of_symbol(id).ty;
            let (label, export) = self.variable_export(id).unzip();
            let mut label = label.or(self.link_label_of(id));
            let view = ty.bounds().and_then(|bounds| Some((bounds, label.take()?)));
            globals.define(&declarator, label, initializer.as_deref());
            if let Some((bounds, label)) = view {
                let declarator = self.exported_declarator(id, &format!("{}_view_", self.cx.symbols[id].name));
                globals.define(
                    &declarator,
                    Some(label),
                    Some(&format!("{{{}, {}}}", self.name(id), bounds_initializer(bounds))),
                );
            }
            globals.definitions.extend(export);
            let binds = object.init.is_some() && self.cx.types.contains_reference(ty);
            let list = if binds { &mut globals.start.bindings } else { &mut globals.start.steps };
            list.extend(steps.into_iter().map(|step| (object.typed.span, step)));
        }
    }

    /// The names `_v` of the module's variables, and the insertions of its PROBLEM part. These stand outside the
    /// module's namespace, so that they can include headers and declare what a C++ source defines.
    fn module_insertions(&mut self, namespace: &str) -> String {
        for &id in &self.cx.symbols[SymbolTable::MODULE_SCOPE].symbols {
            if matches!(self.cx.symbols[id].kind, SymbolKind::Object | SymbolKind::Import)
                || self.aliases.contains_key(&id)
            {
                self.offer_to_insertions(id, "static ");
            }
        }
        for declaration in &self.cx.module.problem {
            if let Declaration::Cpp(cpp) = declaration {
                self.out.plain(&format!("}}\nusing namespace {namespace};"));
                self.insert(cpp);
                self.out.plain(&format!("namespace {namespace} {{"));
            }
        }
        self.out.take()
    }
}
