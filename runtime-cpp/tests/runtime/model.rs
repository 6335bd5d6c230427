//! Random tasking programs, run by the runtime and by a model that follows chapter 7 word by word.

use std::fmt::Write;

use crate::support::{Outcome, Run, build};

const TASKS: usize = 5;
const MOST_STEPS: u32 = 400;
const DAY: i64 = 86400;
const STOP_AFTER: i64 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[rustfmt::skip]
enum Verb {
    #[default]
    Activate, Continue, Resume, Terminate, Suspend, Prevent, Enable, Disable, Trigger,
    Request, Try, Release, Enter, Leave, Reserve, Free,
}

use Verb::*;

/// Times are seconds.
#[derive(Clone, Default)]
struct Statement {
    verb: Verb,
    task: usize,
    interrupt: Option<i64>,
    at: Option<i64>,
    after: Option<i64>,
    all: Option<i64>,
    until: Option<i64>,
    during: Option<i64>,
    priority: Option<i64>,
    objects: Vec<usize>,
}

#[derive(Clone)]
struct Schedule {
    statement: Statement,
    set_as: u32,
    /// The firings to come, the next one last.
    firings: Vec<i64>,
    listens: bool,
}

#[derive(Default)]
struct Task {
    body: Vec<Statement>,
    declared: i64,
    priority: i64,
    active: bool,
    suspended: bool,
    blocked: bool,
    /// Orders equals, in the ready queue as among waiters.
    arrival: u32,
    step: usize,
    /// The result of a statement that the task has begun, and prints when it next runs.
    result: Option<i64>,
    start: Option<Schedule>,
    continuation: Option<Schedule>,
    pending: Option<i64>,
}

#[derive(Default)]
struct Model {
    tasks: [Task; TASKS],
    semas: [i64; 3],
    /// -1 is exclusive.
    bolts: [i64; 3],
    enabled: [bool; 2],
    time: i64,
    counter: u32,
}

impl Model {
    fn arrive(&mut self, task: usize) {
        self.counter += 1;
        self.tasks[task].arrival = self.counter;
    }

    fn in_queue_order(&self, blocked: bool) -> Vec<usize> {
        let queued = |task: &Task| task.active && !task.suspended && task.blocked == blocked;
        let mut tasks: Vec<_> = (0..TASKS).filter(|&task| queued(&self.tasks[task])).collect();
        tasks.sort_by_key(|&task| (self.tasks[task].priority, self.tasks[task].arrival));
        tasks
    }

    fn statement_of(&self, task: usize) -> Statement {
        self.tasks[task].body[self.tasks[task].step].clone()
    }

    fn start(&mut self, index: usize, priority: i64) {
        let task = &mut self.tasks[index];
        (task.active, task.priority, task.step, task.result) = (true, priority, 0, None);
        self.arrive(index);
    }

    fn end(&mut self, index: usize) {
        let task = &mut self.tasks[index];
        (task.active, task.suspended, task.blocked) = (false, false, false);
        task.continuation.take_if(|schedule| schedule.statement.verb == Resume);
        self.grant();
        if let Some(priority) = self.tasks[index].pending.take() {
            self.start(index, priority);
        }
    }

    fn try_take(&mut self, Statement { verb, objects, .. }: &Statement) -> bool {
        let waiters: Vec<_> =
            self.in_queue_order(true).into_iter().map(|task| self.statement_of(task)).collect();
        let possible = objects.iter().all(|object| match verb {
            Reserve => self.bolts[*object] == 0,
            Enter => {
                self.bolts[*object] >= 0
                    && !waiters.iter().any(|other| other.verb == Reserve && other.objects.contains(object))
            }
            _ => self.semas[*object] >= objects.iter().filter(|other| *other == object).count() as i64,
        });
        for &object in objects.iter().filter(|_| possible) {
            match verb {
                Reserve => self.bolts[object] = -1,
                Enter => self.bolts[object] += 1,
                _ => self.semas[object] -= 1,
            }
        }
        possible
    }

    fn grant(&mut self) {
        for verb in [Request, Reserve, Enter] {
            for task in self.in_queue_order(true) {
                let statement = self.statement_of(task);
                if statement.verb == verb && self.try_take(&statement) {
                    self.tasks[task].blocked = false;
                    self.arrive(task);
                }
            }
        }
    }

    fn continue_task(&mut self, task: usize, priority: i64) {
        if self.tasks[task].suspended || self.tasks[task].priority != priority {
            self.arrive(task);
        }
        if self.tasks[task].suspended && self.tasks[task].blocked {
            self.tasks[task].blocked = !self.try_take(&self.statement_of(task));
        }
        (self.tasks[task].suspended, self.tasks[task].priority) = (false, priority);
    }

    fn schedule(&mut self, task: usize, is_start: bool) -> &mut Option<Schedule> {
        if is_start { &mut self.tasks[task].start } else { &mut self.tasks[task].continuation }
    }

