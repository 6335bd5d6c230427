//! The C++ names of PEARL things.
//!
//! A PEARL name stays as it is, so that a debugger knows it. If C++ would misread it, or it hides another, it
//! gets the number of its symbol: `int_7_`. Every name that the generator invents ends in `_` without a number.

use super::Generator;
use frontend::symbols::{Predefined, SymbolId, SymbolKind};
use frontend::syntax::Standard;
use frontend::syntax::ast::Ident;
use frontend::types::Type;

/// The keywords of C++, and the lower-case names that the compiler or the runtime's headers define.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "HERE", "NULL", "alignas", "alignof", "and", "and_eq", "asm", "auto", "bitand", "bitor", "bool", "break", "case",
    "catch", "char", "class", "co_await", "co_return", "co_yield", "compl", "concept", "const", "const_cast",
    "consteval", "constexpr", "constinit", "continue", "decltype", "default", "delete", "do", "double",
    "dynamic_cast", "else", "enum", "explicit", "export", "extern", "false", "float", "for", "friend", "goto", "if",
    "import", "inline", "int", "linux", "long", "module", "mutable", "namespace", "new", "noexcept", "not", "not_eq",
    "nullptr", "offsetof", "operator", "or", "or_eq", "private", "protected", "public", "register",
    "reinterpret_cast", "requires", "return", "rt", "short", "signed", "sizeof", "static", "static_assert",
    "static_cast", "struct", "switch", "template", "this", "thread_local", "throw", "true", "try", "typedef",
    "typeid", "typename", "typeof", "union", "unix", "unreachable", "unsigned", "using", "virtual", "void",
    "volatile", "while", "xor", "xor_eq",
];

fn could_be_misread(name: &str) -> bool {
    let looks_like_macro = name.contains('_') && !name.contains(|letter: char| letter.is_ascii_lowercase());
    looks_like_macro
        || name.ends_with('_')
        || name.ends_with("_t")
        || name.starts_with("STRUCT_")
        || RESERVED.binary_search(&name).is_ok()
}

impl Generator<'_> {
    /// The name of a variable, label or procedure, or of the function that is the body of a task.
    pub(super) fn name(&self, id: SymbolId) -> String {
        let symbol = &self.cx.symbols[id];
        match symbol.kind {
            SymbolKind::Predefined(Predefined::Now) => "rt::now".to_owned(),
            SymbolKind::Predefined(Predefined::Date) => "rt::today".to_owned(),
            // Inserted C++ brings names and macros of its own.
            kind if self.inserted_names.is_some()
                || symbol.hides
                || kind == SymbolKind::Label
                || could_be_misread(&symbol.name) =>
            {
                format!("{}_{}_", symbol.name, id.0)
            }
            _ => symbol.name.to_string(),
        }
    }

    /// The name of what the PEARL name designates.
    pub(super) fn object_name(&self, id: SymbolId) -> String {
        match self.own_element(id) {
            Some(index) => self.element_name(index),
            None if matches!(self.cx.types.of_symbol(id).ty, Type::Task) => {
                format!("{}_task_", self.cx.symbols[id].name)
            }
            None => self.name(id),
        }
    }

    /// The element of this module's SYSTEM part that an import stands for.
    pub(super) fn own_element(&self, id: SymbolId) -> Option<usize> {
        let symbol = &self.cx.symbols[id];
        let is_own = symbol.kind == SymbolKind::Import
            && symbol.global_in.as_deref() == Some(self.cx.module.name_text());
        is_own.then(|| self.cx.system.find(&symbol.name))?
    }

    pub(super) fn element_name(&self, index: usize) -> String {
        match &self.cx.system.elements[index].user_name {
            Some(name) => format!("{name}_element_"),
            None => format!("element{index}_"),
        }
    }

    /// What gives an export or import its name in the linker, whatever C++ calls it.
    pub(super) fn link_label(&self, module: &str, name: &str) -> String {
        match self.cx.standard {
            Standard::OpenPearl => format!(" asm(\"pearl.{module}.{name}\")"),
            Standard::Pearl90 => format!(" asm(\"pearl.{name}\")"),
        }
    }

    pub(super) fn link_label_of(&self, id: SymbolId) -> Option<String> {
        let symbol = &self.cx.symbols[id];
        Some(self.link_label(symbol.global_in.as_deref()?, &symbol.name))
    }

    pub(super) fn symbol(&self, name: &Ident) -> SymbolId {
        self.cx.symbols.id_of(name).expect("every name of a module without errors is resolved")
    }

    /// A name that no other temporary of this routine has.
    pub(super) fn temporary(&mut self, stem: &str) -> String {
        self.routine.temporaries += 1;
        format!("{stem}{}_", self.routine.temporaries)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reserved_names_are_sorted_for_the_search() {
        assert!(super::RESERVED.is_sorted());
    }
}
