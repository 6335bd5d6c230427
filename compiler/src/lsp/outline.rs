//! The declarations of a file as a tree.

use super::hover::type_of_symbol;
use super::snapshot::Snapshot;
use frontend::analysis::Unit;
use frontend::source::Span;
use frontend::syntax::ast::{Declaration, Ident, TypeKind};
use lsp_types::{DocumentSymbol, SymbolKind as Kind};

pub fn symbols(snapshot: &Snapshot) -> Vec<DocumentSymbol> {
    snapshot.units.iter().flat_map(|unit| Outline { snapshot, unit }.module()).collect()
}

struct Outline<'a> {
    snapshot: &'a Snapshot,
    unit: &'a Unit,
}

impl Outline<'_> {
    /// The entry for `name`. If that lies in another file or is lost, its children take its place.
    fn entry(
        &self,
        name: Option<&Ident>,
        kind: Kind,
        whole: Span,
        children: Vec<DocumentSymbol>,
    ) -> Vec<DocumentSymbol> {
        let is_written = |it: &&Ident| it.span.file == self.snapshot.file && !it.is_made_up();
        let Some(name) = name.filter(is_written) else { return children };
        let start =
            if whole.file == name.span.file && whole.start < name.span.start { whole } else { name.span };
        #[expect(deprecated, reason = "the struct has no constructor that leaves the field out")]
        let symbol = DocumentSymbol {
            name: name.text.to_string(),
            detail: self.unit.attributes.symbols.id_of(name).map(|id| type_of_symbol(self.unit, id)),
            kind,
            tags: None,
            deprecated: None,
            range: self.snapshot.range(start.to(whole).to(name.span)),
            selection_range: self.snapshot.range(name.span),
            children: Some(children),
        };
        vec![symbol]
    }

    fn leaves<'n>(&self, names: impl IntoIterator<Item = &'n Ident>, kind: Kind) -> Vec<DocumentSymbol> {
        names.into_iter().flat_map(|name| self.entry(Some(name), kind, name.span, Vec::new())).collect()
    }

    fn module(&self) -> Vec<DocumentSymbol> {
        let module = &self.unit.module;
        let mut children = self.leaves(module.system.iter().flat_map(|it| &it.user_name), Kind::INTERFACE);
        children.extend(self.declarations(&module.problem));
        self.entry(module.name.as_ref(), Kind::MODULE, module.span, children)
    }

    fn declarations(&self, declarations: &[Declaration]) -> Vec<DocumentSymbol> {
        let entries = declarations.iter().flat_map(|declaration| match declaration {
            Declaration::Type(it) => {
                let components =
                    if let TypeKind::Struct(components) = &it.ty.kind { &components[..] } else { &[] };
                let children = self.leaves(components.iter().flat_map(|it| &it.names), Kind::FIELD);
                self.entry(Some(&it.name), Kind::STRUCT, it.ty.span, children)
            }
            Declaration::Object(it) => {
                self.leaves(&it.typed.names, if it.typed.is_inv { Kind::CONSTANT } else { Kind::VARIABLE })
            }
            Declaration::Format(it) => self.leaves([&it.name], Kind::STRING),
            Declaration::Routine(it) => {
                self.entry(Some(&it.name), Kind::FUNCTION, it.span, self.declarations(&it.body.declarations))
            }
            Declaration::Specification(_)
            | Declaration::Length(_)
            | Declaration::Cpp(_)
            | Declaration::Error(_) => Vec::new(),
        });
        entries.collect()
    }
}