    /// Those that exist, in the order in which they were set.
    fn schedules(&mut self) -> Vec<(usize, bool, Schedule)> {
        let slots = (0..TASKS).flat_map(|task| [(task, true), (task, false)]);
        let mut all: Vec<_> = slots
            .filter_map(|(task, is_start)| Some((task, is_start, self.schedule(task, is_start).clone()?)))
            .collect();
        all.sort_by_key(|(.., schedule)| schedule.set_as);
        all
    }

    fn set_schedule(&mut self, task: usize, statement: &Statement) {
        self.counter += 1;
        let listens = statement.interrupt.is_some();
        let schedule =
            Schedule { statement: statement.clone(), set_as: self.counter, firings: vec![], listens };
        *self.schedule(task, statement.verb == Activate) = Some(schedule);
        if !listens {
            self.begin(task, statement.verb == Activate);
        }
    }

    fn begin(&mut self, task: usize, is_start: bool) {
        let time = self.time;
        let schedule = self.schedule(task, is_start).as_mut().unwrap();
        let Statement { at, after, all, until, during, .. } = schedule.statement;
        let base = time + at.map_or(after.unwrap_or(0), |clock| (clock - time).rem_euclid(DAY));
        let window = during.or(until.map(|clock| (clock - base - 1).rem_euclid(DAY) + 1)).unwrap_or(DAY);
        let count = all.map_or(1, |period| (window / period + 1).min(STOP_AFTER + 2));
        schedule.firings = (0..count).rev().map(|index| base + index * all.unwrap_or(0)).collect();
        schedule.listens &= is_start;
        self.fire_if_due(task, is_start);
    }

    fn fire_if_due(&mut self, index: usize, is_start: bool) {
        let time = self.time;
        let slot = self.schedule(index, is_start);
        let schedule = slot.as_mut().unwrap();
        if schedule.firings.pop_if(|due| *due == time).is_none() {
            return;
        }
        let Statement { verb, priority, .. } = schedule.statement;
        slot.take_if(|schedule| schedule.firings.is_empty() && !schedule.listens);
        let task = &mut self.tasks[index];
        let priority = priority.unwrap_or(if verb == Resume { task.priority } else { task.declared });
        match (is_start, task.active) {
            (true, false) => self.start(index, priority),
            (true, true) => task.pending = Some(priority),
            (false, true) => self.continue_task(index, priority),
            (false, false) => {}
        }
    }

    fn trigger(&mut self, interrupt: i64) {
        for starts in [false, true] {
            for (task, is_start, schedule) in self.schedules().into_iter().rev() {
                if is_start == starts && schedule.listens && schedule.statement.interrupt == Some(interrupt) {
                    self.begin(task, is_start);
                }
            }
        }
    }

    /// Returns the number of the signal, or the value of TRY, or 0.
    fn execute(&mut self, own: usize, statement: &Statement) -> i64 {
        let Statement { verb, task: index, interrupt, priority, ref objects, .. } = *statement;
        let is_timed = interrupt.or(statement.at).or(statement.after).or(statement.all).is_some();
        let task = &mut self.tasks[index];
        let times_listed = |object: usize| objects.iter().filter(|other| **other == object).count() as i64;
        match verb {
            _ if priority == Some(0) => return 1101,
            Activate | Continue if is_timed => self.set_schedule(index, statement),
            Activate if task.active => return 1102,
            Activate => {
                task.start = None;
                self.start(index, priority.unwrap_or(self.tasks[index].declared));
            }
            Continue | Terminate | Suspend if !task.active => return 1104,
            Continue => {
                task.continuation = None;
                self.continue_task(index, priority.unwrap_or(self.tasks[index].priority));
            }
            Resume => {
                self.set_schedule(own, statement);
                self.tasks[own].suspended = self.tasks[own].continuation.is_some();
            }
            Terminate => self.end(index),
            Suspend if task.suspended => return 1103,
            Suspend => task.suspended = true,
            Prevent => (task.start, task.continuation) = (None, None),
            Enable | Disable => self.enabled[interrupt.unwrap() as usize] = verb == Enable,
            Trigger if self.enabled[interrupt.unwrap() as usize] => self.trigger(interrupt.unwrap()),
            Trigger => {}
            Try => return self.try_take(statement).into(),
            Reserve if objects.iter().any(|&bolt| times_listed(bolt) > 1) => return 1112,
            Request | Enter | Reserve if self.try_take(statement) => {}
            Request | Enter | Reserve => {
                self.tasks[own].blocked = true;
                self.arrive(own);
            }
            Release => objects.iter().for_each(|&sema| self.semas[sema] += 1),
            Leave if objects.iter().any(|&bolt| self.bolts[bolt] < times_listed(bolt)) => return 1111,
            Free if objects.iter().any(|&bolt| self.bolts[bolt] != -times_listed(bolt)) => return 1111,
            Leave | Free => {
                objects.iter().for_each(|&bolt| self.bolts[bolt] += if verb == Free { 1 } else { -1 })
            }
        }
        self.grant();
        0
    }

