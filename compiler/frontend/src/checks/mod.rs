//! The semantic checks of one module. Each reads the side tables and reports; none depends on another.

mod aliases;
mod arguments;
mod assignment;
mod case;
mod conversion;
mod dations;
mod declarations;
mod escaping_references;
mod flow;
mod formats;
mod initial_values;
mod items;
mod labels;
mod lifetime;
mod lock_order;
mod open_close;
mod parameters;
mod positions;
mod returns;
mod signals;
mod sure_failures;
mod tasking;
mod transfers;

use crate::attributes::Context;
use crate::diagnostics::ErrorStack;

/// One check.
pub type Check = fn(&Context, &mut ErrorStack);

/// Every check. Their order does not matter.
pub const ALL: &[Check] = &[
    aliases::check,
    arguments::check,
    assignment::check,
    case::check,
    dations::check,
    declarations::check,
    escaping_references::check,
    flow::check,
    formats::check,
    initial_values::check,
    items::check,
    labels::check,
    lifetime::check,
    lock_order::check,
    open_close::check,
    parameters::check,
    positions::check,
    returns::check,
    signals::check,
    sure_failures::check,
    tasking::check,
    transfers::check,
];
