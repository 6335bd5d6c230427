//! Exact arithmetic on FIXED constants (3.7, 4.3).

use crate::syntax::ast::{Dyadic, Monadic};
use std::ops::RangeInclusive;

/// Why an operation on constants has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    DivisionByZero,
    Overflow,
}

/// The values of `FIXED(precision)`.
pub fn fixed_range(precision: u8) -> RangeInclusive<i64> {
    (i64::MIN >> (63 - precision))..=(i64::MAX >> (63 - precision))
}

/// The smallest precision whose range holds `value`.
pub fn precision_for(value: i64) -> u8 {
    (64 - (if value < 0 { !value } else { value }).leading_zeros()) as u8
}

/// `None` for an operator that is not folded.
pub(super) fn monadic(operator: Monadic, value: i64) -> Option<Result<i64, Failure>> {
    let result = match operator {
        Monadic::Plus => Some(value),
        Monadic::Minus => value.checked_neg(),
        Monadic::Abs => value.checked_abs(),
        _ => return None,
    };
    Some(result.ok_or(Failure::Overflow))
}

/// `None` for an operator that is not folded.
pub(super) fn dyadic(operator: Dyadic, left: i64, right: i64) -> Option<Result<i64, Failure>> {
    let result = match operator {
        Dyadic::Quotient | Dyadic::Rem if right == 0 => return Some(Err(Failure::DivisionByZero)),
        Dyadic::Power if left == 0 && right < 0 => return Some(Err(Failure::DivisionByZero)),
        Dyadic::Add => left.checked_add(right),
        Dyadic::Subtract => left.checked_sub(right),
        Dyadic::Multiply => left.checked_mul(right),
        Dyadic::Quotient => left.checked_div(right),
        Dyadic::Rem => Some(left.wrapping_rem(right)),
        Dyadic::Power => match (left, right) {
            (_, 0) | (1, _) => Some(1),
            (-1, _) => Some(if right % 2 == 0 { 1 } else { -1 }),
            (0, _) | (_, ..0) => Some(0),
            _ => u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent)),
        },
        _ => return None,
    };
    Some(result.ok_or(Failure::Overflow))
}
