//! The PEARL grammar of smallpearl and the parser generated from it.
//!
//! The generated code is generic. It is instantiated here, behind plain functions, so that it is compiled once and
//! no other crate meets ANTLR's types.

mod automaton;
mod lexer;
mod parser;
mod vocabulary;

/// The generated parser, with a constant for each kind of token (`IF`) and for each rule (`RULE_IF_HEAD`).
#[path = "generated/small_pearl_parser.rs"]
pub mod generated;
#[path = "generated/small_pearl_lexer.rs"]
mod generated_lexer;

pub use automaton::{Automaton, State};
pub use lexer::lex;
pub use parser::{Child, Entry, Node, Tree, parse};
pub use vocabulary::{keyword, keywords, kind_name, kinds, spelling};

/// The kind of a token.
pub type Kind = i32;

/// The number of a parser rule.
pub type Rule = usize;
