//! What each statement asks of its expressions.

use super::typer::Typer;
use super::*;
use crate::diagnostics::Code;
use crate::diagnostics::wording::count;
use crate::syntax::ast::*;
use crate::syntax::subject;
use crate::syntax::visit::{Visitor, walk_statements};

const CONDITION: Type = Type::Bit(1);

impl Visitor<'_> for Typer<'_> {
    fn visit_body(&mut self, body: &Body) {
        let outer = self.lengths.clone();
        self.declarations(&body.declarations);
        walk_statements(self, &body.statements);
        self.lengths = outer;
    }

    fn visit_statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign { target, value } => {
                let target = self.written(target);
                let is_variable = target.category != Category::Value && !target.ty.is_opaque();
                let is_receiver = is_variable && !matches!(target.ty, Type::Array(_));
                self.received(value, if is_receiver { &target.ty } else { &Type::Error });
            }
            StatementKind::If(it) => _ = self.expect(&it.condition, &CONDITION, "`IF`"),
            StatementKind::Case(case) => self.case(case),
            StatementKind::Loop(it) => self.repetition(it),
            StatementKind::Block(block) => self.visit_body(&block.body),
            StatementKind::Call(call) => self.call(statement, call),
            StatementKind::Return(Some(value)) => {
                _ = self.received(value, &self.result.clone().unwrap_or(Type::Error))
            }
            StatementKind::On(on) => {
                self.expect(&on.signal, &Type::Signal, "`ON`");
                on.rst.iter().for_each(|variable| _ = self.value(variable));
                walk_statements(self, &on.reaction);
            }
            StatementKind::Induce(Some(signal)) => _ = self.expect(signal, &Type::Signal, "`INDUCE`"),
            StatementKind::Tasking(tasking) => self.tasking(tasking),
            StatementKind::Synchronize { operation, operands } => {
                let on_sema = matches!(operation, Synchronization::Request | Synchronization::Release);
                let (wanted, user) =
                    (if on_sema { Type::Sema } else { Type::Bolt }, format!("`{operation}`"));
                operands.iter().for_each(|operand| _ = self.expect(operand, &wanted, &user));
            }
            StatementKind::Interrupt { operation, operand } => {
                self.expect(operand, &Type::Interrupt, &format!("`{operation}`"));
            }
            StatementKind::OpenClose(it) => {
                self.value(&it.dation);
                for argument in &it.arguments {
                    match argument {
                        OpenArgument::Idf(name) => _ = self.expect(name, &Type::AnyChar, "`IDF`"),
                        OpenArgument::Rst(variable) => _ = self.value(variable),
                        OpenArgument::Mode(_) => {}
                    }
                }
            }
            StatementKind::Transfer(transfer) => self.transfer(transfer),
            StatementKind::Empty
            | StatementKind::Exit(_)
            | StatementKind::Goto(_)
            | StatementKind::Return(None)
            | StatementKind::Induce(None)
            | StatementKind::Cpp(_)
            | StatementKind::Error => {}
        }
        statement.branches().for_each(|branch| walk_statements(self, branch));
    }

    fn visit_entry(&mut self, entry: &Entry) {
        entry.factor.iter().for_each(|factor| _ = self.expect_fixed(factor, "a repetition factor"));
        let (operands, user) = match &entry.kind {
            EntryKind::Position(Position::Rst | Position::Sop, variables) => {
                return variables.iter().for_each(|variable| _ = self.value(variable));
            }
            EntryKind::Group(entries) => return entries.iter().for_each(|inner| self.visit_entry(inner)),
            EntryKind::Remote(_) | EntryKind::Reserved => return,
            EntryKind::Format(format, operands) => (operands, format!("`{format}`")),
            EntryKind::Position(position, operands) => (operands, format!("`{position}`")),
        };
        operands.iter().for_each(|operand| _ = self.expect_fixed(operand, &user));
    }
}

