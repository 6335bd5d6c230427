//! Programs on the real clock.

use crate::support::{Folder, program};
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

/// A time zone whose clocks go back by two seconds, two seconds from now at most.
fn zone_about_to_leave_summer_time() -> String {
    let clock = |format: &str, ahead: u32| {
        let output = Command::new("date").args(["-u", "-d", &format!("{ahead} seconds"), format]).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };
    let (day, time) =
        clock("+%j %T", 4).split_once(' ').map(|(day, time)| (day.to_owned(), time.to_owned())).unwrap();
    format!("WIN0SUM-0:00:02,0/0,{}/{time}", day.parse::<u32>().unwrap() - 1)
}

#[test]
fn a_time_of_day_comes_round_again_when_summer_time_ends() {
    let mut folder = Folder::new();
    folder.write("m.prl", program("AT NOW - 0.001 SEC RESUME; PUT 'again' TO out BY A;"));
    folder.smallpearl("build m.prl").is(0);
    // A machine that takes too long to start the program misses the change, and gets another one.
    let outputs = (0..3).map(|_| {
        folder.set("TZ", zone_about_to_leave_summer_time());
        folder.shell("./m --stop-after 4").stdout
    });
    assert!(outputs.into_iter().any(|output| output == "again"));
}

#[test]
fn timers_go_on_beside_a_thread_of_a_library() {
    let folder = Folder::new();
    let thread =
        "#include <thread>\nint started = (std::thread([] { for (volatile int i;;) i = 0; }).detach(), 0);";
    folder.write("thread.cpp", thread);
    folder.write("m.prl", program("TO 300 REPEAT AFTER 0.001 SEC RESUME; END; PUT 'done' TO out BY A;"));
    folder.smallpearl("build m.prl thread.cpp").is(0);
    folder.shell("timeout 60 ./m").prints("done");
}

#[test]
fn virtual_time_says_once_for_whom_it_stands_still() {
    let folder = Folder::new();
    let source = "MODULE(m); SYSTEM; si: StdIn; PROBLEM; SPC si DATION IN SYSTEM ALPHIC;
        DCL in DATION IN ALPHIC DIM(*,80) FORWARD CREATED(si), c CHAR;
        reader: TASK MAIN; OPEN in; GET c FROM in BY A; END; MODEND;";
    folder.write("m.prl", source).smallpearl("build m.prl").is(0);
    let writer = "until grep -q reader err; do sleep 0.1; done; echo x";
    folder
        .shell(&format!(": >err; timeout 60 sh -c '{writer}' | ./m --virtual-time --stop-after 1 2>err"))
        .is(0);
    let said = folder.read("err");
    assert!(said.starts_with("virtual time stands still") && said.lines().count() == 2, "{said}");
}
