//! The `explore` line of a test.

use super::annotation::Stream;
use super::document::Document;
use super::failure::Kind;
use crate::driver::{Builder, Error, Program, Result};
use crate::explore::{Explorer, Search};
use clap::Parser;
use std::fs;

/// What follows the word `explore`.
#[derive(Clone, Debug, Parser)]
#[command(name = "explore", no_binary_name = true, disable_help_flag = true)]
#[command(mut_arg("time_limit", |it| it.default_value("10min")))]
pub struct Exploration {
    #[arg(value_parser = ["sound", "standstill", "signal", "status"])]
    verdict: String,
    #[command(flatten)]
    search: Search,
}

impl Exploration {
    pub fn read(words: &[String]) -> std::result::Result<Exploration, String> {
        if words.is_empty() {
            return Err("`explore` needs `sound`, `standstill`, `signal` or `status`".to_owned());
        }
        Exploration::try_parse_from(words).map_err(|error| {
            let text = error.to_string();
            format!("in `explore`: {}", text.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })
    }

    /// The same, with the blocks of `test` as its input. They lie in the folder that is returned.
    pub fn with_blocks(&self, test: &Document) -> std::io::Result<(Exploration, tempfile::TempDir)> {
        let (mut exploration, folder) = (self.clone(), tempfile::tempdir()?);
        let Search { stdin, simulate, .. } = &mut exploration.search;
        for (stream, path) in [(Stream::Stdin, stdin), (Stream::Simulate, simulate)] {
            *path = path.take().map(|it| test.path().with_file_name("").join(it));
            if let Some((_, bytes)) = test.block(stream) {
                fs::write(path.insert(folder.path().join(stream.name())), bytes)?;
            }
        }
        Ok((exploration, folder))
    }

    /// Searches, and replays what it finds. Gives what speaks against the test.
    pub fn objection(&self, builder: &Builder, program: &mut Program) -> Option<(Kind, String)> {
        let found = self.find(builder, program);
        program.is_explored = false;
        match found {
            Err(error) => Some((Kind::BuildFailure, error.to_string())),
            Ok((verdict, _)) if verdict.contains(&self.verdict) => None,
            Ok((verdict, details)) => Some((
                Kind::WrongVerdict,
                format!("expected `{}`, but found {verdict}\n{details}", self.verdict),
            )),
        }
    }

    fn find(&self, builder: &Builder, program: &mut Program) -> Result<(String, String)> {
        program.prepare_for_exploring()?;
        let explorer =
            Explorer::new(builder, program, &self.search, builder.cached_executable(program)?.path)?;
        let coverage = explorer.search()?;
        let Some(token) = explorer.token(&coverage) else {
            return Ok(("it sound".to_owned(), coverage.to_string()));
        };
        let replay = explorer.replay(&token)?;
        if replay.status.success() {
            return Err(Error::plain(format!("the token `{token}` does not repeat the failure")));
        }
        Ok((replay.ending(), replay.story(&program.sources, false)))
    }
}
