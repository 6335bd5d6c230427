//! Builds and runs the program of a run test, and compares what comes out.

use super::diff::line_diff;
use super::document::Document;
use super::exploration;
use super::failure::{Failure, Kind, Obstacle, abridged};
use super::isolation::isolated;
use crate::annotation::Stream;
use crate::driver::{self, Builder, Program};
use frontend::source::characters;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;
use wait_timeout::ChildExt;

/// What a program may write to stdout, and again to stderr.
const OUTPUT_BYTES: usize = 16 << 20;

/// How long the C++ compiler may take for one test.
const BUILD_LIMIT: Duration = Duration::from_secs(20 * 60);

/// How long the output may stay open after the program's end, which only a process that it has started can cause.
const DRAIN_LIMIT: Duration = Duration::from_secs(5);

/// How long a program that is out of time gets to list its tasks.
const LISTING_LIMIT: Duration = Duration::from_secs(3);

/// The runtime's line above that list.
const LISTING_START: &str = "stopped by SIGXCPU";

/// The word of a `run` line that asks for the real clock.
const REAL_TIME: &str = "--real-time";

/// What a program that has ended by itself has left.
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub status: u8,
}

/// Explores and runs `program`, as far as `test` asks for that.
pub fn build_and_run(
    builder: driver::Result<Arc<Builder>>,
    mut program: Program,
    test: &Document,
    limit: Duration,
) -> Result<Option<Output>, Obstacle> {
    let cannot_run = |error: io::Error| (Kind::FileError, format!("cannot run the program: {error}"));
    let cannot_build = |error: driver::Error| (Kind::BuildFailure, error.to_string());
    let (exploration, has_plain_run) =
        (test.exploration().map(|it| exploration::with_blocks(it, test)), test.has_plain_run());
    // Nothing may fail before this job, since only its thread has the stack to drop a deep program.
    let build = move || {
        let builder = builder.map_err(cannot_build)?;
        if let Some((exploration, _blocks)) = exploration.transpose().map_err(cannot_run)? {
            exploration::judge(&exploration, &builder, &mut program)?;
        }
        let command = has_plain_run.then(|| builder.command_for(&builder.cached_executable(&program)?.path));
        command.transpose().map_err(cannot_build)
    };
    let Some(mut command) = isolated("build", BUILD_LIMIT, build)?? else { return Ok(None) };
    let scratch = tempfile::Builder::new().prefix("smallpearl-verify-").tempdir().map_err(cannot_run)?;
    prepare(&mut command, test, scratch.path())
        .and_then(|()| run(&mut command, limit))
        .map_err(cannot_run)?
        .map(Some)
}

/// Gives the program its options, its input, and an empty folder as working directory and home.
fn prepare(command: &mut Command, test: &Document, scratch: &Path) -> io::Result<()> {
    let folder = scratch.join("work");
    fs::create_dir(&folder)?;
    command.current_dir(&folder).env("HOME", &folder);
    let options = test.run_options();
    if !options.iter().any(|it| it == REAL_TIME || it.starts_with("--virtual-time")) {
        command.arg("--virtual-time");
    }
    command.args(options.iter().filter(|it| *it != REAL_TIME));
    if let Some((_, script)) = test.block(Stream::Simulate) {
        fs::write(scratch.join("simulate"), script)?;
        command.args(["--simulate", "../simulate"]);
    }
    let stdin = scratch.join("stdin");
    fs::write(&stdin, test.block(Stream::Stdin).map(|(_, bytes)| bytes).unwrap_or_default())?;
    command.stdin(File::open(stdin)?).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(())
}

fn run(command: &mut Command, limit: Duration) -> io::Result<Result<Output, Obstacle>> {
    let mut child = command.spawn()?;
    let streams = [child.stdout.take().map(gather), child.stderr.take().map(gather)];
    let end = child.wait_timeout(limit)?;
    if end.is_none() {
        stop(&mut child)?;
    }
    let [Some(stdout), Some(stderr)] = streams.map(|it| it?.recv_timeout(DRAIN_LIMIT).ok()) else {
        return Ok(Err((Kind::TimeLimit, "a process that the program has started did not end".to_owned())));
    };
    let (stdout, stderr) = (stdout?, stderr?);
    let messages = || characters(&stderr).collect::<String>();
    let too_much = format!("the program wrote more than {} MiB", OUTPUT_BYTES >> 20);
    Ok(match end.map(|end| (end, end.code().and_then(|code| u8::try_from(code).ok()))) {
        _ if stdout.len() > OUTPUT_BYTES => Err((Kind::WrongStdout, too_much)),
        _ if stderr.len() > OUTPUT_BYTES => Err((Kind::WrongStderr, too_much)),
        Some((_, Some(status))) => Ok(Output { stdout, stderr, status }),
        Some((end, None)) => Err((Kind::Crash, format!("the program died of {end}\n{}", messages()))),
        None => Err((Kind::TimeLimit, out_of_time(limit, &messages()))),
    })
}

/// Ends `child` by the one signal that makes it list its tasks and that no `UnixSignal` can claim, or else by force.
fn stop(child: &mut Child) -> io::Result<()> {
    let process = Pid::from_child(child);
    // Dying of this signal would leave a core file.
    _ = prlimit(Some(process), Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    kill_process(process, Signal::XCPU)?;
    if child.wait_timeout(LISTING_LIMIT)?.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(())
}

/// The list of tasks comes first, since a long report is cut.
fn out_of_time(limit: Duration, messages: &str) -> String {
    let (earlier, tasks) = match messages.rsplit_once(LISTING_START) {
        Some(parts) => parts,
        None => (messages, ", and does not answer, as when inserted C++ never returns\n"),
    };
    format!("the program did not end within {limit:?}{tasks}{earlier}")
}

/// Reads `pipe` to its end, or until it has given too much.
fn gather(pipe: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let result = pipe.take(OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
        drop(sender.send(result.map(|_| bytes)));
    });
    receiver
}

impl Output {
    /// How this differs from what `test` states.
    pub fn compare(&self, test: &Document) -> Vec<Failure> {
        let failure = |kind, annotation: Option<_>, detail: String| {
            let line = annotation.or(test.run_mark()).map_or(1, |it| *it.lines.start());
            Failure::new(kind, test.path(), line, detail)
        };
        let mut failures = Vec::new();
        let streams = [
            (Stream::Stdout, Kind::WrongStdout, &self.stdout),
            (Stream::Stderr, Kind::WrongStderr, &self.stderr),
        ];
        for (stream, kind, actual) in streams {
            let (annotation, expected) = test.block(stream).unzip();
            let expected = expected.unwrap_or_default();
            if expected != actual {
                let diff = abridged(&line_diff(expected, actual));
                let only_blanks = trimmed_lines(expected).eq(trimmed_lines(actual));
                let cause =
                    if only_blanks { "; they differ only in white space at the ends of lines" } else { "" };
                failures.push(failure(
                    kind,
                    annotation,
                    format!("`-` is expected, `+` was written{cause}\n{diff}"),
                ));
            }
        }
        let (annotation, expected) = test.status().unzip();
        let expected = expected.unwrap_or(0);
        if expected != self.status {
            let detail = format!("expected {expected}, but the program ended with {}", self.status);
            failures.push(failure(Kind::WrongStatus, annotation, detail));
        }
        failures
    }
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end)
}
