//! Operations on BIT strings (4.6).

use super::Generator;
use super::code::{Code, Effect};
use crate::facts::Interval;
use frontend::syntax::ast::{Dyadic, Expr, Monadic, Selection};
use frontend::types::Type;

impl Generator<'_> {
    fn bit_length(&self, expr: &Expr) -> u8 {
        if let Type::Bit(length) = self.cx.ty(expr) {
            *length
        } else {
            unreachable!("the type pass wants bits here")
        }
    }

    /// `expr` padded to `length` bits.
    pub(super) fn padded_bits(&mut self, expr: &Expr, length: u8) -> Code {
        let (own, padded) = (self.bit_length(expr), Type::Bit(length));
        match &self.cx.types.of(expr).constant {
            Some(constant) => self.constant(&padded, constant),
            None if self.cx.types.size_of(&padded) == self.cx.types.size_of(&Type::Bit(own)) => {
                self.value(expr)
            }
            None => {
                self.value(expr).map(Effect::Stable, |it| format!("rt::padBits<{length}, {own}>({it:#})"))
            }
        }
    }

    pub(super) fn bit_monadic(&mut self, operator: Monadic, operand: &Expr, length: u8) -> Code {
        let operand = self.value(operand);
        match operator {
            Monadic::Not => self.plain_call(&format!("rt::invert<{length}>"), vec![operand]),
            _ => self.checked_call(&format!("rt::toBits<{length}>"), vec![operand]),
        }
    }

    pub(super) fn bit_dyadic(&mut self, operator: Dyadic, left: &Expr, right: &Expr, length: u8) -> Code {
        let function = match operator {
            Dyadic::Shift => format!("rt::shift<{length}>"),
            Dyadic::Cshift => format!("rt::rotate<{length}>"),
            Dyadic::Cat => format!("rt::joinBits<{}, {}>", self.bit_length(left), self.bit_length(right)),
            _ => {
                let symbol = match operator {
                    Dyadic::And => '&',
                    Dyadic::Or => '|',
                    _ => '^',
                };
                let (ty, a, b) = (
                    self.cpp_type(&Type::Bit(length)),
                    self.padded_bits(left, length),
                    self.padded_bits(right, length),
                );
                return self.combine(a, b, Effect::Stable, |a, b| format!("{ty}({a} {symbol} {b})"));
            }
        };
        let operands = vec![self.value(left), self.value(right)];
        self.plain_call(&function, operands)
    }

    /// The checked first position of a selection of `count` bits.
    pub(super) fn bit_position(&mut self, selection: &Selection, count: u8) -> Code {
        let (first, length) = (self.value(&selection.first), self.bit_length(&selection.base));
        if self.facts.ranges.of(&selection.first).is_within(Interval::new(1, length - count + 1)) {
            return first;
        }
        first.map(Effect::Fails, |it| format!("rt::bitPosition({it:#}, {count}, {length}, HERE)"))
    }

    pub(super) fn bit_selection(&mut self, selection: &Selection, ty: &Type) -> Code {
        let Type::Bit(count) = *ty else { unreachable!("a selection of bits is bits") };
        let operands = vec![self.value(&selection.base), self.bit_position(selection, count)];
        self.plain_call(&format!("rt::selectBits<{count}>"), operands)
    }

    /// A selection of one bit, as a `bool`.
    pub(super) fn bit_test(&mut self, selection: &Selection) -> Code {
        let operands = vec![self.value(&selection.base), self.bit_position(selection, 1)];
        self.plain_call("rt::isSet", operands)
    }

    pub(super) fn assign_bits(&mut self, selection: &Selection, count: u8, value: &Expr) -> Code {
        let (whole, first, length) =
            (self.place(&selection.base), self.bit_position(selection, count), self.bit_length(value));
        if length > count {
            let operands = vec![whole, first, self.value(value)];
            return self.combine_all(operands, Effect::Fails, |it| {
                format!(
                    "(void){}, (void){}, (void){}, rt::fail::bitsTooLong({length}, {count}, HERE)",
                    it[0], it[1], it[2]
                )
            });
        }
        let bits = self.padded_bits(value, count);
        let operands = vec![whole, first, self.before_write(bits, &selection.base)];
        self.plain_call(&format!("rt::storeBits<{count}>"), operands)
    }
}
