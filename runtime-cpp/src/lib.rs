//! The C++ runtime of smallpearl, embedded as source.
