//! Turns a value into what its receiver holds (4.8), and binds references (3.6).

use super::Generator;
use super::code::{Code, Effect, Form};
use crate::facts::Interval;
use frontend::syntax::ast::Expr;
use frontend::types::{RefType, Type};

impl Generator<'_> {
    /// `expr` as a value of type `receiver`.
    pub(super) fn received(&mut self, expr: &Expr, receiver: &Type) -> Code {
        match receiver {
            Type::Fixed(precision) => {
                let value = self.value(expr);
                let is_no_wider = self.cx.types.of(expr).working <= *precision;
                if is_no_wider { value } else { self.narrowed(value, self.facts.ranges.of(expr), *precision) }
            }
            Type::Float(precision) => self.as_float(expr, *precision),
            Type::Bit(length) => self.padded_bits(expr, *length),
            Type::Char(length) => {
                let string = self.string(expr);
                match string.form {
                    Form::Chars(own) => {
                        self.plain_call(&format!("rt::padded<{length}, {own}>"), vec![string])
                    }
                    _ => self.checked_call(&format!("rt::padded<{length}>"), vec![string]),
                }
            }
            Type::Ref(reference) => self.bound_reference(expr, receiver, reference),
            _ => self.value(expr),
        }
    }

    /// `value`, which lies in `range`, checked against `precision` if it may lie outside.
    pub(super) fn narrowed(&mut self, value: Code, range: Interval, precision: u8) -> Code {
        if range.fits(precision) {
            value
        } else {
            self.checked_call(&format!("rt::narrow<{precision}>"), vec![value])
        }
    }

    pub(super) fn cast(&mut self, value: Code, ty: &Type) -> Code {
        let name = self.cpp_type(ty);
        value.map(Effect::Stable, |it| format!("{name}({it:#})"))
    }

    fn bound_reference(&mut self, expr: &Expr, ty: &Type, reference: &RefType) -> Code {
        let source = self.cx.types.of(expr);
        let (pointer, is_inv) = match (&source.ty, &reference.target) {
            (Type::Nil, Type::Array(_) | Type::AnyChar) => {
                return Code::stable(format!("{}{{}}", self.cpp_type(ty)));
            }
            (Type::Ref(copied), Type::AnyChar) if !matches!(copied.target, Type::AnyChar) => {
                (self.value(expr), copied.is_inv)
            }
            (Type::Nil | Type::Ref(_) | Type::AnyChar, _) => return self.value(expr),
            (Type::Array(_), _) => return self.view(expr),
            _ => (
                self.object(expr).part(Form::Value, |it| format!("&{it}")).infix(),
                source.is_inv() || !source.is_object(),
            ),
        };
        match reference.target {
            Type::AnyChar => pointer.map(Effect::Stable, |it| format!("rt::refChar({it:#}, {is_inv})")),
            _ => pointer,
        }
    }
}
