//! Runs a program under many timings, and tells the story of one that fails. docs/explore.md is the manual.
//!
//! The search itself runs inside the program, in `runtime-cpp/explore/`, which forks for each run.

mod coverage;
mod story;

pub use coverage::Coverage;
pub use story::Ending;

use crate::driver::{Builder, Error, Program, Result};
use crate::timeline::Trace;
use frontend::source::characters;
use std::fs::{self, File};
use std::num::NonZero;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use tempfile::TempDir;

/// The options of a search, on the command line and in a test.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// Stop after so many runs
    #[arg(long, value_name = "N", default_value = "20000")]
    runs: NonZero<u64>,

    /// Stop after so much real time
    #[arg(long, value_name = "DURATION", default_value = "5s")]
    time_limit: String,

    /// End each run after so many steps [default: enough for a program that ends, else 3000]
    #[arg(long, value_name = "N")]
    steps: Option<NonZero<u32>>,

    /// End each run after so much simulated time
    #[arg(long, value_name = "DURATION")]
    stop_after: Option<String>,

    /// Assume that no task computes for longer between two waits, such as `5ms`
    #[arg(long, value_name = "DURATION")]
    slowest: Option<String>,

    /// Choose other random runs
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// Start the clock at this time of day
    #[arg(long, value_name = "HH:MM:SS", default_value = "0:00:00")]
    start_at: String,

    /// Take input values and interrupts from this script
    #[arg(long, value_name = "FILE")]
    pub simulate: Option<PathBuf>,

    /// Give each run this file as its standard input
    #[arg(long, value_name = "FILE")]
    pub stdin: Option<PathBuf>,
}

/// A program that is built for exploring, with its scratch folder.
pub struct Explorer<'a> {
    builder: &'a Builder,
    program: &'a Program,
    search: &'a Search,
    pub executable: PathBuf,
    scratch: TempDir,
}

/// One run, with all that it has left.
pub struct Replay {
    pub status: ExitStatus,
    pub trace: Trace,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// A run that fails.
pub struct Fault {
    /// What repeats it.
    pub token: String,
    pub replay: Replay,
}

impl<'a> Explorer<'a> {
    /// `executable` is built from `program` after [`Program::prepare_for_exploring`].
    pub fn new(
        builder: &'a Builder,
        program: &'a Program,
        search: &'a Search,
        executable: PathBuf,
    ) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("smallpearl-explore-").tempdir();
        let scratch = scratch.map_err(Error::io("write to", &std::env::temp_dir()))?;
        let explorer = Explorer { builder, program, search, executable, scratch };
        // Every run reads these from their start, which a pipe would not allow.
        for (name, given) in [("stdin", &search.stdin), ("script", &search.simulate)] {
            let bytes =
                given.as_ref().map(|path| fs::read(path).map_err(Error::io("read", path))).transpose()?;
            let copy = explorer.path(name);
            fs::write(&copy, bytes.unwrap_or_default()).map_err(Error::io("write", &copy))?;
        }
        Ok(explorer)
    }

    /// Searches until a run fails or the budget is used.
    pub fn search(&self) -> Result<(Coverage, Option<Fault>)> {
        let mut command = self.command(self.builder.command_for(&self.executable)?, None)?;
        let status = self.finish(command.stdout(Stdio::null()))?;
        let result = fs::read(self.path("result.json")).ok().filter(|_| status.success());
        let Some(coverage) = result.and_then(|bytes| serde_json::from_slice::<Coverage>(&bytes).ok()) else {
            return Err(self.refusal(status));
        };
        let Some(plan) = &coverage.plan else { return Ok((coverage, None)) };
        let token = format!("{}{plan}", self.fingerprint());
        if coverage.has_started && coverage.has_hung {
            return Err(Error::new(
                "a run hangs, most likely in inserted C++",
                format!("see where with `--replay {token} --gdb`"),
            ));
        }
        let replay = self.replay(&token)?;
        if !coverage.has_started {
            return Err(self.refusal(replay.status));
        }
        if replay.status.success() {
            return Err(Error::new(
                format!("a run has failed, but its token `{token}` does not repeat that"),
                "look for inserted C++ that does not do the same each time",
            ));
        }
        Ok((coverage, Some(Fault { token, replay })))
    }

