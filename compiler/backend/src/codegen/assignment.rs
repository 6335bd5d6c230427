//! The assignment statement.

use super::Generator;
use super::code::{Code, Effect};
use frontend::syntax::ast::Expr;
use frontend::types::Type;

impl Generator<'_> {
    pub(super) fn assignment(&mut self, target: &Expr, value: &Expr) -> Code {
        match (self.cx.ty(target), target.selection()) {
            (Type::Char(_) | Type::AnyChar, _) => self.assign_string(target, value),
            (Type::Bit(count), Some(selection)) => self.assign_bits(selection, *count, value),
            (ty, _) => {
                let (place, value) = (self.place(target), self.received(value, ty));
                let value = self.before_write(value, target);
                self.combine(place, value, Effect::Stable, |target, value| format!("{target} = {value:#}"))
            }
        }
    }
}
