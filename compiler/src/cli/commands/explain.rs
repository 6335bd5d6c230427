//! `smallpearl explain`

use crate::cli::report;
use crate::driver::Result;
use frontend::diagnostics::Code;
use frontend::diagnostics::explanations::{self, EXPLANATIONS};
use itertools::Itertools;
use std::process::ExitCode;

/// Explain a message, with a wrong and a right example
#[derive(clap::Args)]
pub struct Explain {
    /// The code in a message's brackets; without one, all codes are listed
    code: Option<Code>,

    /// Print all explanations as a Markdown page
    #[arg(long, conflicts_with = "code")]
    markdown: bool,
}

impl Explain {
    pub fn run(self) -> Result<ExitCode> {
        report::print(match self.code {
            Some(code) => code.explanation().to_text(),
            None if self.markdown => explanations::page(),
            None => list(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list() -> String {
    let topics = EXPLANATIONS.iter().chunk_by(|it| it.topic);
    let mut lists = topics.into_iter().map(|(topic, entries)| {
        format!("{topic}\n    {}\n", entries.map(|it| it.code.name()).join("\n    "))
    });
    lists.join("\n")
}
