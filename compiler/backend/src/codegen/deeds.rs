//! The table of what a module's routines may do to SEMAs, BOLTs and tasks, as `<pearl/deeds.hpp>` lays it out.

use super::Generator;
use crate::facts::deeds::{Object, Verb};
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::types::Type;
use indexmap::IndexSet;
use itertools::Itertools;

impl Generator<'_> {
    pub(super) fn deed_rows(&mut self) -> Vec<String> {
        // A procedure whose address is taken is inlined less readily, so those of this module alone get tokens.
        let mut tokens = IndexSet::new();
        let mut doer = |doer: Option<SymbolId>| match doer.map(|id| (id, &self.cx.symbols[id])) {
            None => "nullptr".to_owned(),
            Some((id, symbol)) if symbol.kind == SymbolKind::Task => format!("&{}", self.object_name(id)),
            Some((id, symbol)) if symbol.global_in.is_some() => format!("(const void*){}", self.name(id)),
            Some((id, _)) => format!("doers_ + {}", tokens.insert_full(id).0),
        };
        let mut rows = Vec::new();
        for (&id, doings) in &self.facts.deeds.by_doer {
            for (&object, verbs) in &doings.verbs {
                let verbs = verbs.iter().map(|&verb| format!("rt::does::{}", verb_name(verb))).join(" | ");
                rows.push(format!("{}, {}, {verbs}, nullptr, 0", doer(id), self.deed_object(object)));
            }
            for &(object, callee, place) in &doings.arguments {
                rows.push(format!(
                    "{}, {}, 0, {}, {place}",
                    doer(id),
                    self.deed_object(object),
                    doer(Some(callee))
                ));
            }
            for &callee in &doings.callees {
                rows.push(format!("{}, rt::Deed::Call, nullptr, 0, 0, {}, 0", doer(id), doer(callee)));
            }
        }
        if !tokens.is_empty() {
            self.out.plain(&format!("static char doers_[{}];", tokens.len()));
        }
        rows
    }

    /// The members `scope`, `object` and `parameter`.
    fn deed_object(&self, object: Object) -> String {
        let (scope, address, parameter) = match object {
            Object::Task(id) => ("Task", format!("&{}", self.object_name(id)), 0),
            Object::Declared(id) => {
                let is_view = self.cx.symbols[id].kind == SymbolKind::Import
                    && matches!(self.cx.types.of_symbol(id).ty, Type::Array(_));
                ("Declared", if is_view { self.name(id) + ".data" } else { format!("&{}", self.name(id)) }, 0)
            }
            Object::Element(id, offset) => ("Element", format!("{} + {offset}", self.name(id)), 0),
            Object::Parameter(place) => ("Parameter", "nullptr".to_owned(), place),
            Object::Referenced => ("Referenced", "nullptr".to_owned(), 0),
            Object::Everything => ("Everything", "nullptr".to_owned(), 0),
        };
        format!("rt::Deed::{scope}, {address}, {parameter}")
    }
}

fn verb_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Take => "Take",
        Verb::Give => "Give",
        Verb::Borrow => "Borrow",
        Verb::Preset => "Preset",
        Verb::Activate => "Activate",
        Verb::Continue => "Continue",
        Verb::Stop => "Stop",
        Verb::Bind => "Bind",
        Verb::Anything => "Anything",
    }
}
