//! The tables that an input or output statement hands to the runtime: its items, and its formats and positions.

use super::Generator;
use super::code::{Code, Effect, Form, list};
use frontend::attributes::format_list::Step;
use frontend::syntax::ast::{Entry, Expr, ExprKind, Format, Position, TransferOperation};
use frontend::types::Type;

impl Generator<'_> {
    /// An array of `rows`, evaluated in order, as a temporary.
    pub(super) fn table(&mut self, declared: &str, rows: Vec<Code>) -> Code {
        if rows.is_empty() {
            return Code::stable("nullptr");
        }
        let name = self.temporary("t");
        self.combine_all(rows, Effect::Stable, |rows| format!("{declared} {name}[] = {{{}}}", list(rows)))
            .run_first(name)
    }

    pub(super) fn address_of(&mut self, expr: &Expr) -> Code {
        self.place(expr).part(Form::Value, |it| format!("&{it}")).infix()
    }

    /// The variable of an RST, or none.
    pub(super) fn status(&mut self, variable: Option<&Expr>) -> Code {
        variable.map_or(Code::stable("nullptr"), |variable| self.address_of(variable))
    }

    /// An `rt::Item`. A scalar for output is a copy, of type `element` if the dation has one.
    pub(super) fn item(&mut self, item: &Expr, operation: TransferOperation, element: Option<&Type>) -> Code {
        let (is_input, working) = (operation.is_input(), self.cx.types.of(item).working);
        let mut ty = self.cx.ty(item).clone();
        let start = match (&item.kind, &ty) {
            (ExprKind::Slice { array, indices, first, last }, _) => {
                return self.slice(array, indices, first, last);
            }
            (_, Type::Array(array)) => {
                let (descriptor, code) = (self.descriptor(&array.element), self.evaluate(item));
                return match array.count() {
                    Some(count) => {
                        code.part(Form::Value, |it| format!("rt::Item{{{it:#}, {descriptor}, {count}}}"))
                    }
                    None => self
                        .pin(code)
                        .part(Form::Value, |it| format!("rt::Item{{{it}.data, {descriptor}, {it}.count()}}")),
                };
            }
            (_, Type::AnyChar) if is_input || element.is_none() => {
                // An `rt::CharView` turns into an item by itself, so a later call can still have it copied first.
                return if is_input { self.target_string(item) } else { self.text(item) };
            }
            _ if is_input => self.address_of(item),
            (_, Type::Fixed(nominal)) if working > *nominal && operation.is_formatted() => {
                let copy = self.copy_of(item, &Type::Fixed(working));
                return copy.part(Form::Value, |it| format!("rt::wideItem<{nominal}, {working}>({it:#})"));
            }
            (_, Type::Char(_)) if element.is_none() => {
                let string = self.string(item);
                Code { form: Form::Value, ..self.snapshot(string) }
            }
            _ => {
                ty = self.sent_type(item, element);
                self.copy_of(item, &ty)
            }
        };
        let descriptor = self.descriptor(&ty);
        start.part(Form::Value, |it| format!("rt::Item{{{it:#}, {descriptor}, 1}}"))
    }

    /// The type in which a scalar or structure is handed to the runtime.
    pub(super) fn sent_type(&self, item: &Expr, element: Option<&Type>) -> Type {
        element.filter(|_| !matches!(self.cx.ty(item), Type::Struct(_))).unwrap_or(self.cx.ty(item)).clone()
    }

    /// The address of a copy of `item`, converted to `ty`.
    pub(super) fn copy_of(&mut self, item: &Expr, ty: &Type) -> Code {
        let (declared, value) = (format!("const {}", self.cpp_type(ty)), self.received(item, ty));
        self.bind(&declared, value).part(Form::Value, |it| format!("&{it}"))
    }

    /// An empty slice is left to the runtime, which reports it when its turn comes.
    fn slice(&mut self, array: &Expr, indices: &[Expr], first: &Expr, last: &Expr) -> Code {
        let descriptor = self.descriptor(self.cx.ty(array).element());
        let (storage, dimensions) = self.storage(array);
        let row = self.offset(indices, &dimensions);
        let dimension = &dimensions[indices.len()];
        let (row, bounds) = (self.add_offset(row, dimension, Code::stable("0")), dimension.bounds());
        let operands = vec![storage, row, self.value(first), self.value(last)];
        self.combine_all(operands, Effect::Fails, |it| {
            format!(
                "rt::slice(&{}[{:#}], {descriptor}, {bounds}, {:#}, {:#}, HERE)",
                it[0], it[1], it[2], it[3]
            )
        })
    }

    /// The table of `rt::Entry`, and its length.
    pub(super) fn entries(&mut self, entries: &[Entry]) -> (Code, usize) {
        let steps = self.cx.flatten(entries).unwrap_or_default();
        let mut is_constant = true;
        let mut rows = Vec::new();
        for step in &steps {
            let (op, operands) = match *step {
                Step::Format(_, Format::B, operands) => ("B1".to_owned(), operands),
                Step::Format(_, format, operands) => (format!("{format:?}"), operands),
                Step::Position(_, position, operands) => (format!("{position:?}"), operands),
                Step::Repeat { factor, .. } => ("Group".to_owned(), std::slice::from_ref(factor)),
            };
            is_constant &= operands.iter().all(|operand| self.cx.types.fixed(operand).is_some());
            let takes_variables = matches!(step, Step::Position(_, Position::Rst | Position::Sop, _));
            let mut codes: Vec<Code> = operands
                .iter()
                .map(|it| if takes_variables { self.address_of(it) } else { self.value(it) })
                .collect();
            codes.extend(match step {
                Step::Repeat { length, .. } => Some(Code::stable(length.to_string())),
                Step::Position(_, Position::Rst, [variable]) => {
                    Some(Code::stable(self.cx.types.size_of(self.cx.ty(variable)).to_string()))
                }
                _ => None,
            });
            rows.push(self.combine_all(codes, Effect::Stable, |it| {
                format!("rt::Entry{{rt::Op::{op}, {}, {{{}}}}}", it.len(), list(it))
            }));
        }
        (
            self.table(if is_constant { "static constexpr rt::Entry" } else { "const rt::Entry" }, rows),
            steps.len(),
        )
    }
}
