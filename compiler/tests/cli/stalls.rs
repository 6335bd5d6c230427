//! Random programs, in which no task may ever run again once it has been reported as stalled.

use crate::seeds;
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;
use std::ops::Range;

const TASKS: usize = 7;

/// Independent groups of tasks in one program, which share the time that it takes to build.
const GROUPS: usize = 6;

/// Writes the statements of one group. Its names end in the group's number.
struct Writer {
    random: Rng,
    group: usize,
    uses_references: bool,
}

impl Writer {
    fn sema(&mut self, in_procedure: bool) -> String {
        let group = self.group;
        match self.random.usize(..7) {
            0 | 1 if in_procedure => "given".to_owned(),
            2 => format!("row{group}({})", self.random.choice(["1", "2", "i"]).unwrap()),
            3 if self.uses_references => format!("way{group}"),
            _ => format!("{}{group}", self.random.choice(["a", "b", "c"]).unwrap()),
        }
    }

    fn statements(&mut self, depth: u32, in_procedure: bool) -> String {
        (0..self.random.usize(1..=3)).map(|_| self.statement(depth, in_procedure)).join(" ")
    }

    fn statement(&mut self, depth: u32, in_procedure: bool) -> String {
        let (group, sema, other) = (self.group, self.sema(in_procedure), self.sema(in_procedure));
        let (task, delay) = (format!("t{}_{group}", self.random.usize(..TASKS)), self.random.u32(1..9));
        let choice = self.random.usize(..if depth == 0 { 12 } else { 24 });
        let inner = if choice < 12 { String::new() } else { self.statements(depth - 1, in_procedure) };
        match choice {
            0 => format!("REQUEST {sema};"),
            1 => format!("RELEASE {sema};"),
            2 => "i := 3 - i;".to_owned(),
            3 if self.uses_references && !in_procedure => format!("way{group} := {sema};"),
            4 if !in_procedure => format!("work{group}({sema});"),
            5 if self.random.bool() => format!("ACTIVATE {task};"),
            6 if self.random.u32(..3) == 0 => {
                format!("{} {task};", self.random.choice(["TERMINATE", "SUSPEND", "CONTINUE"]).unwrap())
            }
            7 => format!("IF ticks > {} THEN TERMINATE; FIN;", 5 * delay),
            _ if choice < 12 => format!("AFTER {delay} * tick RESUME;"),
            12 | 13 => format!("IF ticks > {} THEN {inner} FIN;", 6 * delay),
            14 => format!("TO 2 REPEAT {inner} END;"),
            15 => format!("REQUEST {sema}, {other}; {inner} RELEASE {other}; RELEASE {sema};"),
            16 => format!("RESERVE guard{group}; {inner} FREE guard{group};"),
            17 => format!("ENTER guard{group}; {inner} LEAVE guard{group};"),
            18 => format!("IF TRY {sema} THEN {inner} RELEASE {sema}; FIN;"),
            20 => format!("IF NOT TRY {sema} THEN TERMINATE; FIN; {inner} RELEASE {sema};"),
            19 => format!("REQUEST {sema}; RELEASE {sema};"),
            _ => format!("REQUEST {sema}; {inner} RELEASE {sema};"),
        }
    }

    fn group(&mut self) -> String {
        let (group, preset) = (self.group, self.random.u32(..3));
        let mut text = format!("DCL (a{group}, b{group}) SEMA PRESET(1), c{group} SEMA PRESET({preset});\n");
        text += &format!("DCL row{group}(2) SEMA PRESET(1);\n");
        text += &format!("DCL guard{group} BOLT, way{group} REF SEMA INIT(c{group});\n");
        text += &format!(
            "work{group}: PROC(given SEMA IDENT); DCL i FIXED INIT(1); {} END;\n",
            self.statements(1, true)
        );
        for task in 0..TASKS {
            let (priority, body) = (self.random.u32(10..14), self.statements(2, false));
            text += &format!("t{task}_{group}: TASK PRIO {priority}; DCL i FIXED INIT(1); {body} END;\n");
        }
        let starts = (0..TASKS).map(|task| {
            let cycle = if self.random.bool() { "ALL 20 * tick" } else { "" };
            format!("AFTER {} * tick {cycle} ACTIVATE t{task}_{group};", self.random.u32(1..60))
        });
        text + &format!("start{group}: TASK PRIO 5 MAIN; {} END;\n", starts.collect::<Vec<_>>().join(" "))
    }
}

/// One task outlives the run, so that there is no standstill.
fn program(seed: u64) -> String {
    let groups = (0..GROUPS).map(|group| {
        Writer { random: Rng::with_seed(seed << 8 | group as u64), group, uses_references: group == 0 }
            .group()
    });
    let problem = groups.collect::<String>();
    let heart = "heart: TASK MAIN; REPEAT AFTER tick RESUME; ticks := ticks + 1; END; END;";
    format!(
        "MODULE(m);\nPROBLEM;\nDCL tick INV DURATION INIT(0.003 SEC), ticks FIXED;\n{problem}{heart}\nMODEND;\n"
    )
}

/// Runs the programs of these seeds, with the log of all changes of state.
fn no_stalled_task_changes_its_state(seeds: Range<u64>, options: &[&str]) {
    let folder = Folder::new();
    folder.write(".pearlrc", "LogLevel 1\n");
    let mut changes_beside_stalls = 0;
    for seed in seeds {
        folder.write("m.prl", program(seed)).smallpearl("build -g m.prl").is(0);
        let outcome = folder.run(folder.path("m"), options);
        let mut stalled = Vec::new();
        let remarks = outcome.stderr.lines().filter_map(|line| line.split_once("task ")?.1.split_once(' '));
        for (task, remark) in remarks {
            let (is_report, is_change) = (remark.starts_with("(priority"), remark.starts_with("becomes"));
            let is_again = (is_report || is_change) && stalled.contains(&task);
            assert!(!is_again, "seed {seed}: {task} {remark}\n{}", program(seed));
            stalled.extend(is_report.then_some(task));
            changes_beside_stalls += usize::from(is_change && !stalled.is_empty());
        }
        assert_eq!(outcome.status == Some(3), !stalled.is_empty(), "seed {seed}");
    }
    assert!(changes_beside_stalls > 0);
}

#[test]
fn no_false_alarm_under_virtual_time() {
    no_stalled_task_changes_its_state(seeds::range(0..16), &["--virtual-time", "--stop-after=2"]);
}

/// Here a search takes several steps, between which tasks run.
#[test]
fn no_false_alarm_on_the_real_clock() {
    no_stalled_task_changes_its_state(seeds::range(16..20), &["--stop-after=0.6"]);
}
