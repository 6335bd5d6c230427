//! The PEARL grammar of smallpearl and the parser generated from it.
