//! Input and output statements, and their lists of formats and positions.

use super::expression::operators;
use super::{Expr, Ident};
use crate::source::Span;

/// `OPEN dation BY ...;` or `CLOSE dation BY ...;`
#[derive(Debug)]
pub struct OpenClose {
    pub is_open: bool,
    pub dation: Expr,
    pub arguments: Vec<OpenArgument>,
}

/// One argument of OPEN or CLOSE.
#[derive(Debug)]
pub enum OpenArgument {
    Mode(OpenMode),
    Idf(Expr),
    Rst(Expr),
}

operators! {
    /// The arguments of OPEN and CLOSE that are one word.
    OpenMode { Old = "OLD", New = "NEW", Any = "ANY", Can = "CAN", Prm = "PRM" }
}

/// A statement that moves data.
#[derive(Debug)]
pub struct Transfer {
    pub operation: TransferOperation,
    pub items: Vec<Expr>,
    /// The dation, or the string of a CONVERT.
    pub partner: Expr,
    /// Empty without BY.
    pub entries: Vec<Entry>,
}

operators! {
    /// What a [`Transfer`] does.
    TransferOperation {
        Put = "PUT", Get = "GET", Write = "WRITE", Read = "READ", Send = "SEND", Take = "TAKE",
        ConvertTo = "CONVERT", ConvertFrom = "CONVERT",
    }
}

impl TransferOperation {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Get | Self::Read | Self::Take | Self::ConvertFrom)
    }

    pub fn is_convert(self) -> bool {
        matches!(self, Self::ConvertTo | Self::ConvertFrom)
    }

    /// Whether the items pass through formats.
    pub fn is_formatted(self) -> bool {
        matches!(self, Self::Put | Self::Get) || self.is_convert()
    }
}

/// One entry of the list after BY, or of a FORMAT.
#[derive(Debug)]
pub struct Entry {
    /// Without the factor.
    pub span: Span,
    pub factor: Option<Expr>,
    pub kind: EntryKind,
}

/// The forms of an [`Entry`]. The grammar limits the number of operands.
#[derive(Debug)]
pub enum EntryKind {
    Format(Format, Vec<Expr>),
    Position(Position, Vec<Expr>),
    /// `R(name)`
    Remote(Ident),
    /// `S(name)`, which is reserved.
    Reserved,
    Group(Vec<Entry>),
}

operators! {
    /// A format. `B1` is [`Format::B`].
    Format { F = "F", E = "E", E3 = "E3", A = "A", B = "B", B2 = "B2", B3 = "B3", B4 = "B4", T = "T", D = "D", List = "LIST" }
}

operators! {
    /// A position. The operands of RST and SOP are variables.
    Position {
        Rst = "RST", Eof = "EOF", X = "X", Skip = "SKIP", Page = "PAGE", Col = "COL", Line = "LINE", Pos = "POS",
        Adv = "ADV", Sop = "SOP",
    }
}
