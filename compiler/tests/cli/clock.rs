//! Programs on the real clock.

use crate::support::Folder;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

const PREEMPTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testsuite/07-tasks/run/preemption.prl");
const NOBODY: u32 = 65534;

#[test]
fn priorities_hold_for_an_unprivileged_user_who_is_refused_real_time() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
    let program = folder.path().join("preemption");
    Folder::new()
        .run(crate::support::SMALLPEARL, &["build", PREEMPTION, "-o", program.to_str().unwrap()])
        .is(0);
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -r 0 && exec ./preemption --realtime"]).current_dir(folder.path());
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    let output = command.output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "while goto counted recursion slice\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("refuses real-time scheduling"), "{output:?}");
    assert!(output.status.success());
}
