//! A compiler from the real-time language PEARL to C++. The modules stand in running order.

pub mod limits;

pub mod source;

pub mod diagnostics;

pub mod syntax;
