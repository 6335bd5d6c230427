//! From source bytes to the syntax tree. Only this module sees ANTLR's types.

pub mod ast;
