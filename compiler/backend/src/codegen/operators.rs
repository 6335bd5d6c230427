//! The operators, by the type of their result. Those on FIXED, and all comparisons, are here.

use super::Generator;
use super::code::{Code, Effect, Form};
use frontend::syntax::ast::{Dyadic, Expr, ExprKind, Measure, Monadic};
use frontend::types::Type;

impl Generator<'_> {
    pub(super) fn monadic(&mut self, expr: &Expr, operator: Monadic, operand: &Expr) -> Code {
        match self.cx.types.written(expr).ty {
            Type::Float(precision) => self.float(expr, precision),
            Type::Duration => self.duration_monadic(operator, operand),
            Type::Bit(length) => self.bit_monadic(operator, operand, length),
            Type::Char(_) => self.value(operand).map(Effect::Fails, |it| format!("rt::toChar({it:#}, HERE)")),
            _ => self.fixed_monadic(expr, operator, operand),
        }
    }

    pub(super) fn dyadic(&mut self, expr: &Expr, operator: Dyadic, left: &Expr, right: &Expr) -> Code {
        match self.cx.types.written(expr).ty {
            _ if comparison_symbol(operator).is_some() => self.bit_of_condition(expr),
            Type::Float(precision) => self.float(expr, precision),
            Type::Duration | Type::Clock => self.time_dyadic(operator, left, right),
            Type::Bit(length) => self.bit_dyadic(operator, left, right, length),
            Type::Char(_) | Type::AnyChar => self.concatenation(expr, left, right),
            _ => self.fixed_dyadic(expr, operator, left, right),
        }
    }

    fn fixed_monadic(&mut self, expr: &Expr, operator: Monadic, operand: &Expr) -> Code {
        let precision = self.cx.types.of(expr).working;
        let function = match (operator, self.cx.ty(operand)) {
            (Monadic::Lwb | Monadic::Upb, Type::Array(_)) => {
                return self.bound(operator == Monadic::Upb, None, operand);
            }
            (Monadic::Upb, _) => {
                return self.text(operand).map(Effect::Stable, |it| format!("int32_t({it}.length)"));
            }
            (Monadic::ToFixed, Type::Bit(length)) => {
                return self
                    .value(operand)
                    .map(Effect::Stable, |it| format!("rt::bitsToFixed<{length}>({it:#})"));
            }
            (Monadic::ToFixed, _) => return self.character(operand),
            (Monadic::Plus, _) => return self.value(operand),
            (Monadic::Sign, _) => {
                return self.value(operand).map(Effect::Stable, |it| format!("rt::sign({it:#})"));
            }
            (Monadic::Minus, _)
                if self.facts.ranges.cannot_fail(expr) && self.facts.ranges.of(expr).fits(31) =>
            {
                return self.value(operand).map(Effect::Stable, |it| format!("-{it}")).infix();
            }
            (Monadic::Minus, _) => format!("rt::negate<{precision}>"),
            (Monadic::Abs, _) => format!("rt::absolute<{precision}>"),
            (Monadic::Entier, _) => "rt::entier".to_owned(),
            _ => "rt::nearest".to_owned(),
        };
        let operand = self.value(operand);
        self.checked_call(&function, vec![operand])
    }

    fn fixed_dyadic(&mut self, expr: &Expr, operator: Dyadic, left: &Expr, right: &Expr) -> Code {
        let precision = self.cx.types.of(expr).working;
        let (function, symbol) = match operator {
            Dyadic::Lwb | Dyadic::Upb => return self.bound(operator == Dyadic::Upb, Some(left), right),
            Dyadic::Fit => {
                let (value, model) = (self.value(left), self.value(right));
                let value = self.ignoring(value, model);
                return self.narrowed(value, self.facts.ranges.of(left), precision);
            }
            Dyadic::Power if self.cx.types.fixed(right) == Some(2) => {
                let base = self.value(left);
                return self
                    .pin(base)
                    .map(Effect::Fails, |it| format!("rt::multiply<{precision}>({it:#}, {it:#}, HERE)"));
            }
            Dyadic::Power => {
                let operands = vec![self.value(left), self.value(right), Code::stable(precision.to_string())];
                return self.checked_call("rt::power", operands);
            }
            Dyadic::Add => ("add", '+'),
            Dyadic::Subtract => ("subtract", '-'),
            Dyadic::Multiply => ("multiply", '*'),
            Dyadic::Quotient => ("quotient", '/'),
            _ => ("remainder", '%'),
        };
        let (a, b) = (self.value(left), self.value(right));
        let ranges = &self.facts.ranges;
        if !ranges.cannot_fail(expr) && !self.routine.safe_operations.contains(&expr.id) {
            return self.checked_call(&format!("rt::{function}<{precision}>"), vec![a, b]);
        }
        let operands = [ranges.of(left), ranges.of(right)];
        let bits = if operands.iter().all(|it| it.fits(31)) && ranges.of(expr).fits(31) { 32 } else { 64 };
        match operator {
            // A division is faster on narrow operands, and without a sign.
            Dyadic::Quotient | Dyadic::Rem => {
                let ty =
                    format!("{}int{bits}_t", if operands.iter().all(|it| it.low >= 0) { "u" } else { "" });
                self.combine(a, b, Effect::Stable, |a, b| {
                    format!("int{bits}_t({ty}({a:#}) {symbol} {ty}({b:#}))")
                })
            }
            _ if bits == 64 => {
                self.combine(a, b, Effect::Stable, |a, b| format!("int64_t({a:#}) {symbol} {b}")).infix()
            }
            _ => self.combine(a, b, Effect::Stable, |a, b| format!("{a} {symbol} {b}")).infix(),
        }
    }

    /// `value`, after `ignored` has been evaluated too.
    pub(super) fn ignoring(&mut self, value: Code, ignored: Code) -> Code {
        if ignored.total_effect() < Effect::Fails {
            return value;
        }
        self.combine(value, ignored, Effect::Stable, |value, ignored| format!("((void){ignored}, {value:#})"))
    }

    fn bound(&mut self, is_upper: bool, dimension: Option<&Expr>, array: &Expr) -> Code {
        let number = dimension.map_or(Some(1), |it| self.cx.types.fixed(it));
        if let Some(bounds) =
            number.zip(self.cx.ty(array).bounds()).map(|(number, all)| all[number as usize - 1])
        {
            let (bound, array) = (if is_upper { bounds.upper } else { bounds.lower }, self.evaluate(array));
            return self.ignoring(
                Code { is_atom: bound >= 0, ..Code::stable(super::cpp_types::integer(bound)) },
                array,
            );
        }
        let (number, view) = (dimension.map_or(Code::stable("1"), |it| self.value(it)), self.view(array));
        let effect = if dimension.is_some_and(|it| self.cx.types.fixed(it).is_none()) {
            Effect::Fails
        } else {
            Effect::Stable
        };
        self.combine(number, view, effect, |number, view| {
            format!("{view}.{}({number:#}, HERE)", if is_upper { "upper" } else { "lower" })
        })
    }

    pub(super) fn size_of(&mut self, operand: &Expr, measure: Measure) -> Code {
        let ty = self.cx.ty(operand);
        let field = match (measure, ty) {
            (Measure::Max, _) => "capacity".to_owned(),
            (Measure::Length, _) => "length".to_owned(),
            (Measure::Bytes, Type::Array(array)) if array.bounds.is_none() => {
                format!("count() * {}", self.cx.types.size_of(&array.element))
            }
            (Measure::Bytes, _) => return Code::stable(self.cx.types.size_of(ty).to_string()),
        };
        self.evaluate(operand).load().map(Effect::Stable, |it| format!("int32_t({it}.{field})"))
    }

    /// `expr`, a BIT(1), as a C++ `bool`.
    pub(super) fn condition(&mut self, expr: &Expr) -> Code {
        let is_plain = self.cx.types.steps(expr).is_empty();
        match &expr.kind {
            ExprKind::Parenthesized(inner) if is_plain => self.condition(inner),
            ExprKind::Monadic { operator: Monadic::Not, operand } => {
                self.condition(operand).map(Effect::Stable, |it| format!("!{it}")).infix()
            }
            ExprKind::Dyadic {
                operator: operator @ (Dyadic::And | Dyadic::Or | Dyadic::Exor),
                left,
                right,
                ..
            } => {
                let (left, right) = (self.condition(left), self.condition(right));
                // Both operands are always evaluated, so C++ may skip the second only if nobody can tell.
                let right = if right.effect >= Effect::Fails { self.pin(right) } else { right };
                let symbol = match operator {
                    Dyadic::And => "&&",
                    Dyadic::Or => "||",
                    _ => "!=",
                };
                self.combine(left, right, Effect::Stable, |left, right| format!("{left} {symbol} {right}"))
                    .infix()
            }
            ExprKind::Dyadic { operator: operator @ (Dyadic::Is | Dyadic::Isnt), left, right, .. } => {
                let same = self.identity(left, right);
                if *operator == Dyadic::Is {
                    same
                } else {
                    same.map(Effect::Stable, |it| format!("!{it}")).infix()
                }
            }
            ExprKind::Dyadic { operator, left, right, .. }
                if let Some(symbol) = comparison_symbol(*operator) =>
            {
                self.comparison(symbol, left, right)
            }
            ExprKind::Selection(selection) => self.bit_test(selection),
            ExprKind::Try(semas) => self.try_request(semas),
            _ => self.value(expr).map(Effect::Stable, |it| format!("{it} != 0")).infix(),
        }
    }

    pub(super) fn bit_of_condition(&mut self, expr: &Expr) -> Code {
        self.condition(expr).map(Effect::Stable, |it| format!("rt::bit({it:#})"))
    }

    fn comparison(&mut self, symbol: &str, left: &Expr, right: &Expr) -> Code {
        let (a, b) = match (self.cx.ty(left), self.cx.ty(right)) {
            (Type::Char(_) | Type::AnyChar, _) => (self.string_order(left, right), Code::stable("0")),
            (Type::Bit(n), Type::Bit(m)) => {
                (self.padded_bits(left, *n.max(m)), self.padded_bits(right, *n.max(m)))
            }
            (Type::Fixed(_), Type::Float(precision)) | (Type::Float(precision), Type::Fixed(_)) => {
                (self.as_float(left, *precision), self.as_float(right, *precision))
            }
            _ => (self.value(left), self.value(right)),
        };
        self.combine(a, b, Effect::Stable, |a, b| format!("{a} {symbol} {b}")).infix()
    }

    fn identity(&mut self, left: &Expr, right: &Expr) -> Code {
        let is_signal =
            |expr: &Expr| matches!(self.cx.ty(expr), Type::Ref(it) if matches!(it.target, Type::Signal));
        let function = if is_signal(left) || is_signal(right) { "rt::sameSignal" } else { "rt::same" };
        let operands = vec![self.address(left), self.address(right)];
        self.plain_call(function, operands)
    }

    /// Where the object lies that `expr` is or designates.
    fn address(&mut self, expr: &Expr) -> Code {
        let (code, ty) = (self.evaluate(expr), self.cx.ty(expr));
        let target = if let Type::Ref(reference) = ty { &reference.target } else { ty };
        let address = match (ty, target) {
            (Type::Array(array), _) if array.bounds.is_some() => {
                code.part(Form::Value, |it| format!("+{it}"))
            }
            (_, Type::Array(_) | Type::AnyChar) => code.load().map(Effect::Stable, |it| format!("{it}.data")),
            (ty @ (Type::Ref(_) | Type::Nil), _) => self.read(code, expr, ty),
            _ => code.part(Form::Value, |it| format!("&{it}")),
        };
        if let Type::Proc(_) = target {
            address.map(Effect::Stable, |it| format!("reinterpret_cast<void*>({it:#})"))
        } else {
            address
        }
    }
}

fn comparison_symbol(operator: Dyadic) -> Option<&'static str> {
    Some(match operator {
        Dyadic::Less => "<",
        Dyadic::LessEqual => "<=",
        Dyadic::Greater => ">",
        Dyadic::GreaterEqual => ">=",
        Dyadic::Equal | Dyadic::Is => "==",
        Dyadic::NotEqual | Dyadic::Isnt => "!=",
        _ => return None,
    })
}
