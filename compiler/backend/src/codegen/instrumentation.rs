//! The steps at which `explore` lets time pass: before each synchronisation, each access to shared data, and each
//! reading of the clock or a priority.
//!
//! A step counts as a call, so that accesses keep the order of the source. Other builds get none of this.

use super::Generator;
use super::code::{Code, Effect, Form};
use super::writer::string_literal;
use frontend::symbols::SymbolKind;
use frontend::syntax::ast::{Expr, ExprKind, Statement, StatementKind};
use frontend::types::Type;

const STEP: &str = "rt::step(HERE);";

/// The story names an access by its text, unless that is longer.
const LONGEST_NAME: usize = 60;

impl Generator<'_> {
    /// Writes a step on a line of its own.
    pub(super) fn step(&mut self) {
        if self.options.explore {
            self.out.line(STEP);
        }
    }

    /// The poll of a loop that nothing bounds, and that can so be part of a livelock.
    pub(super) fn endless_poll(&self) -> &'static str {
        if self.options.explore { "rt::pollInEndlessLoop(HERE)" } else { "rt::poll(HERE)" }
    }

    /// For the statements that have no step between their operands and their effect.
    pub(super) fn step_before(&mut self, statement: &Statement) {
        use StatementKind::*;
        if matches!(statement.kind, Interrupt { .. } | OpenClose(_) | Transfer(_) | Cpp(_)) {
            self.step();
        }
    }

    /// `operand`, and then a step.
    pub(super) fn then_step(&mut self, operand: Code) -> Code {
        self.followed_by(operand, |_| STEP.to_owned())
    }

    /// `function`, which `callee` leads to, and then a step if the call may be one of NOW or DATE.
    pub(super) fn step_before_call(&mut self, function: Code, callee: &Expr) -> Code {
        let kind = callee.head().and_then(|name| self.cx.symbols.of(name)).map(|it| it.kind);
        let is_named = matches!(callee.kind, ExprKind::Name(_)) && self.cx.types.steps(callee).len() <= 1;
        let is_declared = is_named && kind == Some(SymbolKind::Procedure);
        if is_declared { function } else { self.then_step(function) }
    }

    /// The value of `place`, which is that of `expr` and has the type `ty`.
    pub(super) fn read(&mut self, place: Code, expr: &Expr, ty: &Type) -> Code {
        if !(self.options.explore && place.is_shared && place.form == Form::Place) || ty.is_opaque() {
            return place.load();
        }
        // Following this gives the reference itself, whose length an assignment may set.
        if ty.is_string_reference() {
            return self.read_string(place, expr).load();
        }
        let function = if let Type::Fixed(_) = ty { "rt::readNumber" } else { "rt::readShared" };
        let what = self.access("reads", expr);
        place.map(Effect::Calls, |it| format!("{function}({it:#}, {what}, HERE)"))
    }

    /// The string `expr`, which is about to be read.
    pub(super) fn read_string(&mut self, string: Code, expr: &Expr) -> Code {
        if !(self.options.explore && string.is_shared) {
            return string;
        }
        let mut string = self.pin(string);
        string.setup.push(format!("rt::access({}, HERE);", self.access("reads", expr)));
        Code { setup_effect: Effect::Calls, ..string }
    }

    /// `value`, which is about to be assigned to `target`.
    pub(super) fn before_write(&mut self, value: Code, target: &Expr) -> Code {
        if !(self.options.explore
            && self.evaluate(target.selection().map_or(target, |it| &it.base)).is_shared)
        {
            return value;
        }
        let (what, is_number) = (self.access("writes", target), matches!(self.cx.ty(target), Type::Fixed(_)));
        self.followed_by(value, |value| match is_number {
            true => format!("rt::accessNumber({value:#}, {what}, HERE);"),
            false => format!("rt::access({what}, HERE);"),
        })
    }

    fn followed_by(&mut self, code: Code, step: impl FnOnce(&Code) -> String) -> Code {
        if !self.options.explore {
            return code;
        }
        let is_settled = code.total_effect() == Effect::Stable;
        let mut code = if is_settled { code } else { self.snapshot(code) };
        code.setup.push(step(&code));
        Code { setup_effect: Effect::Calls, ..code }
    }

    /// A literal such as ``"reads `level`"``.
    fn access(&self, verb: &str, expr: &Expr) -> String {
        let text = self.out.sources.text(expr.span);
        let is_readable = text.len() <= LONGEST_NAME && !text.iter().any(u8::is_ascii_control);
        let name = if is_readable { text } else { expr.head().map_or("...", |it| &it.text).as_bytes() };
        string_literal(&[verb.as_bytes(), b" `", name, b"`"].concat())
    }
}
