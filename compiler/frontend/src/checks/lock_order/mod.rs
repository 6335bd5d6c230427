//! Tasks take their locks in orders that cannot form a cycle (7.5, 7.6).
//!
//! A SEMA is a lock if it starts at 1 and no task releases it without holding it. What cannot be told before
//! the program runs, such as a reference or a computed index, is passed over.

mod walk;

use crate::attributes::Context;
use crate::diagnostics::{Code, ErrorStack};
use crate::symbols::SymbolId;
use crate::syntax::ast::{Expr, RoutineKind, StatementKind, Synchronization};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use walk::{Lock, Nesting, Taking, Uses};

/// The search for cycles gives up after looking at so many nestings.
const SEARCH_EFFORT: usize = 200_000;

pub fn check(cx: &Context, errors: &mut ErrorStack) {
    let synchronizes =
        cx.index.statements.iter().any(|it| matches!(it.statement.kind, StatementKind::Synchronize { .. }));
    if !synchronizes
        || cx.index.routines().any(|it| it.body.has_holes || matches!(it.kind, RoutineKind::Error(_)))
    {
        return;
    }
    let Some(Uses { nestings, signals }) = walk::tasks(cx) else { return };
    let presets = presets(cx);
    let is_lock = |taking: &Taking| {
        let Lock { object, indices } = &taking.lock;
        let starts_at_one = || {
            let values = presets.get(object)?;
            let bounds = cx.types.of_symbol(*object).ty.bounds().unwrap_or_default();
            let place = bounds
                .iter()
                .zip(indices)
                .fold(0, |place, (it, index)| place * it.extent() + index.abs_diff(it.lower));
            Some(cx.types.fixed(values.get(place as usize).or(values.last())?)? == 1)
        };
        let whole = Lock { object: *object, indices: Vec::new() };
        taking.operation != Synchronization::Request
            || (!signals.contains(&taking.lock) && !signals.contains(&whole) && starts_at_one() == Some(true))
    };
    let nestings =
        nestings.into_iter().filter(|it| is_lock(&it.held) && is_lock(&it.wanted)).map(|mut it| {
            it.guards.retain(is_lock);
            it
        });
    let nestings = nestings.collect_vec();
    let mut search = Search {
        by_held: nestings.iter().into_group_map_by(|it| &it.held.lock).into_iter().collect(),
        effort: 0,
    };
    let mut reported = FxHashSet::default();
    for first in &nestings {
        let mut cycle = vec![first];
        if !reported.contains(&(&first.held.lock, &first.wanted.lock)) && search.close(&mut cycle) {
            reported.extend(cycle.iter().map(|it| (&it.held.lock, &it.wanted.lock)));
            report(cx, errors, &cycle);
        }
    }
}

/// The PRESET values of each SEMA that this module declares.
fn presets<'a>(cx: &Context<'a>) -> FxHashMap<SymbolId, &'a [Expr]> {
    let objects = cx.index.objects().filter(|(object, _)| object.preset.is_some());
    let names =
        objects.flat_map(|(object, _)| object.typed.names.iter().enumerate().map(move |it| (object, it)));
    names
        .filter_map(|(object, (place, name))| {
            Some((cx.symbols.id_of(name)?, cx.initial_values(object, place)))
        })
        .collect()
}

struct Search<'a> {
    by_held: FxHashMap<&'a Lock, Vec<&'a Nesting>>,
    effort: usize,
}

impl<'a> Search<'a> {
    /// Extends `chain` to a cycle in which all tasks can stand at once.
    fn close(&mut self, chain: &mut Vec<&'a Nesting>) -> bool {
        let wanted = &chain[chain.len() - 1].wanted;
        if chain.len() > 1 && wanted.excludes(&chain[0].held) {
            return true;
        }
        for place in 0..self.by_held.get(&wanted.lock).map_or(0, Vec::len) {
            let next = self.by_held[&wanted.lock][place];
            self.effort += chain.len();
            if self.effort > SEARCH_EFFORT {
                return false;
            }
            let can_coexist = |other: &&Nesting| {
                let mut pairs = other.guards.iter().cartesian_product(&next.guards);
                other.task != next.task && !pairs.any(|(one, another)| one.excludes(another))
            };
            if wanted.excludes(&next.held) && chain.iter().all(can_coexist) {
                chain.push(next);
                if self.close(chain) {
                    return true;
                }
                chain.pop();
            }
        }
        false
    }
}

fn report(cx: &Context, errors: &mut ErrorStack, cycle: &[&Nesting]) {
    let show = |Lock { object, indices }: &Lock| match indices.is_empty() {
        true => format!("`{}`", cx.symbols[*object].name),
        false => format!("`{}({})`", cx.symbols[*object].name, indices.iter().join(",")),
    };
    let order = cycle.iter().chain([&cycle[0]]).map(|it| show(&it.held.lock)).join(" before ");
    let warning = errors.warning(
        Code::LockOrder,
        cycle[0].wanted.span,
        format!("tasks can deadlock, since they take {order}"),
    );
    for Nesting { task, held, wanted, .. } in cycle {
        let task = &cx.symbols[*task].name;
        let shared_calls =
            held.calls.iter().zip(&wanted.calls).take_while(|(one, other)| one == other).count();
        let steps = [
            (held, 0, format!("task `{task}` takes {}", show(&held.lock))),
            (wanted, shared_calls, format!("task `{task}` then waits for {}", show(&wanted.lock))),
        ];
        for (taking, known_calls, text) in steps {
            for (span, procedure) in &taking.calls[known_calls..] {
                warning.note(*span, format!("task `{task}` calls `{}`", cx.symbols[*procedure].name));
            }
            warning.note(taking.span, text);
        }
    }
    warning.help("take the locks in the same order everywhere, or all in one statement");
}