    /// Returns the exit status if the program ends.
    fn pass_time(&mut self) -> Option<i32> {
        let can_be_readied = |task: &Task| {
            let schedule = if task.active {
                task.continuation.as_ref().filter(|_| task.suspended)
            } else {
                task.start.as_ref()
            };
            schedule.is_some_and(|it| !it.firings.is_empty())
        };
        if self.tasks.iter().any(|task| task.active) && !self.tasks.iter().any(can_be_readied) {
            return Some(3);
        }
        let schedules = self.schedules();
        let Some(&next) = schedules.iter().filter_map(|(.., schedule)| schedule.firings.last()).min() else {
            return Some(0);
        };
        self.time = next;
        for (task, is_start, _) in schedules {
            self.fire_if_due(task, is_start);
        }
        (next >= STOP_AFTER).then_some(0)
    }

    fn run(&mut self) -> (i32, String) {
        let (mut output, mut steps) = (String::new(), 0);
        loop {
            let Some(&own) = self.in_queue_order(false).first() else {
                match self.pass_time() {
                    Some(status) => return (status, output),
                    None => continue,
                }
            };
            let task = &mut self.tasks[own];
            if let Some(result) = task.result.take() {
                let (step, time, priority) = (task.step, self.time, task.priority);
                writeln!(output, "task {own} step {step} result {result} time {time} priority {priority}")
                    .unwrap();
                task.step += 1;
            } else if task.step == task.body.len() {
                self.end(own);
            } else if steps == MOST_STEPS {
                return (0, output);
            } else {
                steps += 1;
                task.result = Some(0);
                let result = self.execute(own, &self.statement_of(own));
                self.tasks[own].result = self.tasks[own].result.and(Some(result));
            }
        }
    }
}

fn random_statement(random: &mut fastrand::Rng, verbs: &[Verb]) -> Statement {
    let verb = verbs[random.usize(..verbs.len())];
    let mut statement = Statement { verb, task: random.usize(..TASKS), ..Statement::default() };
    statement.objects = (0..[1, 1, 1, 2, 3][random.usize(..5)]).map(|_| random.usize(..3)).collect();
    let mut maybe =
        |one_in: u32, least: i64, most: i64| (random.u32(..one_in) == 0).then(|| random.i64(least..=most));
    if matches!(verb, Enable | Disable | Trigger) {
        statement.interrupt = maybe(1, 0, 1);
    } else if matches!(verb, Activate | Continue | Resume) {
        statement.at = maybe(10, 0, 20);
        if statement.at.is_none() {
            statement.interrupt = maybe(5, 0, 1);
            statement.after =
                maybe(if verb == Resume && statement.interrupt.is_none() { 1 } else { 3 }, 0, 3);
        }
        statement.priority = maybe(3, 0, 4).filter(|_| verb != Resume);
        statement.all = maybe(3, 1, 4).filter(|_| verb == Activate);
        statement.until = statement.all.and(maybe(3, 0, 20));
        statement.during = statement.all.and(maybe(2, 1, 9)).filter(|_| statement.until.is_none());
    }
    statement
}

/// A model at its start, and the same program as input for `tasking.cpp`.
fn random_program(seed: u64) -> (Model, String) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut verbs =
        vec![Activate, Activate, Activate, Continue, Continue, Resume, Resume, Terminate, Suspend, Prevent];
    verbs.extend(
        [
            &[Enable, Enable, Enable, Disable, Trigger, Trigger, Trigger][..],
            &[Request, Request, Request, Request, Try, Release, Release, Release, Release, Release],
            &[Enter, Enter, Enter, Leave, Leave, Leave, Reserve, Reserve, Reserve, Free, Free, Free],
        ][seed as usize % 3],
    );
    let (mut model, mut text, mut mains) = (Model::default(), String::new(), vec![]);
    for (index, task) in model.tasks.iter_mut().enumerate() {
        task.declared = random.i64(1..=3);
        task.body = (0..random.usize(1..15)).map(|_| random_statement(&mut random, &verbs)).collect();
        let is_main = random.u32(..4) != 0;
        mains.extend(is_main.then_some(index));
        writeln!(text, "{} {} {}", task.declared, u8::from(is_main), task.body.len()).unwrap();
        for each in &task.body {
            let parts =
                [each.interrupt, each.at, each.after, each.all, each.until, each.during, each.priority];
            let parts = parts.map(|part| part.unwrap_or(-1).to_string()).join(" ");
            let objects: String = each.objects.iter().map(|object| format!(" {object}")).collect();
            writeln!(text, "{:?} {} {parts} {}{objects}", each.verb, each.task, each.objects.len()).unwrap();
        }
    }
    for &task in mains.iter().rev() {
        model.start(task, model.tasks[task].declared);
    }
    (model, text)
}

/// The variable `SEEDS` asks for more programs.
#[test]
fn random_programs_run_as_the_model_predicts() {
    let program = build("tasking", &[]);
    for seed in 0..std::env::var("SEEDS").map_or(300, |count| count.parse().unwrap()) {
        let (mut model, text) = random_program(seed);
        let mut run =
            Run::new(&program, "scripted").with(&["--virtual-time", &format!("--stop-after={STOP_AFTER}")]);
        let outcome = Outcome::of(run.command.spawn().unwrap(), &text);
        assert_eq!((outcome.status, outcome.stdout), model.run(), "seed {seed}:\n{text}{}", outcome.stderr);
    }
}
