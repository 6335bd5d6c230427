//! Names with their indices, arguments, components and selections.

use super::typer::Typer;
use super::*;
use crate::diagnostics::wording::{count, with_article};
use crate::diagnostics::{Code, nearest};
use crate::source::Span;
use crate::symbols::SymbolKind;
use crate::syntax::ast::{ExprKind, Measure, Selection};
use crate::syntax::subject;

/// Where a message about a name with suffixes points.
fn name_span(base: &Expr) -> Span {
    match &base.kind {
        ExprKind::Component { name, .. } => name.span,
        _ => base.span,
    }
}

impl Typer<'_> {
    pub(super) fn name(&mut self, name: &Ident) -> Operand {
        let Some(id) = self.symbols.id_of(name) else { return Operand::value(Type::Error) };
        let symbol = &self.symbols[id];
        if !matches!(
            symbol.kind,
            SymbolKind::Type | SymbolKind::Label | SymbolKind::Block | SymbolKind::Format
        ) {
            return self.types.of_symbol(id).clone();
        }
        let text = format!("`{}` is {}, not an object", name.text, symbol.kind.description());
        self.errors.error(Code::WrongKindOfName, name.span, text).declared_at(symbol.span());
        Operand::value(Type::Error)
    }

    /// Types what stands before parentheses. A function without parameters is called only if it gives a reference.
    pub(super) fn applied(&mut self, base: &Expr) -> Operand {
        self.stepping(base, |_, ty| !matches!(ty, Type::Proc(it) if !matches!(it.result, Some(Type::Ref(_)))))
    }

    pub(super) fn apply(
        &mut self,
        expr: &Expr,
        base: &Expr,
        applied: Operand,
        arguments: &[Expr],
    ) -> Operand {
        match &applied.ty {
            Type::Array(array) => {
                if !self.indices(base, array, &arguments.iter().collect::<Vec<_>>(), arguments.len()) {
                    return Operand::value(Type::Error);
                }
                Operand { category: applied.category, ..Operand::value(array.element.clone()) }
            }
            Type::Proc(procedure) => {
                self.arguments(expr, base, procedure, arguments);
                match &procedure.result {
                    Some(result) => Operand::value(result.clone()),
                    None => {
                        let text = format!("{} returns nothing, so it has no value", subject(base));
                        self.refuse(Code::ProcedureAsValue, name_span(base), text)
                    }
                }
            }
            other => {
                arguments.iter().for_each(|it| _ = self.written(it));
                if !other.is_error() {
                    let text = format!(
                        "{} is `{}` and takes no indices or arguments",
                        subject(base),
                        self.types.show(other)
                    );
                    let error = self.error(Code::NotIndexable, name_span(base), text);
                    match other {
                        Type::Char(_) | Type::AnyChar => error.help("select a character with `.CHAR(i)`"),
                        Type::Bit(_) => error.help("select a bit with `.BIT(i)`"),
                        _ => error,
                    };
                }
                Operand::value(Type::Error)
            }
        }
    }

    pub(super) fn arguments(&mut self, call: &Expr, callee: &Expr, procedure: &ProcType, arguments: &[Expr]) {
        if arguments.len() != procedure.parameters.len() {
            arguments.iter().for_each(|argument| _ = self.written(argument));
            let wanted = count(procedure.parameters.len(), "argument");
            let text = format!("{} takes {wanted}, but is given {}", subject(callee), arguments.len());
            let declaration = callee.head().and_then(|head| self.symbols.of(head)?.span());
            self.errors.error(Code::ArgumentCount, call.span, text).declared_at(declaration);
            return;
        }
        for (argument, parameter) in arguments.iter().zip(&procedure.parameters) {
            match parameter.by_ident {
                // A dation, SEMA or the like is usable through a reference wherever its name is (3.6), as is an array.
                true if parameter.ty.is_opaque() || matches!(parameter.ty, Type::Array(_)) => {
                    self.value(argument)
                }
                true => self.written(argument),
                false => self.received(argument, &parameter.ty),
            };
        }
    }

    /// Types the indices of an array that is given `rank` of them; those of a slice's range are the last two.
    fn indices(&mut self, base: &Expr, array: &ArrayType, indices: &[&Expr], rank: usize) -> bool {
        for (place, index) in indices.iter().enumerate() {
            let operand = self.expect_fixed(index, "an index");
            let bounds =
                array.bounds.as_ref().filter(|_| rank == array.rank).map(|all| all[place.min(rank - 1)]);
            if let Type::Fixed(precision @ 32..) = operand.ty {
                let text = format!(
                    "an index has precision 31 at most, but {} is `FIXED({precision})`",
                    subject(index)
                );
                self.error(Code::WrongOperandType, index.span, text).help("narrow it, as in `i FIT 1(31)`");
            } else if let Some((value, bounds)) =
                operand.fixed().zip(bounds).filter(|(value, it)| !it.contains(*value))
            {
                let text = format!(
                    "index {value} lies outside the bounds {}:{} of {}",
                    bounds.lower,
                    bounds.upper,
                    subject(base)
                );
                let error = self.error(Code::IndexOutOfBounds, index.span, text);
                if (value, bounds.lower) == (0, 1) {
                    error
                        .help("indices start at 1 unless the declaration gives a lower bound, as in `(0:9)`");
                }
            }
        }
        if rank != array.rank {
            let text = format!("{} takes {}, but is given {rank}", subject(base), count(array.rank, "index"));
            self.error(Code::IndexCount, name_span(base), text);
        }
        rank == array.rank
    }

    pub(super) fn slice(&mut self, expr: &Expr, base: &Expr, indices: &[Expr], ends: [&Expr; 2]) -> Operand {
        let applied = self.applied(base);
        let all: Vec<&Expr> = indices.iter().chain(ends).collect();
        let Type::Array(array) = &applied.ty else {
            all.iter().for_each(|index| _ = self.written(index));
            if !applied.ty.is_error() {
                let error =
                    self.error(Code::InvalidSlice, expr.span, format!("{} is no array", subject(base)));
                if applied.ty.is_string() {
                    error.help("select characters with `.CHAR(first:last)`");
                }
            }
            return Operand::value(Type::Error);
        };
        if !self.indices(base, array, &all, indices.len() + 1) {
            return Operand::value(Type::Error);
        }
        let bounds = match ends.map(|end| self.types.fixed(end)) {
            [Some(lower), Some(upper)] if upper < lower => {
                return self.refuse(
                    Code::InvalidSlice,
                    expr.span,
                    format!("the slice {lower}:{upper} is reversed"),
                );
            }
            [Some(lower), Some(upper)] => Some(vec![Bounds { lower, upper }]),
            _ => None,
        };
        let ty = Type::Array(Arc::new(ArrayType { element: array.element.clone(), rank: 1, bounds }));
        Operand { category: applied.category, ..Operand::value(ty) }
    }

    pub(super) fn component(&mut self, base: &Expr, name: &Ident) -> Operand {
        let whole = self.value(base);
        let structure = match &whole.ty {
            Type::Struct(id) => &self.types[*id],
            Type::Error => return whole,
            other => {
                let text = format!("{} is `{}` and has no components", subject(base), self.types.show(other));
                let error = self.error(Code::UnknownComponent, name_span(base), text);
                match other {
                    Type::Array(array) if matches!(array.element, Type::Struct(_)) => {
                        error.help(format!("pick an element first, as in `(i).{}`", name.text))
                    }
                    Type::Array(_) => error.help("`LWB` and `UPB` give the bounds of an array"),
                    Type::Char(_) | Type::AnyChar => {
                        error.help("`UPB` gives the length, and `.CHAR(i)` a character")
                    }
                    _ => error,
                };
                return Operand::value(Type::Error);
            }
        };
        let Some(component) = structure.index_of(&name.text).map(|index| &structure.components[index]) else {
            let names = structure.components.iter().map(|it| &*it.name);
            let near = self.errors.grants_search().then(|| nearest(&name.text, names)).flatten();
            let text = format!("`{}` has no component `{}`", self.types.show(&whole.ty), name.text);
            let error = self.errors.error(Code::UnknownComponent, name.span, text);
            if let Some(near) = near {
                error.help(format!("did you mean `{near}`?"));
            }
            return Operand::value(Type::Error);
        };
        match whole.is_object() {
            true => Operand::object(component.ty.clone(), whole.is_inv() || component.is_inv),
            false => Operand::value(component.ty.clone()),
        }
    }

    pub(super) fn selection(&mut self, selection: &Selection) -> Operand {
        let Selection { base, dot, of_bits, .. } = selection;
        let whole = self.value(base);
        let first = self.expect_fixed(&selection.first, "a position");
        let last = selection.last.as_ref().map(|last| self.expect_fixed(last, "a position"));
        let word = if *of_bits { "BIT" } else { "CHAR" };
        let available = match (&whole.ty, of_bits) {
            (Type::Bit(length), true) => i64::from(*length),
            (Type::Char(length), false) => i64::from(*length),
            (Type::AnyChar, false) => i64::from(LONGEST_STRING),
            (Type::Error, _) => return whole,
            (other, _) => {
                let text = format!(
                    "`.{word}` selects from a `{word}` string, but {} is `{}`",
                    subject(base),
                    self.types.show(other)
                );
                return self.refuse(Code::InvalidSelection, *dot, text);
            }
        };
        let shown = self.types.show(&whole.ty);
        let length = match (first.fixed(), last.as_ref().map(Operand::fixed), selection.offset) {
            (Some(position), None, _) if *of_bits && position > available => {
                Err(format!("`{shown}` has no bit {position}"))
            }
            (_, None, _) => Ok(Some(1)),
            (Some(a), Some(Some(b)), _) if a > b => Err(format!("the range {a}:{b} is reversed")),
            (Some(a), Some(Some(b)), _) if a < 1 || b > available => {
                Err(format!("the range {a}:{b} lies outside `{shown}`"))
            }
            (Some(a), Some(Some(b)), _) => Ok(Some(b - a + 1)),
            (_, _, Some(offset)) if offset >= available => {
                Err(format!("this selection is longer than `{shown}`"))
            }
            (_, _, Some(offset)) => Ok(Some(offset + 1)),
            _ if *of_bits => {
                Err("a `BIT` selection needs a constant length, as in `(3:5)` or `(i:i+2)`".to_owned())
            }
            _ => Ok(None),
        };
        let ty = match length {
            Err(text) => return self.refuse(Code::InvalidSelection, *dot, text),
            Ok(_) if first.ty.is_error() || last.is_some_and(|last| last.ty.is_error()) => Type::Error,
            Ok(Some(length)) if *of_bits => Type::Bit(length as u8),
            Ok(Some(length)) => Type::Char(length as u16),
            Ok(None) => Type::AnyChar,
        };
        let category = match whole.category {
            Category::Object { is_inv } | Category::Selection { is_inv } => Category::Selection { is_inv },
            Category::Value => Category::Value,
        };
        Operand { category, ..Operand::value(ty) }
    }

    pub(super) fn cont(&mut self, expr: &Expr, operand: &Expr) -> Operand {
        // `CONT r.CHAR(1)` names the reference that the selection follows anyway.
        if let ExprKind::Selection(selection) = &operand.kind {
            let selected = self.written(operand);
            if selected.ty.is_error()
                || self.types.steps(&selection.base).iter().any(|it| matches!(it.ty, Type::Ref(_)))
            {
                return selected;
            }
        } else {
            let reference = self.stepping(operand, |_, ty| matches!(ty, Type::Proc(_)));
            match &reference.ty {
                Type::Ref(it) => return Operand::object(it.target.clone(), it.is_inv),
                Type::Error => return reference,
                _ => {}
            }
        }
        let text = format!(
            "`CONT` needs a reference, but {} is `{}`",
            subject(operand),
            self.types.show(&self.types.of(operand).ty)
        );
        self.refuse(Code::WrongOperandType, expr.span, text)
    }

    pub(super) fn size_of(&mut self, expr: &Expr, operand: &Expr, measure: Measure) -> Operand {
        let named_type = match &operand.kind {
            ExprKind::Name(name) => {
                self.symbols.id_of(name).filter(|&id| self.symbols[id].kind == SymbolKind::Type)
            }
            _ => None,
        };
        let measured = match named_type {
            Some(id) => self.record(operand, self.types.of_symbol(id).clone()),
            None => self.written(operand),
        };
        if measured.ty.is_error() {
            // That has had its message.
        } else if measure != Measure::Bytes {
            if !measured.ty.is_string_reference() {
                let text = format!(
                    "`MAX` and `LENGTH` apply to a `REF CHAR()`, but {} is `{}`",
                    subject(operand),
                    self.types.show(&measured.ty)
                );
                self.error(Code::InvalidSizeOf, expr.span, text);
            }
        } else if measured.ty.is_opaque() {
            let text = format!(
                "{} is {} and has no size",
                subject(operand),
                with_article(measured.ty.element().keyword())
            );
            self.error(Code::InvalidSizeOf, operand.span, text);
        } else if !matches!(operand.unparenthesized().kind, ExprKind::Name(_)) {
            self.error(
                Code::InvalidSizeOf,
                operand.span,
                "`SIZEOF` takes a whole variable or a type, not a part of one",
            );
        }
        Operand::value(Type::Fixed(31))
    }
}
