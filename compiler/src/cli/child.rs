//! Runs a program in the foreground, as a shell would.

use crate::driver::{Error, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};

/// Runs `command` to its end. Ctrl-C reaches it from the terminal, and a request to end is passed on to it.
pub fn wait_for(command: &mut Command) -> Result<ExitStatus> {
    let program = PathBuf::from(command.get_program());
    let mut run = || {
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
        let mut child = command.spawn()?;
        let (id, handle) = (rustix::process::Pid::from_child(&child), signals.handle());
        std::thread::spawn(move || {
            let passed_on = signals.forever().filter(|number| *number != SIGINT);
            for signal in passed_on.filter_map(rustix::process::Signal::from_named_raw) {
                _ = rustix::process::kill_process(id, signal);
            }
        });
        child.wait().inspect(|_| handle.close())
    };
    run().map_err(Error::io("start", &program))
}

/// The status as a shell would give it.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    ExitCode::from(status.code().or(status.signal().map(|number| 128 + number)).unwrap_or(2) as u8)
}
