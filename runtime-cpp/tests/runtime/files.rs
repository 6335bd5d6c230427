//! Files on a disc that is slow, erratic or shared with other processes.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::support::{Outcome, PROCESS, Run, build};

/// Sends the runtime's system calls to `faulty_disc.hpp`.
const FAULTY_DISC: &str = "-Wl,--wrap=openat,--wrap=close,--wrap=unlinkat,--wrap=read,--wrap=write,\
                           --wrap=pread,--wrap=pwrite,--wrap=preadv2";

static SLOW_DISC: LazyLock<PathBuf> = LazyLock::new(|| build("slow_disc", &[FAULTY_DISC]));

fn stalled(scenario: &str, case: &str) -> Run {
    let mut run = Run::new(&SLOW_DISC, scenario);
    run.command.env("CASE", case);
    run
}

/// The variable `SEEDS` asks for more sequences.
#[test]
fn random_statements_on_one_file_agree_with_a_model() {
    const SEEDS_PER_RUN: usize = 30;
    let program = build("file_model", &[FAULTY_DISC]);
    let seeds = std::env::var("SEEDS").map_or(2 * SEEDS_PER_RUN, |count| count.parse().unwrap());
    for first in (0..seeds).step_by(SEEDS_PER_RUN) {
        let is_virtual = first / SEEDS_PER_RUN % 2 == 1;
        let mut run = Run::new(&program, "model").with(if is_virtual { &["--virtual-time"] } else { &[] });
        run.command.env("FIRST", first.to_string()).env("END", (first + SEEDS_PER_RUN).to_string());
        run.finish().is(0, "agreed\n");
    }
}

#[test]
fn a_slow_call_blocks_one_task_which_can_be_terminated() {
    for call in ["open", "write", "close", "read", "remove"] {
        for case in [call, &format!("{call}, terminate")] {
            let mut run = stalled("calls", case);
            run.finish().is(0, "going on\nkept\n");
            assert_eq!(run.read("other"), "another file goes on\n", "{case}");
            assert!(!run.folder.path().join("data").exists(), "{case}");
        }
    }
}

#[test]
fn a_full_backlog_blocks_its_writer_and_loses_nothing() {
    for (case, file) in [("write", "data"), ("write, printf", "stdout")] {
        let mut run = stalled("backlog", case);
        run.command.stdout(File::create(run.folder.path().join("stdout")).unwrap());
        assert_eq!(run.finish().is(0, "").stderr, "blocked\n", "{case}");
        assert!(run.read(file) == format!("{}\n", "x".repeat(999)).repeat(20000), "{case}");
    }
}

#[test]
fn standard_streams_on_a_slow_disc_block_one_task_and_keep_their_order() {
    for (case, input) in
        [("read", "\u{FEFF}one"), ("write", "one\n"), ("read, console", "\u{FEFF}:user:one\n")]
    {
        let mut run = stalled("streams", case);
        let (from, to) = (run.folder.path().join("input"), run.folder.path().join("output"));
        fs::write(&from, input).unwrap();
        let output = File::create(to).unwrap();
        run.command.stdin(File::open(from).unwrap()).stderr(output.try_clone().unwrap()).stdout(output);
        run.finish().is(0, "");
        assert_eq!(run.read("output"), "one\ntwo\nthree\n", "{case}");
    }
}

#[test]
fn the_draining_of_a_serial_line_blocks_one_task() {
    stalled("serial line", "close").finish().is(0, "going on\ndrained\n");
}

#[test]
fn programs_that_append_to_one_file_keep_all_lines_whole() {
    let mut runs = [(); 3].map(|()| Run::new(&PROCESS, "appender"));
    let folder = runs[0].folder.path().to_owned();
    let children = runs.each_mut().map(|run| run.command.env("FOLDER", &folder).spawn().unwrap());
    for child in children {
        Outcome::of(child, "").is(0, "");
    }
    assert!(runs[0].read("log") == "begun, ended\n".repeat(300_000));
}

#[test]
fn a_pipe_in_a_folder_waits_for_its_other_end() {
    let mut run = Run::new(&PROCESS, "pipes in a folder");
    let child = run.after_beat();
    fs::write(run.folder.path().join("from"), "\u{FEFF}one\ntwo").unwrap();
    assert_eq!(run.read("to"), "<one>\n<two>\n1401\n");
    Outcome::of(child, "").is(0, "");
}
