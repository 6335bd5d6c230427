//! Operations on tasks, SEMAs, BOLTs and interrupts (chapter 7).

use super::Generator;
use super::code::{Code, Effect, Form};
use frontend::syntax::ast::{Expr, InterruptOperation, Schedule, Synchronization, TaskOperation, Tasking};

impl Generator<'_> {
    /// The named task, or the executing one.
    pub(super) fn task(&mut self, task: Option<&Expr>) -> Code {
        task.map_or(Code::stable("rt::currentTask()").with_form(Form::Place, true), |task| self.place(task))
    }

    pub(super) fn tasking(&mut self, tasking: &Tasking) -> Code {
        let Schedule { at, when, after, all, until, during } = &tasking.schedule;
        let (mut parts, mut operands) = (Vec::new(), Vec::new());
        for (part, operand) in
            [("at", at), ("when", when), ("after", after), ("all", all), ("until", until), ("during", during)]
        {
            if let Some(operand) = operand {
                parts.push((part, operands.len()));
                operands.push(if part == "when" { self.place(operand) } else { self.value(operand) });
            }
        }
        let task = operands.len();
        operands.push(self.task(tasking.task.as_ref()));
        if let Some(priority) = &tasking.priority {
            parts.push(("priority", operands.len()));
            operands.push(self.value(priority));
        }
        if self.options.explore {
            operands.push(self.then_step(Code::default()));
        }
        self.combine_all(operands, Effect::Calls, |it| {
            let plan = parts.iter().fold("rt::Plan()".to_owned(), |plan, (part, place)| {
                format!("{plan}.{part}({:#})", it[*place])
            });
            let task = &it[task];
            match tasking.operation {
                TaskOperation::Activate if parts.is_empty() => format!("rt::activate({task}, HERE)"),
                TaskOperation::Activate => format!("rt::activate({task}, {plan}, HERE)"),
                TaskOperation::Continue => format!("rt::continueTask({task}, {plan}, HERE)"),
                TaskOperation::Resume => format!("rt::resume({plan}, HERE)"),
                TaskOperation::Terminate if tasking.task.is_none() => "rt::terminateSelf(HERE)".to_owned(),
                TaskOperation::Terminate => format!("rt::terminate({task}, HERE)"),
                TaskOperation::Suspend => format!("rt::suspend({task}, HERE)"),
                TaskOperation::Prevent => format!("rt::prevent({task}, HERE)"),
            }
        })
    }

    pub(super) fn synchronize(&mut self, operation: Synchronization, operands: &[Expr]) -> Code {
        let call = match operation {
            Synchronization::Request => self.on_list("rt::request", "rt::Sema", operands),
            Synchronization::Release => self.on_list("rt::release", "rt::Sema", operands),
            Synchronization::Enter => self.on_list("rt::enterBolts", "rt::Bolt", operands),
            Synchronization::Leave => self.on_list("rt::leaveBolts", "rt::Bolt", operands),
            Synchronization::Reserve => self.on_list("rt::reserveBolts", "rt::Bolt", operands),
            Synchronization::Free => self.on_list("rt::freeBolts", "rt::Bolt", operands),
        };
        let note = if operation.takes() { "rt::beginSection" } else { "rt::endSection" };
        self.with_section_notes(call, ",", note, operands)
    }

    pub(super) fn try_request(&mut self, semas: &[Expr]) -> Code {
        let call = self.on_list("rt::tryRequest", "rt::Sema", semas);
        self.with_section_notes(call, " &&", "rt::beginSection", semas)
    }

    /// Lets a `note` follow the `call` for each operand at which a section begins or ends that can wait. Such an
    /// operand has no effects, and is the same object when it is evaluated again.
    fn with_section_notes(&mut self, call: Code, joint: &str, note: &str, operands: &[Expr]) -> Code {
        let facts = self.facts;
        operands.iter().filter(|it| facts.deeds.section_ends.contains(&it.id)).fold(call, |call, operand| {
            let mut address = self.address_of(operand);
            let mut call = call.map(Effect::Calls, |it| format!("({it}{joint} {note}({address:#}))"));
            call.setup.append(&mut address.setup);
            call
        })
    }

    fn on_list(&mut self, function: &str, element: &str, objects: &[Expr]) -> Code {
        if let [object] = objects {
            let place = self.place(object);
            return self.then_step(place).map(Effect::Calls, |it| format!("{function}({it:#}, HERE)"));
        }
        let addresses = objects.iter().map(|object| self.address_of(object)).collect();
        let table = self.table(&format!("{element}* const"), addresses);
        self.then_step(table).map(Effect::Calls, |it| format!("{function}({it}, {}, HERE)", objects.len()))
    }

    pub(super) fn interrupt(&mut self, operation: InterruptOperation, interrupt: &Expr) -> Code {
        self.place(interrupt)
            .map(Effect::Calls, |it| format!("rt::{}({it:#}, HERE)", operation.to_string().to_lowercase()))
    }
}
