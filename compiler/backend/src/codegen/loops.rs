//! Loops (5.3). The counter is wide enough that stepping past the end cannot overflow.

use super::Generator;
use super::code::{Code, Effect};
use super::run::{BUFFERED_PASSES, Run};
use crate::facts::{Deferral, Interval, Kernel, Polling};
use frontend::syntax::ast::{Expr, Loop, Statement};
use frontend::types::Type;

impl Generator<'_> {
    pub(super) fn repetition(&mut self, statement: &Statement, it: &Loop) {
        let [from, by, to] = self.loop_header(it);
        let has_kernel = self.options.optimize
            && !self.options.log_statements
            && !self.routine.is_guarded
            && self.facts.frequency.is_hot(it.block.body.id);
        let kernel = has_kernel.then(|| Kernel::of(self.cx, self.facts, statement, it)).flatten();
        let (range, step) = (self.facts.ranges.counter(it), self.facts.ranges.or_one(&it.by));
        let is_buffered = matches!(kernel, Some(Kernel { deferral: Some(Deferral::Map { .. }), .. }));
        let polling = match self.facts.effort.polling(statement) {
            _ if is_buffered && range.high - range.low >= BUFFERED_PASSES.into() => {
                Polling::Every(BUFFERED_PASSES)
            }
            _ if is_buffered => Polling::Never,
            polling => polling,
        };

        let (counter, counter_type) = (self.temporary("n"), self.counter_type(it));
        let start = format!("{counter_type} {counter} = {from:#}");
        let advance = if by.text == "1" { format!("++{counter}") } else { format!("{counter} += {by:#}") };
        let last = if it.to.is_some() { to.to_string() } else { String::new() };
        let mut run = Run { counter, last, counter_type, by, step, advance };
        let is_enclosed = kernel.is_some() || matches!(polling, Polling::Every(_));
        match polling {
            Polling::Every(passes) => {
                let (stop, nearer) =
                    (self.temporary("stop"), if step.low > 0 { "rt::least" } else { "rt::greatest" });
                self.out.open(&format!("for ({start}; {}; rt::poll(HERE))", run.goes_on()));
                let Run { counter, by, .. } = &run;
                self.out.line(&format!(
                    "const {counter_type} {stop} = {nearer}({counter} + int64_t({}) * {by}, {to:#});",
                    passes - 1
                ));
                run.last = stop;
            }
            Polling::Never if is_enclosed => self.out.open(&format!("if ({start}; {})", run.goes_on())),
            Polling::Never => {}
            Polling::EveryPass if it.to.is_none() => run.advance += &format!(", {}", self.endless_poll()),
            Polling::EveryPass => run.advance += ", rt::poll(HERE)",
        }
        if let Some(kernel) = &kernel {
            self.kernel(kernel, it, &run);
            self.out.at(statement.span);
        }
        match it.variable.is_some() || it.to.is_some() {
            true => self.out.open(&format!(
                "for ({}; {}; {})",
                if is_enclosed { "" } else { &start },
                run.goes_on(),
                run.advance
            )),
            false => self.out.open(&format!("for (;; {})", self.endless_poll())),
        }
        self.control_variable(it, &run);
        if let Some(condition) = &it.condition {
            // A `break` would end only the present run of passes.
            let leave = if is_enclosed { self.leave(it.block.body.id) } else { "break".to_owned() };
            let condition = self.condition(condition);
            self.header_step(condition.map(Effect::Stable, |it| format!("if (!{it}) {leave}")));
        }
        self.rest_of_block(&it.block.body, 1 + usize::from(is_enclosed));
    }

    /// Opens one more version of the passes of `run`, behind `prefix`.
    pub(super) fn open_passes(&mut self, it: &Loop, run: &Run, prefix: &str) {
        self.out.open(&format!("{prefix}for (; {}; {})", run.goes_on(), run.advance));
        self.control_variable(it, run);
    }

    /// FROM, BY and TO, each evaluated once and in this order.
    fn loop_header(&mut self, it: &Loop) -> [Code; 3] {
        let is_counted = it.variable.is_some() || it.to.is_some();
        let is_constant =
            |operand: &Option<Expr>| operand.as_ref().is_none_or(|it| self.cx.types.fixed(it).is_some());
        let from_can_wait = is_counted && is_constant(&it.by) && is_constant(&it.to);
        [(&it.from, from_can_wait), (&it.by, false), (&it.to, false)].map(|(operand, can_wait)| match operand
        {
            None => Code::stable("1"),
            Some(operand) => {
                let value = self.value(operand);
                let declared = if self.facts.ranges.of(operand).fits(31) { "int32_t" } else { "int64_t" };
                self.header_value(declared, value, !can_wait && self.cx.types.fixed(operand).is_none())
            }
        })
    }

    fn counter_type(&self, it: &Loop) -> &'static str {
        let (ranges, step) = (&self.facts.ranges, self.facts.ranges.or_one(&it.by));
        let passes = match (&it.to, &it.variable) {
            (None, Some(variable)) => Interval::of_precision(self.cx.types.stated(variable).working),
            _ => ranges.counter(it),
        };
        let reach = Interval::new(passes.low + step.low.min(0), passes.high + step.high.max(0));
        let holds = |precision| reach.fits(precision) && ranges.or_one(&it.from).fits(precision);
        [(31, "int32_t"), (63, "int64_t")]
            .into_iter()
            .find(|(precision, _)| holds(*precision))
            .map_or("rt::WideCounter", |(_, name)| name)
    }

    fn control_variable(&mut self, it: &Loop, run: &Run) {
        let Some(variable) = &it.variable else { return };
        let (id, operand) = (self.symbol(variable), self.cx.types.stated(variable));
        let (counter, precision) = (Code::stable(&run.counter), operand.working);
        let is_wide = run.counter_type == "rt::WideCounter";
        let value = match it.to.is_some() && self.facts.ranges.counter(it).fits(precision) {
            true => counter,
            false => self.checked_call(
                &format!("rt::{}<{precision}>", if is_wide { "narrowCounter" } else { "narrow" }),
                vec![counter],
            ),
        };
        // Cutting a counter to a narrower variable would hide from g++ that indices move in even steps.
        let is_as_wide = run.counter_type == "int64_t" && !self.facts.escaping.contains(&id);
        let declarator =
            self.declarator(if is_as_wide { &Type::Fixed(63) } else { &operand.ty }, &self.name(id));
        let value = self.header_value("int64_t", value, false);
        self.out.line(&format!("{declarator} = {value:#};"));
        self.offer_to_insertions(id, "");
    }
}
