//! `smallpearl explore`

use super::{debug, status};
use crate::cli::arguments::Linking;
use crate::cli::{child, report};
use crate::driver::{Builder, Permissions, Program, Result, check_output, write_output};
use crate::explore::{Explorer, Fault, Replay, Search};
use crate::timeline::Axis;
use frontend::link::Extent;
use std::path::PathBuf;
use std::process::ExitCode;

/// Search a program's timings for a standstill, a livelock, an unhandled signal or a failing exit status
#[derive(clap::Args)]
pub struct Explore {
    /// Repeat the one run that this token names, with its output
    #[arg(long, value_name = "TOKEN")]
    replay: Option<String>,

    /// Repeat it under gdb
    #[arg(long, requires = "replay", conflicts_with_all = ["timeline", "target"])]
    gdb: bool,

    /// Draw the failing run as a web page
    #[arg(long, value_name = "FILE.html")]
    timeline: Option<PathBuf>,

    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    search: Search,
}

impl Explore {
    pub fn run(self) -> Result<ExitCode> {
        let Some(program) = self.linking.analysis.load(&self.linking.files, Extent::Whole)? else {
            return Ok(ExitCode::FAILURE);
        };
        program.prepare_for_exploring()?;
        let program = &*program;
        let given = self.search.simulate.iter().chain(&self.search.stdin).map(PathBuf::as_path);
        if let Some(page) = &self.timeline {
            check_output(page, program.files().chain(given))?;
        }
        let mut settings = self.linking.settings();
        if self.gdb {
            (settings.debug_info, settings.optimize) = (true, false);
        }
        let builder = Builder::new(settings)?;
        let built = builder.cached_executable(program)?;
        report::remarks(&built);
        let explorer = Explorer::new(&builder, program, &self.search, built.path)?;
        match &self.replay {
            Some(token) if self.gdb => {
                let gdb = debug::gdb(&explorer.executable, &["-ex".into(), EXEC_WRAPPER.into()])?;
                child::wait_for(&mut explorer.command(gdb, Some(token))?).map(child::exit_code)
            }
            Some(token) => {
                let replay = explorer.replay(token)?;
                report::print(&replay.stdout)?;
                let story = replay.story(&program.sources, true);
                report::print(format!("the run ends with {}\n\n{story}", replay.ending()))?;
                self.draw(&replay, program).map(|()| status(replay.status.success()))
            }
            None => self.search(&explorer, program),
        }
    }

    fn search(&self, explorer: &Explorer, program: &Program) -> Result<ExitCode> {
        let (coverage, fault) = explorer.search()?;
        let Some(Fault { token, replay }) = fault else {
            let page =
                if self.timeline.is_some() { "drew no timeline, since no run has failed\n" } else { "" };
            return report::print(format!("{coverage}{page}")).map(|()| ExitCode::SUCCESS);
        };
        report::print(format!(
            "found {}: {}\n\n{}\nto repeat this run, add `--replay {token}`; to debug it, also `--gdb`\n",
            replay.ending(),
            coverage.effort(),
            replay.story(&program.sources, false)
        ))?;
        self.draw(&replay, program).map(|()| ExitCode::FAILURE)
    }

    fn draw(&self, replay: &Replay, program: &Program) -> Result<()> {
        let Some(page) = &self.timeline else { return Ok(()) };
        let title = format!("{}: {}", self.linking.files[0].display(), replay.ending());
        write_output(
            page,
            replay.trace.to_html(&title, &program.sources, Axis::Steps).as_bytes(),
            Permissions::Data,
        )
    }
}

/// Lets each `run` of gdb begin as a run of the search does: with the given input, and without files.
const EXEC_WRAPPER: &str = r#"set exec-wrapper sh -c 'rm -rf files; exec "$0" "$@" <stdin'"#;
