//! `explore`, `--trace`, `run --timeline`, and debugging with gdb.

use crate::support::{Folder, SMALLPEARL};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

fn folder_with(path: &str) -> Folder {
    let (folder, path) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    folder.write("a.prl", fs::read(path).unwrap());
    folder
}

fn with_race(name: &str) -> Folder {
    folder_with(&format!("../testsuite/07-tasks/explore/{name}.prl"))
}

fn with_program(name: &str) -> Folder {
    folder_with(&format!("tests/cli/programs/{name}.prl"))
}

fn token_in(report: &str) -> &str {
    report.rsplit_once("--replay ").unwrap().1.split('`').next().unwrap()
}

fn page_data(page: &str) -> Value {
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

#[test]
fn every_order_is_claimed_only_where_the_length_of_a_delay_cannot_matter() {
    with_race("overtaking_sound").smallpearl("explore a.prl --slowest 28ms").is(0).shows("tried every order");
    let report = with_race("elapsed_sound").smallpearl("explore a.prl --slowest 0.5s --runs 50");
    assert!(!report.is(0).shows("reads the clock").stdout.contains("tried every"), "{}", report.stdout);
}

#[test]
fn stop_after_ends_runs_while_an_interrupt_can_come() {
    let report = with_race("button_sound").smallpearl("explore a.prl --stop-after 1 --runs 50");
    assert!(!report.is(0).shows("(`--stop-after`)").stdout.contains("`--steps`"), "{}", report.stdout);
}

#[test]
fn explore_tells_a_story_whose_token_replays() {
    let folder = with_race("increment_faulty");
    let found = folder.smallpearl("explore a.prl --timeline story.html");
    found.is(1).shows("found an unhandled signal").shows("a.prl:11  start is pre-empted by urgent");
    found
        .shows("urgent writes `counter` = 1")
        .shows("start writes `counter` = 1")
        .shows("counter := counter + 1;");
    assert_eq!(page_data(&folder.read("story.html"))["lanes"][1]["name"], "urgent");

    let replay = format!("explore a.prl --replay {}", token_in(&found.stdout));
    folder.smallpearl(&replay).is(1).shows(found.stdout.split("\n\n").nth(1).unwrap());
    folder.smallpearl(&format!("{replay}x")).is(2).says("the token is damaged");
    folder.edit("a.prl", "1 SEC", "2 SEC").smallpearl(&replay).is(2).says("belongs to another program");
}

#[test]
fn explore_claims_only_what_it_has_covered() {
    with_race("increment_sound").smallpearl("explore a.prl").is(0).shows("tried every order");
    let endless = with_race("two_locks_sound");
    let outcome = endless.smallpearl("explore a.prl --runs 20 --steps 500 --time-limit 1min");
    outcome.is(0).shows("20 runs in").shows("others may fail").shows("after 500 steps");
    endless
        .smallpearl("explore a.prl --runs 5 --stop-after 2s")
        .is(0)
        .shows("at the end of the simulated time");
    endless.smallpearl("explore a.prl --slowest soon").is(2).says("`--slowest` needs a duration");
}

#[test]
fn explore_works_on_copies_of_files_and_without_hardware() {
    let folder = with_program("files");
    folder.write("data/count", "41\n").smallpearl("explore a.prl").is(0).shows("tried every order");
    assert_eq!(folder.read("data/count"), "41\n");
    assert!(!folder.has("data/new"));
    folder.write("data/count", "40\n").smallpearl("explore a.prl").is(1).shows("reads `n` = 40");
}

#[test]
fn verify_fails_on_a_wrong_verdict() {
    let folder = with_race("wake_up_faulty");
    folder.edit("a.prl", "explore standstill", "explore sound");
    folder.smallpearl("verify a.prl").is(1).shows("wrong verdict: expected `sound`, but found a standstill");
    folder
        .edit("a.prl", "explore sound", "explore fine")
        .smallpearl("verify a.prl")
        .is(1)
        .shows("malformed annotation");
}

#[test]
fn a_trace_holds_states_synchronisation_and_interrupts() {
    let folder = with_program("overrun");
    let name = "we\"ird \\ ä.prl";
    folder.write(name, folder.read("a.prl"));
    folder.run(SMALLPEARL, &["run", name, "--", "--virtual-time", "--trace", "t.json"]).is(0);
    let events: Vec<Value> = serde_json::from_str(&folder.read("t.json")).unwrap();
    let find =
        |phase: &str, text: &str| events.iter().find(|it| it["ph"] == phase && it["name"] == text).unwrap();
    assert_eq!(find("i", "takes SEMA `lock`")["args"]["site"], format!("{name}:16"));
    assert_eq!(find("i", "leaves BOLT `table`")["ts"], 1_500_000);
    assert_eq!(find("i", "`bell` occurs, and is lost")["tid"], 0);
    assert_eq!(find("X", "waits for SEMA `lock`")["dur"], 1_500_000);
    folder.smallpearl("run a.prl -- --virtual-time --trace a.prl").is(2).says("a PEARL source");
    folder.smallpearl("run a.prl -- --virtual-time --trace /dev/full").is(4).says("is lost");
}

#[test]
fn a_timeline_sums_up_each_task() {
    let folder = with_program("overrun");
    folder.smallpearl("run a.prl --timeline t.html -- --virtual-time").is(0);
    let data = page_data(&folder.read("t.html"));
    let row = ["name", "starts", "lost", "lateness", "response"].map(|key| &data["lanes"][1][key]);
    assert_eq!(json!(row), json!(["slow", 2, 1, 1_500_000, 2_500_000]));
    assert_eq!(data["lines"]["a.prl:10"], "REQUEST lock; ! </script><b>");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_works_in_pearl_terms() {
    let folder = with_program("values");
    folder.smallpearl("build -g a.prl").is(0);
    let commands = [
        "break a.prl:22",
        "break fill",
        "pearl break waiter",
        "run",
        "info locals",
        "continue",
        "continue",
        "pearl tasks",
        "step",
        "step",
        "step",
        "print tanks",
        "print twin",
        "print guard",
        "pearl print total",
        "pearl print link.history(1)",
        "pearl print grid(2,0)",
        "pearl print int",
        "next",
        "step",
        "step",
        "step",
    ];
    let mut arguments = vec!["debug", "a", "--", "-batch", "-nx"];
    arguments.extend(commands.iter().flat_map(|it| ["-ex", it]));
    let outcome = folder.run(SMALLPEARL, &arguments);
    let expected = [
        "count = 65\nmask = '101000001'B\n",
        "noon = 12:03:04.5\npause = 1 HRS 2.25 SEC\nratio = 1.5\n",
        "nothing = NIL",
        "Breakpoint 3, m_values::waiter",
        ", m_values::fill(",
        "row=(1:2,-1:1) ((1, 2, 3), (4, 5, 6))",
        "a.prl:15: task waiter (priority 10) waits for SEMA `guard`",
        "a.prl:10: task start (priority 20) is running",
        "11\t    tank.name := 'it''s';\n12\tEND;\n",
        "[level = 42, name = 'it''s', history = (0:1) (0 SEC, 1 HRS 2.25 SEC)])",
        "[height = 0, label = '    ', past = (5:6) (0 SEC, 0 SEC)]",
        "SEMA(0)\ntotal = 12\nlink.history(1) = 1 HRS 2.25 SEC\ngrid(2,0) = 5\nint = 'ab   '\n",
        "27\t        count := count + 1;\n",
    ];
    expected.iter().for_each(|text| _ = outcome.shows(text));
    assert!(!outcome.stdout.contains("pearlrt::"), "{}", outcome.stdout);
}

#[test]
#[ignore = "needs gdb"]
fn a_token_replays_under_gdb() {
    let folder = with_race("increment_faulty");
    let found = folder.smallpearl("explore a.prl");
    folder.write("commands", "break urgent\nrun\npearl tasks\ncontinue\n");
    let line = format!("smallpearl explore a.prl --replay {} --gdb < commands", token_in(&found.stdout));
    let outcome = folder.shell(&line);
    outcome.shows("a.prl:11: task start (priority 20) is ready").shows("exited with code 04");
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_browser_shows_a_timeline() {
    let folder = with_program("overrun");
    folder.smallpearl("run a.prl --timeline small.html -- --virtual-time").is(0);
    let busy = with_program("busy");
    busy.smallpearl("run a.prl --timeline large.html -- --virtual-time --stop-after 10s").is(0);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser/timeline.mjs");
    folder.run("node", &[script, folder.path("small.html"), busy.path("large.html")]).is(0);
}
