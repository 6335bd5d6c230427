//! The settings that change what a program means.

use crate::syntax::ParseOptions;

/// The variant of the language (2.10).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Standard {
    #[default]
    OpenPearl,
    Pearl90,
}

/// How to read and judge a program.
#[derive(Clone, Default)]
pub struct Options {
    pub standard: Standard,
    pub parse: ParseOptions,
}
