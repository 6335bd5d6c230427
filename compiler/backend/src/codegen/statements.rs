//! Statements, and the control structures other than loops.

use super::Generator;
use super::code::{Code, Effect};
use super::cpp_types::integer;
use crate::facts::LastCalls;
use frontend::symbols::SymbolKind;
use frontend::syntax::ast::*;
use frontend::types::Type;
use itertools::Itertools;

impl Generator<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &Statement) {
        for label in &statement.labels {
            self.out.label(&format!("{}:;", self.name(self.symbol(label))));
        }
        self.out.at(statement.span);
        let outer = self.routine.current.replace((statement.id, false));
        if self.options.log_statements {
            self.out.line("rt::logStatement(HERE);");
        }
        self.step_before(statement);
        if self.facts.effort.needs_test(statement) {
            let test = match self.routine.last_calls {
                LastCalls::Free => "rt::enter(0, HERE)",
                LastCalls::Counted => "rt::enter(depth_, HERE)",
                LastCalls::Kept => "rt::enterKeeping(anchor_, 0, HERE)",
            };
            self.header_step(Code { effect: Effect::Fails, ..Code::stable(test) });
        }
        if let Some(code) = self.translate(statement) {
            self.simple(code);
        }
        if let Some((id, true)) = std::mem::replace(&mut self.routine.current, outer) {
            self.out.label(&format!("skip{}_:;", id.0));
        }
    }

    /// Writes a compound statement, or gives the code of a simple one.
    fn translate(&mut self, statement: &Statement) -> Option<Code> {
        match &statement.kind {
            StatementKind::Assign { target, value } => return Some(self.assignment(target, value)),
            StatementKind::Call(call) => return Some(self.call_statement(call)),
            StatementKind::Return(value) => return Some(self.return_statement(value.as_ref())),
            StatementKind::Goto(label) => return Some(self.goto(label)),
            StatementKind::Exit(_) => {
                return self.cx.symbols.exit_target(statement.id).map(|body| Code::stable(self.leave(body)));
            }
            StatementKind::On(on) => return Some(self.install(statement, on)),
            StatementKind::Induce(signal) => return Some(self.induce(signal.as_ref())),
            StatementKind::Tasking(tasking) => return Some(self.tasking(tasking)),
            StatementKind::Synchronize { operation, operands } => {
                return Some(self.synchronize(*operation, operands));
            }
            StatementKind::Interrupt { operation, operand } => {
                return Some(self.interrupt(*operation, operand));
            }
            StatementKind::OpenClose(it) => return Some(self.open_or_close(it)),
            StatementKind::Transfer(transfer) => return Some(self.transfer(transfer)),
            StatementKind::If(it) => self.if_statement(it),
            StatementKind::Case(case) => self.case(case),
            StatementKind::Loop(it) => self.repetition(statement, it),
            StatementKind::Block(block) => {
                self.out.open("");
                self.rest_of_block(&block.body, 1);
            }
            StatementKind::Cpp(cpp) => self.insert(cpp),
            StatementKind::Empty | StatementKind::Error => {}
        }
        None
    }

    /// The jump to what follows the block or loop whose body is being translated.
    pub(super) fn leave(&mut self, body: NodeId) -> String {
        self.exited.insert(body);
        format!("goto exit{}_", body.0)
    }

    /// The body of a block or loop, for which so many `braces` are open.
    pub(super) fn rest_of_block(&mut self, body: &Body, braces: usize) {
        self.local_declarations(&body.declarations);
        self.side_entrances(body);
        self.statements(&body.statements);
        (0..braces).for_each(|_| self.out.close(body.end));
        if self.exited.contains(&body.id) {
            self.out.label(&format!("exit{}_:;", body.id.0));
        }
    }

    /// In a tangled routine, a jump that is never taken to each label of `body`. g++ does not count what has a second
    /// entrance as a loop.
    pub(super) fn side_entrances(&mut self, body: &Body) {
        let symbols = self.cx.symbols;
        // A jump must not pass the variables of inserted C++.
        let is_wanted = self.routine.is_tangled && self.inserted_names.is_none();
        let Some(scope) = symbols.scope_of(body.id).filter(|_| is_wanted) else { return };
        let labels = symbols[scope].symbols.iter().filter(|id| symbols[**id].kind == SymbolKind::Label);
        let jumps = labels.map(|id| format!("if (rt::opaque(false)) goto {};", self.name(*id))).collect_vec();
        jumps.iter().for_each(|jump| self.out.plain(jump));
    }

    /// Evaluates something in the header of a compound statement, and gives the text for its value. A temporary
    /// for it is declared without a value, since a GOTO may jump past it into a branch.
    pub(super) fn header_value(&mut self, declared: &str, code: Code, must_last: bool) -> Code {
        if code.setup.is_empty() && !self.needs_guard(&code) && !must_last {
            return code;
        }
        let name = self.temporary("t");
        let assignment = self.statement_text(code.map(Effect::Stable, |it| format!("{name} = {it:#}")), true);
        self.out.line(&format!("{declared} {name}; {assignment}"));
        Code::stable(name)
    }

    fn call_statement(&mut self, call: &Expr) -> Code {
        match self.cx.ty(call) {
            Type::Proc(procedure) => self.call(call, procedure, &[]),
            _ => self.evaluate(call),
        }
    }

    fn return_statement(&mut self, value: Option<&Expr>) -> Code {
        match value.zip(self.routine.result.clone()) {
            Some((value, ty)) => self.received(value, &ty).map(Effect::Stable, |it| format!("return {it:#}")),
            None => Code::stable("return"),
        }
    }

    fn goto(&mut self, label: &Ident) -> Code {
        let id = self.symbol(label);
        let leaves_reaction = self.routine.in_reaction && self.cx.symbols.depth(id) == 1;
        let goes_back = leaves_reaction || self.cx.symbols.is_defined_before(label);
        let poll = format!("{};", self.endless_poll());
        let steps = [leaves_reaction.then_some("handlers_.leaveReaction();"), goes_back.then_some(&poll)];
        Code {
            setup: steps.into_iter().flatten().map(str::to_owned).collect(),
            ..Code::stable(format!("goto {}", self.name(id)))
        }
    }

    fn if_statement(&mut self, it: &If) {
        let condition = self.condition(&it.condition);
        let condition = self.header_value("bool", condition, false);
        self.out.open(&format!("if ({condition:#})"));
        self.statements(&it.then);
        if let Some(otherwise) = &it.otherwise {
            self.out.reopen("else");
            self.statements(otherwise);
        }
        self.out.close(it.fin);
    }

    fn case(&mut self, case: &Case) {
        let selector = if self.cx.ty(&case.selector).is_string() {
            self.character(&case.selector)
        } else {
            self.value(&case.selector)
        };
        let selector = self.header_value("int64_t", selector, false);
        self.out.open(&format!("switch (int64_t({selector:#}))"));
        let branches = case
            .alternatives
            .iter()
            .enumerate()
            .map(|(place, it)| (self.case_labels(place, it), &it.statements));
        let branches: Vec<_> =
            branches.chain(case.otherwise.iter().map(|it| ("default:".to_owned(), it))).collect();
        for (labels, statements) in branches {
            // Inserted C++ may declare variables, which a later `case` must not see.
            let (open, close) = if self.inserted_names.is_some() { (" {", "} ") } else { ("", "") };
            self.out.label(&format!("{labels}{open}"));
            self.statements(statements);
            self.out.plain(&format!("{close}break;"));
        }
        if case.otherwise.is_none() {
            // Without it, clang++ objects to a constant selector that no `case` matches.
            self.out.label("default:;");
        }
        self.out.close(case.fin);
    }

    fn case_labels(&self, place: usize, alternative: &Alternative) -> String {
        let ordinal = |expr: &Expr| integer(self.cx.types.of(expr).ordinal().unwrap_or_default());
        let label = |choice: &Range| match (ordinal(choice.first()), ordinal(&choice.upper)) {
            (first, last) if first == last => format!("case {first}:"),
            (first, last) => format!("case {first} ... {last}:"),
        };
        if alternative.choices.is_empty() {
            format!("case {}:", place + 1)
        } else {
            alternative.choices.iter().map(label).join(" ")
        }
    }
}
