//! The syntax tree: immutable, `Send`, with ids for side tables, spans for messages and error nodes for holes.
//!
//! The tree admits more than the language does wherever a static check can explain the mistake better than a
//! syntax error could.

mod declaration;
mod expression;
mod io;
mod queries;
mod statement;

pub use declaration::*;
pub use expression::*;
pub use io::*;
pub use statement::*;

use crate::source::Span;

/// Identifies a node within its module. Ids are dense, from 0 upwards, and the ids of
/// [`Ident`]s rise in the order of the preprocessed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// One occurrence of an identifier.
#[derive(Clone, Debug)]
pub struct Ident {
    pub id: NodeId,
    pub span: Span,
    pub text: Box<str>,
    /// Whether the source says something else at `span`, which an edit must then leave alone.
    pub is_from_macro: bool,
}

/// `MODULE ... MODEND;`
#[derive(Debug)]
pub struct Module {
    /// `None` if a syntax error took it.
    pub name: Option<Ident>,
    pub span: Span,
    /// The insertions before `PROBLEM`, those of the SYSTEM part included.
    pub prelude: Vec<Cpp>,
    pub system: Vec<Element>,
    pub problem: Vec<Declaration>,
    /// Whether a syntax error, or an include that failed, cost any text of this module.
    pub has_holes: bool,
    /// Whether the preprocessor failed to supply text, which may have declared any name.
    pub lacks_text: bool,
}

/// `name: Device(...) --- Provider;` in the SYSTEM part.
#[derive(Debug)]
pub struct Element {
    pub span: Span,
    pub user_name: Option<Ident>,
    /// The element's device, then its providers. Empty after a syntax error.
    pub devices: Vec<Device>,
}

/// A system or user name with its parameters, which are literals.
#[derive(Debug)]
pub struct Device {
    pub name: Ident,
    pub parameters: Vec<Expr>,
}

/// `__cpp__("...");`
#[derive(Debug)]
pub struct Cpp {
    /// Each string without its quotes, with `\"` and `\\` resolved.
    pub lines: Vec<(Span, Vec<u8>)>,
}
