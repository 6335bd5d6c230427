//! Random concurrent programs, which may show no outcome that a search of "every order" has not reached.
//!
//! Each program writes a letter to a file at every mark that it passes. The letters of one run are its outcome.

use crate::seeds;
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeSet;

const TASKS: usize = 3;
const REAL_RUNS: u32 = 30;

const HEAD: &str = r#"MODULE(m);
__cpp__("static void mark(char letter) {"
        "    static FILE* const file = fopen(getenv(\"OUTCOMES\"), \"a\");"
        "    static int marks;"
        "    fprintf(file, marks++ ? \"%c\" : \"\\n%c\", letter), fflush(file);"
        "}");
SYSTEM; any: AnySignal; bell: SoftInt(1);
PROBLEM;
SPC any SIGNAL, bell INTERRUPT;
DCL (x, failure) FIXED, lock SEMA PRESET(1), token SEMA, table BOLT, tick INV DURATION INIT(0.002 SEC);
"#;

/// `delay` computes for a random time on the real clock. Other builds leave it and its calls out. At its end the
/// program says whether it had to wait for a processor.
const DELAY: &str = r#"
__cpp__("static const int hasHook = atexit([] {"
        "    long long waited = 0;"
        "    if (FILE* const file = fopen(\"/proc/self/schedstat\", \"r\"); file && fscanf(file, \"%*d %lld\", &waited) == 1)"
        "        printf(\"%s\", waited > 300000 ? \"held up\" : \"\");"
        "});");
delay: PROC;
    DCL (microseconds, longest) FIXED(31), start CLOCK;
    longest := LONGEST;
    __cpp__("static unsigned seed = atoi(getenv(\"DELAYS\")) * 2654435761u;"
            "const int kind = rand_r(&seed) % 100, most = kind == 0 || _longest.x < 6000 ? _longest.x : 6000;"
            "_microseconds.x = kind == 0 ? most : kind < 60 ? 0 : rand_r(&seed) % most;");
    start := NOW;
    WHILE NOW - start < microseconds * 0.000001 SEC REPEAT END;
END;
"#;

struct Writer {
    random: Rng,
    letters: std::ops::RangeInclusive<char>,
}

impl Writer {
    fn mark(&mut self) -> String {
        format!("delay; __cpp__(\"mark('{}');\");", self.letters.next().unwrap())
    }

    /// A task starts only those behind it, so that every program ends.
    fn statement(&mut self, task: usize) -> String {
        let (other, ticks) = (self.random.usize(..TASKS), self.random.u32(1..4));
        let later = (task + 1 < TASKS).then(|| self.random.usize(task + 1..TASKS));
        match (self.random.usize(..19), later) {
            (0, Some(later)) => format!("delay; ACTIVATE t{later};"),
            (1, Some(later)) => format!("delay; AFTER {ticks} * tick ACTIVATE t{later};"),
            (2, Some(later)) => format!("delay; ALL {ticks} * tick DURING {ticks} * tick ACTIVATE t{later};"),
            (3, _) => format!("delay; CONTINUE t{other} PRIO {};", self.random.u32(1..5)),
            (4, _) => format!("delay; IF PRIO(t{other}) < 3 THEN {} FIN;", self.mark()),
            (5, _) => "delay; x := 1 - x;".to_owned(),
            (6, _) => format!("delay; IF x == 1 THEN {} FIN;", self.mark()),
            (7, _) => format!("delay; REQUEST lock; {} delay; RELEASE lock;", self.mark()),
            (8, _) => format!("delay; IF TRY token THEN {} ELSE RELEASE token; FIN;", self.mark()),
            (9, _) => format!("delay; PREVENT t{other}; delay; CONTINUE t{other};"),
            (10, Some(later)) => format!(
                "delay; WHEN bell AFTER {ticks} * tick ACTIVATE t{later}; ENABLE bell; delay; TRIGGER bell; DISABLE bell;"
            ),
            (11, _) => format!("delay; ENTER table; {} delay; LEAVE table;", self.mark()),
            (12, _) => format!("delay; RESERVE table; {} delay; FREE table;", self.mark()),
            (13, _) if other != task => format!("delay; SUSPEND t{other}; delay; CONTINUE t{other};"),
            (14, _) => format!("delay; TERMINATE t{other};"),
            _ => format!("delay; AFTER {ticks} * tick RESUME; {}", self.mark()),
        }
    }

