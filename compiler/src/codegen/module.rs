//! A whole module as one or several translation units.

use super::Generator;
use super::code::Code;
use super::objects::Variable;
use super::places::bounds_initializer;
use crate::source::Span;
use crate::symbols::{SymbolId, SymbolKind, SymbolTable};
use crate::syntax::ast::{Declaration, Object};
use crate::types::Type;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The least size of a part, in nodes of the tree, that pays for starting another C++ compiler.
const LEAST_PART: u64 = 1_500;
/// A procedure up to this size that runs often is compiled into every part that calls it, so that it can be inlined.
const LARGEST_INLINE: u64 = 150;

/// What stands at namespace scope.
#[derive(Default)]
struct Globals {
    is_split: bool,
    /// What every part needs.
    declarations: String,
    /// What the first part holds.
    definitions: String,
    /// What sets the variables that have no constant initializer.
    steps: Vec<(Span, Code)>,
}

impl Globals {
    /// Defines a variable, which other modules see if it has a `label`.
    fn define(&mut self, declarator: &str, label: Option<String>, initializer: Option<&str>) {
        if self.is_split || label.is_some() {
            self.declarations += &format!("extern {declarator}{};\n", label.as_deref().unwrap_or(""));
        } else {
            self.definitions += "static ";
        }
        self.definitions += &initializer
            .map_or_else(|| format!("{declarator};\n"), |value| format!("{declarator} = {value};\n"));
    }
}

