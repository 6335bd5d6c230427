//! Turns parse trees into the syntax tree. The tokens have been repaired, so the trees hold no errors.

mod body;
mod declaration;
mod expression;
mod io;
mod primary;
mod statement;
mod types;

use super::ast::{Cpp, Device, Element, Ident, Module, NodeId};
use super::literal;
use super::recovery::Mended;
use super::token::Token;
use crate::diagnostics::{Code, ErrorStack};
use crate::source::{SourceMap, Span};
use smallpearl_grammar::{Entry, Kind, Node, generated as g, parse};

/// Parses and lowers one module. The declarations of its PROBLEM part are parsed in pieces, from one cut to the next.
pub fn module(
    Mended { tokens, cuts, lacks_text }: &Mended,
    sources: &SourceMap,
    errors: &mut ErrorStack,
) -> Module {
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    let has_holes = *lacks_text || tokens.iter().any(|token| token.marks_hole);
    let mut module = Module {
        name: None,
        span,
        prelude: vec![],
        system: vec![],
        problem: vec![],
        has_holes,
        lacks_text: *lacks_text,
    };
    let (start, end) = cuts.first().zip(cuts.last()).map_or((0, 0), |(&start, &end)| (start, end));
    let frame = [&tokens[..start], &tokens[end..]].concat();
    let pieces = cuts.windows(2).map(|cut| (Entry::Piece, &tokens[cut[0]..cut[1]]));
    let mut next_id = 0;
    for (entry, tokens) in std::iter::once((Entry::File, &frame[..])).chain(pieces) {
        let kinds: Vec<Kind> = tokens.iter().map(|token| token.kind).collect();
        let Some(tree) = parse(entry, &kinds) else {
            errors.error(
                Code::UnexpectedToken,
                tokens[0].span,
                "the text from here on cannot be read as PEARL",
            );
            module.has_holes = true;
            continue;
        };
        let holes = (0..tokens.len()).filter(|&at| tokens[at].marks_hole).collect();
        let mut lowering = Lowering { tokens, holes, sources, errors, next_id };
        match entry {
            Entry::File => lowering.frame(tree.root().inner(), &mut module),
            Entry::Piece => lowering.problem(tree.root(), &mut module),
        }
        next_id = lowering.next_id;
    }
    module
}

/// Lowers one parse tree. Identifiers are lowered in the order of the text, so that their ids rise.
struct Lowering<'a> {
    tokens: &'a [Token],
    /// The indices of the tokens that mark a hole.
    holes: Vec<usize>,
    sources: &'a SourceMap,
    errors: &'a mut ErrorStack,
    next_id: u32,
}

impl Lowering<'_> {
    fn id(&mut self) -> NodeId {
        self.next_id += 1;
        NodeId(self.next_id - 1)
    }

    /// The kind of the node's first token.
    fn kind(&self, node: Node) -> Kind {
        self.tokens[node.first()].kind
    }

    fn span(&self, node: Node) -> Span {
        self.span_between(node.first(), node.last())
    }

    fn span_between(&self, first: usize, last: usize) -> Span {
        self.tokens[first].span.to(self.tokens[last].span)
    }

    fn span_of(&self, node: Node, kind: Kind) -> Option<Span> {
        node.token(kind).map(|at| self.tokens[at].span)
    }

    fn ident(&mut self, at: usize) -> Ident {
        let token = &self.tokens[at];
        Ident {
            id: self.id(),
            span: token.span,
            text: token.text(self.sources).into(),
            is_from_macro: !token.is_verbatim(),
        }
    }

    /// The first identifier among the node's own tokens.
    fn find_ident(&mut self, node: Node) -> Option<Ident> {
        node.token(g::ID).map(|at| self.ident(at))
    }

    fn idents(&mut self, node: Node) -> Vec<Ident> {
        list(node.tokens(g::ID).map(|at| self.ident(at)))
    }

    fn frame(&mut self, node: Node, module: &mut Module) {
        for part in node.nodes() {
            match part.rule() {
                g::RULE_MODULE_HEAD => module.name = self.find_ident(part),
                g::RULE_CPP => module.prelude.push(self.cpp(part)),
                g::RULE_ELEMENT => module.system.push(self.element(part)),
                g::RULE_SYSTEM_PART => self.frame(part, module),
                _ => self.problem(part, module),
            }
        }
    }

    fn problem(&mut self, node: Node, module: &mut Module) {
        node.nodes().for_each(|declaration| self.declaration(declaration, &mut module.problem));
    }

    fn element(&mut self, node: Node) -> Element {
        let user_name = node.find(g::RULE_LABEL).map(|label| self.ident(label.first()));
        let devices = node.all(g::RULE_DEVICE).map(|device| Device {
            name: self.ident(device.first()),
            parameters: list(device.nodes().map(|parameter| self.literal(parameter))),
        });
        Element { user_name, devices: list(devices), span: self.span(node) }
    }

    fn cpp(&self, node: Node) -> Cpp {
        let strings = node.tokens(g::CPP_STRING).map(|at| &self.tokens[at]);
        Cpp { lines: list(strings.map(|it| (it.span, literal::cpp_string(&it.bytes(self.sources))))) }
    }
}

/// Collects without spare capacity. Most lists of the tree have one or two items.
fn list<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        if list.len() < 2 {
            list.reserve_exact(1);
        }
        list.push(item);
    }
    list
}