    /// Repeats the run that `token` names.
    pub fn replay(&self, token: &str) -> Result<Replay> {
        let mut command = self.command(self.builder.command_for(&self.executable)?, Some(token))?;
        let status = self.finish(command.args(["--trace", "trace.json"]).stdout(self.create("stdout")?))?;
        if !self.path("trace.json").exists() {
            return Err(self.refusal(status));
        }
        let trace = Trace::read(&self.path("trace.json"))?;
        Ok(Replay { status, trace, stdout: self.read("stdout"), stderr: self.stderr() })
    }

    /// Completes `command`, which starts the executable, for the search or for the run of `token`.
    pub fn command(&self, mut command: Command, token: Option<&str>) -> Result<Command> {
        let Search { runs, time_limit, steps, stop_after, slowest, seed, start_at, simulate, .. } =
            self.search;
        let plan = token.map(|token| {
            token.strip_prefix(&self.fingerprint()).ok_or_else(|| {
                Error::new(
                    format!("the token `{token}` belongs to another program, or to other options"),
                    "give the files and options with which it was found, or search again",
                )
            })
        });
        let settings = [
            ("RUNS", Some(runs.to_string())),
            ("TIME_LIMIT", Some(time_limit.clone())),
            ("STEPS", steps.map(|it| it.to_string())),
            ("SLOWEST", slowest.clone()),
            ("SEED", Some(seed.to_string())),
            ("REPLAY", plan.transpose()?.map(str::to_owned)),
        ];
        for (name, value) in settings {
            let name = format!("PEARL_EXPLORE_{name}");
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let origin =
            path::absolute(self.program.folder.join(".")).map_err(Error::io("find", Path::new(".")))?;
        command
            .current_dir(&self.scratch)
            .env("HOME", self.scratch.path())
            .env("PEARL_EXPLORE_ORIGIN", origin);
        // The runs then need not look the same functions up again and again.
        command.env("LD_BIND_NOW", "1").arg(format!("--virtual-time={start_at}"));
        command.args(stop_after.iter().flat_map(|it| ["--stop-after", it]));
        command.args(simulate.iter().flat_map(|_| ["--simulate", "script"]));
        Ok(command)
    }

    /// Tells the sources and options that decide what a plan means from all others.
    fn fingerprint(&self) -> String {
        let Search { stop_after, slowest, start_at, .. } = self.search;
        let mut hasher = blake3::Hasher::new();
        self.program.sources.files().for_each(|(_, file)| _ = hasher.update(file.bytes()));
        hasher.update(format!("{stop_after:?}{slowest:?}{start_at}").as_bytes());
        hasher.update(&self.read("stdin")).update(&self.read("script")).finalize().to_hex()[..4].to_owned()
    }

    fn finish(&self, command: &mut Command) -> Result<ExitStatus> {
        let stdin = File::open(self.path("stdin")).map_err(Error::io("read", &self.path("stdin")))?;
        command
            .stdin(stdin)
            .stderr(self.create("stderr")?)
            .status()
            .map_err(Error::io("start", &self.executable))
    }

    /// Why the program has not begun to run.
    fn refusal(&self, status: ExitStatus) -> Error {
        let mut text = self.stderr().trim_end().replace("`--virtual-time`", "`--start-at`");
        if let (Some(script), Some(rest)) = (&self.search.simulate, text.strip_prefix("script:")) {
            text = format!("{}:{rest}", script.display());
        }
        Error::plain(if text.is_empty() { format!("the search has ended with {status}") } else { text })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn create(&self, name: &str) -> Result<File> {
        File::create(self.path(name)).map_err(Error::io("write", &self.path(name)))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_default()
    }

    fn stderr(&self) -> String {
        characters(&self.read("stderr")).collect()
    }
}
