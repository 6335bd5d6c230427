//! Groups the operators of an expression by their ranks (4.1, 3.7).

use super::{Lowering, list};
use crate::source::Span;
use crate::syntax::ast::*;
use smallpearl_grammar::{Kind, Node, generated as g};

/// A lower rank binds tighter.
type Rank = u8;
const WORD_RANK: Rank = 1;
const LAST_RIGHT_GROUPING_RANK: Rank = 4;
const LOOSEST_RANK: Rank = 13;

/// Whether the language asks for a constant here, in which FIT takes all that follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Constant,
    Other,
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Expr {
        self.expression_in(Place::Other, node)
    }

    pub(super) fn constant(&mut self, node: Node) -> Expr {
        self.expression_in(Place::Constant, node)
    }

    /// Lowers the expressions and the names among the children of `node`.
    pub(super) fn operands(&mut self, node: Node) -> Vec<Expr> {
        list(node.nodes().map(|operand| self.operand(operand)))
    }

    /// Lowers an expression or a name.
    pub(super) fn operand(&mut self, node: Node) -> Expr {
        if node.rule() == g::RULE_NAME { self.name(node) } else { self.expression(node) }
    }

    pub(super) fn expression_in(&mut self, place: Place, node: Node) -> Expr {
        if node.inner().last() == node.last() {
            return self.primary(place, node.inner());
        }
        let parts: Vec<_> = node.nodes().collect();
        self.chain(place, &mut &parts[..], LOOSEST_RANK)
    }

    pub(super) fn expr(&mut self, span: Span, kind: ExprKind) -> Expr {
        Expr { id: self.id(), span, kind }
    }

    /// Takes operands from `parts` as long as the operators between them have at most the rank `loosest`.
    fn chain(&mut self, place: Place, parts: &mut &[Node], loosest: Rank) -> Expr {
        let mut left = self.prefixed(place, parts, loosest);
        while let [next, rest @ ..] = *parts {
            let (operator, rank) = dyadic(self.kind(*next));
            if rank > loosest {
                break;
            }
            *parts = rest;
            let right_rank = match rank {
                _ if place == Place::Constant && operator == Dyadic::Fit => LOOSEST_RANK,
                ..=LAST_RIGHT_GROUPING_RANK => rank,
                _ => rank - 1,
            };
            let right = Box::new(self.chain(place, parts, right_rank));
            let (span, operator_span) = (left.span.to(right.span), self.span(*next));
            left = self.expr(span, ExprKind::Dyadic { operator, operator_span, left: Box::new(left), right });
        }
        left
    }

    /// Takes one operand with its monadic operators.
    fn prefixed(&mut self, place: Place, parts: &mut &[Node], loosest: Rank) -> Expr {
        let first = *parts.split_off_first().expect("an operand follows each operator");
        if first.rule() == g::RULE_PRIMARY {
            return self.primary(place, first);
        }
        let operator = monadic(self.kind(first));
        let next_operator = parts.get(1).map(|&next| self.kind(next));
        let is_number = matches!(self.kind(parts[0]), g::INTEGER | g::BINARY | g::FLOAT_LITERAL);
        let binds_tightest = !matches!(operator, Monadic::Plus | Monadic::Minus)
            || (is_number || place == Place::Constant) && next_operator != Some(g::POWER);
        let rank = if binds_tightest { WORD_RANK } else { loosest.min(LAST_RIGHT_GROUPING_RANK) };
        let operand = Box::new(self.chain(place, parts, rank));
        self.expr(self.span(first).to(operand.span), ExprKind::Monadic { operator, operand })
    }
}

fn monadic(kind: Kind) -> Monadic {
    match kind {
        g::PLUS => Monadic::Plus,
        g::MINUS => Monadic::Minus,
        g::NOT => Monadic::Not,
        g::ABS => Monadic::Abs,
        g::SIGN => Monadic::Sign,
        g::CONT => Monadic::Cont,
        g::LWB => Monadic::Lwb,
        g::UPB => Monadic::Upb,
        g::ENTIER => Monadic::Entier,
        g::ROUND => Monadic::Round,
        g::TOFIXED => Monadic::ToFixed,
        g::TOFLOAT => Monadic::ToFloat,
        g::TOBIT => Monadic::ToBit,
        g::TOCHAR => Monadic::ToChar,
        g::SQRT => Monadic::Sqrt,
        g::SIN => Monadic::Sin,
        g::COS => Monadic::Cos,
        g::TAN => Monadic::Tan,
        g::ATAN => Monadic::Atan,
        g::TANH => Monadic::Tanh,
        g::EXP => Monadic::Exp,
        g::LN => Monadic::Ln,
        _ => unreachable!("the rule `monadic` has no other token"),
    }
}

fn dyadic(kind: Kind) -> (Dyadic, Rank) {
    match kind {
        g::POWER => (Dyadic::Power, 2),
        g::FIT => (Dyadic::Fit, 3),
        g::LWB => (Dyadic::Lwb, 4),
        g::UPB => (Dyadic::Upb, 4),
        g::STAR => (Dyadic::Multiply, 6),
        g::SLASH => (Dyadic::Divide, 6),
        g::QUOTIENT => (Dyadic::Quotient, 6),
        g::REM => (Dyadic::Rem, 6),
        g::PLUS => (Dyadic::Add, 7),
        g::MINUS => (Dyadic::Subtract, 7),
        g::CONCATENATE => (Dyadic::Cat, 8),
        g::SHIFT => (Dyadic::Shift, 9),
        g::ROTATE => (Dyadic::Cshift, 9),
        g::LESS => (Dyadic::Less, 10),
        g::LESS_EQUAL => (Dyadic::LessEqual, 10),
        g::GREATER => (Dyadic::Greater, 10),
        g::GREATER_EQUAL => (Dyadic::GreaterEqual, 10),
        g::EQUAL => (Dyadic::Equal, 11),
        g::NOT_EQUAL => (Dyadic::NotEqual, 11),
        g::IS => (Dyadic::Is, 11),
        g::ISNT => (Dyadic::Isnt, 11),
        g::AND => (Dyadic::And, 12),
        g::OR => (Dyadic::Or, 13),
        g::EXOR => (Dyadic::Exor, 13),
        _ => unreachable!("the rule `dyadic` has no other token"),
    }
}
