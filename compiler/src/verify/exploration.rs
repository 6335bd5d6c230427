//! The `explore` line of a test.

use super::annotation::Stream;
use super::document::Document;
use super::failure::{Kind, Obstacle, misuse};
use crate::driver::{self, Builder, Program};
use crate::explore::{Coverage, Ending, Explorer, Fault, Search};
use clap::{Parser, ValueEnum};
use std::fs;

/// What follows the word `explore`.
#[derive(Clone, Debug, Parser)]
#[command(name = "explore", no_binary_name = true, disable_help_flag = true)]
#[command(mut_arg("time_limit", |it| it.default_value("10min")))]
pub struct Exploration {
    verdict: Verdict,
    #[command(flatten)]
    search: Search,
}

/// What the search must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Verdict {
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

    /// Searches, and tells what speaks against the test.
    pub fn judge(&self, builder: &Builder, program: &mut Program) -> Result<(), Obstacle> {
        let found = self.search(builder, program);
        program.is_explored = false;
        let (coverage, fault) = found.map_err(|error| (Kind::BuildFailure, error.to_string()))?;
        let verdict = match fault.as_ref().map(|it| it.replay.ending()) {
            None => Some(Verdict::Sound),
            Some(Ending::Standstill) => Some(Verdict::Standstill),
            Some(Ending::Livelock) => Some(Verdict::Livelock),
            Some(Ending::Signal) => Some(Verdict::Signal),
            Some(Ending::Status(_)) => Some(Verdict::Status),
            Some(Ending::Crash(_)) => None,
        };
        if verdict == Some(self.verdict) {
            return Ok(());
        }
        let found = match fault {
            Some(Fault { replay, .. }) => {
                format!("{}\n{}", replay.ending(), replay.story(&program.sources, false))
            }
            None => format!("it sound\n{coverage}"),
        };
        let expected = format!("{:?}", self.verdict).to_lowercase();
        Err((Kind::WrongVerdict, format!("expected `{expected}`, but found {found}")))
    }

    fn search(&self, builder: &Builder, program: &mut Program) -> driver::Result<(Coverage, Option<Fault>)> {
        program.prepare_for_exploring()?;
        Explorer::new(builder, program, &self.search, builder.cached_executable(program)?.path)?.search()
    }
}
