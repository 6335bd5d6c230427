//! gdb's own commands on PEARL's names, which the runtime and the C library have too.

use crate::support::*;

const MAIN: &str = "MODULE(main); PROBLEM;
    DCL level FIXED GLOBAL INIT(2);
    SPC (state, daylight) FIXED GLOBAL(tank), row() FIXED GLOBAL(tank), (open, read) PROC GLOBAL(tank);
    start: TASK MAIN;
        level := state + daylight + row(1);
        open; read;
        state := state + 1;
        level := state;
    END;
MODEND;";

/// Inserted C++ gives all its names a number.
const TANK: &str = r#"MODULE(tank); PROBLEM;
    DCL state FIXED GLOBAL INIT(3), daylight FIXED GLOBAL INIT(4), row(2) FIXED GLOBAL INIT(5, 6);
    DCL timezone DURATION GLOBAL INIT(7 SEC);
    report: PROC; __cpp__(";"); END;
    open: PROC GLOBAL; report; END;
    read: PROC GLOBAL; END;
MODEND;"#;

const TWIN: &str = "MODULE(twin); PROBLEM; DCL state FIXED GLOBAL INIT(99); MODEND;";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("main.prl", MAIN).write("tank.prl", TANK).write("twin.prl", TWIN);
    folder
}

fn debug(folder: &Folder, commands: &str) -> Outcome {
    let mut arguments = vec!["debug", "main", "--", "-batch", "-nx"];
    arguments.extend(commands.split("; ").flat_map(|it| ["-ex", it]));
    let outcome = folder.run(SMALLPEARL, &arguments);
    assert!(
        !outcome.stderr.contains("Python Exception") && !outcome.stderr.contains("Traceback"),
        "{outcome:?}"
    );
    outcome
}

#[test]
#[ignore = "needs gdb"]
fn global_variables_are_found_from_everywhere() {
    let folder = folder();
    folder.smallpearl("build -g main.prl tank.prl").is(0);
    let prints = "print level; print state; print daylight; print timezone; print row";
    for (place, level) in [("echo", 2), ("break start; run", 2), ("break report; run", 12)] {
        debug(&folder, &format!("{place}; {prints}"))
            .shows(&format!("$1 = {level}\n$2 = 3\n$3 = 4\n$4 = 7 SEC\n$5 = (1:2) (5, 6)\n"));
    }
    debug(&folder, "break start; run; pearl print row(2); pearl print level; pearl print timezone")
        .shows("row(2) = 6\nlevel = 2\ntimezone = 7 SEC\n");
    // No code uses this one.
    folder.smallpearl("build -g main.prl tank.prl twin.prl").is(0);
    debug(&folder, "print 'state[abi:m_twin]'").shows("$1 = 99\n");
}

#[test]
#[ignore = "needs gdb"]
fn an_import_is_the_variable_of_its_own_module() {
    let folder = folder();
    for build in [
        "smallpearl build -g main.prl twin.prl tank.prl",
        "smallpearl build -g tank.prl twin.prl main.prl -o main",
        "smallpearl build -c tank.prl && smallpearl build -g main.prl twin.prl tank.o",
    ] {
        folder.shell(build).is(0);
        debug(
            &folder,
            "break start; run; print state; set var state = 40; watch state; continue; watch level; continue",
        )
        .shows("$1 = 3\n")
        .shows("Old value = 40\nNew value = 41\n")
        .shows("Old value = 49\nNew value = 41\n");
    }
}

#[test]
fn a_build_for_the_debugger_still_needs_every_import() {
    let folder = folder();
    folder.edit("tank.prl", "state FIXED GLOBAL", "state FIXED");
    folder.prl("-g -noimc main.prl tank.prl").says("pearl.tank.state");
    // Modules of one file share a translation unit.
    folder.write("all.prl", [MAIN, TANK, TWIN].join("\n"));
    folder.shell("smallpearl build -g -c all.prl && smallpearl run all.o").is(0);
}

#[test]
#[ignore = "needs gdb"]
fn a_breakpoint_on_a_name_stops_only_in_pearl() {
    let folder = folder();
    folder.smallpearl("build -g main.prl tank.prl").is(0);
    let outcome = debug(
        &folder,
        "break start; break open; break report; break read; run; continue; continue; continue; continue",
    );
    let stops = outcome
        .shows("exited normally")
        .stdout
        .lines()
        .filter(|it| it.starts_with("Breakpoint") && !it.contains(" at 0x"));
    let files: Vec<_> = stops.filter_map(|it| it.rsplit('/').next()).collect();
    assert_eq!(files, ["main.prl:5", "tank.prl:5", "tank.prl:4", "tank.prl:6"], "{outcome:?}");
    debug(&folder, "break exit; run").shows("Breakpoint 1, ");
}
