//! A folder to work in, and small programs to put there.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

pub const SMALLPEARL: &str = env!("CARGO_BIN_EXE_smallpearl");
pub const PRL: &str = env!("CARGO_BIN_EXE_prl");

pub const EXAMPLE_OUTPUT: &str = "level  30\nlevel  60\nlevel  90\n";

/// A program whose task runs `statements`, on line 9, with the dation `out` open.
pub fn program(statements: &str) -> String {
    format!(
        "MODULE(main);\nSYSTEM;\n    so: StdOut;\nPROBLEM;\n    SPC so DATION OUT SYSTEM ALPHIC;\n    \
         DCL out DATION OUT ALPHIC DIM(*,200) FORWARD CREATED(so);\n    start: TASK MAIN;\n        OPEN out;\n        \
         {statements}\n    END;\nMODEND;\n"
    )
}

/// A program that prints one line.
pub fn printing(text: &str) -> String {
    program(&format!("PUT '{text}' TO out BY A, SKIP;"))
}

/// A working folder with an environment of its own.
pub struct Folder {
    root: TempDir,
    variables: Vec<(&'static str, Option<PathBuf>)>,
}

impl Folder {
    /// One that shares its cache with the other tests.
    pub fn new() -> Folder {
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let cache = env::var_os("SMALLPEARL_CACHE").map_or(shared, PathBuf::from);
        Folder { root: TempDir::new().unwrap(), variables: vec![("SMALLPEARL_CACHE", Some(cache))] }
    }

    /// One with an empty cache, into which the runtime builds quickly.
    pub fn with_empty_cache() -> Folder {
        let mut folder = Folder::new();
        folder.set("SMALLPEARL_CACHE", folder.path("cache")).set("CXXFLAGS", "-O0");
        folder
    }

    /// One that holds a copy of `examples/modules`, with a line that no cache has seen.
    pub fn with_example() -> Folder {
        let folder = Folder::new();
        for name in ["plant.prl", "tank.prl", "report.prl", "limits.inc", "Makefile"] {
            let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/modules");
            folder.write(name, fs::read(example.join(name)).unwrap());
        }
        for name in ["plant.prl", "tank.prl", "report.prl"] {
            folder.edit(
                name,
                "MODEND;",
                &format!("DCL unique CHAR(20) INIT('{}'); MODEND;", folder.unique()),
            );
        }
        folder
    }

    /// A word that differs from folder to folder.
    pub fn unique(&self) -> String {
        self.root.path().file_name().unwrap().display().to_string()
    }

    pub fn set(&mut self, variable: &'static str, value: impl Into<PathBuf>) -> &mut Self {
        self.variables.push((variable, Some(value.into())));
        self
    }

    pub fn unset(&mut self, variable: &'static str) -> &mut Self {
        self.variables.push((variable, None));
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn script(&self, name: &str, commands: &str) -> PathBuf {
        // A copy by another process, since a file that this one had open for writing could still be busy.
        self.write("script.txt", format!("#!/bin/sh\n{commands}\n")).run("cp", &["script.txt", name]).is(0);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(name).contains(old), "no `{old}` in {name}");
        self.write(name, self.read(name).replace(old, new))
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let tools = Path::new(SMALLPEARL).parent().unwrap().to_owned();
        let path =
            env::join_paths([tools].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        command
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .env("PATH", path.unwrap())
            .env_remove("MAKEFLAGS");
        for (variable, value) in &self.variables {
            match value {
                Some(value) => command.env(variable, value),
                None => command.env_remove(variable),
            };
        }
        command
    }

    pub fn run(&self, program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>]) -> Outcome {
        let output = self.command(program).args(arguments).output().unwrap();
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            bytes: output.stdout,
        }
    }

    pub fn smallpearl(&self, words: &str) -> Outcome {
        self.run(SMALLPEARL, &words.split_whitespace().collect::<Vec<_>>())
    }

    pub fn prl(&self, words: &str) -> Outcome {
        self.run(PRL, &words.split_whitespace().collect::<Vec<_>>())
    }

    pub fn shell(&self, line: &str) -> Outcome {
        self.run("sh", &["-c", line])
    }

    /// Starts a built program.
    pub fn start(&self, name: impl AsRef<Path>) -> Outcome {
        self.run(self.path(name), &["--virtual-time"])
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Those of stdout.
    pub bytes: Vec<u8>,
}

impl Outcome {
    #[track_caller]
    pub fn is(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, stdout: &str) -> &Self {
        assert_eq!(self.is(0).stdout, stdout);
        self
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no `{text}` on stdout:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no `{text}` on stderr:\n{}", self.stderr);
        self
    }

    /// How many modules a command with `-v` has compiled.
    #[track_caller]
    pub fn compilations(&self) -> usize {
        self.is(0).stderr.lines().filter(|line| line.contains(" -c ") && line.contains("/files/")).count()
    }
}
