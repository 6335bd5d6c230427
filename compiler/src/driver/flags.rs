//! Every flag that the driver chooses for the C++ compiler. Those that the language needs are the runtime crate's.

use super::Settings;

/// How generated code is optimised. Naming `-ftree-vectorize` lets g++ take loops of unknown length too.
const OPTIMIZED: &[&str] = &["-O2", "-ftree-vectorize", "-fno-math-errno"];
pub const UNOPTIMIZED: &[&str] = &["-O0"];

/// How the runtime is optimised, whatever the program asks for.
const RUNTIME: &[&str] = &["-O2"];

const SANITIZERS: &[&str] = &["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
const SANITIZED: &[&str] = &["-O1", "-g", "-fno-omit-frame-pointer", "-fsanitize-address-use-after-scope"];

/// Faster linkers than the default one, each with the program that it needs. The first that works is taken.
pub const LINKERS: &[(&str, &str)] = &[("-fuse-ld=gold", "ld.gold")];

/// Flags for generated code that only some compilers know.
pub const IF_KNOWN: &[&str] = &[
    // Otherwise the speed of a small loop varies by a fifth with where the linker happens to put it.
    "-falign-loops=32",
    // clang++ by itself allows 256 brackets within each other, and one operator of an expression takes several.
    "-fbracket-depth=50000",
];

/// For generated code and the user's C++ sources.
pub fn program(settings: &Settings) -> Vec<&'static str> {
    let mut flags = smallpearl_runtime::COMPILE_FLAGS.to_vec();
    flags.extend(if settings.sanitize { [SANITIZERS, SANITIZED].concat() } else { Vec::new() });
    flags.extend(match (settings.optimize, settings.sanitize) {
        (false, _) => UNOPTIMIZED,
        (true, false) => OPTIMIZED,
        (true, true) => &[],
    });
    flags.extend(settings.debug_info.then_some("-g"));
    flags
}

pub fn runtime(settings: &Settings) -> Vec<&'static str> {
    let chosen = if settings.sanitize { &[SANITIZERS, SANITIZED].concat() } else { RUNTIME };
    [smallpearl_runtime::COMPILE_FLAGS, smallpearl_runtime::RUNTIME_FLAGS, chosen].concat()
}

/// What follows the runtime's archive.
pub fn link(settings: &Settings) -> Vec<&'static str> {
    [smallpearl_runtime::LINK_FLAGS, if settings.sanitize { SANITIZERS } else { &[] }].concat()
}
