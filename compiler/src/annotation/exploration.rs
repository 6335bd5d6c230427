//! The form of the `explore` line.

use super::misuse;
use crate::explore::Search;
use clap::{Parser, ValueEnum};

/// What follows the word `explore`.
#[derive(Clone, Debug, Parser)]
#[command(name = "explore", no_binary_name = true, disable_help_flag = true)]
#[command(mut_arg("time_limit", |it| it.default_value("10min")))]
pub struct Exploration {
    pub verdict: Verdict,
    #[command(flatten)]
    pub search: Search,
}

/// What the search must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Verdict {
    Sound,
    Standstill,
    Livelock,
    Signal,
    Status,
}

impl Exploration {
    pub fn read(words: &[String]) -> Result<Exploration, String> {
        if words.is_empty() {
            return Err("`explore` needs `sound`, `standstill`, `livelock`, `signal` or `status`".to_owned());
        }
        Exploration::try_parse_from(words).map_err(|error| misuse("explore", &error))
    }
}
