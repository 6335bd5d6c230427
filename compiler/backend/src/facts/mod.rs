//! Side tables that let the generator leave out work: which checks cannot fail, where a task must poll, and
//! where the stack needs a test. They are computed only for modules without errors.

mod calls;
pub mod deeds;
mod effort;
mod escapes;
mod frames;
mod frequency;
mod interval;
mod kernels;
mod last_calls;
mod ranges;
mod variables;

pub use calls::Calls;
pub use deeds::Deeds;
pub use effort::{Effort, Polling};
pub use frequency::Frequency;
pub use interval::Interval;
pub use kernels::{Condition, Deferral, Kernel, spreading_operands};
pub use last_calls::LastCalls;
pub use ranges::Ranges;

use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use rustc_hash::FxHashSet;

/// What is known about a module beyond its types.
pub struct Facts {
    /// The variables that something other than an assignment to their name can change.
    pub escaping: FxHashSet<SymbolId>,
    pub ranges: Ranges,
    pub calls: Calls,
    pub deeds: Deeds,
    pub effort: Effort,
    pub frequency: Frequency,
}

impl Facts {
    /// Without `proves_ranges` nothing is known about any value but a constant, so every check stays.
    pub fn compute(cx: &Context, proves_ranges: bool, is_explored: bool) -> Facts {
        let escaping = escapes::find(cx);
        let calls = Calls::find(cx);
        let ranges = match proves_ranges {
            true => {
                let variables = variables::Variables::solve(cx, &escaping, &calls);
                Ranges::compute(cx, |symbol| variables.range(symbol))
            }
            false => Ranges::of_constants(cx),
        };
        let effort = Effort::estimate(cx, &calls, &ranges, is_explored);
        let frequency = Frequency::bound(cx, &calls, &ranges, &effort);
        let deeds = Deeds::find(cx, &calls, &escaping);
        Facts { escaping, ranges, calls, deeds, effort, frequency }
    }
}
