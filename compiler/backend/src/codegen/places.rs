//! Names with their indices, components and calls, and the implicit steps that follow them.

use super::Generator;
use super::code::{Code, Effect, Form, list};
use super::cpp_types::integer;
use frontend::symbols::{SymbolId, SymbolKind};
use frontend::syntax::ast::{Expr, ExprKind, Literal, Monadic};
use frontend::types::{Bounds, Constant, ProcType, Type};
use itertools::Itertools;

impl Generator<'_> {
    /// `expr` after its implicit steps, in whichever form it has by nature.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Code {
        let written = self.written(expr);
        // Only the first step can call a procedure by its name.
        let mut depth = self.depth_argument(expr);
        self.cx.types.steps(expr).iter().fold(written, |code, before| match &before.ty {
            Type::Ref(reference) => {
                let pointer = self.read(code, expr, &before.ty);
                self.follow(pointer, &reference.target)
            }
            _ => self
                .step_before_call(code, expr)
                .map(Effect::Calls, |function| format!("{function}({})", depth.take().unwrap_or_default())),
        })
    }

    /// The value of `expr`, which is no string.
    pub(super) fn value(&mut self, expr: &Expr) -> Code {
        let operand = self.cx.types.of(expr);
        match &operand.constant {
            Some(constant) => self.constant(&operand.ty, constant),
            None => {
                let place = self.evaluate(expr);
                self.read(place, expr, &operand.ty)
            }
        }
    }

    /// `expr` as an lvalue. A value that has no place gets one that lasts for the statement.
    pub(super) fn place(&mut self, expr: &Expr) -> Code {
        let code = self.evaluate(expr);
        match (code.form, self.cx.ty(expr)) {
            (Form::Place, _) | (_, Type::Array(_)) => code,
            (_, ty) => {
                let declared = self.cpp_type(ty);
                self.bind(&declared, code).with_form(Form::Place, false)
            }
        }
    }

    /// The object that `expr` designates. A literal gets one that lasts for the whole run.
    pub(super) fn object(&mut self, expr: &Expr) -> Code {
        let operand = self.cx.types.of(expr);
        match &operand.constant {
            Some(constant) if !operand.is_object() => {
                let (declared, value) =
                    (format!("static {}", self.cpp_type(&operand.ty)), self.constant(&operand.ty, constant));
                self.bind(&declared, value).with_form(Form::Place, false)
            }
            _ => self.place(expr),
        }
    }

    /// Every access to a variable goes through here.
    pub(super) fn variable(&mut self, id: SymbolId) -> Code {
        if let Some(target) = self.aliases.get(&id) {
            return self.evaluate(target);
        }
        let (symbol, name) = (&self.cx.symbols[id], self.object_name(id));
        let ty = &self.cx.types.of_symbol(id).ty;
        let is_own = matches!(
            symbol.kind,
            SymbolKind::Object | SymbolKind::LoopVariable | SymbolKind::Parameter { by_ident: false }
        );
        let is_private = is_own && self.cx.symbols.depth(id) > 0 && !self.facts.escaping.contains(&id);
        match ty {
            Type::Array(array) if array.bounds.is_none() => Code::stable(name).with_form(Form::Value, true),
            Type::Array(_) => Code::stable(name).with_form(Form::Place, !is_private),
            _ if symbol.kind == SymbolKind::Alias => {
                Code::stable(format!("(*{name})")).with_form(Form::Place, true)
            }
            _ => Code::stable(name).with_form(Form::Place, !is_private),
        }
    }

    fn written(&mut self, expr: &Expr) -> Code {
        let operand = self.cx.types.written(expr);
        match &expr.kind {
            ExprKind::Literal(Literal::Char(bytes)) => Code::stable(super::writer::string_literal(bytes))
                .with_form(Form::Chars(bytes.len() as u16), false),
            ExprKind::Name(name) => {
                let id = self.symbol(name);
                let variable = self.variable(id);
                // Between its SPC and its DCL, an array is known by its rank alone.
                match operand.ty.bounds() {
                    None => self.as_view(variable, &self.cx.types.of_symbol(id).ty),
                    Some(_) => variable,
                }
            }
            ExprKind::Parenthesized(inner) => self.evaluate(inner),
            _ if let Some(constant) = &operand.constant => self.constant(&operand.ty, constant),
            ExprKind::Nil => Code::stable("nullptr"),
            ExprKind::Apply { base, arguments } => match self.cx.ty(base) {
                Type::Proc(procedure) => self.call(base, procedure, arguments),
                _ => self.element(base, arguments),
            },
            ExprKind::Component { base, name } => {
                let Type::Struct(id) = self.cx.ty(base) else {
                    unreachable!("only a structure has components")
                };
                let member = self.member(*id, self.cx.types[*id].index_of(&name.text).unwrap_or_default());
                self.place(base).part(Form::Place, |whole| format!("{whole}.{member}"))
            }
            ExprKind::Selection(selection) if selection.of_bits => self.bit_selection(selection, &operand.ty),
            ExprKind::Selection(selection) => self.char_selection(selection, &operand.ty, false),
            ExprKind::Monadic { operator: Monadic::Cont, operand: inner } => match self.evaluate(inner) {
                selected if inner.selection().is_some() => selected,
                reference => {
                    let pointer = self.read(reference, inner, self.cx.ty(inner));
                    self.follow(pointer, &operand.ty)
                }
            },
            ExprKind::Monadic { operator, operand: inner } => self.monadic(expr, *operator, inner),
            ExprKind::Dyadic { operator, left, right, .. } => self.dyadic(expr, *operator, left, right),
            ExprKind::Try(_) => self.bit_of_condition(expr),
            ExprKind::Task(task) => self.task(task.as_deref()),
            ExprKind::Prio(task) => {
                let task = self.task(task.as_deref());
                self.then_step(task).map(Effect::Reads, |task| format!("rt::priorityOf({task:#})"))
            }
            ExprKind::SizeOf { operand, measure } => self.size_of(operand, *measure),
            ExprKind::SizeOfType(ty) => self.constant(
                &operand.ty,
                &Constant::Fixed(self.cx.types.size_of(self.cx.types.of_type(ty)) as i64),
            ),
            ExprKind::Literal(_) | ExprKind::Slice { .. } | ExprKind::Error => {
                unreachable!("the type pass has dealt with it")
            }
        }
    }

    fn follow(&mut self, reference: Code, target: &Type) -> Code {
        let form = if let Type::Array(_) = target { Form::Value } else { Form::Place };
        reference.load().map(Effect::Fails, |it| format!("rt::follow({it:#}, HERE)")).with_form(form, true)
    }

    pub(super) fn call(&mut self, callee: &Expr, procedure: &ProcType, arguments: &[Expr]) -> Code {
        let function = self.evaluate(callee);
        let mut operands =
            vec![if arguments.is_empty() { self.step_before_call(function, callee) } else { function }];
        for (argument, parameter) in arguments.iter().zip(&procedure.parameters) {
            operands.push(match &parameter.ty {
                Type::Array(_) => self.view(argument),
                _ if parameter.by_ident => self.object(argument),
                ty => self.received(argument, ty),
            });
        }
        // After a step, the name is not what is called here.
        let depth = self.depth_argument(callee).filter(|_| self.cx.types.steps(callee).is_empty());
        operands.extend(depth.map(Code::stable));
        // Without parentheses, C++ would look the name up in the namespace of such an argument, too.
        let has_runtime_types = procedure.parameters.iter().any(|it| !it.ty.is_simple() || it.ty.is_string());
        self.combine_all(operands, Effect::Calls, |it| match has_runtime_types {
            true => format!("({:#})({})", it[0], list(&it[1..])),
            false => format!("{}({})", it[0], list(&it[1..])),
        })
    }

    /// An array as an `rt::Array`.
    pub(super) fn view(&mut self, array: &Expr) -> Code {
        let code = self.evaluate(array);
        self.as_view(code, self.cx.ty(array))
    }

    /// `code` itself, unless it is the place of an array with known bounds.
    fn as_view(&mut self, code: Code, ty: &Type) -> Code {
        let Some(bounds) = ty.bounds().filter(|_| code.form == Form::Place) else { return code };
        let view = self.cpp_type(ty);
        code.part(Form::Value, |data| format!("{view}{{{data:#}, {}}}", bounds_initializer(bounds)))
    }

    fn element(&mut self, array: &Expr, indices: &[Expr]) -> Code {
        let (storage, dimensions) = self.storage(array);
        let (offset, is_shared) = (self.offset(indices, &dimensions), storage.is_shared);
        self.combine(storage, offset, Effect::Stable, |data, offset| format!("{data}[{offset:#}]"))
            .with_form(Form::Place, is_shared)
    }

    /// The checked place in storage order of what the first `indices` select.
    pub(super) fn offset(&mut self, indices: &[Expr], dimensions: &[Dimension]) -> Code {
        let mut offset: Option<Code> = None;
        for (index, dimension) in indices.iter().zip(dimensions) {
            let inner = self.index(index, dimension);
            offset = Some(match offset {
                Some(outer) => self.add_offset(outer, dimension, inner),
                None => inner,
            });
        }
        offset.unwrap_or(Code::stable("0"))
    }

    pub(super) fn add_offset(&mut self, outer: Code, dimension: &Dimension, inner: Code) -> Code {
        let extent = match dimension {
            Dimension::Known(bounds) => bounds.extent().to_string(),
            Dimension::Carried(bounds) => format!("{bounds}.extent"),
        };
        self.combine(outer, inner, Effect::Stable, |outer, inner| format!("{outer} * {extent} + {inner}"))
            .infix()
    }

    /// What C++ can index to reach the elements of an array, and the array's dimensions.
    pub(super) fn storage(&mut self, array: &Expr) -> (Code, Vec<Dimension>) {
        let code = self.evaluate(array);
        match self.cx.ty(array) {
            ty if let Some(bounds) = ty.bounds() => {
                (code, bounds.iter().copied().map(Dimension::Known).collect())
            }
            ty => {
                let rank = if let Type::Array(array) = ty { array.rank } else { 0 };
                let view = self.pin(code);
                let dimensions =
                    (0..rank).map(|place| Dimension::Carried(format!("{view}.bounds[{place}]"))).collect();
                (view.part(Form::Value, |view| format!("{view}.data")), dimensions)
            }
        }
    }

    /// The distance of an index from its lower bound.
    fn index(&mut self, index: &Expr, dimension: &Dimension) -> Code {
        let (value, range) = (self.value(index), self.facts.ranges.of(index));
        let is_safe = self.routine.safe_indices.contains(&index.id);
        match dimension {
            Dimension::Known(bounds) if is_safe || range.is_within((*bounds).into()) => {
                let (sign, distance) = (if bounds.lower < 0 { '+' } else { '-' }, bounds.lower.abs());
                if distance == 0 {
                    value
                } else {
                    value.map(Effect::Stable, |it| format!("{it} {sign} {distance}")).infix()
                }
            }
            Dimension::Carried(bounds) if is_safe => {
                value.map(Effect::Stable, |it| format!("{it} - {bounds}.lower")).infix()
            }
            Dimension::Known(bounds) => value.map(Effect::Fails, |it| {
                format!("rt::index({it:#}, {}, {}, HERE)", integer(bounds.lower), bounds.extent())
            }),
            Dimension::Carried(bounds) => {
                value.map(Effect::Fails, |it| format!("rt::index({it:#}, {bounds}, HERE)"))
            }
        }
    }
}

/// One dimension of an array.
pub(super) enum Dimension {
    Known(Bounds),
    /// The C++ text of its `rt::Bounds`.
    Carried(String),
}

impl Dimension {
    /// Its `rt::Bounds`.
    pub fn bounds(&self) -> String {
        match self {
            Dimension::Known(bounds) => format!("{{{}, {}}}", integer(bounds.lower), bounds.extent()),
            Dimension::Carried(bounds) => bounds.clone(),
        }
    }
}

/// The braces that initialise the bounds of an `rt::Array`.
pub(super) fn bounds_initializer(bounds: &[Bounds]) -> String {
    format!("{{{}}}", bounds.iter().map(|it| Dimension::Known(*it).bounds()).join(", "))
}
