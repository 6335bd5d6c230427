//! Loops (5.3). The counter is wider than the control variable, so that stepping past the end cannot overflow.

use super::Generator;
use super::code::{Code, Effect};
use crate::facts::{Interval, Polling};
use crate::syntax::ast::{Expr, Ident, Loop, Statement};
use crate::types::Type;

impl Generator<'_> {
    pub(super) fn repetition(&mut self, statement: &Statement, it: &Loop) {
        let is_constant =
            |operand: &Option<Expr>| operand.as_ref().is_none_or(|it| self.cx.types.fixed(it).is_some());
        let lasts = [
            !(is_constant(&it.from) || is_constant(&it.by) && is_constant(&it.to)),
            !is_constant(&it.by),
            !is_constant(&it.to),
        ];
        let is_counted = it.variable.is_some() || it.to.is_some();
        let mut header = [&it.from, &it.by, &it.to].into_iter().zip(lasts).map(|(operand, must_last)| {
            let value = operand.as_ref().map_or(Code::stable("1"), |operand| self.value(operand));
            let must_last = must_last || !is_counted && value.effect >= Effect::Fails;
            self.header_value("int64_t", value, must_last)
        });
        let [from, by, to] = std::array::from_fn(|_| header.next().unwrap_or_default());

        let (range, step) = (self.facts.ranges.counter(it), self.facts.ranges.or_one(&it.by));
        let precision = it.variable.as_ref().map_or(63, |variable| self.cx.types.stated(variable).working);
        let reach = if it.to.is_some() { range } else { Interval::of_precision(precision) };
        let is_wide = !Interval::new(reach.low + step.low.min(0), reach.high + step.high.max(0)).fits(63);
        let counter = self.temporary("n");
        let start = format!("{} {counter} = {from:#}", if is_wide { "rt::WideCounter" } else { "int64_t" });
        let advance = if by.text == "1" { format!("++{counter}") } else { format!("{counter} += {by:#}") };
        let goes_on = |last: &str| match step {
            _ if it.to.is_none() => String::new(),
            Interval { low: 1.., .. } => format!("{counter} <= {last}"),
            Interval { high: ..0, .. } => format!("{counter} >= {last}"),
            _ => format!("rt::within({counter}, {by:#}, {last})"),
        };
        let condition = goes_on(&to.to_string());
        let head = match self.facts.effort.polling(statement) {
            _ if !is_counted => "for (;; rt::poll(HERE))".to_owned(),
            Polling::Never => format!("for ({start}; {condition}; {advance})"),
            Polling::EveryPass => format!("for ({start}; {condition}; {advance}, rt::poll(HERE))"),
            Polling::Every(passes) => {
                let stop = self.temporary("stop");
                let nearer = if step.low > 0 { "rt::least" } else { "rt::greatest" };
                let last = format!("{nearer}({counter} + int64_t({}) * {by}, {to:#})", passes - 1);
                format!(
                    "for ({start}; {condition}; rt::poll(HERE)) for (const int64_t {stop} = {last}; {}; {advance})",
                    goes_on(&stop)
                )
            }
        };
        self.out.open(&head);
        if let Some(variable) = &it.variable {
            let needs_check = it.to.is_none() || !range.fits(precision);
            self.control_variable(
                variable,
                &counter,
                needs_check.then_some(if is_wide { "narrowCounter" } else { "narrow" }),
            );
        }
        if let Some(condition) = &it.condition {
            let condition = self.condition(condition);
            self.header_step(condition.map(Effect::Stable, |it| format!("if (!{it}) break")));
        }
        self.rest_of_block(&it.block.body);
    }

    fn control_variable(&mut self, variable: &Ident, counter: &str, check: Option<&str>) {
        let (id, ty) = (self.symbol(variable), &self.cx.types.stated(variable).ty);
        let value = match (check, ty) {
            (Some(check), Type::Fixed(precision)) => {
                self.checked_call(&format!("rt::{check}<{precision}>"), vec![Code::stable(counter)])
            }
            _ => self.cast(Code::stable(counter), ty),
        };
        let (value, declarator) =
            (self.header_value("int64_t", value, false), self.declarator(ty, &self.name(id)));
        self.out.line(&format!("{declarator} = {value:#};"));
        self.offer_to_insertions(id, "");
    }
}
