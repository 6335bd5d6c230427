//! Finds the procedures whose recursion might take no stack.

use super::ranges::{Ranges, source_of};
use frontend::attributes::Context;
use frontend::symbols::SymbolId;
use frontend::syntax::ast::{Dyadic, Expr, ExprKind};
use frontend::types::Type;

/// g++ turns a call that a procedure makes last into a jump. That takes no stack, so an endless recursion of such
/// calls would never induce `StackOverflowSignal`. This is how a procedure sees to it that it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LastCalls {
    /// Nothing is needed: it cannot recurse, or not without a call that has work left to do behind it.
    #[default]
    Free,
    /// They may become jumps, but each counts as some bytes of stack. The count is one more parameter, so this is for a
    /// procedure that is called only by name, and that recurses only directly.
    Counted,
    /// They stay calls.
    Kept,
}

/// The calls by which one procedure may recurse.
#[derive(Default)]
pub(super) struct Recursion {
    own_calls: usize,
    /// Those of its calls of itself whose result goes into an operation with a check, so that they are never last.
    checked_own_calls: usize,
    may_be_called_back: bool,
}

impl Recursion {
    pub fn note_own_call(&mut self) {
        self.own_calls += 1;
    }

    /// A call of another procedure that may call this one back.
    pub fn note_foreign_call(&mut self) {
        self.may_be_called_back = true;
    }

    /// Looks whether `expr` checks the result of a call of `routine`.
    pub fn note_operation(&mut self, cx: &Context, ranges: &Ranges, routine: SymbolId, expr: &Expr) {
        if let ExprKind::Dyadic {
            operator: Dyadic::Add | Dyadic::Subtract | Dyadic::Multiply,
            left,
            right,
            ..
        } = &expr.kind
            && matches!(cx.ty(expr), Type::Fixed(_))
            && !ranges.cannot_fail(expr)
        {
            self.checked_own_calls +=
                [left, right].into_iter().filter(|it| source_of(cx, it) == Some(routine)).count();
        }
    }

    pub fn last_calls(&self, has_unknown_callers: bool) -> LastCalls {
        if self.may_be_called_back {
            LastCalls::Kept
        } else if self.own_calls == self.checked_own_calls {
            LastCalls::Free
        } else if has_unknown_callers {
            LastCalls::Kept
        } else {
            LastCalls::Counted
        }
    }
}