    fn tasks(&mut self) -> String {
        let tasks = (0..TASKS).map(|task| {
            let (priority, first) = (self.random.u32(1..5), self.mark());
            let rest = (0..self.random.usize(..3)).map(|_| self.statement(task)).join(" ");
            format!("t{task}: TASK PRIO {priority}; ON any RST(failure); {first} {rest} delay; END;\n")
        });
        let tasks: String = tasks.collect();
        let starts =
            (0..TASKS).map(|task| format!("delay; AFTER {} * tick ACTIVATE t{task};", self.random.u32(..4)));
        let starts = starts.collect::<String>();
        format!("{tasks}start: TASK PRIO {} MAIN; {starts} END;\nMODEND;\n", self.random.u32(1..5))
    }
}

/// The outcomes of a shell command.
fn outcomes(folder: &Folder, command: &str) -> (BTreeSet<String>, String) {
    let report = folder.write("outcomes", "").shell(&format!("export OUTCOMES=$PWD/outcomes; {command}"));
    assert!(
        matches!(report.status, Some(0 | 1 | 3)) && !report.stderr.contains("error"),
        "{}",
        report.stderr
    );
    (folder.read("outcomes").lines().skip(1).map(str::to_owned).collect(), report.stdout)
}

/// Gives how many different outcomes were seen, unless the search was not exhaustive.
fn compare(folder: &Folder, seed: u64) -> Option<usize> {
    let mut writer = Writer { random: Rng::with_seed(seed), letters: 'a'..='z' };
    let tasks = writer.tasks();
    let program = format!("{HEAD}{}", tasks.replace("delay;", ""));
    let slowest = [None, Some(1500), Some(3000), Some(5000)][seed as usize % 4];
    let options = slowest.map_or(String::new(), |it| format!("--slowest {it}us"));
    let explore = format!("smallpearl explore m.prl --time-limit 10min {options}");
    let (reached, report) = outcomes(folder.write("m.prl", &program), &format!("{explore} --runs 4000"));
    if !report.contains("tried every order") {
        return None;
    }
    // With a reading of the clock, a search goes on with random pauses.
    folder.edit("m.prl", "MAIN;", "MAIN; IF NOW == 1:00:00 THEN ; FIN;");
    let (mut seen, _) = outcomes(folder, &format!("{explore} --runs 1000"));
    assert!(seen.is_subset(&reached), "seed {seed}: {:?} is new\n{program}", seen.difference(&reached));

    // No stretch has more than six delays, and most are short.
    let longest = slowest.map_or(120_000, |it| it / 6);
    folder.write("m.prl", format!("{HEAD}{DELAY}{tasks}"));
    folder.smallpearl(&format!("build m.prl -D LONGEST={longest}")).is(0);
    for delays in 0..REAL_RUNS {
        let run = || outcomes(folder, &format!("DELAYS={delays} ./m"));
        let (outcome, _) = run();
        assert_eq!(outcome.len(), 1, "seed {seed}, delays {delays}");
        // A busy machine adds delays of its own, which can be too long and hold timers up.
        let is_new =
            !outcome.is_subset(&reached) && (0..4).all(|_| run() == (outcome.clone(), String::new()));
        assert!(!is_new, "seed {seed}, delays {delays}: {outcome:?} is new\n{program}");
        seen.extend(outcome);
    }
    Some(seen.len())
}

#[test]
fn no_timing_shows_what_an_exhaustive_search_has_missed() {
    let (folder, seeds) = (Folder::new(), seeds::range(0..8));
    let counts: Vec<usize> = seeds.clone().filter_map(|seed| compare(&folder, seed)).collect();
    let outcomes: usize = counts.iter().sum();
    println!("{} of {} searches were exhaustive; {outcomes} outcomes were seen", counts.len(), seeds.count());
    assert!(counts.len() >= 3 && outcomes > 2 * counts.len(), "{counts:?}");
}
