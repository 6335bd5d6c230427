//! Lowers statements.

use super::body::Scope;
use super::{Lowering, list};
use crate::diagnostics::Code;
use crate::syntax::ast::*;
use smallpearl_grammar::{Node, generated as g};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, node: Node, scope: &mut Scope) -> Statement {
        let labels = list(node.all(g::RULE_LABEL).map(|label| self.ident(label.first())));
        Statement { labels, ..self.unlabelled(node.nodes().last().unwrap_or(node), scope) }
    }

    fn unlabelled(&mut self, node: Node, scope: &mut Scope) -> Statement {
        let kind = match node.rule() {
            g::RULE_IF_STATEMENT => StatementKind::If(Box::new(self.if_statement(node, scope))),
            g::RULE_CASE_STATEMENT => StatementKind::Case(Box::new(self.case_statement(node, scope))),
            g::RULE_LOOP_STATEMENT => StatementKind::Loop(Box::new(self.loop_statement(node))),
            g::RULE_BLOCK => StatementKind::Block(Box::new(self.block(node))),
            g::RULE_ON_STATEMENT => StatementKind::On(Box::new(self.on_statement(node, scope))),
            _ => match node.nodes().next() {
                Some(simple) => self.simple_statement(simple),
                None if node.has(g::BROKEN) => StatementKind::Error,
                None => StatementKind::Empty,
            },
        };
        Statement { id: self.id(), labels: Vec::new(), span: self.span(node), kind }
    }

    fn simple_statement(&mut self, node: Node) -> StatementKind {
        match node.rule() {
            g::RULE_ASSIGNMENT_OR_CALL => self.assignment_or_call(node),
            g::RULE_CALL => StatementKind::Call(self.name(node.inner())),
            g::RULE_EXIT => StatementKind::Exit(self.find_ident(node)),
            g::RULE_JUMP => StatementKind::Goto(self.ident(node.last())),
            g::RULE_LEAVE_PROCEDURE => StatementKind::Return(self.operands(node).pop()),
            g::RULE_INDUCE => StatementKind::Induce(self.operands(node).pop()),
            g::RULE_TASKING | g::RULE_TERMINATE => StatementKind::Tasking(Box::new(self.tasking(node))),
            g::RULE_SYNCHRONIZATION => StatementKind::Synchronize {
                operation: match self.kind(node) {
                    g::REQUEST => Synchronization::Request,
                    g::RELEASE => Synchronization::Release,
                    g::ENTER => Synchronization::Enter,
                    g::LEAVE => Synchronization::Leave,
                    g::RESERVE => Synchronization::Reserve,
                    _ => Synchronization::Free,
                },
                operands: self.operands(node),
            },
            g::RULE_INTERRUPT_CONTROL => StatementKind::Interrupt {
                operation: match self.kind(node) {
                    g::ENABLE => InterruptOperation::Enable,
                    g::DISABLE => InterruptOperation::Disable,
                    _ => InterruptOperation::Trigger,
                },
                operand: self.name(node.inner()),
            },
            g::RULE_OPEN_CLOSE => StatementKind::OpenClose(Box::new(self.open_close(node))),
            g::RULE_TRANSFER => StatementKind::Transfer(Box::new(self.transfer(node))),
            _ => StatementKind::Cpp(self.cpp(node)),
        }
    }

    fn assignment_or_call(&mut self, node: Node) -> StatementKind {
        let mut target = self.selected_name(node);
        if let Some(cont) = self.span_of(node, g::CONT) {
            let span = cont.to(target.span);
            target =
                self.expr(span, ExprKind::Monadic { operator: Monadic::Cont, operand: Box::new(target) });
        }
        match node.find(g::RULE_EXPRESSION) {
            Some(value) => StatementKind::Assign { target, value: self.expression(value) },
            None => StatementKind::Call(target),
        }
    }

    fn if_statement(&mut self, node: Node, scope: &mut Scope) -> If {
        If {
            condition: self.expression(node.inner().inner()),
            then: self.statements(node.get(g::RULE_BRANCH), scope),
            otherwise: node.all(g::RULE_BRANCH).nth(1).map(|branch| self.statements(branch, scope)),
            fin: self.tokens[node.last() - 1].span,
        }
    }

    fn case_statement(&mut self, node: Node, scope: &mut Scope) -> Case {
        let selector = self.expression(node.inner().inner());
        let heads: Vec<_> = node.all(g::RULE_ALTERNATIVE).map(Node::inner).collect();
        let is_mixed = self.check_alternatives(&heads);
        let alternatives = list(node.all(g::RULE_ALTERNATIVE).map(|alternative| {
            let mut choices = self.ranges(alternative.inner());
            if is_mixed && choices.is_empty() {
                let span = self.span(alternative.inner());
                choices.push(Range { span, lower: None, upper: self.expr(span, ExprKind::Error) });
            }
            Alternative { choices, statements: self.statements(alternative.get(g::RULE_BRANCH), scope) }
        }));
        let otherwise = node.find(g::RULE_BRANCH).map(|branch| self.statements(branch, scope));
        Case { selector, alternatives, otherwise, fin: self.tokens[node.last() - 1].span }
    }

    /// Returns whether some alternatives have choices and others have none.
    fn check_alternatives(&mut self, heads: &[Node]) -> bool {
        let (with, without): (Vec<Node>, Vec<Node>) = heads.iter().partition(|head| head.has(g::LEFT_PAREN));
        let (Some(&with), Some(&without)) = (with.first(), without.first()) else { return false };
        if !self.tokens[heads[0].first()..=heads[heads.len() - 1].last()].iter().any(|it| it.marks_hole) {
            let (later, text) = if with.first() > without.first() {
                (with, "this `ALT` has choices, but the first one has none")
            } else {
                (without, "this `ALT` has no choices, but the first one has")
            };
            let (later, first) = (self.span(later), self.span(heads[0]));
            self.errors
                .error(Code::MixedAlternatives, later, text)
                .note(first, "the first `ALT`")
                .help("give every `ALT` its choices, as in `ALT (1, 3:5)`; the branch for all other values is `OUT`");
        }
        true
    }

    fn loop_statement(&mut self, node: Node) -> Loop {
        let head = node.inner();
        let variable = self.find_ident(head);
        let [from, by, to, condition] = [g::FROM, g::BY, g::TO, g::WHILE].map(|word| {
            let operand = head.nodes().find(|operand| self.tokens[operand.first() - 1].kind == word);
            operand.map(|operand| self.expression(operand))
        });
        Loop { variable, from, by, to, condition, block: self.block(node) }
    }

    fn block(&mut self, node: Node) -> Block {
        Block { body: self.body(node), name: self.find_ident(node.get(g::RULE_BLOCK_END)) }
    }

    fn on_statement(&mut self, node: Node, scope: &mut Scope) -> On {
        On {
            signal: self.name(node.inner().inner()),
            rst: node.find(g::RULE_RST).map(|rst| self.name(rst.inner())),
            reaction: node.nodes().last().filter(|_| node.has(g::COLON)).map(|it| self.unlabelled(it, scope)),
        }
    }

    fn tasking(&mut self, node: Node) -> Tasking {
        let mut schedule = Schedule::default();
        for operand in node.all(g::RULE_START).chain(node.all(g::RULE_CYCLE)).flat_map(Node::nodes) {
            let slot = match self.tokens[operand.first() - 1].kind {
                g::AT => &mut schedule.at,
                g::WHEN => &mut schedule.when,
                g::AFTER => &mut schedule.after,
                g::ALL => &mut schedule.all,
                g::UNTIL => &mut schedule.until,
                _ => &mut schedule.during,
            };
            *slot = Some(self.operand(operand));
        }
        let is_action =
            |it: &Node| matches!(it.rule(), g::RULE_ACTIVATE | g::RULE_RESUME_TASK | g::RULE_TERMINATE);
        let action = node.nodes().find(is_action).unwrap_or(node);
        let operation = match self.kind(action) {
            g::ACTIVATE => TaskOperation::Activate,
            g::CONTINUE => TaskOperation::Continue,
            g::TERMINATE => TaskOperation::Terminate,
            g::SUSPEND => TaskOperation::Suspend,
            g::PREVENT => TaskOperation::Prevent,
            _ => TaskOperation::Resume,
        };
        let task = action.find(g::RULE_NAME).map(|name| self.name(name));
        Tasking { operation, schedule, task, priority: self.priority(action) }
    }

    pub(super) fn priority(&mut self, parent: Node) -> Option<Expr> {
        parent.find(g::RULE_PRIORITY).map(|priority| self.expression(priority.inner()))
    }
}
