//! Builds the runtime and the test programs, and runs them.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use smallpearl_runtime::{COMPILE_FLAGS, INCLUDE_FOLDER, LINK_FLAGS, RUNTIME_FLAGS, SOURCES, units};
use tempfile::TempDir;

/// The embedded sources, their objects and `runtime.a`.
pub static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("runtime");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    for (path, text) in SOURCES {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
    let units: Vec<_> = units().collect();
    thread::scope(|scope| {
        for half in units.chunks(units.len().div_ceil(2)) {
            scope.spawn(|| succeed(compiler(&folder).args(RUNTIME_FLAGS).args(["-O1", "-c"]).args(&*half)));
        }
    });
    let objects =
        units.iter().map(|unit| Path::new(Path::new(unit).file_name().unwrap()).with_extension("o"));
    succeed(Command::new("ar").current_dir(&folder).args(["rcs", "runtime.a"]).args(objects));
    folder
});

pub static PROCESS: LazyLock<PathBuf> = LazyLock::new(|| build("process", &[]));
pub static HARDWARE: LazyLock<PathBuf> =
    LazyLock::new(|| build("hardware", &["-Wl,--wrap=open,--wrap=ioctl"]));

fn words(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(String::from).collect()
}

fn compiler(folder: &Path) -> Command {
    let mut command = Command::new(env::var("CXX").unwrap_or("g++".into()));
    command.current_dir(folder).args(COMPILE_FLAGS).args([
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I",
        INCLUDE_FOLDER,
    ]);
    command.args(words("CXXFLAGS"));
    command
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

pub fn link(source: &Path, name: &str, flags: &[&str]) -> PathBuf {
    succeed(compiler(&RUNTIME).arg(source).args(["runtime.a", "-o", name]).args(LINK_FLAGS).args(flags));
    RUNTIME.join(name)
}

pub fn build(name: &str, flags: &[&str]) -> PathBuf {
    link(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/programs/{name}.cpp")), name, flags)
}

/// The kind, as `nm` prints it, and the name of each function in an object or archive.
pub fn defined_functions(file: &str) -> Vec<(char, String)> {
    let listing = Command::new("nm").current_dir(&*RUNTIME).args(["-C", "--defined-only", file]).output();
    let listing = String::from_utf8(listing.unwrap().stdout).unwrap();
    let function = |line: &str| {
        let (kind, name) = line.split_once(' ')?.1.split_once(' ')?;
        matches!(kind, "T" | "W").then(|| (kind.parse().unwrap(), name.to_owned()))
    };
    listing.lines().filter_map(function).collect()
}

/// The inline functions that these headers define.
pub fn inline_functions(headers: &[&str]) -> BTreeSet<String> {
    let mut command = Command::new("g++");
    command.current_dir(&*RUNTIME).args(COMPILE_FLAGS).args(["-I", INCLUDE_FOLDER]);
    command.args(headers.iter().flat_map(|header| ["-include", header]));
    command.args(["-DPEARL_COLD", "-fkeep-inline-functions", "-xc++", "-c", "/dev/null", "-o", "inline.o"]);
    succeed(&mut command);
    defined_functions("inline.o").into_iter().map(|(_, name)| name).collect()
}

/// Waits for the next line on stderr.
pub fn expect_line(child: &mut Child, expected: &str) {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, expected);
}

/// One run of a scenario, in a folder of its own.
pub struct Run {
    pub command: Command,
    pub folder: TempDir,
}

impl Run {
    pub fn new(program: &Path, scenario: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("timeout");
        command.args(["--signal=KILL", "60"]).args(words("RUNNER")).arg(program);
        command.current_dir(&folder).env("SCENARIO", scenario).env("HOME", folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, folder }
    }

    pub fn with(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn with_file(self, name: &str, text: &str) -> Self {
        fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Starts the program, and waits until its periodic task shows that it has not been held up.
    pub fn after_beat(&mut self) -> Child {
        let mut child = self.command.spawn().unwrap();
        expect_line(&mut child, "beat\n");
        child
    }

    pub fn finish(&mut self) -> Outcome {
        self.command.output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// Negative for death by a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let status = output.status.code().unwrap_or_else(|| -output.status.signal().unwrap());
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    pub fn of(mut child: Child, input: &str) -> Self {
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn is(&self, status: i32, stdout: &str) -> &Self {
        assert_eq!((self.status, self.stdout.as_str()), (status, stdout), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn reports(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no `{text}` in {self:?}");
        self
    }
}
