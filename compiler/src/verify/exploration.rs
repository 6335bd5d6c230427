//! Carries out the `explore` line of a test.

use super::document::Document;
use super::failure::{Kind, Obstacle};
use crate::annotation::{Exploration, Stream, Verdict};
use crate::driver::{self, Builder, Program};
use crate::explore::{Coverage, Ending, Explorer, Fault, Search};
use std::fs;

/// `exploration` with the blocks of `test` as its input. They lie in the folder that is returned.
pub fn with_blocks(
    exploration: &Exploration,
    test: &Document,
) -> std::io::Result<(Exploration, tempfile::TempDir)> {
    let (mut exploration, folder) = (exploration.clone(), tempfile::tempdir()?);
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
pub fn judge(exploration: &Exploration, builder: &Builder, program: &mut Program) -> Result<(), Obstacle> {
    let found = search(exploration, builder, program);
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
    if verdict == Some(exploration.verdict) {
        return Ok(());
    }
    let found = match fault {
        Some(Fault { replay, .. }) => {
            format!("{}\n{}", replay.ending(), replay.story(&program.sources, false))
        }
        None => format!("it sound\n{coverage}"),
    };
    let expected = format!("{:?}", exploration.verdict).to_lowercase();
    Err((Kind::WrongVerdict, format!("expected `{expected}`, but found {found}")))
}

fn search(
    exploration: &Exploration,
    builder: &Builder,
    program: &mut Program,
) -> driver::Result<(Coverage, Option<Fault>)> {
    program.prepare_for_exploring()?;
    Explorer::new(builder, program, &exploration.search, builder.cached_executable(program)?.path)?.search()
}
