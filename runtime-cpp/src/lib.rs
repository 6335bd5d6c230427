//! The C++ runtime of smallpearl, embedded as source, with its tables of signals and devices.
//!
//! To build it, write [`SOURCES`] to a folder, compile each of [`units`] with [`COMPILE_FLAGS`],
//! [`RUNTIME_FLAGS`] and `-I` for [`INCLUDE_FOLDER`], and put the objects in one static archive. Their
//! file names are unique, and [`SWITCH_UNIT`] has flags of its own. Programs are compiled with [`COMPILE_FLAGS`] and the same `-I`, and linked
//! with the archive and [`LINK_FLAGS`].

mod catalogue;
pub mod devices;
pub mod signals;

/// Every header and source, as (relative path, text), sorted by path.
pub static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The folder among [`SOURCES`] that holds `pearl.hpp`.
pub const INCLUDE_FOLDER: &str = "include";

/// What the runtime and every program must be compiled with, whatever the optimisation.
pub const COMPILE_FLAGS: &[&str] = &["-std=c++17", "-ffp-contract=off"];

/// What the runtime is compiled with in addition, so that a program links only what it uses.
pub const RUNTIME_FLAGS: &[&str] = &["-ffunction-sections", "-fdata-sections"];

/// The unit that switches between the stacks of tasks.
pub const SWITCH_UNIT: &str = "platform/fiber.cpp";

/// What that unit is compiled with last, as far as the compiler knows these flags.
///
/// The switch returns on another stack, which a shadow stack (x86's SHSTK, ARM's GCS) forbids. One object without the
/// mark keeps it from the whole program. The protection of indirect branches stays. Since g++ 14 the values of
/// `-fcf-protection` add up until `none`, and link-time optimisation would mark the code anew.
pub const SWITCH_FLAGS_IF_KNOWN: &[&str] =
    &["-fcf-protection=none", "-fcf-protection=branch", "-mbranch-protection=pac-ret+bti", "-fno-lto"];

/// What follows the archive when a program is linked.
pub const LINK_FLAGS: &[&str] = &["-Wl,--gc-sections", "-pthread"];

/// The paths of the translation units among [`SOURCES`].
pub fn units() -> impl Iterator<Item = &'static str> {
    SOURCES.iter().map(|(path, _)| *path).filter(|path| path.ends_with(".cpp"))
}
