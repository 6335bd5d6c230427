//! Statements.

use super::expression::operators;
use super::{Body, Cpp, Expr, Ident, NodeId, OpenClose, Range, Transfer};
use crate::source::Span;

/// A statement with its labels.
#[derive(Debug)]
pub struct Statement {
    pub id: NodeId,
    pub labels: Vec<Ident>,
    /// From the first token after the labels to the `;`.
    pub span: Span,
    pub kind: StatementKind,
}

/// The forms of a [`Statement`].
#[derive(Debug)]
pub enum StatementKind {
    Empty,
    /// `CONT r.CHAR(1) := e` has the target `CONT (r.CHAR(1))`, as it would in an expression.
    Assign {
        target: Expr,
        value: Expr,
    },
    If(Box<If>),
    Case(Box<Case>),
    Loop(Box<Loop>),
    Block(Box<Block>),
    Exit(Option<Ident>),
    Goto(Ident),
    Call(Expr),
    Return(Option<Expr>),
    On(Box<On>),
    Induce(Option<Expr>),
    Tasking(Box<Tasking>),
    Synchronize {
        operation: Synchronization,
        operands: Vec<Expr>,
    },
    Interrupt {
        operation: InterruptOperation,
        operand: Expr,
    },
    OpenClose(Box<OpenClose>),
    Transfer(Box<Transfer>),
    Cpp(Cpp),
    /// A statement with a syntax error.
    Error,
}

/// `IF ... THEN ... ELSE ... FIN;`
#[derive(Debug)]
pub struct If {
    pub condition: Expr,
    pub then: Vec<Statement>,
    pub otherwise: Option<Vec<Statement>>,
    pub fin: Span,
}

/// `CASE ... ALT ... OUT ... FIN;` Either all alternatives have choices, or none has.
#[derive(Debug)]
pub struct Case {
    pub selector: Expr,
    pub alternatives: Vec<Alternative>,
    pub otherwise: Option<Vec<Statement>>,
    pub fin: Span,
}

/// One `ALT`.
#[derive(Debug)]
pub struct Alternative {
    pub choices: Vec<Range>,
    pub statements: Vec<Statement>,
}

/// `FOR ... FROM ... BY ... TO ... WHILE ... REPEAT ... END name;`
#[derive(Debug)]
pub struct Loop {
    pub variable: Option<Ident>,
    pub from: Option<Expr>,
    pub by: Option<Expr>,
    pub to: Option<Expr>,
    pub condition: Option<Expr>,
    pub block: Block,
}

/// `BEGIN ... END name;`, or the like part of a loop.
#[derive(Debug)]
pub struct Block {
    pub body: Body,
    pub name: Option<Ident>,
}

/// `ON signal RST(variable): reaction`
#[derive(Debug)]
pub struct On {
    pub signal: Expr,
    pub rst: Option<Expr>,
    /// A RETURN, GOTO, INDUCE, TERMINATE or block.
    pub reaction: Option<Statement>,
}

/// An operation on a task, with its schedule.
#[derive(Debug)]
pub struct Tasking {
    pub operation: TaskOperation,
    pub schedule: Schedule,
    pub task: Option<Expr>,
    pub priority: Option<Expr>,
}

/// The conditions before a task operation, in the order of the text. The grammar limits their combinations.
#[derive(Debug, Default)]
pub struct Schedule {
    pub at: Option<Expr>,
    pub when: Option<Expr>,
    pub after: Option<Expr>,
    pub all: Option<Expr>,
    pub until: Option<Expr>,
    pub during: Option<Expr>,
}

operators! {
    /// What a [`Tasking`] statement does.
    TaskOperation {
        Activate = "ACTIVATE", Continue = "CONTINUE", Resume = "RESUME", Terminate = "TERMINATE",
        Suspend = "SUSPEND", Prevent = "PREVENT",
    }
}

operators! {
    /// An operation on SEMAs or BOLTs.
    Synchronization {
        Request = "REQUEST", Release = "RELEASE", Enter = "ENTER", Leave = "LEAVE", Reserve = "RESERVE", Free = "FREE",
    }
}

operators! {
    /// An operation on an interrupt.
    InterruptOperation { Enable = "ENABLE", Disable = "DISABLE", Trigger = "TRIGGER" }
}
