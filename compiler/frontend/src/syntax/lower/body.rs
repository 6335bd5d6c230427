//! Lowers bodies and branches, and reports declarations that stand among the statements.

use super::Lowering;
use crate::diagnostics::Code;
use crate::source::Span;
use crate::syntax::ast::*;
use smallpearl_grammar::{Node, generated as g};

/// The declarations of a body. Misplaced ones join them, so that their names are known.
pub struct Scope {
    declarations: Vec<Declaration>,
    /// A lost `BEGIN` or `DCL` makes declarations look misplaced.
    has_holes: bool,
}

impl Lowering<'_> {
    /// The body of `parent`, which is a routine, a loop or a block.
    pub(super) fn body(&mut self, parent: Node) -> Body {
        let node = parent.get(g::RULE_BODY);
        let end = parent.find(g::RULE_BLOCK_END).map_or(parent.last() - 1, Node::first);
        let has_holes = self.has_holes(node.first() - 1, end);
        let mut scope = Scope { declarations: Vec::new(), has_holes };
        let statements = self.statements(node, &mut scope);
        scope.declarations.shrink_to_fit();
        Body {
            id: self.id(),
            declarations: scope.declarations,
            statements,
            end: self.tokens[end].span,
            has_holes,
        }
    }

    fn has_holes(&self, first: usize, last: usize) -> bool {
        self.holes.get(self.holes.partition_point(|&hole| hole < first)).is_some_and(|&hole| hole <= last)
    }

    /// The statements of a body or a branch.
    pub(super) fn statements(&mut self, node: Node, scope: &mut Scope) -> Vec<Statement> {
        let mut statements: Vec<Statement> = Vec::with_capacity(node.all(g::RULE_STATEMENT).count());
        let mut follows_declaration = false;
        for item in node.nodes() {
            let is_declaration = item.rule() == g::RULE_DECLARATION;
            if is_declaration {
                let is_routine = item.inner().rule() == g::RULE_ROUTINE;
                if !is_routine && !follows_declaration && !scope.has_holes {
                    self.check_place(item, statements.first(), node.rule() == g::RULE_BRANCH);
                }
                self.declaration(item, &mut scope.declarations);
            } else {
                statements.push(self.statement(item, scope));
            }
            follows_declaration = is_declaration;
        }
        statements
    }

    fn check_place(&mut self, declaration: Node, first_statement: Option<&Statement>, is_in_branch: bool) {
        let word: Span = self.tokens[declaration.first()].span;
        if is_in_branch {
            self.errors
                .error(
                    Code::MisplacedDeclaration,
                    word,
                    "a declaration cannot stand in a branch of `IF` or `CASE`",
                )
                .help("move it before the first statement, or put `BEGIN` and `END;` around the branch");
        } else if let Some(first) = first_statement {
            let error = self.errors.error(
                Code::MisplacedDeclaration,
                word,
                "declarations must come before the first statement",
            );
            if matches!(first.kind, StatementKind::Empty) && first.labels.is_empty() {
                error.note(first.span, "this `;` is an empty statement").fix(
                    "remove that `;`",
                    first.span,
                    "",
                );
            } else {
                error
                    .note(first.span, "the statements start here")
                    .help("move the declaration up, or open a block for it with `BEGIN`");
            }
        }
    }
}
