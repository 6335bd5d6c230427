//! Declarations, specifications and types as they are written.

use super::{Cpp, Entry, Expr, Ident, NodeId, Statement};
use crate::source::Span;

/// What may stand in a PROBLEM part or at the start of a body.
#[derive(Debug)]
pub enum Declaration {
    Length(Length),
    Type(TypeDefinition),
    /// One item of a `DCL`.
    Object(Object),
    /// One item of an `SPC`.
    Specification(Object),
    Format(FormatDefinition),
    Routine(Routine),
    Cpp(Cpp),
    /// A declaration with a syntax error, and the names that it may have meant to introduce.
    Error(Vec<Ident>),
}

/// `LENGTH FIXED(15);`
#[derive(Debug)]
pub struct Length {
    pub kind: SizedKind,
    pub kind_span: Span,
    pub parameter: Expr,
}

/// The types that take a precision or a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SizedKind {
    Fixed,
    Float,
    Bit,
    Char,
}

/// `TYPE name ...;`
#[derive(Debug)]
pub struct TypeDefinition {
    pub name: Ident,
    pub ty: TypeExpr,
}

/// `name: FORMAT(...);`
#[derive(Debug)]
pub struct FormatDefinition {
    pub name: Ident,
    pub entries: Vec<Entry>,
}

/// Names with what they are: the part that objects, components and parameters have in common.
#[derive(Debug)]
pub struct Typed {
    /// From the first token, which may be the `(` of the names, to the end of the type.
    pub span: Span,
    /// Empty for the target of a REF and for a parameter without a name.
    pub names: Vec<Ident>,
    pub dimensions: Option<Dimensions>,
    pub is_inv: bool,
    pub ty: TypeExpr,
}

/// The parentheses that make an array.
#[derive(Debug)]
pub struct Dimensions {
    pub span: Span,
    pub kind: DimensionsKind,
}

/// Bounds, or only their number.
#[derive(Debug)]
pub enum DimensionsKind {
    Bounds(Vec<Range>),
    Rank(usize),
}

/// `lower:upper` or only `upper`: a dimension, or a choice of a CASE.
#[derive(Debug)]
pub struct Range {
    pub span: Span,
    pub lower: Option<Expr>,
    pub upper: Expr,
}

/// One item of a `DCL` or an `SPC`. Either may carry any attribute; the checks say which are allowed.
#[derive(Debug)]
pub struct Object {
    pub typed: Typed,
    pub global: Option<Global>,
    pub init: Option<Vec<Expr>>,
    pub preset: Option<Vec<Expr>>,
    pub created: Option<Ident>,
    /// The target of `IDENT(...)`, in a specification of one name only.
    pub alias: Option<Expr>,
}

/// `GLOBAL` or `GLOBAL(module)`.
#[derive(Debug)]
pub struct Global {
    pub span: Span,
    pub module: Option<Ident>,
}

/// A type as it is written.
#[derive(Debug)]
pub struct TypeExpr {
    pub id: NodeId,
    pub span: Span,
    pub kind: TypeKind,
}

/// The forms of a [`TypeExpr`].
#[derive(Debug)]
pub enum TypeKind {
    Sized(SizedKind, Option<Box<Expr>>),
    Clock,
    Duration,
    /// `CHAR()`, directly after REF only.
    AnyChar,
    Named(Ident),
    Struct(Vec<Typed>),
    Ref(Box<Typed>),
    Proc(Box<Signature>),
    Dation(Box<DationType>),
    Task,
    Sema,
    Bolt,
    Interrupt,
    Signal,
}

/// The parameters and the result of a procedure.
#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeExpr>,
}

/// One parameter, or several of one type.
#[derive(Debug)]
pub struct Parameter {
    pub typed: Typed,
    pub by_ident: bool,
}

/// `DATION OUT ALPHIC DIM(*,80) FORWARD`
#[derive(Debug)]
pub struct DationType {
    pub direction: Direction,
    pub is_system: bool,
    pub is_basic: bool,
    pub class: DationClass,
    pub dim: Option<Dim>,
    pub access: Option<Access>,
}

/// Which way data may flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// What a dation transfers.
#[derive(Debug)]
pub enum DationClass {
    Alphic,
    All,
    Typed(TypeExpr),
}

/// `DIM(...) [TFU [MAX]]`
#[derive(Debug)]
pub struct Dim {
    pub extents: Vec<Extent>,
    pub tfu: Option<Span>,
    pub tfu_max: Option<Span>,
}

/// One place in a `DIM`.
#[derive(Debug)]
pub enum Extent {
    /// `*`
    Unbounded,
    Given(Expr),
    /// Left empty, as in `DIM(,)`.
    Unstated,
}

/// `FORWARD NOCYCL STREAM` and its like, with the defaults filled in.
#[derive(Debug)]
pub struct Access {
    pub mode: AccessMode,
    pub mode_span: Span,
    pub is_cyclic: bool,
    pub is_stream: bool,
}

/// How a dation may be positioned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessMode {
    Direct,
    Forward,
    Forback,
}

/// A procedure or a task.
#[derive(Debug)]
pub struct Routine {
    pub name: Ident,
    pub span: Span,
    pub kind: RoutineKind,
    pub global: Option<Global>,
    pub body: Body,
}

/// The header of a [`Routine`].
#[derive(Debug)]
pub enum RoutineKind {
    Procedure(Signature),
    Task {
        priority: Option<Expr>,
        is_main: bool,
    },
    /// A header with a syntax error, and the names that may have been meant as its parameters.
    Error(Vec<Ident>),
}

/// The declarations and statements of a routine, block or loop. Each body is a scope.
#[derive(Debug)]
pub struct Body {
    pub id: NodeId,
    pub declarations: Vec<Declaration>,
    pub statements: Vec<Statement>,
    /// The closing `END`.
    pub end: Span,
    /// Whether a syntax error cost any text in it, at any depth, or made its nesting a guess.
    pub has_holes: bool,
}
