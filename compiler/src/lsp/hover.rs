//! The type of the name or expression under the pointer, and the value of a constant.

use super::occurrences::{self, Meaning, Occurrence};
use super::snapshot::{Snapshot, touches};
use frontend::analysis::Unit;
use frontend::source::Span;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::types::{Operand, Type, Types};
use itertools::Itertools;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use smallpearl_runtime::devices::{self, Device};
use smallpearl_runtime::signals;

pub fn hover(snapshot: &Snapshot, cursor: Span) -> Option<Hover> {
    let name = occurrences::at(snapshot, cursor).filter(|it| cursor.start < it.name.span.end);
    let (span, (code, remark)) = match name {
        Some(name) => (name.name.span, describe(name)?),
        None => expression(snapshot, cursor).map(|(span, code)| (span, (code, String::new())))?,
    };
    let value = format!("```pearl\n{code}\n```\n{remark}");
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(snapshot.range(span)) })
}

/// A line of code, and a remark on it.
fn describe(Occurrence { unit, name, meaning }: Occurrence) -> Option<(String, String)> {
    let text = &*name.text;
    Some(match meaning {
        Meaning::Symbol(id) => {
            let symbol = &unit.attributes.symbols[id];
            let is_constant = unit.attributes.types.of_symbol(id).constant.is_some();
            let remark = match symbol.global_in.as_deref() {
                Some(module) if module != unit.module.name_text() => format!("from the module `{module}`"),
                _ if is_constant => "a constant".to_owned(),
                _ => symbol.kind.description().to_owned(),
            };
            (format!("{text} {}", type_of_symbol(unit, id)).trim_end().to_owned(), remark)
        }
        Meaning::Component(it) => (
            format!("{text} {}", unit.attributes.types.show_with(&it.ty, it.is_inv)),
            "a component".to_owned(),
        ),
        Meaning::Idle => return None,
        Meaning::Module => (format!("MODULE({text})"), String::new()),
        Meaning::System => {
            let system = &unit.attributes.system;
            let name =
                system.find(text).and_then(|at| system.elements[at].system_name.as_deref()).unwrap_or(text);
            let device = devices::find(name).map(|it| (device_form(it), it.summary.to_owned()));
            device
                .or_else(|| signals::find(name).map(|it| (it.name.to_owned(), it.description.to_owned())))?
        }
    })
}

/// The device with the names of its parameters.
pub fn device_form(device: &Device) -> String {
    match device.parameters {
        [] => device.name.to_owned(),
        parameters => format!("{}({})", device.name, parameters.iter().map(|it| it.name).join(", ")),
    }
}

/// The type of a symbol with its value, as far as it has them.
pub fn type_of_symbol(unit: &Unit, id: SymbolId) -> String {
    let types = &unit.attributes.types;
    let operand = types.of_symbol(id);
    match &operand.ty {
        Type::Error => String::new(),
        Type::Struct(it) if unit.attributes.symbols[id].kind == SymbolKind::Type => {
            types.show_components(*it)
        }
        ty => types.show_with(ty, operand.is_inv() && !ty.is_opaque()) + &value(operand),
    }
}

fn value(operand: &Operand) -> String {
    operand.show_constant().map(|it| format!(" = {it}")).unwrap_or_default()
}

/// The smallest expression around the cursor.
fn expression(snapshot: &Snapshot, cursor: Span) -> Option<(Span, String)> {
    let show = |types: &Types, operand: &Operand| types.show(&operand.ty) + &value(operand);
    snapshot.units.iter().find_map(|unit| {
        let cx = unit.context();
        let around = cx.index.exprs.iter().filter(|it| touches(it.span, cursor));
        let expr = around.min_by_key(|it| (it.span.end == cursor.start, it.span.range().len()))?;
        let operand = cx.types.written(expr);
        (!operand.ty.is_error()).then(|| (expr.span, show(cx.types, operand)))
    })
}
