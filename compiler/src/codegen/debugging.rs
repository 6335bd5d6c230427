//! What gdb needs beyond the C++ types: the names of components and the bounds of arrays.
//!
//! With `-g`, each array, structure and reference is declared by an alias of its C++ type. A script in the
//! executable tells `pearl_gdb.py` what each alias means.

use super::Generator;
use super::writer::string_literal;
use crate::symbols::{SymbolId, SymbolKind};
use crate::types::Type;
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

    fn structure_key(&self, id: crate::types::StructId) -> String {
        digest(&format!("{}{}{id:?}", self.cx.module.name_text(), self.cx.types.shape(id)))
    }

    /// gdb knows an exported procedure by its symbol, so that must read `module::name`.
    fn debug_symbol(&self, id: SymbolId) -> Option<String> {
        let symbol = &self.cx.symbols[id];
        let module = symbol
            .global_in
            .as_deref()
            .filter(|_| self.options.debug && symbol.kind == SymbolKind::Procedure)?;
        Some(format!("_ZN{}m_{module}{}{}Ez", module.len() + 2, symbol.name.len(), symbol.name))
    }

    pub(super) fn debug_label(&self, id: SymbolId) -> Option<String> {
        self.debug_symbol(id).map(|symbol| format!(" asm(\"{symbol}\")"))
    }

    /// Gives a procedure with a [`Self::debug_label`] the name by which other modules call it.
    pub(super) fn export_under_link_label(&mut self, id: SymbolId) {
        if let (Some(symbol), Some(label)) = (self.debug_symbol(id), self.link_label_of(id)) {
            let head = self.signature(id, &format!("{}_export_", self.cx.symbols[id].name), &[]);
            self.out.plain(&format!("{head}{label} __attribute__((alias(\"{symbol}\")));"));
        }
    }

    /// The scripts for gdb, and what keeps the list of tasks in the program.
    pub(super) fn debug_scripts(&mut self) {
        if !self.options.debug {
            return;
        }
        let structures = self.cx.types.structs().map(|(id, structure)| {
            let components = structure.components.iter().map(|it| json!([it.name, self.described(&it.ty)]));
            (self.structure_key(id), Value::from_iter(components))
        });
        let table = json!({ "aliases": self.types.aliases, "structures": Value::from_iter(structures) });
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
        self.out.plain("static rt::Debuggable debuggable_;");
    }
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..10].to_owned()
}
