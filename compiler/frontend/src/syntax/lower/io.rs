//! Lowers input and output statements.

use super::{Lowering, list};
use crate::source::Span;
use crate::syntax::ast::*;
use smallpearl_grammar::{Node, generated as g};

impl Lowering<'_> {
    pub(super) fn open_close(&mut self, node: Node) -> OpenClose {
        OpenClose {
            is_open: self.kind(node) == g::OPEN,
            dation: self.name(node.inner()),
            arguments: list(node.nodes().skip(1).map(|argument| self.open_argument(argument))),
        }
    }

    fn open_argument(&mut self, node: Node) -> OpenArgument {
        match self.kind(node) {
            g::OLD => OpenArgument::Mode(OpenMode::Old),
            g::NEW => OpenArgument::Mode(OpenMode::New),
            g::ANY => OpenArgument::Mode(OpenMode::Any),
            g::CAN => OpenArgument::Mode(OpenMode::Can),
            g::PRM => OpenArgument::Mode(OpenMode::Prm),
            g::IDF => OpenArgument::Idf(self.expression(node.inner())),
            _ if node.rule() == g::RULE_RST => OpenArgument::Rst(self.name(node.inner())),
            _ => self.open_argument(node.inner()),
        }
    }

    pub(super) fn transfer(&mut self, node: Node) -> Transfer {
        Transfer {
            operation: match self.kind(node) {
                g::PUT => TransferOperation::Put,
                g::GET => TransferOperation::Get,
                g::WRITE => TransferOperation::Write,
                g::READ => TransferOperation::Read,
                g::SEND => TransferOperation::Send,
                g::TAKE => TransferOperation::Take,
                _ if node.has(g::TO) => TransferOperation::ConvertTo,
                _ => TransferOperation::ConvertFrom,
            },
            items: node.find(g::RULE_ITEMS).map_or_else(Vec::new, |items| self.operands(items)),
            partner: match node.find(g::RULE_EXPRESSION) {
                Some(string) => self.expression(string),
                None => self.selected_name(node),
            },
            entries: node.find(g::RULE_ENTRIES).map_or_else(Vec::new, |entries| self.entries(entries)),
        }
    }

    pub(super) fn entries(&mut self, node: Node) -> Vec<Entry> {
        list(node.nodes().map(|entry| self.entry(entry)))
    }

    fn entry(&mut self, node: Node) -> Entry {
        if self.kind(node) == g::BINARY {
            return self.repeated_b(node);
        }
        let factor_node = node.find(g::RULE_FACTOR);
        let factor = factor_node.map(|factor| match factor.nodes().next() {
            Some(expression) => self.expression(expression),
            None => self.integer(factor.first()),
        });
        let span = self.span_between(factor_node.map_or(node.first(), |it| it.last() + 1), node.last());
        let kind = self.entry_kind(node.nodes().last().unwrap_or(node));
        Entry { span, factor, kind }
    }

    /// `10B`, which the lexer took for a binary number.
    fn repeated_b(&mut self, node: Node) -> Entry {
        let mut factor = self.integer(node.first());
        factor.span.end -= 1;
        let span = Span { start: factor.span.end, ..self.span(node) };
        let kind = EntryKind::Format(Format::B, self.operands(node));
        Entry { span, factor: Some(factor), kind }
    }

    fn entry_kind(&mut self, node: Node) -> EntryKind {
        match (node.rule(), self.kind(node)) {
            (g::RULE_ENTRIES, _) => EntryKind::Group(self.entries(node)),
            (_, g::R) => EntryKind::Remote(self.ident(node.first() + 2)),
            (_, g::S) => EntryKind::Reserved,
            (g::RULE_FORMAT, word) => {
                let format = match word {
                    g::F => Format::F,
                    g::E => Format::E,
                    g::E3 => Format::E3,
                    g::A => Format::A,
                    g::B | g::B1 => Format::B,
                    g::B2 => Format::B2,
                    g::B3 => Format::B3,
                    g::B4 => Format::B4,
                    g::T => Format::T,
                    g::D => Format::D,
                    _ => Format::List,
                };
                EntryKind::Format(format, self.operands(node))
            }
            (_, word) => {
                let position = match word {
                    g::RST => Position::Rst,
                    g::EOF_WORD => Position::Eof,
                    g::X => Position::X,
                    g::SKIP_WORD => Position::Skip,
                    g::PAGE => Position::Page,
                    g::COL => Position::Col,
                    g::LINE => Position::Line,
                    g::POS => Position::Pos,
                    g::ADV => Position::Adv,
                    _ => Position::Sop,
                };
                EntryKind::Position(position, self.operands(node))
            }
        }
    }
}
