//! Expressions. Constants (3.7) and names (4.1) are expressions too.

use super::{Ident, NodeId, TypeExpr};
use crate::source::Span;

/// An expression, with its grouping resolved as 4.1 and 3.7 say.
#[derive(Debug)]
pub struct Expr {
    pub id: NodeId,
    pub span: Span,
    pub kind: ExprKind,
}

/// The forms of an [`Expr`].
#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Nil,
    Name(Ident),
    /// `base(arguments)`: indices or a call, as the type of `base` will tell.
    Apply {
        base: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// `array(indices, first:last)`
    Slice {
        array: Box<Expr>,
        indices: Vec<Expr>,
        first: Box<Expr>,
        last: Box<Expr>,
    },
    Component {
        base: Box<Expr>,
        name: Ident,
    },
    Selection(Box<Selection>),
    Parenthesized(Box<Expr>),
    Monadic {
        operator: Monadic,
        operand: Box<Expr>,
    },
    Dyadic {
        operator: Dyadic,
        operator_span: Span,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Try(Vec<Expr>),
    Task(Option<Box<Expr>>),
    Prio(Option<Box<Expr>>),
    SizeOf {
        operand: Box<Expr>,
        measure: Measure,
    },
    SizeOfType(Box<TypeExpr>),
    /// A mistake that has been reported.
    Error,
}

/// A decoded literal. It has no sign.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// The precision is at most 63. Whether the value fits it depends on a sign, and is checked with the types.
    Fixed {
        value: i64,
        precision: Option<u8>,
    },
    /// The text stays, since LENGTH may decide what it is rounded to. The precision is 23 or 52.
    Float {
        digits: Box<str>,
        precision: Option<u8>,
    },
    /// Left-aligned: bit 1 is the top bit of `bits`.
    Bit {
        bits: u64,
        length: u8,
    },
    Char(Vec<u8>),
    /// Microseconds since midnight.
    Clock(i64),
    /// Microseconds.
    Duration(i64),
}

/// `base.BIT(first:last)` or `base.CHAR(first:last)`
#[derive(Debug)]
pub struct Selection {
    pub base: Expr,
    pub dot: Span,
    pub of_bits: bool,
    pub first: Expr,
    pub last: Option<Expr>,
    /// `k`, if `last` is the tokens of `first` again, followed by nothing (0) or by `+ k` with an integer literal.
    pub offset: Option<i64>,
}

/// What `SIZEOF` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Bytes,
    Max,
    Length,
}

macro_rules! operators {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $text,)*
                })
            }
        }
    };
}
pub(super) use operators;

operators! {
    /// An operator with one operand.
    Monadic {
        Plus = "+", Minus = "-", Not = "NOT", Abs = "ABS", Sign = "SIGN", Cont = "CONT", Lwb = "LWB", Upb = "UPB",
        Entier = "ENTIER", Round = "ROUND", ToFixed = "TOFIXED", ToFloat = "TOFLOAT", ToBit = "TOBIT",
        ToChar = "TOCHAR", Sqrt = "SQRT", Sin = "SIN", Cos = "COS", Tan = "TAN", Atan = "ATAN", Tanh = "TANH",
        Exp = "EXP", Ln = "LN",
    }
}

operators! {
    /// An operator with two operands.
    Dyadic {
        Power = "**", Fit = "FIT", Lwb = "LWB", Upb = "UPB", Multiply = "*", Divide = "/", Quotient = "//",
        Rem = "REM", Add = "+", Subtract = "-", Cat = "CAT", Shift = "SHIFT", Cshift = "CSHIFT", Less = "<",
        LessEqual = "<=", Greater = ">", GreaterEqual = ">=", Equal = "==", NotEqual = "/=", Is = "IS",
        Isnt = "ISNT", And = "AND", Or = "OR", Exor = "EXOR",
    }
}

impl Expr {
    /// The expression inside any redundant parentheses.
    pub fn unparenthesized(&self) -> &Expr {
        let mut inner = self;
        while let ExprKind::Parenthesized(next) = &inner.kind {
            inner = next;
        }
        inner
    }

    /// The identifier that a name with indices, components and selections starts with.
    pub fn head(&self) -> Option<&Ident> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            ExprKind::Apply { base, .. }
            | ExprKind::Component { base, .. }
            | ExprKind::Slice { array: base, .. }
            | ExprKind::Parenthesized(base) => base.head(),
            ExprKind::Selection(selection) => selection.base.head(),
            _ => None,
        }
    }
}
