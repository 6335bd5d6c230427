//! `smallpearl debug`

use crate::cli::child;
use crate::driver::{Error, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Start gdb on a program from `build -g`, with PEARL's values and tasks
#[derive(clap::Args)]
pub struct Debug {
    /// The program
    #[arg(value_name = "EXE")]
    executable: PathBuf,

    /// Options for gdb, such as `-tui`
    #[arg(last = true, value_name = "OPTION")]
    options: Vec<OsString>,
}

impl Debug {
    pub fn run(self) -> Result<ExitCode> {
        let bytes = std::fs::read(&self.executable).map_err(Error::io("read", &self.executable))?;
        if memchr::memmem::find(&bytes, b".debug_gdb_scripts").is_none() {
            return Err(Error::new(
                format!("`{}` is no program with information for a debugger", self.executable.display()),
                "make one with `smallpearl build -g`",
            ));
        }
        child::wait_for(&mut gdb(&self.executable, &self.options)?).map(child::exit_code)
    }
}

/// gdb, which trusts the scripts in `executable`. Further arguments go to the program.
pub fn gdb(executable: &Path, options: &[OsString]) -> Result<Command> {
    let gdb = which::which("gdb")
        .map_err(|_| Error::new("cannot find `gdb`", "install it (on Debian: `apt install gdb`)"))?;
    let executable = executable.canonicalize().map_err(Error::io("read", executable))?;
    let mut command = Command::new(gdb);
    // The path goes through the environment, so that no character of it can be read as a command.
    command.env("PEARL_PROGRAM", &executable).args(["-q", "-iex", TRUST_PROGRAM]);
    command.args(options).arg("--args").arg(executable);
    Ok(command)
}

/// In this setting `*` and `?` are wildcards, `:` is a separator and `$` begins a variable.
const TRUST_PROGRAM: &str = "python import os, re; gdb.execute('add-auto-load-safe-path ' + \
                             re.sub(r'[^\\w /.-]', '?', os.environ['PEARL_PROGRAM'], flags=re.ASCII))";
