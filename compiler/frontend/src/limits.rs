//! The limits on a program. They lie well above real use, and keep time, memory and stack in bounds.

/// The bytes of a source file together with all that it includes.
pub const SOURCE_BYTES: usize = 32 << 20;

/// The tokens of a source file after preprocessing.
pub const TOKENS: usize = 4_000_000;

/// Blocks within blocks, and brackets within brackets.
pub const NESTING: usize = 2_000;

/// The operators and selections of one expression. Of the brackets and list items in it, only the longest counts.
pub const CHAINED_OPERATORS: usize = 10_000;

/// Included files within included files.
pub const INCLUDE_DEPTH: usize = 100;

/// The inclusions that one source file causes.
pub const INCLUSIONS: usize = 10_000;

/// Macros within macros.
pub const MACRO_DEPTH: usize = 200;

/// The tokens that macros yield in one source file, those that are replaced again included.
pub const MACRO_TOKENS: usize = 2_000_000;

/// The syntax errors after which the rest of a file is left unread.
pub const SYNTAX_ERRORS: usize = 200;

/// The syntax errors in a file past which `check --fix` leaves it alone.
pub const SYNTAX_ERRORS_TO_FIX: usize = 20_000;

/// The messages that one run shows.
pub const MESSAGES: usize = 1_000;

/// The size of one variable or type, of all variables of a module, and of all those of a routine.
pub const OBJECT_BYTES: u64 = 1 << 30;

/// The size of the variables of all modules of a program.
pub const PROGRAM_BYTES: u64 = 2000 << 20;

/// The entries of one list after BY, with the lists that `R` names inserted.
pub const FORMAT_ENTRIES: usize = 10_000;

/// The parameters of all procedure types that lie within one procedure type.
pub const NESTED_PARAMETERS: usize = 10_000;
