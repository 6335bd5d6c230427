//! Turns types as they are written into [`Type`]s.

use super::typer::Typer;
use super::*;
use crate::diagnostics::Code;
use crate::limits;
use crate::source::Span;
use crate::symbols::SymbolKind;
use crate::syntax::ast::{
    self, AccessMode, DationClass, DimensionsKind, Signature, SizedKind, TypeKind, Typed,
};

impl Typer<'_> {
    pub(super) fn resolve(&mut self, written: &TypeExpr) -> Type {
        let ty = match &written.kind {
            TypeKind::Sized(kind, None) => self.lengths.get(*kind),
            TypeKind::Sized(kind, Some(parameter)) => self.sized(*kind, parameter, parameter.span),
            TypeKind::Clock => Type::Clock,
            TypeKind::Duration => Type::Duration,
            TypeKind::AnyChar => Type::AnyChar,
            TypeKind::Named(name) => self.named(name),
            TypeKind::Struct(components) => {
                let id = self.new_struct(None);
                self.complete_struct(id, components, written.span)
            }
            TypeKind::Ref(target) => self.reference_to(target),
            TypeKind::Proc(signature) => Type::Proc(self.signature(signature)),
            TypeKind::Dation(dation) => self.dation(dation, written.span),
            TypeKind::Task => Type::Task,
            TypeKind::Sema => Type::Sema,
            TypeKind::Bolt => Type::Bolt,
            TypeKind::Interrupt => Type::Interrupt,
            TypeKind::Signal => Type::Signal,
        };
        self.types.of_type.insert(written.id, ty.clone());
        ty
    }

    pub(super) fn sized(&mut self, kind: SizedKind, parameter: &Expr, blame: Span) -> Type {
        let Some(value) = self.fixed_constant(parameter) else { return Type::Error };
        Type::sized(kind, value).unwrap_or_else(|| {
            let allowed = match kind {
                SizedKind::Fixed => "the precision of `FIXED` must be 0 to 63",
                SizedKind::Float => "the precision of `FLOAT` must be 23 or 52",
                SizedKind::Bit => "the length of `BIT` must be 1 to 64",
                SizedKind::Char => "the length of `CHAR` must be 1 to 32767",
            };
            self.refuse(Code::InvalidPrecision, blame, format!("{allowed}, not {value}")).ty
        })
    }

    fn named(&mut self, name: &Ident) -> Type {
        let Some(id) = self.symbols.id_of(name) else { return Type::Error };
        let symbol = &self.symbols[id];
        if symbol.kind == SymbolKind::Type {
            return self.types.of_symbol(id).ty.clone();
        }
        if symbol.kind != SymbolKind::Unknown {
            let text = format!("`{}` is {}, not a type", name.text, symbol.kind.description());
            self.errors.error(Code::WrongKindOfName, name.span, text).declared_at(symbol.span());
        }
        Type::Error
    }

    /// The type with its dimensions.
    pub(super) fn typed(&mut self, typed: &Typed) -> Type {
        let Some(dimensions) = &typed.dimensions else { return self.resolve(&typed.ty) };
        let (rank, bounds) = match &dimensions.kind {
            DimensionsKind::Rank(rank) => (*rank, Some(None)),
            DimensionsKind::Bounds(ranges) => {
                let each: Vec<_> = ranges.iter().map(|range| self.bounds(range)).collect();
                (ranges.len(), each.into_iter().collect::<Option<Vec<_>>>().map(Some))
            }
        };
        let element = self.resolve(&typed.ty);
        if matches!(element, Type::AnyChar)
            || element.is_opaque() && !matches!(element, Type::Sema | Type::Bolt)
        {
            let what = if element.is_opaque() { element.keyword() } else { "CHAR()" };
            return self
                .refuse(Code::InvalidDimensions, dimensions.span, format!("`{what}` cannot form an array"))
                .ty;
        }
        match bounds {
            Some(bounds) if !element.is_error() => self.within_size_limit(
                Type::Array(Arc::new(ArrayType { element, rank, bounds })),
                dimensions.span,
            ),
            _ => Type::Error,
        }
    }

    /// As [`Self::typed`], for a place that must state bounds or must state only a rank.
    pub(super) fn typed_with_bounds(&mut self, typed: &Typed, needs_bounds: bool, place: &str) -> Type {
        let ty = self.typed(typed);
        match (&typed.dimensions, &ty) {
            (Some(dimensions), Type::Array(array)) if array.bounds.is_some() != needs_bounds => {
                let text = match needs_bounds {
                    true => format!("{place} needs the bounds of its array, as in `(1:10)`"),
                    false => format!(
                        "{place} states only the rank of an array: `({})`",
                        ",".repeat(array.rank - 1)
                    ),
                };
                self.refuse(Code::InvalidDimensions, dimensions.span, text).ty
            }
            _ => ty,
        }
    }

    fn within_size_limit(&mut self, ty: Type, span: Span) -> Type {
        if self.types.storage_of(&ty) <= limits::OBJECT_BYTES {
            return ty;
        }
        self.refuse(
            Code::ObjectTooLarge,
            span,
            format!("an object can have {} MiB at most", limits::OBJECT_BYTES >> 20),
        )
        .ty
    }

    fn bounds(&mut self, range: &ast::Range) -> Option<Bounds> {
        let lower = range.lower.as_ref().map_or(Some(1), |lower| self.fixed_constant(lower));
        let (upper, lower) = (self.fixed_constant(&range.upper)?, lower?);
        let text = match [lower, upper].into_iter().find(|bound| !fixed_range(31).contains(bound)) {
            Some(bound) => format!("the bound {bound} lies outside `FIXED(31)`"),
            None if lower > upper => format!("the lower bound {lower} lies above the upper bound {upper}"),
            None => return Some(Bounds { lower, upper }),
        };
        self.error(Code::InvalidDimensions, range.span, text);
        None
    }

    fn reference_to(&mut self, target: &Typed) -> Type {
        let outer = std::mem::replace(&mut self.is_behind_reference, true);
        let resolved = self.typed_with_bounds(target, false, "a reference");
        self.is_behind_reference = outer;
        match resolved {
            Type::Error => Type::Error,
            ty => Type::Ref(Arc::new(RefType { target: ty, is_inv: target.is_inv })),
        }
    }

    pub(super) fn new_struct(&mut self, name: Option<&Ident>) -> StructId {
        self.types.structs.push(StructType {
            name: name.map(|name| name.text.clone()),
            alignment: 1,
            ..Default::default()
        });
        StructId(self.types.structs.len() as u32 - 1)
    }

    /// The nesting of the structure in `ty`, or `None` if that is still being declared.
    fn nesting(&self, ty: &Type) -> Option<u32> {
        match ty.element() {
            Type::Struct(id) => Some(self.types[*id].nesting).filter(|&nesting| nesting > 0),
            _ => Some(0),
        }
    }

    pub(super) fn complete_struct(&mut self, id: StructId, written: &[Typed], span: Span) -> Type {
        let mut it = StructType { name: self.types[id].name.clone(), alignment: 1, ..Default::default() };
        for typed in written {
            let mut ty = self.typed_with_bounds(typed, true, "a component");
            let first = typed.names.first().map_or(typed.span, |name| name.span);
            if self.nesting(&ty).is_none() && !self.is_behind_reference {
                self.error(Code::InvalidComponent, first, "a structure cannot contain itself")
                    .help("make this component a `REF`");
                ty = Type::Error;
            }
            for name in &typed.names {
                if let Some(earlier) = it.index_of(&name.text) {
                    self.error(
                        Code::DuplicateName,
                        name.span,
                        format!("the component `{}` is declared twice", name.text),
                    )
                    .note(it.components[earlier].span, "first declared here");
                }
                it.by_name.entry(name.text.clone()).or_insert(it.components.len());
                it.components.push(Component {
                    name: name.text.clone(),
                    span: name.span,
                    ty: ty.clone(),
                    is_inv: typed.is_inv,
                });
            }
        }
        let is_postponed = it.components.iter().any(|component| self.nesting(&component.ty).is_none());
        self.types.structs[id.0 as usize] = it;
        if is_postponed {
            self.postponed.push((id, span));
            return Type::Struct(id);
        }
        self.lay_out(id, span)
    }

    /// Finds the sizes of a structure, whose components have theirs.
    pub(super) fn lay_out(&mut self, id: StructId, span: Span) -> Type {
        let mut it = std::mem::take(&mut self.types.structs[id.0 as usize]);
        it.nesting = 1;
        for Component { ty, .. } in &it.components {
            let alignment = self.types.alignment_of(ty);
            // An array of the type being declared has not met the limit on sizes yet.
            let [size, storage] = [self.types.size_of(ty), self.types.storage_of(ty)]
                .map(|it| it.min(2 * limits::OBJECT_BYTES));
            it.size = it.size.next_multiple_of(alignment) + size;
            it.storage = it.storage.next_multiple_of(alignment) + storage;
            it.alignment = it.alignment.max(alignment);
            it.slots = it.slots.saturating_add(self.types.slot_count(ty));
            it.nesting = it.nesting.max(self.nesting(ty).unwrap_or(0) + 1);
        }
        it.size = it.size.next_multiple_of(it.alignment);
        it.storage = it.storage.next_multiple_of(it.alignment);
        self.types.structs[id.0 as usize] = it;
        self.within_size_limit(Type::Struct(id), span)
    }

    pub(super) fn signature(&mut self, signature: &Signature) -> Arc<ProcType> {
        let (mut parameters, mut nested) = (Vec::new(), 0);
        for ast::Parameter { typed, by_ident } in &signature.parameters {
            let mut ty = self.typed_with_bounds(typed, false, "a parameter");
            // A list of names repeats its type, so lists within lists multiply.
            nested += parameters_within(&ty) * typed.names.len().max(1);
            if nested > limits::NESTED_PARAMETERS {
                let text = format!(
                    "the procedure types here have more than {} parameters",
                    limits::NESTED_PARAMETERS
                );
                (ty, nested) = (self.refuse(Code::LimitExceeded, typed.span, text).ty, 0);
            }
            // The checks report a missing IDENT; calls are judged as if it were there.
            let by_ident = *by_ident || ty.is_opaque() || matches!(ty, Type::Array(_));
            let parameter = ParameterType { name: None, ty, is_inv: typed.is_inv, by_ident };
            for name in &typed.names {
                self.state(name, Operand::object(parameter.ty.clone(), typed.is_inv));
                parameters.push(ParameterType { name: Some(name.text.clone()), ..parameter.clone() });
            }
            if typed.names.is_empty() {
                parameters.push(parameter);
            }
        }
        let result = signature.result.as_ref().map(|written| match self.resolve(written) {
            ty if ty.is_string_reference() => {
                self.refuse(
                    Code::InvalidResultType,
                    written.span,
                    format!("a function cannot return `{}`", self.types.show(&ty)),
                )
                .ty
            }
            ty => ty,
        });
        let all_parameters = parameters.len() + nested + result.as_ref().map_or(0, parameters_within);
        Arc::new(ProcType { parameters, result, all_parameters })
    }

    fn dation(&mut self, written: &ast::DationType, span: Span) -> Type {
        let class = match &written.class {
            DationClass::Alphic => Class::Alphic,
            DationClass::All => Class::All,
            DationClass::Typed(element) => Class::Typed(self.resolve(element)),
        };
        let mut extent = |extent: &ast::Extent| match extent {
            ast::Extent::Unbounded => Extent::Unbounded,
            ast::Extent::Unstated => Extent::Unstated,
            ast::Extent::Given(size) => {
                let size = self.fixed_constant(size);
                if let Some(size @ ..1) = size {
                    self.error(
                        Code::InvalidDation,
                        span,
                        format!("a dimension of a dation must be 1 or more, not {size}"),
                    );
                }
                Extent::Given(size.unwrap_or(1).max(1))
            }
        };
        let extents = written.dim.iter().flat_map(|dim| &dim.extents).map(&mut extent).collect();
        let access = written.access.as_ref().map(|access| Access {
            is_direct: access.mode != AccessMode::Forward,
            is_cyclic: access.is_cyclic,
            is_nostream: !access.is_stream,
        });
        let has_tfu = written.dim.as_ref().is_some_and(|dim| dim.tfu.is_some());
        let ast::DationType { direction, is_system, is_basic, .. } = *written;
        match class {
            Class::Typed(Type::Error) => Type::Error,
            _ => Type::Dation(Arc::new(DationType {
                direction,
                is_system,
                is_basic,
                class,
                extents,
                has_tfu,
                access,
            })),
        }
    }
}

/// The parameters of the procedure type that `ty` refers to, nested ones included.
fn parameters_within(ty: &Type) -> usize {
    match ty.element() {
        Type::Ref(reference) => parameters_within(&reference.target),
        Type::Proc(procedure) => procedure.all_parameters,
        _ => 0,
    }
}
