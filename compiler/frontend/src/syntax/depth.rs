//! Refuses brackets and chains of operators so deep that the passes would run out of stack.

use super::token::Token;
use super::{Refused, refuse};
use crate::diagnostics::ErrorStack;
use crate::limits;
use smallpearl_grammar::{Automaton, generated as g};

/// The inside of one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The operators of the current list item.
    operators: usize,
    /// The height of the highest bracket within the current item.
    inner: usize,
    /// The height of the highest earlier item.
    earlier: usize,
}

impl Level {
    fn height(self) -> usize {
        self.earlier.max(self.operators + self.inner)
    }
}

pub fn check(tokens: &[Token], errors: &mut ErrorStack) -> Result<(), Refused> {
    let statements = tokens.split(|token| matches!(token.kind, g::SEMICOLON | g::THEN | g::REPEAT));
    statements.filter(|it| it.len() > limits::NESTING).try_for_each(|it| check_statement(it, errors))
}

fn check_statement(tokens: &[Token], errors: &mut ErrorStack) -> Result<(), Refused> {
    let mut automaton = Automaton::default();
    let operators = [automaton.start(g::RULE_MONADIC), automaton.start(g::RULE_DYADIC)];
    let mut outer = Vec::new();
    let mut level = Level::default();
    for token in tokens {
        match token.kind {
            g::LEFT_PAREN | g::LEFT_BRACKET => outer.push(std::mem::take(&mut level)),
            g::RIGHT_PAREN | g::RIGHT_BRACKET => {
                let around = outer.pop().unwrap_or_default();
                level = Level { inner: around.inner.max(level.height()), ..around };
            }
            g::COMMA => level = Level { earlier: level.height(), ..Level::default() },
            kind if kind == g::DOT || operators.iter().any(|&it| automaton.allows(it, kind)) => {
                level.operators += 1
            }
            _ => {}
        }
        let excess = if outer.len() > limits::NESTING {
            format!("brackets are nested more than {} deep", limits::NESTING)
        } else if level.height() > limits::CHAINED_OPERATORS {
            format!("this expression chains more than {} operators", limits::CHAINED_OPERATORS)
        } else {
            continue;
        };
        return refuse(errors, token.span, excess, "compute it in several steps");
    }
    Ok(())
}
