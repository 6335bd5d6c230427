//! Gives each declared name its type, and each named constant its value.

use super::typer::{Lengths, Typer};
use super::*;
use crate::diagnostics::Code;
use crate::symbols::{Predefined, SymbolKind};
use crate::syntax::ast::{Declaration, Object, Routine, RoutineKind, SizedKind, TypeDefinition, TypeKind};
use crate::syntax::visit::Visitor;

impl Typer<'_> {
    pub(super) fn predefined_functions(&mut self) {
        for (id, symbol) in self.symbols.iter() {
            let result = match symbol.kind {
                SymbolKind::Predefined(Predefined::Now) => Type::Clock,
                SymbolKind::Predefined(Predefined::Date) => Type::Char(10),
                _ => continue,
            };
            let ty = Type::Proc(Arc::new(ProcType {
                parameters: Vec::new(),
                result: Some(result),
                all_parameters: 0,
            }));
            self.types.of_symbol.insert(id, Operand::object(ty, false));
        }
    }

    /// Types the declarations of one scope in order, and then what may use them in any order (2.4).
    pub(super) fn declarations(&mut self, declarations: &[Declaration]) {
        let mut float_literals = self.lengths.float_literals;
        if let Type::Float(precision) = self.lengths.get(SizedKind::Float) {
            self.lengths.float_literals = precision;
        }
        let mut waiting: Vec<(&Declaration, Lengths)> = Vec::new();
        for declaration in declarations {
            match declaration {
                Declaration::Length(length) => {
                    let blame = if length.kind == SizedKind::Fixed {
                        length.kind_span
                    } else {
                        length.parameter.span
                    };
                    let ty = self.sized(length.kind, &length.parameter, blame);
                    if let Type::Float(precision) = ty {
                        float_literals = precision;
                    }
                    self.lengths.set(length.kind, ty);
                }
                Declaration::Type(definition) => self.type_definition(definition),
                Declaration::Object(object) => self.object(object),
                Declaration::Specification(object) => self.specification(object),
                Declaration::Routine(routine) => {
                    self.header(routine);
                    waiting.push((declaration, self.lengths.clone()));
                }
                Declaration::Format(_) => waiting.push((declaration, self.lengths.clone())),
                Declaration::Cpp(_) | Declaration::Error(_) => {}
            }
        }
        let mut at_end = self.lengths.clone();
        for (declaration, lengths) in waiting {
            self.lengths = lengths;
            self.lengths.float_literals = float_literals;
            match declaration {
                Declaration::Routine(routine) => self.routine(routine),
                Declaration::Format(format) => {
                    format.entries.iter().for_each(|entry| self.visit_entry(entry))
                }
                _ => {}
            }
        }
        at_end.float_literals = float_literals;
        self.lengths = at_end;
    }

    pub(super) fn state(&mut self, name: &Ident, operand: Operand) {
        if let Some(id) = self.symbols.id_of(name)
            && (self.symbols.defines(name) || !self.types.of_symbol.contains_key(&id))
            && self.symbols[id].kind != SymbolKind::Unknown
        {
            self.types.of_symbol.insert(id, operand.clone());
        }
        self.types.stated.insert(name.id, operand);
    }

    fn type_definition(&mut self, TypeDefinition { name, ty }: &TypeDefinition) {
        let resolved = match &ty.kind {
            TypeKind::Struct(components) => {
                let id = self.new_struct(Some(name));
                self.state(name, Operand::value(Type::Struct(id)));
                let completed = self.complete_struct(id, components, ty.span);
                for (id, span) in std::mem::take(&mut self.postponed) {
                    self.lay_out(id, span);
                }
                completed
            }
            _ => self.resolve(ty),
        };
        self.state(name, Operand::value(resolved));
    }

    fn header(&mut self, routine: &Routine) {
        let ty = match &routine.kind {
            RoutineKind::Procedure(signature) => Type::Proc(self.signature(signature)),
            RoutineKind::Task { .. } => Type::Task,
            RoutineKind::Error(_) => Type::Error,
        };
        self.state(&routine.name, Operand::object(ty, false));
    }

    fn routine(&mut self, routine: &Routine) {
        if let RoutineKind::Task { priority: Some(priority), .. } = &routine.kind {
            self.expect_fixed(priority, "a priority");
        }
        let result = match &self.types.stated(&routine.name).ty {
            Type::Proc(procedure) => procedure.result.clone(),
            _ => None,
        };
        let outer = std::mem::replace(&mut self.result, result);
        self.visit_body(&routine.body);
        self.result = outer;
    }

    fn specification(&mut self, object: &Object) {
        let mut ty = self.typed_with_bounds(&object.typed, false, "a specification");
        if let Some(written) = &object.alias {
            let target = self.written(written);
            if self.types.is_through_reference(self.symbols, written) {
                self.types.indirect_aliases.extend(self.symbols.id_of(&object.typed.names[0]));
            }
            // An alias of an array knows the bounds that its target knows.
            if let (Type::Array(own), Type::Array(known)) = (&ty, &target.ty)
                && self.types.same(&ty, &target.ty)
            {
                let (element, bounds) = (own.element.clone(), known.bounds.clone());
                ty = Type::Array(Arc::new(ArrayType { element, rank: own.rank, bounds }));
            }
        }
        object
            .typed
            .names
            .iter()
            .for_each(|name| self.state(name, Operand::object(ty.clone(), object.typed.is_inv)));
    }

    fn object(&mut self, object: &Object) {
        let (names, is_inv) = (&object.typed.names, object.typed.is_inv);
        let mut ty = self.typed_with_bounds(&object.typed, true, "a declaration");
        if let Type::Dation(dation) = &ty {
            ty = Type::Dation(Arc::new(DationType {
                access: Some(dation.access.unwrap_or_default()),
                ..(**dation).clone()
            }));
        }
        names.iter().for_each(|name| self.state(name, Operand::object(ty.clone(), is_inv)));
        object.preset.iter().flatten().for_each(|value| self.preset(value, names));
        let values = object.init.as_deref().unwrap_or_default();
        let mut slots = Vec::new();
        let _ = names.iter().try_for_each(|_| {
            self.types.for_each_slot(&ty, &mut |slot| {
                slots.push(slot.clone());
                if slots.len() < values.len() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        let constants = if is_inv && ty.is_simple() { &names[..] } else { &[] };
        for (place, (value, slot)) in values.iter().zip(&slots).enumerate() {
            if let Type::Ref(_) | Type::Error = slot {
                self.written(value);
            } else {
                self.constant(value);
            }
            self.types.receivers.insert(value.id, slot.clone());
            // At once, since the next value may name it.
            if let Some(name) = constants.get(place) {
                self.named_constant_of(name, &ty, Some(value));
            }
        }
        constants.iter().skip(values.len()).for_each(|name| self.named_constant_of(name, &ty, None));
    }

    /// A PRESET value that is a variable is reported at the SEMA's name.
    fn preset(&mut self, value: &Expr, names: &[Ident]) {
        let operand = value.head().map(|_| self.written(value));
        match (operand, names.first()) {
            (Some(operand), Some(name)) if operand.constant.is_none() && !operand.ty.is_error() => {
                let text = format!("the `PRESET` of `{}` is not a constant", name.text);
                self.error(Code::NotConstant, name.span, text);
            }
            (Some(operand), _) if operand.ty.is_error() => {}
            _ => _ = self.fixed_constant(value),
        }
    }

    /// A constant whose value does not suit it becomes unknown; the checks say why.
    fn named_constant_of(&mut self, name: &Ident, ty: &Type, value: Option<&Expr>) {
        let source = value.map_or(&UNKNOWN, |value| self.types.of(value));
        let constant = match (ty, &source.ty, source.constant.clone()) {
            (Type::Fixed(p), _, Some(Constant::Fixed(value))) => {
                fixed_range(*p).contains(&value).then_some(Constant::Fixed(value))
            }
            (Type::Float(_), _, Some(Constant::Fixed(value))) => Some(Constant::Float(value as f64)),
            (Type::Char(n), Type::Char(m), constant) => constant.filter(|_| m <= n),
            (_, other, constant) => constant.filter(|_| ty.keyword() == other.keyword()),
        };
        let stated = Operand { constant, ..Operand::object(ty.clone(), true) };
        self.state(
            name,
            if stated.constant.is_some() { stated.clone() } else { Operand::value(Type::Error) },
        );
        self.types.stated.insert(name.id, stated);
    }
}
