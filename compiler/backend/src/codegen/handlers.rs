//! ON and INDUCE (6.3). Signals are C++ exceptions, so code without handlers pays nothing for them.
//!
//! In a routine with ON, each step that can fail stands in a `try` of its own. That leaves GOTO free to jump,
//! and lets a handler without a reaction go on behind the very statement that failed.

use super::Generator;
use super::code::{Code, Effect};
use frontend::syntax::ast::{Body, Expr, ExprKind, On, Statement, StatementKind};
use frontend::syntax::visit::{Visitor, walk_statement, walk_statements};

/// Finds the ON statements, and whether a label comes before the first.
#[derive(Default)]
struct Handlers<'a> {
    found: Vec<(&'a Statement, &'a On)>,
    has_early_label: bool,
}

impl<'a> Visitor<'a> for Handlers<'a> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        self.has_early_label |= self.found.is_empty() && !statement.labels.is_empty();
        match &statement.kind {
            StatementKind::On(on) => self.found.push((statement, on)),
            _ => walk_statement(self, statement),
        }
    }

    fn visit_expr(&mut self, _: &'a Expr) {}
}

fn handlers_in(statements: &[Statement]) -> Handlers<'_> {
    let mut handlers = Handlers::default();
    walk_statements(&mut handlers, statements);
    handlers
}

impl Generator<'_> {
    /// The statements of a routine. Those that no ON can have run before need no `try`.
    pub(super) fn routine_statements(&mut self, body: &Body) {
        let statements = &body.statements;
        let Handlers { found, has_early_label } = handlers_in(statements);
        if found.is_empty() {
            self.side_entrances(body);
            return self.statements(statements);
        }
        let is_free = |statement: &&Statement| {
            !has_early_label && handlers_in(std::slice::from_ref(statement)).found.is_empty()
        };
        let (free, guarded) = statements.split_at(statements.iter().take_while(is_free).count());
        let is_named = |on: &On| {
            matches!(on.signal.kind, ExprKind::Name(_)) && self.cx.types.steps(&on.signal).is_empty()
        };
        let capacity =
            if found.iter().all(|(_, on)| is_named(on)) { found.len().to_string() } else { String::new() };
        // This comes first, since C++ lets no GOTO pass it.
        self.out.plain(&format!("rt::Handlers<{capacity}> handlers_;"));
        self.side_entrances(body);
        self.statements(free);
        self.routine.is_guarded = true;
        let reactions: Vec<_> =
            found.iter().filter_map(|(statement, on)| Some((statement.id, on.reaction.as_ref()?))).collect();
        self.routine.reactions = reactions.iter().map(|(id, _)| *id).collect();
        if let Some((_, first)) = reactions.first() {
            self.out.at(first.span);
            self.out.open("if (false) react_: switch (handlers_.reaction())");
            self.routine.in_reaction = true;
            for (number, (_, reaction)) in reactions.iter().enumerate() {
                self.out.label(&format!("case {number}:"));
                self.statement(reaction);
                self.out.at(reaction.span);
                self.out
                    .line("rt::induce(rt::sig::InternalSignal, HERE, \"a reaction has reached its END\");");
            }
            self.routine.in_reaction = false;
            self.out.close(first.span);
        }
        self.statements(guarded);
    }

    pub(super) fn install(&mut self, statement: &Statement, on: &On) -> Code {
        let reaction = self.routine.reactions.iter().position(|id| *id == statement.id);
        let reaction =
            Code::stable(reaction.map_or("rt::noReaction".to_owned(), |number| number.to_string()));
        let operands = vec![self.value(&on.signal), reaction, self.status(on.rst.as_ref())];
        self.plain_call("handlers_.install", operands)
    }

    pub(super) fn induce(&mut self, signal: Option<&Expr>) -> Code {
        let operands = signal.map(|signal| self.value(signal)).into_iter().collect();
        self.checked_call(if signal.is_some() { "rt::induce" } else { "handlers_.induceAgain" }, operands)
    }

    pub(super) fn needs_guard(&self, code: &Code) -> bool {
        self.routine.is_guarded && code.total_effect() >= Effect::Fails
    }

    /// `code` as one C++ statement. If it fails and a handler resumes, `skips` leaves the current PEARL statement.
    pub(super) fn statement_text(&mut self, code: Code, skips: bool) -> String {
        let is_guarded = self.needs_guard(&code);
        if code.setup.is_empty() && !is_guarded {
            return code.text + ";";
        }
        let block = format!(
            "{{ {}{}; }}",
            code.setup.iter().flat_map(|step| [step, " "]).collect::<String>(),
            code.text
        );
        if !is_guarded {
            return block;
        }
        let take = if self.routine.reactions.is_empty() {
            "handlers_.take(signal_);"
        } else {
            "if (handlers_.take(signal_)) goto react_;"
        };
        let resume = match &mut self.routine.current {
            Some((statement, is_skipped)) if skips => {
                *is_skipped = true;
                format!(" goto skip{}_;", statement.0)
            }
            _ => String::new(),
        };
        format!("try {block} catch (rt::Signal& signal_) {{ {take}{resume} }}")
    }

    /// Writes a whole simple statement.
    pub(super) fn simple(&mut self, code: Code) {
        let text = self.statement_text(code, false);
        self.out.line(&text);
    }

    /// Writes a step whose failure abandons the statement that it is part of.
    pub(super) fn header_step(&mut self, code: Code) {
        let text = self.statement_text(code, true);
        self.out.line(&text);
    }
}
