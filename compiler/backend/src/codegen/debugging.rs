//! What gdb needs beyond the C++ types: the names of components and of symbols, and the bounds of arrays.
//!
//! With `-g`, each array, structure and reference is declared by an alias of its C++ type. A script in the
//! executable tells `pearl_gdb.py` what each alias means.

use super::Generator;
use super::writer::string_literal;
use frontend::symbols::{SymbolId, SymbolKind, SymbolTable};
use frontend::syntax::Standard;
use frontend::types::Type;
use itertools::Itertools;
use serde_json::{Value, json};

impl Generator<'_> {
    /// The alias for `ty`, which C++ spells `spelt`, if it needs one.
    pub(super) fn debug_alias(&mut self, ty: &Type, spelt: &str) -> Option<String> {
        if !self.options.debug || !matches!(ty, Type::Struct(_) | Type::Array(_) | Type::Ref(_)) {
            return None;
        }
        let description = self.described(ty);
        let alias = format!("{}_{}_", ty.keyword(), digest(&format!("{spelt}{description}")));
        if self.types.aliases.insert(alias.clone(), description).is_none() {
            self.types.names += &format!("using {alias} = {spelt};\n");
        }
        Some(alias)
    }

    /// A structure is described by a key of the table of structures, since it may refer to itself.
    fn described(&self, ty: &Type) -> Value {
        match ty {
            Type::Struct(id) => json!({ "kind": "STRUCT", "key": self.structure_key(*id) }),
            Type::Array(array) => {
                let bounds = ty.bounds().map(|all| all.iter().map(|it| [it.lower, it.upper]).collect_vec());
                json!({ "kind": "ARRAY", "of": self.described(&array.element), "bounds": bounds })
            }
            Type::Ref(reference) => json!({ "kind": "REF", "of": self.described(&reference.target) }),
            Type::Bit(length) => json!({ "kind": "BIT", "length": length }),
            Type::AnyChar => json!({ "kind": "TEXT" }),
            _ => json!({ "kind": ty.keyword() }),
        }
    }

    fn structure_key(&self, id: frontend::types::StructId) -> String {
        digest(&format!("{}{}{id:?}", self.cx.module.name_text(), self.cx.types.shape(id)))
    }

    /// gdb knows a GLOBAL variable by its symbol, so that reads `name[abi:m_module]`: it passes over the tag, and so
    /// finds the variable from everywhere, ahead of a library's.
    ///
    /// The symbol is there without `-g` too, because an importer may have been compiled with it.
    fn variable_symbol(&self, id: SymbolId) -> Option<String> {
        let (name, module) = (&self.cx.symbols[id].name, self.cx.symbols[id].global_in.as_deref()?);
        let tag = if self.cx.standard == Standard::Pearl90 { "m_".to_owned() } else { format!("m_{module}") };
        let ty = &self.cx.types.of_symbol(id).ty;
        let is_variable =
            !matches!(ty, Type::Proc(_) | Type::Task | Type::Dation(_) | Type::Interrupt | Type::Signal);
        is_variable.then(|| format!("_Z{}{name}B{}{tag}", name.len(), tag.len()))
    }

    fn export_name(&self, id: SymbolId) -> String {
        format!("{}_export_", self.cx.symbols[id].name)
    }

    /// The label with which to define a GLOBAL variable, and a line that then gives it the name by which other
    /// modules use it.
    pub(super) fn variable_export(&mut self, id: SymbolId) -> Option<(String, String)> {
        let (symbol, label) = (self.variable_symbol(id)?, self.link_label_of(id)?);
        let declarator = self.exported_declarator(id, &self.export_name(id));
        Some((
            format!(" asm(\"{symbol}\")"),
            format!("extern {declarator}{label} __attribute__((alias(\"{symbol}\")));\n"),
        ))
    }

    /// A weak definition of an imported variable, which the linker replaces by the real one. It leads gdb to the right
    /// one of several variables of that name, and shows it even if its own module lacks `-g`.
    pub(super) fn debug_import(&mut self, id: SymbolId) -> Option<String> {
        let symbol = self.variable_symbol(id).filter(|_| self.options.debug && self.is_alone)?;
        let name = format!("{}_shown_", self.cx.symbols[id].name);
        let declarator = self.declarator(&self.cx.types.of_symbol(id).ty, &name);
        Some(format!("{declarator} asm(\"{symbol}\") __attribute__((weak));\n"))
    }

    /// Lets `break` find a routine of this module that has a number in C++.
    pub(super) fn numbered_routine_label(&self, id: SymbolId, namespace: &str) -> Option<String> {
        let name = &self.cx.symbols[id].name;
        (self.options.debug && self.name(id) != **name)
            .then(|| format!(" asm(\"{}\")", routine_symbol(namespace, name)))
    }

    /// gdb knows an exported procedure by its symbol, so that must read `module::name`.
    fn debug_symbol(&self, id: SymbolId) -> Option<String> {
        let symbol = &self.cx.symbols[id];
        let module = symbol
            .global_in
            .as_deref()
            .filter(|_| self.options.debug && symbol.kind == SymbolKind::Procedure)?;
        Some(routine_symbol(&format!("m_{module}"), &symbol.name))
    }

    pub(super) fn debug_label(&self, id: SymbolId) -> Option<String> {
        self.debug_symbol(id).map(|symbol| format!(" asm(\"{symbol}\")"))
    }

    /// Gives a procedure with a [`Self::debug_label`] the name by which other modules call it.
    pub(super) fn export_under_link_label(&mut self, id: SymbolId) {
        if let (Some(symbol), Some(label)) = (self.debug_symbol(id), self.link_label_of(id)) {
            let head = self.signature(id, &self.export_name(id), &[]);
            self.out.plain(&format!("{head}{label} __attribute__((alias(\"{symbol}\")));"));
        }
    }

    /// Keeps the code that follows from counting as further lines of the source, where breakpoints would stop in it.
    pub(super) fn leave_source(&mut self) {
        if self.options.debug {
            self.out.plain("#line 1 \"<tables>\"");
            self.out.forget_position();
        }
    }

    /// The scripts for gdb, and what keeps the list of tasks and the GLOBAL variables in the program.
    pub(super) fn debug_scripts(&mut self, namespace: &str) {
        if !self.options.debug {
            return;
        }
        let structures = self.cx.types.structs().map(|(id, structure)| {
            let components = structure.components.iter().map(|it| json!([it.name, self.described(&it.ty)]));
            (self.structure_key(id), Value::from_iter(components))
        });
        let table = json!({ "namespace": namespace, "aliases": self.types.aliases, "structures": Value::from_iter(structures) });
        let table = format!("pearl_describe({})", Value::from(table.to_string()));
        for script in [include_str!("pearl_gdb.py"), &table] {
            // The byte 4 announces Python text, whose first line is its name. gdb runs each name once.
            let lines = script.lines().flat_map(|line| [line, "\n"]).collect::<String>();
            let text = format!("\x04pearl-{}\n{lines}", digest(script));
            let section = format!(
                ".pushsection .debug_gdb_scripts, \"\", %progbits\n.asciz {}\n.popsection",
                string_literal(text.as_bytes()).replace("\\?", "?")
            );
            self.out.plain(&format!("asm({});", string_literal(section.as_bytes())));
        }
        let symbols = &self.cx.symbols;
        let exports = symbols[SymbolTable::MODULE_SCOPE].symbols.iter().copied();
        let exports = exports
            .filter(|&id| symbols[id].kind == SymbolKind::Object && self.variable_symbol(id).is_some());
        let addresses: String = exports.map(|id| format!("&{}, ", self.export_name(id))).collect();
        self.out.plain(&format!("static const void* const exports_[] = {{{addresses}nullptr}};"));
        self.out.plain("static rt::Debuggable debuggable_{exports_};");
    }
}

/// `namespace::name(...)` as the Itanium C++ ABI spells it.
fn routine_symbol(namespace: &str, name: &str) -> String {
    format!("_ZN{}{namespace}{}{name}Ez", namespace.len(), name.len())
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..10].to_owned()
}
