//! What may be typed at the cursor: names, components, keywords, devices and signals.

use super::cursor::Cursor;
use super::hover::{device_form, type_of_symbol};
use super::snapshot::Snapshot;
use frontend::analysis::Unit;
use frontend::source::Span;
use frontend::symbols::SymbolKind;
use frontend::syntax;
use frontend::types::Type;
use itertools::Itertools;
use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation};
use smallpearl_grammar::generated as g;
use smallpearl_runtime::devices::DEVICES;
use smallpearl_runtime::signals::SIGNALS;

pub fn complete(snapshot: &Snapshot, cursor: Span) -> Vec<CompletionItem> {
    let cursor = Cursor::new(snapshot, cursor);
    match cursor.before.split_last() {
        _ if cursor.is_in_comment || cursor.is_in_literal => Vec::new(),
        Some((last, base)) if last.kind == g::DOT => {
            cursor.unit.zip(cursor.value_of(base)).map(|(unit, ty)| parts(unit, &ty)).unwrap_or_default()
        }
        _ if cursor.is_in_system_part() => {
            system_names().chain(user_names(&cursor)).chain(["PROBLEM", "MODEND"].map(keyword)).collect()
        }
        _ => {
            let items = names(&cursor).chain(user_names(&cursor)).chain(syntax::keywords().map(keyword));
            items.unique_by(|it| it.label.clone()).collect()
        }
    }
}

fn item(label: &str, kind: Kind, detail: String) -> CompletionItem {
    let detail = Some(detail).filter(|it| !it.is_empty());
    CompletionItem { label: label.to_owned(), kind: Some(kind), detail, ..Default::default() }
}

fn keyword(word: &str) -> CompletionItem {
    item(word, Kind::KEYWORD, String::new())
}

/// What may follow a dot.
fn parts(unit: &Unit, ty: &Type) -> Vec<CompletionItem> {
    let types = &unit.attributes.types;
    match ty {
        Type::Struct(id) => types[*id]
            .components
            .iter()
            .map(|it| item(&it.name, Kind::FIELD, types.show_with(&it.ty, it.is_inv)))
            .collect(),
        Type::Bit(_) | Type::Char(_) | Type::AnyChar => vec![keyword(ty.keyword())],
        _ => Vec::new(),
    }
}

fn system_names() -> impl Iterator<Item = CompletionItem> {
    let explained = |item, text: &str| CompletionItem {
        documentation: Some(Documentation::String(text.to_owned())),
        ..item
    };
    let devices =
        DEVICES.iter().map(move |it| explained(item(it.name, Kind::CLASS, device_form(it)), it.summary));
    devices.chain(
        SIGNALS.iter().map(move |it| explained(item(it.name, Kind::EVENT, String::new()), it.description)),
    )
}

fn user_names<'a>(cursor: &Cursor<'a>) -> impl Iterator<Item = CompletionItem> + use<'a> {
    let elements = cursor.unit.into_iter().flat_map(|unit| &unit.attributes.system.elements);
    elements.filter_map(|it| Some(item(it.user_name.as_ref()?, Kind::VARIABLE, it.system_name.clone()?)))
}

/// The names in scope, from the inside out.
fn names<'a>(cursor: &Cursor<'a>) -> impl Iterator<Item = CompletionItem> + use<'a> {
    let scope = cursor.scope;
    cursor.unit.into_iter().flat_map(move |unit| {
        let symbols = &unit.attributes.symbols;
        let ids = symbols.enclosing(scope).flat_map(|scope| &scope.symbols);
        ids.filter(|&&id| symbols[id].name.starts_with(char::is_alphabetic)).map(|&id| {
            let operand = unit.attributes.types.of_symbol(id);
            let kind = match (symbols[id].kind, &operand.ty) {
                (SymbolKind::Type, _) => Kind::STRUCT,
                (SymbolKind::Label | SymbolKind::Block | SymbolKind::Format, _) => Kind::REFERENCE,
                (_, Type::Proc(_) | Type::Task) => Kind::FUNCTION,
                (_, Type::Signal | Type::Interrupt) => Kind::EVENT,
                _ if operand.constant.is_some() => Kind::CONSTANT,
                _ => Kind::VARIABLE,
            };
            item(&symbols[id].name, kind, type_of_symbol(unit, id))
        })
    })
}
