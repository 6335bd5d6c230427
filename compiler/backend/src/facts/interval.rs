//! Ranges of whole numbers.

use frontend::types::{Bounds, fixed_range};

/// The whole numbers from `low` to `high`. It is wide enough for the exact result of any operation on FIXED(63).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    /// No value at all.
    pub(super) const EMPTY: Interval = Interval { low: i128::MAX, high: i128::MIN };

    pub fn new(low: impl Into<i128>, high: impl Into<i128>) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    pub fn of_precision(precision: u8) -> Interval {
        let range = fixed_range(precision);
        Interval::new(*range.start(), *range.end())
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn fits(self, precision: u8) -> bool {
        self.is_within(Interval::of_precision(precision))
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// What is left after a check against `precision`. If nothing is, any answer is true.
    pub(super) fn checked(self, precision: u8) -> Interval {
        let limit = Interval::of_precision(precision);
        let passed = Interval::new(self.low.max(limit.low), self.high.min(limit.high));
        if passed.low <= passed.high || self == Interval::EMPTY { passed } else { Interval::new(0, 0) }
    }

    pub(super) fn corners(self, other: Interval, operation: fn(i128, i128) -> i128) -> Interval {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        let all = corners.as_flattened().iter().copied();
        Interval::new(all.clone().fold(i128::MAX, i128::min), all.fold(i128::MIN, i128::max))
    }
}

impl From<Bounds> for Interval {
    fn from(bounds: Bounds) -> Interval {
        Interval::new(bounds.lower, bounds.upper)
    }
}