impl Typer<'_> {
    fn case(&mut self, case: &Case) {
        self.value(&case.selector);
        for choice in case.alternatives.iter().flat_map(|alternative| &alternative.choices) {
            choice.lower.iter().chain([&choice.upper]).for_each(|end| _ = self.constant(end));
        }
    }

    fn repetition(&mut self, it: &Loop) {
        let mut ty = self.lengths.get(SizedKind::Fixed);
        for (word, operand) in [("`FROM`", &it.from), ("`BY`", &it.by), ("`TO`", &it.to)] {
            if let Some(operand) = operand
                && let (Type::Fixed(precision), Type::Fixed(so_far)) =
                    (self.expect_fixed(operand, word).ty, &ty)
            {
                ty = Type::Fixed(precision.max(*so_far));
            }
        }
        it.variable.iter().for_each(|variable| self.state(variable, Operand::object(ty.clone(), false)));
        it.condition.iter().for_each(|condition| _ = self.expect(condition, &CONDITION, "`WHILE`"));
        self.visit_body(&it.block.body);
    }

    /// The callee of a call statement is left as a procedure, with references to it followed.
    fn call(&mut self, statement: &Statement, call: &Expr) {
        let is_reference = |_: &Types, ty: &Type| matches!(ty, Type::Ref(_));
        let (callee, arguments, operand) = match &call.kind {
            ExprKind::Apply { base, arguments } => match self.applied(base) {
                // `handlers(2);` calls an element, so there the parentheses hold no arguments.
                array @ Operand { ty: Type::Array(_), .. } => {
                    let element = self.apply(call, base, array, arguments);
                    (call, &[][..], self.step(call, element, is_reference))
                }
                operand => (&**base, &arguments[..], operand),
            },
            _ => (call, &[][..], self.stepping(call, is_reference)),
        };
        let name = subject(callee);
        let Type::Proc(procedure) = &operand.ty else {
            arguments.iter().for_each(|argument| _ = self.written(argument));
            if !operand.ty.is_error() {
                let text = format!("{name} is `{}`, not a procedure", self.types.show(&operand.ty));
                let error = self.error(Code::InvalidCall, statement.span, text);
                if let Type::Task = operand.ty {
                    error.help("start a task with `ACTIVATE`");
                }
            }
            return;
        };
        if arguments.is_empty() && !procedure.parameters.is_empty() {
            let text = format!("{name} needs {}", count(procedure.parameters.len(), "argument"));
            self.error(Code::ArgumentCount, statement.span, text);
            return;
        }
        self.arguments(call, callee, procedure, arguments);
        if procedure.result.is_some() {
            self.error(
                Code::InvalidCall,
                statement.span,
                format!("{name} is a function, so its result must be used"),
            )
            .help("assign the result to a variable");
        }
    }

    fn tasking(&mut self, tasking: &Tasking) {
        let Schedule { at, when, after, all, until, during } = &tasking.schedule;
        let operation = format!("`{}`", tasking.operation);
        for (operand, wanted, user) in [
            (at, Type::Clock, "`AT`"),
            (when, Type::Interrupt, "`WHEN`"),
            (after, Type::Duration, "`AFTER`"),
            (all, Type::Duration, "`ALL`"),
            (until, Type::Clock, "`UNTIL`"),
            (during, Type::Duration, "`DURING`"),
            (&tasking.task, Type::Task, &operation),
            (&tasking.priority, Type::Fixed(63), "a priority"),
        ] {
            operand.iter().for_each(|operand| _ = self.expect(operand, &wanted, user));
        }
    }

    fn transfer(&mut self, transfer: &Transfer) {
        for item in &transfer.items {
            if let ExprKind::Slice { array, indices, first, last } = &item.kind {
                let slice = self.slice(item, array, indices, [first, last]);
                self.record(item, slice);
            } else if transfer.operation.is_input() {
                self.written(item);
            } else {
                self.value(item);
            }
        }
        self.value(&transfer.partner);
        transfer.entries.iter().for_each(|entry| self.visit_entry(entry));
    }
}
