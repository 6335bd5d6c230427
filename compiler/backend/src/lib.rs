//! The back end of smallpearl: from a module without errors to C++. It reports nothing.

pub mod codegen;
pub mod facts;
