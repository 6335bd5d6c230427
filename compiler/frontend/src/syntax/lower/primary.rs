//! Lowers the operands of expressions: names, literals and enquiries.

use super::Lowering;
use super::expression::Place;
use crate::diagnostics::Code;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::literal;
use crate::syntax::token::Token;
use smallpearl_grammar::{Child, Node, generated as g};

impl Lowering<'_> {
    pub(super) fn primary(&mut self, place: Place, node: Node) -> Expr {
        let kind = match self.kind(node) {
            g::ID => return self.selected_name(node),
            g::INTEGER | g::BINARY | g::FLOAT_LITERAL => return self.literal(node.inner()),
            g::BIT_LITERAL | g::CHAR_LITERAL => return self.literal(node),
            g::NIL => ExprKind::Nil,
            g::LEFT_PAREN => ExprKind::Parenthesized(Box::new(self.expression_in(place, node.inner()))),
            g::TRY => ExprKind::Try(self.operands(node)),
            g::TASK => ExprKind::Task(self.operands(node).pop().map(Box::new)),
            g::PRIO => ExprKind::Prio(self.operands(node).pop().map(Box::new)),
            g::SIZEOF if node.inner().rule() == g::RULE_NAME => ExprKind::SizeOf {
                operand: Box::new(self.name(node.inner())),
                measure: match self.tokens[node.last()].kind {
                    g::MAX => Measure::Max,
                    g::LENGTH => Measure::Length,
                    _ => Measure::Bytes,
                },
            },
            g::SIZEOF => ExprKind::SizeOfType(Box::new(self.type_in(node.inner()))),
            _ => ExprKind::Error,
        };
        self.expr(self.span(node), kind)
    }

    pub(super) fn name(&mut self, node: Node) -> Expr {
        let head = self.ident(node.first());
        let mut name = self.expr(head.span, ExprKind::Name(head));
        for child in node.children().skip(1) {
            let (last, kind) = match child {
                Child::Node(arguments) => (arguments.last(), self.application(name, arguments)),
                Child::Token(at) if self.tokens[at].kind == g::ID => {
                    (at, ExprKind::Component { base: Box::new(name), name: self.ident(at) })
                }
                Child::Token(_) => continue,
            };
            name = self.expr(self.span_between(node.first(), last), kind);
        }
        name
    }

    fn application(&mut self, base: Expr, node: Node) -> ExprKind {
        let mut arguments = self.operands(node);
        if node.has(g::COLON)
            && let (Some(last), Some(first)) = (arguments.pop(), arguments.pop())
        {
            return ExprKind::Slice {
                array: base.into(),
                indices: arguments,
                first: first.into(),
                last: last.into(),
            };
        }
        ExprKind::Apply { base: base.into(), arguments }
    }

    /// The name among the children of `parent`, with the selection that may follow it.
    pub(super) fn selected_name(&mut self, parent: Node) -> Expr {
        let base = self.name(parent.get(g::RULE_NAME));
        let Some(node) = parent.find(g::RULE_SELECTION) else { return base };
        let (first, last) = (node.inner(), node.nodes().nth(1));
        let span = base.span.to(self.span(node));
        let selection = Selection {
            base,
            dot: self.tokens[node.first()].span,
            of_bits: node.has(g::BIT),
            first: self.expression(first),
            last: last.map(|last| self.expression(last)),
            offset: last.and_then(|last| self.offset(first, last)),
        };
        self.expr(span, ExprKind::Selection(Box::new(selection)))
    }

    /// `k`, if `last` repeats the tokens of `first` and adds nothing or `+ k` (4.6).
    fn offset(&self, first: Node, last: Node) -> Option<i64> {
        let first = &self.tokens[first.first()..=first.last()];
        let (repeated, added) = self.tokens[last.first()..=last.last()].split_at_checked(first.len())?;
        let is_same = |(a, b): (&Token, &Token)| {
            a.kind == b.kind
                && (smallpearl_grammar::spelling(a.kind).is_some()
                    || a.bytes(self.sources) == b.bytes(self.sources))
        };
        if !first.iter().zip(repeated).all(is_same) {
            return None;
        }
        match added.iter().map(|token| token.kind).collect::<Vec<_>>()[..] {
            [] => Some(0),
            [g::PLUS, g::INTEGER | g::BINARY]
            | [g::PLUS, g::INTEGER | g::BINARY, g::LEFT_PAREN, g::INTEGER, g::RIGHT_PAREN] => {
                literal::integer(&added[1].text(self.sources))
            }
            _ => None,
        }
    }

    /// Lowers decimal digits that stand alone. The `B` of `10B` is left out, since there it is a format.
    pub(super) fn integer(&mut self, at: usize) -> Expr {
        let token = &self.tokens[at];
        self.decoded(token.span, literal::fixed(token.text(self.sources).trim_end_matches('B'), None))
    }

    /// Lowers a node whose tokens are one literal.
    pub(super) fn literal(&mut self, node: Node) -> Expr {
        let (tokens, sources) = (&self.tokens[node.first()..=node.last()], self.sources);
        let text = |at: usize| tokens[at].text(sources);
        let decoded = match (tokens[0].kind, tokens.get(1).map(|second| second.kind)) {
            (g::CHAR_LITERAL, _) => literal::char(&tokens[0].bytes(sources)),
            (g::BIT_LITERAL, _) => literal::bit(&text(0)),
            (g::FLOAT_LITERAL, None) => literal::float(&text(0)),
            (_, None) => literal::fixed(&text(0), None),
            (_, Some(g::LEFT_PAREN)) => literal::fixed(&text(0), Some(&text(2))),
            (_, Some(g::COLON)) => {
                literal::float(&text(4)).and_then(|_| literal::clock(&text(0), &text(2), &text(4)))
            }
            _ => return self.duration(self.span(node), tokens),
        };
        self.decoded(self.span(node), decoded)
    }

    fn duration(&mut self, span: Span, tokens: &[Token]) -> Expr {
        let part = |unit| tokens.chunks(2).find(|pair| pair[1].kind == unit).map(|pair| pair[0]);
        let [hours, minutes, seconds] =
            [g::HRS, g::MIN, g::SEC].map(|unit| part(unit).map_or("0".into(), |it| it.text(self.sources)));
        if let Some(number) = part(g::SEC).filter(|_| seconds.contains(['E', '('])) {
            self.errors
                .error(
                    Code::InvalidLiteral,
                    number.span,
                    "the seconds of a `DURATION` take no exponent and no precision",
                )
                .help("write the digits out, as in `0.001 SEC`");
            return self.expr(span, ExprKind::Error);
        }
        let decoded = literal::duration(&hours, &minutes, &seconds);
        for (number, unit, name) in [(minutes, g::MIN, "minutes"), (seconds, g::SEC, "seconds")] {
            let whole = number.split('.').next().and_then(literal::integer);
            if decoded.is_ok() && tokens[1].kind != unit && whole >= Some(60) {
                let text = format!("this `DURATION` has {number} {name} after a larger unit");
                self.errors
                    .warning(Code::UnusualDuration, span, text)
                    .help(format!("keep the {name} below 60"));
            }
        }
        self.decoded(span, decoded)
    }

    fn decoded(&mut self, span: Span, decoded: Result<Literal, String>) -> Expr {
        let kind = decoded.map(ExprKind::Literal).unwrap_or_else(|text| {
            self.errors.error(Code::InvalidLiteral, span, text);
            ExprKind::Error
        });
        self.expr(span, kind)
    }
}
