//! Lowers types, and the names and dimensions that go with them.

use super::{Lowering, list};
use crate::syntax::ast::*;
use smallpearl_grammar::{Child, Kind, Node, generated as g};

pub fn sized_kind(word: Kind) -> SizedKind {
    match word {
        g::FIXED => SizedKind::Fixed,
        g::FLOAT => SizedKind::Float,
        g::BIT => SizedKind::Bit,
        _ => SizedKind::Char,
    }
}

impl Lowering<'_> {
    /// Lowers the start of an item, a component, a parameter or a reference: all up to the end of its type.
    pub(super) fn typed(&mut self, node: Node) -> Typed {
        let skipped = usize::from(node.rule() == g::RULE_REF_TYPE);
        let (mut names, mut dimensions, mut is_inv) = (Vec::new(), None, false);
        for child in node.children().skip(skipped) {
            match child {
                Child::Node(it) if it.rule() == g::RULE_NAMES => names = self.idents(it),
                Child::Node(it) if matches!(it.rule(), g::RULE_DIMENSIONS | g::RULE_RANK) => {
                    dimensions = Some(self.dimensions(it));
                }
                Child::Token(at) if self.tokens[at].kind == g::INV => is_inv = true,
                _ => {
                    let ty = self.type_at(child);
                    let span = self.tokens[node.first() + skipped].span.to(ty.span);
                    return Typed { span, names, dimensions, is_inv, ty };
                }
            }
        }
        unreachable!("the grammar demands a type")
    }

    fn dimensions(&mut self, node: Node) -> Dimensions {
        let kind = match self.ranges(node) {
            bounds if bounds.is_empty() => DimensionsKind::Rank(node.tokens(g::COMMA).count() + 1),
            bounds => DimensionsKind::Bounds(bounds),
        };
        Dimensions { span: self.span(node), kind }
    }

    pub(super) fn ranges(&mut self, parent: Node) -> Vec<Range> {
        list(parent.nodes().map(|node| {
            let first = self.constant(node.inner());
            let span = self.span(node);
            match node.nodes().nth(1) {
                Some(upper) => Range { span, lower: Some(first), upper: self.constant(upper) },
                None => Range { span, lower: None, upper: first },
            }
        }))
    }

    fn type_at(&mut self, child: Child) -> TypeExpr {
        let at = match child {
            Child::Node(node) => return self.type_in(node),
            Child::Token(at) => at,
        };
        let kind = match self.tokens[at].kind {
            g::TASK => TypeKind::Task,
            g::SEMA => TypeKind::Sema,
            g::BOLT => TypeKind::Bolt,
            g::INTERRUPT => TypeKind::Interrupt,
            g::SIGNAL => TypeKind::Signal,
            g::CLOCK => TypeKind::Clock,
            g::DURATION => TypeKind::Duration,
            _ => TypeKind::Named(self.ident(at)),
        };
        TypeExpr { id: self.id(), span: self.tokens[at].span, kind }
    }

    pub(super) fn type_in(&mut self, node: Node) -> TypeExpr {
        let kind = match node.rule() {
            g::RULE_SIMPLE_TYPE if !matches!(self.kind(node), g::CLOCK | g::DURATION) => {
                let parameter = node.nodes().next().map(|it| Box::new(self.constant(it)));
                TypeKind::Sized(sized_kind(self.kind(node)), parameter)
            }
            g::RULE_ANY_CHAR => TypeKind::AnyChar,
            g::RULE_STRUCT_TYPE => TypeKind::Struct(list(node.nodes().map(|it| self.typed(it)))),
            g::RULE_REF_TYPE => TypeKind::Ref(Box::new(self.typed(node))),
            g::RULE_PROC_TYPE => TypeKind::Proc(Box::new(self.signature(node.inner()))),
            g::RULE_DATION_TYPE => TypeKind::Dation(Box::new(self.dation_type(node))),
            _ => return self.last_type(node),
        };
        TypeExpr { id: self.id(), span: self.span(node), kind }
    }

    /// The type that `node` ends with: a rule of its own, or a single word.
    fn last_type(&mut self, node: Node) -> TypeExpr {
        self.type_at(node.nodes().next().map_or(Child::Token(node.last()), Child::Node))
    }

    pub(super) fn signature(&mut self, node: Node) -> Signature {
        let parameters = node.all(g::RULE_PARAMETER);
        Signature {
            parameters: list(
                parameters.map(|it| Parameter { typed: self.typed(it), by_ident: it.has(g::IDENT) }),
            ),
            result: node.find(g::RULE_VALUE_TYPE).map(|it| self.type_in(it)),
        }
    }

    fn dation_type(&mut self, node: Node) -> DationType {
        let class = node.get(g::RULE_DATION_CLASS);
        DationType {
            direction: match self.tokens[node.first() + 1].kind {
                g::IN => Direction::In,
                g::OUT => Direction::Out,
                _ => Direction::InOut,
            },
            is_system: node.has(g::SYSTEM),
            is_basic: class.has(g::BASIC),
            class: match self.tokens[class.last()].kind {
                g::ALPHIC => DationClass::Alphic,
                g::ALL => DationClass::All,
                _ => DationClass::Typed(self.last_type(class)),
            },
            dim: node.find(g::RULE_DIM).map(|dim| self.dim(dim)),
            access: node.find(g::RULE_ACCESS).map(|access| self.access(access)),
        }
    }

    fn dim(&mut self, node: Node) -> Dim {
        let mut extents = Vec::from_iter(node.has(g::STAR).then_some(Extent::Unbounded));
        extents.extend(node.nodes().map(|extent| Extent::Given(self.constant(extent))));
        extents.resize_with(node.tokens(g::COMMA).count() + 1, || Extent::Unstated);
        Dim { extents, tfu: self.span_of(node, g::TFU), tfu_max: self.span_of(node, g::MAX) }
    }

    fn access(&self, node: Node) -> Access {
        Access {
            mode: match self.kind(node) {
                g::DIRECT => AccessMode::Direct,
                g::FORWARD => AccessMode::Forward,
                _ => AccessMode::Forback,
            },
            mode_span: self.tokens[node.first()].span,
            is_cyclic: node.has(g::CYCLIC),
            is_stream: !node.has(g::NOSTREAM),
        }
    }
}
