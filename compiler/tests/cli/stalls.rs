//! Random programs, in which no task may ever run again once it has been reported as stalled.

use crate::seeds;
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;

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
        let (task, seconds) = (format!("t{}_{group}", self.random.usize(..TASKS)), self.random.u32(1..9));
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
            7 => format!("IF NOW > 0:00:{} THEN TERMINATE; FIN;", 5 * seconds),
            _ if choice < 12 => format!("AFTER {seconds} SEC RESUME;"),
            12 | 13 => format!("IF NOW > 0:00:{} THEN {inner} FIN;", 6 * seconds),
            14 => format!("TO 2 REPEAT {inner} END;"),
            15 => format!("REQUEST {sema}, {other}; {inner} RELEASE {other}; RELEASE {sema};"),
            16 => format!("RESERVE guard{group}; {inner} FREE guard{group};"),
            17 => format!("ENTER guard{group}; {inner} LEAVE guard{group};"),
            18 => format!("IF TRY {sema} THEN {inner} RELEASE {sema}; FIN;"),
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
            let cycle = if self.random.bool() { "ALL 20 SEC" } else { "" };
            format!("AFTER {} SEC {cycle} ACTIVATE t{task}_{group};", self.random.u32(1..60))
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
    format!("MODULE(m);\nPROBLEM;\n{problem}heart: TASK MAIN; AFTER 1 HRS RESUME; END;\nMODEND;\n")
}

#[test]
fn a_task_that_is_reported_as_stalled_never_changes_its_state_again() {
    let folder = Folder::new();
    folder.write(".pearlrc", "LogLevel 1\n");
    let mut reported = 0;
    for seed in seeds::range(0..16) {
        folder.write("m.prl", program(seed)).smallpearl("build -g m.prl").is(0);
        let log = folder.run(folder.path("m"), &["--virtual-time", "--stop-after=10min"]).stderr;
        let mut stalled = Vec::new();
        for line in log.lines() {
            let Some((task, rest)) = line.split_once("task ").and_then(|(_, rest)| rest.split_once(' '))
            else {
                continue;
            };
            if rest.starts_with("(priority") {
                assert!(!stalled.contains(&task), "seed {seed}: {task} is named twice");
                stalled.push(task);
            }
            assert!(
                !(rest.starts_with("becomes") && stalled.contains(&task)),
                "seed {seed}: {line}\n{}",
                program(seed)
            );
        }
        reported += stalled.len();
    }
    assert!(reported > 0);
}