impl Generator<'_> {
    fn routine_ids(&self) -> Vec<SymbolId> {
        self.cx.module.routines().map(|routine| self.symbol(&routine.name)).collect()
    }

    /// Inserted C++ may rely on what earlier insertions have declared, so its module stays whole.
    pub(super) fn worthwhile_parts(&self, most: usize) -> usize {
        let routines = self.routine_ids();
        let size: u64 = routines.iter().map(|id| self.facts.effort.size(*id)).sum();
        if self.inserted_names.is_some() {
            1
        } else {
            most.min(routines.len()).min((size / LEAST_PART) as usize).max(1)
        }
    }

    pub(super) fn translation_units(&mut self, namespace: &str, parts: usize) -> Vec<String> {
        let mut globals = Globals { is_split: parts > 1, ..Globals::default() };
        self.globals(&mut globals);
        self.cx.module.prelude.iter().for_each(|cpp| self.insert(cpp));
        let prelude = self.out.take();
        let insertions = self.module_insertions(namespace);
        let bodies: FxHashMap<SymbolId, String> =
            self.cx.module.routines().map(|it| (self.symbol(&it.name), self.routine(it))).collect();
        self.registration(globals.steps);
        let tables = self.out.take();

        let inserted_header =
            if self.inserted_names.is_some() { "#include <pearl/inserted.hpp>\n" } else { "" };
        let head = format!(
            "// The PEARL module {}, translated by smallpearl.\n#include <pearl/generated.hpp>\n{inserted_header}\n{}{}{prelude}\nnamespace {namespace} {{\n\n{}",
            self.cx.module.name_text(),
            self.take_definitions(),
            self.factories(),
            globals.declarations,
        );
        let mut units = Vec::new();
        for (number, routines) in self.distribute(parts).into_iter().enumerate() {
            let (definitions, tables) =
                if number == 0 { (globals.definitions.as_str(), tables.as_str()) } else { ("", "") };
            let routines = routines.iter().map(|id| &bodies[id]).join("\n");
            units.push(format!(
                "{head}{definitions}{insertions}\n{routines}\n{tables}\n}} // namespace {namespace}\n"
            ));
        }
        units
    }

    fn globals(&mut self, globals: &mut Globals) {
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
                    globals.declarations += &self.import(id)
                }
                SymbolKind::Procedure => {
                    globals.declarations += &self.prototype(id, self.link_label_of(id), globals.is_split)
                }
                SymbolKind::Task => {
                    globals.declarations += &self.prototype(id, None, globals.is_split);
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
            if let Declaration::Object(object) = declaration {
                self.define_object(object, globals);
            }
        }
    }

    fn import(&mut self, id: SymbolId) -> String {
        let (name, label) = (self.object_name(id), self.link_label_of(id).unwrap_or_default());
        match &self.cx.types.of_symbol(id).ty {
            Type::Proc(_) => format!("{}{label};\n", self.signature(id, &name, &[])),
            ty @ Type::Array(_) => format!("extern const {}{label};\n", self.declarator(ty, &name)),
            ty => format!("extern {}{label};\n", self.declarator(ty, &name)),
        }
    }

    fn prototype(&mut self, id: SymbolId, label: Option<String>, is_split: bool) -> String {
        // `inline` lets g++ unfold a few levels of a recursion.
        let storage = match label {
            Some(_) => "",
            None if is_split && self.is_copied_into_parts(id) => "static inline ",
            None if is_split => "",
            None if self.facts.effort.is_recursive(id) => "static inline ",
            None => "static ",
        };
        format!("{storage}{}{};\n", self.signature(id, &self.name(id), &[]), label.unwrap_or_default())
    }

    fn define_object(&mut self, object: &Object, globals: &mut Globals) {
        for Variable { id, declarator, initializer, steps } in self.variables(object, true) {
            let (ty, mut label) = (&self.cx.types.of_symbol(id).ty, self.link_label_of(id));
            // A module's C++ depends on that module alone, so an array is exported together with its bounds.
            let view = ty.bounds().and_then(|bounds| Some((bounds, label.take()?)));
            globals.define(&declarator, label, initializer.as_deref());
            if let Some((bounds, label)) = view {
                let declarator = format!("const {} {}_view_", self.cpp_type(ty), self.cx.symbols[id].name);
                globals.define(
                    &declarator,
                    Some(label),
                    Some(&format!("{{{}, {}}}", self.name(id), bounds_initializer(bounds))),
                );
            }
            globals.steps.extend(steps.into_iter().map(|step| (object.typed.span, step)));
        }
    }

    /// The names `_v` of the module's variables, and the insertions of its PROBLEM part. These stand outside the
    /// module's namespace, so that they can include headers and declare what a C++ source defines.
    fn module_insertions(&mut self, namespace: &str) -> String {
        for &id in &self.cx.symbols[SymbolTable::MODULE_SCOPE].symbols {
            if matches!(self.cx.symbols[id].kind, SymbolKind::Object | SymbolKind::Import | SymbolKind::Alias)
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

    fn is_copied_into_parts(&self, id: SymbolId) -> bool {
        let effort = &self.facts.effort;
        let is_private = self.cx.symbols[id].global_in.is_none() && !self.facts.calls.bound.contains(&id);
        is_private
            && effort.is_called_repeatedly(id)
            && effort.size(id) <= LARGEST_INLINE
            && self.cx.symbols[id].kind == SymbolKind::Procedure
    }

    /// The routines of each part, in the order of the source. Neighbours stay together, as they tend to call each other.
    fn distribute(&self, parts: usize) -> Vec<Vec<SymbolId>> {
        let all = self.routine_ids();
        if parts == 1 {
            return vec![all];
        }
        let placed = all.iter().copied().filter(|id| !self.is_copied_into_parts(*id)).collect_vec();
        let total: u64 = placed.iter().map(|id| self.facts.effort.size(*id)).sum();
        let mut members = vec![FxHashSet::default(); parts];
        let mut before = 0;
        for id in placed {
            let size = self.facts.effort.size(id);
            let part = &mut members[((before + size / 2) * parts as u64 / (total + 1)) as usize];
            before += size;
            let mut waiting = vec![id];
            while let Some(next) = waiting.pop() {
                if part.insert(next) {
                    waiting.extend(
                        self.facts.calls.callees(next).filter(|callee| self.is_copied_into_parts(*callee)),
                    );
                }
            }
        }
        members.iter().map(|part| all.iter().copied().filter(|id| part.contains(id)).collect()).collect()
    }
}
