//! Operations on CHAR strings (4.6). A string is handled by the address of its characters, without copies.

use super::Generator;
use super::code::{Code, Effect, Form};
use crate::facts::Interval;
use frontend::syntax::ast::{Dyadic, Expr, ExprKind, Selection};
use frontend::types::Type;

impl Generator<'_> {
    /// `expr` in the form [`Form::Chars`] or [`Form::Text`].
    pub(super) fn string(&mut self, expr: &Expr) -> Code {
        let string = self.unread_string(expr);
        if expr.unparenthesized().selection().is_some() { string } else { self.read_string(string, expr) }
    }

    fn unread_string(&mut self, expr: &Expr) -> Code {
        let code = self.evaluate(expr);
        match (code.form, self.cx.ty(expr)) {
            (Form::Chars(_) | Form::Text, _) => code,
            (_, Type::Char(length)) => self.chars_of(code, *length),
            _ => code.map(Effect::Reads, |it| format!("rt::text({it:#})")).with_form(Form::Text, true),
        }
    }

    /// A string that is about to be changed.
    pub(super) fn target_string(&mut self, expr: &Expr) -> Code {
        match (expr.unparenthesized().selection(), self.cx.ty(expr)) {
            (Some(selection), ty) => self.char_selection(selection, ty, true),
            (None, Type::AnyChar) => self
                .place(expr)
                .map(Effect::Fails, |it| format!("rt::text(rt::changeable({it:#}, HERE))"))
                .with_form(Form::Text, false),
            // A later call must not make the generator copy the target.
            (None, _) => Code { is_shared: false, ..self.unread_string(expr) },
        }
    }

    /// The characters of an `rt::Char`, be it a place or a value.
    pub(super) fn chars_of(&mut self, code: Code, length: u16) -> Code {
        let place = if code.form == Form::Place {
            code
        } else {
            Code { is_shared: false, ..self.bind("const auto", code) }
        };
        place.part(Form::Chars(length), |it| format!("{it}.data"))
    }

    pub(super) fn text(&mut self, expr: &Expr) -> Code {
        as_text(self.string(expr))
    }

    /// The value of a single character, as TOFIXED gives it.
    pub(super) fn character(&mut self, expr: &Expr) -> Code {
        if let Some(value) = self.cx.types.of(expr).ordinal() {
            return Code { is_atom: value >= 0, ..Code::stable(value.to_string()) };
        }
        let string = self.string(expr);
        match string.form {
            Form::Text => {
                string.map(Effect::Fails, |it| format!("int8_t(rt::padded<1>({it:#}, HERE).data[0])"))
            }
            _ => string.map(Effect::Stable, |it| format!("int8_t({it}[0])")),
        }
    }

    /// A number that is below, at or above zero as `left` is below, equal to or above `right`.
    pub(super) fn string_order(&mut self, left: &Expr, right: &Expr) -> Code {
        let (a, b) = (self.string(left), self.string(right));
        match (a.form, b.form) {
            (Form::Chars(n), Form::Chars(m)) => {
                self.plain_call(&format!("rt::compare<{n}, {m}>"), vec![a, b])
            }
            _ => self.plain_call("rt::compare", vec![as_text(a), as_text(b)]),
        }
    }

    pub(super) fn char_selection(&mut self, selection: &Selection, ty: &Type, is_target: bool) -> Code {
        let whole =
            if is_target { self.target_string(&selection.base) } else { self.string(&selection.base) };
        let first = self.value(&selection.first);
        let Type::Char(count) = ty else {
            let last = selection.last.as_ref().map(|last| self.value(last)).unwrap_or_default();
            let is_shared = whole.is_shared;
            return self
                .checked_call("rt::select", vec![as_text(whole), first, last])
                .with_form(Form::Text, is_shared);
        };
        let (whole, offset) = match whole.form {
            Form::Chars(length)
                if self.facts.ranges.of(&selection.first).is_within(Interval::new(1, length - count + 1)) =>
            {
                (whole, first.map(Effect::Stable, |it| format!("{it} - 1")).infix())
            }
            Form::Chars(length) => (
                whole,
                first.map(Effect::Fails, |it| format!("rt::charOffset({it:#}, {count}, {length}, HERE)")),
            ),
            _ => {
                let text = if first.total_effect() == Effect::Calls {
                    self.snapshot(whole)
                } else {
                    self.pin(whole)
                };
                let offset = first
                    .map(Effect::Fails, |it| format!("rt::charOffset({it:#}, {count}, {text}.length, HERE)"));
                let is_shared = text.is_shared;
                let data = text.part(Form::Value, |it| {
                    if is_target { format!("const_cast<char*>({it}.data)") } else { format!("{it}.data") }
                });
                (data.with_form(Form::Value, is_shared), offset)
            }
        };
        let is_shared = whole.is_shared;
        self.combine(whole, offset, Effect::Stable, |data, offset| format!("&{data}[{offset:#}]"))
            .infix()
            .with_form(Form::Chars(*count), is_shared)
    }

    pub(super) fn concatenation(&mut self, expr: &Expr, left: &Expr, right: &Expr) -> Code {
        let Type::Char(total) = *self.cx.ty(expr) else {
            let (left, right) = (self.text(left), self.text(right));
            return self.join_texts(left, right);
        };
        // A chain of CATs fills one buffer, each part as soon as it is known.
        let mut parts = vec![right];
        let mut first = left;
        while let ExprKind::Dyadic { operator: Dyadic::Cat, left, right, .. } = &first.kind {
            parts.push(right);
            first = left;
        }
        parts.push(first);
        let buffer = self.temporary("t");
        let mut joined = Code { setup: vec![format!("char {buffer}[{total}];")], ..Code::stable(&buffer) };
        let mut offset = 0;
        for part in parts.into_iter().rev() {
            let string = self.string(part);
            let Form::Chars(length) = string.form else { unreachable!("the whole has a constant length") };
            let mut copy = string
                .map(Effect::Stable, |it| format!("__builtin_memcpy({buffer} + {offset}, {it:#}, {length})"))
                .run_first(String::new());
            joined.setup.append(&mut copy.setup);
            joined.setup_effect = joined.setup_effect.max(copy.setup_effect);
            offset += length;
        }
        joined.with_form(Form::Chars(total), false)
    }

    /// Joins two texts in a buffer of just their length.
    pub(super) fn join_texts(&mut self, left: Code, right: Code) -> Code {
        let left = if right.total_effect() == Effect::Calls { self.snapshot(left) } else { self.pin(left) };
        let (right, buffer, name) = (self.pin(right), self.temporary("t"), self.temporary("t"));
        let joining = self.combine(left, right, Effect::Fails, |a, b| {
            format!("char {buffer}[{a}.length + {b}.length + 1]; const rt::CharView {name} = rt::join({buffer}, {a}, {b}, HERE)")
        });
        joining.run_first(name).with_form(Form::Text, false)
    }

    pub(super) fn assign_string(&mut self, target: &Expr, value: &Expr) -> Code {
        if matches!(self.cx.ty(target), Type::AnyChar) && target.selection().is_none() {
            let (place, text) = (self.place(target), self.text(value));
            let operands = vec![place, self.before_write(text, target)];
            return self.checked_call("rt::store", operands);
        }
        let (place, value) = (self.target_string(target), self.string(value));
        let (value, target) = (self.before_write(value, target), place);
        match (target.form, value.form) {
            (Form::Chars(n), Form::Chars(m)) if m <= n => {
                self.plain_call(&format!("rt::assign<{n}, {m}>"), vec![target, value])
            }
            _ => self.checked_call("rt::assign", vec![as_text(target), as_text(value)]),
        }
    }
}

pub(super) fn as_text(string: Code) -> Code {
    match string.form {
        Form::Chars(length) => string.part(Form::Text, |it| format!("rt::CharView{{{it:#}, {length}}}")),
        _ => string,
    }
}
