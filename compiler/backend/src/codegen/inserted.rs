//! Inserted C++ (2.7), and the names `_v` by which it reaches PEARL variables.

use super::Generator;
use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::Cpp;
use frontend::types::Type;
use rustc_hash::FxHashSet;

/// The words behind a leading `_` in the insertions of a module; `None` if it has no insertion.
pub(super) fn mentioned_names(cx: &Context) -> Option<FxHashSet<String>> {
    cx.insertions().next()?;
    let lines = cx.insertions().flat_map(|cpp| &cpp.lines);
    let words = lines.flat_map(|(_, line)| line.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'));
    Some(
        words
            .filter_map(|word| word.strip_prefix(b"_"))
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .collect(),
    )
}

/// C++ source is UTF-8, so any other byte, which can only be meant for a literal or a comment, becomes an escape.
fn as_source(line: &[u8]) -> String {
    let mut text = String::new();
    for chunk in line.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text
}

impl Generator<'_> {
    pub(super) fn insert(&mut self, cpp: &Cpp) {
        let mut continues = false;
        for (span, line) in &cpp.lines {
            self.out.at(*span);
            // No directive may come between the lines that a backslash joins.
            if continues {
                self.out.plain(&as_source(line))
            } else {
                self.out.verbatim(&as_source(line))
            }
            continues = line.ends_with(b"\\");
        }
        self.out.forget_position();
    }

    /// Declares `_v` for the variable `v`, if some insertion says so.
    pub(super) fn offer_to_insertions(&mut self, id: SymbolId, storage: &str) {
        let name = &self.cx.symbols[id].name;
        let ty = &self.cx.types.of_symbol(id).ty;
        if ty.is_opaque() || !self.inserted_names.as_ref().is_some_and(|names| names.contains(&**name)) {
            return;
        }
        let is_number = |ty: &Type| ty.is_simple() && !ty.is_string();
        let cell = match ty {
            Type::Ref(reference) if is_number(&reference.target) => {
                Some(format!("rt::Cell<{}>*", self.cpp_type(&reference.target)))
            }
            Type::Ref(reference) if matches!(reference.target, Type::Char(_) | Type::Struct(_)) => {
                Some(self.cpp_type(ty))
            }
            _ => is_number(ty).then(|| self.cpp_type(ty)),
        };
        let variable = self.variable(id);
        self.out.plain(&match cell {
            Some(value) => {
                format!("{storage}auto& _{name} = reinterpret_cast<rt::Cell<{value}>&>({variable:#});")
            }
            None => format!("{storage}auto& _{name} = {variable:#};"),
        });
    }
}
