//! FLOAT expressions. Infinities and NaNs spread through `+ - * /`, so several operations share one test; if it
//! fails, the runtime repeats them step by step to find the signal that the first failing one induces.

use super::Generator;
use super::code::{Code, Effect};
use crate::facts::spreading_operands;
use frontend::syntax::ast::{Dyadic, Expr, ExprKind, Monadic};
use frontend::types::Type;

/// As `mostFloatOperands` in the runtime.
const MOST_OPERANDS: usize = 16;

/// A computation whose result has not been tested yet.
struct Untested {
    code: Code,
    /// In postfix order, as the runtime reads them.
    steps: String,
    /// The texts of the operands, each free of effects.
    operands: Vec<String>,
}

impl Untested {
    fn has_operations(&self) -> bool {
        self.steps.len() > 1
    }

    fn tested(self) -> Code {
        if !self.has_operations() {
            return self.code;
        }
        self.code.map(Effect::Fails, |it| {
            format!("rt::finite({it:#}, \"{}\", HERE, {})", self.steps, self.operands.join(", "))
        })
    }
}

impl Generator<'_> {
    /// An operation whose result is a FLOAT.
    pub(super) fn float(&mut self, expr: &Expr, precision: u8) -> Code {
        if let Some(computed_in) = self.arithmetic_precision(expr) {
            let result = self.untested(expr, computed_in).tested();
            return if computed_in == precision {
                result
            } else {
                self.cast(result, &Type::Float(precision))
            };
        }
        match &expr.kind {
            ExprKind::Monadic { operator: Monadic::ToFloat, operand } => self.as_float(operand, precision),
            ExprKind::Monadic { operator: Monadic::Plus, operand } => {
                self.value(operand).map(Effect::Fails, |it| format!("rt::finite({it:#}, HERE)"))
            }
            ExprKind::Monadic { operator, operand } => {
                let operand = self.as_float(operand, precision);
                match operator {
                    Monadic::Sqrt => self.checked_call("rt::squareRoot", vec![operand]),
                    _ => self.checked_call(
                        "rt::apply",
                        vec![Code::stable(format!("rt::Function::{operator:?}")), operand],
                    ),
                }
            }
            ExprKind::Dyadic { operator, left, right, .. } => {
                let (a, b) = (self.value(left), self.value(right));
                match operator {
                    Dyadic::Power => self.checked_call("rt::raise", vec![a, b]),
                    Dyadic::Divide => self.checked_call("rt::durationRatio", vec![a, b]),
                    _ => {
                        let value = self.ignoring(a, b);
                        let fitted = self.cast(value, &Type::Float(precision));
                        self.checked_call("rt::finite", vec![fitted])
                    }
                }
            }
            _ => unreachable!("only operators compute"),
        }
    }

    /// A number as a FLOAT of at least its own precision.
    pub(super) fn as_float(&mut self, expr: &Expr, precision: u8) -> Code {
        let (operand, ty) = (self.cx.types.of(expr), Type::Float(precision));
        match (&operand.constant, &operand.ty) {
            (_, Type::Float(own)) if *own == precision => self.value(expr),
            (Some(constant), _) if operand.fixed().is_none_or(|value| value.unsigned_abs() < 1 << 24) => {
                self.constant(&ty, constant)
            }
            _ => {
                let value = self.value(expr);
                self.cast(value, &ty)
            }
        }
    }

    /// `expr` as a `receiver`, without the tests whose failure would still show in the result.
    pub(super) fn without_tests(&mut self, expr: &Expr, receiver: &Type) -> Code {
        let (inner, spreading) = (expr.unparenthesized(), spreading_operands(self.cx, expr));
        let Some(precision) = self.arithmetic_precision(inner) else { return self.received(expr, receiver) };
        let mut operand = |operand: &Expr| match spreading.iter().any(|it| it.id == operand.id) {
            true => self.without_tests(operand, &Type::Float(precision)),
            false => self.as_float(operand, precision),
        };
        let result = match &inner.kind {
            ExprKind::Monadic { operator, operand: inner } => sign_operation(*operator, operand(inner)),
            ExprKind::Dyadic { operator, left, right, .. } => {
                let (left, right) = (operand(left), operand(right));
                self.combine(left, right, Effect::Stable, |a, b| format!("{a} {operator} {b}")).infix()
            }
            _ => unreachable!("only operators have an arithmetic precision"),
        };
        if matches!(receiver, Type::Float(own) if *own == precision) {
            result
        } else {
            self.cast(result, receiver)
        }
    }

    /// The precision in which `expr` is computed, if it is one of the operations that share a test.
    fn arithmetic_precision(&self, expr: &Expr) -> Option<u8> {
        let precision_of =
            |expr: &Expr| if let Type::Float(precision) = self.cx.ty(expr) { Some(*precision) } else { None };
        match &expr.kind {
            _ if self.cx.types.of(expr).constant.is_some() => None,
            ExprKind::Monadic { operator: Monadic::Minus | Monadic::Abs, operand } => precision_of(operand),
            ExprKind::Dyadic { left, .. } if matches!(self.cx.ty(left), Type::Duration) => None,
            ExprKind::Dyadic { operator: Dyadic::Divide, .. } => precision_of(expr),
            ExprKind::Dyadic {
                operator: Dyadic::Add | Dyadic::Subtract | Dyadic::Multiply,
                left,
                right,
                ..
            } => precision_of(expr).and(precision_of(left).max(precision_of(right))),
            _ => None,
        }
    }

    fn operand(&mut self, expr: &Expr, precision: u8) -> Untested {
        let inner = expr.unparenthesized();
        let is_alike = matches!(self.cx.ty(inner), Type::Float(own) if *own == precision);
        if self.options.optimize && is_alike && self.arithmetic_precision(inner) == Some(precision) {
            return self.untested(inner, precision);
        }
        let code = self.as_float(expr, precision);
        self.leaf(code)
    }

    fn leaf(&mut self, code: Code) -> Untested {
        let code = if code.effect <= Effect::Reads && code.nesting == 0 { code } else { self.pin(code) };
        Untested { steps: "x".to_owned(), operands: vec![code.text.clone()], code }
    }

    /// Tests and evaluates `operand` now.
    fn settle(&mut self, operand: Untested) -> Untested {
        let code = self.pin(operand.tested());
        self.leaf(code)
    }

    fn untested(&mut self, expr: &Expr, precision: u8) -> Untested {
        match &expr.kind {
            ExprKind::Monadic { operator, operand } => {
                let mut operand = self.operand(operand, precision);
                if operand.code.nesting > 8 {
                    operand = self.settle(operand);
                }
                let Untested { code, steps, operands } = operand;
                let step = if *operator == Monadic::Minus { "n" } else { "a" };
                Untested { code: sign_operation(*operator, code), steps: steps + step, operands }
            }
            ExprKind::Dyadic { operator, left, right, .. } => {
                let (mut left, mut right) = (self.operand(left, precision), self.operand(right, precision));
                let are_too_many = left.operands.len() + right.operands.len() > MOST_OPERANDS;
                // Dividing by an infinity would hide it.
                if right.has_operations() && (are_too_many || *operator == Dyadic::Divide) {
                    right = self.settle(right);
                }
                let later = right.code.total_effect();
                if are_too_many || later == Effect::Calls || later == Effect::Fails && left.has_operations() {
                    left = self.settle(left);
                }
                let code = self
                    .combine(left.code, right.code, Effect::Stable, |a, b| format!("{a} {operator} {b}"))
                    .infix();
                Untested {
                    code,
                    steps: format!("{}{}{operator}", left.steps, right.steps),
                    operands: [left.operands, right.operands].concat(),
                }
            }
            _ => unreachable!("only operators have an arithmetic precision"),
        }
    }
}

/// A minus sign, or ABS.
fn sign_operation(operator: Monadic, operand: Code) -> Code {
    match operator {
        Monadic::Minus => operand.map(Effect::Stable, |it| format!("-{it}")).infix(),
        _ => operand.map(Effect::Stable, |it| format!("rt::magnitude({it:#})")),
    }
}
