//! Operations whose result is a CLOCK or DURATION (4.5).

use super::Generator;
use super::code::{Code, Effect};
use frontend::syntax::ast::{Dyadic, Expr, Monadic};
use frontend::types::Type::{Clock, Duration, Fixed, Float};

impl Generator<'_> {
    pub(super) fn duration_monadic(&mut self, operator: Monadic, operand: &Expr) -> Code {
        let operand = self.value(operand);
        match operator {
            Monadic::Minus => self.checked_call("rt::negateDuration", vec![operand]),
            Monadic::Abs => self.checked_call("rt::absoluteDuration", vec![operand]),
            _ => operand,
        }
    }

    pub(super) fn time_dyadic(&mut self, operator: Dyadic, left: &Expr, right: &Expr) -> Code {
        let (a, b) = (self.value(left), self.value(right));
        let function = match (operator, self.cx.ty(left), self.cx.ty(right)) {
            (_, Clock, Clock) => {
                return self.combine(a, b, Effect::Stable, |a, b| format!("{a} - {b}")).infix();
            }
            (_, Duration, Clock) => {
                return self.combine(a, b, Effect::Stable, |a, b| format!("rt::clockAfter({b:#}, {a:#})"));
            }
            (Dyadic::Add, Clock, _) => return self.plain_call("rt::clockAfter", vec![a, b]),
            (_, Clock, _) => return self.plain_call("rt::clockBefore", vec![a, b]),
            (Dyadic::Add, ..) => "rt::addDurations",
            (Dyadic::Subtract, ..) => "rt::subtractDurations",
            (Dyadic::Multiply, Float(_), _) | (Dyadic::Multiply, _, Float(_)) => "rt::scaleDuration",
            (Dyadic::Multiply, ..) => "rt::multiplyDuration",
            (_, _, Fixed(_)) => "rt::divideDuration",
            _ => "rt::shrinkDuration",
        };
        self.checked_call(function, vec![a, b])
    }
}
